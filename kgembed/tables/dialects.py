"""How a text file cuts its lines into cells: its separator, its quoting and its comments."""

import re
from collections import Counter

QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
COMMENT = re.compile(r"#+ |%+ |%%")
# Quotes around the later cells of a line but not the first say that they are names, whatever they look like.
MARKED_AS_NAMES = re.compile(r'[^"\t]+(\t"(?:[^"]|"")+"){2}')
_RDF_STATEMENT = re.compile(r"(<|_:).*\s<.*\.\s*")


def find_separator(sample: list[str], ragged: bool) -> str:
    """Return the separator that cuts the most lines into the same number of cells, or a space if none does."""

    def evenness(separator: str) -> tuple[int, int]:
        counts = Counter(QUOTED_CELL.sub("", line).count(separator) for line in sample)
        if ragged:
            return len(sample) - counts[0], sum(cuts * lines for cuts, lines in counts.items())
        return max(((lines, cuts) for cuts, lines in counts.items() if cuts), default=(0, 0))

    if 2 * sum("\t" in line for line in sample) >= len(sample):  # words hold no tabs
        return "\t"
    best = max(";,|", key=evenness)
    lines_cut, _ = evenness(best)
    if 2 * lines_cut < len(sample):
        return " "
    ends_in_decimal_comma = all(re.fullmatch(r"[^,]* -?\d+(,\d+)?\s*", line) for line in sample[1:])
    _, spaces = evenness(" ")
    return " " if best == "," and ends_in_decimal_comma and spaces > 1 else best


def uses_quotes(lines: list[str], sample: list[str], separator: str, prose: bool) -> bool:
    """Return whether quotes wrap cells, as spreadsheets write them, or are text, as in SWOW's tables."""
    if all(map(_RDF_STATEMENT.fullmatch, sample)):  # its literals are quoted by other rules
        return False
    if 2 * sum('"' in line for line in sample) > len(sample) and not (prose and separator == "\t"):
        return True
    with_quotes = [line for line in lines if '"' in line]
    if separator != "\t":
        return not any(line.count('"') % 2 and '"' in line.split(separator) for line in with_quotes)

    usual_tabs = Counter(line.count("\t") for line in sample).most_common(1)[0][0]
    if not prose and any(line.count("\t") != usual_tabs for line in with_quotes):
        # Quotes may be holding a tab or a line end inside a cell.
        outside_quotes = re.sub(rf"(?<![^\t\n]){QUOTED_CELL.pattern}(?![^\t\n])", "", "\n".join(with_quotes))
        return '"' not in outside_quotes
    cells = [cell.strip() for line in with_quotes for cell in line.split("\t") if '"' in cell]
    if not all(QUOTED_CELL.fullmatch(cell) for cell in cells):
        return False
    protects_text = any(re.search('[",;]', cell[1:-1]) for cell in cells)
    return protects_text or sample[0].startswith('"') or bool(MARKED_AS_NAMES.fullmatch(sample[0]))


def unquoted(text: str) -> str:
    """Return a cell's text without the quotes around it, if it has any."""
    return text[1:-1].replace('""', '"') if QUOTED_CELL.fullmatch(text) else text
