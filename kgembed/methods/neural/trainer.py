"""The loop that every run shares: parameters, the learning rates' schedule, checkpoints and Ctrl-C."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from kgembed.errors import KgembedError, option
from kgembed.methods.neural.checkpoints import Checkpoint, deferred_interrupt
from kgembed.methods.neural.embedding_tables import EmbeddingTable
from kgembed.methods.neural.scorers import scorer_for
from kgembed.methods.neural.settings import Recipe, TrainerSettings
from kgembed.methods.neural.torch_threads import torch_workers
from kgembed.numerics.arrays import Array, Floats, unit_rows
from kgembed.numerics.edges import Edges
from kgembed.numerics.threads import thread_count
from kgembed.support.progress import Advance, note
from kgembed.support.provenance import checksum_of

_COLDEST_RATE = 0.1  # the share of the rates at which a warm-up starts
_CHECKPOINT_SECONDS = 300


class Embedding(NamedTuple):
    """What a run has learnt: a vector for each node, and the `parameters` of a `Model`."""

    nodes: Floats
    parameters: dict[str, Array]


class DivergedError(KgembedError):
    """Training has reached numbers that are not finite."""

    def __init__(self) -> None:
        super().__init__(f"training diverged; lower {option('rate')} and {option('relation_rate')}")


class Epochs[Batch](Protocol):
    """The batches of a run, which follow from the seed and the step's number alone."""

    per_epoch: int

    def epoch(self, number: int, start: int = 0) -> Iterator[Batch]:
        """Yield the batches of one epoch from the step `start` on."""


class Trainer[Batch]:
    """One run with fixed settings. A subclass says what a batch is, and takes the step for one.

    Args:
        triples: The edges to learn, all with some weight.
        nodes: The number of nodes.
        settings: The method's settings.
        recipe: The values of those that can be tuned.

    Raises:
        KgembedError: If the device is not there.
    """

    batches: Epochs[Batch]
    relation_tables: tuple[str, ...] = ("relations",)  # the parameters that have a row for each relation

    def __init__(self, triples: Edges, nodes: int, settings: TrainerSettings, recipe: Recipe) -> None:
        self.triples, self.nodes, self.settings, self.recipe = triples, nodes, settings, recipe
        self.device = _device(settings.device)
        self.scorer = scorer_for(asdict(settings)).to(self.device)
        self.threads = thread_count() if self.device.type == "cpu" else 1

    @property
    def steps(self) -> int:
        """The number of steps in the run."""
        return self.recipe.epochs * self.batches.per_epoch

    def epoch_seconds(self) -> float:
        """Return the work of one epoch, in the unit of `links.budget`."""
        raise NotImplementedError

    def seconds(self) -> float:
        """Return the work of the whole run."""
        return self.recipe.epochs * self.epoch_seconds()

    def run(self, advance: Advance = lambda seconds: None) -> Embedding:
        """Train to the end, from the checkpoint if there is one. Ctrl-C leaves a checkpoint.

        Args:
            advance: Called with the work that has just been done.

        Raises:
            KgembedError: If training diverges or runs out of memory.
        """
        step_seconds = self.seconds() / self.steps
        workers = torch_workers(self.threads)
        with workers as self._map, _repeatable(self.device), _memory_errors(), deferred_interrupt() as interrupt:
            done, saved_at = self._resume(), time.monotonic()
            advance(done * step_seconds)
            for batch in self._batches_from(done):
                self._step(batch, done)
                done += 1
                advance(step_seconds)
                if interrupt.is_set() or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    self.checkpoint.save(done, self._state())
                    saved_at = time.monotonic()
                if interrupt.is_set():
                    note(f"Stopped at step {done:,} of {self.steps:,}; the same training continues from there")
                    raise KeyboardInterrupt
        self.checkpoint.remove()
        return self.embedding()

    def embedding(self) -> Embedding:
        """Return the vectors as they stand. On the CPU they share the trainer's memory.

        Raises:
            DivergedError: If they are not finite.
        """
        parameters = {name: value.cpu().numpy() for name, value in self.scorer.state_dict().items()}
        relations = np.split(self.tables["relations"].values.cpu().numpy(), len(self.relation_tables))
        parameters |= dict(zip(self.relation_tables, relations, strict=True))
        nodes = self.tables["nodes"].values.cpu().numpy()
        if not all(np.isfinite(array).all() for array in (nodes, *parameters.values())):
            raise DivergedError
        return Embedding(nodes, parameters | {"relation_names": np.array(self.triples.relations)})

    def save_finished(self) -> None:
        """Leave a checkpoint at the end of the run, so that the same run has nothing left to do."""
        self.checkpoint.save(self.steps, self._state())

    def start_from(self, embedding: Embedding) -> None:
        """Begin where another run on the same nodes and relations has ended."""
        relations = np.vstack([embedding.parameters[name] for name in self.relation_tables])
        arrays = embedding.parameters | {"nodes": embedding.nodes, "relations": relations}
        for name, table in self.tables.items():
            table.values.copy_(torch.from_numpy(arrays[name]).view_as(table.values))

    @cached_property
    def checkpoint(self) -> Checkpoint:
        """The file of this run's state."""
        key = [self.nodes, asdict(self.settings) | {"device": None}, asdict(self.recipe)]
        return Checkpoint(checksum_of([key, self.triples.relations]), *self.triples.columns)

    @cached_property
    def tables(self) -> dict[str, EmbeddingTable]:
        """The nodes' vectors, the relations' and the interaction's own weights."""
        settings, adagrad = self.settings, self.settings.optimiser == "adagrad"
        random = np.random.default_rng(settings.seed)
        nodes = unit_rows(random.standard_normal((self.nodes, settings.dim), np.float32))
        noise = random.standard_normal((len(self.triples.relations), self.scorer.relation_width), np.float32)
        nodes, relations = self._first_values(nodes, self.scorer.initial_relations(torch.from_numpy(noise)))
        weights = {name: value.detach().view(-1, value.shape[-1]) for name, value in self.scorer.named_parameters()}
        return {
            "nodes": EmbeddingTable(self._tensor(nodes), adagrad=adagrad, unit_length=settings.unit_length),
            "relations": EmbeddingTable(relations.to(self.device), adagrad=adagrad),
            **{name: EmbeddingTable(values, adagrad=adagrad) for name, values in weights.items()},
        }

    def _first_values(self, nodes: Floats, relations: Tensor) -> tuple[Floats, Tensor]:
        """The tables to start from, given unit vectors for the nodes and the interaction's own for the relations."""
        return nodes, relations

    def _step(self, batch: Batch, done: int) -> None:
        raise NotImplementedError

    def _schedule(self, done: int, triples_in_batch: float) -> tuple[float, float, float]:
        """The nodes' rate, the relations' rate and the penalty after this many steps."""
        recipe, warm_steps = self.recipe, self.settings.warm_up * self.batches.per_epoch
        warmth = (done / warm_steps) ** 2 if done < warm_steps else 1
        pace = _COLDEST_RATE + (1 - _COLDEST_RATE) * warmth
        if self.settings.optimiser == "adagrad":
            if done >= warm_steps:
                pace = (self.steps - done) / (self.steps - warm_steps)
            relation_pace = pace
        else:  # every triple of the batch adds to a relation's gradient, and only a few to a node's
            relation_pace = pace / triples_in_batch
        return pace * recipe.rate, relation_pace * recipe.relation_rate, warmth * recipe.penalty

    def _check(self, value: Tensor) -> None:
        if not value.isfinite():
            self.checkpoint.remove()
            raise DivergedError

    def _batches_from(self, step: int) -> Iterator[Batch]:
        first, start = divmod(step, self.batches.per_epoch)
        for epoch in range(first, self.recipe.epochs):
            yield from self.batches.epoch(epoch, start if epoch == first else 0)

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _tensors(self) -> Mapping[str, Tensor]:
        parts = ("values", "squares")
        return {f"{name}/{part}": getattr(table, part) for name, table in self.tables.items() for part in parts}

    def _state(self) -> dict[str, Array]:
        return {name: tensor.cpu().numpy() for name, tensor in self._tensors().items()}

    def _resume(self) -> int:
        done, state = self.checkpoint.load(self._state())
        if done:
            note(f"Continuing from step {done:,} of {self.steps:,}")
            for name, tensor in self._tensors().items():
                tensor.copy_(torch.from_numpy(state[name]))
        return done


def _device(name: str) -> torch.device:
    has_cuda = name != "cpu" and torch.cuda.is_available()
    if name == "cuda" and not has_cuda:
        raise KgembedError(f"torch finds no CUDA device; pass {option('device', 'cpu')}, or install torch's CUDA build")
    return torch.device("cuda" if has_cuda else "cpu")


@contextmanager
def _repeatable(device: torch.device) -> Iterator[None]:
    """By default CUDA adds up the gradients of a row in whatever order they come."""
    if device.type != "cuda" or torch.are_deterministic_algorithms_enabled():
        yield
        return
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)


@contextmanager
def _memory_errors() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not (isinstance(error, torch.cuda.OutOfMemoryError) or "allocate memory" in str(error)):
            raise
        way_out = f"lower {option('batch_size')}, {option('negatives')} or {option('dim')}"
        raise KgembedError(f"out of memory; {way_out}") from error
