"""Link prediction: the filtered rank of each held-out triple's head, and of its tail, among all nodes."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError, check_choice
from kgembed.evaluate.score import Score
from kgembed.methods.prediction import LinkScores, find_relation, link_scores, triples_of
from kgembed.model import Model
from kgembed.numerics.arrays import Array, ranges
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.source import read_source
from kgembed.store import load_model
from kgembed.support.files import StrPath
from kgembed.support.progress import note, progress

_BLOCK_SCORES = 1 << 23
_ROUNDING = 1e-6  # equal vectors can score this far apart, relatively, within one matrix product


def links(model: Model | StrPath, *data: StrPath, split: str = "test") -> list[Score]:
    """Filtered MRR and Hits@1, 3 and 10, on the model's own held-out split or on files of triples.

    Triples that the model was trained on are left out. One with a name that the model lacks counts as a miss.
    """
    if split == "train":
        raise KgembedError("a model is not scored on the edges that it was trained on; choose --split valid or test")
    check_choice("split", split, SPLITS[1:])
    loaded = load_model(model)
    triples = triples_of(loaded)
    sets = [_read(loaded, Path(path), split) for path in data] or [(split, _own_split(loaded, split), 0)]
    unseen = [_unseen(name, asked, triples) for name, asked, _ in sets]
    known, scores_of = Edges.joined([triples, *unseen]), link_scores(loaded)
    scores = []
    for (name, _, unknown), asked in zip(sets, unseen, strict=True):
        ranks = filtered_ranks(scores_of, asked, known, len(loaded.keys))
        scores += _scores(name, np.vstack([ranks, np.full((unknown, 2), np.inf)]))
    return scores


def filtered_ranks(scores_of: LinkScores, asked: Edges, known: Edges, nodes: int) -> Array:
    """The rank of each triple's head and of its tail, with the other `known` answers out of the running.

    Among ties the rank is the mean of the best and the worst, so scoring everything alike gains nothing.
    """
    ranks, block = np.empty((len(asked), 2)), max(1, _BLOCK_SCORES // nodes)
    with progress("Ranking", ranks.size) as advance:
        for column, (wanted, given) in enumerate([("head", "tail"), ("tail", "head")]):
            questions = _questions(known, given)
            order = np.argsort(questions)
            questions, answers = questions[order], getattr(known, wanted)[order]
            for code in np.unique(asked.relation):
                related = np.flatnonzero(asked.relation == code)
                for rows in np.split(related, range(block, len(related), block)):
                    part, each = asked.where(rows), np.arange(len(rows))
                    scores = scores_of(getattr(part, given), asked.relations[code], wanted)
                    true = scores[each, getattr(part, wanted)][:, None]
                    starts, ends = np.searchsorted(questions, [_questions(part, given) + step for step in (0, 1)])
                    scores[np.repeat(each, ends - starts), answers[ranges(starts, ends - starts)]] = -np.inf
                    slack = _ROUNDING * np.abs(true)
                    # Counted from below, so that a score that is not a number ranks last.
                    beaten = (scores < true - slack).sum(axis=1) + (scores <= true + slack).sum(axis=1)
                    ranks[rows, column] = 1 + nodes - beaten / 2
                    advance(len(rows))
    return ranks


def _questions(edges: Edges, given: str) -> Array:
    return np.asarray(edges.relation.astype(np.int64) << 32 | getattr(edges, given))


def _own_split(model: Model, split: str) -> Edges:
    triples = triples_of(model)
    asked = triples.where(triples.split == SPLITS.index(split))
    if len(asked):
        return asked
    if triples.split.any():
        raise KgembedError(f"{model.name} has no {split} split; pass --split {SPLITS[triples.split.max()]}")
    raise KgembedError(
        f"{model.name} was trained on all of its edges, so none can be scored; train with --holdout 0.05"
    )


def _read(model: Model, path: Path, split: str) -> tuple[str, Edges, int]:
    """A file's name, its triples in the model's numbers, and how many more it has with names that the model lacks."""
    triples, table = triples_of(model), read_source("triples", path).triples
    rows = list(zip(table["head"], table["relation"], table["tail"], table["split"], strict=True))
    if any(row[3] != "train" for row in rows):
        rows = [row for row in rows if row[3] == split]
    code_of = {name: find_relation(triples, name) for name in set(table["relation"])}
    found = [
        (model.find(head, base_forms=False), code_of[relation], model.find(tail, base_forms=False))
        for head, relation, tail, _ in rows
    ]
    covered = np.array([row for row in found if None not in row], np.int32).reshape(-1, 3)
    if not len(covered):
        raise KgembedError(f"{path} has no {split} triple whose head, relation and tail {model.name} knows")
    head, relation, tail = np.unique(covered, axis=0).T
    edges = Edges.named(head, [triples.relations[code] for code in relation], tail)
    return path.stem, replace(edges, relation=relation, relations=triples.relations), len(found) - len(covered)


def _unseen(name: str, asked: Edges, triples: Edges) -> Edges:
    training = triples.where(triples.split == 0)
    both = Edges.joined([training, asked])
    questions = np.unique(_questions(both, "head"), return_inverse=True)[1]
    numbers = questions.astype(np.int64) << 32 | both.tail
    seen = np.isin(numbers[len(training) :], numbers[: len(training)])
    if seen.all():
        raise KgembedError(f"the model was trained on every triple of {name}; score it on triples that it has not seen")
    if seen.any():
        note(f"{name}: left out {seen.sum():,} of {len(asked):,} triples, which the model was trained on")
    return asked.where(~seen)


def _scores(dataset: str, ranks: Array) -> list[Score]:
    metrics = {"mrr": 1 / ranks} | {f"hits@{k}": ranks <= k for k in (1, 3, 10)}
    coverage, details = float(np.isfinite(ranks).mean()), {"triples": len(ranks)}
    values = {metric: float(each.mean()) for metric, each in metrics.items()}
    return [
        Score(dataset, metric, values[metric], coverage, *_interval(each.mean(axis=1)), details)
        for metric, each in metrics.items()
    ]


def _interval(values: Array) -> tuple[float, float]:
    """A 95% interval for the mean, over triples since a triple's two ranks go together.

    As in Agresti and Coull's, two worst and two best cases are added, which keeps it honest on a few triples.
    """
    padded = np.append(values, [0, 0, 1, 1])
    half = 1.96 * padded.std() / math.sqrt(len(padded))
    return float(np.clip(padded.mean() - half, 0, values.mean())), float(
        np.clip(padded.mean() + half, values.mean(), 1)
    )
