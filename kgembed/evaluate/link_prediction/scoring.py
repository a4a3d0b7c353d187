"""Link prediction: how highly a model ranks the true head and tail of triples that it has not seen."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError, check_choice, option
from kgembed.evaluate.link_prediction.ranks import MISSED, filtered_ranks
from kgembed.evaluate.link_prediction.sets import TripleSet, own_split, read_triple_set
from kgembed.evaluate.score import Score
from kgembed.methods.prediction import LinkScorer, triples_of
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.store import load_model
from kgembed.support.files import StrPath

CUTOFFS = (1, 3, 10)


def links(model: Model | StrPath, *data: StrPath, split: str = "test") -> list[Score]:
    """Score a model by the filtered rank of each held-out triple's head, and of its tail, among all nodes.

    Triples that the model was trained on are left out. A triple with a node that the model has no vector for counts
    as a miss, and lowers `coverage`. A model without relation parameters ranks by cosine, as `predict` does.

    Args:
        model: A model, or the name or path of a saved one.
        *data: Files or folders of triples. By default the model's own held-out split is scored.
        split: `test` or `valid`.

    Returns:
        For each set, the mean reciprocal rank (`mrr`) and the shares `hits@1`, `hits@3` and `hits@10`.

    Raises:
        KgembedError: If there is no triple that the model has not seen, or the model does not record its edges.
    """
    if split == "train":
        choices = f"{option('split', 'valid')} or {option('split', 'test')}"
        raise KgembedError(f"a model is not scored on the edges that it was trained on; choose {choices}")
    check_choice("split", split, SPLITS[1:])
    loaded = load_model(model)
    sets = [read_triple_set(loaded, Path(path), split) for path in data] or [own_split(loaded, split)]
    known = Edges.joined([triples_of(loaded), *(each.covered for each in sets)])
    scorer = LinkScorer(loaded)
    scores: list[Score] = []
    for each in sets:
        scores += _scores(each, filtered_ranks(scorer, each.covered, known, len(loaded.keys)))
    return scores


def _scores(triples: TripleSet, covered_ranks: Array) -> Iterator[Score]:
    ranks = np.vstack([covered_ranks, np.full((triples.uncovered, 2), MISSED)])
    coverage = len(covered_ranks) / len(ranks)
    metrics = {"mrr": 1 / ranks} | {f"hits@{k}": ranks <= k for k in CUTOFFS}
    for metric, values in metrics.items():
        # A triple's two ranks go together, so the interval is over triples.
        by_triple = values.mean(axis=1)
        low, high = _interval(by_triple)
        yield Score(triples.name, metric, float(by_triple.mean()), coverage, low, high, {"triples": len(ranks)})


def _interval(values: Array) -> tuple[float, float]:
    """A 95% interval for the mean of values from 0 to 1.

    As in Agresti and Coull's, two worst and two best cases are added, which keeps it honest on a few triples.
    """
    padded = np.append(values, [0, 0, 1, 1])
    half = 1.96 * padded.std() / math.sqrt(len(padded))
    low = np.clip(padded.mean() - half, 0, values.mean())
    high = np.clip(padded.mean() + half, values.mean(), 1)
    return float(low), float(high)
