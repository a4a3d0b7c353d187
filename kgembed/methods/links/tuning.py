"""Choosing a recipe by the filtered MRR of short runs on validation edges.

Each open setting has a ladder of values. The search climbs one ladder after another while the score rises. It then
trains the best recipe for longer and climbs the first ladder, the regulariser's, again, until longer runs stop helping
or the work is spent.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from kgembed.methods.links.budget import ranking_seconds
from kgembed.methods.links.ranks import filtered_ranks
from kgembed.methods.links.validation import Validation
from kgembed.methods.neural.checkpoints import Checkpoint
from kgembed.methods.neural.settings import Ladders, Recipe
from kgembed.methods.neural.torch_threads import torch_workers
from kgembed.methods.neural.trained import TrainedScorer
from kgembed.methods.neural.trainer import DivergedError, Embedding, Trainer
from kgembed.numerics.threads import thread_count
from kgembed.support.progress import Advance
from kgembed.support.provenance import checksum_of

_TRIAL_SHARE = 1 / 16  # of the work, for one short run
_SEARCH_SHARE = 0.5  # for all the short runs
_FEWEST_EPOCHS = 2  # a shorter run tells nothing
_ENOUGH_EPOCHS, _ENOUGH_STEPS = 20, 80  # a short run need not have more of both
_GROWTH = 4
_LONGER_ROUNDS = 2
_LEAST_GAIN = 0.002  # in MRR; less may be chance
_MOST_TRIALS = 64
_MOST_ASKED = 2000


@dataclass
class Trial:
    """A run and its validation MRR. One that an interrupted search had scored has no `embedding` until it is run."""

    trainer: Trainer[Any]
    score: float
    embedding: Embedding | None = None


class Search:
    """The search for one graph's recipe.

    Args:
        trainer_for: Returns a run on the validation's training edges.
        validation: The edges.
        start: The recipe to start from. Its epochs count only if they are fixed, or if there is no search.
        ladders: The values that each open setting may take, among which is that of `start`.
        seconds: The work that all runs together may take.
        advance: Called with the work that has just been done.
    """

    def __init__(
        self,
        trainer_for: Callable[[Recipe], Trainer[Any]],
        validation: Validation,
        start: Recipe,
        ladders: Ladders,
        seconds: float,
        advance: Advance,
    ) -> None:
        self.trainer_for, self.ladders, self.seconds, self.advance = trainer_for, ladders, seconds, advance
        self.first = first = trainer_for(start)
        self.nodes, self.settings = first.nodes, first.settings
        per_triple = ranking_seconds(self.nodes, self.settings.dim)
        self.asked = validation.sample(min(_MOST_ASKED, seconds * _TRIAL_SHARE / 8 / per_triple))
        self.known, self.scoring_seconds = validation.known(), len(self.asked) * per_triple
        self.spent, self.tried = 0.0, dict[Recipe, float]()
        self.best: Trial | None = None
        # The trials follow from their scores, so those are all that an interrupted search has to keep.
        key = checksum_of([first.checkpoint.path.name, dict(ladders), seconds])
        self.journal = Checkpoint(key, *self.asked.columns)
        self.recorded, state = self.journal.load({"scores": np.zeros(_MOST_TRIALS)})
        self.scores = state["scores"]

    def run(self) -> Trial | None:
        """Return the best trial, or None if the work does not allow short runs that tell anything.

        Raises:
            KgembedError: If every run diverges.
        """
        epochs = self._short_epochs()
        if epochs < min(_FEWEST_EPOCHS, self.settings.epochs or _FEWEST_EPOCHS):
            return None
        short = self._try(replace(self.first.recipe, epochs=epochs))
        for name in self.ladders:
            short = self._climb(short, name, self.seconds * _SEARCH_SHARE)
        recipe = short
        for _ in range(_LONGER_ROUNDS):
            if not (longer := self._longer(recipe)):
                break
            before, recipe = self.tried[recipe], self._try(longer)
            for name in list(self.ladders)[:1]:
                recipe = self._climb(recipe, name, self.seconds)
            if self.tried[recipe] < before + _LEAST_GAIN:
                break
        if self.best is None:
            self.journal.remove()
            raise DivergedError
        return self.best

    def _short_epochs(self) -> int:
        enough = max(_ENOUGH_EPOCHS, math.ceil(_ENOUGH_STEPS / self.first.batches.per_epoch))
        return min(self.settings.epochs or enough, enough, self._epochs_in(self.seconds * _TRIAL_SHARE, self.first))

    def _longer(self, recipe: Recipe) -> Recipe | None:
        """The recipe with more epochs. The last run that there is room for gets all that is left."""
        if self.settings.epochs:
            if recipe.epochs == self.settings.epochs:
                return None
            self.best = None  # however good a shorter run was, it is not what was asked for
            return replace(recipe, epochs=self.settings.epochs)
        room = self._epochs_in(self.seconds - self.spent - self.scoring_seconds, self.trainer_for(recipe))
        epochs = _GROWTH * recipe.epochs if room >= 2 * _GROWTH * recipe.epochs else room
        return replace(recipe, epochs=epochs) if epochs >= 1.5 * recipe.epochs else None

    def _climb(self, recipe: Recipe, name: str, limit: float) -> Recipe:
        """The best recipe up the ladder of one setting, or else down it, before `limit` has been spent."""
        ladder = self.ladders[name]
        # A very short run favours whatever learns fast, so it must gain more to speak for a long one.
        least_gain = _LEAST_GAIN * max(
            1, _ENOUGH_EPOCHS / recipe.epochs if recipe.epochs != self.settings.epochs else 1
        )
        for direction in (1, -1):
            while 0 <= (rung := ladder.index(getattr(recipe, name)) + direction) < len(ladder):
                change: Mapping[str, Any] = {name: ladder[rung]}
                other = replace(recipe, **change)
                if other in self.tried or self.spent + self._seconds_of(self.trainer_for(other)) > limit:
                    break
                if self.tried[self._try(other)] < self.tried[recipe] + least_gain:
                    break
                recipe = other
        return recipe

    def _try(self, recipe: Recipe) -> Recipe:
        trainer, number = self.trainer_for(recipe), len(self.tried)
        if number < self.recorded:
            trial = Trial(trainer, float(self.scores[number]))
            self.advance(self._seconds_of(trainer))
        else:
            trial = self._run(trainer)
            self.scores[number] = trial.score
            self.journal.save(number + 1, {"scores": self.scores})
        self.tried[recipe] = trial.score
        self.spent += self._seconds_of(trainer)
        if trial.score >= (self.best.score + _LEAST_GAIN if self.best else 0):
            if self.best:
                self.best.trainer.checkpoint.remove()
            self.best = trial
        return recipe

    def _run(self, trainer: Trainer[Any]) -> Trial:
        try:
            embedding = trainer.run(self.advance)
        except DivergedError:
            return Trial(trainer, -1.0)
        with torch_workers(thread_count()) as each:
            scorer = TrainedScorer(asdict(self.settings), *embedding)
            ranks = filtered_ranks(scorer, self.asked, self.known, self.nodes, each)
        self.advance(self.scoring_seconds)
        return Trial(trainer, float(np.mean(1 / ranks)), embedding)

    def _seconds_of(self, trainer: Trainer[Any]) -> float:
        return trainer.seconds() + self.scoring_seconds

    @staticmethod
    def _epochs_in(seconds: float, trainer: Trainer[Any]) -> int:
        return round(seconds / trainer.epoch_seconds())
