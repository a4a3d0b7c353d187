"""Checking that each value of a query's `head` and `tail` stands for one node.

A graph knows its nodes by these values alone, so product 8 and category 8 would silently become one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from neo4j.graph import Node

from kgembed.db.connection import Connection, Row
from kgembed.db.plans import Plan
from kgembed.db.query_sources import label_choices
from kgembed.errors import KgembedError, option

_ENDS = ("head", "tail")
_KEEP_APART = "keep them apart in the query, as in 'product ' + toString(p.id) AS head"


@dataclass(frozen=True)
class _Owners:
    """Nodes with the same labels, and the values of one of their properties that a column holds."""

    column: str
    labels: frozenset[str]
    property: str
    values: frozenset[str]

    def __str__(self) -> str:
        labels = "".join(f":{label}" for label in sorted(self.labels)) or "unlabelled"
        return f"the {self.property} of {labels} nodes"


def check_keys(db: Connection, plan: Plan, rows: Sequence[Row], label: str | None, key: str) -> None:
    """Refuse rows in which one value stands for two nodes, or for another node than the one that gets its vector.

    Args:
        db: The database that the rows came from.
        plan: The query's plan, which shows the property behind each column.
        rows: The query's rows. An end is a node or a value.
        label: The label of the nodes that are to get the vectors, if any.
        key: The property that names a node.

    Raises:
        KgembedError: Naming a value, and the nodes that it could mean.
    """
    groups = [*_returned_nodes(rows, key), *_returned_properties(db, plan, rows)]
    for position, group in enumerate(groups):
        if label and (label not in group.labels or group.property != key):
            raise KgembedError(
                f"the query's {group.column} is {group}, but each value must be the {key} of exactly one :{label}; "
                f"return only such nodes, or leave out {option('label')} and {option('key')}"
            )
        for other in () if label else groups[:position]:
            if clashes := _clashes(other, group):
                raise KgembedError(f"{min(clashes)!r} is both {other} and {group}, which would merge; {_KEEP_APART}")


def _clashes(first: _Owners, second: _Owners) -> frozenset[str]:
    shared = first.values & second.values
    if first.labels != second.labels:
        return shared
    if first.property != second.property:  # two numberings, such as a product's id and its category's
        return frozenset(filter(str.isdecimal, shared))
    return frozenset()


def _returned_nodes(rows: Sequence[Row], key: str) -> Iterator[_Owners]:
    node_of: dict[str, Node] = {}
    for column in _ENDS:
        values: dict[frozenset[str], set[str]] = {}
        for node in (row[column] for row in rows if isinstance(row[column], Node)):
            value = str(node[key])
            other = node_of.setdefault(value, node)
            if other != node:
                first, second = (":".join(["", *sorted(each.labels)]) for each in (other, node))
                raise KgembedError(
                    f"two nodes, ({first}) and ({second}), have the {key} {value!r}, and would merge; {_KEEP_APART}"
                )
            values.setdefault(node.labels, set()).add(value)
        yield from (_Owners(column, labels, key, frozenset(found)) for labels, found in values.items())


def _returned_properties(db: Connection, plan: Plan, rows: Sequence[Row]) -> Iterator[_Owners]:
    for column in _ENDS:
        values = list({str(row[column]) for row in rows if not isinstance(row[column], Node)})
        for origin in plan.origins(column) if values else ():
            found = db.run(
                "export/value_owners",
                labels=label_choices(origin.nodes.labels),
                links=[asdict(link) for link in origin.nodes.links],
                property=origin.property,
                values=values,
            )
            for row in found:
                yield _Owners(column, frozenset(row["labels"]), origin.property, frozenset(row["values"]))
