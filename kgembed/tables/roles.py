"""The one way to settle what a table's columns mean.

Roles come from the caller's `columns`; or else from a header whose names can only mean one thing; or else from the
columns' positions, where their cells leave no doubt. Any other table is refused, with the options that settle it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from kgembed.errors import KgembedError, for_caller
from kgembed.tables import Table, filled
from kgembed.tables.dialects import MARKED_AS_NAMES
from kgembed.tables.first_row import is_header
from kgembed.tables.schema import Column, Doubt, Schema, holds_numbers, is_bystander

ColumnNames = str | Sequence[str]

SAMPLE_ROWS = 5000
SKIP = "-"
_SHOWN_ROWS = 3
_SHOWN_COLUMNS = 20
_SHOWN_CHARACTERS = 30
_WIDEST_WITHOUT_PERSONAL_DATA = 5


@dataclass(frozen=True)
class Layout:
    """A table's settled columns.

    Attributes:
        roles: The role of each column, or `-` for one that is not read.
        has_header: Whether the first row is a header.
        description: A line that tells the user how the first row was read.
    """

    roles: list[str]
    has_header: bool
    description: str

    def column(self, role: str) -> int | None:
        """Return the position of the column with this role, or None if there is none."""
        return self.roles.index(role) if role in self.roles else None

    def columns(self, role: str) -> list[int]:
        """Return the positions of all columns with this role."""
        return [column for column, its_role in enumerate(self.roles) if its_role == role]


def settle(
    table: Table,
    *schemas: Schema,
    columns: ColumnNames | None = None,
    header: bool | None = None,
    like: Layout | None = None,
) -> Layout:
    """Decide whether the table has a header and what its columns mean. Its `rows()` then yield the data alone.

    Args:
        table: The table, which is moved to its first row of data.
        *schemas: The kinds of table that the reader takes, the usual one first.
        columns: The role of each column, or `-` to skip it, as a list or with commas between them.
        header: Whether the first row is a header. By default the file must show it.
        like: The layout of another part of the same data, which a part without a header of its own follows.

    Returns:
        The layout. Readers print its `description`.

    Raises:
        KgembedError: If the file can be read in more than one way, or `columns` does not fit it.
    """
    table.find_header(lambda cells: header is not False and any(schema.is_named_by(cells) for schema in schemas))
    if header is None and _is_marked(table):
        table.find_header(lambda _: False)
    row = table.first_row
    table.start_at(row, header=True)
    first = table.first_row[1]
    below = _sample(table)
    given = _split(columns)
    schema = _choose(schemas, first, given)

    if header is None:
        header = _has_header(table, below, schema)
        if header is None and like and not like.has_header:
            header = False
    if header is None:
        raise _refusal(table, below, schema, "the first row could be a header or data", given, None)
    if not header:
        table.start_at(row, header=False)
        below = _sample(table)
        if given is None and like and len(like.roles) == table.width:
            given = like.roles
    if given is not None:
        return _layout(table, _checked(given, table, schema))
    try:
        return _layout(table, _roles(table, below, schema))
    except Doubt as doubt:
        raise _refusal(table, below, schema, str(doubt), doubt.guess, header) from None


def _layout(table: Table, roles: list[str]) -> Layout:
    line, cells = table.first_row
    pairs = list(zip(roles, cells, strict=False))
    read = [f"{role} = {_shown(cell)}" for role, cell in pairs if role != SKIP]
    if len(read) > _SHOWN_COLUMNS:
        read[_SHOWN_COLUMNS:] = [f"and {len(read) - _SHOWN_COLUMNS:,} more"]
    skipped = ", ".join(_shown(cell) for role, cell in pairs if role == SKIP and cell)
    description = f"{table.path}: line {line} is read as {'a header' if table.header else 'data'}: {', '.join(read)}"
    if table.header and skipped:
        description += f"; not read: {skipped}"
    return Layout(roles, bool(table.header), description)


def _is_marked(table: Table) -> bool:
    return table.width == 3 and bool(MARKED_AS_NAMES.fullmatch(table.lines[0]))


def _sample(table: Table) -> list[list[str]]:
    """The first rows of data. Those of the wrong width are left for `Table.rows` to report."""
    line, first = table.first_row
    start, width = line + bool(table.header), table.width
    rows = (cells for number, cells in table.all_rows() if number >= start)
    sample = [cells[:width] for cells in islice(rows, SAMPLE_ROWS) if len(cells) >= width]
    return [cells for cells in sample if not (table.header and cells == first)]


def _split(columns: ColumnNames | None) -> list[str] | None:
    if columns is None:
        return None
    names = columns.split(",") if isinstance(columns, str) else columns
    return [name.strip().lower() or SKIP for name in names]


def _choose(schemas: Sequence[Schema], first: list[str], given: list[str] | None) -> Schema:
    for schema in schemas:
        if set(schema.required) <= set(given) if given else schema.is_named_by(first):
            return schema
    return schemas[0]


def _has_header(table: Table, below: list[list[str]], schema: Schema) -> bool | None:
    line, first = table.first_row
    if _is_marked(table):
        return False
    if any(len(cells) == len(first) and title_line == line - 1 for title_line, cells in table.titles):
        return None  # the row above may be data, and then so is this one
    return is_header(first, below, schema)


def _checked(given: list[str], table: Table, schema: Schema) -> list[str]:
    names = [role.name for role in schema.roles]
    for name in given:
        if name not in (*names, SKIP):
            raise KgembedError(f"{schema.option('columns')} has no role {name!r}; choose from {', '.join(names)} and -")
        if name != SKIP and given.count(name) > 1 and not schema.roles[names.index(name)].repeats:
            raise KgembedError(f"{schema.option('columns')} names {name} twice")
    if missing := [name for name in schema.required if name not in given]:
        raise KgembedError(f"{schema.option('columns')} must name {' and '.join(missing)}")
    if len(given) != table.width:
        raise KgembedError(
            f"{table.path} has {table.width} columns, and {schema.option('columns')} names {len(given)}; "
            "write - for each one to skip"
        )
    return given


def _roles(table: Table, rows: list[list[str]], schema: Schema) -> list[str]:
    columns: list[Column] = [[row[column] for row in rows] for column in range(table.width)]
    if table.header and schema.by_names:
        return schema.by_names(table.first_row[1], columns)
    if table.header:
        return _by_names(table.first_row[1], columns, schema)
    if _is_marked(table) and len(schema.roles) > 2:
        return [role.name for role in schema.roles[:3]]
    return schema.by_position(columns)


def _by_names(cells: list[str], columns: list[Column], schema: Schema) -> list[str]:
    candidates = schema.candidates(cells)
    roles = [SKIP] * len(cells)
    for name, found in candidates.items():
        roles[found[0]] = name
    for name, found in candidates.items():
        if len(found) > 1:
            raise Doubt(f"the {name} could be {' or '.join(_shown(cells[column]) for column in found)}", roles)

    unknown = [column for column, role in enumerate(roles) if role == SKIP and not is_bystander(cells[column])]
    missing = [role for role in schema.roles if role.required and role.name not in roles]
    if missing and not candidates:
        return _by_position_without_index(cells, columns, schema)
    for numeric in (True, False):
        # Required roles go to the columns that are left, if there are just enough of them.
        wanted = [role.name for role in missing if role.numeric == numeric]
        left = [column for column in unknown if roles[column] == SKIP]
        if numeric or len(left) != len(wanted):
            left = [column for column in left if holds_numbers(columns[column]) == numeric]
        for column, name in zip(left, wanted, strict=False):
            roles[column] = name
        if wanted and len(left) != len(wanted):
            raise Doubt(f"the header does not say which column is the {' or the '.join(wanted)}", roles)

    has_amount = any(role.numeric and role.name in roles for role in schema.roles)
    for role in schema.roles:
        if not role.expected or role.name in roles or (role.numeric and has_amount):
            continue
        for column in unknown:
            if roles[column] == SKIP and holds_numbers(columns[column]) == role.numeric:
                roles[column] = role.name
                if role.numeric or roles != [each.name for each in schema.roles[: len(roles)]]:
                    raise Doubt(f"the column {_shown(cells[column])} may or may not be the {role.name}", roles)
                break
    return roles


def _by_position_without_index(cells: list[str], columns: list[Column], schema: Schema) -> list[str]:
    has_index = len(cells) > len(schema.required) and is_bystander(cells[0]) and holds_numbers(columns[0])
    skipped = [SKIP] * has_index
    try:
        return skipped + schema.by_position(columns[len(skipped) :])
    except Doubt as doubt:
        raise Doubt(str(doubt), skipped + doubt.guess) from None


def _refusal(
    table: Table, rows: list[list[str]], schema: Schema, reason: str, guess: list[str] | None, header: bool | None
) -> KgembedError:
    if guess is None:
        try:
            guess = _roles(table, rows, schema)
        except Doubt as doubt:
            guess = doubt.guess
    if len(guess) != table.width or not set(schema.required) <= set(guess):
        guess = [*schema.required, *[SKIP] * table.width][: table.width]
    shown = f"Its first rows are {_first_rows(table, schema)}"
    if table.width < len(schema.required):
        return KgembedError(f"{table.path} has too few columns: {reason}. {shown}")

    def options(has_header: bool) -> str:
        return schema.option("columns", ",".join(guess)) + for_caller(" ", ", ") + schema.option("header", has_header)

    example = f"{options(True)}, or {options(False)}" if header is None else options(header)
    where = for_caller("", schema.python_call and f" to {schema.python_call}")
    names = ", ".join(role.name for role in schema.roles)
    return KgembedError(
        f"{table.path}: {reason}. {shown}. Say how to read it{where}, for example with {example} "
        f"(the roles are {names}, and - skips a column)"
    )


def _first_rows(table: Table, schema: Schema) -> str:
    line, first = table.first_row
    hidden: set[int] = set()
    if schema.personal:
        named = {column for found in schema.candidates(first).values() for column in found}
        is_wide = len(first) > _WIDEST_WITHOUT_PERSONAL_DATA
        hidden = {column for column, cell in enumerate(first) if is_wide or is_bystander(cell)} - named
    shown = []
    for number, cells in islice((row for row in table.all_rows() if row[0] >= line), _SHOWN_ROWS):
        masked = set() if number == line and table.header else hidden
        shown.append(", ".join("..." if n in masked else _shown(cell) for n, cell in enumerate(filled(cells))))
    return " ".join(f"[{row}]" for row in shown)


def _shown(cell: str) -> str:
    return repr(cell if len(cell) <= _SHOWN_CHARACTERS else f"{cell[:_SHOWN_CHARACTERS]}...")
