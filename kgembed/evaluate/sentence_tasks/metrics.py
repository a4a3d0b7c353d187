"""GLUE's metrics, as statistics that can score many bootstrap resamples in one call.

Each takes a row for each example, with the true label in the first column and one run's prediction in each further
column, and returns the mean over the runs.
"""

import numpy as np

from kgembed.evaluate.common.statistics import Statistic
from kgembed.numerics.arrays import Array


def accuracy(values: Array) -> Array:
    """Return the share of predictions that equal the label."""
    return np.asarray((values[..., 1:] == values[..., :1]).mean(axis=(-2, -1)))


def f1(values: Array) -> Array:
    """Return the harmonic mean of precision and recall for the class 1."""
    true, predicted = values[..., :1] == 1, values[..., 1:] == 1
    either = true.sum(axis=-2) + predicted.sum(axis=-2)
    return np.asarray((2 * (true & predicted).sum(axis=-2) / np.maximum(either, 1)).mean(axis=-1))


def mcc(values: Array) -> Array:
    """Return Matthews' correlation for any number of classes (Gorodkin 2004), or 0 where a side has only one."""
    columns = np.ascontiguousarray(np.moveaxis(values, -1, 0))
    labels, predictions = columns[0], columns[1:]
    class_shares = np.stack([(columns == label).mean(axis=-1) for label in range(values.max() + 1)], axis=-1)
    agreement = (predictions == labels).mean(axis=-1)
    chance_agreement = (class_shares[1:] * class_shares[0]).sum(axis=-1)
    variances = 1 - (class_shares**2).sum(axis=-1)
    scale = np.sqrt(variances[1:] * variances[0])
    return np.asarray(((agreement - chance_agreement) / np.where(scale > 0, scale, np.inf)).mean(axis=0))


METRICS: dict[str, Statistic] = {"accuracy": accuracy, "f1": f1, "mcc": mcc}
