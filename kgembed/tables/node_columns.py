"""The columns of a table of nodes, and of a table of nodes' classes."""

import re
from statistics import median

from kgembed.tables import heading, number
from kgembed.tables.schema import MISSING, Column, Doubt, Role, Schema, holds_numbers, is_bystander

SPLIT_NAMES = {"train": "train", "test": "test"} | dict.fromkeys(("valid", "validation", "val", "dev"), "valid")

_ID = Role("id", ("id nodeid identifier iri uri", "node entity key"), required=True)
_NAME = Role("name", ("name title preflabel",))
_TEXT_HEADINGS = "text description definition abstract summary tagline overview words keywords content body bio"
_TEXT = Role("text", (_TEXT_HEADINGS,), repeats=True)
_FEATURES = Role("features", ("features feature vector embedding",), repeats=True)
# What a classifier is to predict must not get into the vectors unasked.
_CLASS_HEADINGS = "label labels class classes category target group cluster community type split"
_WORDS_OF_A_NAME = 5


def numbers_in(cell: str) -> list[float] | None:
    """Return the numbers in a cell such as `3.5`, `0.1 0.2` or `[0.1, 0.2]`, or None if it holds anything else."""
    if (single := number(cell)) is not None:
        return [single]
    values = [number(part) for part in re.split(r"[\s,;|]+", cell.strip("[]() "))]
    return None if None in values else [value for value in values if value is not None]


def _holds_features(column: Column) -> bool:
    if holds_numbers(column):
        return True
    lengths = {len(numbers_in(cell) or ()) for cell in column if cell not in MISSING}
    return len(lengths) == 1 and lengths != {0}


def _by_position(columns: list[Column]) -> list[str]:
    roles = ["id"]
    for column in columns[1:]:
        words = median([len(cell.split()) for cell in column if cell] or [0])
        if _holds_features(column):
            roles.append("features")
        elif len(roles) == 1 and (words <= _WORDS_OF_A_NAME or len(columns) > 2):
            roles.append("name")
        else:
            roles.append("text")
    return roles


def _by_names(cells: list[str], columns: list[Column]) -> list[str]:
    """Columns of numbers are features whatever they are called, unless they look like ids or classes."""
    named = NODES.candidates(cells)
    roles = ["-"] * len(cells)
    for role in reversed(NODES.roles):
        for column in named.get(role.name, []):
            roles[column] = role.name
    if "id" not in roles and (roles[0] in ("-", "name") and cells[0]):
        roles[0] = "id"
    free = [column for column, role in enumerate(roles) if role == "-"]
    for column in free:
        name = heading(cells[column])
        if "name" not in roles and name.endswith("name"):
            roles[column] = "name"
        elif _holds_features(columns[column]) and not _is_id_or_class(cells[column]):
            roles[column] = "features"
        elif name == "label" and "name" not in named and len(set(columns[column])) > 0.9 * len(columns[column]):
            roles[column] = "name"
    for single in ("id", "name"):
        if roles.count(single) > 1:
            first = roles.index(single)
            guess = ["-" if each == single and column != first else each for column, each in enumerate(roles)]
            raise Doubt(f"several columns could be the {single}", guess)
    if "id" not in roles:
        raise Doubt("the header does not say which column is the id", roles)
    return roles


def _is_id_or_class(cell: str) -> bool:
    is_id = re.search(r"(?:[_\W](?i:id)|I[dD])$", cell) is not None
    is_measure = heading(cell) in ("year", "age")
    return is_id or heading(cell) in _CLASS_HEADINGS.split() or (is_bystander(cell) and not is_measure)


NODES = Schema((_ID, _NAME, _TEXT, _FEATURES), _by_position, by_names=_by_names, option_prefix="node_")


def _classes_by_position(columns: list[Column]) -> list[str]:
    if len(columns) == 2:
        return ["node", "label"]
    if len(columns) == 3 and not SPLIT_NAMES.keys().isdisjoint(map(str.lower, columns[2])):
        return ["node", "label", "split"]
    raise Doubt("it needs a node, its label and perhaps train, valid or test on each line")


CLASSES = Schema(
    (
        Role("node", ("node nodeid id entity key", "name word term"), required=True),
        Role("label", ("label class category target y group type community",), required=True),
        Role("split", ("split set partition",)),
    ),
    _classes_by_position,
)
