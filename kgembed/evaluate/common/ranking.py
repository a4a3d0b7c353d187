"""Measures of ranked lists, as trec_eval defines them."""

from collections.abc import Sequence

import numpy as np

from kgembed.numerics.arrays import Array, Ints


def ranking_measures(hits: Array, relevant: Ints, cutoffs: Sequence[int]) -> dict[str, Array]:
    """Return each list's average precision (`map`), R-precision (`rprec`) and precision at each cutoff (`p@k`).

    Args:
        hits: A row for each ranked list, which marks its relevant results.
        relevant: How many relevant results exist for each list, found or not.
        cutoffs: The ranks at which precision is measured.
    """
    found = np.cumsum(hits, axis=1, dtype=np.int32)
    depth = hits.shape[1]
    return {
        "map": (found * hits) @ (1 / np.arange(1, depth + 1)) / relevant,
        "rprec": found[np.arange(len(hits)), np.minimum(relevant, depth) - 1] / relevant,
        **{f"p@{k}": found[:, min(k, depth) - 1] / k for k in cutoffs},
    }
