"""Scoring every node as the missing end of a triple, and listing the likeliest. Neither needs the database."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kgembed import store
from kgembed.errors import KgembedError, UnknownWordError
from kgembed.model import Model
from kgembed.numerics.arrays import Floats, Ints
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.support.files import StrPath
from kgembed.support.progress import note

# From the known ends, a relation's name and the end that is wanted, to a row of scores for each known end.
LinkScores = Callable[[Ints, str, str], Floats]


def predict(head: str, relation: str, model: Model | StrPath | None = None, k: int = 10) -> list[dict[str, Any]]:
    """The `k` likeliest tails, each with its `score`, and whether the graph has it (`known`) and in which `split`.

    Without a model, the last one saved that has relation parameters is used.
    """
    loaded = store.load_model(_last_link_model() if model is None else model)
    triples = triples_of(loaded)
    row, code = loaded.find(head), find_relation(triples, relation)
    if row is None:
        raise UnknownWordError(head, loaded.keys, loaded.name or "the model")
    if code is None:
        raise KgembedError(f"{loaded.name} has no relation {relation!r}; it has {_listed(triples.relations)}")
    (scores,) = link_scores(loaded)(np.array([row]), triples.relations[code], "tail")
    related = triples.where(triples.relation == code)
    order = np.argsort(-scores, kind="stable")
    if not (related.head == related.tail).any():
        order = order[order != row]
    stated = related.where(related.head == row)
    # Of a triple that is in two splits, the first is named.
    split_of = {tail: SPLITS[split] for split, tail in sorted(zip(stated.split, stated.tail, strict=True))[::-1]}
    return [
        {
            "tail": loaded.keys[tail],
            "score": float(scores[tail]),
            "known": tail in split_of,
            "split": split_of.get(tail),
        }
        for tail in order[: max(k, 0)]
    ]


def triples_of(model: Model) -> Edges:
    if model.triples is None:
        raise KgembedError(f"{model.name} does not record its graph's edges; train a model with --holdout 0.05")
    return model.triples


def find_relation(triples: Edges, name: str) -> int | None:
    """The code of a relation as typed, or else in another case or with other underscores at its ends."""
    if name in triples.relations:
        return triples.relations.index(name)
    alike = [code for code, known in enumerate(triples.relations) if _plain(known) == _plain(name)]
    return alike[0] if len(alike) == 1 else None


def link_scores(model: Model) -> LinkScores:
    """The model's own interaction, or the cosine if it has no parameters for the relation."""

    def cosines(known: Ints, relation: str, wanted: str) -> Floats:
        return model.vectors.unit[known] @ model.vectors.unit.T

    if "relations" not in model.parameters:
        note(f"{model.name} has no relation parameters, so links are scored by cosine")
        return cosines
    from kgembed.methods.neural.trained import TrainedScorer

    trained = TrainedScorer(model)
    return lambda known, relation, wanted: (trained if relation in trained.relations else cosines)(
        known, relation, wanted
    )


def _last_link_model() -> str:
    names = [name for name in store.saved_names() if store.summary(name).get("method") in ("sme", "kge")]
    if not names:
        raise KgembedError("no saved model has relation parameters; run `kgembed train kge`, or pass --model")
    name = max(names, key=lambda name: store.model_path(name).stat().st_mtime_ns)
    note(f"Using the model {name}")
    return name


def _plain(relation: str) -> str:
    return relation.lower().replace(" ", "_").strip("_")


def _listed(names: tuple[str, ...], most: int = 30) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
