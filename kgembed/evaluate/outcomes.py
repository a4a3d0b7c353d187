"""Scores that remember their items, so that two models can be tested against each other."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from kgembed.evaluate.common.statistics import Statistic, bootstrap, mean_interval, t_test
from kgembed.evaluate.score import Score
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.store import load_model
from kgembed.support.files import StrPath


@dataclass(frozen=True, eq=False)
class Outcome:
    """The score is the `statistic` of `values`, which has a row for each of `items`; without one, their mean.

    `words` are each item's words, where a breakdown can use them.
    """

    score: Score
    items: Sequence[Hashable]
    values: Array
    statistic: Statistic | None = None
    words: Sequence[tuple[str, ...]] = ()

    @classmethod
    def of(
        cls,
        dataset: str,
        metric: str,
        items: Sequence[Hashable],
        values: Array,
        coverage: float | None,
        statistic: Statistic | None = None,
        /,
        **details: Any,
    ) -> Self:
        value = float((statistic or np.mean)(values)) if len(values) else math.nan
        low, high = bootstrap(statistic, values)[:2] if statistic else mean_interval(values)
        return cls(Score(dataset, metric, value, coverage, low, high, details), items, values, statistic)


def load_models(model: Model | StrPath, against: Model | StrPath | None, lang: str | None) -> list[Model]:
    """The model and, if there is one, the model to test it against."""
    return [load_model(each).in_language(lang) for each in (model, against) if each is not None]


def report(outcomes: Sequence[Outcome], others: Sequence[Outcome] | None = None) -> list[Score]:
    """A model's scores, then their differences from another model's."""
    differences = [difference(*pair) for pair in zip(outcomes, others, strict=True)] if others else []
    return [outcome.score for outcome in outcomes] + differences


def difference(first: Outcome, second: Outcome) -> Score:
    """First less second, on the items that both scored: a paired t-test for a mean, or else a paired bootstrap."""
    row_in_second = {item: row for row, item in enumerate(second.items)}
    shared = [row for row, item in enumerate(first.items) if item in row_in_second]
    ours, theirs = first.values[shared], second.values[[row_in_second[first.items[row]] for row in shared]]
    if statistic := first.statistic:
        width = ours.shape[1]
        both = np.hstack([ours, theirs])
        low, high, p = bootstrap(lambda rows: statistic(rows[..., :width]) - statistic(rows[..., width:]), both)
    else:
        low, high, p = t_test(ours - theirs)
    one, other = (float((statistic or np.mean)(values)) if shared else math.nan for values in (ours, theirs))
    coverage = min(first.score.coverage or 0, second.score.coverage or 0)
    coverage *= len(shared) / max(1, min(len(first.items), len(second.items)))
    details = {"against": other, "p": p}
    return Score(first.score.dataset, f"{first.score.metric}_difference", one - other, coverage, low, high, details)
