"""The trainer's settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from kgembed.methods.settings import BaseSettings, setting

TUNED = "[default: tuned]"

type Ladders = Mapping[str, Sequence[float]]  # the values to try for some fields of a `Recipe`, in order


@dataclass(frozen=True, kw_only=True)
class TrainerSettings(BaseSettings):
    """The settings that `sme` and `kge` share. Those of a `Recipe` are None if they are left to be chosen."""

    minutes: float | None = setting(
        None, "The work to plan for, in minutes of two cores. [default: by the graph's size]", low=0.01, high=1e5
    )
    tune: bool | None = setting(None, "Choose settings on validation edges. [default: yes, but not for sme on words]")
    paths: bool | None = setting(None, "Predict from paths and popularity too. [default: if tuned]")
    epochs: int | None = setting(None, f"Passes over the triples. {TUNED}", low=1)
    batch_size: int = setting(1024, "Triples, or questions, in each step.", low=1, high=2**16)
    negatives: int | None = setting(None, f"Random nodes that an answer is set against. {TUNED}", low=1, high=2**16)
    share_negatives: bool = setting(True, "Draw the negatives once for a whole batch.")
    negative_power: float | None = setting(None, "Draw negatives by their degree to this power. [default: 0]", high=1)
    weight_power: float = setting(0.5, "A triple counts as its weight to this power.", high=1)
    loss: str = setting("softmax", "What training lowers.", choices=("softmax", "margin"))
    scale: float | None = setting(None, f"Scores are multiplied by this in the softmax. {TUNED}", low=1e-3, high=1e3)
    margin: float = setting(1.0, "The lead over a negative that the margin loss asks for.", high=1e3)
    optimiser: str = setting("adagrad", "Adagrad's rates fall to zero by the end.", choices=("adagrad", "sgd"))
    rate: float | None = setting(None, f"Learning rate of the nodes' vectors. {TUNED}", low=1e-9, high=1e3)
    relation_rate: float | None = setting(None, f"Learning rate of the relations and any matrices. {TUNED}", high=1e3)
    warm_up: int = setting(0, "Epochs over which the rates and the penalty rise to their full size.")
    penalty: float | None = setting(None, f"Weight of the N3 regulariser. {TUNED}", high=1e3)
    unit_length: bool = setting(False, "Keep the nodes' vectors at length 1.")
    device: str = setting("auto", "auto is CUDA where there is one.", choices=("auto", "cpu", "cuda"))

    def step_memory(self, nodes: int) -> int:
        """Return the bytes of a step's scores and negatives, with their gradients."""
        negatives = min(self.negatives or (1024 if self.share_negatives else 128), 2 * nodes)
        return 32 * negatives * (self.batch_size + self.dim * (1 if self.share_negatives else self.batch_size))

    def usable(self, ladders: Ladders) -> Ladders:
        """Return the ladders that are worth climbing with this loss and these negatives."""
        useless = {"scale": self.loss == "margin", "negatives": not self.share_negatives}
        return {name: ladder for name, ladder in ladders.items() if not useless.get(name)}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A value for each setting that can be tuned."""

    epochs: int
    negatives: int
    scale: float
    rate: float
    relation_rate: float
    penalty: float = 0.0
    relation_loss: float = 0.0


def default[T](name: str, value: T) -> T:
    """Return the trainer's setting of this name, with a method's own default."""
    metadata: Any = next(spec.metadata for spec in fields(TrainerSettings) if spec.name == name)
    return field(default=value, metadata=metadata)
