"""Saying how the first row of an evaluation's table was read.

These tables come in sets of several files, for which no one `columns` option could speak. So where `tables.roles`
would ask for that option, their readers ask for a header.
"""

from collections.abc import Mapping

from kgembed.support.progress import note
from kgembed.tables import Table


def note_header(table: Table, column_of: Mapping[str, int]) -> None:
    """Print which heading has each role, and which headings have none."""
    line, cells = table.first_row
    read = ", ".join(f"{role} = {cells[column]!r}" for role, column in column_of.items())
    others = ", ".join(repr(cell) for column, cell in enumerate(cells) if cell and column not in column_of.values())
    note(f"{table.path}: line {line} is read as a header: {read}" + (f"; not read: {others}" if others else ""))
