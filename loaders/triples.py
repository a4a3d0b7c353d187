"""A user's own graph: triples or an edge list, in one file or in train, valid and test files."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError
from kgembed.numerics.arrays import Array, Ints, numbering
from kgembed.source import Columns, Source
from kgembed.support.files import plain_name
from kgembed.support.progress import note
from kgembed.tables import Table, heading, number

UNTYPED = "LINKED_TO"
_SPLIT_FILE = re.compile(r"(?:.*[._-])?(train|valid|validation|val|dev|test)(?:\.(?:txt|tsv|csv))?")
_HEADINGS = {
    "head": ("head", "source", "subject", "from", "src", "start", "lhs", "node1", "h", "s"),
    "relation": ("relation", "predicate", "type", "rel", "relationship", "label", "r", "p"),
    "tail": ("tail", "target", "object", "to", "dst", "destination", "end", "rhs", "node2", "t", "o"),
    "weight": ("weight", "count", "score", "strength", "value", "w"),
    "split": ("split",),
}
_SPLITS = {"train": "train", "test": "test"} | dict.fromkeys(("valid", "validation", "val", "dev"), "valid")

Triple = tuple[str, str, str, str]


def load(path: Path | None = None) -> Source:
    """Read head, relation, tail and an optional weight; or two names and an optional weight."""
    if path is None:
        raise KgembedError("name the file or folder that holds the triples")
    number_of = numbering()
    cells, weights = array("i"), array("d")
    for file, split in _split_files(path) if path.is_dir() else [(path, "train")]:
        for triple, weight in _rows(file, split):
            cells.extend(map(number_of.__getitem__, triple))
            weights.append(weight)
    if not weights:
        raise KgembedError(f"{path} holds no triples")
    triples = _merged(list(number_of), np.asarray(cells).reshape(-1, 4), np.asarray(weights))
    report = Counter({"rows read": len(weights), "summed: repeated triples": len(weights) - len(triples["head"])})
    return Source("triples", triples=triples, report=dict(+report))


def _merged(names: list[str], rows: Ints, weights: Array) -> Columns:
    """The distinct rows in the order of their names, with summed weights. Sorting numbers is what makes this quick."""
    by_name = sorted(range(len(names)), key=names.__getitem__)
    rows = np.argsort(by_name).astype(np.int32)[rows]
    order = np.lexsort(rows.T[::-1])
    is_first = np.append(True, np.diff(rows[order], axis=0).any(axis=1))
    head, relation, tail, split = np.array(names, object)[by_name][rows[order[is_first]].T].tolist()
    summed = np.bincount(np.cumsum(is_first) - 1, weights[order]).tolist()
    return {"head": head, "relation": relation, "tail": tail, "weight": summed, "split": split}


def _split_files(folder: Path) -> list[tuple[Path, str]]:
    matches = ((file, _SPLIT_FILE.fullmatch(plain_name(file))) for file in sorted(folder.iterdir()))
    files = [(file, _SPLITS[match[1]]) for file, match in matches if match and not file.name.startswith(".")]
    splits = [split for _, split in files]
    if "train" not in splits or len(set(splits)) < len(splits):
        raise KgembedError(f"{folder} needs one train file, and at most one valid and one test file")
    return files


def _is_header(headings: list[str]) -> bool:
    # One-letter headings count only as a full set, since `s` and `t` are likely names of nodes too.
    words = [heading for heading in headings if len(heading) > 1]
    ends_named = all(set(words) & set(_HEADINGS[end]) for end in ("head", "tail"))
    all_named = len(words) > 2 and all(any(word in names for names in _HEADINGS.values()) for word in words)
    return ends_named or all_named or "".join(headings[:3]) in ("hrt", "spo")


def _layout(table: Table) -> dict[str, int]:
    if table.header:
        found = {role: table.column(*names) for role, names in _HEADINGS.items()}
        layout = {role: column for role, column in found.items() if column is not None}
        if not {"head", "tail"} <= set(layout):
            raise KgembedError(f"{table.path}: the header needs a head and a tail column")
        if others := [name for column, name in enumerate(table.header) if name and column not in layout.values()]:
            if "relation" not in layout and layout["tail"] - layout["head"] == 2:
                return layout | {"relation": layout["head"] + 1}
            note(f"{table.path}: the columns {', '.join(others)} are not read")
        return layout
    if table.width not in (2, 3, 4):
        raise KgembedError(f"{table.path} has {table.width} columns; add a header that names head and tail")
    if table.width == 3 and _is_weighted_edge_list(table):
        note(f"{table.path}: the third column is read as a weight; a header can say otherwise")
        return {"head": 0, "tail": 1, "weight": 2}
    roles = ("head", "tail") if table.width == 2 else ("head", "relation", "tail", "weight")[: table.width]
    return {role: column for column, role in enumerate(roles)}


def _is_weighted_edge_list(table: Table) -> bool:
    """Whether three unnamed columns are `head tail weight` and not `head relation tail`."""
    first, second, third = (set(column) for column in zip(*(cells[:3] for _, cells in table.rows()), strict=True))
    if not all(number(cell) is not None for cell in third):
        return False
    if bool(first & second) != bool(first & third):
        return bool(first & second)
    if not all(cell.isdigit() for cell in third):
        return True
    if all(cell.isdigit() for cell in first) and not any(cell.isdigit() for cell in second):
        return False
    raise KgembedError(
        f"{table.path}: the third column could be a tail or a weight; "
        "add the header head,relation,tail or head,tail,weight"
    )


def _rows(file: Path, file_split: str) -> Iterator[tuple[Triple, float]]:
    table = Table(file, _is_header)
    unnamed = table.width == 3 and table.header and not any(table.header[1] in names for names in _HEADINGS.values())
    if unnamed and any(heading(cells[1]) == table.header[1] for _, cells in table.rows()):
        table = Table(file)  # `subject antonym object` only looks like a header
    layout = _layout(table)
    head, tail = layout["head"], layout["tail"]
    relation, weight, split = map(layout.get, ("relation", "weight", "split"))
    for line, cells in table.rows():
        names = cells[head], UNTYPED if relation is None else cells[relation], cells[tail]
        if not all(names):
            raise table.error(line, "has an empty name; is the file cut short?")
        if (its_split := file_split if split is None else _SPLITS.get(cells[split].lower())) is None:
            raise table.error(line, "the split is not train, valid or test")
        yield (*names, its_split), 1.0 if weight is None else table.amount(line, cells[weight], "weight")
