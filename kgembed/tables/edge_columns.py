"""The columns of a table of triples or edges."""

import re

from kgembed.tables import number
from kgembed.tables.schema import MISSING, Column, Doubt, Role, Schema, counts_rows, holds_numbers

_TRIPLE = ["head", "relation", "tail"]
_WEIGHTED_EDGE = ["head", "tail", "weight"]
_RATING_SCALE = 10  # a column with no more values than this may hold ratings


def _by_position(columns: list[Column]) -> list[str]:
    width = len(columns)
    if width == 2:
        return ["head", "tail"]
    if width < 2:
        raise Doubt("it needs a head and a tail on each line")
    if len(columns[0]) > 1 and counts_rows(columns[0]) and not any(map(holds_numbers, columns[1:3])):
        rest = {2: ["head", "tail"], 3: _WEIGHTED_EDGE if holds_numbers(columns[-1]) else _TRIPLE}
        raise Doubt("the first column could be an index or the head", ["-", *rest.get(width - 1, [*_TRIPLE, "weight"])])
    try:
        roles = _three_columns(*map(set, columns[:3]))
    except Doubt as doubt:
        raise Doubt(str(doubt), doubt.guess + ["-"] * (width - 3)) from None
    if width == 3:
        return roles
    if width == 4 and roles == _TRIPLE and (holds_numbers(columns[3]) or MISSING.issuperset(columns[3])):
        return [*roles, "weight"]
    raise Doubt("nothing says what the columns after the third hold", roles + ["-"] * (width - 3))


def _three_columns(first: set[str], second: set[str], third: set[str]) -> list[str]:
    """Tell the columns apart by their values. Heads and tails are nodes, so those two columns share names."""
    if not third or not holds_numbers(list(third)) or (first & third and not _are_numbers(third)):
        has_many_relations = len(second) > max(_RATING_SCALE, 2 * min(len(first), len(third)))
        if not first & third and (second & (first | third) or has_many_relations):
            raise Doubt("the second column could be the relation or a node", ["head", "tail", "relation"])
        if _are_numbers(second) and not _are_whole(second):
            raise Doubt("the second column could be the relation or a weight", ["head", "weight", "tail"])
        return _TRIPLE
    if third == {"1"}:
        return _WEIGHTED_EDGE
    if _are_whole(third):
        if first & second and not _are_whole(second):
            return _WEIGHTED_EDGE
        if _are_whole(first) and not any(map(str.isdecimal, second)) and _are_relations(first, second, third):
            return _TRIPLE
    elif first & third and not first & second and not _are_numbers(second):
        if not _are_whole(first):
            return _TRIPLE
    elif _are_numbers(third) or first & second:
        return _WEIGHTED_EDGE
    raise Doubt("the third column could be a tail or a weight", _WEIGHTED_EDGE)


def _are_relations(first: set[str], second: set[str], third: set[str]) -> bool:
    """Whether the names between two columns of whole numbers are relations, and not things that people rated."""
    if len(second) == 1 or any(re.match(r"0\d", cell) for cell in third):
        return True
    if len(third) > max(_RATING_SCALE, 2 * len(second)):
        return True
    look_like_ids = any(re.search(r"\d", cell) for cell in second)
    return not look_like_ids and len(second) <= len(third) <= 2 * len(first & third)


def _are_numbers(cells: set[str]) -> bool:
    return all(number(cell) is not None for cell in cells)


def _are_whole(cells: set[str]) -> bool:
    return all(cell.removeprefix("-").isdecimal() for cell in cells)


EDGES = Schema(
    (
        Role("head", ("head source subject from src start lhs node1",), required=True),
        Role(
            "relation",
            ("relation predicate type rel relationship label edgetype reltype relationtype relationshiptype", "verb"),
            expected=True,
        ),
        Role("tail", ("tail target object to dst dest destination end rhs node2",), required=True),
        Role(
            "weight",
            ("weight edgeweight", "count score strength value rating combinedscore w"),
            numeric=True,
            expected=True,
        ),
        Role("split", ("split",)),
    ),
    _by_position,
    ends=("head", "tail"),
    initials=("hrt", "spo"),
)
