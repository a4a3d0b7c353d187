"""Reading nodes' properties and the relationships among them, for entities and for the user's own nodes alike."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kgembed.db.connection import Connection
from kgembed.errors import KgembedError, option
from kgembed.numerics.arrays import Floats, Ints
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.support.limits import MAX_AMOUNT
from kgembed.support.progress import note


class NodeRows:
    """Leads from the database's node ids, which differ from load to load, to our stable row numbers."""

    def __init__(self, nodes: Sequence[int]) -> None:
        self._index = pd.Index(np.array(nodes, np.int64))

    def of(self, nodes: Sequence[int]) -> Ints:
        """Return the row of each node, or -1 for one that has none."""
        return np.asarray(self._index.get_indexer(pd.Index(np.array(nodes, np.int64))), np.int32)


def in_key_order(found: Mapping[str, list[Any]]) -> tuple[list[str], list[int]]:
    """Return the columns `key` and `node` of a query's result, sorted by the key."""
    order = sorted(range(len(found["key"])), key=found["key"].__getitem__)
    return [found["key"][row] for row in order], [found["node"][row] for row in order]


def values_of(db: Connection, label: str, property: str, nodes: Sequence[int], source: str | None = None) -> list[Any]:
    """Return the value that each of a label's nodes has in a property, or None."""
    found = db.in_parts("project/values", {"label": label, "property": property}, source=source)
    return list(map(dict(zip(found["node"], found["value"], strict=True)).get, nodes))


def edges_among(db: Connection, nodes: list[int], relations: Sequence[str] | None, *, are_few: bool = False) -> Edges:
    """Return the relationships among some nodes, as edges between positions in `nodes`.

    A relationship's `weight` and `split` count, unless its type uses those properties for something else.

    Args:
        db: The database.
        nodes: The nodes' ids.
        relations: The types to read, or None for all.
        are_few: Whether most of their relationships lead elsewhere, so that the server should leave those out.
    """
    filters = {"nodes": nodes if are_few else None, "relations": None if relations is None else list(relations)}
    groups = db.in_batches("export/triples", {"node": sorted(nodes)}, **filters)["groups"]
    names, rows = tuple(sorted({group[0] for group in groups})), NodeRows(nodes)
    codes = {name: code for code, name in enumerate(names)}
    weights = [_weights(group[-1]) for group in groups]
    unweighted = {group[0] for group, found in zip(groups, weights, strict=True) if found is None}
    for relation in sorted(unweighted):
        note(f"The weight of some :{relation} relationships is not a number of zero or more, so each counts as 1")

    parts = [Edges.none().columns]
    for (relation, split, heads, tails, _), weight in zip(groups, weights, strict=True):
        code, split_code = codes[relation], SPLITS.index(split) if split in SPLITS else 0
        weight = np.ones(len(heads), np.float32) if weight is None or relation in unweighted else weight
        codes_column, splits = np.full(len(heads), code, np.int32), np.full(len(heads), split_code, np.int8)
        parts.append((rows.of(heads), codes_column, rows.of(tails), weight, splits))
    head, relation, tail, weight, split = map(np.concatenate, zip(*parts, strict=True))
    return Edges(head, relation, tail, weight, split, names).where(tail >= 0).merged()


def as_text(value: Any) -> str:
    """Return a property's value as text. The items of a list get a line each."""
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return "" if value is None else str(value)


def feature_matrix(property: str, values: Sequence[Any]) -> Floats:
    """Return a property's numbers, or lists of them, with a row for each node and NaN where it has none.

    Raises:
        KgembedError: If a value is not numeric, or the lists differ in length.
    """
    rows = [row for row, value in enumerate(values) if value is not None and value != []]
    try:
        present = np.array([values[row] for row in rows])
    except ValueError:
        raise KgembedError(f"the lists in {property} differ in length, so they cannot be features") from None
    if present.dtype.kind not in "biuf":
        raise KgembedError(f"{property} does not hold only numbers or lists of them; for words use {option('text')}")
    if (np.abs(present.astype(np.float64)) > np.finfo(np.float32).max).any():
        raise KgembedError(f"{property} holds a number that is infinite or too large to be a feature")
    matrix = np.full((len(values), present.shape[1] if present.ndim > 1 else 1), np.nan, np.float32)
    matrix[rows] = present.reshape(len(rows), matrix.shape[1])
    return matrix


def _weights(values: list[Any]) -> Floats | None:
    if not set(map(type, values)) <= {int, float}:
        return None
    weights = np.array(values, np.float64)
    return weights.astype(np.float32) if ((weights >= 0) & (weights <= MAX_AMOUNT)).all() else None
