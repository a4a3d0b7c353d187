"""Random unit vectors: the thesis' baseline, which knows nothing of the edges."""

from dataclasses import dataclass

import numpy as np

from kgembed.graph import Graph
from kgembed.methods.settings import BaseSettings
from kgembed.model import Model
from kgembed.numerics.arrays import unit_rows
from kgembed.vectors import Vectors

PRESETS: dict[str, dict[str, object]] = {"thesis": {}}


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
    pass


def train(graph: Graph, settings: Settings) -> Model:
    matrix = np.random.default_rng(settings.seed).standard_normal((graph.size, settings.dim), np.float32)
    return Model({graph.kind: Vectors(graph.keys, unit_rows(matrix))})
