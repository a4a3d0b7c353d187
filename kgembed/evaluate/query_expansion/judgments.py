"""Relevance judgments: which documents answer which query."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

from kgembed.errors import KgembedError
from kgembed.evaluate.common.headers import note_header
from kgembed.support.files import Readable
from kgembed.support.progress import note
from kgembed.tables import Row, Table, filled, number
from kgembed.tables.schema import Column, Doubt, Role, Schema, counts_rows, holds_numbers, is_bystander

_JUDGMENT = re.compile(r"""[^\s,;]+([\s,;]+[^\s,;]+){0,2}[\s,;]+"?-?[\d.]+"?[\s,;]*""")
_MOST_COLUMNS = 8  # a longer line that holds `query` and `document` is prose
_WAY_OUT = "give it a header that names the columns `query-id`, `corpus-id` and `score`"


def looks_like_judgments(start: str) -> bool:
    """Return whether the start of a file has the header of judgments, or mostly short lines that end in a number."""
    lines = [line.strip() for line in start.splitlines() if line.strip(" \t,;")]
    if not lines:
        return False
    headings = re.split(r"[\s,;]+", lines[0])
    is_header = len(headings) <= _MOST_COLUMNS and _JUDGMENTS.is_named_by(headings)
    return is_header or 2 * sum(bool(_JUDGMENT.fullmatch(line)) for line in lines) >= len(lines)


def read_judgments(file: Readable, same_id: Callable[[str], str] = str) -> dict[str, set[str]]:
    """Return the relevant documents of each query. A grade above 0 is relevant, and so is a pair without grades.

    Args:
        file: A table whose header names its columns, or lines of `query iteration document grade` (TREC),
            `query document grade`, `query document 0 0` (SMART) or `query document`.
        same_id: Spells an id as the collection does.

    Raises:
        KgembedError: If the columns can be read in more than one way, or a line is malformed.
    """
    table = Table(file)
    table.find_header(_JUDGMENTS.is_named_by)
    rows = list(table.rows()) if table.header else _rows_split_at_spaces(table)
    columns: list[Column] = list(zip(*(cells for _, cells in rows), strict=True))
    try:
        column_of = _by_names(table, columns) if table.header else _by_layout(table, rows[0], columns)
    except Doubt as doubt:
        raise KgembedError(f"{file}: {doubt}; {_WAY_OUT}") from None
    relevant = defaultdict(set)
    for line, cells in rows:
        grade = number(cells[column_of["grade"]]) if "grade" in column_of else 1
        if grade is None:
            raise table.error(line, "the grade is not a number")
        if grade > 0:
            relevant[same_id(cells[column_of["query"]])].add(same_id(cells[column_of["document"]]))
    return dict(relevant)


def _rows_split_at_spaces(table: Table) -> list[Row]:
    """The classic collections align their columns with any mix of spaces and tabs."""
    rows = [(line, " ".join(filled(cells)).split()) for line, cells in table.all_rows() if cells[0][:1] != "#"]
    if not rows:
        raise KgembedError(f"{table.path} holds only comments")
    ((width, _),) = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)
    while len(rows[0][1]) != width and number(rows[0][1][0]) is None:
        note(f"{table.path}: line {rows.pop(0)[0]} is read as a title")
    for line, cells in rows:
        if len(cells) != width:
            raise table.error(line, f"has {len(cells)} columns, where most lines have {width}")
    return rows


def _by_names(table: Table, columns: list[Column]) -> dict[str, int]:
    _, headings = table.first_row
    column_of = {}
    for role, found in _JUDGMENTS.candidates(headings).items():
        if len(found) > 1:
            raise Doubt(f"the {role} could be {' or '.join(repr(headings[column]) for column in found)}")
        column_of[role] = found[0]
    if "grade" not in column_of:
        for position, column in enumerate(columns):
            is_unknown = position not in column_of.values() and not is_bystander(headings[position])
            if is_unknown and holds_numbers(column) and len(set(column)) > 1:
                raise Doubt(f"the column {headings[position]!r} may or may not be the grade")
    note_header(table, column_of)
    return column_of


def _by_layout(table: Table, first_row: Row, columns: list[Column]) -> dict[str, int]:
    column_of = {role: column for column, role in enumerate(_by_position(columns)) if role != "-"}
    line, cells = first_row
    read = ", ".join(f"{role} = {cells[column]!r}" for role, column in column_of.items())
    note(f"{table.path}: line {line} is read as data: {read}")
    return column_of


def _by_position(columns: list[Column]) -> list[str]:
    def is_filler(column: Column) -> bool:
        return all(cell.upper() == "Q0" or number(cell) == 0 for cell in column)

    match columns:
        case [_, _]:
            return ["query", "document"]
        case [_, second, _] if is_filler(second):
            raise Doubt("its second column could be TREC's iteration or the document")
        case [_, _, _]:
            return ["query", "document", "grade"]
        case [_, _, third, fourth] if is_filler(third) and is_filler(fourth):
            return ["query", "document", "-", "-"]
        case [_, second, _, fourth] if is_filler(fourth) and not is_filler(second):
            raise Doubt("its second column could be TREC's iteration or the document")
        case [first, second, _, _] if counts_rows(first) and len(set(second)) > 1:
            raise Doubt("its first column could be the query or a row number")
        case [_, _, _, _]:
            return ["query", "-", "document", "grade"]
    raise Doubt("it needs a query, a document and a grade on each line")


_JUDGMENTS = Schema(
    (
        Role("query", ("queryid qid topicid", "query topic"), required=True),
        Role("document", ("corpusid docid docno documentid pid passageid", "document doc"), required=True),
        Role("grade", ("score relevance relevant grade rel label judgment judgement",), numeric=True),
    ),
    _by_position,
)
