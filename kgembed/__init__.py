"""Word and node embeddings from lexical graphs, stored and queried in Neo4j."""

from typing import TYPE_CHECKING

from kgembed.errors import KgembedError
from kgembed.support.lazy import on_first_use

if TYPE_CHECKING:
    from kgembed import evaluate, study
    from kgembed.graph import Graph
    from kgembed.methods import train
    from kgembed.methods.neural.pykeen_sme import SME, SMEInteraction
    from kgembed.methods.prediction import predict
    from kgembed.model import Model
    from kgembed.store import load_model
    from kgembed.vectors import Vectors
    from kgembed.workflows.database import Database, connect
    from kgembed.workflows.demo import demo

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
    "Database": "workflows.database",
    "Graph": "graph",
    "Model": "model",
    "SME": "methods.neural.pykeen_sme",
    "SMEInteraction": "methods.neural.pykeen_sme",
    "Vectors": "vectors",
    "connect": "workflows.database",
    "demo": "workflows.demo",
    "evaluate": "evaluate",
    "load_model": "store",
    "predict": "methods.prediction",
    "study": "study",
    "train": "methods",
}
__getattr__ = on_first_use(__name__, _MODULES)
