"""A graph as text files that other tools read."""

import csv
import io
from collections.abc import Iterable
from typing import Any

import numpy as np

from kgembed.errors import check_choice
from kgembed.graph import Graph
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.support.files import StrPath, replacing
from kgembed.support.progress import note


def write_vocabulary(words: Iterable[str], path: StrPath) -> None:
    with replacing(path) as stream:
        stream.write("".join(f"{word}\n" for word in words).encode())


def write_triples(graph: Graph, path: StrPath, split: str = "train") -> int:
    """Head, relation and tail, tab-separated and without a header, as PyKEEN reads them. Returns their number."""
    edges, keys = _in_split(graph, split), np.array(graph.keys, object)
    _write_columns(path, keys[edges.head], np.array(edges.relations, object)[edges.relation], keys[edges.tail])
    return len(edges)


def write_edges(graph: Graph, path: StrPath, split: str = "train") -> int:
    """Head, tail and weight, summed over the relations. Returns their number."""
    matrix, keys = _in_split(graph, split).matrix(graph.size).tocoo(), np.array(graph.keys, object)
    weights, position = np.unique(matrix.data, return_inverse=True)
    digits = np.array([np.format_float_positional(weight, trim="-") for weight in weights], object)
    _write_columns(path, keys[matrix.row], keys[matrix.col], digits[position])
    return int(matrix.nnz)


def _in_split(graph: Graph, split: str) -> Edges:
    check_choice("split", split, (*SPLITS, "all"))
    edges = graph.triples()
    if split == "all":
        return edges
    if edges.split.any():
        note(f"Writing the {split} split alone; see --split")
    return edges.where(edges.split == SPLITS.index(split))


def _write_columns(path: StrPath, *columns: Iterable[Any]) -> None:
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(zip(*columns, strict=True))
        text.detach()
