"""Random unit vectors: the thesis' baseline, which knows nothing of the edges."""

from dataclasses import dataclass

import numpy as np

from kgembed.graph import Graph
from kgembed.methods.settings import BaseSettings
from kgembed.model import Model
from kgembed.numerics.arrays import unit_rows
from kgembed.vectors import Vectors

PRESETS: dict[str, dict[str, object]] = {"thesis": {}}
NEEDS_EDGES = False


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
    """A baseline has only the settings that all methods share."""


def train(graph: Graph, settings: Settings) -> Model:
    """Return a model with a direction drawn uniformly for every main node, whether or not it has edges."""
    matrix = np.random.default_rng(settings.seed).standard_normal((graph.size, settings.dim), np.float32)
    return Model({graph.kind: Vectors(graph.keys, unit_rows(matrix))})
