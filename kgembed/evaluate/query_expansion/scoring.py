"""Retrieval: does search improve when queries take in their words' neighbours (Claveau and Kijak 2016, section 5)?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kgembed.errors import KgembedError, check_choice, option
from kgembed.evaluate.common.ranking import ranking_measures
from kgembed.evaluate.common.statistics import t_test, wilcoxon
from kgembed.evaluate.outcomes import Outcome, load_models, report
from kgembed.evaluate.query_expansion.collections import Collection, collection_paths, read_collection
from kgembed.evaluate.query_expansion.expansions import (
    EXPANSIONS,
    Related,
    at_random,
    from_model,
    from_wordnet,
    unexpanded,
)
from kgembed.evaluate.query_expansion.search_index import Index, Query, best_documents
from kgembed.evaluate.score import Score
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.support.files import StrPath
from kgembed.support.progress import progress

RESULTS = 1000
CUTOFFS = (5, 10, 50, 100)

Measures = dict[str, Array]  # each metric's value for each query


@dataclass(frozen=True)
class SearchSettings:
    """How a collection is searched. The fields are the arguments of `retrieval`."""

    ranker: str = "bm25"
    stem: bool = True
    expansion: str = "weighted"
    neighbours: int | None = None

    def __post_init__(self) -> None:
        check_choice("ranker", self.ranker, ("bm25", "dirichlet"))
        check_choice("expansion", self.expansion, list(EXPANSIONS))
        if self.neighbours is not None and not 1 <= self.neighbours <= 1000:
            raise KgembedError(f"{option('neighbours')} must be from 1 to 1000, not {self.neighbours}")


PRESETS = {"default": SearchSettings(), "paper": SearchSettings(ranker="dirichlet", stem=False, expansion="syn")}


def retrieval(
    model: Model | StrPath,
    *data: StrPath,
    preset: str | None = None,
    ranker: str | None = None,
    stem: bool | None = None,
    expansion: str | None = None,
    neighbours: int | None = None,
    lang: str | None = None,
    against: Model | StrPath | None = None,
) -> list[Score]:
    """Score a model by how far search improves when queries take in their words' neighbours.

    Args:
        model: A model, the name or path of a saved one, or a vector file.
        *data: Collections in the TREC, SMART or BEIR format, as known names, folders or archives. By default they
            are `vaswani`, `cranfield`, `cacm` and `nfcorpus`.
        preset: `paper` is Claveau and Kijak's setting: `syn` expansion over unstemmed `dirichlet`.
        ranker: `bm25` (the default) or `dirichlet`.
        stem: Whether English words are indexed by their stems, as they are by default.
        expansion: `weighted` (the default) or `syn`.
        neighbours: How many neighbours each query word gets. By default it is 100, or 10 for `syn`.
        lang: The language to score, in a model of several.
        against: Another model. A paired test of each score's difference is added.

    Returns:
        For each collection, `map`, `rprec`, `p@k` and `avg_gain_ap` of the expanded queries, and the `map` of each
        baseline.

    Raises:
        KgembedError: If a setting is unknown, or a collection cannot be found or read.
    """
    check_choice("preset", preset or "default", list(PRESETS))
    given: dict[str, Any] = {"ranker": ranker, "stem": stem, "expansion": expansion, "neighbours": neighbours}
    changes = {name: value for name, value in given.items() if value is not None}
    settings = replace(PRESETS[preset or "default"], **changes)
    paths = collection_paths(*data)
    models = load_models(model, against, lang)
    scores = []
    for name, path in paths:
        with progress(f"Searching {name}"):
            scores += _scores(read_collection(path, name), models, settings)
    return scores


def measure(collection: Collection, index: Index, queries: Sequence[Query], ranker: str) -> Measures:
    """Return each query's average precision, R-precision and precisions over its best `RESULTS` documents."""
    rank = index.bm25 if ranker == "bm25" else index.dirichlet
    identifiers, relevant = list(collection.documents), [collection.relevant[query] for query in collection.queries]
    hits = np.zeros((len(queries), RESULTS), bool)
    for place, query in enumerate(queries):
        best = best_documents(rank(query), RESULTS)
        hits[place, : len(best)] = [identifiers[document] in relevant[place] for document in best.tolist()]
    return ranking_measures(hits, np.array([len(each) for each in relevant]), CUTOFFS)


def _scores(collection: Collection, models: list[Model], settings: SearchSettings) -> list[Score]:
    is_english = models[0].langs[0] == "en"
    index = Index(collection.documents.values(), stem=settings.stem, is_english=is_english)
    words = [index.words(text) for text in collection.queries.values()]
    expansion = EXPANSIONS[settings.expansion](index, words)

    def run(queries: Sequence[Query]) -> Measures:
        return measure(collection, index, queries, settings.ranker)

    def outcomes(related: Related) -> list[Outcome]:
        coverage = sum(word in related for word in expansion.asked) / max(1, len(expansion.asked))
        return list(_outcomes(collection, run(expansion.queries(related)), base, coverage))

    baselines = {"map_unexpanded": run(unexpanded(index, words))}
    if settings.expansion == "syn":
        baselines["map_inflected"] = run(expansion.queries({}))
    base = baselines.get("map_inflected", baselines["map_unexpanded"])
    count, asked = settings.neighbours or expansion.NEIGHBOURS, expansion.asked
    within = index if settings.expansion == "weighted" else None
    scores = report(*(outcomes(from_model(model, asked, count, within)) for model in models))
    scores += [Outcome.of(collection.name, name, (), found["map"], 1.0).score for name, found in baselines.items()]
    others = {"map_wordnet": from_wordnet(asked)} if is_english else {}
    others["map_random"] = at_random(index, asked, count)
    return scores + [replace(outcomes(related)[0].score, metric=name) for name, related in others.items()]


def _outcomes(collection: Collection, measures: Measures, base: Measures, coverage: float) -> Iterator[Outcome]:
    queries = list(collection.queries)
    for metric, values in measures.items():
        before, changes = float(base[metric].mean()), values - base[metric]
        details = {
            "baseline": before,
            "gain": float(changes.mean()) / before if before else np.nan,
            "p_wilcoxon": wilcoxon(changes),
            "p_ttest": t_test(changes)[2],
        }
        yield Outcome.of(collection.name, metric, queries, values, coverage, **details)
    # A query that found nothing before has no relative gain.
    found = np.flatnonzero(base["map"])
    gains = (measures["map"][found] / base["map"][found] - 1)[:, None]
    yield Outcome.of(collection.name, "avg_gain_ap", found.tolist(), gains, coverage, _mean)


def _mean(values: Array) -> Array:
    return np.asarray(values.mean(axis=(-2, -1)))
