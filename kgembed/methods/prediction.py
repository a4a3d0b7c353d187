"""Listing the likeliest ends of a relation, or the likeliest missing edges. Neither needs the database."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from kgembed import store
from kgembed.errors import KgembedError, for_caller, option
from kgembed.labels import qualified_key
from kgembed.methods.links.missing import missing_edges
from kgembed.methods.links.ranks import NO_CANDIDATE
from kgembed.methods.links.scoring import LinkScorer, find_relation, triples_of
from kgembed.model import Model
from kgembed.numerics.edges import SPLITS, Edges, End, other_end
from kgembed.support.files import StrPath
from kgembed.support.progress import note

_LISTED_RELATIONS = 30


def predict(
    head: str | None = None,
    relation: str | None = None,
    model: Model | StrPath | None = None,
    k: int = 10,
    *,
    tail: str | None = None,
    new: bool = False,
    all: bool = False,
) -> list[dict[str, Any]]:
    """Return the likeliest tails of a head, or heads of a tail, or missing edges of the whole graph, best first.

    An answer has a label that the relation joins to the given node's, and closes no cycle in a hierarchy that has
    none. The given node is no answer, unless the model has learnt the relation and the graph has self-loops in it.

    Args:
        head: A node's key or name. A word may be in any case or inflection.
        relation: A relation's name. Its case and any underscores at its ends do not matter.
        model: A model, or the name or path of a saved one. By default it is the last `sme` or `kge` model saved.
        k: How many rows to return.
        tail: In place of `head`, the node whose heads are wanted.
        new: Whether to leave out the edges that the graph has.
        all: In place of `head`, whether to list new edges of any node: those of `relation`, or of every relation.

    Returns:
        A row for each `tail`, or `head`, with its `score`, whether the graph has the triple (`known`), and its `split`
        if so. Where nodes have them, it has a `label` and a `name`. With `all`, a row has the `head`, `relation`,
        `tail` and `score`, and any `head_name` and `tail_name`. A model with paths adds the strongest as the
        `reason`, and its scores are probabilities.

    Raises:
        UnknownWordError: If the model has no vector for the node. The message says why.
        KgembedError: If not exactly one of `head`, `tail` and `all` is given, if the model lacks the relation or does
            not record its graph's edges, or if the relation never has a node of that label at that end.
    """
    given = head if tail is None else tail
    if (head is not None) + (tail is not None) + all != 1 or (relation is None and not all):
        forms = "HEAD RELATION, or --tail TAIL RELATION, or --all [RELATION]"
        raise KgembedError(f"give {for_caller(forms, 'a `relation` with either `head` or `tail`, or all=True')}")
    loaded = store.load_model(_last_link_model() if model is None else model)
    relations = list(triples_of(loaded).relations) if relation is None else [_relation(loaded, relation)]
    scorer = _scorer_of(loaded)
    if given is None:
        return _missing(scorer, relations, max(k, 0))
    return _ends(scorer, given, relations[0], "tail" if tail is None else "head", max(k, 0), new=new)


@lru_cache(maxsize=1)
def _scorer_of(model: Model) -> LinkScorer:
    """Sorting a model's edges takes far longer than one question, and a program often asks many."""
    return LinkScorer(model)


def _ends(scorer: LinkScorer, name: str, relation: str, wanted: End, k: int, *, new: bool) -> list[dict[str, Any]]:
    model, given = scorer.model, _given_row(scorer, name, relation, wanted)
    (scores,) = scorer(np.array([given]), relation, wanted)
    related = scorer.triples.where(scorer.triples.of_type([relation]))
    split_of = _first_splits(related.where(getattr(related, other_end(wanted)) == given), wanted)
    if not (related.head == related.tail).any():
        scores[given] = NO_CANDIDATE
    if new:
        scores[list(split_of)] = NO_CANDIDATE
    # A model of release 0.2.0, which has no such checksum, is promised the same list for the same question.
    checks_cycles = model.graph_checksum or new or wanted == "head"
    if checks_cycles and (hierarchy := scorer.hierarchies.of(relation)):
        scores[list(hierarchy.beyond(given, other_end(wanted)))] = NO_CANDIDATE

    best = np.argsort(-scores, kind="stable")
    rows = []
    for answer in best[scores[best] != NO_CANDIDATE][:k].tolist():
        row: dict[str, Any] = {wanted: model.keys[answer]}
        if len(scorer.labels) > 1:
            row["label"] = scorer.labels[scorer.label_of[answer]]
        if model.names:
            row["name"] = model.names.get(model.keys[answer])
        row |= {"score": float(scores[answer]), "known": answer in split_of, "split": split_of.get(answer)}
        if scorer.gives_probabilities(relation):
            head, tail = (given, answer) if wanted == "tail" else (answer, given)
            row |= {"score": math.exp(min(row["score"], 0)), "reason": _reason(scorer, head, relation, tail)}
        rows.append(row)
    return rows


def _missing(scorer: LinkScorer, relations: list[str], k: int) -> list[dict[str, Any]]:
    model, rows = scorer.model, []
    for edge in missing_edges(scorer, relations, k):
        head, tail = model.keys[edge.head], model.keys[edge.tail]
        row: dict[str, Any] = {"head": head, "relation": edge.relation, "tail": tail, "score": edge.score}
        if model.names:
            row |= {"head_name": model.names.get(head), "tail_name": model.names.get(tail)}
        if scorer.gives_probabilities(edge.relation):
            row["reason"] = _reason(scorer, edge.head, edge.relation, edge.tail)
        rows.append(row)
    return rows


def _reason(scorer: LinkScorer, head: int, relation: str, tail: int) -> str | None:
    """The strongest path, written as `a -likes-> b <-likes- c`."""
    if scorer.goes_by_popularity(relation):
        return "popularity"

    def shown(node: int) -> str:
        key = scorer.model.keys[node]
        return scorer.model.names.get(key, key)

    steps = [
        f"-{name}-> {shown(node)}" if end == "tail" else f"<-{name}- {shown(node)}"
        for name, end, node in scorer.strongest_path(head, relation, tail)
    ]
    return " ".join([shown(head), *steps]) if steps else None


def _given_row(scorer: LinkScorer, name: str, relation: str, wanted: End) -> int:
    """The node's row. A key that several labels have means the one that can be at this end of the relation."""
    model, end = scorer.model, other_end(wanted)
    fitting = [scorer.labels[code] for code in np.flatnonzero(scorer.joined_labels(relation, wanted).any(axis=1))]
    keys = [key for label in fitting if (key := qualified_key(label, name)) in model.key_to_index]
    row = model.row(keys[0] if len(scorer.labels) > 1 and len(keys) == 1 else name)
    if (label := scorer.labels[scorer.label_of[row]]) not in fitting:
        other_way = option("tail", name) if end == "head" else for_caller("HEAD RELATION", "`head`")
        raise KgembedError(
            f"{model.keys[row]} has the label {label}, and the {end}s of {relation} have {' or '.join(fitting)}; "
            f"if it is the {wanted}, ask with {other_way}"
        )
    return row


def _relation(model: Model, name: str) -> str:
    triples = triples_of(model)
    if (code := find_relation(triples, name)) is not None:
        return triples.relations[code]
    listed, more = ", ".join(triples.relations[:_LISTED_RELATIONS]), len(triples.relations) - _LISTED_RELATIONS
    if more > 0:
        listed += f" and {more:,} more"
    raise KgembedError(f"{model.name} has no relation {name!r}; it has {listed}")


def _first_splits(edges: Edges, end: End) -> dict[int, str]:
    """The split of each node at this end. Of a triple that is in two splits, the first is named."""
    split_of: dict[int, str] = {}
    for split, node in sorted(zip(edges.split.tolist(), getattr(edges, end).tolist(), strict=True)):
        split_of.setdefault(node, SPLITS[split])
    return split_of


def _last_link_model() -> str:
    names = [name for name in store.saved_names() if store.summary(name).get("method") in ("sme", "kge")]
    if not names:
        train = for_caller("run `kgembed train kge`", 'train one with `db.train("kge")`')
        raise KgembedError(f"no saved model has relation parameters; {train}, or name another with {option('model')}")
    name = max(names, key=lambda name: store.model_path(name).stat().st_mtime_ns)
    note(f"Using the model {name}")
    return name
