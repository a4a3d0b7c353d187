"""Descriptions: the rank of each word among all, when its description is searched for (Hill et al. 2016)."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError
from kgembed.evaluate.outcomes import Outcome, load_models, report
from kgembed.evaluate.reverse_dictionary.sets import Descriptions, read_descriptions
from kgembed.evaluate.score import Score
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.support.files import StrPath
from kgembed.tables.roles import ColumnNames

_CUTS = (1, 10, 100)


def descriptions(
    model: Model | StrPath,
    *data: StrPath,
    against: Model | StrPath | None = None,
    lang: str | None = None,
    columns: ColumnNames | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> list[Score]:
    """Score how well `search` finds words, or nodes, from their descriptions.

    A word is ranked among all of the model's words but those of its description. It ranks last if the model lacks
    it, or knows nothing in its description; `coverage` is the share of the other rows.

    Args:
        model: A model, its name, or a vector file.
        *data: Tables with a word and a description on each line.
        against: Another model, to add a paired test of whether the two differ.
        lang: The language of the words, for a model that has several.
        columns: The role of each column: `word`, `description`, or `-` to skip it.
        header: Whether the first row is a header. By default each file must show it.
        encoding: The files' encoding, by default UTF-8.

    Returns:
        For each file, `hits@1`, `hits@10`, `hits@100` and `median_rank`. The same with the suffix `_nearest` is the
            baseline, which ranks words by their cosine with the description. A model without senses does just that.

    Raises:
        KgembedError: If a file's columns are in doubt, or the model has no vectors.
    """
    if not data:
        raise KgembedError("name a file with a word and its description on each line")
    sets = [read_descriptions(Path(path), columns=columns, header=header, encoding=encoding) for path in data]
    models = load_models(model, against, lang)
    outcomes = [[outcome for each in sets for outcome in _outcomes(one, each)] for one in models]
    return [score for score in report(*outcomes) if not score.metric.endswith("_nearest_difference")]


def _outcomes(model: Model, data: Descriptions) -> Iterator[Outcome]:
    vectors, rows = model.embed(data.texts, strict=False), list(map(model.find, data.words))
    ranks = np.full((len(rows), 2), float(len(model.keys)))
    covered = [item for item, row in enumerate(rows) if row is not None and vectors[item].any()]
    for item in covered:
        nearest = _cosines(model, data.texts[item], vectors[item])
        found = _word_scores(model, data.texts[item]) if model.inventory else nearest
        ranks[item] = [_rank(scores, float(scores[rows[item]])) for scores in (found, nearest)]

    items, coverage = range(len(rows)), len(covered) / len(rows)
    for suffix, column in zip(("", "_nearest"), ranks.T, strict=True):
        for cut in _CUTS:
            is_hit = (column <= cut) & np.isin(items, covered)
            yield Outcome.of(data.name, f"hits@{cut}{suffix}", items, is_hit.astype(float), coverage)
        yield Outcome.of(data.name, f"median_rank{suffix}", items, column[:, None], coverage, _median)


def _cosines(model: Model, text: str, vector: Array) -> Array:
    cosines: Array = model.vectors.unit @ vector
    cosines[model.texts().ruled_out(text)] = -np.inf
    return cosines


def _word_scores(model: Model, text: str) -> Array:
    """Each word has the score of its best sense."""
    wordnet, scores = model.wordnet(), np.full(len(model.keys), -np.inf)
    np.maximum.at(scores, wordnet.inventory.word, wordnet.sense_scores(text, model.langs[0]))
    return scores


def _rank(scores: Array, score: float) -> float:
    """Words that tie share their ranks evenly."""
    optimistic, pessimistic = np.count_nonzero(scores > score) + 1, np.count_nonzero(scores >= score)
    return float(optimistic + pessimistic) / 2


def _median(values: Array) -> Array:
    return np.asarray(np.median(values[..., 0], axis=-1))
