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
from kgembed.errors import KgembedError, check_choice, option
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
    """A request to repeat scores on the rarer, or the less ambiguous, of their items.

    Attributes:
        by: The trait of the words: `frequency` or `polysemy`.
        corpus: The text to count frequencies in, if any.
    """

    by: str
    corpus: Path | None

    @classmethod
    def of(cls, by: str | None, corpus: StrPath | None) -> Self | None:
        """Return the breakdown that a task's arguments ask for, or None if they ask for none.

        Raises:
            KgembedError: If the trait is unknown, or a corpus is given for anything but frequency.
        """
        if corpus is not None and by != "frequency":
            raise KgembedError(f"{option('corpus')} gives the counts for {option('by', 'frequency')}; pass both")
        if by is None:
            return None
        check_choice("breakdown", by, ("frequency", "polysemy"))
        return cls(by, None if corpus is None else Path(corpus))

    def scores(self, model: Model, outcomes: Sequence[Outcome]) -> list[Score]:
        """Return each score on the items up to each quintile; for a mean, also its correlations with the trait."""
        trait = self._frequency(model) if self.by == "frequency" else _from_wordnet(model, "senses")
        # A pair is as frequent as its commoner word, and has the senses of both.
        join = max if self.by == "frequency" else sum
        scores: list[Score] = []
        for outcome in outcomes:
            traits = np.array([join([trait(normalise(word)) for word in words]) for words in outcome.words])
            if len(traits):
                scores += self._up_to_limits(outcome, traits)
                if outcome.statistic is None:
                    scores += self._correlations(outcome, traits)
        return scores

    def _frequency(self, model: Model) -> Callable[[str], int]:
        if self.corpus:
            with progress(f"Counting the words of {self.corpus.name}"):
                corpus = read_corpus(self.corpus, model.langs[0])
            counts = dict(zip(corpus.words, np.bincount(corpus.tokens).tolist(), strict=True))
            if model.langs[0] != "en":
                return lambda word: counts.get(word, 0)
            wordnet = english()  # the corpus is counted by base forms
            return lambda word: counts.get(word) or counts.get(wordnet.reading(word).word, 0)
        if "frequency" in model.parameters:
            return _by_row(model, model.parameters["frequency"])
        note(f"Frequencies are WordNet's tag counts; pass {option('corpus')} to count words in your own text")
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
            lemmas = wordnet.senses(word if word in wordnet.row_of else wordnet.reading(word).word)
            return len(lemmas) if what == "senses" else int(lemmas["count"].sum())

        return count
    if model.lexicon is None:
        way_out = f"use {option('by', 'frequency')} with {option('corpus')}"
        raise KgembedError(f"{model.name} has no wordnet to count {what} in; {way_out}")
    return _by_row(model, getattr(model.lexicon, what).sum(axis=1))


def _by_row(model: Model, counts: Array) -> Callable[[str], int]:
    def count(word: str) -> int:
        row = model.find(word)
        return 0 if row is None else int(counts[row])

    return count
