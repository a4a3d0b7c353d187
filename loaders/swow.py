"""Word associations: the Small World of Words in any of its layouts, or other cue-response norms."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kgembed.errors import KgembedError
from kgembed.source import Source, columns
from kgembed.support.files import Readable, plain_name, zip_members
from kgembed.support.progress import note
from kgembed.tables import Table
from kgembed.text.words import language_tag, normalise

WHERE_TO_GET = "SWOW is behind a form at https://smallworldofwords.org/project/research"
LICENCE = "CC BY-NC-ND 3.0 (Small World of Words): non-commercial use only, no redistribution"

_CUES = ("cue", "stimulus")
_RESPONSES = ("response", "target", "association", "associate", "answer")
_COUNTS = ("r123", "r1", "count", "frequency", "freq", "p", "n")
_STRENGTHS = ("r123strength", "r1strength", "strength", "fsg", "probability", "weight")
_POSITIONS = ("responsecorrected{}", "r{}", "asso{}", "response{}")
# Matched as written: `na` and `unknown word` in lower case are real responses.
_NO_RESPONSE = {"", "NA", "Unknown word", "No more responses", "#Missing", "#Unknown"}

_word = cache(normalise)


@dataclass
class _Tally:
    """Amounts per cue and response: in all, and as first, second and third response."""

    amounts: dict[tuple[str, str], list[float]] = field(default_factory=lambda: defaultdict(lambda: [0.0] * 4))
    report: Counter[str] = field(default_factory=Counter)
    known_positions: int = 0
    has_counts: bool = True


def load(path: Path | None = None, *, lang: str = "en") -> Source:
    """Read a strength table, a participant file, the official zip, or any cue, response and count table."""
    if path is None or not path.exists():
        raise KgembedError(f"{f'{path} does not exist' if path else 'name the file to load'}; {WHERE_TO_GET}")
    file = _best_member(path) if path.is_dir() or path.suffix.lower() == ".zip" else path
    table = Table(file, _is_header)
    tally = _read_participants(table) if _position_columns(table.header) else _read_totals(table)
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
    swow_layout = {"r1", "r123", "r1strength", "r123strength", "asso1", "responsecorrected1"} & {*table.header}
    return Source(
        "associations",
        version="R1" if known == 1 else "R123" if known or re.search("r123", " ".join(table.header)) else "",
        licence=LICENCE if swow_layout or "swow" in file.name.lower() else "",
        associations=columns("cue response lang count strength r1 r2 r3", rows),
        report=report,
    )


def _best_member(path: Path) -> Readable:
    """The balanced participant file says the most; then come the strength tables, then the raw data."""
    members = sorted(path.rglob("*")) if path.is_dir() else zip_members(path)
    tables = [file for file in members if plain_name(file).endswith((".csv", ".tsv", ".txt"))]
    tables = [file for file in tables if not re.match("readme|licen[cs]e", plain_name(file))]
    for pattern in (r"^(?!.*(strength|stats)).*\br(100|70|55)\b", r"strength.*r123", "strength", "complete", ""):
        found = [file for file in tables if re.search(pattern, plain_name(file))]
        if len(found) == 1:
            note(f"Reading {found[0].name} from {path}")
            return found[0]
        if found:
            raise KgembedError(f"{path} holds several tables ({', '.join(f.name for f in found)}); name one")
    raise KgembedError(f"{path} holds no table of associations")


def _position_columns(headings: list[str]) -> list[int]:
    """Where a participant file has its first, second and third responses."""
    if {*headings} & {*_RESPONSES, *_STRENGTHS[:2]}:
        return []
    pattern = next((pattern for pattern in _POSITIONS if pattern.format(1) in headings), "")
    return [headings.index(pattern.format(n)) for n in (1, 2, 3) if pattern and pattern.format(n) in headings]


def _is_header(headings: list[str]) -> bool:
    return bool({*headings} & {*_CUES}) and bool({*headings} & {*_RESPONSES} or _position_columns(headings))


def _read_participants(table: Table) -> _Tally:
    cue_column, positions = table.column(*_CUES) or 0, _position_columns(table.header)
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


def _read_totals(table: Table) -> _Tally:
    cue_column, response_column, count_column, strength_column, total_column = _total_columns(table)
    first_only = table.column("r123") is None and table.column("r1") is not None
    tally = _Tally(known_positions=int(first_only), has_counts=count_column is not None or not strength_column)
    shortfall: dict[str, float] = {}
    line = 0
    for line, cells in table.rows():
        cue, response = cells[cue_column], cells[response_column]
        if not cue:
            raise table.error(line, "has no cue")
        if count_column is not None:
            amount = _count(table, line, cells[count_column])
        else:  # a table of neither counts nor strengths has a row for each response
            amount = table.amount(line, cells[strength_column], "strength") if strength_column else 1.0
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


def _total_columns(table: Table) -> tuple[int, int, int | None, int | None, int | None]:
    """The columns of the cue, the response, its count, its strength and the cue's total."""
    if not table.header:
        if table.width != 3:
            raise KgembedError(f"{table.path} needs a header that names cue and response, or cue, R1, R2 and R3")
        return 0, 1, 2, None, None
    count, strength, total = table.column(*_COUNTS), table.column(*_STRENGTHS), table.column("n")
    if count == total and strength is not None:
        count = None  # beside a strength alone, N is the cue's total
    if count is None and strength is None and table.width == 3:
        count = next(c for c, name in enumerate(table.header) if name not in (*_CUES, *_RESPONSES))
    total = None if count in (None, total) else total
    return table.column(*_CUES) or 0, table.column(*_RESPONSES) or 0, count, strength, total


def _count(table: Table, line: int, cell: str) -> float:
    if len(cell) < 10 and cell.isascii() and cell.isdigit():
        return float(cell)
    value = table.amount(line, cell, "count")
    if not value.is_integer() or re.search(r"[.,]\d{3}$", cell):
        raise table.error(line, "the count is not a plain whole number; name the column `strength` if it is one")
    return value
