"""One of PyKEEN's interactions, trained to predict links.

rotate and transe have defaults of their own: --unit-length --scale 12 --rate 0.1 --relation-rate 0.1 --penalty 0
--warm-up 0.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from kgembed.graph import Graph
from kgembed.methods.neural.settings import TrainerSettings, default
from kgembed.methods.settings import setting
from kgembed.model import Model

EPOCHS = 50
INTERACTIONS = ("complex", "distmult", "hole", "rotate", "transe")
_FOR_DISTANCES = {"unit_length": True, "scale": 12.0, "rate": 0.1, "relation_rate": 0.1, "penalty": 0.0, "warm_up": 0}


@dataclass(frozen=True, kw_only=True)
class Settings(TrainerSettings):
    """What can be chosen about kge."""

    interaction: str = setting("complex", "How a triple is scored.", choices=INTERACTIONS)
    negatives: int = default("negatives", 64)
    rate: float = default("rate", 0.8)
    relation_rate: float = default("relation_rate", 0.8)
    warm_up: int = default("warm_up", 8)
    penalty: float = default("penalty", 0.2)


def defaults_for(options: Mapping[str, object]) -> Mapping[str, object]:
    """Return the defaults that differ for the chosen interaction."""
    return _FOR_DISTANCES if options.get("interaction") in ("rotate", "transe") else {}


def memory(graph: Graph, settings: Settings) -> int:
    """Return the bytes of one step."""
    return settings.step_memory(graph.size)


def train(graph: Graph, settings: Settings) -> Model:
    """Return vectors for nodes and relations, trained so that true triples outscore sampled false ones.

    The default is ComplEx (Trouillon et al. 2016), whose score is `Re(sum(h * r * conj(t)))`, with the N3 penalty
    (Lacroix et al. 2018).

    Raises:
        KgembedError: If the graph has no edges, or training diverges.
    """
    from kgembed.methods.neural.trainer import Trainer  # torch takes seconds to import

    return Trainer(graph, settings, EPOCHS).run()
