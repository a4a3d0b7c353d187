"""A graph as text files that other tools read."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from kgembed.errors import KgembedError, check_choice, option
from kgembed.graph import Graph
from kgembed.numerics.arrays import Array
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.support.files import StrPath, replacing
from kgembed.support.progress import note
from kgembed.tables import Table
from kgembed.tables.edge_columns import EDGES
from kgembed.tables.roles import SAMPLE_ROWS, settle
from kgembed.word_lists import read_word_file


def write_vocabulary(words: Iterable[str], path: StrPath) -> None:
    """Write one word to a line.

    A list that would be misread, such as one whose first word is `word`, gets the header `word`.

    Raises:
        KgembedError: If the file cannot be written.
    """
    words = list(words)
    lines = [_quoted(word) if word.startswith('"') or "\t" in word else word for word in words]
    text = "".join(f"{line}\n" for line in lines)
    if words and not _passes(text, lambda file: read_word_file(file)[0] == words):
        note(f"{path} starts with the header `word`, without which its words would be misread")
        text = f"word\n{text}"
    with replacing(path) as stream:
        stream.write(text.encode())


def write_triples(graph: Graph, path: StrPath, split: str = "train") -> int:
    """Write head, relation and tail, tab-separated and without a header, as PyKEEN reads them.

    If the names could be taken for weights or for a header, the first relation and tail are put in quotes.

    Args:
        graph: The graph.
        path: The file to write.
        split: `train`, `valid`, `test` or `all`, for a graph that has splits.

    Returns:
        The number of triples.

    Raises:
        KgembedError: If the split is unknown, or the file cannot be written.
    """
    edges, keys = _in_split(graph, split), np.array(graph.keys, object)
    columns = {
        "head": keys[edges.head],
        "relation": np.array(edges.relations, object)[edges.relation],
        "tail": keys[edges.tail],
    }
    if _reads_back(columns):
        _write_rows(path, columns.values())
        return len(edges)
    head, relation, tail = (column[0] for column in columns.values())
    marked = f"{head}\t{_quoted(relation)}\t{_quoted(tail)}\n"
    if _reads_back(columns, marked):
        _write_rows(path, [column[1:] for column in columns.values()], marked)
    else:
        _write_with_header(path, columns)
    return len(edges)


def write_edges(graph: Graph, path: StrPath, split: str = "train") -> int:
    """Write head, tail and weight, summed over the relations, tab-separated and without a header.

    If whole weights could be taken for names of nodes, they are written as `2.0`.

    Args:
        graph: The graph.
        path: The file to write.
        split: `train`, `valid`, `test` or `all`, for a graph that has splits.

    Returns:
        The number of edges.

    Raises:
        KgembedError: If the split is unknown, or the file cannot be written.
    """
    matrix, keys = _in_split(graph, split).matrix(graph.size).tocoo(), np.array(graph.keys, object)
    weights, position = np.unique(matrix.data, return_inverse=True)
    shortest = [np.format_float_positional(weight, trim="-") for weight in weights]
    with_point = [text if "." in text else f"{text}.0" for text in shortest]
    for texts in (shortest, with_point):
        columns = {"head": keys[matrix.row], "tail": keys[matrix.col], "weight": np.array(texts, object)[position]}
        if _reads_back(columns):
            _write_rows(path, columns.values())
            break
    else:
        _write_with_header(path, columns)
    return int(matrix.nnz)


def _in_split(graph: Graph, split: str) -> Edges:
    check_choice("split", split, (*SPLITS, "all"))
    edges = graph.triples()
    if split == "all":
        return edges
    if edges.split.any():
        note(f"Writing the {split} split alone; {option('split')} chooses another")
    return edges.where(edges.split == SPLITS.index(split))


def _reads_back(columns: dict[str, Array], first_line: str = "") -> bool:
    """Whether the triples loader would give these columns these roles. It decides on the first rows alone."""
    rows = list(zip(*(column[: SAMPLE_ROWS + 1] for column in columns.values()), strict=True))
    text = io.StringIO()
    _write_csv(text, rows[1:] if first_line else rows, first_line)

    def is_read_as_written(file: Path) -> bool:
        table = Table(file)
        first_line = next((line for line in table.lines if not line.startswith("#")), "")
        if first_line.endswith("}"):  # it would pass for an edge list of NetworkX's
            return False
        layout = settle(table, EDGES)
        return layout.roles == list(columns) and not layout.has_header and table.first_row == (1, list(rows[0]))

    return not rows or _passes(text.getvalue(), is_read_as_written)


def _passes(text: str, check: Callable[[Path], bool]) -> bool:
    with TemporaryDirectory() as folder:
        file = Path(folder, "trial.txt")
        file.write_bytes(text.encode())
        try:
            return check(file)
        except KgembedError:
            return False


def _write_with_header(path: StrPath, columns: dict[str, Array]) -> None:
    note(f"{path} starts with a header, without which its first row would be misread")
    _write_rows(path, columns.values(), "\t".join(columns) + "\n")


def _write_rows(path: StrPath, columns: Iterable[Array], first_line: str = "") -> None:
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
        _write_csv(text, zip(*columns, strict=True), first_line)
        text.detach()


def _write_csv(stream: io.TextIOBase, rows: Iterable[Sequence[str]], first_line: str) -> None:
    stream.write(first_line)
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
