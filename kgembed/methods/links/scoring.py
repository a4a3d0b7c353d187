"""Scoring every node as the missing end of a triple with a saved model, for `predict` and `evaluate.links` alike."""

from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kgembed.errors import KgembedError, option
from kgembed.labels import main_labels
from kgembed.methods.links.hierarchy import Hierarchies
from kgembed.methods.links.popularity import Popularity
from kgembed.methods.links.ranks import NO_CANDIDATE
from kgembed.model import Model
from kgembed.numerics.arrays import Array, Floats, Ints, without_prefix
from kgembed.numerics.edges import SPLITS, Edges, End, other_end
from kgembed.numerics.threads import Map, thread_count
from kgembed.support.progress import note

if TYPE_CHECKING:
    from kgembed.methods.links.combination import Weighing
    from kgembed.methods.links.evidence import Evidence
    from kgembed.methods.neural.trained import TrainedScorer


class LinkScorer:
    """Scores links by the best means that a model has for each relation.

    That is its weighing of embedding and paths, or else its own interaction, or else the cosine. A node's cosine with
    itself is always 1 and says nothing, so by cosine the given node gets `NO_CANDIDATE`. So does a node whose label
    the relation never joins to the given node's.

    Attributes:
        label_of: For each node, its label's position in `labels`.

    Raises:
        KgembedError: If the model does not record its graph's edges.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.triples, self.labels = model, triples_of(model), main_labels(model.spaces)
        self.training = self.triples.where(self.triples.split == SPLITS.index("train"))
        self.label_of = np.repeat(np.arange(len(self.labels)), [len(model.spaces[label]) for label in self.labels])
        self._trained: TrainedScorer | None = None
        self._combined: tuple[Evidence, Weighing] | None = None
        if "relations" in model.parameters:
            self._load_parameters()
        else:
            note(f"{model.name} has no relation parameters, so links are scored by cosine")

    def __call__(self, given: Ints, relation: str, wanted: End) -> Floats:
        """Return a score for each node as the `wanted` end, with a row for each of the `given` other ends."""
        if self._combined and self.has_learnt(relation):
            from kgembed.methods.links.combination import combined_scores

            scores = combined_scores(*self._combined, given, relation, wanted)
        elif self._trained and self.has_learnt(relation):
            scores = self._trained(given, relation, wanted)
        else:
            unit = self.model.vectors.unit
            scores = unit[given] @ unit.T
            scores[np.arange(len(given)), given] = NO_CANDIDATE
        return self._within_labels(scores, given, relation, wanted)

    def by_popularity(self, given: Ints, relation: str, wanted: End) -> Floats:
        """Return the baseline's scores, which rise with how often a node is that end of the relation in training."""
        return self._within_labels(self._popularity(given, relation, wanted), given, relation, wanted)

    def has_learnt(self, relation: str) -> bool:
        """Return whether the model has parameters for a relation."""
        return self._trained is not None and relation in self._trained.relations

    def gives_probabilities(self, relation: str) -> bool:
        """Return whether the relation's scores are logarithms of probabilities."""
        return self._combined is not None and self.has_learnt(relation)

    def goes_by_popularity(self, relation: str) -> bool:
        """Return whether the model predicts a relation by popularity, as nothing did better."""
        if not self._combined or not self.has_learnt(relation):
            return False
        evidence, weighing = self._combined
        return bool(weighing.by_popularity[evidence.embedding.relations[relation]])

    def joined_labels(self, relation: str, wanted: End) -> Array:
        """Return whether the relation leads from each label to each as its `wanted` end; if never seen, to all."""
        edges = self.training.where(self.training.of_type([relation]))
        is_joined = np.full((len(self.labels),) * 2, not len(edges))
        is_joined[self.label_of[getattr(edges, other_end(wanted))], self.label_of[getattr(edges, wanted)]] = True
        return is_joined

    def strongest_path(self, head: int, relation: str, tail: int) -> list[tuple[str, End, int]]:
        """Return the path that best supports a triple, or nothing.

        Each step from the head on is a relation, the end of it that the step leads to, and the node there.
        """
        if not self._combined or not self.has_learnt(relation):
            return []
        return self._combined[0].strongest_path(head, relation, tail)

    def workers(self) -> AbstractContextManager[Map]:
        """Return a context that gives the quickest `map` over blocks of questions."""
        if self._trained is None:
            return nullcontext(map)  # the one matrix product has threads of its own
        from kgembed.methods.neural.torch_threads import torch_workers

        return torch_workers(thread_count())

    @cached_property
    def hierarchies(self) -> Hierarchies:
        """The hierarchies among the model's edges, in all splits."""
        return Hierarchies(self.triples, len(self.label_of))

    @cached_property
    def _popularity(self) -> Popularity:
        return Popularity(self.training, len(self.label_of))

    def _within_labels(self, scores: Floats, given: Ints, relation: str, wanted: End) -> Floats:
        if len(self.labels) > 1:
            scores[~self.joined_labels(relation, wanted)[self.label_of[given]][:, self.label_of]] = NO_CANDIDATE
        return scores

    def _load_parameters(self) -> None:
        from kgembed.methods.neural.trained import TrainedScorer  # cosines need not wait for torch

        model = self.model
        self._trained = TrainedScorer(model.settings, model.vectors.matrix, model.parameters)
        if rules := without_prefix("rules", model.parameters):
            from kgembed.methods.links.combination import Weighing
            from kgembed.methods.links.evidence import Evidence
            from kgembed.methods.links.paths import RuleBook

            edges = self.training.coded_by(tuple(self._trained.relations))
            edges = edges.where((edges.relation >= 0) & (edges.weight > 0))
            names = [model.names.get(key, "") for key in model.keys]
            evidence = Evidence(self._trained, model.settings["scale"], edges, RuleBook(rules), names)
            self._combined = evidence, Weighing.from_arrays(model.parameters)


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


def _plain(relation: str) -> str:
    return relation.lower().replace(" ", "_").strip("_")
