"""Ways to turn a `Graph` into a `Model`.

A method is a module with a frozen dataclass `Settings` and a function `train(graph, settings)`. It may have
`PRESETS`, a mapping from a preset's name to the settings that it changes.
"""

from __future__ import annotations

import time
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from kgembed.errors import KgembedError, check_choice
from kgembed.methods.settings import BaseSettings, build_settings
from kgembed.provenance import checksum_of

if TYPE_CHECKING:
    from kgembed.graph import Graph
    from kgembed.model import Model

METHODS = {
    "fuse": "the best word vectors: a wordnet's pointers and definitions, with SWOW if it is loaded",
    "mf": "factorise the Katz index",
    "rw": "skip-gram on random walks",
    "sme": "Semantic Matching Energy, linear or bilinear",
    "kge": "one of PyKEEN's interactions, such as TransE or ComplEx",
    "random": "random vectors, as a baseline",
}


def method_module(method: str) -> ModuleType:
    check_choice("method", method, list(METHODS))
    return import_module(f"kgembed.methods.{method}")


def train(graph: Graph, method: str = "fuse", **options: Any) -> Model:
    """Train a model. It needs no database, and saves nothing.

    The options are `name`, `preset`, `threads`, `dim`, `seed` and the fields of the method's `Settings`.
    """
    return Job.of(graph, method, **options).run()


@dataclass(frozen=True)
class Job:
    """A model that has been asked for. Its name and fingerprint are known before any training."""

    graph: Graph
    method: str
    settings: BaseSettings
    name: str
    threads: int | None

    @classmethod
    def of(
        cls,
        graph: Graph,
        method: str,
        *,
        name: str | None = None,
        preset: str | None = None,
        threads: int | None = None,
        **options: Any,
    ) -> Job:
        settings = build_settings(method_module(method), preset, options)
        if threads is not None and threads < 1:
            raise KgembedError("--threads must be at least 1")
        if not graph.size:
            raise KgembedError("the selection holds no nodes; loosen it")
        stem = getattr(settings, "interaction", method) if method == "kge" else method
        source = graph.sources[0].name if graph.sources else "wordnet"
        return cls(graph, method, settings, name or (stem if source == "wordnet" else f"{stem}_{source}"), threads)

    @property
    def fingerprint(self) -> str:
        origin = [[asdict(source) for source in self.graph.sources], asdict(self.graph.selection)]
        return checksum_of([self.method, asdict(self.settings), self.graph.checksum, origin])

    def run(self) -> Model:
        from kgembed.lexicon import Lexicon
        from kgembed.methods.resources import check_memory, thread_limit

        graph = self.graph
        check_memory(len(graph.nodes), self.settings.dim)
        started = time.perf_counter()
        with thread_limit(self.threads):
            model: Model = method_module(self.method).train(graph.training(), self.settings)
        return replace(
            model,
            name=self.name,
            method=self.method,
            settings=asdict(self.settings),
            sources=graph.sources,
            selection=graph.selection,
            fingerprint=self.fingerprint,
            lexicon=Lexicon.of(graph) if graph.is_wordnet else None,
            seconds=time.perf_counter() - started,
        )
