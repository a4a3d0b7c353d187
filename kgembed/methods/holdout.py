"""Setting edges aside, so that a model can be scored on links that it has not seen."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.numerics.arrays import Array
from kgembed.numerics.edges import SPLITS, Edges

_TEST = SPLITS.index("test")


def hold_out(graph: Graph, share: float, seed: int) -> tuple[Graph, Edges]:
    """Return the graph to train on, and all of `graph`'s triples with the unseen ones in the test split.

    What is drawn is a share of the pairs of nodes that each relation links, so an edge takes its inverse with it,
    whatever that is called. In a wordnet the pairs are synsets, and a word triple is unseen only if no sense of its
    head is still linked to a sense of its tail. The training graph has no text, because a definition often names the
    very node that a held-out edge leads to.

    Args:
        graph: A graph with no test split.
        share: The share of each relation's pairs to draw. It is at least one pair, but never all.
        seed: The same seed draws the same pairs, whatever the method.

    Raises:
        KgembedError: If the graph has a test split already, or too few links to spare any.
    """
    if (graph.edges.split == _TEST).any():
        raise KgembedError(f"the source has a test split of its own; leave out {option('holdout')}")
    whole = graph.training()
    lemma_pointers = whole.sense_edges.between(whole.senses.synset)
    edges = Edges.joined([whole.edges, lemma_pointers])
    drawn = draw_pairs(edges.links(), share, seed)
    training = replace(
        whole.without_text(),
        edges=whole.edges.where(~np.isin(pair_numbers(whole.edges), drawn)),
        sense_edges=whole.sense_edges.where(~np.isin(pair_numbers(lemma_pointers), drawn)),
    )
    triples = graph.triples()
    kept = edges.where(~np.isin(pair_numbers(edges), drawn))
    unseen = (triples.split == 0) & ~_are_linked(triples, graph, kept)
    if not unseen.any():
        raise KgembedError(f"the selection has too few links to hold some out; loosen it, or raise {option('holdout')}")
    return training, replace(triples, split=np.where(unseen, _TEST, triples.split).astype(np.int8))


def draw_pairs(links: Edges, share: float, seed: int) -> Array:
    """Return the `pair_numbers` of a share of each relation's pairs. A pair's rarest relation settles it."""
    pairs, pair_of_link = np.unique(pair_numbers(links), return_inverse=True)
    cells = (links.relation, pair_of_link)
    has_pair = sparse.csr_array((np.ones(len(links), bool), cells), shape=(len(links.relations), len(pairs)))
    pairs_by_relation = np.split(has_pair.indices, has_pair.indptr[1:-1])

    random = np.random.default_rng(seed)
    is_settled, is_drawn = np.zeros((2, len(pairs)), bool)
    for own in sorted(pairs_by_relation, key=len):
        quota = min(max(1, round(share * len(own))), len(own) - 1)
        still_to_draw = max(0, quota - int(is_drawn[own].sum()))
        is_drawn[random.permutation(own[~is_settled[own]])[:still_to_draw]] = True
        is_settled[own] = True
    return np.asarray(pairs[is_drawn])


def pair_numbers(edges: Edges) -> Array:
    """Return one number for each edge, the same for all edges between the same two nodes."""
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
    return np.isin(pair_numbers(triples), linked.row.astype(np.int64) << 32 | linked.col)
