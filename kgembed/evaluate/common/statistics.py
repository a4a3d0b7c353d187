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


def mean_interval(values: Array) -> tuple[float, float]:
    """For the mean of values from 0 to 1: Wilson's if they are all 0 or 1, and otherwise Student's."""
    if len(values) and np.isin(values, (0, 1)).all():
        low, high = stats.binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")
    else:
        low, high = np.clip(t_test(values)[:2], 0, 1) if len(values) != 1 else (0, 1)
    return float(low), float(high)


def t_test(differences: Array) -> tuple[float, float, float]:
    """Student's interval for the mean, and the two-sided p of its being 0."""
    if len(differences) < 2:
        return math.nan, math.nan, math.nan
    mean, error = float(differences.mean()), float(stats.sem(differences))
    if error < 1e-12:
        return mean, mean, float(abs(mean) < 1e-12)
    student = stats.t(len(differences) - 1)
    half = float(student.ppf(0.975)) * error
    return mean - half, mean + half, float(2 * student.sf(abs(mean) / error))


def wilcoxon(differences: Array) -> float:
    """The two-sided p of the signed-rank test."""
    return float(stats.wilcoxon(differences[differences != 0]).pvalue) if differences.any() else 1.0


def bootstrap(statistic: Statistic, values: Array) -> tuple[float, float, float]:
    """The percentile interval over resampled items, and the two-sided p of the statistic's being 0."""
    if len(values) < 2:
        return math.nan, math.nan, math.nan
    random, step = np.random.default_rng(0), max(1, _BATCH_VALUES // values.size)
    sizes = [(min(step, RESAMPLES - done), len(values)) for done in range(0, RESAMPLES, step)]
    found = np.concatenate([statistic(values[random.integers(len(values), size=size)]) for size in sizes])
    found, whole = found[~np.isnan(found)], float(statistic(values))
    if not len(found):
        return math.nan, math.nan, math.nan
    low, high = np.quantile(found, [0.025, 0.975])
    tail = min((found <= 0).sum(), (found >= 0).sum())
    return min(float(low), whole), max(float(high), whole), min(1.0, float(2 * (tail + 1) / (len(found) + 1)))


def correlation(values: Array) -> Array:
    """Pearson's, of two columns; NaN where one is constant."""
    first, second = np.moveaxis(values - values.mean(axis=-2, keepdims=True), -1, 0)
    spread = np.sqrt((first**2).sum(axis=-1) * (second**2).sum(axis=-1))
    return np.asarray(np.clip((first * second).sum(axis=-1) / np.where(spread > 0, spread, np.nan), -1, 1))


def rank_correlation(values: Array) -> Array:
    """Spearman's, of two columns."""
    return correlation(stats.rankdata(values, axis=-2))


def fisher_interval(value: float, variance: float) -> tuple[float, float]:
    """For a correlation whose inverse hyperbolic tangent has this variance."""
    if math.isnan(value):
        return math.nan, math.nan
    centre, half = math.atanh(max(min(value, 1 - 1e-12), 1e-12 - 1)), 1.96 * math.sqrt(variance)
    return min(math.tanh(centre - half), value), max(math.tanh(centre + half), value)


def spearman_interval(rho: float, count: int) -> tuple[float, float]:
    """Bonett and Wright's."""
    return fisher_interval(rho, (1 + rho**2 / 2) / (count - 3) if count > 3 else math.inf)
