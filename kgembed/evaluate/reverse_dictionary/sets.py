"""Tables of words and their descriptions."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from kgembed.errors import KgembedError
from kgembed.evaluate.common.datasets import set_name
from kgembed.support.progress import note
from kgembed.tables import Table
from kgembed.tables.roles import ColumnNames, settle
from kgembed.tables.schema import Column, Doubt, Role, Schema


@dataclass(frozen=True)
class Descriptions:
    """A named set of `words`, with one of `texts` for each. A word may occur more than once."""

    name: str
    words: list[str]
    texts: list[str]


def _by_position(columns: list[Column]) -> list[str]:
    if len(columns) != 2:
        guess = ["word", "description", *["-"] * (len(columns) - 2)] if len(columns) > 2 else ()
        raise Doubt("it needs a word and a description on each line", guess)
    first, second = (fmean([len(cell.split()) for cell in column] or [0]) for column in columns)
    if first > second:
        raise Doubt("the first column is longer than the second, which should describe it", ["description", "word"])
    return ["word", "description"]


_DESCRIPTIONS = Schema(
    (
        Role("word", ("word target answer headword", "term node key name"), required=True),
        Role("description", ("description definition", "gloss query clue text"), required=True),
    ),
    _by_position,
)


def read_descriptions(
    path: Path, *, columns: ColumnNames | None = None, header: bool | None = None, encoding: str | None = None
) -> Descriptions:
    """Return the rows of a table with a word and a description on each line.

    Args:
        path: The file.
        columns: The role of each column: `word`, `description`, or `-` to skip it.
        header: Whether the first row is a header. By default the file must show it.
        encoding: The file's, by default UTF-8.

    Raises:
        KgembedError: If the columns are in doubt, or a row lacks its word or its description.
    """
    table = Table(path, encoding=encoding or "utf-8")
    layout = settle(table, _DESCRIPTIONS, columns=columns, header=header)
    note(layout.description)
    word, description = map(layout.roles.index, ("word", "description"))
    words, texts = [], []
    for line, cells in table.rows():
        if not (cells[word] and cells[description]):
            raise table.error(line, "needs both a word and its description")
        words.append(cells[word])
        texts.append(cells[description])
    if not words:
        raise KgembedError(f"{path} holds no descriptions")
    return Descriptions(set_name(path), words, texts)
