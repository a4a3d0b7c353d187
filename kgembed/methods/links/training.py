"""The whole of `train kge` and `train sme`: choose a recipe, train it, learn paths, and weigh the two together."""

import math
from dataclasses import asdict, replace
from typing import Any

from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.methods.links import budget
from kgembed.methods.links.combination import fit_weighing
from kgembed.methods.links.evidence import Evidence
from kgembed.methods.links.rule_learning import learn_rules
from kgembed.methods.links.tuning import Search
from kgembed.methods.links.validation import Validation, no_validation, validation_for
from kgembed.methods.neural.settings import Ladders, Recipe, TrainerSettings
from kgembed.methods.neural.trained import TrainedScorer
from kgembed.methods.neural.trainer import Embedding, Trainer
from kgembed.model import Model
from kgembed.numerics.arrays import Array, with_prefix
from kgembed.numerics.edges import SPLITS
from kgembed.support.progress import note, progress
from kgembed.vectors import Vectors

# Shares of the work. The vectors get the rest.
_FOR_RULES, _FOR_WEIGHING = 0.14, 0.14
_FOR_TAKING_BACK = 0.25  # of the vectors' part
_FEWEST_STEPS = 100
_NAMES_SHOWN = 5


def train_for_links(
    graph: Graph, settings: TrainerSettings, trainer: type[Trainer[Any]], start: Recipe, ladders: Ladders
) -> Model:
    """Return a model whose `settings` hold the values that were chosen.

    Args:
        graph: The graph, with its training and validation edges.
        settings: The method's settings, in which `tune` and `paths` are decided.
        trainer: The kind of run.
        start: The recipe for whatever is neither given nor tuned. A small graph gets more epochs.
        ladders: The values to try for each setting that is not given. The regulariser comes first.

    Raises:
        KgembedError: If the graph has no edges, or training diverges.
    """
    return _Training(graph, settings, trainer, start, ladders).run()


class _Training:
    def __init__(
        self, graph: Graph, settings: TrainerSettings, trainer: type[Trainer[Any]], start: Recipe, ladders: Ladders
    ) -> None:
        self.graph, self.settings, self.trainer = graph, settings, trainer
        triples = graph.triples()
        self.triples = triples.where((triples.split == SPLITS.index("train")) & (triples.weight > 0)).merged()
        if not len(self.triples):
            raise KgembedError("the selection has no edges to train on; loosen it")
        self.validation: Validation = no_validation(self.triples)
        if settings.tune or settings.paths:
            own = triples.where(triples.split == SPLITS.index("valid"))
            whole_pairs = settings.holdout > 0  # as the test edges were held out
            self.validation = validation_for(self.triples, own, graph.size, settings.seed, whole_pairs=whole_pairs)

        given = {name: value for name, value in asdict(settings).items() if value is not None and hasattr(start, name)}
        self.start = replace(start, **given)
        self.ladders = {name: ladder for name, ladder in ladders.items() if name not in given}
        if "negatives" in self.ladders:  # once all nodes are negatives, more change nothing
            most = max(start.negatives, 2 * graph.size)
            self.ladders["negatives"] = [count for count in self.ladders["negatives"] if count <= most]
        self.seconds = budget.planned_seconds(len(self.triples), settings)
        for_vectors = self.seconds * (1 - _FOR_RULES - _FOR_WEIGHING if settings.paths else 1)
        self.taking_back_seconds = for_vectors * _FOR_TAKING_BACK if self.validation.is_set_aside else 0
        self.search_seconds = for_vectors - self.taking_back_seconds
        self.search: Search | None = None
        self.finished: Trainer[Any] | None = None

    def run(self) -> Model:
        try:
            trainer, embedding = self._embedding()
            weights = self._paths(embedding, trainer.recipe) if self.settings.paths else {}
            if self.validation.is_set_aside:
                embedding = self._taken_back(embedding, trainer.recipe)
        except KeyboardInterrupt:
            if self.finished:
                self.finished.save_finished()
            elif self.search and self.search.best and self.search.best.embedding:
                self.search.best.trainer.save_finished()
            raise
        if self.search:
            self.search.journal.remove()
        chosen = {name: value for name, value in asdict(trainer.recipe).items() if hasattr(self.settings, name)}
        spaces = {self.graph.kind: Vectors(self.graph.keys, embedding.nodes)}
        return Model(spaces, embedding.parameters | weights, settings=asdict(self.settings) | chosen)

    def _trainer_for(self, recipe: Recipe) -> Trainer[Any]:
        return self.trainer(self.validation.training, self.graph.size, self.settings, recipe)

    def _embedding(self) -> tuple[Trainer[Any], Embedding]:
        """The best run on the validation's training edges."""
        best = None
        with progress("Training", self.search_seconds) as advance:
            if self.settings.tune and len(self.validation.asked):
                self.search = Search(
                    self._trainer_for, self.validation, self.start, self.ladders, self.search_seconds, advance
                )
                best = self.search.run()
            if best:
                trainer, embedding = best.trainer, best.embedding or best.trainer.run()
            else:
                trainer = self._trainer_for(replace(self.start, epochs=self.settings.epochs or self._usual_epochs()))
                embedding = trainer.run(lambda seconds: advance(seconds * self.search_seconds / trainer.seconds()))
        self.finished = trainer
        if self.search and best:
            chosen = ", ".join(option(name, getattr(trainer.recipe, name)) for name in (*self.ladders, "epochs"))
            note(f"Chose {chosen} in {len(self.search.tried)} runs; the vectors alone have MRR {best.score:.3f}")
        elif self.settings.tune:
            cause = f"it would need more {option('minutes')}" if self.search else "the graph has too few edges to spare"
            note(f"Nothing was tuned, as {cause}; trained with {option('epochs', trainer.recipe.epochs)}")
        return trainer, embedding

    def _usual_epochs(self) -> int:
        trainer = self._trainer_for(self.start)
        usual = max(self.start.epochs, math.ceil(_FEWEST_STEPS / trainer.batches.per_epoch))
        return max(1, min(usual, round(self.search_seconds / trainer.epoch_seconds())))

    def _paths(self, embedding: Embedding, recipe: Recipe) -> dict[str, Array]:
        """The parameters of the rules, and of their weighing with the embedding."""
        training, seed = self.validation.training, self.settings.seed
        with progress("Learning paths", 1) as advance:
            looks = self.seconds * _FOR_RULES * budget.LOOKS_PER_SECOND
            rules = learn_rules(training, self.graph.size, looks, seed, advance)
        with progress("Weighing paths and vectors"):
            scorer, names = TrainedScorer(asdict(self.settings), *embedding), self.graph.nodes["name"].tolist()
            evidence = Evidence(scorer, recipe.scale, training, rules, names[: self.graph.size])
            weighing, summary = fit_weighing(evidence, self.validation, self.seconds * _FOR_WEIGHING, seed)
        if summary:
            note(summary)
        if popular := [name for name, is_so in zip(training.relations, weighing.by_popularity, strict=True) if is_so]:
            shown = ", ".join(popular[:_NAMES_SHOWN]) + (", ..." if len(popular) > _NAMES_SHOWN else "")
            note(f"Nothing clearly beat popularity for {shown}, so the model predicts the most popular nodes there")
        return with_prefix("rules", rules.arrays) | weighing.to_arrays()

    def _taken_back(self, embedding: Embedding, recipe: Recipe) -> Embedding:
        """The recipe on all edges. If there is no time for all of it, a shorter run carries on from the embedding."""
        trainer = self.trainer(self.triples, self.graph.size, self.settings, recipe)
        epochs = max(1, round(self.taking_back_seconds / trainer.epoch_seconds()))
        if epochs < recipe.epochs and not self.settings.epochs:
            trainer = self.trainer(self.triples, self.graph.size, self.settings, replace(recipe, epochs=epochs))
            trainer.start_from(embedding)
        with progress(f"Taking back the {len(self.validation.asked):,} edges set aside", trainer.seconds()) as advance:
            return trainer.run(advance)
