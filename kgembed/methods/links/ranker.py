"""A small network that weighs the evidence for each candidate, fitted on validation edges.

A candidate's logit is linear in its features, plus the output of two hidden layers. Each step has offsets of its own
for both parts. A softmax over the shortlist, and over a logit of 0 for "none of these", gives the probabilities.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kgembed.methods.links.evidence import LOG_SCALE
from kgembed.methods.neural.torch_threads import torch_workers
from kgembed.numerics.arrays import Array, Floats, Ints

_FOLDS = 4
_HIDDEN = 32
_BATCH = 128
_RATE = 0.01
_MOST_EPOCHS = 40
_CHECKS = 10  # how often a network is scored on its fold
_PRIOR = {"first": 1.0, "second": 1.0, "output": 1.0, "step_linear": 2.0, "step_bias": 2.0}  # precisions
_NEVER = -1e4

type Weights = Mapping[str, Tensor]


class Examples(NamedTuple):
    """Questions with one right answer each.

    Attributes:
        step: Each question's step.
        features: Those of its shortlist.
        is_open: Marks the candidates that may be the answer.
        answer: The answer's place in the shortlist, or the shortlist's length if it is not there.
    """

    step: Ints
    features: Floats
    is_open: Array
    answer: Ints


class Ranker:
    """The mean logit of several networks. Each of `arrays` holds one kind of weight for all of them."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = dict(arrays)
        count = len(arrays["linear"])
        self._networks = [{name: torch.tensor(each[at]) for name, each in arrays.items()} for at in range(count)]

    @classmethod
    def of(cls, networks: list[Weights]) -> Ranker:
        """Return the ranker of these networks."""
        return cls({name: np.stack([each[name].numpy() for each in networks]) for name in networks[0]})

    def __call__(self, step: int, features: Floats, is_open: Array) -> Floats:
        """Return the log-probability of each candidate, and in a last column that of none of them."""
        inputs = (torch.full((len(features),), step), torch.from_numpy(features), torch.from_numpy(is_open))
        logits = torch.stack([_logits(weights, *inputs) for weights in self._networks])
        found: Floats = logits.mean(0).log_softmax(1).numpy()
        return found


def untrained_ranker(steps: int, features: int) -> Ranker:
    """Return the ranker that fitting starts from, which takes the geometric mean of embedding and paths."""
    return Ranker.of([_first_weights(steps, features, np.random.default_rng(0))])


def fit_ranker(examples: Examples, groups: Ints, steps: int, most_updates: int, seed: int) -> tuple[Ranker, Floats]:
    """Fit a network to all but each fold of the examples in turn, and stop it where it does best on that fold.

    Args:
        examples: What to learn from.
        groups: A number from 0 up for each example. Those with the same number fall in one fold.
        steps: Twice the number of relations.
        most_updates: Of each network.
        seed: With the other arguments, it decides the result.

    Returns:
        The ranker, and each example's reciprocal rank by the network that was not fitted to it.
    """
    tensors = [torch.from_numpy(column) for column in examples]
    folds = np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % _FOLDS
    reciprocal_ranks = np.zeros(len(groups), np.float32)

    def fit(fold: int) -> Weights:
        random, unseen = np.random.default_rng([seed, fold]), np.flatnonzero(folds == fold)
        weights = _first_weights(steps, examples.features.shape[2], random)
        weights = _fitted(weights, tensors, np.flatnonzero(folds != fold), unseen, most_updates, random)
        logits, answer = _logits_of(weights, tensors, unseen), tensors[3][unseen, None]
        ranks = (logits[:, :-1] >= logits.gather(1, answer)).sum(1).clamp_min(1)
        reciprocal_ranks[unseen] = ((answer[:, 0] < logits.shape[1] - 1) / ranks).numpy()
        return weights

    with torch_workers(_FOLDS) as parallel_map:
        return Ranker.of(list(parallel_map(fit, range(_FOLDS)))), reciprocal_ranks


@torch.enable_grad()
def _fitted(
    weights: Weights, examples: list[Tensor], seen: Ints, unseen: Ints, most_updates: int, random: np.random.Generator
) -> Weights:
    updates = min(most_updates, _MOST_EPOCHS * math.ceil(len(seen) / _BATCH))
    optimiser = _Adam(weights)
    best, lowest = weights, math.inf
    for update in range(updates + 1):
        if (updates - update) % math.ceil(updates / _CHECKS) == 0:
            loss = torch.nn.functional.cross_entropy(_logits_of(weights, examples, unseen), examples[3][unseen])
            if loss < lowest:
                best, lowest = weights, float(loss)
        rows = random.choice(seen, min(_BATCH, len(seen)), replace=False)
        leaves = {name: value.detach().requires_grad_() for name, value in weights.items()}
        loss = torch.nn.functional.cross_entropy(_logits_of(leaves, examples, rows), examples[3][rows])
        slopes = dict(zip(leaves, torch.autograd.grad(loss, list(leaves.values())), strict=True))
        for name, precision in _PRIOR.items():
            slopes[name] = slopes[name] + precision / len(seen) * weights[name]
        weights = optimiser.moved(weights, slopes, _RATE * (1 - update / (updates + 1)))
    return best


class _Adam:
    """Kingma and Ba's (2015) steps. `torch.optim` takes seconds to load its compiler when it is first used."""

    def __init__(self, weights: Weights) -> None:
        self.means = {name: torch.zeros_like(value) for name, value in weights.items()}
        self.squares = {name: torch.zeros_like(value) for name, value in weights.items()}
        self.count = 0

    def moved(self, weights: Weights, slopes: Weights, rate: float) -> Weights:
        self.count += 1
        rate *= math.sqrt(1 - 0.99**self.count) / (1 - 0.9**self.count)
        moved = {}
        for name, slope in slopes.items():
            mean, square = self.means[name].lerp_(slope, 0.1), self.squares[name].lerp_(slope.square(), 0.01)
            moved[name] = weights[name].addcdiv(mean, square.sqrt() + 1e-6, value=-rate)
        return moved


def _first_weights(steps: int, features: int, random: np.random.Generator) -> Weights:
    linear = np.zeros(features)
    linear[:2] = LOG_SCALE / 2
    arrays = {
        "linear": linear,
        "bias": np.full(1, 3.0),
        "first": random.standard_normal((features, _HIDDEN)) / math.sqrt(features),
        "first_bias": np.zeros(_HIDDEN),
        "second": random.standard_normal((_HIDDEN, _HIDDEN)) / math.sqrt(_HIDDEN),
        "second_bias": np.zeros(_HIDDEN),
        "output": np.zeros(_HIDDEN),
        "step_linear": np.zeros((steps, features)),
        "step_bias": np.zeros((steps, _HIDDEN)),
    }
    return {name: torch.tensor(array, dtype=torch.float32) for name, array in arrays.items()}


def _logits_of(weights: Weights, examples: list[Tensor], rows: Ints) -> Tensor:
    blocks = torch.from_numpy(rows).split(_BATCH)
    return torch.cat([_logits(weights, *(each.index_select(0, block) for each in examples[:3])) for block in blocks])


def _logits(weights: Weights, step: Tensor, features: Tensor, is_open: Tensor) -> Tensor:
    linear = weights["linear"] + weights["step_linear"].index_select(0, step)
    first_bias = weights["first_bias"] + weights["step_bias"].index_select(0, step)
    hidden = (features @ weights["first"] + first_bias[:, None]).relu_()
    hidden = (hidden @ weights["second"] + weights["second_bias"]).relu_()
    logits = (features * linear[:, None]).sum(-1) + hidden @ weights["output"] + weights["bias"]
    return torch.nn.functional.pad(logits.masked_fill(~is_open, _NEVER), (0, 1))
