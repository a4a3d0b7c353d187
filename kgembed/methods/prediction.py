"""Scoring every node as the missing end of a triple, and listing the likeliest. Neither needs the database."""

from typing import Any, Literal

import numpy as np

from kgembed import store
from kgembed.errors import KgembedError, for_caller, option
from kgembed.model import Model
from kgembed.numerics.arrays import Floats, Ints
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.support.files import StrPath
from kgembed.support.progress import note

type End = Literal["head", "tail"]

NO_CANDIDATE = -np.inf  # the score of a node that cannot be the answer
_LISTED_RELATIONS = 30


def predict(head: str, relation: str, model: Model | StrPath | None = None, k: int = 10) -> list[dict[str, Any]]:
    """Return the likeliest tails of a head and a relation, best first.

    The head is no candidate for its own tail, unless the model has learnt the relation and the graph has self-loops
    in it.

    Args:
        head: A node's key. A word may be in any case or inflection.
        relation: A relation's name. Its case and any underscores at its ends do not matter.
        model: A model, or the name or path of a saved one. By default it is the last `sme` or `kge` model saved.
        k: How many tails to return.

    Returns:
        A row for each `tail`, with its `score`, whether the graph has the triple (`known`), and its `split` if so.

    Raises:
        UnknownWordError: If the model has no vector for the head. The message says why.
        KgembedError: If the model lacks the relation, or does not record its graph's edges.
    """
    loaded = store.load_model(_last_link_model() if model is None else model)
    triples = triples_of(loaded)
    row = loaded.row(head)
    code = find_relation(triples, relation)
    if code is None:
        raise KgembedError(f"{loaded.name} has no relation {relation!r}; it has {_listed(triples.relations)}")
    (scores,) = LinkScorer(loaded)(np.array([row]), triples.relations[code], "tail")
    related = triples.where(triples.relation == code)
    if not (related.head == related.tail).any():
        scores[row] = NO_CANDIDATE
    best = np.argsort(-scores, kind="stable")
    best = best[scores[best] != NO_CANDIDATE][: max(k, 0)]
    split_of = _first_splits(related.where(related.head == row))
    return [
        {
            "tail": loaded.keys[tail],
            "score": float(scores[tail]),
            "known": tail in split_of,
            "split": split_of.get(tail),
        }
        for tail in best.tolist()
    ]


class LinkScorer:
    """Scores every node as the missing end of triples, for `predict` and `evaluate.links` alike.

    A relation that the model has parameters for is scored by the model's own interaction, and any other by cosine.
    A node's cosine with itself is always 1 and says nothing, so by cosine the given node gets `NO_CANDIDATE`.
    """

    def __init__(self, model: Model) -> None:
        self._vectors = model.vectors
        self._trained = None
        if "relations" in model.parameters:
            from kgembed.methods.neural.trained import TrainedScorer  # cosines need not wait for torch

            self._trained = TrainedScorer(model)
        else:
            note(f"{model.name} has no relation parameters, so links are scored by cosine")

    def __call__(self, given: Ints, relation: str, wanted: End) -> Floats:
        """Return a score for each node as the `wanted` end, with a row for each of the `given` other ends."""
        if self._trained is not None and relation in self._trained.relations:
            return self._trained(given, relation, wanted)
        cosines = self._vectors.unit[given] @ self._vectors.unit.T
        cosines[np.arange(len(given)), given] = NO_CANDIDATE
        return cosines


def triples_of(model: Model) -> Edges:
    """Return the edges that a model records, in all splits.

    Raises:
        KgembedError: If it records none.
    """
    if model.triples is None:
        raise KgembedError(
            f"{model.name} does not record its graph's edges; train a model with {option('holdout', 0.05)}"
        )
    return model.triples


def find_relation(triples: Edges, name: str) -> int | None:
    """Return the code of a relation as typed, or else in another case or with other underscores, or else None."""
    if name in triples.relations:
        return triples.relations.index(name)
    alike = [code for code, known in enumerate(triples.relations) if _plain(known) == _plain(name)]
    return alike[0] if len(alike) == 1 else None


def _first_splits(edges: Edges) -> dict[int, str]:
    """The split of each tail. Of a triple that is in two splits, the first is named."""
    split_of: dict[int, str] = {}
    for split, tail in sorted(zip(edges.split.tolist(), edges.tail.tolist(), strict=True)):
        split_of.setdefault(tail, SPLITS[split])
    return split_of


def _last_link_model() -> str:
    names = [name for name in store.saved_names() if store.summary(name).get("method") in ("sme", "kge")]
    if not names:
        train = for_caller("run `kgembed train kge`", 'train one with `db.train("kge")`')
        raise KgembedError(f"no saved model has relation parameters; {train}, or name another with {option('model')}")
    name = max(names, key=lambda name: store.model_path(name).stat().st_mtime_ns)
    note(f"Using the model {name}")
    return name


def _plain(relation: str) -> str:
    return relation.lower().replace(" ", "_").strip("_")


def _listed(names: tuple[str, ...]) -> str:
    listed = ", ".join(names[:_LISTED_RELATIONS])
    more = len(names) - _LISTED_RELATIONS
    return f"{listed} and {more:,} more" if more > 0 else listed
