"""The one way in for tabular files, however they were saved. `tables.roles` settles what their columns mean."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from kgembed.errors import KgembedError
from kgembed.support.files import Readable, read_text
from kgembed.support.limits import MAX_AMOUNT, check_memory
from kgembed.support.progress import note
from kgembed.tables.dialects import COMMENT, find_separator, uses_quotes
from kgembed.tables.sheets import is_spreadsheet, read_sheet

Row = tuple[int, list[str]]

MAX_LINE_LENGTH = 100_000
_BYTES_PER_ROW = 400  # as Python objects, on their way to the database
_TOP_ROWS = 200
_TITLE_ROWS = 20
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def heading(cell: str) -> str:
    """Return a column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def number(cell: str) -> float | None:
    """Return the finite number in a cell, with a point or a comma for decimals, or None if it holds none."""
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) and "_" not in cell else None


def filled(cells: Sequence[str]) -> list[str]:
    """Return a row without the empty cells at its end."""
    width = max((position for position, cell in enumerate(cells, 1) if cell), default=0)
    return list(cells[:width])


class Table:
    """A delimited text file or a spreadsheet. The separator, quoting, titles and blank rows are worked out here.

    Errors name lines and never quote them, since a row may hold personal data.

    Args:
        path: The file, which may be compressed.
        is_header: Tells from a row's `heading`s whether it is the header. By default no row is.
        ragged: Whether rows are lists of any length.
        prose: Whether cells are sentences, in which quotes are text.
        encoding: That of a text file. Leave it out if your caller cannot choose one; the file must then be UTF-8.

    Attributes:
        header: The `heading` of each column, or nothing if the table has no header.
        width: The number of columns.
        first_row: The line number and cells of the first row below any titles, be it the header or data.
        lines: The file's lines. Those of a spreadsheet have tabs between their cells.

    Raises:
        KgembedError: If the file is missing, empty, too large or not text in this encoding.
    """

    def __init__(
        self,
        path: Readable,
        is_header: Callable[[list[str]], bool] = lambda _: False,
        *,
        ragged: bool = False,
        prose: bool = False,
        encoding: str | None = None,
    ) -> None:
        self.path = path
        self._decimal_commas: dict[str, bool] = {}
        self._sheet = read_sheet(path) if is_spreadsheet(path) else None
        self.lines = _read_lines(path, encoding) if self._sheet is None else ["\t".join(row) for row in self._sheet]
        sample = list(islice((line for line in self.lines if line.strip(" \t,;")), _TOP_ROWS))
        if not sample:
            raise KgembedError(f"{path} is empty")
        sample = [line for line in sample if not COMMENT.match(line)] or sample
        self.separator = "\t" if self._sheet else find_separator(sample, ragged)
        self._quoted = uses_quotes(self.lines, sample, self.separator, prose)
        self._top = [(line, filled(cells)) for line, cells in islice(self.all_rows(), _TOP_ROWS)]
        if not self._top:
            raise KgembedError(f"{path} is empty")
        self.find_header(lambda cells: is_header([heading(cell) for cell in cells]))

    def find_header(self, is_header: Callable[[list[str]], bool]) -> None:
        """Start the table at the first of its top rows whose cells pass the test, or else below its titles."""
        for position, row in enumerate(self._top[:_TITLE_ROWS]):
            _, cells = row
            # Rows above it that are as wide are data, and then so is this one, whatever it says.
            as_wide = sum(len(above) == len(cells) and not self._is_comment(n) for n, above in self._top[:position])
            if as_wide < 2 and is_header(cells):
                self.start_at(row, header=True)
                return
        width = _usual_width([row for row in self._top if not self._is_comment(row[0])] or self._top)
        self.start_at(next((row for row in self._top if not self._is_title(row, width)), self._top[-1]), header=False)

    def start_at(self, row: Row, *, header: bool) -> None:
        """Make this row the table's first, as its header or as data."""
        line, cells = row
        below = [row for row in self._top if row[0] > line and not self._is_comment(row[0])]
        if header and _has_row_names(cells, below):
            cells = ["", *cells]
        self.first_row = line, cells
        self.header = [heading(cell) for cell in cells] if header else []
        self.width = len(cells) if header else _usual_width([row, *below])
        self.titles = [row for row in self._top if row[0] < line and not self._is_comment(row[0])]

    def error(self, line_number: int, problem: str) -> KgembedError:
        """Return an error that names the file and the line."""
        return KgembedError(f"{self.path}, line {line_number}: {problem}")

    def column(self, *names: str) -> int | None:
        """Return the position of the first of these headings that the table has, or None."""
        return next((self.header.index(name) for name in names if name in self.header), None)

    def rows(self) -> Iterator[Row]:
        """Yield the line number and cells of each row of data, all of the table's width.

        Raises:
            KgembedError: At a row of another width.
        """
        while self.titles:
            note(f"{self.path}: line {self.titles.pop(0)[0]} is read as a title")
        first_line, first_cells = self.first_row
        start = first_line + 1 if self.header else first_line
        width, spaced = self.width, self.separator == " "
        header = first_cells if self.header and width > 1 else None
        # A last heading such as HyperLex's `SCORES..` stands for any number of columns.
        open_ended = bool(self.header) and first_cells[-1].endswith("..")
        for line, cells in self.all_rows():
            if line < start or (spaced and cells[0] in ("#", "%")):
                continue
            if len(cells) != width:
                if len(cells) < width or (any(cells[width:]) and not open_ended):
                    if cells[0].startswith(("#", "% ")):
                        continue
                    raise self._wrong_width(line, len(filled(cells)))
                cells = cells[:width]
            if cells == header:
                note(f"{self.path}: line {line} repeats the header and is skipped")
                continue
            yield line, cells

    def all_rows(self) -> Iterator[Row]:
        """Yield every row that is not blank, titles and header included, whatever its width."""
        if self._sheet is not None:
            return ((line, cells) for line, cells in enumerate(self._sheet, 1) if any(cells))
        if self._is_quoted_twice:
            return ((line, [_without_outer_quotes(cell) for cell in cells]) for line, cells in self._parsed_rows())
        return self._parsed_rows()

    def amount(self, line_number: int, cell: str, what: str) -> float:
        """Return the count or weight in a cell, which errors call `what`.

        Raises:
            KgembedError: If it is not a number, is negative or huge, or may hold a thousands separator.
        """
        value = number(cell)
        if value is None or value < 0:
            raise self.error(line_number, f"the {what} is not a number of zero or more")
        if value > MAX_AMOUNT:
            raise self.error(line_number, f"the {what} is over the limit of {MAX_AMOUNT:.0e}; scale the column down")
        if _MAYBE_THOUSANDS.fullmatch(cell):
            if what not in self._decimal_commas:
                self._decimal_commas[what] = self._has_decimal_commas(line_number, cell)
            if ("," in cell) != self._decimal_commas[what]:
                problem = f"the {what} {cell} may have a thousands separator; save it without one"
                raise self.error(line_number, problem)
        return value

    def _parsed_rows(self) -> Iterator[Row]:
        spaced = self.separator == " "
        reader = csv.reader(
            (f"{line.strip() if spaced else line}\n" for line in self.lines),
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

    @cached_property
    def _is_quoted_twice(self) -> bool:
        """Neo4j Browser puts quotes around every string before it writes a CSV file, which quotes them again."""
        if self.separator != ",":
            return False
        cells = [cell for _, cells in islice(self._parsed_rows(), 1, _TOP_ROWS) for cell in cells]
        texts = [cell for cell in cells if cell not in ("", "null", "true", "false") and number(cell) is None]
        return bool(texts) and all(_without_outer_quotes(text) != text for text in texts)

    def _has_decimal_commas(self, line_number: int, cell: str) -> bool:
        """Whether the column of this cell has a number whose comma can only be a decimal one."""
        row = next(cells for line, cells in self.all_rows() if line == line_number)
        columns = [column for column, other in enumerate(row) if other == cell]
        cells = (cells[column] for _, cells in self.all_rows() for column in columns if column < len(cells))
        return any(re.fullmatch(r"\d+,\d+", cell) and not _MAYBE_THOUSANDS.fullmatch(cell) for cell in cells)

    def _wrong_width(self, line: int, found: int) -> KgembedError:
        if found > self.width:
            cause = f"put quotes around a cell that holds the separator {self.separator!r}"
        elif any(later.strip() for later in self.lines[line:]):
            cause = "a cell is missing"
        else:
            cause = "is the file cut short?"
        return self.error(line, f"has {found} columns, not {self.width}; {cause}")

    def _is_title(self, row: Row, width: int) -> bool:
        line, cells = row
        if self._is_comment(line):
            return True
        if width == 1 or len(cells) == width:
            return False
        # Spaces cut a title into any number of cells.
        return len(cells) == 1 or cells[0].startswith("#") or (len(cells) > width and self.separator == " ")

    def _is_comment(self, line: int) -> bool:
        return bool(COMMENT.match(self.lines[line - 1]))


def _read_lines(path: Readable, encoding: str | None) -> list[str]:
    text = read_text(path, MAX_LINE_LENGTH, encoding)
    rows = text.count("\n")
    check_memory(2 * len(text) + _BYTES_PER_ROW * rows, f"reading the {rows:,} lines of {path}", "load part of it")
    # Files that were joined end to end each bring their byte order mark.
    return text.removeprefix("\ufeff").replace("\n\ufeff", "\n").split("\n")


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda width: (widths[width], width))


def _has_row_names(header: list[str], below: list[Row]) -> bool:
    """R numbers the rows that it writes, and gives that column no heading."""
    return bool(below) and all(len(cells) == len(header) + 1 and cells[0].isdecimal() for _, cells in below)


def _without_outer_quotes(cell: str) -> str:
    return cell[1:-1] if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell
