"""Typed, weighted edges as parallel arrays."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from kgembed.numerics.arrays import Array, Floats, Ints

if TYPE_CHECKING:
    from scipy import sparse

SPLITS = ("train", "valid", "test")


@dataclass(frozen=True, eq=False)
class Edges:
    """`relation` indexes `relations`, which is sorted; `split` indexes `SPLITS`."""

    head: Ints
    relation: Ints
    tail: Ints
    weight: Floats
    split: Ints
    relations: tuple[str, ...]

    @classmethod
    def named(
        cls, head: ArrayLike, relation: Sequence[str], tail: ArrayLike, weight: ArrayLike = 1.0, split: ArrayLike = 0
    ) -> Edges:
        """Edges with the name of each one's relation."""
        relations = tuple(sorted(set(relation)))
        code_of = {name: code for code, name in enumerate(relations)}
        size = len(relation)
        return cls(
            np.asarray(head, np.int32),
            np.fromiter(map(code_of.__getitem__, relation), np.int32, size),
            np.asarray(tail, np.int32),
            np.full(size, weight, np.float32),
            np.full(size, split, np.int8),
            relations,
        )

    @classmethod
    def none(cls) -> Edges:
        return cls.named([], [], [])

    @classmethod
    def joined(cls, parts: Sequence[Edges]) -> Edges:
        relations = tuple(sorted({name for part in parts for name in part.relations}))
        columns = zip(*(part._coded_by(relations).columns for part in (cls.none(), *parts)), strict=True)
        head, relation, tail, weight, split = (np.concatenate(column) for column in columns)
        return cls(head, relation, tail, weight, split, relations)

    def __len__(self) -> int:
        return len(self.head)

    @property
    def columns(self) -> tuple[Array, Array, Array, Array, Array]:
        return self.head, self.relation, self.tail, self.weight, self.split

    def of_type(self, names: Collection[str]) -> Array:
        """A mask of the edges with one of these relations."""
        return np.array([name in names for name in self.relations], bool)[self.relation]

    def where(self, rows: Array) -> Edges:
        """The edges that a mask or a list of positions picks."""
        head, relation, tail, weight, split = (column[rows] for column in self.columns)
        return Edges(head, relation, tail, weight, split, self.relations)

    def between(self, new_row: Array) -> Edges:
        """The same edges with both ends renumbered."""
        return replace(self, head=new_row[self.head].astype(np.int32), tail=new_row[self.tail].astype(np.int32))

    def merged(self) -> Edges:
        """Sorted by head, relation and tail, with repeats summed and unused relations dropped."""
        if not len(self):
            return Edges.none()
        source = self.head.astype(np.int64) * len(self.relations) + self.relation
        target = self.tail.astype(np.int64) * len(SPLITS) + self.split
        order = np.lexsort((target, source))
        is_first = np.append(True, (np.diff(source[order]) != 0) | (np.diff(target[order]) != 0))
        weight = np.add.reduceat(self.weight[order].astype(np.float64), np.flatnonzero(is_first))
        distinct = replace(self.where(order[is_first]), weight=weight.astype(np.float32))
        return distinct._coded_by(tuple(self.relations[code] for code in np.unique(self.relation)))

    def matrix(self, size: int) -> sparse.csr_array:
        """The `size` x `size` matrix of summed weights, without self-loops."""
        from scipy import sparse

        edges = self.where((self.head != self.tail) & (self.weight > 0))
        return sparse.csr_array((edges.weight, (edges.head, edges.tail)), shape=(size, size))

    def _coded_by(self, relations: tuple[str, ...]) -> Edges:
        code_of = {name: code for code, name in enumerate(relations)}
        codes = np.array([code_of.get(name, -1) for name in self.relations], np.int32)
        return replace(self, relation=codes[self.relation], relations=relations)
