"""Ways to turn a `Graph` into a `Model`.

A method is a module with a frozen dataclass `Settings` and a function `train(graph, settings)`. It may have
`PRESETS`, a mapping from a preset's name to the settings that it changes; `defaults_for(options)`, where the
defaults of some settings depend on others; and `memory(graph, settings)`, the bytes that it needs beside its vectors.
"""

import time
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from kgembed.errors import KgembedError, check_choice
from kgembed.methods.settings import BaseSettings, build_settings
from kgembed.support.provenance import checksum_of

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
    """Train a model. It needs no database, and saves no model.

    The options are `name`, `preset`, `threads`, `dim`, `seed`, `holdout` and the fields of the method's `Settings`.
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
        from kgembed.methods.holdout import hold_out
        from kgembed.methods.resources import check_room, thread_limit
        from kgembed.methods.uses import word_uses

        graph, method = self.graph, method_module(self.method)
        own = method.memory(graph, self.settings) if hasattr(method, "memory") else 0
        check_room(graph.size, self.settings.dim, len(graph.edges), own)
        started = time.perf_counter()
        share, seed = self.settings.holdout, self.settings.seed
        training, triples = hold_out(graph, share, seed) if share else (graph.training(), None)
        with thread_limit(self.threads):
            model: Model = method.train(training, self.settings)
        # Word triples are many, and are kept only where there is a use for them.
        if triples is None and (model.parameters or graph.kind == "entity" or graph.edges.split.any()):
            triples = graph.triples()
        return replace(
            model,
            triples=triples,
            name=self.name,
            method=self.method,
            settings=asdict(self.settings),
            sources=graph.sources,
            selection=graph.selection,
            fingerprint=self.fingerprint,
            lexicon=graph.lexicon if graph.is_wordnet else None,
            seconds=time.perf_counter() - started,
            uses=word_uses(training, model.keys),
        )
