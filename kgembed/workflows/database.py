"""The Python face of the database: one method for each command that needs it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack
from urllib.parse import urlsplit

from kgembed.db import catalogue, custom_query, freshness, lookup, scripts
from kgembed.db.connection import Connection, Row
from kgembed.db.explain import strongest_paths
from kgembed.db.lookup import Asked
from kgembed.db.neighbours import nearest, neighbourhoods
from kgembed.db.private_connection import PrivateConnection
from kgembed.db.projection_choice import ProjectionOptions, choose
from kgembed.db.scope import Restrictions, Scope
from kgembed.db.server import Server, browser
from kgembed.db.spelling import Names
from kgembed.errors import KgembedError, option
from kgembed.support.files import read_text
from kgembed.support.progress import progress
from kgembed.support.provenance import check_name
from kgembed.text.words import language_tag

if TYPE_CHECKING:
    from kgembed.db.search import SavedModels
    from kgembed.evaluate import Score
    from kgembed.graph import Graph
    from kgembed.model import Model
    from kgembed.support.files import StrPath
    from kgembed.workflows.jobs import TrainingOptions

# The modules that need numpy or pandas are imported where they are used, so that a look-up starts quickly.


def connect(*, private: bool = False) -> Database:
    """Return the server that NEO4J_URI names, or else the private one, which is set up and started if need be.

    Args:
        private: Use the private server even if NEO4J_URI is set.

    Raises:
        KgembedError: If the server cannot be started or reached, or a newer kgembed has written to it.
    """
    database = unopened_database(private=private)
    try:
        database.connection.format_version()
    except KgembedError:
        database.close()
        raise
    return database


def unopened_database(*, private: bool = False) -> Database:
    """Return what `connect` does, but start no server yet. A first load is quicker before the server's first start."""
    if os.environ.get("NEO4J_URI") and not private:
        return Database(Connection.from_environment())
    server = Server.private()
    return Database(PrivateConnection(server), server)


def status() -> Row:
    """Which server `connect` would use, and whether it runs. Starts nothing."""
    if not os.environ.get("NEO4J_URI"):
        return Server.private().status()
    with connect() as db:
        initialised = db.connection.format_version() is not None
        return {"server": "NEO4J_URI", "running": True, "uri": db.connection.uri, "initialised": initialised}


class Database:
    """Use it in a `with` block. Threads may share it. Leaving the block leaves the server running."""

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
        """Load a file with the loader `wordnet`, `swow`, `triples` or `ontology`, and return the source's record.

        Args:
            loader: The loader's name.
            path: The file, folder or archive. WordNet 3.0 needs none.
            name: The source's name, by default the loader's.
            replace: Take the name even if it holds other data, or repair the source.
            attach_to: The wordnet that a translation adds words to.
            discard_additions: Let a replacement delete what you have added to nodes that must go.
            **options: The loader's own, such as `lang`, `columns`, `header`, `encoding` and `nodes`.

        Returns:
            The record, with a `report` that counts what was read and what was left out.

        Raises:
            KgembedError: If the file cannot be read, the name is taken, or additions of yours would be lost.
        """
        from kgembed.db.ingest import ingest
        from kgembed.source import read_source

        if name is not None:
            check_name("source", name)
        if not self.server:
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
        is_new_home = self.server is not None and not self.server.data.has_databases()
        if is_new_home or catalogue.sources(self.connection).get("wordnet", {}).get("state") != catalogue.COMPLETE:
            self.ingest("wordnet")

    def sources(self) -> list[Row]:
        return list(catalogue.sources(self.connection).values())

    def remove_source(self, name: str, *, discard_additions: bool = False) -> None:
        """Take a source out. Words stay while another source or a model uses them."""
        from kgembed.db.ingest import remove

        remove(self.connection, name, discard_additions=discard_additions)

    def vocabulary(self, graph: Names = "wordnet", **restrictions: Unpack[Restrictions]) -> list[str]:
        """Return the selected words: those to keep, then the rest by their number of relations, then by name.

        The arguments and errors are those of `export`.
        """
        scope = Scope.of(self.connection, graph, restrictions)
        members = scope.vocabulary(self.connection)
        scope.check_unchanged(self.connection)
        return [member.key for member in members]

    def export(self, graph: Names = "wordnet", **restrictions: Unpack[Restrictions]) -> Graph:
        """Return a source, or a wordnet together with association norms, as a `Graph`.

        With `vocab` or `vocab_size` it is the subgraph among those words. Listed words that it lacks are named.

        Args:
            graph: The names of the sources.
            **restrictions: Any of `vocab_size`, `keep`, `vocab`, `relations`, `pos`, `lang` and `responses`.

        Raises:
            KgembedError: If a source is not loaded whole, or a restriction does not fit it.
        """
        from kgembed.db.export import export

        return export(self.connection, Scope.of(self.connection, graph, restrictions))

    def export_for(self, method: str, graph: Names | None = None, **restrictions: Unpack[Restrictions]) -> Graph:
        """Return the graph that `train` gives a method, for use with `kgembed.train`.

        With `vocab`, and for fuse with `vocab_size`, this is the whole graph, marked so that its model keeps only
        the chosen words. Otherwise it is what `export` returns.

        Args:
            method: The method's name.
            graph: The names of the sources. By default `wordnet`, and for fuse also `swow` if that is loaded.
            **restrictions: As in `export`.

        Raises:
            KgembedError: As `export` does.
        """
        from kgembed.db.export import export_for

        return export_for(self.connection, method, graph, restrictions)

    def export_labels(self, *, relations: Names | None = None, **projection: Unpack[ProjectionOptions]) -> Graph:
        """Return your own nodes of some labels, with their text and features, and the relationships among them.

        Args:
            relations: Only these types of relationship.
            **projection: `label`, and any of `key`, `text` and `features`.

        Raises:
            KgembedError: If a label, relation or property does not exist, or a label has no usable key.
        """
        from kgembed.db.projection import export

        return export(self.connection, choose(self.connection, projection, relations))

    def export_cypher(self, cypher: str, *, lang: str = "en", **projection: Unpack[ProjectionOptions]) -> Graph:
        """Return the graph of a read-only query. It carries the licences of the sources that the query reads.

        Args:
            cypher: A query that returns `head` and `tail`, and optionally `relation` and `weight`. If the heads and
                tails are nodes that have keys, the graph's model is written to those nodes.
            lang: The language of the words, if the query returns words.
            **projection: As in `export_labels`. If the query returns values, one `label` and its `key` say which
                nodes those stand for. Without them, the model goes to the words that have the returned names.

        Raises:
            KgembedError: If the query could write, has any other column, or uses one value for two different nodes.
        """
        from kgembed.db import query_graph

        return query_graph.export(self.connection, cypher, projection, language_tag(lang))

    def train(
        self,
        method: str = "fuse",
        graph: Graph | Names | None = None,
        *,
        replace: bool = False,
        write: bool = True,
        **options: Unpack[TrainingOptions],
    ) -> Model:
        """Train a model, save it, write it to the database and return it.

        A model that is saved already is not trained again, so this also finishes an interrupted write-back.

        Args:
            method: `fuse`, `mf`, `rw`, `sme`, `kge` or `random`.
            graph: The names of sources, as in `export_for`, or a `Graph`. Given an exported subgraph, fuse learns
                from the whole graph and keeps the subgraph's words.
            replace: Take the model's name even if it holds something else.
            write: Whether to write the model to the database as well as saving it.
            **options: `name` and the other options of `kgembed.train`, and those of `export_for` or
                `export_labels`. A model that replaces another is turned onto that one's space.

        Raises:
            KgembedError: If an option is wrong, or the name is taken by other data or settings.
        """
        from kgembed.db import write_back
        from kgembed.workflows import training
        from kgembed.workflows.jobs import job_for

        db = self.connection
        if write:
            db.check_initialised()
        graph, job = job_for(db, method, graph, options)
        if write:
            targets = write_back.targets(graph.kind, graph.sources, graph.selection)
            write_back.check_free(db, job.name, targets)
            if graph.selection.label:
                write_back.locate(db, targets[graph.kind], graph.keys)
        return training.produce(
            db,
            job.name,
            job.fingerprint,
            job.run,
            replace=replace,
            write=write,
            text_checksum=job.text_checksum,
            align=True,
        )

    def update(self, model: str) -> Row:
        """Place a model's new and changed nodes in its space, while its indexes go on answering.

        Returns:
            How many nodes are `new`, `changed`, `removed` and `unplaced`; the `drift`, which is the share of the graph
            that has changed since training; and whether that is enough to `retrain`.

        Raises:
            KgembedError: If the model is one of words, has only part of its graph, or lacks its saved file.
        """
        from kgembed.workflows.updating import update

        return update(self.connection, model)

    def duplicates(self, model: str | None = None, k: int = 100) -> list[Row]:
        """Return the keys `first` and `second`, and a `score` up to 1, of the likeliest pairs to be the same thing.

        Args:
            model: The model's name. By default it is the last written one of entities or of your own nodes.
            k: How many pairs to return.

        Raises:
            KgembedError: If the model is one of words, or its graph can no longer be exported.
        """
        from kgembed.workflows.node_questions import duplicates

        return duplicates(self.connection, model, k)

    def evaluate_nodes(self, model: Model | str, property: str, *, seed: int = 0) -> list[Score]:
        """Return what `kgembed.evaluate.nodes` does for the classes that a property of the model's nodes holds.

        Raises:
            KgembedError: If the nodes lack the property, or the model was trained on it.
        """
        from kgembed import evaluate, store
        from kgembed.workflows.node_questions import classes_in

        loaded = store.load_model(model)
        return evaluate.nodes(loaded, classes_in(self.connection, loaded, property), name=property, seed=seed)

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

    def models(self, *, check: bool = True) -> list[Row]:
        """Return the records of the database's models, oldest first, and then of those that are only saved.

        A written model whose data has changed since its training has the `state` `outdated`, and a `reason`.

        Args:
            check: Whether to look for such changes. If the database has been written to since the last check, this
                exports each model's graph again.
        """
        from kgembed import store

        written = catalogue.models(self.connection)
        records = [*written.values(), *(store.summary(name) for name in store.saved_names() if name not in written)]
        return freshness.with_verdicts(self.connection, records) if check else records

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
        to_label: str | None = None,
        pos: Names = (),
        raw: bool = False,
    ) -> list[Row]:
        """Return the `word` and `cosine` of the nearest nodes, with any `label`, `name` or `definition`.

        Args:
            word: A word in any case or inflection, a synset's name such as `bank.n.01`, or a node's key or name.
                Among several labels, `Movie:The Matrix` picks one.
            model: The model's name. By default it is the last written one that has the word.
            k: How many to return.
            lang: The word's language, by default the model's first.
            to_lang: The neighbours' language, by default the word's.
            to_label: The neighbours' label, by default the node's own.
            pos: Only these parts of speech: n, v, a, r, or s for adjective satellites.
            raw: Keep plain cosine order. Otherwise common words of the word's usual part of speech come earlier.

        Raises:
            KgembedError: If the model is unfinished, or lacks the word or a language.
        """
        with lookup.using(self.connection, model, [Asked(word, lang)]) as (record, (node,)):
            return nearest(self.connection, record, node, k, to_label=to_label, to_lang=to_lang, pos=pos, raw=raw)

    neighbors = neighbours

    def search(
        self,
        text: str,
        model: str | None = None,
        k: int = 10,
        *,
        to_label: str | None = None,
        lang: str | None = None,
        to_lang: str | None = None,
        pos: Names = (),
    ) -> list[Row]:
        """Return the `word`, `score` and `label` of what a text describes, and any `name`, `synset` and `definition`.

        The score is a probability in a fuse model of a wordnet, and otherwise a cosine. The first search loads the
        saved model, which then stays in memory.

        Args:
            text: A description, such as `a person who studies stars`.
            model: The model's name. By default it is the last written one that knows a word of the text.
            k: How many to return.
            to_label: The label to search, such as `Synset` or `Movie`. By default words, or all of your own labels.
            lang: The text's language, by default the model's first.
            to_lang: The language of the words to find, by default the text's.
            pos: Only these parts of speech: n, v, a, r, or s for adjective satellites.

        Raises:
            KgembedError: If the model knows no word of the text, lacks the label, or is not saved in this home.
        """
        from kgembed.db.search import Search

        wanted = {"to_label": to_label, "lang": lang, "to_lang": to_lang}
        return Search(db=self.connection, saved=self._saved, text=text, k=k, pos=pos, **wanted).run(model)

    def senses(
        self, text: str, model: str | None = None, *, word: str | None = None, lang: str | None = None
    ) -> list[Row]:
        """Return what `Model.senses` does for a written model, by default the last one that has senses."""
        from kgembed.db.search import record_with_senses

        return self._saved.of(record_with_senses(self.connection, model)).senses(text, word, lang=lang)

    @cached_property
    def _saved(self) -> SavedModels:
        from kgembed.db.search import SavedModels

        return SavedModels()

    def similarity(
        self, first: str, second: str, model: str | None = None, *, lang: str | None = None, to_lang: str | None = None
    ) -> float:
        """Return the cosine of two words, synsets or entities.

        Args:
            first: One of them, spelled as for `neighbours`.
            second: The other.
            model: The model's name. By default it is the last written one that has vectors for both.
            lang: Their language.
            to_lang: The second one's language, if it differs.

        Raises:
            KgembedError: If the model is unfinished, or has no vector for one of them.
        """
        asked = [Asked(first, lang), Asked(second, to_lang or lang)]
        with lookup.using(self.connection, model, asked, needs_vectors=True) as (record, (one, other)):
            return lookup.cosine(record, one, other)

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
        """Return the `cosine` of two words, and up to `k` `paths` between them, each a `strength` and a `path`.

        The paths keep to the edges that the model was trained on. The other arguments are those of `similarity`.

        Raises:
            KgembedError: As `similarity` does, or if the model's own edges are no longer known.
        """
        asked = [Asked(first, lang), Asked(second, to_lang or lang)]
        with lookup.using(self.connection, model, asked, needs_vectors=True) as (record, (one, other)):
            cosine = lookup.cosine(record, one, other)
            return {"cosine": cosine, "paths": strongest_paths(self.connection, record, one, other, k)}

    def plot(
        self, words: Sequence[str], path: StrPath, model: str | None = None, k: int = 8, *, lang: str | None = None
    ) -> None:
        """Draw a map of some words and their neighbours.

        Args:
            words: The words, synsets or entities.
            path: A .png, .svg or .pdf file.
            model: The model's name. By default it is the last written one that has vectors for all of the words.
            k: How many neighbours to draw for each.
            lang: The words' language.

        Raises:
            KgembedError: If the model lacks a word, or the map would hold more than 400.
        """
        from kgembed.workflows.plot import draw_map

        asked = [Asked(word, lang) for word in ([words] if isinstance(words, str) else words)]
        with lookup.using(self.connection, model, asked, needs_vectors=True) as (record, nodes):
            groups, vectors = neighbourhoods(self.connection, record, nodes, k)
        draw_map(groups, vectors, path)

    def query(
        self,
        cypher: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        *,
        file: StrPath | None = None,
        write: bool = False,
    ) -> list[Row]:
        """Run your own Cypher, and return its rows. Nodes and relationships become dictionaries of their properties.

        Args:
            cypher: One statement.
            parameters: The values of its `$parameters`.
            file: A script to run in place of `cypher`. The rows of all its statements are returned.
            write: Let it change the database or the server.

        Raises:
            KgembedError: If Neo4j rejects it. Without `write`, also if it could change anything, or could read a
                source or model that is unfinished or is written to while it runs.
        """
        if cypher is not None and file is None:
            return custom_query.run(self.connection, cypher, parameters or {}, write=write)
        if cypher is None and file is not None:
            return scripts.run(self.connection, read_text(Path(file)), parameters or {}, write=write)
        raise KgembedError(f"give either one statement or {option('file')}")
