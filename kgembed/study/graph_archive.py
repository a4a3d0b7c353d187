"""A `Graph` as one file of plain arrays, for a worker that has no database. The same graph gives the same bytes."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kgembed.graph import Graph, Senses
from kgembed.numerics.arrays import from_json_array, to_json_array
from kgembed.numerics.edges import Edges
from kgembed.support.provenance import Selection, SourceRecord

_EDGE_SETS = ("edges", "sense_edges")


def save_graph(graph: Graph, path: Path) -> None:
    record = {
        "nodes": graph.nodes.to_dict("list"),
        "relations": {name: getattr(graph, name).relations for name in _EDGE_SETS},
        "sources": [asdict(source) for source in graph.sources],
        "selection": asdict(graph.selection),
    }
    arrays: dict[str, Any] = {name: np.stack(getattr(graph, name).columns[:3]) for name in _EDGE_SETS}
    for name in _EDGE_SETS:
        arrays |= {f"{name}/{column}": getattr(getattr(graph, name), column) for column in ("weight", "split")}
    senses = np.stack(list(vars(graph.senses).values()))
    np.savez(path, allow_pickle=False, record=to_json_array(record), senses=senses, **arrays)


def load_graph(path: Path) -> Graph:
    with np.load(path, allow_pickle=False) as file:
        record = from_json_array(file["record"])

        def edges(name: str) -> Edges:
            head, relation, tail = file[name]
            rest = (file[f"{name}/weight"], file[f"{name}/split"], tuple(record["relations"][name]))
            return Edges(head, relation, tail, *rest)

        return Graph(
            pd.DataFrame(record["nodes"], dtype=object),
            edges("edges"),
            Senses(*file["senses"]),
            edges("sense_edges"),
            tuple(SourceRecord(**source) for source in record["sources"]),
            Selection.from_record(record["selection"]),
        )
