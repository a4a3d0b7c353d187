"""The Python face of the database: one method for each command that needs it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack
from urllib.parse import urlsplit

from kgembed.db import browser, catalogue, custom_query, lookup
from kgembed.db.connection import Connection, Row
from kgembed.db.explain import strongest_paths
from kgembed.db.server import Server
from kgembed.errors import KgembedError
from kgembed.support.progress import note, progress
from kgembed.support.provenance import check_name
from kgembed.text.words import language_tag, word_key

if TYPE_CHECKING:
    from kgembed.db.scope import Names, Restrictions
    from kgembed.graph import Graph
    from kgembed.model import Model
    from kgembed.support.files import StrPath

# The modules that need numpy or pandas are imported where they are used, so that a look-up starts quickly.


def connect(*, private: bool = False) -> Database:
    """The server that NEO4J_URI names, or else the private one, which is set up and started if need be."""
    own = os.environ.get("NEO4J_URI") and not private
    connection = Connection.from_environment() if own else Connection.to_private(Server.private())
    try:
        connection.format_version()
    except KgembedError:
        connection.close()
        raise
    return Database(connection, None if own else Server.private())


def status() -> Row:
    """Which server `connect` would use, and whether it runs. Starts nothing."""
    if not os.environ.get("NEO4J_URI"):
        return Server.private().status()
    with connect() as db:
        initialised = db.connection.format_version() is not None
        return {"server": "NEO4J_URI", "running": True, "uri": db.connection.uri, "initialised": initialised}


class Database:
    """Use it in a `with` block, from one thread. Leaving the block leaves the server running."""

    def __init__(self, connection: Connection, server: Server | None = None) -> None:
        self.connection, self.server = connection, server

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def init(self) -> None:
        """Allow kgembed to write to your own server."""
        self.connection.initialise()

    def browser(self) -> tuple[str, str]:
        """Neo4j Browser's address, and how to log in."""
        login = f"Log in as {self.connection.username} with the password"
        if self.server:
            return self.server.browser_address(), f"{login} that `kgembed db password` prints."
        host = urlsplit(self.connection.uri).hostname or "localhost"
        return browser.address(host, 7474, self.connection.uri), f"{login} in NEO4J_PASSWORD. The port is a guess."

    def ingest(
        self,
        loader: str,
        path: StrPath | None = None,
        *,
        name: str | None = None,
        replace: bool = False,
        attach_to: str = "wordnet",
        discard_additions: bool = False,
        **options: Any,
    ) -> Row:
        """Load a file with the loader `wordnet`, `swow` or `triples`; return the source's record and a `report`."""
        from kgembed.db.ingest import ingest
        from kgembed.source import read_source

        if name is not None:
            check_name("source", name)
        self.connection.check_initialised()
        source = read_source(loader, None if path is None else Path(path), options)
        record = ingest(
            self.connection,
            source,
            name or source.default_name or loader,
            replace=replace,
            base=attach_to,
            discard_additions=discard_additions,
        )
        return record | {"report": source.report}

    def ensure_wordnet(self) -> None:
        """Load WordNet 3.0, unless the source `wordnet` is there."""
        if catalogue.sources(self.connection).get("wordnet", {}).get("state") != catalogue.COMPLETE:
            self.ingest("wordnet")

    def sources(self) -> list[Row]:
        return list(catalogue.sources(self.connection).values())

    def remove_source(self, name: str, *, discard_additions: bool = False) -> None:
        """Take a source out. Words stay while another source or a model uses them."""
        from kgembed.db.ingest import remove

        remove(self.connection, name, discard_additions=discard_additions)

    def vocabulary(self, graph: Names = "wordnet", **restrictions: Unpack[Restrictions]) -> list[str]:
        """The selected words: those to keep, then the rest by their number of relations, then by name."""
        from kgembed.db.scope import Scope

        scope = Scope.of(self.connection, graph, restrictions)
        found = scope.vocabulary(self.connection)
        return [word_key(*word, scope.selection.langs) for word in zip(found["name"], found["lang"], strict=True)]

    def export(self, graph: Names = "wordnet", **restrictions: Unpack[Restrictions]) -> Graph:
        """A source, or a wordnet together with association norms, as a `Graph`."""
        from kgembed.db.export import export
        from kgembed.db.scope import Scope

        scope = Scope.of(self.connection, graph, restrictions)
        with progress(f"Exporting {' and '.join(source.name for source in scope.provenance)}"):
            return export(self.connection, scope)

    def export_cypher(
        self, cypher: str, *, label: str | None = None, key: str | None = None, lang: str = "en"
    ) -> Graph:
        """The graph that a read-only query returns as `head`, `relation`, `tail` and, optionally, `weight`.

        Its model is written to the nodes with this `label`, matched by their property `key`; without them, to
        the words of those names.
        """
        with progress("Running the query"):
            return custom_query.export(self.connection, cypher, label=label, key=key, lang=language_tag(lang))

    def default_graph(self, method: str, lang: Names | None = None) -> list[str]:
        """`wordnet`; for fuse, with `swow` too if that is loaded in the language."""
        from kgembed.db.scope import listed

        swow = catalogue.sources(self.connection).get("swow")
        langs = set(map(language_tag, listed(lang) or ["en"]))
        if method != "fuse" or not swow or swow["kind"] != "associations" or not langs & set(swow["langs"]):
            return ["wordnet"]
        note(f"Adding swow; pass --graph wordnet to leave it out. Its licence: {swow['licence'] or 'not stated'}")
        return ["wordnet", "swow"]

    def train(
        self,
        method: str = "fuse",
        graph: Graph | Names | None = None,
        *,
        name: str | None = None,
        replace: bool = False,
        write: bool = True,
        **options: Any,
    ) -> Model:
        """Train, save and write back. `options` are those of `kgembed.train`.

        A model that is saved already is not trained again, so this also finishes an interrupted write-back.
        """
        from kgembed.db import write_back
        from kgembed.graph import Graph
        from kgembed.methods import Job
        from kgembed.workflows import training

        db = self.connection
        if write:
            db.check_initialised()
        graph = graph if isinstance(graph, Graph) else self.export(graph or self.default_graph(method))
        job = Job.of(graph, method, name=name, **options)
        if write:
            targets = write_back.targets(graph.kind, graph.sources, graph.selection)
            write_back.check_free(db, job.name, targets)
            if graph.selection.label:
                write_back.locate(db, targets[graph.kind], graph.keys)
        return training.produce(db, job.name, job.fingerprint, job.run, replace=replace, write=write)

    def write(self, model: Model | str, *, name: str | None = None, replace: bool = False) -> None:
        """Save a model and write it to the database. A string names a saved model."""
        from kgembed.store import load_model
        from kgembed.workflows.training import publish

        loaded = load_model(model)
        publish(self.connection, changed(loaded, name=name or loaded.name), replace=replace)

    def import_vectors(
        self,
        path: StrPath,
        *,
        name: str,
        lang: Names | None = None,
        limit: int | None = None,
        replace: bool = False,
        write: bool = True,
    ) -> Model:
        """Bring in a GloVe, word2vec or Numberbatch file, or its first `limit` vectors, as a model."""
        from kgembed.db import write_back
        from kgembed.vector_files import read_vectors
        from kgembed.workflows import training

        db = self.connection
        if write:
            db.check_initialised()
            write_back.check_free(db, name, {"word": write_back.Target("Word")})
        with progress(f"Reading {Path(path).name}"):
            model = read_vectors(path, lang=lang, limit=limit)
        return training.produce(db, name, model.fingerprint, lambda: model, replace=replace, write=write)

    def train_thesaurus(self, corpus: StrPath, *, replace: bool = False, write: bool = True, **options: Any) -> Model:
        """Build a thesaurus from text, save it and write it. `options` are `name`, `weighting` and the like."""
        from kgembed.db import write_back
        from kgembed.methods.thesaurus import thesaurus_job
        from kgembed.workflows import training

        db, job = self.connection, thesaurus_job(corpus, **options)
        if write:
            db.check_initialised()
            write_back.check_free(db, job.name, {"word": write_back.Target("Word")})
        return training.produce(db, job.name, job.fingerprint, job.run, replace=replace, write=write)

    def models(self) -> list[Row]:
        """The database's models, oldest first, then those that are only saved."""
        from kgembed import store

        written = catalogue.models(self.connection)
        return [*written.values(), *(store.summary(name) for name in store.saved_names() if name not in written)]

    def remove_model(self, name: str) -> None:
        """Take a model's vectors, indexes and saved file away."""
        from kgembed.workflows.training import remove

        remove(self.connection, name)

    def neighbours(
        self,
        word: str,
        model: str | None = None,
        k: int = 10,
        *,
        lang: str | None = None,
        to_lang: str | None = None,
        pos: str | Sequence[str] = (),
        raw: bool = False,
    ) -> list[Row]:
        """The `word` and `cosine` of the nearest words, synsets or entities. Common words lead, unless `raw`."""
        parts = pos.split(",") if isinstance(pos, str) else pos
        with lookup.using(self.connection, model) as record:
            found = lookup.find(self.connection, record, word, lang)
            return lookup.neighbours(self.connection, record, found, k, to_lang=to_lang, pos=parts, raw=raw)

    neighbors = neighbours

    def similarity(
        self, first: str, second: str, model: str | None = None, *, lang: str | None = None, to_lang: str | None = None
    ) -> float:
        """The cosine of two words. `to_lang` is the second one's language, if it differs."""
        with lookup.using(self.connection, model) as record:
            one = lookup.find(self.connection, record, first, lang)
            return lookup.cosine(record, one, lookup.find(self.connection, record, second, to_lang or lang))

    def explain(
        self,
        first: str,
        second: str,
        model: str | None = None,
        k: int = 5,
        *,
        lang: str | None = None,
        to_lang: str | None = None,
    ) -> Row:
        """The `cosine` of two words, and the strongest `paths` between them, each a `strength` and a `path`."""
        with lookup.using(self.connection, model) as record:
            one = lookup.find(self.connection, record, first, lang)
            other = lookup.find(self.connection, record, second, to_lang or lang)
            paths = strongest_paths(self.connection, record, one, other, k)
            return {"cosine": lookup.cosine(record, one, other), "paths": paths}

    def plot(
        self, words: Sequence[str], path: StrPath, model: str | None = None, k: int = 8, *, lang: str | None = None
    ) -> None:
        """Draw the words and the `k` neighbours of each to a .png, .svg or .pdf file."""
        from kgembed.workflows.plot import draw_map

        with lookup.using(self.connection, model) as record:
            chosen = [words] if isinstance(words, str) else words
            draw_map(*lookup.neighbourhoods(self.connection, record, chosen, k, lang), path)

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False) -> list[Row]:
        """Run your own Cypher, read-only unless `write`."""
        return custom_query.run(self.connection, cypher, parameters or {}, write=write)
