"""Semantic Matching Energy: a triple scores g_left(head, relation) . g_right(tail, relation)."""

from dataclasses import dataclass

from kgembed.graph import Graph
from kgembed.methods.neural.settings import TrainerSettings, default
from kgembed.methods.settings import setting
from kgembed.model import Model

EPOCHS = 3
PRESETS: dict[str, dict[str, object]] = {
    "thesis": {
        "loss": "margin",
        "negatives": 1,
        "share_negatives": False,
        "negative_power": 0.0,
        "weight_power": 0.0,
        "optimiser": "sgd",
        "rate": 0.01,
        "relation_rate": 0.01,
        "unit_length": True,
    }
}


@dataclass(frozen=True, kw_only=True)
class Settings(TrainerSettings):
    """What can be chosen about sme."""

    bilinear: bool = setting(False, "Give each relation a matrix, from a three-way tensor, in place of an offset.")
    relation_dim: int | None = setting(
        None, "Length of a relation's vector. [default: --dim; at most 8 if bilinear]", low=1, high=4096
    )
    batch_size: int = default("batch_size", 2048)
    negatives: int = default("negatives", 128)
    scale: float = default("scale", 10.0)
    negative_power: float = default("negative_power", 0.75)
    relation_rate: float = default("relation_rate", 0.0002)
    unit_length: bool = default("unit_length", True)


def memory(graph: Graph, settings: Settings) -> int:
    """Return the bytes of one step, and of the bilinear form's tensors."""
    tensors = 32 * (settings.relation_dim or 0) * settings.dim**2 if settings.bilinear else 0
    return settings.step_memory(graph.size) + tensors


def train(graph: Graph, settings: Settings) -> Model:
    """Return vectors for nodes and relations, by Semantic Matching Energy (Bordes et al. 2014).

    In the linear form each side is `g(e, r) = e W1 + r W2 + b`, and in the bilinear form `e (W x r) + b`.

    Raises:
        KgembedError: If the graph has no edges, or training diverges.
    """
    from kgembed.methods.neural.trainer import Trainer  # torch takes seconds to import

    return Trainer(graph, settings, EPOCHS).run()
