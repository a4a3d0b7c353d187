"""ComplEx in PyKEEN's own training loops, with the recipe of Lacroix et al. (2018) and kgembed's starting weights."""

from contextlib import suppress

import numpy as np
import torch
from pykeen.models import ERModel
from pykeen.training import LCWATrainingLoop, SLCWATrainingLoop
from pykeen.training.callbacks import TrainingCallback
from pykeen.triples import CoreTriplesFactory

COMPLEX_DIM = 150
N3_WEIGHT = 0.02
RATE = 0.1
# Each loop with its batch size and options: a softmax over all nodes, and one over sampled negatives.
LOOPS = {
    "LCWA": (LCWATrainingLoop, 512, {}),
    "sLCWA": (SLCWATrainingLoop, 2048, {"negative_sampler_kwargs": {"num_negs_per_pos": 8}}),
}


class OutOfTimeError(Exception):
    pass


class Snapshots(TrainingCallback):
    """Copies the weights each time that the training time has doubled. Setting up is not counted."""

    def __init__(self, seconds, clock):
        super().__init__()
        self.due, self.clock = [seconds / 2**halvings for halvings in range(7)], clock
        self.started, self.taken = None, []

    def pre_batch(self, **_):
        self.started = self.started or self.clock()

    def post_batch(self, *_, **__):
        if (elapsed := self.clock() - self.started) >= self.due[-1]:
            tables = (self.model.entity_representations[0], self.model.relation_representations[0])
            self.taken.append((elapsed, *(next(table.parameters()).detach().cpu().numpy().copy() for table in tables)))
            self.due.pop()
        if not self.due:
            raise OutOfTimeError


def noise(empty):
    return 0.3 * torch.randn_like(empty) / (2 * COMPLEX_DIM) ** 0.5


def signs(empty):
    """Real, and the same for a relation and its inverse, which PyKEEN numbers one after the other."""
    real = torch.randn_like(empty[0::2]).sign() * torch.tensor([0.3, 0.0])
    return real.repeat_interleave(2, dim=0)


def train(graph, loop, seconds, device, clock):
    """Return snapshots of the seconds so far, the nodes' vectors and the relations'."""
    edges = graph.training().edges
    mapped = torch.tensor(np.stack(edges.columns[:3], axis=1)).long()
    factory = CoreTriplesFactory(mapped, graph.size, len(edges.relations), create_inverse_triples=True)
    table = {"shape": COMPLEX_DIM, "dtype": torch.cfloat}
    table |= {"regularizer": "powersum", "regularizer_kwargs": {"weight": N3_WEIGHT, "p": 3.0}}
    model = ERModel(
        triples_factory=factory,
        interaction="complex",
        entity_representations_kwargs=table | {"initializer": noise},
        relation_representations_kwargs=table | {"initializer": signs},
        loss="crossentropy",
        random_seed=0,
    ).to(device)
    kind, batch_size, options = LOOPS[loop]
    options = options | {"optimizer": "Adagrad", "optimizer_kwargs": {"lr": RATE}}
    trainer = kind(model=model, triples_factory=factory, automatic_memory_optimization=False, **options)
    snapshots = Snapshots(seconds, clock)
    with suppress(OutOfTimeError):
        trainer.train(factory, 100_000, batch_size, callbacks=snapshots, use_tqdm=False, pin_memory=False)
    return snapshots.taken
