"""Files that name words: one to a line, a table with a column of words, or a similarity set."""

import re
from collections.abc import Iterable
from itertools import islice
from os import PathLike
from pathlib import Path

from kgembed.errors import KgembedError, for_caller, option
from kgembed.support.files import StrPath
from kgembed.support.progress import note
from kgembed.tables import Table, filled, heading
from kgembed.tables.dialects import COMMENT, unquoted
from kgembed.tables.roles import SAMPLE_ROWS, SKIP, ColumnNames, settle
from kgembed.tables.schema import Column, Doubt, Role, Schema, holds_numbers
from kgembed.tables.word_columns import WORD_PAIRS, without_pos_suffixes

Words = StrPath | Iterable[str | Path]

_HEADINGS = "word words"
# Above a plain list, these are as likely to be its first word as its heading.
_POSSIBLE_HEADINGS = "term terms lemma lemmas token tokens vocab vocabulary keyword keywords"
_COUNTED_PHRASE = re.compile(r"(.*\S) +\d+")


def read_words(
    words: Words, *, columns: ColumnNames | None = None, header: bool | None = None, encoding: str | None = None
) -> list[str]:
    """Return the words of a file, or of a collection in which a `Path` is a file and a string is a word.

    A file has a word or phrase on each line, or is a table with one column of words, or two for pairs.

    Args:
        words: The file or the collection.
        columns: The role of each column of a table: `word`, or `word1` and `word2`, and `-` for the others.
        header: Whether a file's first row is a header. By default the file must show it.
        encoding: That of the files, by default UTF-8.

    Raises:
        KgembedError: If a file cannot be read, or can be read in more than one way.
    """
    found = []
    for item in [Path(words)] if isinstance(words, str | PathLike) else words:
        if isinstance(item, str):
            found.append(item)
        else:
            in_file, how = read_word_file(item, columns, header, encoding)
            note(how)
            found += in_file
    return found


def read_word_file(
    path: Path, columns: ColumnNames | None = None, header: bool | None = None, encoding: str | None = None
) -> tuple[list[str], str]:
    """Return the words of one file, and a line that tells how it was read. See `read_words`."""
    try:
        table = Table(path, encoding=encoding or "utf-8")
    except KgembedError as error:
        if not isinstance(error.__cause__, UnicodeError):
            raise
        raise KgembedError(f"{error}{for_caller('', ' in kgembed.word_lists.read_words')}") from error
    if columns in ("word", ["word"], ("word",)) or (columns is None and _is_plain_list(table)):
        return _read_lines(table, header, whole=columns is not None)
    layout = settle(table, _WORDS, WORD_PAIRS, columns=columns, header=header)
    wanted = [column for column, role in enumerate(layout.roles) if role.startswith("word")]
    words = [cells[column] for _, cells in table.rows() for column in wanted if cells[column]]
    return without_pos_suffixes(words), layout.description


def _is_plain_list(table: Table) -> bool:
    """Whether each line is one word, although phrases such as `Paris, France` hold spaces and commas."""
    rows = [filled(cells) for _, cells in islice(table.all_rows(), SAMPLE_ROWS)]
    if rows[0] == ["word"] and table.separator != "\t":
        return True
    if table.width == 1:
        return True
    if table.separator == "\t":
        return False
    line, first = table.first_row
    if table.separator != " " and (WORD_PAIRS.is_named_by(first) or _WORDS.is_named_by(first)):
        return False
    rows = [filled(cells) for number, cells in islice(table.all_rows(), SAMPLE_ROWS) if number >= line]
    if table.titles and table.separator == " " and not WORD_PAIRS.is_named_by(first):
        return True  # a short line above phrases is a word, not a title
    if any(len(cells) != table.width for cells in rows):
        return not WORD_PAIRS.is_named_by(first)
    if any(holds_numbers(column) for column in zip(*(rows[1:] or rows), strict=True)):
        return len(rows) == 1 and table.width == 2 and table.separator == " "  # one phrase, such as `route 66`
    return table.separator == " " or f"{table.separator} " in table.lines[line - 1]


def _read_lines(table: Table, header: bool | None, *, whole: bool) -> tuple[list[str], str]:
    lines = [(line, text.strip()) for line, text in enumerate(table.lines, 1) if text.strip()]
    while len(lines) > 1 and COMMENT.match(lines[0][1]):
        del lines[0]
    words = [text for _, text in lines]
    if table.separator in ",;" and all(word.endswith(table.separator) for word in words):  # a sheet's empty columns
        words = [word.rstrip(table.separator) for word in words]
    words = [word for word in map(unquoted, words) if word]
    line, first = lines[0][0], words[0] if words else ""

    if header is None and heading(first) in _POSSIBLE_HEADINGS.split():
        raise KgembedError(
            f"{table.path}: the first row could be a header or a word. Its first rows are {words[:3]}. "
            f"Say which with {option('header', True)} or {option('header', False)}"
            + for_caller("", " in kgembed.word_lists.read_words")
        )
    if header or (header is None and first.lower() in _HEADINGS.split() and len(words) > 1):
        return words[1:], f"{table.path}: line {line} is read as a header: word = {first!r}"
    if not whole and len(words) > 1:
        if all(map(_COUNTED_PHRASE.fullmatch, words)):
            words = [word.rsplit(maxsplit=1)[0] for word in words]
        words = without_pos_suffixes(words)
    return words, f"{table.path}: line {line} is read as data: word = {''.join(words[:1])!r}"


def _by_position(columns: list[Column]) -> list[str]:
    texts = [position for position, column in enumerate(columns) if not holds_numbers(column)]
    roles = [SKIP] * len(columns)
    if len(texts) == 1:
        roles[texts[0]] = "word"
        return roles
    if len(texts) > 1 and texts[1] == texts[0] + 1 and len(texts) < len(columns) - texts[0]:
        is_tag = max(map(len, columns[texts[1]])) == 1 or all(map(str.isupper, columns[texts[1]]))
        if not is_tag:  # two words with a rating after them, and not a word, its part of speech and its count
            roles[texts[0] : texts[0] + 2] = ["word1", "word2"]
            return roles
    roles[texts[0] if texts else 0] = "word"
    raise Doubt("nothing says which columns hold the words", roles)


_WORDS = Schema(
    (Role("word", (_HEADINGS, _POSSIBLE_HEADINGS), required=True),),
    _by_position,
    python_call="kgembed.word_lists.read_words",
)
