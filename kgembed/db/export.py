"""Selecting part of the loaded sources in Cypher, and turning it into a `Graph`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kgembed.db import catalogue
from kgembed.db.connection import Bulk, Connection
from kgembed.db.graph_reading import NodeRows, as_text, edges_among, feature_matrix, in_key_order, values_of
from kgembed.db.scope import Restrictions, Scope, bridge_for, default_sources
from kgembed.db.spelling import Names, listed
from kgembed.graph import Graph, Senses, node_table
from kgembed.labels import ENTITY, SYNSET, WORD
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.support.progress import note, progress
from kgembed.text.words import split_key, word_key

type _Columns = dict[str, list[Any]]


class _Rows(NodeRows):
    def edges(self, found: _Columns) -> Edges:
        if not found:
            return Edges.none()
        heads, tails = self.of(found["head"]), self.of(found["tail"])
        edges = Edges.named(heads, found["relation"], tails, found.get("weight", 1.0))
        return edges.where((tails >= 0) & (heads >= 0))  # the user may have linked our nodes to others


def export(db: Connection, scope: Scope) -> Graph:
    """Return the selected graph. If the scope has only some of the words, it is the subgraph among them.

    Raises:
        KgembedError: If a source changed while it was read.
    """
    with progress(f"Exporting {' and '.join(source['name'] for source in scope.sources)}"):
        chosen = [member.node for member in scope.vocabulary(db)] if scope.is_cut else None
        selection = scope.selection
        if scope.names("triples"):
            graph = _entity_graph(db, scope, chosen)
            if scope.is_cut:
                selection = replace(selection, cut_triples=_cut_triples(db, scope, graph))
        else:
            graph = _word_graph(db, scope, chosen)
        scope.check_unchanged(db)
    return replace(graph, sources=scope.provenance, selection=selection)


def export_for(db: Connection, method: str, sources: Names | None, restrictions: Restrictions) -> Graph:
    """Return the graph that a method is to train on.

    A list of words limits only which words get vectors, since few words are directly linked. So does `vocab_size`
    for fuse. For the other methods it gives the thesis' subgraph. For a language that only has lemmas, fuse also gets
    the words of the wordnet that they are attached to.
    """
    bridge = bridge_for(db, sources, restrictions.get("lang")) if method == "fuse" else None
    langs = [*listed(restrictions.get("lang")), *listed(bridge)]
    scope = Scope.of(db, sources or default_sources(db, method, langs), restrictions, bridge)
    if scope.selection.vocab is None and not (scope.is_cut and method == "fuse"):
        if bridge is None:
            return export(db, scope)
        graph = export(db, scope.with_bridge())
        return replace(graph, wanted=tuple(key for key in graph.keys if not key.endswith(f"@{bridge}")))
    return _whole_graph(db, scope, [member.key for member in scope.vocabulary(db)])


def widened_for(db: Connection, graph: Graph, method: str) -> Graph:
    """Return the whole graph in place of an exported subgraph that is given to fuse, and else the graph itself.

    A subgraph that the caller has changed, or that this database does not give, is left as it is.
    """
    loaded = [catalogue.provenance(source) for source in catalogue.sources(db).values()]
    if method != "fuse" or not graph.sources or any(source not in loaded for source in graph.sources):
        return graph
    scope = Scope.repeating(db, graph.sources, graph.selection)
    if not scope.is_cut or export(db, scope).content_checksum != graph.content_checksum:
        return graph
    note("fuse learns from the whole graph, and keeps the vectors of this export's words")
    return _whole_graph(db, scope, graph.wanted or graph.keys)


def _whole_graph(db: Connection, scope: Scope, wanted: Sequence[str]) -> Graph:
    whole = scope.uncut().with_bridge()
    spelled = (word_key(*split_key(key, scope.selection.langs), whole.selection.langs) for key in wanted)
    return replace(export(db, whole), wanted=tuple(sorted(spelled)))


def _entity_graph(db: Connection, scope: Scope, chosen: list[int] | None) -> Graph:
    (source,) = scope.sources
    keys, nodes = in_key_order(db.in_parts("export/entities", source=source["name"], nodes=chosen))
    details = {name: values_of(db, "Entity", name, nodes, source["name"]) for name in source.get("details", ())}
    columns: _Columns = {}
    if "title" in details:
        columns["name"] = list(map(as_text, details["title"]))
    if "synonyms" in details:
        columns["aliases"] = [tuple(as_text(value).splitlines()) for value in details["synonyms"]]
    if "text" in details:
        columns["text"] = list(map(as_text, details["text"]))
    features = {ENTITY: feature_matrix("features", details["features"])} if "features" in details else {}
    edges = edges_among(db, nodes, scope.relations, are_few=chosen is not None)
    return Graph(node_table(keys, ENTITY, **columns), edges, features=features)


def _cut_triples(db: Connection, scope: Scope, subgraph: Graph) -> tuple[int, int, int]:
    """How many triples of each split the subgraph lacks."""
    rows = db.run("export/split_sizes", source=scope.names("triples")[0], relations=scope.relations)
    sizes = {row["split"]: row["triples"] for row in rows}
    kept = np.bincount(subgraph.edges.split, minlength=len(SPLITS)).tolist()
    train, valid, test = (sizes.get(split, 0) - count for split, count in zip(SPLITS, kept, strict=True))
    return train, valid, test


def _word_graph(db: Connection, scope: Scope, chosen: list[int] | None) -> Graph:
    langs, wordnets = scope.selection.langs, scope.names("wordnet", "translation")
    (lemmas,) = db.run("export/senses", sources=wordnets, langs=list(langs), pos=scope.pos, nodes=chosen)
    if wordnets and scope.pos:
        chosen = sorted(set(lemmas["word"]))
    associations = _associations(db, scope, chosen)
    word_nodes = {*lemmas["word"], *associations.get("head", ()), *associations.get("tail", ()), *(chosen or ())}
    keys, word_langs, nodes = _in_key_order(db, sorted(word_nodes), langs)
    forms = dict(lemmas["forms"])
    words = node_table(keys, WORD, lang=word_langs, forms=[tuple(forms.get(node, ())) for node in nodes])
    if not wordnets:
        return Graph(words, _Rows(nodes).edges(associations).merged())

    synsets, synset_nodes = _synsets(db, scope, lemmas)
    rows = _Rows([*nodes, *synset_nodes])
    senses, lemma_nodes = _senses(lemmas, rows)
    synset_pointers = rows.edges(_pointers(db, scope, "Synset", synset_nodes))
    lemma_pointers = _Rows(lemma_nodes).edges(_pointers(db, scope, "Lemma", lemma_nodes))
    return Graph(
        nodes=pd.concat([words, synsets], ignore_index=True),
        edges=Edges.joined([synset_pointers, rows.edges(associations)]).merged(),
        senses=senses,
        sense_edges=lemma_pointers.merged(),
    )


def _synsets(db: Connection, scope: Scope, lemmas: _Columns) -> tuple[pd.DataFrame, list[int]]:
    """The synsets in the order of their names, and their ids. The thesis keeps only those of a cut's words."""
    among = sorted(set(lemmas["synset"])) if scope.is_cut else None
    (found,) = db.run("export/synsets", source=scope.names("wordnet")[0], pos=scope.pos, nodes=among)
    order = sorted(range(len(found["name"])), key=found["name"].__getitem__)
    columns = {column: [values[row] for row in order] for column, values in found.items()}
    sense_keys: dict[int, list[str]] = {node: [] for node in columns["node"]}
    for node, key in zip(lemmas["synset"], lemmas["key"], strict=True):
        if key and node in sense_keys:
            sense_keys[node].append(key)
    aliases = [(id_, *sorted(keys)) for id_, keys in zip(columns["id"], sense_keys.values(), strict=True)]
    details = {column: columns[column] for column in ("pos", "text", "examples")}
    return node_table(columns["name"], SYNSET, aliases=aliases, **details), columns["node"]


def _senses(lemmas: _Columns, rows: _Rows) -> tuple[Senses, list[int]]:
    """The senses in the order of their word, synset and spelling, and the ids of their lemmas."""
    word, synset = rows.of(lemmas["word"]), rows.of(lemmas["synset"])
    spelling, _ = pd.factorize(np.array(lemmas["spelling"], object), sort=True)
    order = np.lexsort((spelling, synset, word))
    number, count = (np.array(lemmas[column], np.int32)[order] for column in ("number", "count"))
    return Senses(word[order], synset[order], number, count), np.array(lemmas["node"], np.int64)[order].tolist()


def _pointers(db: Connection, scope: Scope, label: str, among: list[int]) -> _Columns:
    tails = Bulk(among) if scope.is_cut or scope.pos else None
    return db.in_batches(
        "export/pointers", {"node": sorted(among)}, {"label": label}, nodes=tails, relations=scope.relations
    )


def _associations(db: Connection, scope: Scope, chosen: list[int] | None) -> _Columns:
    sources = scope.names("associations")
    if not sources:
        return {}
    (cues,) = db.run("export/cues", sources=sources, langs=list(scope.selection.langs), nodes=chosen)
    relations = scope.association_relations
    positions = [name for name in scope.stated_relations("associations") if name != "associates"]
    return db.in_batches(
        "export/associations", cues, sources=sources, nodes=chosen, relations=relations, positions=positions
    )


def _in_key_order(db: Connection, nodes: list[int], langs: Sequence[str]) -> tuple[list[str], list[str], list[int]]:
    """The keys, languages and ids of these words."""
    found = db.in_batches("export/words", {"node": nodes})
    keys = [word_key(name, lang, langs) for name, lang in zip(found["name"], found["lang"], strict=True)]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return [keys[row] for row in order], [found["lang"][row] for row in order], [found["node"][row] for row in order]
