"""Selecting part of the loaded sources in Cypher, and turning it into a `Graph`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kgembed.db.connection import Bulk, Connection
from kgembed.db.scope import Scope
from kgembed.graph import Graph, Senses, node_table
from kgembed.numerics.arrays import Ints
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.text.words import word_key

_Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class _Rows:
    """Leads from the database's node ids, which differ from load to load, to our stable row numbers."""

    nodes: Sequence[int]

    def of(self, nodes: Sequence[int]) -> Ints:
        return np.asarray(
            pd.Index(np.array(self.nodes, np.int64)).get_indexer(pd.Index(np.array(nodes, np.int64))), np.int32
        )

    def edges(self, found: _Columns) -> Edges:
        if not found:
            return Edges.none()
        split = [SPLITS.index(name) for name in found["split"]] if "split" in found else 0
        heads, tails = self.of(found["head"]), self.of(found["tail"])
        edges = Edges.named(heads, found["relation"], tails, found.get("weight", 1.0), split)
        return edges.where((tails >= 0) & (heads >= 0))  # the user may have linked our nodes to others


def export(db: Connection, scope: Scope) -> Graph:
    chosen = scope.vocabulary(db)["node"] if scope.is_narrowed else None
    graph = (_entity_graph if scope.names("triples") else _word_graph)(db, scope, chosen)
    scope.check_unchanged(db)
    return replace(graph, sources=scope.provenance, selection=scope.selection)


def _entity_graph(db: Connection, scope: Scope, chosen: list[int] | None) -> Graph:
    nodes = db.run("export/entities", sources=scope.names("triples"))[0]["node"] if chosen is None else chosen
    keys, _, nodes = _in_key_order(db, nodes, ())
    found = db.in_batches("export/triples", {"node": nodes}, nodes=chosen, relations=scope.relations)
    return Graph(node_table(keys, "entity"), _Rows(nodes).edges(found).merged())


def _word_graph(db: Connection, scope: Scope, chosen: list[int] | None) -> Graph:
    langs = scope.selection.langs
    wordnets = scope.names("wordnet", "translation")
    (lemmas,) = db.run("export/senses", sources=wordnets, langs=list(langs), pos=scope.pos, nodes=chosen)
    if wordnets and scope.pos:
        chosen = sorted(set(lemmas["word"]))
    associations = _associations(db, scope, chosen)
    word_nodes = {*lemmas["word"], *associations.get("head", ()), *associations.get("tail", ()), *(chosen or ())}
    keys, word_langs, nodes = _in_key_order(db, sorted(word_nodes), langs)
    forms = dict(lemmas["forms"])
    words = node_table(keys, "word", lang=word_langs, forms=[tuple(forms.get(node, ())) for node in nodes])
    if not wordnets:
        return Graph(words, _Rows(nodes).edges(associations).merged())

    # The thesis keeps only the synsets of a cut vocabulary's words.
    with_words = sorted(set(lemmas["synset"])) if scope.is_narrowed else None
    (found,) = db.run("export/synsets", source=scope.names("wordnet")[0], pos=scope.pos, nodes=with_words)
    order = sorted(range(len(found["name"])), key=found["name"].__getitem__)
    synsets = {column: [values[row] for row in order] for column, values in found.items()}
    synset_nodes = synsets.pop("node")
    rows = _Rows([*nodes, *synset_nodes])

    word, synset = rows.of(lemmas["word"]), rows.of(lemmas["synset"])
    by_sense = np.lexsort((pd.factorize(np.array(lemmas["spelling"], object), sort=True)[0], synset, word))
    number, count, lemma_nodes = (
        np.array(lemmas[column], np.int64)[by_sense] for column in ("number", "count", "node")
    )

    def pointers(label: str, among: list[int]) -> _Columns:
        restriction = Bulk(among) if scope.is_narrowed or scope.pos else None
        heads = {"node": sorted(among)}
        return db.in_batches("export/pointers", heads, {"label": label}, nodes=restriction, relations=scope.relations)

    return Graph(
        pd.concat([words, node_table(synsets.pop("name"), "synset", **synsets)], ignore_index=True),
        Edges.joined([rows.edges(pointers("Synset", synset_nodes)), rows.edges(associations)]).merged(),
        Senses(word[by_sense], synset[by_sense], number.astype(np.int32), count.astype(np.int32)),
        _Rows(lemma_nodes.tolist()).edges(pointers("Lemma", lemma_nodes.tolist())).merged(),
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
    """The keys, languages and ids of these words or entities."""
    found = db.in_batches("export/words", {"node": nodes})
    keys = [word_key(name, lang, langs) for name, lang in zip(found["name"], found["lang"], strict=True)]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return ([keys[row] for row in order], [found["lang"][row] for row in order], [found["node"][row] for row in order])
