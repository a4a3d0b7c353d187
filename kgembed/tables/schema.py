"""What a reader wants from a table, and which of those roles a header's names give to its columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kgembed.errors import option
from kgembed.tables import heading, number

Column = Sequence[str]
MISSING = frozenset(("", "NA", "N/A", "nan", "NaN", "null", "NULL", "None"))

# Columns that describe a row, or the person who gave it, and are never a count, a rating or a relation.
_BYSTANDERS = re.compile(
    r"|id|index|idx|row|no|nr|key|unnamed\d*|level\d|ctr|rank|.*(date|time|timestamp)|createdat|year|notes?|remarks?|comments?"
    r"|description|url|participant.*|(subject|subj|pp|recodedpp|user|worker|respondent|rater|pair|edge)(id|no|nr)?"
    r"|trial|session|age|gender|sex|nativelanguage|country|city|education|email|rt|pos|sd|std|stdev|variance|nraters"
)


class Doubt(Exception):
    """The file can be read in more than one way. `guess` holds the likeliest role of each column, or `-`."""

    def __init__(self, reason: str, guess: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.guess = list(guess)


@dataclass(frozen=True)
class Role:
    """One meaning that a column can have.

    Attributes:
        name: What `--columns` calls it.
        headings: Groups of space-separated headings. A later group counts only if no column has a heading of an
            earlier one, and two columns in one group are a doubt.
        required: Whether every table must have it.
        numeric: Whether it holds numbers.
        expected: Whether a column with an unknown heading may well be this one, so that it cannot just be skipped.
        repeats: Whether several columns may have it.
    """

    name: str
    headings: tuple[str, ...]
    required: bool = False
    numeric: bool = False
    expected: bool = False
    repeats: bool = False


@dataclass(frozen=True)
class Schema:
    """The roles of one kind of table.

    Attributes:
        roles: In their usual order.
        by_position: Gives the role of each column, or `-`, from its cells alone, or raises `Doubt`.
        by_names: Does the same from the headings and the cells, if the roles' own headings are not enough.
        ends: The roles of two headings that differ only in a number, such as `protein1` and `protein2`.
        initials: Sets of one-letter headings for the first roles. A letter alone is as likely to be data.
        personal: Whether columns without a role may hold personal data, which no message shows.
        python_call: The function that takes `columns` and `header`, if Python callers may not have called it.
        option_prefix: What comes before those two options' names, where a command reads two tables.
    """

    roles: tuple[Role, ...]
    by_position: Callable[[list[Column]], list[str]]
    by_names: Callable[[list[str], list[Column]], list[str]] | None = None
    ends: tuple[str, str] | None = None
    initials: tuple[str, ...] = ()
    personal: bool = False
    python_call: str = ""
    option_prefix: str = ""

    @property
    def required(self) -> list[str]:
        """The names of the roles that every table must have."""
        return [role.name for role in self.roles if role.required]

    def option(self, name: str, value: object = None) -> str:
        """Return the option `columns` or `header` for this kind of table, as the caller would write it."""
        return option(self.option_prefix + name, value)

    def candidates(self, cells: Sequence[str], *, numbered: bool = True) -> dict[str, list[int]]:
        """Return the columns whose heading names each role. `numbered` lets a numbered pair name the two ends."""
        spellings = [_spellings(cell) for cell in cells]
        found: dict[str, list[int]] = {}
        for role in self.roles:
            for group in role.headings:
                if columns := [column for column, names in enumerate(spellings) if names & set(group.split())]:
                    found[role.name] = columns
                    break
        letters = [cell.lower() for cell in cells]
        for initials in self.initials:
            if set(initials) <= set(letters):
                found |= {role.name: [letters.index(x)] for role, x in zip(self.roles, initials, strict=False)}
        if numbered and self.ends and not set(self.ends) & set(found) and (pair := _numbered_pair(cells)):
            found |= {role: [column] for role, column in zip(self.ends, pair, strict=True)}
        return found

    def is_named_by(self, cells: Sequence[str]) -> bool:
        """Return whether these cells, taken as headings, name every required role."""
        return set(self.required) <= set(self.candidates(cells, numbered=False))


def is_bystander(cell: str) -> bool:
    """Return whether a heading is that of a column which no reader wants, such as an index or a date."""
    return any(_BYSTANDERS.fullmatch(name) for name in (heading(cell), heading(cell.partition("(")[0])))


def holds_numbers(column: Column) -> bool:
    """Return whether most of a column's values are numbers. The others are then faults, reported by line."""
    values = [cell for cell in column if cell not in MISSING]
    return 2 * sum(number(cell) is not None for cell in values) > len(values)


def counts_rows(column: Column) -> bool:
    """Return whether a column runs 0, 1, 2 and so on, or from 1, as an index does."""
    return any(list(column) == [str(row + start) for row in range(len(column))] for start in (0, 1))


def _spellings(cell: str) -> set[str]:
    """A heading with and without what tools add to it: `source` for `source_id`, `start` for `:START_ID(Person)`."""
    if import_field := re.search(r":(START_ID|END_ID|TYPE)\b", cell):
        return {heading(import_field[1]).removesuffix("id")}
    bare = heading(re.sub(r"\(.*\)|:(int|long|float|double|string)$", "", cell))
    stem = re.sub(r"(?<=..)(node|entity|word)?(id|name)?$", "", bare, count=1)
    return {cell.lower(), heading(cell), bare, stem}


def _numbered_pair(cells: Sequence[str]) -> tuple[int, int] | None:
    """The columns of the one pair of headings such as `id_1` and `id_2`, `geneA` and `geneB`, or `a.name`, `b.name`."""
    families: dict[str, dict[str, int]] = defaultdict(dict)
    for column, cell in enumerate(cells):
        for mark in re.finditer(r"\d+|(?<![A-Za-z])[abAB](?![A-Za-z])|(?<=[a-z])[AB]$", cell):
            if stem := heading(cell[: mark.start()] + cell[mark.end() :]):
                families[stem][mark[0].lower()] = column
    pairs = [[marks[mark] for mark in sorted(marks)] for marks in families.values() if {*marks} in ({*"12"}, {*"ab"})]
    return (pairs[0][0], pairs[0][1]) if len(pairs) == 1 else None
