"""All that speaks for or against the likeliest answers to a question, as features for the ranker."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgembed.methods.links.adjacency import Adjacency, by_step, pairs_of, span
from kgembed.methods.links.paths import RuleBook, path_evidence, strongest_path
from kgembed.methods.links.popularity import Popularity, expected_counts
from kgembed.methods.neural.trained import TrainedScorer
from kgembed.numerics.arrays import Array, Floats, Ints, numbering, unit_rows
from kgembed.numerics.edges import Edges, End, other_end, step_towards
from kgembed.numerics.jit import inner_kernel, kernel
from kgembed.text.tokens import word_parts

SHORTLIST = 100
FEATURES = 26
LOG_SCALE = 5.0  # logarithms of shares are divided by this, so that all features have about the same size
_IMPOSSIBLE = -1e4  # the logit of a known answer, which is not looked for
_LOWEST_LOG = -25.0
_MOST_COMPARED = 24  # of a node's known answers
_NAME_SHARPNESS = 12


class Shortlist(NamedTuple):
    """The likeliest new answers to some questions, with a row for each question.

    Attributes:
        nodes: The candidates.
        is_new: Marks the candidates that are not known answers. Only a small graph needs the others to fill a row.
        features: A vector for each candidate. It starts with its log-shares by the embedding and by the paths.
        log_shares: For every node of the graph, the logarithm of the embedding's softmax among the new answers.
        known: The rows and the nodes of the known answers.
        known_shares: For each of those, the embedding's softmax among all nodes.
    """

    nodes: Ints
    is_new: Array
    features: Floats
    log_shares: Floats
    known: tuple[Ints, Ints]
    known_shares: Floats


class Evidence:
    """Describes candidates by an embedding, by paths, by popularity and by names.

    Args:
        embedding: The trained vectors.
        scale: What makes logits of their scores.
        triples: The training edges, with the embedding's relation codes.
        rules: The rules of those relations.
        names: Each node's name, which may be empty.
    """

    def __init__(
        self, embedding: TrainedScorer, scale: float, triples: Edges, rules: RuleBook, names: Sequence[str]
    ) -> None:
        self.embedding, self.scale, self.rules, self.nodes = embedding, np.float32(scale), rules, len(names)
        self.edges, self.popularity = by_step(triples, self.nodes), Popularity(triples, self.nodes)
        self._log_degrees = np.log1p(np.diff(self.edges.offsets), dtype=np.float32)
        self._unit = unit_rows(embedding.nodes.numpy())
        self._name_words = _name_words(names) if any(names) else None

    def step(self, relation: str, wanted: End) -> int:
        """Return the step that leads to this end of a relation."""
        return step_towards(wanted, self.embedding.relations[relation], len(self.embedding.relations))

    def __call__(self, given: Ints, relation: str, wanted: End) -> Shortlist:
        """Return the shortlist for the `wanted` end of this relation, for each of the `given` other ends."""
        given, step = given.astype(np.int64), self.step(relation, wanted)
        rows, steps, neighbours = pairs_of(self.edges, given)
        known = (rows[steps == step], neighbours[steps == step])

        by_embedding = self.embedding(given, relation, wanted)
        by_embedding *= self.scale
        known_logits = by_embedding[known]
        new_total = _to_log_shares(by_embedding, known)
        total = new_total.copy()
        np.logaddexp.at(total[:, 0], known[0], known_logits)

        counts = self.popularity.counts(relation, wanted)
        expected = expected_counts(counts)[counts]
        by_popularity = np.log(expected / expected.sum())
        direct, longer, surest, all_rules = path_evidence(self.edges, self.rules[step], given)
        by_paths = direct + longer + by_popularity
        _to_log_shares(by_paths, known)

        promise = np.maximum(by_embedding, by_paths)
        if self._name_words is not None:
            by_names = _NAME_SHARPNESS * (self._name_words[given] @ self._name_words.T).toarray()
            by_names[np.arange(len(given)), given] = 0
            _to_log_shares(by_names, known)
            np.maximum(promise, by_names, out=promise)
        size = min(SHORTLIST, self.nodes)
        nodes = np.argpartition(promise, -size, axis=1)[:, -size:].copy()

        def of_shortlist(matrix: Array) -> Array:
            return np.take_along_axis(matrix, nodes, axis=1)

        is_linked = np.zeros(promise.shape, bool)
        is_linked[rows, neighbours] = True
        embedding, paths = (np.maximum(of_shortlist(each), _LOWEST_LOG) for each in (by_embedding, by_paths))
        backwards = self.scale * self.embedding.from_other_end(given, relation, wanted, nodes)
        logs = [
            embedding,
            paths,
            embedding - embedding.max(axis=1, keepdims=True),
            paths - paths.max(axis=1, keepdims=True),
            np.maximum(new_total - total, _LOWEST_LOG),
            embedding + new_total,
            backwards,
            of_shortlist(direct),
            of_shortlist(longer),
            by_popularity[nodes],
            np.log1p(counts[nodes]),
            self._log_degrees[nodes],
            self._log_degrees[given, None],
            np.log1p(np.bincount(known[0], minlength=len(given)))[:, None],
        ]
        shares = [
            np.sqrt(of_shortlist(surest)),
            np.log1p(of_shortlist(all_rules)),
            counts[nodes] == 0,
            of_shortlist(is_linked),
            nodes == given[:, None],
            *_likeness(self.edges, self._unit, given, nodes, step, self.step(relation, other_end(wanted))),
            *self._name_overlaps(given, nodes),
        ]
        features = np.stack(np.broadcast_arrays(*(each / LOG_SCALE for each in logs), *shares), -1, dtype=np.float32)
        is_new = of_shortlist(promise) > _IMPOSSIBLE
        return Shortlist(nodes, is_new, features, by_embedding, known, np.exp(known_logits - total[known[0], 0]))

    def strongest_path(self, head: int, relation: str, tail: int) -> list[tuple[str, End, int]]:
        """Return each relation of the path that best supports a triple, the end that it leads to, and that node."""
        names = list(self.embedding.relations)
        forwards, backwards = self.step(relation, "tail"), self.step(relation, "head")
        path = strongest_path(self.edges, self.rules[forwards], forwards, head, tail)
        if not path:
            from_tail = strongest_path(self.edges, self.rules[backwards], backwards, tail, head)
            starts = [tail, *(node for _, node in from_tail)]
            path = [((step + len(names)) % (2 * len(names)), starts[at]) for at, (step, _) in enumerate(from_tail)][
                ::-1
            ]
        return [(names[step % len(names)], "tail" if step < len(names) else "head", node) for step, node in path]

    def _name_overlaps(self, given: Ints, nodes: Ints) -> Array:
        """The share of each candidate's name that is in the given node's, and the other way round."""
        if self._name_words is None:
            return np.zeros((2, *nodes.shape))
        own, theirs = self._name_words[np.repeat(given, nodes.shape[1])], self._name_words[nodes.ravel()]
        shares = [(first.power(2) * second.sign()).sum(axis=1) for first, second in ((theirs, own), (own, theirs))]
        return np.reshape(shares, (2, *nodes.shape))


def _to_log_shares(logits: Floats, known: tuple[Ints, Ints]) -> Floats:
    """Turn each row into its log-softmax without the known answers, and return the log-sums that were subtracted."""
    logits[known] = _IMPOSSIBLE
    highest = logits.max(axis=1, keepdims=True)
    shares = logits - highest
    np.exp(np.maximum(shares, 2 * _LOWEST_LOG, out=shares), out=shares)  # denormal results would be slow
    totals = highest + np.log(shares.sum(axis=1, keepdims=True))
    logits -= totals
    logits[known] = _IMPOSSIBLE
    return np.asarray(totals)


def _name_words(names: Sequence[str]) -> sparse.csr_array:
    """A row of length 1 for each name, with the inverse document frequency of each of its words."""
    number = numbering()
    words = [sorted({number[word] for word in word_parts(name)}) for name in names]
    columns = np.array([word for own in words for word in own], np.int64)
    rows = np.repeat(np.arange(len(names)), [len(own) for own in words])
    rarity = np.log1p(len(names) / np.bincount(columns)[columns])
    values = rarity / np.sqrt(np.bincount(rows, rarity**2)[rows])
    return sparse.csr_array((values.astype(np.float32), (rows, columns)), shape=(len(names), len(number) + 1))


@kernel
def _likeness(edges: Adjacency, unit: Array, given: Array, nodes: Array, step: int, back: int) -> Array:
    """Cosines: of the two ends, and the highest and the mean of each end with the other's known answers."""
    found = np.zeros((5, *nodes.shape), np.float32)
    for row in range(len(given)):
        for place in range(nodes.shape[1]):
            node = nodes[row, place]
            found[0, row, place] = _dot(unit, given[row], node)
            found[1, row, place], found[2, row, place] = _like_answers(edges, unit, given[row], step, node)
            found[3, row, place], found[4, row, place] = _like_answers(edges, unit, node, back, given[row])
    return found


@inner_kernel
def _like_answers(edges: Adjacency, unit: Array, node: int, step: int, other: int) -> tuple[float, float]:
    low, high = span(edges, node, step)
    highest, total, compared = 0.0, 0.0, min(high - low, _MOST_COMPARED)
    for number in range(compared):
        cosine = _dot(unit, other, edges.value[low + number * (high - low) // compared])
        highest, total = max(highest, cosine), total + cosine
    return highest, total / max(compared, 1)


@inner_kernel
def _dot(unit: Array, first: int, second: int) -> float:
    total = np.float32(0)
    for column in range(unit.shape[1]):
        total += unit[first, column] * unit[second, column]
    return float(total)
