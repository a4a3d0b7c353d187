"""Link prediction: how highly a model ranks the true head and tail of triples that it has not seen."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError, check_choice, option
from kgembed.evaluate.link_prediction.sets import TripleSet, own_split, read_triple_set
from kgembed.evaluate.score import Score
from kgembed.methods.links.ranks import MISSED, filtered_ranks
from kgembed.methods.links.scoring import LinkScorer, triples_of
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.store import load_model
from kgembed.support.files import StrPath
from kgembed.support.progress import note, progress

CUTOFFS = (1, 3, 10)


def links(model: Model | StrPath, *data: StrPath, split: str = "test", by: str | None = None) -> list[Score]:
    """Score a model by the filtered rank of each held-out triple's head, and of its tail, among all nodes.

    Triples that the model was trained on are left out. A triple with a node that the model has no vector for counts
    as a miss, and lowers `coverage`. A model without relation parameters ranks by cosine, as `predict` does.

    Args:
        model: A model, or the name or path of a saved one.
        *data: Files or folders of triples. By default the model's own held-out split is scored.
        split: `test` or `valid`.
        by: `relation` adds the scores of each relation's covered triples, with its name as the detail `relation`.

    Returns:
        For each set, the mean reciprocal rank (`mrr`) and the shares `hits@1`, `hits@3` and `hits@10`. Then come the
        same with the suffix `_popularity`, for a ranking by how often each node is that end of the relation.

    Raises:
        KgembedError: If there is no triple that the model has not seen, or the model does not record its edges.
    """
    if split == "train":
        choices = f"{option('split', 'valid')} or {option('split', 'test')}"
        raise KgembedError(f"a model is not scored on the edges that it was trained on; choose {choices}")
    check_choice("split", split, SPLITS[1:])
    if by is not None:
        check_choice("breakdown", by, ["relation"])
    loaded = load_model(model)
    sets = [read_triple_set(loaded, Path(path), split) for path in data] or [own_split(loaded, split)]
    known = Edges.joined([triples_of(loaded), *(each.covered for each in sets)])
    scorer = LinkScorer(loaded)
    if split == "valid" and not data and (loaded.settings.get("tune") or loaded.settings.get("paths")):
        note(f"{loaded.name} may have been tuned on these edges, so only its test scores are a fair measure")
    scores: list[Score] = []
    for triples in sets:
        asked, nodes = triples.covered, len(loaded.keys)
        with scorer.workers() as each, progress("Ranking", 4 * len(asked)) as advance:
            ranks = {
                suffix: filtered_ranks(score_all, asked, known, nodes, each, advance)
                for suffix, score_all in (("", scorer), ("_popularity", scorer.by_popularity))
            }
        if np.sum(1 / ranks[""]) < np.sum(1 / ranks["_popularity"]):
            note(f"On {triples.name}, the model does worse than always answering with the most popular nodes")
        scores += _scores(triples.name, ranks, triples.uncovered)
        if by:
            scores += _by_relation(triples, ranks)
    return scores


def _by_relation(triples: TripleSet, ranks: Mapping[str, Array]) -> Iterator[Score]:
    """The commonest relation comes first."""
    asked = triples.covered
    codes, counts = np.unique(asked.relation, return_counts=True)
    for code in codes[np.argsort(-counts, kind="stable")]:
        own = {suffix: each[asked.relation == code] for suffix, each in ranks.items()}
        yield from _scores(triples.name, own, 0, relation=asked.relations[code])


def _scores(name: str, ranks_by_suffix: Mapping[str, Array], uncovered: int, **details: str) -> Iterator[Score]:
    for suffix, covered_ranks in ranks_by_suffix.items():
        ranks = np.vstack([covered_ranks, np.full((uncovered, 2), MISSED)])
        coverage = len(covered_ranks) / len(ranks)
        metrics = {"mrr": 1 / ranks} | {f"hits@{k}": ranks <= k for k in CUTOFFS}
        for metric, values in metrics.items():
            # A triple's two ranks go together, so the interval is over triples.
            by_triple = values.mean(axis=1)
            low, high = _interval(by_triple)
            yield Score(
                name, metric + suffix, float(by_triple.mean()), coverage, low, high, {"triples": len(ranks), **details}
            )


def _interval(values: Array) -> tuple[float, float]:
    """A 95% interval for the mean of values from 0 to 1.

    As in Agresti and Coull's, two worst and two best cases are added, which keeps it honest on a few triples.
    """
    padded = np.append(values, [0, 0, 1, 1])
    half = 1.96 * padded.std() / math.sqrt(len(padded))
    low = np.clip(padded.mean() - half, 0, values.mean())
    high = np.clip(padded.mean() + half, values.mean(), 1)
    return float(low), float(high)
