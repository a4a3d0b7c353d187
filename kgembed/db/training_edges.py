"""The edges that a model was trained on, for `explain` to keep to."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.sparse import csgraph, csr_array

from kgembed import store
from kgembed.db.connection import Connection, Row
from kgembed.db.origins import Origin, saved_record
from kgembed.errors import KgembedError
from kgembed.graph import Graph
from kgembed.methods.holdout import hold_out
from kgembed.numerics.edges import Edges
from kgembed.text.words import split_key

_MAX_LENGTH = 8
_MAX_PATHS = 1000


def held_out_pairs(db: Connection, model: Row, origin: Origin) -> list[str]:
    """Return the names of each two synsets or words whose links were kept from a model, with a tab between them.

    Raises:
        KgembedError: If the graph has changed since, so that the same links cannot be drawn again.
    """

    def linked_pairs(graph: Graph) -> set[tuple[int, int]]:
        edges = Edges.joined([graph.word_edges(), graph.synset_edges()])
        return set(zip(edges.head.tolist(), edges.tail.tolist(), strict=True))

    whole, training = _graphs(db, model, origin)
    names = [split_key(key, whole.selection.langs)[0] for key in whole.nodes["key"]]
    return [f"{names[head]}\t{names[tail]}" for head, tail in linked_pairs(whole) - linked_pairs(training)]


def shortest_paths(db: Connection, model: Row, origin: Origin, first: str, second: str) -> list[Row]:
    """Return the shortest paths between two keys, over the training edges of a model that is not a wordnet's.

    A path has `nodes`, each with a `name` and a `degree`, and `links`, each with a `type` and whether it is followed
    `forward`.

    Raises:
        KgembedError: If the edges are neither saved nor still to be had from the database.
    """
    keys, names, edges = _training_edges(db, model, origin)
    if first == second or first not in keys or second not in keys:
        return []
    start, end = keys.index(first), keys.index(second)
    adjacency = csr_array((np.ones(len(edges)), (edges.head, edges.tail)), shape=(len(keys), len(keys)))
    from_start, to_end = csgraph.dijkstra(adjacency, False, [start, end], unweighted=True, limit=_MAX_LENGTH)
    if np.isinf(from_start[end]):
        return []

    onward: dict[int, list[tuple[Row, int]]] = defaultdict(list)
    for forward, sources, targets in ((True, edges.head, edges.tail), (False, edges.tail, edges.head)):
        for edge in np.flatnonzero(from_start[sources] + 1 + to_end[targets] == from_start[end]):
            link = {"type": edges.relations[edges.relation[edge]], "forward": forward}
            onward[int(sources[edge])].append((link, int(targets[edge])))
    degrees = np.bincount(np.append(edges.head, edges.tail), minlength=len(keys))

    def paths_from(node: int) -> Iterator[Row]:
        here = {"name": names.get(keys[node], keys[node]), "degree": int(degrees[node])}
        if node == end:
            yield {"nodes": [here], "links": []}
        for link, target in onward[node]:
            for rest in paths_from(target):
                yield {"nodes": [here, *rest["nodes"]], "links": [link, *rest["links"]]}

    return list(islice(paths_from(start), _MAX_PATHS))


def _training_edges(db: Connection, model: Row, origin: Origin) -> tuple[list[str], dict[str, str], Edges]:
    """From the saved model if it holds them all, since the database may have changed."""
    selection = origin.selection
    is_subgraph = selection.vocab_size is not None or selection.vocab is not None
    lost_training_edges = selection.cut_triples and selection.cut_triples[0] and not is_subgraph
    if not lost_training_edges and saved_record(model):
        saved = store.load_model(model["name"])
        if saved.triples is not None:
            return saved.keys, saved.names, _carrying_weight(saved.triples.where(saved.triples.split == 0))
    _, training = _graphs(db, model, origin)
    return training.keys, training.names, _carrying_weight(training.triples())


def _carrying_weight(edges: Edges) -> Edges:
    return edges.where(edges.weight > 0)


def _graphs(db: Connection, model: Row, origin: Origin) -> tuple[Graph, Graph]:
    """The model's whole graph, and the part of it that training saw."""
    graph, settings = origin.export(db), json.loads(model["settings"])
    if origin.graph_checksum not in ("", graph.content_checksum):
        raise KgembedError(f"the graph of {model['name']} has changed, so its own edges are unknown; train it again")
    if not settings.get("holdout"):
        return graph, graph.training()
    if not origin.graph_checksum:
        raise KgembedError(f"{model['name']} does not record which links were held out; train it again")
    return graph, hold_out(graph, settings["holdout"], settings["seed"])[0]
