"""How a score depends on the frequency or the polysemy of the words (Claveau and Kijak 2016, sections 3.3 and 4.3)."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import stats

from kgembed.corpora.corpus import read_corpus
from kgembed.corpora.english import english
from kgembed.errors import KgembedError, check_choice
from kgembed.evaluate.common.statistics import fisher_interval, spearman_interval
from kgembed.evaluate.outcomes import Outcome
from kgembed.evaluate.score import Score
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.support.files import StrPath
from kgembed.support.progress import note, progress
from kgembed.text.words import normalise

_QUANTILES = (0.2, 0.4, 0.6, 0.8)


@dataclass(frozen=True)
class Breakdown:
    by: str
    corpus: Path | None

    @classmethod
    def of(cls, by: str | None, corpus: StrPath | None) -> Self | None:
        if corpus is not None and by != "frequency":
            raise KgembedError("--corpus gives the counts for --by frequency; pass both, or neither")
        if by is None:
            return None
        check_choice("breakdown", by, ("frequency", "polysemy"))
        return cls(by, None if corpus is None else Path(corpus))

    def scores(self, model: Model, outcomes: Sequence[Outcome]) -> list[Score]:
        """Each score over the items up to rising limits; for a mean, also its items' correlation with the trait."""
        trait = self._frequency(model) if self.by == "frequency" else _from_wordnet(model, "senses")
        # A pair is as frequent as its commoner word, and has the senses of both.
        join = max if self.by == "frequency" else sum
        scores: list[Score] = []
        for outcome in outcomes:
            traits = np.array([join([trait(normalise(word)) for word in words]) for words in outcome.words])
            if len(traits):
                scores += self._up_to_limits(outcome, traits)
                scores += () if outcome.statistic else self._correlations(outcome, traits)
        return scores

    def _frequency(self, model: Model) -> Callable[[str], int]:
        if self.corpus:
            with progress(f"Counting the words of {self.corpus.name}"):
                corpus = read_corpus(self.corpus, model.langs[0])
            counts = dict(zip(corpus.words, np.bincount(corpus.tokens).tolist(), strict=True))
            wordnet = english() if model.langs[0] == "en" else None
            return lambda word: counts.get(word) or (counts.get(wordnet.reading(word)[0], 0) if wordnet else 0)
        if "frequency" in model.parameters:
            return lambda word: int(model.parameters["frequency"][model.find(word) or 0])
        note("Frequencies are WordNet's tag counts; pass --corpus to count words in your own text")
        return _from_wordnet(model, "tags")

    def _up_to_limits(self, outcome: Outcome, traits: Array) -> Iterator[Score]:
        whole = outcome.score
        for limit in np.unique(np.quantile(traits, _QUANTILES, method="lower")).tolist():
            rows = np.flatnonzero(traits <= limit)
            name, coverage = f"{whole.dataset} {self.by}<={limit}", (whole.coverage or 0) * len(rows) / len(traits)
            details = {"at_most": limit, "items": len(rows)}
            yield Outcome.of(name, whole.metric, (), outcome.values[rows], coverage, outcome.statistic, **details).score

    def _correlations(self, outcome: Outcome, traits: Array) -> Iterator[Score]:
        count, whole = len(traits), outcome.score
        measurable = count > 4 and np.ptp(traits) and np.ptp(outcome.values)
        for metric, test in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr), ("kendall", stats.kendalltau)):
            value, p = map(float, test(traits, outcome.values)) if measurable else (math.nan, math.nan)
            # Kendall's variance is that of Fieller, Hartley and Pearson.
            variance = 0.437 / max(count - 4, 1) if metric == "kendall" else 1 / max(count - 3, 1)
            interval = spearman_interval(value, count) if metric == "spearman" else fisher_interval(value, variance)
            details = {"items": count, "p": p}
            yield Score(f"{whole.dataset} {self.by}", metric, value, whole.coverage, *interval, details)


def _from_wordnet(model: Model, what: str) -> Callable[[str], int]:
    """A word's `senses` or `tags`: in Princeton's WordNet for English, and otherwise in the model's own."""
    if model.langs[0] == "en":
        wordnet = english()

        def count(word: str) -> int:
            lemmas = wordnet.senses(word if word in wordnet.row_of else wordnet.reading(word)[0])
            return len(lemmas) if what == "senses" else int(lemmas["count"].sum())

        return count
    if model.lexicon is None:
        raise KgembedError(f"{model.name} has no wordnet to count {what} in; use --by frequency with --corpus")
    totals = getattr(model.lexicon, what).sum(axis=1)
    return lambda word: int(totals[model.find(word) or 0])
