"""A table that gives a graph's entities names, text and numeric features."""

import math
from pathlib import Path

from kgembed.errors import KgembedError, option
from kgembed.source import Columns, columns
from kgembed.support.progress import note
from kgembed.tables import Table
from kgembed.tables.node_columns import NODES, numbers_in
from kgembed.tables.roles import ColumnNames, settle
from kgembed.tables.schema import MISSING

# A name, a text, and the numbers of each column of features. Any of them may be missing.
type _Details = tuple[str | None, str | None, list[list[float] | None]]


def read_nodes(path: Path, *, roles: ColumnNames | None, header: bool | None, encoding: str) -> Columns:
    """Return a source's table of `entities`, from rows of an id and any of a name, texts and features.

    Args:
        path: The file.
        roles: The role of each column: `id`, `name`, `text`, `features`, or `-` to skip it.
        header: Whether the first row is a header. By default the file must show it.
        encoding: That of the file.

    Raises:
        KgembedError: If the columns are in doubt, two rows disagree about an id, or a feature is not numeric.
    """
    table = Table(path, encoding=encoding)
    layout = settle(table, NODES, columns=roles, header=header)
    note(layout.description)
    key, name = layout.roles.index("id"), layout.column("name")
    texts, features = layout.columns("text"), layout.columns("features")
    if name is None and not texts and not features and table.width > 1:
        raise KgembedError(f"no column of {path} is a name, text or features; say which with {option('node_columns')}")

    widths: dict[int, int] = {}
    details: dict[str, _Details] = {}
    for line, cells in table.rows():
        if not cells[key]:
            raise table.error(line, "has an empty id")
        text = "\n".join(cells[column] for column in texts if cells[column])
        numbers = [_numbers(table, line, cells[column], column, widths) for column in features]
        found = (None if name is None else cells[name] or None, text or None, numbers)
        if details.setdefault(cells[key], found) != found:
            raise table.error(line, "repeats an id with other values")

    rows = []
    for entity, (title, text_or_none, parts) in sorted(details.items()):
        joined = [
            value
            for column, part in zip(features, parts, strict=True)
            for value in part or [math.nan] * widths.get(column, 0)
        ]
        rows.append((entity, title, text_or_none, joined if any(parts) else None))
    if not rows:
        raise KgembedError(f"{path} holds no nodes")
    return columns("name title text features", rows)


def _numbers(table: Table, line: int, cell: str, column: int, widths: dict[int, int]) -> list[float] | None:
    if cell in MISSING:
        return None
    values = numbers_in(cell)
    if values is None:
        raise table.error(line, f"column {column + 1} is to hold features, and has something other than numbers")
    if widths.setdefault(column, len(values)) != len(values):
        raise table.error(line, f"column {column + 1} has {len(values)} numbers, and {widths[column]} in earlier rows")
    return values
