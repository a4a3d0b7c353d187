"""The classifier over frozen word vectors of Salawa (2019), as jiant runs it without a sentence encoder."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel

from kgembed.evaluate.common.statistics import Statistic
from kgembed.numerics.arrays import Array, Floats, Ints, ranges

BATCH = 32
RATE = 3e-4
CLIP = 5.0  # the largest norm of a gradient
INPUT_DROPOUT = 0.2
MAX_EPOCHS = 30
MAX_STEPS = 12_000
STEPS_PER_CHECK = 1000
PATIENCE = 4  # checks without a gain, after which training stops
STEPS_PER_AVERAGE = 5
HELD_OUT_SHARE = 0.1
MAX_HELD_OUT = 3000


@dataclass(frozen=True, eq=False)
class Sentences:
    """`tokens` are rows of the word vectors. `starts` and `lengths` have a column for each sentence of an example."""

    tokens: Ints
    starts: Ints
    lengths: Ints

    def batch(self, rows: Ints) -> tuple[Tensor, Tensor]:
        """Return these examples' tokens with no padding, and where each sentence starts among them."""
        lengths = self.lengths[rows].ravel()
        tokens = self.tokens[ranges(self.starts[rows].ravel(), lengths)]
        return torch.from_numpy(tokens), torch.from_numpy(np.cumsum(lengths) - lengths)


class Classifier(nn.Module):
    """Project each word, pool by maximum, and classify. A pair is [u, v, |u - v|, u * v]."""

    def __init__(self, dim: int, classes: int, *, pairs: bool, small: bool) -> None:
        super().__init__()
        width, dropout = (128, 0.4) if small else (256, 0.2)
        self.pairs = pairs
        self.project = nn.Linear(dim, width)
        hidden = nn.Linear(4 * width if pairs else width, width)
        self.head = nn.Sequential(
            hidden, nn.Tanh(), nn.LayerNorm(width), nn.Dropout(dropout), nn.Linear(width, classes)
        )

    def forward(self, words: Tensor, starts: Tensor) -> Tensor:
        """Return each example's logits, from its tokens' vectors and the starts of its sentences."""
        pooled = functional.embedding_bag(torch.arange(len(words)), self.project(words), starts, mode="max")
        if self.pairs:
            first, second = pooled[::2], pooled[1::2]
            pooled = torch.cat([first, second, (first - second).abs(), first * second], dim=1)
        logits: Tensor = self.head(pooled)
        return logits


def train_and_predict(
    vectors: Floats, train: Sentences, labels: Ints, test: Sentences, metric: Statistic, *, small: bool, seed: int
) -> Ints:
    """Train a classifier and return its classes for the test examples.

    Args:
        vectors: The frozen vector of each token.
        train: The training examples. A part of them is held out, to decide when to stop.
        labels: Their classes.
        test: The examples to classify.
        metric: What is measured on the held-out part.
        small: Whether to use the narrower classifier, with more dropout.
        seed: The seed of the weights, the batches and the dropout.
    """
    random, table, targets = np.random.default_rng(seed), torch.from_numpy(vectors), torch.from_numpy(labels)
    held_out = int(np.clip(HELD_OUT_SHARE * len(labels), 1, MAX_HELD_OUT))
    checked, learnt = np.split(random.permutation(len(labels)), [held_out])
    with _repeatable(seed):
        network = Classifier(vectors.shape[1], int(labels.max()) + 1, pairs=train.starts.shape[1] == 2, small=small)
        optimiser = torch.optim.Adam(network.parameters(), RATE, amsgrad=True, fused=True)
        batches = _batches(learnt, random)
        steps = min(STEPS_PER_CHECK, math.ceil(len(learnt) / BATCH))
        best: nn.Module = network
        best_score, best_check = -np.inf, 0
        for check in range(min(MAX_EPOCHS, MAX_STEPS // steps)):
            # What is checked is the mean of the weights since the last check. The last batch alone moves a score
            # by more than most models differ.
            averaged = AveragedModel(network)
            for step in range(steps):
                rows = next(batches)
                tokens, starts = train.batch(rows)
                loss = functional.cross_entropy(network(_dropped(table[tokens], random), starts), targets[rows])
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), CLIP, foreach=True)
                optimiser.step()
                if step % STEPS_PER_AVERAGE == 0:
                    averaged.update_parameters(network)
            score = float(metric(np.column_stack([labels[checked], _predict(averaged, table, train, checked)])))
            if score > best_score:
                best_score, best_check, best = score, check, averaged
            if check - best_check >= PATIENCE:
                break
        return _predict(best, table, test, np.arange(len(test.starts)))


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """Seeded and on one thread, which batches this small cannot outgrow. The caller's torch is left as it was."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def _batches(rows: Ints, random: np.random.Generator) -> Iterator[Ints]:
    while True:
        yield from np.split(random.permutation(rows), range(BATCH, len(rows), BATCH))


def _dropped(words: Tensor, random: np.random.Generator) -> Tensor:
    """Dropout, with numpy's random bits: torch's would take as long as the rest of the step."""
    draws = random.bit_generator.random_raw(math.ceil(words.numel() / 4)).view(np.uint16)[: words.numel()]
    kept: Array = (draws >= round(INPUT_DROPOUT * 2**16)) * np.float32(1 / (1 - INPUT_DROPOUT))
    return words * torch.from_numpy(kept).view(words.shape)


def _predict(network: nn.Module, table: Tensor, sentences: Sentences, rows: Ints) -> Ints:
    network.eval()
    with torch.no_grad():
        batches = map(sentences.batch, np.split(rows, range(256, len(rows), 256)))
        return np.asarray(
            torch.cat([network(table[tokens], starts).argmax(dim=1) for tokens, starts in batches]).numpy()
        )
