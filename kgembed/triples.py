"""Checking the rows and DataFrames that `Graph.from_triples` is given, and numbering their nodes."""

from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import pandas as pd

from kgembed.errors import KgembedError
from kgembed.labels import SYNSET
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.support.limits import MAX_AMOUNT

DEFAULT_RELATION = "LINKED_TO"
_ROLES = ("head", "relation", "tail", "weight", "split")
_DEFAULTS = {"relation": DEFAULT_RELATION, "weight": 1.0, "split": "train"}
_HEADINGS = {
    "head": "head source subject from src start",
    "relation": "relation relationship predicate type rel",
    "tail": "tail target object to dst end",
    "weight": "weight",
    "split": "split",
}
_ROLE_OF_HEADING = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}

type _Node = tuple[str, str]


def read_triples(rows: Iterable[Sequence[Any]] | pd.DataFrame, label: str) -> tuple[dict[str, list[str]], Edges]:
    """Return the sorted keys of each label, and the edges between nodes that are numbered in that order.

    Args:
        rows: What `Graph.from_triples` takes.
        label: The label of the nodes that are given without one.

    Raises:
        KgembedError: If the columns' roles are in doubt, or a value cannot fill its role.
    """
    heads, relations, tails, weights, splits = [], [], [], [], []
    has_weights = False
    for number, row in enumerate(_rows_of(rows) if isinstance(rows, pd.DataFrame) else rows, 1):
        try:
            head, relation, tail, weight, split = _completed(row)
            has_weights = has_weights or len(row) > 3
            heads.append(_node("head", head, label))
            tails.append(_node("tail", tail, label))
            relations.append(_name("relation", relation))
            weights.append(_weight(weight))
            splits.append(_split(split))
        except KgembedError as error:
            raise KgembedError(f"row {number} of the triples, {row!r}: {error}") from None

    if not has_weights:
        _refuse_weighted_pairs(heads, relations, tails)

    nodes = sorted({*heads, *tails})
    row_of = {node: row for row, node in enumerate(nodes)}
    keys_by_label: dict[str, list[str]] = {} if nodes else {label: []}
    for node_label, key in nodes:
        keys_by_label.setdefault(node_label, []).append(key)
    if SYNSET in keys_by_label:
        raise KgembedError(f"the label {SYNSET!r} is kept for wordnets, which have senses; choose another")
    head_rows, tail_rows = [row_of[node] for node in heads], [row_of[node] for node in tails]
    return keys_by_label, Edges.named(head_rows, relations, tail_rows, weights, splits)


def _refuse_weighted_pairs(heads: list[_Node], relations: list[str], tails: list[_Node]) -> None:
    """Refuse rows such as `("a", "b", 3)`, whose relations are nodes and whose tails alone are numbers."""
    if not all(key.isdecimal() for _, key in tails):
        return
    named_heads = {key for _, key in heads if not key.isdecimal()}
    if not named_heads.isdisjoint(relations):
        raise KgembedError(
            "the triples look like rows of head, tail and weight; give (head, relation, tail, weight), "
            "or a DataFrame with the columns head, tail and weight"
        )


def _rows_of(frame: pd.DataFrame) -> Iterable[Sequence[Any]]:
    """The frame's rows, with their values in the order of `_ROLES`."""
    roles = [_role_of(heading) for heading in frame.columns]
    is_unnamed = frame.columns.equals(pd.RangeIndex(len(roles)))
    if is_unnamed or roles == [None, None]:
        return frame.itertuples(index=False, name=None)
    if None in roles or len(set(roles)) < len(roles) or not {"head", "tail"} <= set(roles):
        raise KgembedError(
            f"the roles of the columns {', '.join(map(str, frame.columns))} are in doubt; "
            "name them head and tail, and optionally relation, weight and split, and drop any others"
        )
    named = frame.set_axis(roles, axis="columns")
    absent: dict[str, Any] = {role: default for role, default in _DEFAULTS.items() if role not in roles}
    return named.assign(**absent)[list(_ROLES)].itertuples(index=False, name=None)


def _role_of(heading: object) -> str | None:
    name = str(heading).strip().lower().removesuffix("_id")
    return _ROLE_OF_HEADING.get(name)


def _completed(row: Sequence[Any]) -> tuple[Any, ...]:
    """A value for each of `_ROLES`."""
    values = tuple(row) if isinstance(row, Iterable) and not isinstance(row, str | dict | set) else ()
    match values:
        case (head, tail):
            return head, DEFAULT_RELATION, tail, _DEFAULTS["weight"], _DEFAULTS["split"]
        case (_, _, _):
            return *values, _DEFAULTS["weight"], _DEFAULTS["split"]
        case (_, _, _, _):
            return *values, _DEFAULTS["split"]
        case (_, _, _, _, _):
            return values
    raise KgembedError("a row must be (head, tail) or (head, relation, tail[, weight[, split]])")


def _node(role: str, value: Any, label: str) -> _Node:
    if isinstance(value, tuple) and len(value) == 2:
        return _name(f"{role}'s label", value[0]), _name(role, value[1])
    return label, _name(role, value)


def _name(role: str, value: Any) -> str:
    is_whole_number = not isinstance(value, str | bool) and isinstance(value, Integral)
    if is_whole_number or (isinstance(value, str) and value):
        return str(value)
    raise KgembedError(f"the {role} must be text or a whole number, not {value!r}")


def _weight(value: Any) -> float:
    if isinstance(value, float | Real) and 0 <= float(value) <= MAX_AMOUNT:  # NaN fails the comparison
        return float(value)
    raise KgembedError(f"the weight must be a number from 0 to {MAX_AMOUNT:.0e}, not {value!r}")


def _split(value: Any) -> int:
    if isinstance(value, str) and value in SPLITS:
        return SPLITS.index(value)
    raise KgembedError(f"the split must be one of {', '.join(SPLITS)}, not {value!r}")
