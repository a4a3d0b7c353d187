"""The trainer's settings."""

from dataclasses import dataclass, field, fields
from typing import Any

from kgembed.methods.settings import BaseSettings, setting


@dataclass(frozen=True, kw_only=True)
class TrainerSettings(BaseSettings):
    """The settings that `sme` and `kge` share."""

    epochs: int | None = setting(None, "Passes over the triples. [default: by the graph's size]", low=1)
    batch_size: int = setting(1024, "Triples in each step.", low=1, high=2**16)
    negatives: int = setting(256, "False heads, and false tails, that a triple is set against.", low=1, high=2**16)
    share_negatives: bool = setting(True, "Draw the negatives once for a whole batch.")
    negative_power: float = setting(0.0, "Draw negatives by their degree to this power.", high=1)
    weight_power: float = setting(0.5, "A triple counts as its weight to this power.", high=1)
    loss: str = setting("softmax", "What training lowers.", choices=("softmax", "margin"))
    scale: float = setting(1.0, "Scores are multiplied by this in the softmax loss.", low=1e-3, high=1e3)
    margin: float = setting(1.0, "The lead over a negative that the margin loss asks for.", high=1e3)
    optimiser: str = setting("adagrad", "Adagrad's rates fall to zero by the end.", choices=("adagrad", "sgd"))
    rate: float = setting(0.1, "Learning rate of the nodes' vectors.", low=1e-9, high=1e3)
    relation_rate: float = setting(0.1, "Learning rate of the relations' vectors and any matrices.", high=1e3)
    warm_up: int = setting(0, "Epochs over which the rates and the penalty rise to their full size.")
    penalty: float = setting(0.0, "Weight of the N3 regulariser.", high=1e3)
    unit_length: bool = setting(False, "Keep the nodes' vectors at length 1.")
    device: str = setting("auto", "auto is CUDA where there is one.", choices=("auto", "cpu", "cuda"))

    def step_memory(self, nodes: int) -> int:
        """Return the bytes of a step's scores and negatives, with their gradients."""
        negatives = min(self.negatives, 2 * nodes)
        return 32 * negatives * (self.batch_size + self.dim * (1 if self.share_negatives else self.batch_size))


def default[T](name: str, value: T) -> T:
    """Return the trainer's setting of this name, with a method's own default."""
    metadata: Any = next(spec.metadata for spec in fields(TrainerSettings) if spec.name == name)
    return field(default=value, metadata=metadata)
