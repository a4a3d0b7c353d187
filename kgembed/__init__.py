"""Word and node embeddings from lexical graphs, stored and queried in Neo4j."""

from typing import TYPE_CHECKING

from kgembed.errors import KgembedError
from kgembed.lazy import on_first_use

if TYPE_CHECKING:
    from kgembed import evaluate, study
    from kgembed.db.database import Database, connect
    from kgembed.graph import Graph
    from kgembed.methods import train
    from kgembed.methods.neural.pykeen_sme import SME, SMEInteraction
    from kgembed.model import Model
    from kgembed.prediction import predict
    from kgembed.store import load_model
    from kgembed.tour import demo
    from kgembed.vectors import Vectors

__all__ = [
    "SME",
    "Database",
    "Graph",
    "KgembedError",
    "Model",
    "SMEInteraction",
    "Vectors",
    "connect",
    "demo",
    "evaluate",
    "load_model",
    "predict",
    "study",
    "train",
]

_MODULES = {
    "Database": "db.database",
    "Graph": "graph",
    "Model": "model",
    "SME": "methods.neural.pykeen_sme",
    "SMEInteraction": "methods.neural.pykeen_sme",
    "Vectors": "vectors",
    "connect": "db.database",
    "demo": "tour",
    "evaluate": "evaluate",
    "load_model": "store",
    "predict": "prediction",
    "study": "study",
    "train": "methods",
}
__getattr__ = on_first_use(__name__, _MODULES)
