"""Semantic Matching Energy: a triple scores g_left(head, relation) . g_right(tail, relation).

On words it aims at similarity, and is tuned only with --tune. Untuned, it has --epochs 3 --negatives 128 --scale 10
--rate 0.1 --relation-rate 0.0002 --negative-power 0.75.
"""

from dataclasses import dataclass, replace

from kgembed.graph import Graph
from kgembed.labels import WORD
from kgembed.methods.neural.settings import Recipe, TrainerSettings, default
from kgembed.methods.settings import setting
from kgembed.model import Model

USES_VALIDATION = True
_FOR_SIMILARITY = Recipe(epochs=3, negatives=128, scale=10.0, rate=0.1, relation_rate=0.0002)
_NEGATIVE_POWER_FOR_SIMILARITY = 0.75
_FOR_LINKS = replace(_FOR_SIMILARITY, epochs=50, relation_rate=0.02)
_LADDERS = {
    "scale": (2.5, 5.0, 10.0, 20.0, 40.0),
    "relation_rate": (0.0002, 0.002, 0.007, 0.02, 0.06),
    "negatives": (32, 128, 512),
    "rate": (0.03, 0.1, 0.3),
}
PRESETS: dict[str, dict[str, object]] = {
    "thesis": {
        "tune": False,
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
    from kgembed.methods.links.training import train_for_links  # torch takes seconds to import
    from kgembed.methods.neural.triple_trainer import TripleTrainer

    # What predicts links best moves knowledge into the matrices, where the cosine of two words cannot see it.
    tune = graph.kind != WORD if settings.tune is None else settings.tune
    settings = replace(settings, tune=tune, paths=tune if settings.paths is None else settings.paths)
    if not tune and settings.negative_power is None:
        settings = replace(settings, negative_power=_NEGATIVE_POWER_FOR_SIMILARITY)
    start = _FOR_LINKS if tune else _FOR_SIMILARITY
    return train_for_links(graph, settings, TripleTrainer, start, settings.usable(_LADDERS))
