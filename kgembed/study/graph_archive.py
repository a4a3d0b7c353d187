"""A `Graph` as one file of plain arrays, for a worker that has no database. The same graph gives the same bytes."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kgembed.graph import Graph, Senses
from kgembed.numerics.arrays import from_json_array, to_json_array, with_prefix, without_prefix
from kgembed.numerics.edges import Edges
from kgembed.support.provenance import Selection, SourceRecord


def save_graph(graph: Graph, path: Path) -> None:
    """Write a whole graph to an `.npz` file."""
    record = {
        "nodes": graph.nodes.to_dict("list"),
        "sources": [asdict(source) for source in graph.sources],
        "selection": asdict(graph.selection),
        "wanted": graph.wanted,
    }
    arrays: dict[str, Any] = {
        "record": to_json_array(record),
        **with_prefix("edges", graph.edges.to_arrays()),
        **with_prefix("sense_edges", graph.sense_edges.to_arrays()),
        **with_prefix("senses", vars(graph.senses)),
        **with_prefix("features", graph.features),
    }
    np.savez(path, allow_pickle=False, **arrays)


def load_graph(path: Path) -> Graph:
    """Return the graph that `save_graph` wrote."""
    with np.load(path, allow_pickle=False) as file:
        record = from_json_array(file["record"])
        return Graph(
            nodes=pd.DataFrame(record["nodes"], dtype=object),
            edges=Edges.from_arrays(without_prefix("edges", file)),
            senses=Senses(**without_prefix("senses", file)),
            sense_edges=Edges.from_arrays(without_prefix("sense_edges", file)),
            sources=tuple(SourceRecord(**source) for source in record["sources"]),
            selection=Selection.from_record(record["selection"]),
            wanted=None if record["wanted"] is None else tuple(record["wanted"]),
            features=without_prefix("features", file),
        )
