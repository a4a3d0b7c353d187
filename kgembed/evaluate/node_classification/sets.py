"""Nodes' classes, from a file or from rows in hand."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from kgembed.errors import KgembedError
from kgembed.numerics.arrays import Array, numbering
from kgembed.support.progress import note
from kgembed.tables import Table
from kgembed.tables.node_columns import CLASSES, SPLIT_NAMES
from kgembed.tables.roles import ColumnNames, settle

MAX_CLASSES = 2000


@dataclass(frozen=True)
class LabelledNodes:
    """Nodes and their classes.

    Attributes:
        nodes: The nodes' keys or names, sorted.
        classes: For each node, whether it is in each class.
        splits: Each node's split, of which only `train` and `test` are used, or an empty text if it has none.
    """

    nodes: list[str]
    classes: Array
    splits: Array

    @classmethod
    def of(cls, rows: Iterable[Sequence[Any]]) -> Self:
        """Return the nodes in rows of a node, one of its classes, and perhaps its split.

        Labels that differ only in letter case or Unicode form are one class.

        Raises:
            KgembedError: If a node is in two splits, or there are fewer than two classes or too many.
        """
        listed = sorted({(str(node), _folded(label), str(split[0]) if split else "") for node, label, *split in rows})
        row_of, names = numbering(), sorted({label for _, label, _ in listed})
        if not 2 <= len(names) <= MAX_CLASSES:
            raise KgembedError(f"a classifier needs from 2 to {MAX_CLASSES:,} classes, and there are {len(names):,}")
        column_of = numbering(*names)
        cells = [(row_of[node], column_of[label]) for node, label, _ in listed]
        classes = np.zeros((len(row_of), len(names)), bool)
        classes[tuple(zip(*cells, strict=True))] = True
        splits: dict[str, str] = {}
        for node, _, split in listed:
            name = SPLIT_NAMES.get(split.lower(), split)
            if splits.setdefault(node, name) != name:
                raise KgembedError(f"the node {node!r} is in two splits")
        return cls(list(row_of), classes, np.array(list(splits.values())))

    @classmethod
    def read(cls, path: Path, columns: ColumnNames | None, header: bool | None, encoding: str | None) -> Self:
        """Return the nodes in a table of node, label and perhaps split.

        Raises:
            KgembedError: If the columns are in doubt, a row is malformed, or as `of` does.
        """
        table = Table(path, encoding=encoding or "utf-8")
        layout = settle(table, CLASSES, columns=columns, header=header)
        note(layout.description)
        wanted = [column for role in ("node", "label", "split") for column in layout.columns(role)]
        rows = []
        for line, cells in table.rows():
            rows.append([cells[column] for column in wanted])
            if not all(rows[-1][:2]):
                raise table.error(line, "has an empty node or label")
        return cls.of(rows)


def _folded(label: object) -> str:
    return unicodedata.normalize("NFKC", str(label)).casefold()
