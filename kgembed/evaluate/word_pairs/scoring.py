"""Similarity: Spearman's correlation between cosines and people's ratings of word pairs."""

import math
from dataclasses import replace

import numpy as np

from kgembed.evaluate.common.breakdowns import Breakdown
from kgembed.evaluate.common.statistics import rank_correlation, spearman_interval
from kgembed.evaluate.outcomes import Outcome, load_models, report
from kgembed.evaluate.score import Score
from kgembed.evaluate.word_pairs.sets import Pairs, pair_sets
from kgembed.model import Model
from kgembed.numerics.arrays import Array, Ints, unit_rows
from kgembed.support.files import StrPath
from kgembed.tables.roles import ColumnNames


def similarity(
    model: Model | StrPath,
    *data: StrPath,
    lang: str | None = None,
    against: Model | StrPath | None = None,
    by: str | None = None,
    corpus: StrPath | None = None,
    embed: bool | None = None,
    columns: ColumnNames | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> list[Score]:
    """Score a model by Spearman's correlation between its cosines and people's ratings of word pairs.

    Args:
        model: A model, its name, or a vector file.
        *data: Known sets by name, files of pairs, or folders of them. By default the thesis' six sets.
        lang: The language of the words, for a model that has several.
        against: Another model, to add a paired test of whether the two differ.
        by: `frequency` or `polysemy`, to add scores for groups of pairs.
        corpus: The text to count words in, for `by="frequency"`.
        embed: Whether a word that the model lacks gets the vector that `Model.embed` gives it. By default it does if
            the model has senses or an encoder, as fuse's models do.
        columns: The role of each column of your own files: `word1`, `word2`, `score`, or `-` to skip it.
        header: Whether their first row is a header. By default each file must show it.
        encoding: Their encoding, by default UTF-8.

    Returns:
        A score for each set, over the pairs whose words have vectors, followed by any tests and breakdowns. Where
            words are embedded, the details count the pairs that needed it as `embedded`.

    Raises:
        KgembedError: If a set cannot be found or downloaded, or its columns are in doubt.
    """
    sets = pair_sets(*data, columns=columns, header=header, encoding=encoding)
    breakdown = Breakdown.of(by, corpus)
    models = load_models(model, against, lang)
    outcomes = [[_outcome(each, pairs, embed) for pairs in sets] for each in models]
    return report(*outcomes) + (breakdown.scores(models[0], outcomes[0]) if breakdown else [])


def _outcome(model: Model, pairs: Pairs, embed: bool | None) -> Outcome:
    predicted, details = cosines(model, pairs), {}
    if bool(model.inventory or model.encoder) if embed is None else embed:
        lacking = np.flatnonzero(np.isnan(predicted))
        predicted[lacking] = _embedded_cosines(model, [pairs.words[row] for row in lacking])
        details["embedded"] = int(np.isfinite(predicted[lacking]).sum())
    covered = np.flatnonzero(~np.isnan(predicted)).tolist()
    values = np.column_stack([predicted, pairs.ratings])[covered]
    score = spearman_score(pairs.name, predicted, pairs.ratings)
    score = replace(score, details=score.details | details)
    return Outcome(score, covered, values, rank_correlation, [pairs.words[row] for row in covered])


def cosines(model: Model, pairs: Pairs) -> Array:
    """Return the model's similarity for each pair, and NaN where it lacks a word."""
    # As in the thesis, a model of association norms alone is scored on the words that it has as typed.
    base_forms = {source.kind for source in model.sources} != {"associations"}
    found = [[model.find(word, base_forms=base_forms) if word else None for word in pair] for pair in pairs.words]
    covered = np.array([None not in rows for rows in found])
    rows = np.array([rows for rows in found if None not in rows], np.int64).reshape(-1, 2)
    result = np.full(len(found), np.nan)
    # Rounded, so that pairs of equal vectors tie and are not ranked by rounding noise.
    result[covered] = _pair_scores(model, *rows.T).round(6)
    return result


def _embedded_cosines(model: Model, pairs: list[tuple[str, str]]) -> Array:
    vectors = model.embed([word for pair in pairs for word in pair], strict=False)
    first, second = vectors[::2], vectors[1::2]
    return np.where(first.any(axis=1) & second.any(axis=1), np.einsum("ij,ij->i", first, second).round(6), np.nan)


def _pair_scores(model: Model, first: Ints, second: Ints) -> Array:
    if model.neighbour_lists:
        return model.neighbour_lists.pair_scores(first, second)
    matrix = model.vectors.matrix
    return np.asarray(np.einsum("ij,ij->i", unit_rows(matrix[first]), unit_rows(matrix[second])))


def spearman(first: Array, second: Array) -> float:
    """Return the correlation between the ranks of two series (Spearman 1904), or NaN for fewer than two values."""
    return float(rank_correlation(np.column_stack([first, second]))) if len(first) > 1 else math.nan


def spearman_score(dataset: str, predicted: Array, ratings: Array) -> Score:
    """Return the correlation over the pairs whose prediction is not NaN, with their share and a 95% interval."""
    covered = ~np.isnan(predicted)
    count, rho = int(covered.sum()), spearman(predicted[covered], ratings[covered])
    low, high = spearman_interval(rho, count)
    return Score(dataset, "spearman", rho, count / len(ratings), low, high, {"pairs": len(ratings)})
