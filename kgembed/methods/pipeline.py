"""The steps around every method: hold links out, train, and keep the vectors that are placed and wanted."""

from dataclasses import replace
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kgembed.errors import KgembedError
from kgembed.graph import Graph
from kgembed.labels import SYNSET, WORD, main_labels
from kgembed.methods.changes import can_be_updated, content_hashes
from kgembed.methods.holdout import hold_out
from kgembed.methods.node_texts import node_texts
from kgembed.methods.resources import check_room
from kgembed.methods.sense_inventory import sense_inventory
from kgembed.methods.settings import BaseSettings
from kgembed.methods.uses import word_uses
from kgembed.model import Model
from kgembed.numerics.edges import SPLITS
from kgembed.semantics.token_table import TokenTable
from kgembed.support.progress import note
from kgembed.vectors import Vectors

if TYPE_CHECKING:
    from kgembed.methods.joining.partners import Partner

_KEYS_SHOWN = 5


def train_on_graph(graph: Graph, method: ModuleType, settings: BaseSettings, partner: Partner | None = None) -> Model:
    """Return a method's model of a graph, with all that the model keeps of that graph.

    Args:
        graph: The whole graph, with any validation and test edges.
        method: The method's module.
        settings: An instance of its `Settings`.
        partner: A sentence encoder or word vectors to join to the method's vectors.

    Raises:
        KgembedError: If the run would not fit in memory, or no wanted node can be placed.
    """
    own_memory = method.memory(graph, settings) if hasattr(method, "memory") else 0
    check_room(graph.size, settings.dim, len(graph.edges), own_memory)
    if settings.holdout:
        training, triples = hold_out(graph, settings.holdout, settings.seed)
        if graph.nodes["text"].any():
            note("Training without definitions and examples, which would give the held-out links away")
    else:
        training, triples = graph.training(), None

    seen = training
    if getattr(method, "USES_VALIDATION", False) and graph.edges.split.any() and not settings.holdout:
        seen = replace(graph, edges=graph.edges.where(graph.edges.split != SPLITS.index("test")))
    trained: Model = method.train(seen, settings)
    # Word triples are many, so they are kept only where there is a use for them.
    if triples is None and (
        trained.parameters or graph.kind != WORD or graph.edges.split.any() or graph.selection.query
    ):
        triples = graph.triples()
    unplaced = _unplaced(trained, training, needs_edges=getattr(method, "NEEDS_EDGES", True))
    # How common a word is gives no link away, so it is counted with the text that a hold-out hides.
    with_text = replace(training, nodes=graph.nodes) if settings.holdout else training
    spaces = _spaces_by_label(trained, graph)
    uses = word_uses(with_text, graph.keys)
    model = replace(
        trained,
        spaces=spaces,
        tokens=trained.tokens or _token_table(with_text, spaces, unplaced),
        triples=triples,
        lexicon=graph.lexicon if graph.is_wordnet else None,
        uses=uses,
        inventory=sense_inventory(with_text, uses) if SYNSET in spaces and uses is not None else None,
        names=graph.names,
        sources=graph.sources,
        selection=graph.selection,
        graph_checksum=graph.content_checksum,
        contents=content_hashes(graph) if can_be_updated(graph) and not settings.holdout else None,
    )
    placed = {*trained.keys} - unplaced
    if partner:
        model = _with_partner(model, training, placed, partner, getattr(settings, "favour", None))
        unplaced = _zero_keys(model.vectors)
        placed = {*graph.keys} - unplaced
    return _without_bridge(_cut(model, graph, placed, unplaced))


def _with_partner(model: Model, graph: Graph, placed: set[str], partner: Partner, favour: str | None) -> Model:
    """A node that the method could not place may yet be placed by its text."""
    from kgembed.methods.joining import joined

    is_placed = pd.Index(graph.keys).isin(placed)
    spaces = dict(model.spaces)
    for label in main_labels(spaces):
        spaces[label] = Vectors(spaces[label].keys, spaces[label].matrix * is_placed[graph.rows(label), None])
    tokens = model.tokens
    if tokens is None and graph.kind != WORD:
        tokens = TokenTable.of(node_texts(graph), np.vstack([space.matrix for space in spaces.values()]))
    return joined(replace(model, spaces=spaces, tokens=tokens), graph, partner, favour)


def _token_table(graph: Graph, spaces: dict[str, Vectors], unplaced: set[str]) -> TokenTable | None:
    """The table of a method that makes none. Words need none, and names alone give one when it is asked for."""
    nodes = graph.nodes.iloc[: graph.size]
    if graph.kind == WORD or not (nodes["text"].any() or nodes["aliases"].any()):
        return None
    matrix = np.vstack([spaces[label].matrix for label in main_labels(spaces)])
    matrix[pd.Index(graph.keys).isin(unplaced)] = 0
    return TokenTable.of(node_texts(graph), matrix)


def _spaces_by_label(trained: Model, graph: Graph) -> dict[str, Vectors]:
    """A row for every main node of the graph, in its order and under its label; zeros for those left out."""
    spaces, matrix = dict(trained.spaces), trained.vectors.matrix
    labels = main_labels(graph.labels)
    if trained.keys != graph.keys:
        matrix = np.zeros((graph.size, matrix.shape[1]), np.float32)
        matrix[pd.Index(graph.keys).get_indexer(pd.Index(trained.keys))] = trained.vectors.matrix
    elif main_labels(spaces) == labels:
        return spaces
    by_label = {label: Vectors(graph.keys_of(label), matrix[graph.rows(label)]) for label in labels}
    if SYNSET in spaces:
        by_label[SYNSET] = spaces[SYNSET]
    return by_label


def _unplaced(trained: Model, training: Graph, *, needs_edges: bool) -> set[str]:
    """The keys of the nodes that got a zero vector, or that have no edge for a method that needs one."""
    unplaced = _zero_keys(trained.vectors)
    if needs_edges:
        edges = training.triples().links()
        degrees = np.bincount(np.append(edges.head, edges.tail), minlength=training.size)
        unplaced |= {training.keys[row] for row in np.flatnonzero(degrees == 0)}
    return unplaced


def _zero_keys(vectors: Vectors) -> set[str]:
    return {vectors.keys[row] for row in np.flatnonzero(~vectors.matrix.any(axis=1))}


def _cut(model: Model, graph: Graph, placed: set[str], unplaced: set[str]) -> Model:
    """The model with only the nodes that are placed and wanted."""
    synsets, unplaced_synsets = set[str](), set[str]()
    if SYNSET in model.spaces:
        synsets = _wanted_synsets(graph)
        unplaced_synsets = synsets & _zero_keys(model.spaces[SYNSET])
    if graph.wanted is not None:
        placed, unplaced = placed.intersection(graph.wanted), unplaced.intersection(graph.wanted)
    if not placed:
        raise KgembedError("no selected node has a training edge to another, so none can be placed; select more")
    if unplaced:
        shown = ", ".join(sorted(unplaced)[:_KEYS_SHOWN]) + (", ..." if len(unplaced) > _KEYS_SHOWN else "")
        note(f"No training edge places {len(unplaced):,} of the nodes, so they get no vector: {shown}")
    if len(placed) < graph.size or unplaced_synsets:
        model = model.with_vectors_of(placed, synsets - unplaced_synsets)
    return model.with_unplaced([*sorted(unplaced), *sorted(unplaced_synsets)])


def _wanted_synsets(graph: Graph) -> set[str]:
    """The synsets of the wanted words, or all of them."""
    if graph.wanted is None:
        return set(graph.keys_of(SYNSET))
    is_wanted = pd.Index(graph.keys).isin(graph.wanted)
    rows = graph.senses.synset[is_wanted[graph.senses.word]]
    return set(graph.nodes["key"].to_numpy()[rows])


def _without_bridge(model: Model) -> Model:
    """The model without the language that it only learned from, whose words are not wanted."""
    selection = model.selection
    if selection.bridge is None:
        return model
    langs = selection.langs[:-1]
    return model.in_language(langs[0]) if len(langs) == 1 else replace(model, selection=replace(selection, langs=langs))
