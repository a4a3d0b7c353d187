"""Setting edges aside, so that a model can be scored on links that it has not seen."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from kgembed.errors import KgembedError
from kgembed.graph import Graph
from kgembed.numerics.arrays import Array
from kgembed.numerics.edges import SPLITS, Edges

_TEST = SPLITS.index("test")


def hold_out(graph: Graph, share: float, seed: int) -> tuple[Graph, Edges]:
    """The graph to train on, and all of `graph`'s triples with the unseen ones in the test split.

    What is drawn is a share of the linked pairs of nodes, so an edge takes its inverse with it, whatever that is
    called. In a wordnet the pairs are synsets, and a word triple is unseen only if no sense of its head is still
    linked to a sense of its tail.
    """
    if (graph.edges.split == _TEST).any():
        raise KgembedError("the source has a test split of its own; leave out --holdout")
    whole = graph.training()
    lemma_pointers = whole.sense_edges.between(whole.senses.synset)
    links = Edges.joined([whole.edges, lemma_pointers])
    pairs = np.unique(_pairs(links.where(links.head != links.tail)))
    count = min(max(1, round(share * len(pairs))), max(0, len(pairs) - 1))
    drawn = np.random.default_rng(seed).permutation(pairs)[:count]
    training = replace(
        whole,
        edges=whole.edges.where(~np.isin(_pairs(whole.edges), drawn)),
        sense_edges=whole.sense_edges.where(~np.isin(_pairs(lemma_pointers), drawn)),
    )
    triples = graph.triples()
    unseen = (triples.split == 0) & ~_are_linked(triples, graph, links.where(~np.isin(_pairs(links), drawn)))
    if not unseen.any():
        raise KgembedError("the selection has too few links to hold some out; loosen it, or raise --holdout")
    return training, replace(triples, split=np.where(unseen, _TEST, triples.split).astype(np.int8))


def _pairs(edges: Edges) -> Array:
    """One number for each edge, the same for all edges between the same two nodes."""
    low, high = np.minimum(edges.head, edges.tail), np.maximum(edges.head, edges.tail)
    return np.asarray(low.astype(np.int64) << 32 | high)


def _are_linked(triples: Edges, graph: Graph, links: Edges) -> Array:
    """Whether each triple's ends, or any synsets of theirs, are the same node or are joined by one of `links`."""
    size = len(graph.nodes)

    def with_self(rows: Array, columns: Array) -> sparse.csr_array:
        marks = sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(size, size))
        return marks + sparse.eye_array(size, dtype=bool, format="csr")

    stands_for = with_self(graph.senses.word, graph.senses.synset)
    beside = with_self(np.append(links.head, links.tail), np.append(links.tail, links.head))
    linked = (stands_for @ beside @ stands_for.T).tocoo()
    return np.isin(_pairs(triples), linked.row.astype(np.int64) << 32 | linked.col)
