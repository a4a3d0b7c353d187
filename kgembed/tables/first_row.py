"""Whether a table's first row is a header or data."""

import re
from collections import Counter

from kgembed.tables import heading, number
from kgembed.tables.schema import MISSING, Schema, is_bystander

# Words that people give to columns of any kind. They raise a doubt and never settle one.
_COLUMN_WORDS = re.compile(
    r"(user|item|product|customer|movie|person|author|paper|gene|drug|disease|parent|child|node|entity|concept|class"
    r"|category|tag|term|word|name|first|second|left|right|hypernym|hyponym|origin|sender|receiver|u|v)?(id|name)?"
)
_LIKE_A_HEADING = re.compile(r"[#:]?[^\W\d].{1,40}")


def is_header(first: list[str], below: list[list[str]], schema: Schema) -> bool | None:
    """Return whether the first row is a header, or None if the file leaves it in doubt.

    Args:
        first: The row's cells.
        below: A sample of the other rows, all as wide.
        schema: The roles that a header may name.
    """
    if not below:
        return schema.is_named_by(first) and all(number(cell) is None for cell in first)
    columns = list(zip(*below, strict=True))
    above_numbers = [cell for cell, column in zip(first, columns, strict=True) if _all_numbers(column)]
    text_above_numbers = any(cell not in MISSING and number(cell) is None for cell in above_numbers)
    number_above_numbers = any(number(cell) is not None for cell in above_numbers)
    shapes = Counter(shape for row in below for shape in set(map(_shape, row)))
    recurs = [_shape(cell) in shapes for cell in first]

    if not first[0] and _all_numbers(columns[0]):  # pandas gives its index no heading
        return True
    if _is_numbered(first):
        if any(_shape(cell) not in map(_shape, column) for cell, column in zip(first, columns, strict=True)):
            return True
        if first[0] == "0" and len(first) > 2:  # `0,1` is the usual first edge of a graph, but `0,1,2` may be either
            return None

    candidates = schema.candidates(first, numbered=not any(recurs))
    named = {column for found in candidates.values() for column in found}
    unknown = [column for column, cell in enumerate(first) if column not in named and not is_bystander(cell)]
    if set(schema.required) <= set(candidates):
        if text_above_numbers:
            return True
        if not unknown or len(named) > 2:
            # A relation's name that is also the heading of its column makes the row a likely triple.
            kinds = [candidates.get(role.name, []) for role in schema.roles if role.expected and not role.numeric]
            return None if any(first[column] in columns[column] for found in kinds for column in found) else True
        return False if number_above_numbers or any(recurs[column] for column in unknown) else None
    if text_above_numbers:
        return True if not number_above_numbers and (named or not any(recurs)) else None
    if number_above_numbers:
        return False
    if all(_COLUMN_WORDS.fullmatch(heading(first[column])) for column in unknown) and not all(recurs):
        return None
    if any(recurs) or not all(map(_LIKE_A_HEADING.fullmatch, first)):
        return False
    # A row that shares nothing with the others stands out, if most of those do share something.
    linked_rows = sum(any(shapes[_shape(cell)] > 1 for cell in row) for row in below)
    return None if named or 2 * linked_rows > len(below) else False


def _all_numbers(column: tuple[str, ...]) -> bool:
    return not MISSING.issuperset(column) and all(cell in MISSING or number(cell) is not None for cell in column)


def _shape(cell: str) -> str:
    """The same for ids of one family, such as `Q42` and `Q7`."""
    return re.sub(r"\d+", "0", cell)


def _is_numbered(cells: list[str]) -> bool:
    """Whether these are the headings that a tool makes up: `0,1,2` from pandas, or `V1,V2,V3` from R."""
    stem = cells[0][:-1]
    starts = (0, 1) if stem else (0,)
    return len(cells) > 1 and any(cells == [f"{stem}{start + n}" for n in range(len(cells))] for start in starts)
