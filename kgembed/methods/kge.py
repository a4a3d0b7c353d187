"""A knowledge graph embedding, trained to predict links together with the graph's paths.

Whatever is marked as tuned is chosen on the validation split, or on edges that are set aside and then taken back,
unless you give it. rotate and transe have --unit-length by default.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.methods.neural.settings import TUNED, Recipe, TrainerSettings
from kgembed.methods.settings import setting
from kgembed.model import Model

USES_VALIDATION = True
INTERACTIONS = ("complex", "distmult", "hole", "rotate", "transe")
_DISTANCES = ("rotate", "transe")

_FOR_PRODUCTS = Recipe(epochs=50, negatives=128, scale=1.0, rate=0.2, relation_rate=0.2, penalty=0.05)
_PRODUCT_LADDERS = {
    "penalty": (0.0005, 0.002, 0.006, 0.02, 0.05, 0.1, 0.2, 0.4),
    "negatives": (128, 512, 1024),
    "rate": (0.05, 0.1, 0.2, 0.4, 0.8),
    "relation_loss": (0.0, 0.25, 1.0, 4.0),
}
_FOR_DISTANCES = Recipe(epochs=50, negatives=128, scale=12.0, rate=0.1, relation_rate=0.1)
_DISTANCE_LADDERS = {
    "scale": (3.0, 6.0, 12.0, 24.0, 48.0),
    "negatives": (128, 512, 1024),
    "rate": (0.01, 0.03, 0.1, 0.3),
}


@dataclass(frozen=True, kw_only=True)
class Settings(TrainerSettings):
    """What can be chosen about kge."""

    interaction: str = setting("complex", "How a triple is scored.", choices=INTERACTIONS)
    relation_loss: float | None = setting(
        None, f"Weight of predicting the relation between two ends. {TUNED}", high=1e3
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.relation_loss and not self.can_predict_relations:
            raise KgembedError(
                f"{option('relation_loss')} needs complex, distmult or hole, with the softmax and shared negatives"
            )

    @property
    def has_reciprocals(self) -> bool:
        """Whether training asks questions of shared candidates, and does not set each triple against false ones."""
        return self.loss == "softmax" and self.share_negatives

    @property
    def can_predict_relations(self) -> bool:
        """Whether `relation_loss` can be used."""
        return self.has_reciprocals and self.interaction not in _DISTANCES


def defaults_for(options: Mapping[str, object]) -> Mapping[str, object]:
    """Return the defaults that differ for the chosen interaction."""
    return {"unit_length": True} if options.get("interaction") in _DISTANCES else {}


def memory(graph: Graph, settings: Settings) -> int:
    """Return the bytes of one step."""
    return settings.step_memory(graph.size)


def train(graph: Graph, settings: Settings) -> Model:
    """Return vectors for nodes and relations, the paths that predict each relation, and how to weigh the two.

    The default is ComplEx (Trouillon et al. 2016), whose score is `Re(sum(h * r * conj(t)))`, with reciprocal
    relations and the N3 penalty (Lacroix et al. 2018).

    Raises:
        KgembedError: If the graph has no edges, or training diverges.
    """
    from kgembed.methods.links.training import train_for_links  # torch takes seconds to import
    from kgembed.methods.neural.question_trainer import QuestionTrainer
    from kgembed.methods.neural.triple_trainer import TripleTrainer

    tune = settings.tune is not False
    settings = replace(settings, tune=tune, paths=tune if settings.paths is None else settings.paths)
    start, ladders = _FOR_PRODUCTS, dict(settings.usable(_PRODUCT_LADDERS))
    if settings.interaction in _DISTANCES:
        start, ladders = _FOR_DISTANCES, dict(settings.usable(_DISTANCE_LADDERS))
    if not settings.can_predict_relations:
        ladders.pop("relation_loss", None)
    trainer = QuestionTrainer if settings.has_reciprocals else TripleTrainer
    return train_for_links(graph, settings, trainer, start, ladders)
