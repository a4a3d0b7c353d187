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
    """A score together with the values of its single items.

    Attributes:
        score: The score over all items.
        items: What identifies each item, so that two models' values can be paired.
        values: A row for each item.
        statistic: What turns the values into the score. Without one, the score is their mean.
        words: Each item's words, where a breakdown by frequency or polysemy can use them.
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
        """Return the outcome of these values, with its interval: by bootstrap for a `statistic`, or else for a mean.

        The arguments are the attributes of the same names, here and in `Score`.
        """
        low, high = bootstrap(statistic, values)[:2] if statistic else mean_interval(values)
        score = Score(dataset, metric, _measure(statistic, values), coverage, low, high, details)
        return cls(score, items, values, statistic)


def load_models(model: Model | StrPath, against: Model | StrPath | None, lang: str | None) -> list[Model]:
    """Return the model and then the model to test it against, if there is one, each in the language `lang`."""
    return [load_model(each).in_language(lang) for each in (model, against) if each is not None]


def report(outcomes: Sequence[Outcome], others: Sequence[Outcome] | None = None) -> list[Score]:
    """Return a model's scores, followed by their differences from another model's `others` if those are given."""
    differences = [difference(*pair) for pair in zip(outcomes, others, strict=True)] if others else []
    return [outcome.score for outcome in outcomes] + differences


def difference(first: Outcome, second: Outcome) -> Score:
    """Return the first score less the second, on the items that both scored.

    A mean gets a paired t-test, and any other statistic a paired bootstrap. The details are the second model's value
    (`against`) and the two-sided `p`.
    """
    row_in_second = {item: row for row, item in enumerate(second.items)}
    shared = [row for row, item in enumerate(first.items) if item in row_in_second]
    ours, theirs = first.values[shared], second.values[[row_in_second[first.items[row]] for row in shared]]
    if statistic := first.statistic:
        width = ours.shape[1]
        both = np.hstack([ours, theirs])
        low, high, p = bootstrap(lambda rows: statistic(rows[..., :width]) - statistic(rows[..., width:]), both)
    else:
        low, high, p = t_test(ours - theirs)
    our_value, their_value = _measure(statistic, ours), _measure(statistic, theirs)
    coverage = min(first.score.coverage or 0, second.score.coverage or 0)
    coverage *= len(shared) / max(1, min(len(first.items), len(second.items)))
    metric, details = f"{first.score.metric}_difference", {"against": their_value, "p": p}
    return Score(first.score.dataset, metric, our_value - their_value, coverage, low, high, details)


def _measure(statistic: Statistic | None, values: Array) -> float:
    if not len(values):
        return math.nan
    return float(statistic(values) if statistic else values.mean())
