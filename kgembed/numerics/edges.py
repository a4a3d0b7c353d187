"""Typed, weighted edges as parallel arrays."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from kgembed.numerics.arrays import Array, Floats, Ints, from_json_array, to_json_array

if TYPE_CHECKING:
    from scipy import sparse

SPLITS = ("train", "valid", "test")
_COLUMNS = ("head", "relation", "tail", "weight", "split")

type End = Literal["head", "tail"]


def other_end(end: End) -> End:
    """Return `tail` for `head`, and `head` for `tail`."""
    return "tail" if end == "head" else "head"


def step_towards(wanted: End, relation: int, relations: int) -> int:
    """Return the code that `Edges.both_ways` gives one of this many relations when it leads to the `wanted` end."""
    return relation if wanted == "tail" else relation + relations


@dataclass(frozen=True, eq=False)
class Edges:
    """Edges, with one position in each array for each edge.

    Attributes:
        head: The row of the node that the edge leaves.
        relation: The position of the edge's type in `relations`.
        tail: The row of the node that the edge enters.
        weight: How strong the edge is.
        split: The position of its split in `SPLITS`.
        relations: The names of the types, sorted.
    """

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
        """Return edges from the name of each one's relation. One weight or split may stand for all."""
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
        """Return no edges."""
        return cls.named([], [], [])

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Edges:
        """Return the edges that `to_arrays` gave these arrays for."""
        head, relation, tail, weight, split = (arrays[column] for column in _COLUMNS)
        return cls(head, relation, tail, weight, split, tuple(from_json_array(arrays["relations"])))

    def to_arrays(self) -> dict[str, Array]:
        """Return the edges as named arrays that an `.npz` file can hold."""
        return dict(zip(_COLUMNS, self.columns, strict=True)) | {"relations": to_json_array(self.relations)}

    @classmethod
    def joined(cls, parts: Sequence[Edges]) -> Edges:
        """Return the edges of all the parts, one after another."""
        relations = tuple(sorted({name for part in parts for name in part.relations}))
        columns = zip(*(part.coded_by(relations).columns for part in (cls.none(), *parts)), strict=True)
        head, relation, tail, weight, split = (np.concatenate(column) for column in columns)
        return cls(head, relation, tail, weight, split, relations)

    def __len__(self) -> int:
        return len(self.head)

    @property
    def columns(self) -> tuple[Array, Array, Array, Array, Array]:
        """The arrays `head`, `relation`, `tail`, `weight` and `split`."""
        return self.head, self.relation, self.tail, self.weight, self.split

    def of_type(self, names: Collection[str]) -> Array:
        """Return a mask of the edges with one of these relations."""
        return np.array([name in names for name in self.relations], bool)[self.relation]

    def where(self, rows: Array) -> Edges:
        """Return the edges that a mask or a list of positions picks."""
        head, relation, tail, weight, split = (column[rows] for column in self.columns)
        return Edges(head, relation, tail, weight, split, self.relations)

    def between(self, new_row: Array) -> Edges:
        """Return the same edges with each end `row` renumbered as `new_row[row]`."""
        return replace(self, head=new_row[self.head].astype(np.int32), tail=new_row[self.tail].astype(np.int32))

    def merged(self) -> Edges:
        """Return the edges sorted by head, relation and tail, with repeats summed and unused relations dropped."""
        if not len(self):
            return Edges.none()
        source = self.head.astype(np.int64) * len(self.relations) + self.relation
        target = self.tail.astype(np.int64) * len(SPLITS) + self.split
        order = np.lexsort((target, source))
        is_first = np.append(True, (np.diff(source[order]) != 0) | (np.diff(target[order]) != 0))
        weight = np.add.reduceat(self.weight[order].astype(np.float64), np.flatnonzero(is_first))
        distinct = replace(self.where(order[is_first]), weight=weight.astype(np.float32))
        return distinct.coded_by(tuple(self.relations[code] for code in np.unique(self.relation)))

    def links(self) -> Edges:
        """Return the edges that tie one node to another: those that are not self-loops and have some weight."""
        return self.where((self.head != self.tail) & (self.weight > 0))

    def both_ways(self) -> tuple[Ints, Ints, Ints]:
        """Return the start, relation and end of each edge, and then of each edge followed backwards.

        Backwards, a relation has its own code plus the number of relations.
        """
        head, relation, tail = (column.astype(np.int64) for column in (self.head, self.relation, self.tail))
        return np.append(head, tail), np.append(relation, relation + len(self.relations)), np.append(tail, head)

    def matrix(self, size: int) -> sparse.csr_array:
        """Return the `size` x `size` matrix of summed weights, without self-loops."""
        from scipy import sparse

        edges = self.links()
        return sparse.csr_array((edges.weight, (edges.head, edges.tail)), shape=(size, size))

    def coded_by(self, relations: tuple[str, ...]) -> Edges:
        """Return the edges with their relations numbered as in `relations`. One that is not there gets -1."""
        code_of = {name: code for code, name in enumerate(relations)}
        codes = np.array([code_of.get(name, -1) for name in self.relations], np.int32)
        return replace(self, relation=codes[self.relation], relations=relations)
