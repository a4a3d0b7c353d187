"""Intervals and tests. Every interval is at 95%."""

import math
from collections.abc import Callable

import numpy as np
from scipy import stats

from kgembed.numerics.arrays import Array

# From an array of shape (..., items, columns) to one of shape (...), so that many resamples are one call.
Statistic = Callable[[Array], Array]

RESAMPLES = 2000
_BATCH_VALUES = 1 << 20
_ROUNDING = 1e-12


def mean_interval(values: Array) -> tuple[float, float]:
    """Return an interval for the mean of values from 0 to 1: Wilson's if all are 0 or 1, or else Student's."""
    if len(values) and np.isin(values, (0, 1)).all():
        low, high = stats.binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")
    elif len(values) == 1:
        low, high = 0, 1
    else:
        low, high = np.clip(t_test(values)[:2], 0, 1)
    return float(low), float(high)


def t_test(differences: Array) -> tuple[float, float, float]:
    """Return both ends of Student's interval for the mean, and the two-sided p-value of its being 0."""
    if len(differences) < 2:
        return math.nan, math.nan, math.nan
    mean = float(differences.mean())
    if np.ptp(differences) < _ROUNDING:  # scipy would divide by a variance of 0
        return mean, mean, 1.0 if abs(mean) < _ROUNDING else 0.0
    result = stats.ttest_1samp(differences, 0)
    low, high = result.confidence_interval(0.95)
    return float(low), float(high), float(result.pvalue)


def wilcoxon(differences: Array) -> float:
    """Return the two-sided p-value of Wilcoxon's signed-rank test, leaving out differences of 0."""
    return float(stats.wilcoxon(differences[differences != 0]).pvalue) if differences.any() else 1.0


def bootstrap(statistic: Statistic, values: Array) -> tuple[float, float, float]:
    """Return both ends of the percentile interval of a statistic, and the two-sided p-value of its being 0.

    Args:
        statistic: What to measure on each of the `RESAMPLES` resamples.
        values: A row for each item. Rows are drawn with replacement, always from the same seed.
    """
    if len(values) < 2:
        return math.nan, math.nan, math.nan
    random = np.random.default_rng(0)
    batch_size = max(1, _BATCH_VALUES // values.size)
    batches = []
    for done in range(0, RESAMPLES, batch_size):
        rows = random.integers(len(values), size=(min(batch_size, RESAMPLES - done), len(values)))
        batches.append(statistic(values[rows]))
    resampled = np.concatenate(batches)
    resampled = resampled[~np.isnan(resampled)]
    if not len(resampled):
        return math.nan, math.nan, math.nan
    observed = float(statistic(values))
    low, high = np.quantile(resampled, [0.025, 0.975])
    smaller_tail = min((resampled <= 0).sum(), (resampled >= 0).sum())
    p = min(1.0, float(2 * (smaller_tail + 1) / (len(resampled) + 1)))
    return min(float(low), observed), max(float(high), observed), p


def correlation(values: Array) -> Array:
    """Return Pearson's correlation of two columns, or NaN where one of them is constant."""
    first, second = np.moveaxis(values - values.mean(axis=-2, keepdims=True), -1, 0)
    scale = np.sqrt((first**2).sum(axis=-1) * (second**2).sum(axis=-1))
    return np.asarray(np.clip((first * second).sum(axis=-1) / np.where(scale > 0, scale, np.nan), -1, 1))


def rank_correlation(values: Array) -> Array:
    """Return Spearman's correlation of two columns, or NaN where one of them is constant."""
    return correlation(stats.rankdata(values, axis=-2))


def fisher_interval(value: float, variance: float) -> tuple[float, float]:
    """Return an interval for a correlation whose Fisher's z, `atanh(value)`, has this variance."""
    if math.isnan(value):
        return math.nan, math.nan
    centre = math.atanh(np.clip(value, _ROUNDING - 1, 1 - _ROUNDING))
    half = 1.96 * math.sqrt(variance)
    return min(math.tanh(centre - half), value), max(math.tanh(centre + half), value)


def spearman_interval(rho: float, count: int) -> tuple[float, float]:
    """Return an interval for Spearman's correlation over `count` items.

    Fisher's z is taken to have the variance `(1 + rho ** 2 / 2) / (count - 3)`, after Bonett and Wright (2000).
    """
    return fisher_interval(rho, (1 + rho**2 / 2) / (count - 3) if count > 3 else math.inf)
