"""Word and node embeddings from lexical graphs, stored and queried in Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgembed.errors import KgembedError

if TYPE_CHECKING:
    from kgembed import evaluate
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
    "train",
]

# Imported on first use, so that a command loads only the libraries that it needs.
_MODULES = {
    "Database": "db.database",
    "Graph": "graph",
    "Model": "model",
    "SME": "methods.neural.pykeen_sme",
    "SMEInteraction": "methods.neural.pykeen_sme",
    "Vectors": "vectors",
    "connect": "db.database",
    "demo": "tour",
    "load_model": "store",
    "predict": "prediction",
    "train": "methods",
}


def __getattr__(name: str) -> Any:
    if name == "evaluate":
        return import_module("kgembed.evaluate")
    if name in _MODULES:
        return getattr(import_module(f"kgembed.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'kgembed' has no attribute {name!r}")
