"""The one way in for tabular files, however they were saved."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile

from kgembed.errors import KgembedError
from kgembed.support.files import Readable, read_text
from kgembed.support.limits import MAX_AMOUNT, check_memory
from kgembed.support.progress import note

Row = tuple[int, list[str]]

MAX_LINE_LENGTH = 100_000
_BYTES_PER_ROW = 400  # as Python objects, on their way to the database
_SAMPLE_ROWS = 200
_TITLE_ROWS = 20
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')


def heading(cell: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def number(cell: str) -> float | None:
    """The finite number in a cell, with a point or a comma for decimals."""
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) and "_" not in cell else None


class Table:
    """A delimited text file. The separator, the quoting, titles and blank rows are worked out here.

    `is_header` sees a row's `heading`s. Messages name lines and never quote them, since a row may hold
    personal data. Rows of a `ragged` table are lists of any length; cells of a `prose` table are sentences.
    """

    def __init__(
        self,
        path: Readable,
        is_header: Callable[[list[str]], bool] = lambda _: False,
        *,
        ragged: bool = False,
        prose: bool = False,
    ) -> None:
        self.path = path
        text = read_text(path, MAX_LINE_LENGTH)
        rows = text.count("\n")
        check_memory(2 * len(text) + _BYTES_PER_ROW * rows, f"reading the {rows:,} lines of {path}", "load part of it")
        self._lines = text.split("\n")
        sample = list(islice((line for line in self._lines if line.strip(" \t,;")), _SAMPLE_ROWS))
        if not sample:
            raise KgembedError(f"{path} is empty")
        self.separator = _separator(sample, ragged)
        self._quoted = _uses_quotes(self._lines, sample, self.separator, prose)

        top = list(islice(self.all_rows(), _SAMPLE_ROWS))
        self.header: list[str] = []
        self._start = 0
        self._titles: list[int] = []
        for position, (line_number, cells) in enumerate(top[:_TITLE_ROWS]):
            headings = [heading(cell) for cell in cells[: _filled_width(cells)]]
            # Rows above it that are as wide are data, and then so is this one, whatever it says.
            if is_header(headings) and sum(_filled_width(row) == len(headings) for _, row in top[:position]) < 2:
                self.header, self._start = headings, line_number
                break
        widths = Counter(_filled_width(cells) for line_number, cells in top if line_number > self._start)
        self.width = len(self.header) or max(widths, key=lambda width: (widths[width], width), default=0)
        if self.header:
            self._titles = [number for number, row in top if number < self._start and _filled_width(row) > 1]
        else:
            for line_number, _ in takewhile(lambda row: self._is_title(row[1]), top[:-1]):
                self._titles.append(line_number)
                self._start = line_number

    def error(self, line_number: int, problem: str) -> KgembedError:
        return KgembedError(f"{self.path}, line {line_number}: {problem}")

    def column(self, *names: str) -> int | None:
        """The position of the first of these headings that the table has."""
        return next((self.header.index(name) for name in names if name in self.header), None)

    def rows(self) -> Iterator[Row]:
        """Line number and cells of each row below the header, all of the table's width."""
        while self._titles:
            note(f"{self.path}: line {self._titles.pop(0)} is read as a title")
        width = self.width
        for line_number, cells in self.all_rows():
            if line_number <= self._start:
                continue
            if len(cells) != width and (len(cells) < width or any(cells[width:])):
                if self._is_comment(cells):
                    continue
                found = _filled_width(cells)
                raise self.error(line_number, f"has {found} columns, not {width}; is the file cut short?")
            yield line_number, cells

    def all_rows(self) -> Iterator[Row]:
        """Every row that is not blank, titles and header included, whatever its width."""
        spaced = self.separator == " "
        reader = csv.reader(
            (f"{line.strip() if spaced else line}\n" for line in self._lines),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self._quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        line_number = 1
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells):
                    yield line_number, cells
                line_number = reader.line_num + 1
        except csv.Error as error:
            raise self.error(line_number, f"has a quote that is not closed properly ({error})") from error

    def amount(self, line_number: int, cell: str, what: str) -> float:
        """A count or weight: a number that is not negative."""
        value = number(cell)
        if value is None or value < 0:
            raise self.error(line_number, f"the {what} is not a number of zero or more")
        if value > MAX_AMOUNT:
            raise self.error(line_number, f"the {what} is over the limit of {MAX_AMOUNT:.0e}; scale the column down")
        if _MAYBE_THOUSANDS.fullmatch(cell) and ("," in cell) != self._has_decimal_commas:
            raise self.error(line_number, f"the {what} {cell} may have a thousands separator; save it without one")
        return value

    @cached_property
    def _has_decimal_commas(self) -> bool:
        cells = (cell for _, cells in self.all_rows() for cell in cells if "," in cell)
        return any(re.fullmatch(r"\d+,\d+", cell) and not _MAYBE_THOUSANDS.fullmatch(cell) for cell in cells)

    def _is_title(self, cells: list[str]) -> bool:
        # Spaces cut a title into any number of cells.
        odd_width = _filled_width(cells) > self.width and self.separator == " "
        return self.width > 1 and (_filled_width(cells) == 1 or odd_width or self._is_comment(cells))

    @staticmethod
    def _is_comment(cells: list[str]) -> bool:
        return cells[0].startswith("# ")


def _filled_width(cells: Sequence[str]) -> int:
    return max((position for position, cell in enumerate(cells, 1) if cell), default=0)


def _separator(sample: list[str], ragged: bool) -> str:
    """The separator that cuts the most lines into the same number of cells. Words hold no tabs."""

    def evenness(separator: str) -> tuple[int, int]:
        counts = Counter(_QUOTED_CELL.sub("", line).count(separator) for line in sample)
        if ragged:
            return len(sample) - counts[0], sum(cuts * lines for cuts, lines in counts.items())
        return max(((lines, cuts) for cuts, lines in counts.items() if cuts), default=(0, 0))

    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"
    best = max(";,|", key=evenness)
    enough = 2 * evenness(best)[0] >= len(sample)
    decimal_commas = best == "," and all(re.fullmatch(r"[^,]* -?\d+(,\d+)?\s*", line) for line in sample[1:])
    return best if enough and not (decimal_commas and evenness(" ")[1] > 1) else " "


def _uses_quotes(lines: list[str], sample: list[str], separator: str, prose: bool) -> bool:
    """Whether quotes wrap cells, as spreadsheets write them, or are text, as in SWOW's tables."""
    if 2 * sum('"' in line for line in sample) > len(sample) and not (prose and separator == "\t"):
        return True
    with_quotes = [line for line in lines if '"' in line]
    if separator != "\t":
        return not any(line.count('"') % 2 and '"' in line.split(separator) for line in with_quotes)
    cells = [cell.strip() for line in with_quotes for cell in line.split("\t") if '"' in cell]
    needed = any(re.search('[",;]', cell[1:-1]) for cell in cells) or sample[0].startswith('"')
    return needed and all(_QUOTED_CELL.fullmatch(cell) for cell in cells)
