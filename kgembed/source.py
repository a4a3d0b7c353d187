"""What a loader returns: tables of nodes and edges, ready for the database."""

import gc
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from kgembed.errors import KgembedError, check_choice, option
from kgembed.support.progress import progress
from kgembed.support.provenance import SourceKind, checksum_of

Columns = dict[str, list[Any]]


def columns(names: str, rows: Iterable[Sequence[Any]]) -> Columns:
    """Return a table from its space-separated column names and its rows. No rows give no columns."""
    transposed = list(zip(*rows, strict=True))
    return dict(zip(names.split(), map(list, transposed), strict=True)) if transposed else {}


@dataclass(frozen=True)
class Source:
    """A source's tables. Those that it has no use for stay empty; None in a cell means no property.

    synsets       id, name, pos, definition, examples, ili
    lemmas        word, lang, name, key, number, count, forms, synset (an id, in the base wordnet for a translation)
    synset_links  head, relation, tail, as rows of `synsets`
    lemma_links   head, relation, tail, as rows of `lemmas`
    associations  cue, response, lang, count, strength, r1, r2, r3
    triples       head, relation, tail, weight, split
    entities      name, and any of title, synonyms, text and features; the ends of triples need no row
    """

    kind: SourceKind
    default_name: str | None = None
    version: str = ""
    licence: str = ""
    synsets: Columns = field(default_factory=dict)
    lemmas: Columns = field(default_factory=dict)
    synset_links: Columns = field(default_factory=dict)
    lemma_links: Columns = field(default_factory=dict)
    associations: Columns = field(default_factory=dict)
    triples: Columns = field(default_factory=dict)
    entities: Columns = field(default_factory=dict)
    report: dict[str, int] = field(default_factory=dict)

    def checksum(self) -> str:
        """Return a hash of the content, so that the same data in another file or layout is the same source."""
        tables = (self.synsets, self.lemmas, self.synset_links, self.lemma_links)
        return checksum_of([*tables, self.associations, self.triples, *filter(None, [self.entities])])

    def words(self) -> list[tuple[str, str]]:
        """Return the name and language of each word, sorted."""
        ends = ((self.lemmas, "word"), (self.associations, "cue"), (self.associations, "response"))
        return sorted({word for table, end in ends if table for word in zip(table[end], table["lang"], strict=True)})


def read_source(loader: str, path: Path | None, options: Mapping[str, Any] | None = None) -> Source:
    """Call the function that a package has registered under this name in the group `kgembed.loaders`.

    Args:
        loader: The name, such as `triples`.
        path: The file or folder to read, if the loader needs one.
        options: Keywords for the loader. Those that are None are left out.

    Returns:
        What the loader read.

    Raises:
        KgembedError: If there is no such loader, it does not take an option, or it refuses the file.
    """
    registered = entry_points(group="kgembed.loaders")
    check_choice("loader", loader, sorted(registered.names))
    load: Callable[..., Source] = registered[loader].load()
    given = {name: value for name, value in (options or {}).items() if value is not None}
    if unknown := set(given) - set(inspect.signature(load).parameters):
        raise KgembedError(f"the {loader} loader takes no {option(min(unknown))}")
    with progress(f"Reading {path.name if path else loader}"), collector_paused():
        return load(path, **given)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Turn the garbage collector off: loading makes millions of objects and no cycles, and takes half the time so."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
