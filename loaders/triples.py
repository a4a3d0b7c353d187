"""A user's own graph: triples or an edge list, in one file or in train, valid and test files."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError, option
from kgembed.numerics.arrays import Array, Ints, numbering
from kgembed.source import Columns, Source
from kgembed.support.files import StrPath, plain_name
from kgembed.support.progress import note
from kgembed.tables import Table
from kgembed.tables.edge_columns import EDGES
from kgembed.tables.node_columns import SPLIT_NAMES
from kgembed.tables.roles import ColumnNames, Layout, settle

from .edge_formats import UNTYPED, read_edges
from .nodes import read_nodes

_SPLIT_FILE = re.compile(r"(?:.*[._-])?(train|valid|validation|val|dev|test)(?:\.(?:txt|tsv|csv|xlsx|nt))?")
_OTHER_FORMATS = (".ttl", ".rdf", ".owl", ".obo", ".n3", ".jsonld", ".json", ".xml", ".graphml", ".gml", ".gexf")

# The head, relation, tail and split, and the weight.
WeightedTriple = tuple[tuple[str, str, str, str], float]


def load(
    path: Path | None = None,
    *,
    columns: ColumnNames | None = None,
    header: bool | None = None,
    encoding: str = "utf-8",
    nodes: StrPath | None = None,
    node_columns: ColumnNames | None = None,
    node_header: bool | None = None,
) -> Source:
    """Read a table of triples or edges, or a folder with a train file and perhaps a valid and a test file.

    Args:
        path: The file or folder.
        columns: The role of each column: `head`, `relation`, `tail`, `weight`, `split`, or `-` to skip it.
        header: Whether the first row is a header. By default the file must show it.
        encoding: That of the files.
        nodes: A table that gives the entities names, text and features. It may add entities that have no edge.
        node_columns: The role of each of its columns: `id`, `name`, `text`, `features`, or `-` to skip it.
        node_header: Whether its first row is a header.

    Returns:
        The distinct triples, sorted, with the weights of repeated ones summed.

    Raises:
        KgembedError: If the columns are in doubt, or a row is malformed.
    """
    if path is None:
        raise KgembedError("name the file or folder that holds the triples")
    if plain_name(path).endswith(_OTHER_FORMATS) and path.is_file():
        raise KgembedError(f"{path} is not a table; load OBO and RDF as an `ontology`, and convert others to rows")
    if nodes is None and (node_columns, node_header) != (None, None):
        raise KgembedError(f"{option('node_columns')} and {option('node_header')} need {option('nodes')}")
    entities = read_nodes(Path(nodes), roles=node_columns, header=node_header, encoding=encoding) if nodes else {}
    number_of = numbering()
    cells, weights = array("i"), array("d")
    files = _split_files(path) if path.is_dir() else [(path, "train")]
    for triple, weight in _read_files(files, columns, header, encoding):
        cells.extend(map(number_of.__getitem__, triple))
        weights.append(weight)
    if not weights:
        raise KgembedError(f"{path} holds no triples")
    triples = _merged(list(number_of), np.asarray(cells).reshape(-1, 4), np.asarray(weights))
    report = Counter({"rows read": len(weights), "summed: repeated triples": len(weights) - len(triples["head"])})
    if entities:
        linked, described = {*triples["head"], *triples["tail"]}, set(entities["name"])
        if linked.isdisjoint(described):
            raise KgembedError(f"no id in {nodes} is a head or tail in {path}; check {option('node_columns')}")
        report["entities with no edge"] = len(described - linked)
        report["entities that the table of nodes lacks"] = len(linked - described)
    return Source("triples", triples=triples, entities=entities, report=dict(+report))


def _merged(names: list[str], rows: Ints, weights: Array) -> Columns:
    """The distinct rows in the order of their names, with summed weights. Sorting numbers is what makes this quick."""
    by_name = sorted(range(len(names)), key=names.__getitem__)
    rows = np.argsort(by_name).astype(np.int32)[rows]
    order = np.lexsort(rows.T[::-1])
    is_first = np.append(True, np.diff(rows[order], axis=0).any(axis=1))
    head, relation, tail, split = np.array(names, object)[by_name][rows[order[is_first]].T].tolist()
    summed = np.bincount(np.cumsum(is_first) - 1, weights[order]).tolist()
    return {"head": head, "relation": relation, "tail": tail, "weight": summed, "split": split}


def _split_files(folder: Path) -> list[tuple[Path, str]]:
    matches = ((file, _SPLIT_FILE.fullmatch(plain_name(file))) for file in sorted(folder.iterdir()))
    files = [(file, SPLIT_NAMES[match[1]]) for file, match in matches if match and not file.name.startswith(".")]
    splits = [split for _, split in files]
    if "train" not in splits or len(set(splits)) < len(splits):
        raise KgembedError(f"{folder} needs one train file, and at most one valid and one test file")
    return sorted(files, key=lambda file: file[1] != "train")


def _read_files(
    files: list[tuple[Path, str]], columns: ColumnNames | None, header: bool | None, encoding: str
) -> Iterator[WeightedTriple]:
    """The train file comes first, since it is the largest and so tells the most about the columns of the others."""
    layout = None
    for file, split in files:
        table = Table(file, encoding=encoding)
        if columns is None and (edges := read_edges(table)):
            yield from (((head, relation, tail, split), weight) for head, relation, tail, weight in edges)
        else:
            layout = settle(table, EDGES, columns=columns, header=header, like=layout)
            note(layout.description)
            yield from _rows(table, layout, split)


def _rows(table: Table, layout: Layout, file_split: str) -> Iterator[WeightedTriple]:
    head, tail = layout.roles.index("head"), layout.roles.index("tail")
    relation, weight, split = map(layout.column, ("relation", "weight", "split"))
    for line, cells in table.rows():
        names = cells[head], UNTYPED if relation is None else cells[relation], cells[tail]
        if not all(names):
            raise table.error(line, "has an empty head, relation or tail")
        its_split = file_split if split is None else SPLIT_NAMES.get(cells[split].lower())
        if its_split is None:
            raise table.error(line, "the split is not train, valid or test")
        yield (*names, its_split), 1.0 if weight is None else table.amount(line, cells[weight], "weight")
