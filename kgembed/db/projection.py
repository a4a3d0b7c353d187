"""The graph of the user's own nodes: some labels, and the relationships among them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from kgembed.db import catalogue
from kgembed.db.connection import Connection
from kgembed.db.graph_reading import as_text, edges_among, feature_matrix, in_key_order, values_of
from kgembed.db.plans import plan_of
from kgembed.db.queries import quoted
from kgembed.db.query_sources import sources_read
from kgembed.errors import KgembedError, option
from kgembed.graph import Graph, node_table
from kgembed.numerics.edges import Edges
from kgembed.support.progress import note, progress
from kgembed.support.provenance import Selection, SourceRecord


def export(db: Connection, selection: Selection) -> Graph:
    """Return the nodes of a selection's `labels`, with their text and features, and the edges among them.

    Raises:
        KgembedError: If two nodes have the same key, a feature is not numeric, or no node has a key.
    """
    labels = selection.labels or ()
    keys: dict[str, list[str]] = {}
    nodes: dict[str, list[int]] = {}
    with progress(f"Exporting {', '.join(labels)}"):
        for position, (label, key) in enumerate(zip(labels, selection.keys or (), strict=True)):
            found = db.in_parts("project/nodes", {"label": label, "key": key}, earlier=list(labels[:position]))
            if keyless := sum(found["count"]) - len(found["key"]):
                note(f"Left out {keyless:,} :{label} nodes that have no {key}")
            if found["key"]:
                keys[label], nodes[label] = in_key_order(found)
                check_distinct(label, key, keys[label])
        if not keys:
            raise KgembedError(f"no node of {', '.join(labels)} has a key; check {option('key')}")
        edges = edges_among(db, [node for label in keys for node in nodes[label]], selection.relations)
        graph = described(selection, keys, edges, lambda label, property: values_of(db, label, property, nodes[label]))
    name = re.sub(r"[^\w.-]", "_", "_".join(sorted(labels)).lower())[:80]
    return replace(graph, sources=(SourceRecord(name, "query", graph.checksum), *_licensed_sources(db, selection)))


def described(
    selection: Selection, keys: Mapping[str, list[str]], edges: Edges, values: Callable[[str, str], list[Any]]
) -> Graph:
    """Return a graph whose nodes have the names, text and features that a selection asks for.

    Args:
        selection: The projection.
        keys: The keys of each label that has nodes.
        edges: The edges between those nodes, which are numbered through all labels.
        values: Gives, for a label and a property, the value of each of that label's nodes.

    Raises:
        KgembedError: If a feature is not numeric.
    """
    key_of = dict(zip(selection.labels or (), selection.keys or (), strict=True))
    title_of = dict(zip(selection.labels or (), selection.titles or (), strict=True))
    tables = []
    for label, own in keys.items():
        titles = own if title_of[label] == key_of[label] else map(as_text, values(label, title_of[label]))
        columns = {"name": [title or key for title, key in zip(titles, own, strict=True)]}
        if texts := [map(as_text, values(label, property)) for property in selection.text or ()]:
            columns["text"] = ["\n".join(filter(None, parts)) for parts in zip(*texts, strict=True)]
        tables.append(node_table(own, label, **columns))
    graph = Graph(pd.concat(tables, ignore_index=True), edges, selection=selection)
    if not selection.features:
        return graph
    blocks = [
        feature_matrix(property, [value for label in keys for value in values(label, property)])
        for property in selection.features
    ]
    matrix = np.hstack(blocks)
    return replace(graph, features={label: matrix[graph.rows(label)] for label in keys})


def check_distinct(label: str, key: str, sorted_keys: list[str]) -> None:
    """Raise `KgembedError` if two of a label's nodes have the same value in its key."""
    for first, second in pairwise(sorted_keys):
        if first == second:
            raise KgembedError(
                f"several :{label} nodes have {key} = {first!r}, and a vector needs exactly one; "
                f"name a property that tells them apart in {option('key')}"
            )


def _licensed_sources(db: Connection, selection: Selection) -> list[SourceRecord]:
    if not any(source.get("licence") for source in catalogue.sources(db).values()):
        return []
    labels, types = ("|".join(map(quoted, names or ())) for names in (selection.labels, selection.relations))
    query = f"MATCH (a:{labels})-[r{':' if types else ''}{types}]->(b:{labels}) RETURN a, r, b"
    return sources_read(db, query, plan_of(db, query, {}))
