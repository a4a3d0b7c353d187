"""Files of edges that are not plain tables: N-Triples, Matrix Market and NetworkX edge lists."""

import re
from collections.abc import Iterator
from itertools import islice

from kgembed.support.progress import note
from kgembed.tables import Table

UNTYPED = "LINKED_TO"

# The head, relation and tail, and the weight.
Edge = tuple[str, str, str, float]

_RDF_NODE = r"(<[^\s>]*>|_:\S+)"
_RDF_STATEMENT = re.compile(rf'{_RDF_NODE}\s+<([^\s>]*)>\s+(?:{_RDF_NODE}|".*"\S*)\s*\.\s*(?:#.*)?')
_NETWORKX_EDGE = re.compile(r"(.+?)[ \t,](\{(?:'.*)?\})")
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,)}]+)")
_NETWORKX_RELATION = re.compile(r"'(?:relation|type|label)': '([^']+)'")


def read_edges(table: Table) -> Iterator[Edge] | None:
    """Return the edges of a file in one of these formats, or None if it is in none of them."""
    if table.lines[0].lower().startswith("%%matrixmarket"):
        return _matrix_market(table)
    for _, first in islice(_statements(table, "#"), 1):
        if _RDF_STATEMENT.fullmatch(first):
            return _n_triples(table)
        if _NETWORKX_EDGE.fullmatch(first):
            return _networkx(table)
    return None


def _statements(table: Table, comment: str) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(map(str.strip, table.lines), 1):
        if text and not text.startswith(comment):
            yield line, text


def _n_triples(table: Table) -> Iterator[Edge]:
    note(f"{table.path} is read as N-Triples: head = subject, relation = predicate, tail = object")
    literals = 0
    for line, text in _statements(table, "#"):
        if not (statement := _RDF_STATEMENT.fullmatch(text)):
            raise table.error(line, "is not an N-Triples statement")
        head, relation, tail = statement.groups()
        if tail is None:
            literals += 1
        else:
            yield head.strip("<>"), relation, tail.strip("<>"), 1.0
    if literals:
        note(f"{table.path}: {literals:,} statements give a literal value, not a node, and are left out")


def _networkx(table: Table) -> Iterator[Edge]:
    note(f"{table.path} is read as a NetworkX edge list: head, tail and a dictionary that may hold the weight")
    for line, text in _statements(table, "#"):
        edge = _NETWORKX_EDGE.fullmatch(text)
        if not edge or len(ends := edge[1].split(text[edge.end(1)])) != 2 or not all(ends):
            raise table.error(line, "is not two names and a dictionary; write names with spaces with delimiter='\\t'")
        weight, relation = _NETWORKX_WEIGHT.search(edge[2]), _NETWORKX_RELATION.search(edge[2])
        amount = table.amount(line, weight[1], "weight") if weight else 1.0
        yield ends[0], relation[1] if relation else UNTYPED, ends[1], amount


def _matrix_market(table: Table) -> Iterator[Edge]:
    note(f"{table.path} is read as a Matrix Market file: head = row, tail = column, weight = value")
    banner = table.lines[0].lower().split()
    entries = _statements(table, "%")
    line, text = next(entries, (1, ""))
    size = text.split()
    if "coordinate" not in banner or len(size) != 3:
        raise table.error(line, "only the coordinate format of Matrix Market holds edges")
    if size[0] != size[1]:
        raise table.error(line, "the matrix is not square, so row 1 and column 1 would wrongly become one node")
    count = 0
    for line, text in entries:
        cells = text.split()
        if len(cells) != (2 if "pattern" in banner else 3):
            raise table.error(line, "is not a row, a column and the value that the first line announces")
        weight = table.amount(line, cells[2], "weight") if cells[2:] else 1.0
        yield cells[0], UNTYPED, cells[1], weight
        if "symmetric" in banner and cells[0] != cells[1]:  # such a file lists one triangle only
            yield cells[1], UNTYPED, cells[0], weight
        count += 1
    if str(count) != size[2]:
        raise table.error(line, f"the file has {count:,} entries, not the number that it announces; is it cut short?")
