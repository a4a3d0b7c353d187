"""Ways to turn a `Graph` into a `Model`.

A method is a module with a frozen dataclass `Settings` and a function `train(graph, settings)`, which returns a model
with a vector for each of `graph.keys`. A zero vector says that the node could not be placed. The module may also have:

- `PRESETS`, a mapping from a preset's name to the settings that it changes;
- `defaults_for(options)`, where the defaults of some settings depend on others;
- `memory(graph, settings)`, the bytes that it needs beside its vectors;
- `NEEDS_EDGES = False`, if it can place a node that is in none of `graph.triples()`;
- `USES_VALIDATION = True`, if its graph is to keep the validation edges. What it chooses by them goes in the model's
  `settings`.
"""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Unpack

from kgembed.errors import KgembedError, check_choice, option
from kgembed.methods.options import TrainOptions
from kgembed.methods.settings import BaseSettings, build_settings
from kgembed.support.provenance import checksum_of

if TYPE_CHECKING:
    from kgembed.graph import Graph
    from kgembed.methods.joining.partners import Partner
    from kgembed.model import Model
    from kgembed.support.files import StrPath

METHODS = {
    "fuse": "the best vectors for any graph: its edges, text and features; for a wordnet also SWOW, if it is loaded",
    "mf": "factorise the Katz index",
    "rw": "skip-gram on random walks",
    "sme": "Semantic Matching Energy, linear or bilinear",
    "kge": "link prediction: ComplEx or another interaction, tuned and weighed with paths",
    "random": "random vectors, as a baseline",
}


def method_module(method: str) -> ModuleType:
    """Return the module of one of `METHODS`.

    Raises:
        KgembedError: If there is no such method.
    """
    check_choice("method", method, list(METHODS))
    return import_module(f"kgembed.methods.{method}")


def train(graph: Graph, method: str = "fuse", **options: Unpack[TrainOptions]) -> Model:
    """Train a model. This needs no database, and saves nothing.

    Args:
        graph: The graph to learn from. Its test edges are not used, and only `sme` and `kge` tune on validation edges.
        method: One of `METHODS`.
        **options: `name`, `preset`, `threads`, and the fields of the method's `Settings`, such as `dim` and `seed`.
            `with_` joins a sentence encoder, by its name or folder, or word vectors, as a model, a name or a file.

    Returns:
        The model. The nodes that the method could not place have no vector, and are listed in its `unplaced`.

    Raises:
        KgembedError: If the method lacks an option, a value is out of range, the graph has nothing to learn from,
            or the run would not fit in memory.
    """
    return Job.of(graph, method, **options).run()


@dataclass(frozen=True, kw_only=True)
class Job:
    """A model that has been asked for, of a graph or of a corpus. What identifies it is known before any training.

    Attributes:
        name: The model's name.
        method: The method's name.
        settings: The method's settings.
        fingerprint: The same for the same structure, sources and settings.
        build: Does the training. It returns a model that has its `sources` and `selection`.
        text_checksum: The same for the same text, names and features.
        threads: How many threads training may use, if not all.
    """

    name: str
    method: str
    settings: BaseSettings
    fingerprint: str
    build: Callable[[], Model]
    text_checksum: str = ""
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.threads is not None and not (isinstance(self.threads, int) and self.threads >= 1):
            raise KgembedError(f"{option('threads')} must be at least 1, not {self.threads!r}")

    @classmethod
    def of(
        cls,
        graph: Graph,
        method: str,
        *,
        name: str | None = None,
        preset: str | None = None,
        threads: int | None = None,
        with_: Model | StrPath | None = None,
        **options: Any,
    ) -> Job:
        """Return the job of training on a graph. The arguments are those of `train`.

        Raises:
            KgembedError: If an option is wrong, or the graph has no nodes.
        """
        from kgembed.methods.pipeline import train_on_graph

        module = method_module(method)
        settings = build_settings(module, preset, options)
        if not graph.size:
            raise KgembedError("the selection holds no nodes; loosen it")
        partner = None if with_ is None else _partner(with_, graph, method)
        return cls(
            name=name or _default_name(graph, method, settings),
            method=method,
            settings=settings,
            fingerprint=_fingerprint(graph, method, settings, partner),
            build=partial(train_on_graph, graph, module, settings, partner),
            text_checksum=graph.text_checksum,
            threads=threads,
        )

    def run(self) -> Model:
        """Train, and return the model with the record of how it was made."""
        from kgembed.numerics.threads import thread_limit

        started = time.perf_counter()
        with thread_limit(self.threads):
            model = self.build()
        return replace(
            model,
            name=self.name,
            method=self.method,
            settings=asdict(self.settings) | model.settings,
            fingerprint=self.fingerprint,
            text_checksum=self.text_checksum,
            seconds=time.perf_counter() - started,
        )


def _default_name(graph: Graph, method: str, settings: BaseSettings) -> str:
    stem: str = getattr(settings, "interaction", method)
    if not graph.sources or graph.sources[0].name == "wordnet":
        return stem
    return f"{stem}_{graph.sources[0].name}"


def _partner(name: Model | StrPath, graph: Graph, method: str) -> Partner:
    from kgembed.methods.joining.partners import open_partner

    if method in ("sme", "kge"):
        raise KgembedError(f"{method} scores links with its own vectors, so it takes no {option('with_')}; use fuse")
    return open_partner(name, graph.selection.langs[0])


def _fingerprint(graph: Graph, method: str, settings: BaseSettings, partner: Partner | None) -> str:
    """Saved models hold this value, so its recipe is fixed."""
    origin = [[asdict(source) for source in graph.sources], graph.selection.fingerprinted()]
    parts = [method, asdict(settings), graph.checksum, origin]
    if graph.wanted is not None:
        parts.append(sorted(set(graph.wanted)))
    if partner:
        parts.append(partner.record.checksum)
    return checksum_of(parts)
