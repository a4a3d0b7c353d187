"""Training by negative sampling: a batch shares its negatives, and only the rows it touches are updated."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor

from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.methods.neural.batches import Batch, Batches
from kgembed.methods.neural.checkpoints import Checkpoint, deferred_interrupt
from kgembed.methods.neural.embedding_tables import EmbeddingTable
from kgembed.methods.neural.losses import contrast_loss
from kgembed.methods.neural.scorers import scorer_for
from kgembed.methods.neural.settings import TrainerSettings
from kgembed.model import Model
from kgembed.numerics.arrays import Array, unit_rows
from kgembed.numerics.threads import thread_count
from kgembed.support.progress import note, progress
from kgembed.support.provenance import checksum_of
from kgembed.vectors import Vectors

_FEWEST_STEPS = 100
_COLDEST_RATE = 0.1  # the share of the rates at which a warm-up starts
_CHECKPOINT_SECONDS = 300


class Trainer:
    """One run of `sme` or `kge` on a graph.

    Args:
        graph: The graph, with only its training edges.
        settings: The method's settings.
        usual_epochs: The epochs if the settings give no number. A small graph gets more, to have enough steps.

    Raises:
        KgembedError: If the graph has no edges, or the device is not there.
    """

    def __init__(self, graph: Graph, settings: TrainerSettings, usual_epochs: int) -> None:
        triples = graph.triples()
        triples = triples.where(triples.weight > 0)
        if not len(triples):
            raise KgembedError("the selection has no edges to train on; loosen it")
        self.graph, self.settings, self.relation_names = graph, settings, triples.relations
        self.device = _device(settings.device)
        self.batches = Batches(triples, graph.size, settings)
        self.epochs = settings.epochs or max(usual_epochs, math.ceil(_FEWEST_STEPS / self.batches.per_epoch))
        self.steps = self.epochs * self.batches.per_epoch
        self.scorer = scorer_for(asdict(settings)).to(self.device)
        self.tables = self._initial_tables()
        data = [Graph(graph.nodes, triples).checksum, graph.text_checksum]
        self.checkpoint = Checkpoint(checksum_of([data, self.steps, asdict(settings) | {"device": None}]))

    def run(self, after_step: Callable[[int], None] = lambda done: None) -> Model:
        """Train to the end, from the checkpoint if there is one, and return the model. Ctrl-C leaves a checkpoint.

        Args:
            after_step: Called with the number of steps that are done.

        Raises:
            KgembedError: If training diverges or runs out of memory.
        """
        done, saved_at = self._resume(), time.monotonic()
        with _torch_resources(), deferred_interrupt() as interrupt, progress("Training", self.steps) as advance:
            advance(done)
            for batch in self._batches_from(done):
                self._step(batch, done)
                done += 1
                advance(1)
                after_step(done)
                if interrupt.is_set() or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    self.checkpoint.save(done, self._state())
                    saved_at = time.monotonic()
                if interrupt.is_set():
                    note(f"Stopped at step {done:,} of {self.steps:,}; the same training continues from there")
                    raise KeyboardInterrupt
        self.checkpoint.remove()
        return self.model()

    def model(self) -> Model:
        """Return the model as it stands. On the CPU it shares the trainer's memory."""
        parameters = {name: value.cpu().numpy() for name, value in self.scorer.state_dict().items()}
        parameters["relations"] = self.tables["relations"].values.cpu().numpy()
        entities = self.tables["nodes"].values.cpu().numpy()
        if not all(np.isfinite(array).all() for array in (entities, *parameters.values())):
            raise _diverged()
        parameters["relation_names"] = np.array(self.relation_names)
        return Model({self.graph.kind: Vectors(self.graph.keys, entities)}, parameters, settings=asdict(self.settings))

    def _initial_tables(self) -> dict[str, EmbeddingTable]:
        settings, adagrad = self.settings, self.settings.optimiser == "adagrad"
        random = np.random.default_rng(settings.seed)
        nodes = unit_rows(random.standard_normal((self.graph.size, settings.dim), np.float32))
        noise = random.standard_normal((len(self.relation_names), self.scorer.relation_width), np.float32)
        relations = self.scorer.initial_relations(torch.from_numpy(noise))
        weights = {name: value.detach().view(-1, value.shape[-1]) for name, value in self.scorer.named_parameters()}
        return {
            "nodes": EmbeddingTable(self._tensor(nodes), adagrad=adagrad, unit_length=settings.unit_length),
            "relations": EmbeddingTable(relations.to(self.device), adagrad=adagrad),
            **{name: EmbeddingTable(values, adagrad=adagrad) for name, values in weights.items()},
        }

    def _batches_from(self, step: int) -> Iterator[Batch]:
        first, start = divmod(step, self.batches.per_epoch)
        for epoch in range(first, self.epochs):
            yield from self.batches.epoch(epoch, start if epoch == first else 0)

    def _step(self, batch: Batch, done: int) -> None:
        settings, tables, weights = self.settings, self.tables, dict(self.scorer.named_parameters())
        ends = [self._tensor(end).long() for end in (batch.head, batch.tail, batch.false_heads, batch.false_tails)]
        node_rows = torch.cat([end.flatten() for end in ends])
        relation_rows, counts = self._tensor(batch.relation).long().flatten(), self._tensor(batch.weight)
        nodes, relations = tables["nodes"].take(node_rows), tables["relations"].take(relation_rows)
        loss = (self._losses(ends, nodes, relations[:, None, None]) * counts).sum()
        if not loss.isfinite():
            self.checkpoint.remove()
            raise _diverged()
        for_nodes, for_relations, *for_weights = torch.autograd.grad(loss, [nodes, relations, *weights.values()])

        warm_steps = settings.warm_up * self.batches.per_epoch
        warmth = (done / warm_steps) ** 2 if done < warm_steps else 1
        if penalty := warmth * settings.penalty:
            true_ends, gradient = slice(2 * counts.numel()), self.scorer.penalty_gradient
            for_nodes[true_ends].addcmul_(gradient(nodes[true_ends]), counts.view(-1, 1).repeat(2, 1), value=penalty)
            for_relations = for_relations.addcmul(gradient(relations), counts.sum(1), value=penalty)

        pace = _COLDEST_RATE + (1 - _COLDEST_RATE) * warmth
        if settings.optimiser == "adagrad":
            if done >= warm_steps:
                pace = (self.steps - done) / (self.steps - warm_steps)
            relation_pace = pace
        else:  # every triple of the batch adds to a relation's gradient, and only a few to a node's
            relation_pace = pace / counts.numel()
        tables["nodes"].descend(node_rows, for_nodes, pace * settings.rate)
        tables["relations"].descend(relation_rows, for_relations, relation_pace * settings.relation_rate)
        for name, for_weight in zip(weights, for_weights, strict=True):
            tables[name].descend_all(for_weight, relation_pace * settings.relation_rate)

    def _losses(self, ends: list[Tensor], nodes: Tensor, r: Tensor) -> Tensor:
        """`nodes` holds the vectors of all the `ends`, one after another."""
        head, tail, false_heads, false_tails = ends
        pieces = nodes.split([end.numel() for end in ends])
        h, t, heads, tails = (piece.view(*end.shape, -1) for piece, end in zip(pieces, ends, strict=True))
        for_head, for_tail = self.scorer.contrasts(h, r, t, heads, tails)
        is_loop = head == tail
        head_loss = contrast_loss(for_head, false_heads == head, is_loop, self.graph.size, self.settings)
        tail_loss = contrast_loss(for_tail, false_tails == tail, is_loop, self.graph.size, self.settings)
        return head_loss + tail_loss

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _tensors(self) -> dict[str, Tensor]:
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


def _diverged() -> KgembedError:
    return KgembedError(f"training diverged; lower {option('rate')} and {option('relation_rate')}")


@contextmanager
def _torch_resources() -> Iterator[None]:
    """Hold torch to the run's thread limit, with gradients on, and report a lack of memory in one line."""
    before = torch.get_num_threads()
    torch.set_num_threads(thread_count())
    try:
        with torch.enable_grad():
            yield
    except RuntimeError as error:
        if not (isinstance(error, torch.cuda.OutOfMemoryError) or "allocate memory" in str(error)):
            raise
        way_out = f"lower {option('batch_size')}, {option('negatives')} or {option('dim')}"
        raise KgembedError(f"out of memory; {way_out}") from error
    finally:
        torch.set_num_threads(before)
