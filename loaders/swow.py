"""Word associations: the Small World of Words in any of its layouts, or other cue-response norms."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path

from kgembed import source
from kgembed.errors import KgembedError, option
from kgembed.source import Source
from kgembed.support.files import Readable, plain_name, zip_members
from kgembed.support.progress import note
from kgembed.tables import Table
from kgembed.tables.roles import ColumnNames, Layout, settle
from kgembed.tables.schema import Column, Doubt, Role, Schema, holds_numbers
from kgembed.text.words import language_tag, normalise

WHERE_TO_GET = "SWOW is behind a form at https://smallworldofwords.org/project/research"
LICENCE = "CC BY-NC-ND 3.0 (Small World of Words): non-commercial use only, no redistribution"

# Headings that only the project's own files have: strength tables, then English, Dutch and German participant files.
_SWOW_HEADINGS = (
    {"r1strength"},
    {"r123strength"},
    {"participantid", "createdat", "r1"},
    {"recodedppid", "asso1"},
    {"responsecorrected1"},
)
_SWOW_FILE_NAME = re.compile(r"\bswow-[a-z]{2}(?![a-z])")
# Matched as written: `na` and `unknown word` in lower case are real responses.
_NO_RESPONSE = {"", "NA", "Unknown word", "No more responses", "#Missing", "#Unknown"}

_word = cache(normalise)


def _by_position(columns: list[Column]) -> list[str]:
    if [holds_numbers(column) for column in columns] != [False, False, True]:
        raise Doubt("it has no header that names cue and response, or cue, R1, R2 and R3")
    if not any(map(str.isdecimal, columns[2])):
        raise Doubt("the third column does not hold whole counts", ["cue", "response", "strength"])
    return ["cue", "response", "count"]


_CUE = Role("cue", ("cue stimulus", "word"), required=True)
_TOTALS = Schema(
    (
        _CUE,
        Role("response", ("response association associate answer", "target"), required=True),
        Role("count", ("r123", "r1", "count frequency freq votes #p"), numeric=True, expected=True),
        Role("strength", ("r123strength", "r1strength", "strength fsg probability weight"), numeric=True),
        Role("total", ("n",), numeric=True),
    ),
    _by_position,
    personal=True,
)
_POSITIONS = [
    Role(f"r{n}", (f"responsecorrected{n}", f"r{n}", f"asso{n}", f"response{n}"), required=n == 1) for n in (1, 2, 3)
]
_PARTICIPANTS = Schema((_CUE, *_POSITIONS), _by_position, personal=True)


@dataclass
class _Tally:
    """Amounts per cue and response: in all, and as first, second and third response."""

    amounts: dict[tuple[str, str], list[float]] = field(default_factory=lambda: defaultdict(lambda: [0.0] * 4))
    report: Counter[str] = field(default_factory=Counter)
    known_positions: int = 0
    has_counts: bool = True


def load(
    path: Path | None = None,
    *,
    lang: str = "en",
    columns: ColumnNames | None = None,
    header: bool | None = None,
    encoding: str = "utf-8",
) -> Source:
    """Read a strength table, a participant file, the official zip, or any table of cues and responses.

    Args:
        path: The file, zip or folder.
        lang: The language of the words.
        columns: The role of each column, or `-` to skip it: `cue`, `response`, `count`, `strength` and `total`,
            or for a participant file `cue`, `r1`, `r2` and `r3`.
        header: Whether the first row is a header. By default the file must show it.
        encoding: The file's.

    Returns:
        The associations, with case variants and repeated pairs summed.

    Raises:
        KgembedError: If the columns are in doubt, or a row is malformed.
    """
    if path is None or not path.exists():
        raise KgembedError(f"{f'{path} does not exist' if path else 'name the file to load'}; {WHERE_TO_GET}")
    file = _best_member(path) if path.is_dir() or path.suffix.lower() == ".zip" else path
    table = Table(file, encoding=encoding)
    layout = settle(table, _TOTALS, _PARTICIPANTS, columns=columns, header=header)
    note(layout.description)
    tally = _read_participants(table, layout) if "r1" in layout.roles else _read_totals(table, layout)
    _word.cache_clear()
    if not tally.amounts:
        raise KgembedError(f"{file} holds no associations")

    per_cue: dict[str, float] = defaultdict(float)
    pairs = sorted(tally.amounts.items())
    for (cue, _), amounts in pairs:
        per_cue[cue] += amounts[0]
    tag, known = language_tag(lang), tally.known_positions
    rows = []
    for (cue, response), (total, *by_position) in pairs:
        counts = [int(count) if position < known else None for position, count in enumerate(by_position)]
        rows.append((cue, response, tag, int(total) if tally.has_counts else None, total / per_cue[cue], *counts))
    report = {**+tally.report, "cues": len(per_cue), "associations": len(pairs)}
    if tally.has_counts:
        report["responses"] = int(sum(per_cue.values()))
    return Source(
        "associations",
        version=_version(table, known),
        licence=LICENCE if _is_swow(table) else "",
        associations=source.columns("cue response lang count strength r1 r2 r3", rows),
        report=report,
    )


def _version(table: Table, known_positions: int) -> str:
    if known_positions == 1:
        return "R1"
    return "R123" if known_positions or any("r123" in name for name in table.header) else ""


def _is_swow(table: Table) -> bool:
    has_its_headings = any(headings <= set(table.header) for headings in _SWOW_HEADINGS)
    return has_its_headings or bool(_SWOW_FILE_NAME.search(plain_name(table.path)))


def _best_member(path: Path) -> Readable:
    """The balanced participant file says the most; then come the strength tables, then the raw data."""
    members = sorted(path.rglob("*")) if path.is_dir() else zip_members(path)
    tables = [file for file in members if plain_name(file).endswith((".csv", ".tsv", ".txt", ".xlsx"))]
    tables = [file for file in tables if not re.match("readme|licen[cs]e", plain_name(file))]
    for pattern in (r"^(?!.*(strength|stats)).*\br(100|70|55)\b", r"strength.*r123", "strength", "complete", ""):
        found = [file for file in tables if re.search(pattern, plain_name(file))]
        if len(found) == 1:
            note(f"Reading {found[0].name} from {path}")
            return found[0]
        if found:
            raise KgembedError(f"{path} holds several tables ({', '.join(f.name for f in found)}); name one")
    raise KgembedError(f"{path} holds no table of associations")


def _read_participants(table: Table, layout: Layout) -> _Tally:
    cue_column = layout.roles.index("cue")
    positions = [layout.roles.index(role.name) for role in _POSITIONS if role.name in layout.roles]
    if holds_numbers([cells[positions[0]] for _, cells in islice(table.rows(), 100)]):
        raise KgembedError(f"{table.path}: R1 holds counts, but the header names no response column")
    missing = _NO_RESPONSE | ({"x"} if "asso1" in table.header else set())  # the Dutch data's mark
    tally = _Tally(known_positions=len(positions))
    amounts, read, kept, absent = tally.amounts, 0, 0, 0
    for line, cells in table.rows():
        if not cells[cue_column]:
            raise table.error(line, "has no cue")
        cue = _word(cells[cue_column])
        given = [(position, cells[c]) for position, c in enumerate(positions, 1) if cells[c] not in missing]
        for position, response in given:
            pair = amounts[cue, _word(response)]
            pair[0] += 1
            pair[position] += 1
        read, kept, absent = read + 1, kept + bool(given), absent + len(positions) - len(given)
    tally.report.update({"rows read": read, "rows kept": kept, "dropped: rows with no response": read - kept})
    tally.report["dropped: responses marked as missing or unknown"] = absent
    return tally


def _read_totals(table: Table, layout: Layout) -> _Tally:
    cue_column, response_column = layout.roles.index("cue"), layout.roles.index("response")
    count_column, strength_column, total_column = map(layout.column, ("count", "strength", "total"))
    if count_column is None:
        # N is the count where it is the only number, and beside a strength it is the cue's total.
        count_column, total_column = total_column if strength_column is None else None, None
    first_only = count_column is not None and count_column == table.column("r1")
    tally = _Tally(known_positions=int(first_only), has_counts=count_column is not None or strength_column is None)
    shortfall: dict[str, float] = {}
    line = 0
    for line, cells in table.rows():
        cue, response = cells[cue_column], cells[response_column]
        if not cue:
            raise table.error(line, "has no cue")
        if count_column is not None:
            amount = _count(table, line, cells[count_column])
        elif strength_column is not None:
            amount = table.amount(line, cells[strength_column], "strength")
        else:  # a table of neither counts nor strengths has a row for each response
            amount = 1.0
        if total_column is not None:
            shortfall[cue] = shortfall.get(cue, _count(table, line, cells[total_column])) - amount
        tally.report["rows read"] += 1
        if not response or not amount:
            tally.report["dropped: rows with no response or a count of zero"] += 1
            continue
        tally.report["rows kept"] += 1
        pair = tally.amounts[_word(cue), _word(response)]
        tally.report["summed: case variants and repeated pairs"] += pair[0] > 0
        pair[0] += amount
        pair[1] += amount
    *earlier, last = shortfall.values() or [0]
    if last > 0 and len(earlier) >= 10 and not any(earlier):
        raise table.error(line, "the last cue's counts stop short of its N; is the file cut short?")
    return tally


def _count(table: Table, line: int, cell: str) -> float:
    if len(cell) < 10 and cell.isascii() and cell.isdigit():
        return float(cell)
    value = table.amount(line, cell, "count")
    if not value.is_integer() or re.search(r"[.,]\d{3}$", cell):
        raise table.error(
            line, f"the count is not a plain whole number; if it is a strength, say so in {option('columns')}"
        )
    return value
