"""Files that name words: one to a line, an exported vocabulary, or a similarity set."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from kgembed.support.files import StrPath, read_text
from kgembed.tables import Table, number

Words = StrPath | Iterable[str | Path]


def read_words(words: Words) -> list[str]:
    """The words of a file; or of a collection, in which a `Path` is a file and a string is a word."""
    if isinstance(words, str | PathLike):
        return _read_file(Path(words))
    return [word for item in words for word in ([item] if isinstance(item, str) else _read_file(item))]


def _read_file(path: Path) -> list[str]:
    table = Table(path, lambda headings: headings[0] in ("word", "word1") and any(headings[1:]))
    rows = [cells for _, cells in table.all_rows()]
    scored = [cells for cells in rows if len(cells) > 2 and number(cells[1]) is None and any(map(number, cells[2:]))]
    if 2 * len(scored) > len(rows):
        return [word for _, cells in table.rows() for word in cells[:2]]
    if table.separator == " ":
        return [line.strip().strip('"') for line in read_text(path).split("\n") if line.strip()]
    return [cells[0] for _, cells in table.rows()]
