"""A file of thesaurus entries, each with its neighbours."""

import re
from collections import defaultdict
from functools import cache

from kgembed.errors import KgembedError
from kgembed.support.files import Readable
from kgembed.support.progress import note
from kgembed.tables import Row, Table, filled, heading, number
from kgembed.tables.schema import counts_rows
from kgembed.text.words import normalise

_ENTRY_HEADING = re.compile(r"word1?|w1|entry|head(word)?|term1?|lemma|cue")
_LIST_HEADING = re.compile(r"(syn(onym)?|neighbou?r|related(word)?|response)s?\d*|word2|w2|term2")
_HEADER_ROWS = 5
_WAY_OUT = "head the entries' column `word` and their neighbours' `synonyms`"


def read_lists(path: Readable) -> dict[str, set[str]]:
    """Return the neighbours of each entry, in their normal spelling.

    Each line has an entry and then its neighbours, unless a header names their columns. An entry may have several
    lines, and numbers are skipped. Where there is one cell of neighbours, it may hold a list with commas.

    Raises:
        KgembedError: If there is no entry with a neighbour, or the header leaves the entries' column in doubt.
    """
    table = Table(path, ragged=True)
    rows = [(line, filled(cells)) for line, cells in table.all_rows() if not cells[0].startswith("#")]
    entries = _by_header(table, rows)
    if entries is None:
        entries = _by_position(table, rows)
    cells_hold_lists = all(len(cells) <= 2 for cells in entries)

    @cache  # Moby lists 100,000 words 2.5 million times
    def neighbour(cell: str) -> str:
        word = normalise(cell)
        return word if number(word) is None else ""

    lists: dict[str, set[str]] = defaultdict(set)
    for first, *others in entries:
        entry = normalise(first)
        if cells_hold_lists and others:
            others = re.split("[,;]", others[0])
        if entry and (neighbours := set(map(neighbour, others)) - {"", entry}):
            lists[entry] |= neighbours
    if not lists:
        raise KgembedError(f"{path} needs a word and its neighbours on each line, with commas or tabs between them")
    return dict(lists)


def _by_header(table: Table, rows: list[Row]) -> list[list[str]] | None:
    """Each row's entry and then its neighbours; or None if no header names their columns."""
    for position, (line, cells) in enumerate(rows[:_HEADER_ROWS]):
        names = [heading(cell) for cell in cells]
        entry = [column for column, name in enumerate(names) if _ENTRY_HEADING.fullmatch(name)]
        listed = [column for column, name in enumerate(names) if _LIST_HEADING.fullmatch(name)]
        lists_above = sum(len(above) > 1 for _, above in rows[:position])
        if not (entry and listed) or lists_above >= 2:  # below other entries, `word, synonym` is one more
            continue
        if len(entry) > 1:
            raise table.error(line, f"the entry could be {' or '.join(repr(cells[n]) for n in entry)}; {_WAY_OUT}")
        # A list may run on beyond its heading.
        listed += range(len(names), max(len(row) for _, row in rows))
        note(f"{table.path}: line {line} is read as a header, with the entries under {cells[entry[0]]!r}")
        below = [row for _, row in rows[position + 1 :] if row != cells and len(row) > entry[0]]
        return [[row[column] for column in entry + listed if column < len(row)] for row in below]
    return None


def _by_position(table: Table, rows: list[Row]) -> list[list[str]]:
    """Each row's entry and then its neighbours, without row numbers and the colon of `dog: hound, pooch`."""
    if len(rows) > 1 and counts_rows([cells[0] for _, cells in rows]):
        rows = [(line, cells[1:]) for line, cells in rows if len(cells) > 1]
    elif len(rows) > 2 and counts_rows([cells[0] for _, cells in rows[1:]]):
        raise table.error(rows[0][0], f"does not say which column has the entries; {_WAY_OUT}")
    entries = []
    for line, (first, *others) in rows:
        entry, *after_colon = re.split(r":(?: |$)", first, maxsplit=1)
        entries.append([entry, *filter(None, after_colon), *others])
        if len(entries) == 1:
            note(f"{table.path}: line {line} is read as data: entry = {entry!r}")
    return entries
