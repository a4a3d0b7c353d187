"""Learning which paths predict each relation, from the training edges alone.

Random walks between the ends of its edges suggest a relation's rules, as in AnyBURL (Meilicke et al. 2019). Their
weights are then fitted so that a softmax over all nodes finds the end of an edge that has been hidden.
"""

import math

import numpy as np

from kgembed.methods.links.adjacency import Adjacency, by_neighbour, by_step, span
from kgembed.methods.links.paths import MEASURES, MOST_BRANCHES, RuleBook, Rules, Trail, follow, gather_finds, log_odds
from kgembed.methods.links.popularity import expected_counts
from kgembed.numerics.arrays import Array, Ints
from kgembed.numerics.edges import Edges
from kgembed.numerics.jit import inner_kernel, kernel
from kgembed.numerics.threads import parallel_map
from kgembed.support.progress import Advance

LONGEST = 5
_WALKS = 40  # from each sampled edge
_MOST_SAMPLES = 10_000
_MOST_RULES = 400
_LEAST_SUPPORT = 2
_PASSES = 3
_RATE = 0.2
_FIRST_SQUARES = 1.0  # Adagrad starts with this sum, so that a rule's first few finds move it little
_DOUBT = 5  # false finds that every rule's confidence starts with
_LARGEST_LOG_ODDS = 50.0
_WALK_WORK = 8  # of one step of a walk, in edges looked at


def learn_rules(triples: Edges, nodes: int, work: float, seed: int, advance: Advance = lambda share: None) -> RuleBook:
    """Return the rules of each relation in both directions.

    Args:
        triples: The training edges.
        nodes: The number of nodes.
        work: How many edges may be looked at in all. A small graph needs fewer.
        seed: With the other arguments, it decides the result.
        advance: Called with the share of the work that has just been done.
    """
    edges, steps_between = by_step(triples, nodes), by_neighbour(triples, nodes)
    start, step, end = triples.both_ways()
    sizes = np.bincount(step, minlength=2 * len(triples.relations))
    rows_by_step = np.split(np.argsort(step, kind="stable"), np.cumsum(sizes)[:-1])
    shares = sizes**0.75 / (sizes**0.75).sum()  # a common relation has no need of all its edges

    def learn(number: int) -> Rules:
        random, own_work = np.random.default_rng([seed, number]), work * shares[number]
        rows = random.permutation(rows_by_step[number])
        sample = rows[: int(min(_MOST_SAMPLES, 20 + own_work / 4 / (_WALKS * LONGEST * _WALK_WORK)))]
        rules = _suggested(edges, steps_between, len(sizes), number, start[sample], end[sample], random)
        if len(rules.step) > 1:
            counts = np.bincount(end[rows], minlength=nodes)
            examples = np.tile(np.stack([start[rows], end[rows]], axis=1), (_PASSES, 1))
            trail, expected = Trail.for_rules(rules, edges), expected_counts(counts)
            _fit(edges, rules, trail, number, examples, counts, expected, own_work * 3 / 4)
        advance(shares[number])
        return rules

    largest_first = np.argsort(-sizes, kind="stable").tolist()
    learnt = dict(zip(largest_first, parallel_map(learn, largest_first), strict=True))
    return RuleBook.of([learnt[number] for number in range(len(sizes))])


def _suggested(
    edges: Adjacency, between: Adjacency, steps: int, step: int, starts: Ints, ends: Ints, random: np.random.Generator
) -> Rules:
    """The sequences of steps that join the most of these edges' ends, and their beginnings, with no weights yet."""
    # A sequence is one integer, whose digits in this base are its steps plus 1.
    base = steps + 1
    longest = min(LONGEST, int(62 / math.log2(base)))
    found = np.empty(len(starts) * _WALKS * longest, np.int64)
    found = found[: _walk(edges, between, step, starts, ends, base, longest, random, found)]
    codes, support = np.unique(found, return_counts=True)
    best = np.argsort(-support, kind="stable")[:_MOST_RULES]
    kept = codes[best[support[best] >= _LEAST_SUPPORT]]
    codes = np.unique(np.concatenate([[0], *(kept // base**cut for cut in range(longest))]))
    parent, last = np.searchsorted(codes, codes // base).astype(np.int32), (codes % base - 1).astype(np.int32)
    return Rules(parent, last, np.zeros((len(codes), MEASURES), np.float32), np.zeros(len(codes), np.float32))


@kernel
def _walk(
    edges: Adjacency,
    between: Adjacency,
    step: int,
    starts: Array,
    ends: Array,
    base: int,
    longest: int,
    random: np.random.Generator,
    found: Array,
) -> int:
    """Write the distinct sequences that walks find between the ends of each edge, and return their number."""
    visited, count = np.empty(longest, np.int64), 0
    for sample in range(len(starts)):
        first, goal = count, ends[sample]
        for _ in range(_WALKS if starts[sample] != goal else 0):
            node, code, chance = starts[sample], 0, 1.0
            for length in range(longest):
                visited[length] = node
                low, high = span(between, node, goal)
                if high > low:
                    last = between.value[low + int(random.random() * (high - low))]
                    is_new = length > 0 or last != step
                    for earlier in range(first, count):
                        is_new &= found[earlier] != code * base + last + 1
                    if is_new:
                        found[count] = code * base + last + 1
                        count += 1
                edge, branches = _narrow_edge(edges, node, random)
                node, code, chance = edges.value[edge], code * base + edges.key[edge] + 1, chance / branches
                is_stuck = node == goal or chance * MOST_BRANCHES < 1
                for earlier in range(length + 1):
                    is_stuck |= visited[earlier] == node
                if is_stuck:
                    break
    return count


@inner_kernel
def _narrow_edge(edges: Adjacency, node: int, random: np.random.Generator) -> tuple[int, int]:
    """Of two random edges of a node, the one whose step has fewer branches, and their number."""
    best, fewest = 0, len(edges.key) + 1
    for _ in range(2):
        edge = edges.offsets[node] + int(random.random() * (edges.offsets[node + 1] - edges.offsets[node]))
        low, high = span(edges, node, edges.key[edge])
        if high - low < fewest:
            best, fewest = edge, high - low
    return best, fewest


@kernel
def _fit(
    edges: Adjacency,
    rules: Rules,
    trail: Trail,
    step: int,
    examples: Array,
    counts: Array,
    expected: Array,
    work: float,
) -> None:
    """Set the rules' weights by Adagrad, and their confidences, until the examples or the work run out.

    A node's odds are its expected count times the exponential of its finds' log-odds. The start's other answers are
    no candidates.
    """
    all_expected = 0.0
    for count in counts:
        all_expected += expected[count]
    odds, reached = np.zeros(len(counts)), np.empty(len(counts), np.int64)
    reached_in, answer_in = np.full(len(counts), -1), np.full(len(counts), -1)  # the latest example
    squares, slopes = np.full(rules.weights.shape, _FIRST_SQUARES), np.zeros(rules.weights.shape)
    hits, tries, work_left = np.zeros(len(rules.step)), np.zeros(len(rules.step)), work
    for example in range(len(examples)):
        start, answer = examples[example, 0], examples[example, 1]
        work_left -= follow(edges, rules, trail, start, step, answer) + len(rules.step)
        finds = gather_finds(trail)

        # Sum the log-odds of each candidate that is reached.
        total = all_expected
        low, high = span(edges, start, step)
        for edge in range(low, high):
            answer_in[edges.value[edge]] = example
            total -= expected[counts[edges.value[edge]]]
        answer_in[answer], reached_in[answer], odds[answer], reached[0], size = -1, example, 0, answer, 1
        for find in range(finds):
            node = trail.node[find]
            if answer_in[node] != example:
                if reached_in[node] != example:
                    reached_in[node], odds[node], reached[size] = example, 0, node
                    total -= expected[counts[node]]
                    size += 1
                odds[node] += log_odds(rules, trail, find)

        total = max(total, 0.0)
        for node in reached[:size]:
            odds[node] = expected[counts[node] - (node == answer)] * math.exp(min(odds[node], _LARGEST_LOG_ODDS))
            total += odds[node]

        for find in range(finds):
            rule, node = trail.rule[find], trail.node[find]
            if answer_in[node] != example:
                hits[rule] += node == answer
                tries[rule] += 1
                for measure in range(MEASURES):
                    slopes[rule, measure] += (odds[node] / total - (node == answer)) * trail.measures[find, measure]
        rate = _RATE * min(1 - example / len(examples), max(work_left, 0.0) / work)
        for rule in range(len(rules.step)):
            for measure in range(MEASURES if trail.first[rule + 1] > trail.first[rule] else 0):
                squares[rule, measure] += slopes[rule, measure] ** 2
                rules.weights[rule, measure] -= rate * slopes[rule, measure] / math.sqrt(squares[rule, measure])
                slopes[rule, measure] = 0
        if work_left < 0:
            break
    for rule in range(len(rules.step)):
        rules.confidence[rule] = hits[rule] / (tries[rule] + _DOUBT * _PASSES)
