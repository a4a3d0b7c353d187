"""The triples that a model is scored on: its own held-out split, or those in a file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError, option
from kgembed.methods.links.ranks import is_among
from kgembed.methods.links.scoring import find_relation, triples_of
from kgembed.model import Model
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.source import read_source
from kgembed.support.progress import note


@dataclass(frozen=True)
class TripleSet:
    """Triples that a model has not seen.

    Attributes:
        name: The split's name, or the file's.
        covered: The triples that the model can score, in its own rows and relation codes.
        uncovered: How many more there are, for which it lacks a node or the relation.
    """

    name: str
    covered: Edges
    uncovered: int


def own_split(model: Model, split: str) -> TripleSet:
    """Return a split of the model's own graph. Triples that have lost an end to a cut, or to being unplaced, count.

    Raises:
        KgembedError: If the graph has no such split, or the model was trained on all of it.
    """
    triples = triples_of(model)
    lost = model.selection.cut_triples or (0, 0, 0)
    sizes = np.bincount(triples.split, minlength=len(SPLITS)) + lost
    code = SPLITS.index(split)
    if sizes[code]:
        return _without_training(TripleSet(split, triples.where(triples.split == code), lost[code]), triples)
    if held_out := [name for name, size in zip(SPLITS[1:], sizes[1:], strict=True) if size]:
        raise KgembedError(f"{model.name} has no {split} split; pass {option('split', held_out[0])}")
    raise KgembedError(
        f"{model.name} was trained on all of its edges, so none can be scored; train with {option('holdout', 0.05)}"
    )


def read_triple_set(model: Model, path: Path, split: str) -> TripleSet:
    """Return the distinct triples of a file or folder; if it has splits, those of `split`.

    Raises:
        KgembedError: If the model can score none of them, or was trained on them all.
    """
    triples, table = triples_of(model), read_source("triples", path).triples
    has_splits = any(name != "train" for name in table["split"])
    rows = zip(table["head"], table["relation"], table["tail"], table["split"], strict=True)
    named = {(head, relation, tail) for head, relation, tail, its_split in rows if its_split == split or not has_splits}
    code_of = {name: find_relation(triples, name) for name in set(table["relation"])}
    numbered = [
        (model.find(head, base_forms=False), code_of[relation], model.find(tail, base_forms=False))
        for head, relation, tail in named
    ]
    covered = [triple for triple in numbered if None not in triple]
    if not covered:
        raise KgembedError(f"{path} has no {split} triple whose head, relation and tail {model.name} knows")
    heads, codes, tails = np.unique(np.array(covered, np.int32), axis=0).T
    edges = Edges.named(heads, [triples.relations[code] for code in codes], tails)
    edges = replace(edges, relation=codes, relations=triples.relations)
    return _without_training(TripleSet(path.stem, edges, len(numbered) - len(covered)), triples)


def _without_training(found: TripleSet, triples: Edges) -> TripleSet:
    training, asked = triples.where(triples.split == SPLITS.index("train")), found.covered
    is_seen = is_among(asked, training)
    if not is_seen.any():
        return found
    if is_seen.all():
        raise KgembedError(
            f"the model was trained on every triple of {found.name}; score it on triples that it has not seen"
        )
    note(f"{found.name}: left out {is_seen.sum():,} of {len(asked):,} triples, which the model was trained on")
    return replace(found, covered=asked.where(~is_seen))
