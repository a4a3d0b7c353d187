"""GLUE: how well a small classifier does on sentence tasks with the model's vectors frozen (Salawa 2019, chapter 6)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from kgembed.errors import KgembedError, option
from kgembed.evaluate.outcomes import Outcome, load_models, report
from kgembed.evaluate.score import Score
from kgembed.evaluate.sentence_tasks.classifier import Sentences, train_and_predict
from kgembed.evaluate.sentence_tasks.examples import Examples
from kgembed.evaluate.sentence_tasks.metrics import METRICS
from kgembed.evaluate.sentence_tasks.sets import Task, read_tasks
from kgembed.model import Model
from kgembed.numerics.arrays import Floats, Ints
from kgembed.support.files import StrPath
from kgembed.support.progress import note, progress
from kgembed.text.tokens import is_word, treebank_tokens

MAX_TOKENS = 40
SCALE = 0.25  # the root mean square of the vectors' entries, whatever the model's own
SMALL_TASK_ROWS = 3000  # jiant gives RTE and WNLI a narrower classifier with more dropout


def glue(
    model: Model | StrPath,
    *data: StrPath,
    seeds: int = 3,
    seed: int = 0,
    baselines: bool = True,
    nli: StrPath | None = None,
    lang: str | None = None,
    against: Model | StrPath | None = None,
) -> list[Score]:
    """Score a model by how well a small classifier does on sentence tasks with the model's vectors frozen.

    Args:
        model: A model, the name or path of a saved one, or a vector file.
        *data: Known tasks, a task's folder or archive, or a folder of tasks. By default they are `cola`, `sst-2`,
            `mrpc`, `rte`, `wnli` and `diagnostic`.
        seeds: How many runs to average.
        seed: The first run's seed.
        baselines: Whether to score the majority class and random vectors too.
        nli: The pairs that train the diagnostic set's classifier: `mnli`, `sick` or a path.
        lang: The language to score, in a model of several.
        against: Another model. A paired test of each score's difference is added.

    Returns:
        Each task's own metrics (`accuracy`, `f1` or `mcc`) on its development rows.

    Raises:
        KgembedError: If a task cannot be found or read, or the model is a sparse thesaurus.
    """
    if seeds < 1 or seed < 0:
        raise KgembedError(f"{option('seeds')} must be at least 1, and {option('seed')} at least 0")
    models = load_models(model, against, lang)
    # Asking for the vectors refuses a sparse thesaurus before anything is trained.
    dims = [each.vectors.vector_size for each in models]
    runs = range(seed, seed + seeds)
    scores = []
    for task in read_tasks(*data, nli=nli):
        if task.trained_on:
            note(f"The diagnostic set goes through a classifier trained on {task.trained_on}")
        encoded = Encoded.of(task)
        scores += report(*(list(_model_outcomes(encoded, each, runs)) for each in models))
        if baselines:
            majority = np.full((len(task.test.labels), 1), np.bincount(encoded.train_labels).argmax())
            no_vectors, no_rows = np.zeros((0, dims[0]), np.float32), np.full(len(encoded.words), -1)
            random = _predictions(encoded, no_vectors, no_rows, runs)
            for suffix, predictions in (("_majority", majority), ("_random", random)):
                scores += [outcome.score for outcome in _outcomes(encoded, predictions, 1.0, suffix)]
    return scores


@dataclass(frozen=True, eq=False)
class Encoded:
    """A task in numbers. Tokens are rows of `words`."""

    task: Task
    words: list[str]
    train: Sentences
    train_labels: Ints
    test: Sentences
    test_labels: Ints

    @classmethod
    def of(cls, task: Task) -> Self:
        """Return a task with its tokens and labels numbered."""
        row_of: dict[str, int] = {}
        code = {label: number for number, label in enumerate(sorted(set(task.train.labels)))}

        def encode(examples: Examples) -> tuple[Sentences, Ints]:
            sentences = [_tokens(text) for texts in examples.texts for text in texts]
            tokens = np.array([row_of.setdefault(token, len(row_of)) for each in sentences for token in each])
            lengths = np.array([len(each) for each in sentences])
            starts, shape = np.cumsum(lengths) - lengths, (len(examples.texts), -1)
            labels = np.array([code[label] for label in examples.labels])
            return Sentences(tokens, starts.reshape(shape), lengths.reshape(shape)), labels

        train, test = encode(task.train), encode(task.test)
        return cls(task, list(row_of), *train, *test)


def _tokens(text: str) -> list[str]:
    return treebank_tokens(text)[:MAX_TOKENS] or [""]


def _model_outcomes(encoded: Encoded, model: Model, runs: range) -> Iterator[Outcome]:
    rows = np.array([-1 if (row := model.find(word)) is None else row for word in encoded.words])
    tokens = encoded.test.tokens
    words = tokens[np.array([is_word(token) for token in encoded.words])[tokens]]
    coverage = float((rows[words] >= 0).sum() / max(1, len(words)))
    return _outcomes(encoded, _predictions(encoded, model.vectors.matrix, rows, runs), coverage)


def _predictions(encoded: Encoded, matrix: Floats, rows: Ints, runs: range) -> Ints:
    """A column for each seed. Words without a row get random vectors as long as the others."""
    task, known = encoded.task, matrix[rows[rows >= 0]]
    known = known * (SCALE / np.sqrt(np.mean(known**2))) if known.any() else known
    metric = METRICS[task.train.metrics[0]]
    small = len(encoded.train_labels) < SMALL_TASK_ROWS
    columns = []
    with progress(f"{task.name}: training on {'the' if len(matrix) else 'random'} vectors", len(runs)) as advance:
        for seed in runs:
            vectors = SCALE * np.random.default_rng([seed, 1]).standard_normal((len(rows), matrix.shape[1]), np.float32)
            vectors[rows >= 0] = known
            predicted = train_and_predict(
                vectors, encoded.train, encoded.train_labels, encoded.test, metric, small=small, seed=seed
            )
            columns.append(predicted)
            advance(1)
    return np.column_stack(columns)


def _outcomes(encoded: Encoded, predictions: Ints, coverage: float, suffix: str = "") -> Iterator[Outcome]:
    task, values = encoded.task, np.column_stack([encoded.test_labels, predictions]).astype(np.int16)
    groups = {task.name: list(range(len(values)))}
    if suffix != "_majority":  # one class for all has a correlation of 0 in every group
        groups |= {f"{task.name}/{name}": rows for name, rows in task.test.groups.items()}
    for name, rows in groups.items():
        for metric in task.test.metrics:
            statistic = METRICS[metric]
            details: dict[str, Any] = {"rows": len(rows)}
            if predictions.shape[1] > 1:
                each = [statistic(values[rows][:, [0, run]]) for run in range(1, values.shape[1])]
                details["seed_sd"] = float(np.std(each, ddof=1))
            if task.trained_on:
                details["trained_on"] = task.trained_on
            yield Outcome.of(name, metric + suffix, rows, values[rows], coverage, statistic, **details)
