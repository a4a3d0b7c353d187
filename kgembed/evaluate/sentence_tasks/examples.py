"""One file of a sentence task. Its columns tell what kind of task it is."""

from collections import defaultdict
from dataclasses import dataclass

from kgembed.errors import KgembedError
from kgembed.evaluate.common.headers import note_header
from kgembed.support.files import Readable
from kgembed.support.progress import note
from kgembed.tables import Row, Table, heading, number

_LABELS = ("goldlabel", "label", "quality", "entailmentjudgment", "entailmentlabel", "isduplicate")
_TEXTS = (
    ("sentence1", "sentence2"),
    ("1string", "2string"),
    ("sentencea", "sentenceb"),
    ("premise", "hypothesis"),
    ("question1", "question2"),
    ("question", "sentence"),
    ("text1", "text2"),
    ("texta", "textb"),
    ("text", "textpair"),
    ("sentence",),
    ("text",),
)
_CATEGORIES = ("Lexical Semantics", "Predicate-Argument Structure", "Logic", "Knowledge")
_PARAPHRASE_LABELS = ("quality", "isduplicate")


@dataclass(frozen=True)
class Examples:
    """The rows of one file of a task.

    Attributes:
        texts: Each row's one or two sentences.
        labels: Each row's class.
        metrics: What the task is scored by, most important first.
        groups: In the diagnostic set, the rows of each category and tag.
    """

    texts: list[tuple[str, ...]]
    labels: list[str]
    metrics: tuple[str, ...]
    groups: dict[str, list[int]]


def read_examples(file: Readable) -> Examples:
    """Return the rows of a file whose header names a label and one or two sentences, or that is laid out as CoLA is.

    Raises:
        KgembedError: If the columns are not named, a heading occurs twice, or a row lacks its label or sentences.
    """
    table = Table(file, lambda headings: bool(_text_headings(headings) and set(headings) & set(_LABELS)), prose=True)
    label_column, text_columns, metrics = _by_names(table) if table.header else _as_cola(table)
    rows = list(table.rows())
    if not rows:
        raise KgembedError(f"{file} has no rows below its header")
    labels = [_label(cells[label_column]) for _, cells in rows]
    texts = [tuple(cells[column] for column in text_columns) for _, cells in rows]
    are_numbers = 2 * sum(number(label) is not None for label in labels) > len(labels)
    for (line, _), label, sentences in zip(rows, labels, texts, strict=True):
        if not label or (are_numbers and number(label) is None):
            raise table.error(line, "has no label like those of the other rows")
        if not any(sentences):
            raise table.error(line, "has no sentence")
    groups = _diagnostic_groups(table, rows)
    return Examples(texts, labels, ("mcc",) if groups else metrics, groups)


def _by_names(table: Table) -> tuple[int, list[int], tuple[str, ...]]:
    """The label's column, the sentences' columns, and the task's metrics."""
    label = next(name for name in _LABELS if name in table.header)
    texts = _text_headings(table.header)
    for name in (label, *texts):
        if table.header.count(name) > 1:
            raise KgembedError(f"{table.path} has two columns headed {name!r}; remove or rename one")
    label_column, text_columns = table.header.index(label), [table.header.index(name) for name in texts]
    roles = ("sentence",) if len(texts) == 1 else ("sentence1", "sentence2")
    note_header(table, {"label": label_column} | dict(zip(roles, text_columns, strict=True)))
    return label_column, text_columns, ("accuracy", "f1") if label in _PARAPHRASE_LABELS else ("accuracy",)


def _as_cola(table: Table) -> tuple[int, list[int], tuple[str, ...]]:
    """CoLA has no header. Its columns are the source, the label, the author's mark such as `*`, and the sentence."""
    rows = [cells for _, cells in table.rows()] if table.width == 4 else []
    has_labels = any(number(cells[1]) in (0, 1) for cells in rows)
    has_marks = not any(character.isalpha() for cells in rows for character in cells[2])
    if not (has_labels and has_marks):
        raise KgembedError(f"{table.path} needs a header with `label` and `sentence`, or `sentence1` and `sentence2`")
    note(f"{table.path}: line {table.first_row[0]} is read as data, with the label in column 2 and the sentence in 4")
    return 1, [3], ("mcc", "accuracy")


def _diagnostic_groups(table: Table, rows: list[Row]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for category in _CATEGORIES:
        if (column := table.column(heading(category))) is None:
            continue
        for row, (_, cells) in enumerate(rows):
            tags = [tag.strip() for tag in cells[column].split(";") if tag.strip()]
            if tags:
                groups[category].append(row)
            for tag in tags:
                groups[f"{category}/{tag}"].append(row)
    return dict(sorted(groups.items()))


def _label(cell: str) -> str:
    """The same for `1` and `1.0`, and for `Neutral` and `neutral`."""
    value = number(cell)
    return cell.lower() if value is None else f"{value:g}"


def _text_headings(headings: list[str]) -> tuple[str, ...]:
    return next((names for names in _TEXTS if set(names) <= set(headings)), ())
