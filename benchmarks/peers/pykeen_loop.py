"""ComplEx on WN18RR in PyKEEN's own training loop: pykeen_loop.py FOLDER SETUP SECONDS OUT

It writes the weights to OUT after each epoch, and prints each file's name with the training time up to then.
"""

import json
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from pykeen.models import ERModel
from pykeen.training import SLCWATrainingLoop
from pykeen.training.callbacks import TrainingCallback
from pykeen.triples import TriplesFactory

COMPLEX_DIM = 150
# Chosen on the validation split. More negatives were no faster to any MRR.
BATCH_SIZE, NEGATIVES, N3_WEIGHT = 4096, 1, 0.05


class OutOfTimeError(Exception):
    pass


class Snapshots(TrainingCallback):
    """After each epoch. The time that setting up and saving take is not counted."""

    def __init__(self, factory, seconds, out):
        super().__init__()
        self.factory, self.seconds, self.out = factory, seconds, out
        self.started = None

    def pre_batch(self, **_):
        self.started = self.started or time.perf_counter()

    def post_epoch(self, epoch, epoch_loss, **_):
        paused, path = time.perf_counter(), self.out / f"epoch{epoch}.npz"
        nodes, relations = (
            torch.view_as_real(table[0]().detach()).flatten(1).numpy()
            for table in (self.model.entity_representations, self.model.relation_representations)
        )
        names = {"keys": list(self.factory.entity_to_id), "relation_names": list(self.factory.relation_to_id)}
        np.savez(path, nodes=nodes, relations=relations, **names)
        print(json.dumps({"seconds": paused - self.started, "path": str(path)}), flush=True)
        if paused - self.started > self.seconds:
            raise OutOfTimeError
        self.started += time.perf_counter() - paused


def noise(length):
    return lambda empty: torch.randn_like(empty) * length / (2 * COMPLEX_DIM) ** 0.5


def random_signs(empty):
    """The start that our trainer gives relations, which is much better than PyKEEN's default."""
    normal = torch.randn_like(empty)
    return 0.1 * normal + normal.sign() * torch.tensor([1.0, 0.0])


# The entities' start, the relations' start and Adagrad's rate.
SETUPS = {
    "quick": (noise(1.0), random_signs, 0.05),
    "steady": (noise(0.1), random_signs, 0.1),
    "xavier": ("xavier_uniform", "xavier_uniform", 0.1),
}


def main(folder, setup, seconds, out):
    entity_start, relation_start, rate = SETUPS[setup]
    splits = {name: np.loadtxt(folder / f"{name}.txt", str) for name in ("train", "valid", "test")}
    # Entities that only the held-out splits have get vectors too, as they do in our models.
    everything = TriplesFactory.from_labeled_triples(np.vstack(list(splits.values())))
    factory = TriplesFactory.from_labeled_triples(
        splits["train"], entity_to_id=everything.entity_to_id, relation_to_id=everything.relation_to_id
    )
    table = {"shape": COMPLEX_DIM, "dtype": torch.cfloat}
    table |= {"regularizer": "powersum", "regularizer_kwargs": {"weight": N3_WEIGHT, "p": 3.0}}
    model = ERModel(
        triples_factory=factory,
        interaction="complex",
        entity_representations_kwargs=table | {"initializer": entity_start},
        relation_representations_kwargs=table | {"initializer": relation_start},
        loss="crossentropy",
        random_seed=0,
    )
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=factory,
        optimizer="Adagrad",
        optimizer_kwargs={"lr": rate},
        negative_sampler_kwargs={"num_negs_per_pos": NEGATIVES},
        automatic_memory_optimization=False,
    )
    with suppress(OutOfTimeError):
        snapshots = Snapshots(factory, seconds, out)
        loop.train(factory, 10_000, BATCH_SIZE, callbacks=snapshots, use_tqdm=False, pin_memory=False)


main(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]), Path(sys.argv[4]))
