"""Relations that have no cycle, and the edges that would give them one."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components

from kgembed.numerics.edges import Edges, End


class Hierarchy:
    """Edges that form no cycle. A self-loop does not count as one."""

    def __init__(self, edges: Edges) -> None:
        self._next: dict[End, dict[int, list[int]]] = {"head": defaultdict(list), "tail": defaultdict(list)}
        for head, tail in zip(edges.head.tolist(), edges.tail.tolist(), strict=True):
            self.add(head, tail)

    def add(self, head: int, tail: int) -> None:
        """Take in an edge."""
        self._next["tail"][head].append(tail)
        self._next["head"][tail].append(head)

    def beyond(self, node: int, towards: End) -> set[int]:
        """Return the other nodes that edges lead to from this one, when they are followed towards that end."""
        found, waiting = {node}, [node]
        while waiting:
            new = set(self._next[towards].get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return found - {node}

    def would_close_cycle(self, head: int, tail: int) -> bool:
        """Return whether edges lead from the tail to the head."""
        return head in self.beyond(tail, "tail")


class Hierarchies:
    """The hierarchies among the edges of a graph with this many nodes.

    A relation is one if it has no cycle. Those that have chains of two edges, such as `is_a` and `part_of`, make one
    hierarchy together, unless that would have a cycle.
    """

    def __init__(self, triples: Edges, nodes: int) -> None:
        self._links, self._nodes = triples.links(), nodes
        self._built: dict[tuple[str, ...], Hierarchy] = {}
        self._has_no_cycle: dict[str, bool] = {}

    def of(self, relation: str) -> Hierarchy | None:
        """Return the hierarchy that a relation belongs to, if any. It is the same object each time."""
        if relation not in self._has_no_cycle:
            self._has_no_cycle[relation] = self._is_acyclic([relation])
        if not self._has_no_cycle[relation]:
            return None
        members = self._joint if relation in self._joint else (relation,)
        if members not in self._built:
            self._built[members] = Hierarchy(self._edges(list(members)))
        return self._built[members]

    @cached_property
    def _joint(self) -> tuple[str, ...]:
        members = [name for name in self._links.relations if self._has_chain(name) and self._is_acyclic([name])]
        return tuple(members) if self._is_acyclic(members) else ()

    def _edges(self, relations: list[str]) -> Edges:
        return self._links.where(self._links.of_type(relations))

    def _has_chain(self, relation: str) -> bool:
        edges = self._edges([relation])
        return bool(np.isin(edges.tail, edges.head).any())

    def _is_acyclic(self, relations: list[str]) -> bool:
        matrix = self._edges(relations).matrix(self._nodes)
        return bool(connected_components(matrix, connection="strong", return_labels=False) == self._nodes)
