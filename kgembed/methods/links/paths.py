"""Following rules, which are sequences of steps such as `parent, brother`, to the nodes that they predict.

A rule is followed along simple paths only. A path has a chance, which is that of a walker who chooses evenly among
the neighbours at each step (Lao and Cohen 2010). A path through a hub says little and takes long, so it is dropped.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kgembed.methods.links.adjacency import Adjacency, span
from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.numerics.jit import inner_kernel

MOST_BRANCHES = 1000  # a path is followed while its chance is at least one in this many
NO_NODE = -1
MEASURES = 3  # of how strongly a rule reaches a node: at all, by what chance, and by how many paths


class Rules(NamedTuple):
    """The rules that predict one step. Each is an earlier one with a step added, and rule 0 is the empty one.

    Attributes:
        parent: The earlier rule.
        step: The step that is added.
        weights: For each of the `MEASURES`, what it adds to the log-odds of a node.
        confidence: The share of the nodes that the rule reached in training that were the answer.
    """

    parent: Array
    step: Array
    weights: Floats
    confidence: Floats


class RuleBook:
    """The rules of every step, held as the arrays that a model saves."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = dict(arrays)

    @classmethod
    def of(cls, rules: list[Rules]) -> RuleBook:
        """Return the book with these rules for each step in turn."""
        columns = {name: np.concatenate([getattr(each, name) for each in rules]) for name in Rules._fields}
        return cls(columns | {"offsets": np.cumsum([0, *(len(each.step) for each in rules)])})

    def __getitem__(self, step: int) -> Rules:
        start, stop = self.arrays["offsets"][step : step + 2]
        return Rules(*(self.arrays[name][start:stop] for name in Rules._fields))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.arrays["confidence"]))


class Trail(NamedTuple):
    """Room for all the paths from one node, and for what they reach.

    Attributes:
        first: For each rule, its first path. Path 0 is the starting node alone.
        end: For each path, its last node.
        before: For each path, the path that is one step shorter.
        chance: For each path, its chance.
        rule: For each find, which is a rule and a node that it reaches, the rule.
        node: For each find, the node.
        measures: For each find, the `MEASURES`.
        find_of: For each node of the graph, its latest find.
    """

    first: Array
    end: Array
    before: Array
    chance: Array
    rule: Array
    node: Array
    measures: Array
    find_of: Array

    @classmethod
    def for_rules(cls, rules: Rules, edges: Adjacency) -> Trail:
        """Return enough room. The chances of a rule's paths add up to at most 1, which limits their number."""
        room = len(rules.step) * (MOST_BRANCHES + 1)
        end, before, rule, node = np.empty((4, room), np.int32)
        first, find_of = np.zeros(len(rules.step) + 1, np.int64), np.zeros(len(edges.offsets) - 1, np.int64)
        measures = np.empty((room, MEASURES), np.float32)
        return cls(first, end, before, np.empty(room, np.float32), rule, node, measures, find_of)


def path_evidence(edges: Adjacency, rules: Rules, given: Ints) -> Floats:
    """Return what the rules say of every node, as four matrices with a row for each given node.

    They are the log-odds from rules of one step, those from longer rules, the highest confidence of a rule that
    reaches the node, and the sum of such confidences.
    """
    evidence = np.zeros((4, len(given), len(edges.offsets) - 1), np.float32)
    _add_evidence(edges, rules, Trail.for_rules(rules, edges), given.astype(np.int64), evidence)
    return evidence


def strongest_path(edges: Adjacency, rules: Rules, step: int, given: int, answer: int) -> list[tuple[int, int]]:
    """Return the steps and nodes of the likeliest path of the surest rule that joins two nodes, or nothing.

    An edge that leads from `given` to `answer` by `step` is no reason for itself.
    """
    trail = Trail.for_rules(rules, edges)
    follow(edges, rules, trail, given, step, answer)
    paths = np.flatnonzero(trail.end[: trail.first[-1]] == answer)
    rule_of = np.searchsorted(trail.first, paths, side="right") - 1
    if not rules.confidence[rule_of].any():
        return []
    best = np.lexsort((trail.chance[paths], rules.confidence[rule_of]))[-1]
    path, rule, found = paths[best], rule_of[best], []
    while rule:
        found.append((int(rules.step[rule]), int(trail.end[path])))
        path, rule = trail.before[path], rules.parent[rule]
    return found[::-1]


@inner_kernel
def follow(edges: Adjacency, rules: Rules, trail: Trail, start: int, hidden_step: int, hidden_end: int) -> int:
    """Fill the trail from a node, as if one of its edges were not there, and return the number of edges looked at."""
    first, end, before, chance = trail.first, trail.end, trail.before, trail.chance
    end[0], before[0], chance[0], first[1] = start, NO_NODE, 1, 1
    paths, looked_at = 1, 0
    for rule in range(1, len(rules.step)):
        parent, step = rules.parent[rule], rules.step[rule]
        for path in range(first[parent], first[parent + 1]):
            low, high = span(edges, end[path], step)
            looked_at += 1
            branches, hidden = high - low, NO_NODE
            if path == 0 and step == hidden_step:
                for edge in range(low, high):
                    if edges.value[edge] == hidden_end:
                        branches, hidden = branches - 1, hidden_end
            if branches == 0 or branches > chance[path] * MOST_BRANCHES:
                continue
            for edge in range(low, high):
                node, earlier = edges.value[edge], path
                while earlier != NO_NODE and end[earlier] != node:
                    earlier = before[earlier]
                if earlier == NO_NODE and node != hidden:
                    end[paths], before[paths], chance[paths] = node, path, chance[path] / branches
                    paths += 1
        first[rule + 1] = paths
    return looked_at + paths


@inner_kernel
def gather_finds(trail: Trail) -> int:
    """Merge each rule's paths that end at one node into a find, and return the number of finds."""
    measures, finds = trail.measures, 0
    for rule in range(1, len(trail.first) - 1):
        first_find = finds
        for path in range(trail.first[rule], trail.first[rule + 1]):
            node = trail.end[path]
            find = trail.find_of[node]
            if not (first_find <= find < finds and trail.node[find] == node):
                find = trail.find_of[node] = finds
                trail.rule[find], trail.node[find], measures[find, 1], measures[find, 2] = rule, node, 0, 0
                finds += 1
            measures[find, 1] += trail.chance[path]
            measures[find, 2] += 1
    for find in range(finds):
        measures[find, 0] = 1
        measures[find, 1] = 2 * math.sqrt(measures[find, 1])
        measures[find, 2] = math.sqrt(math.sqrt(measures[find, 2])) * 2 - 2
    return finds


@inner_kernel
def log_odds(rules: Rules, trail: Trail, find: int) -> float:
    """Return what a find adds to its node's log-odds."""
    total = 0.0
    for measure in range(MEASURES):
        total += rules.weights[trail.rule[find], measure] * trail.measures[find, measure]
    return total


@inner_kernel
def _add_evidence(edges: Adjacency, rules: Rules, trail: Trail, given: Array, evidence: Array) -> None:
    for row in range(len(given)):
        follow(edges, rules, trail, given[row], NO_NODE, NO_NODE)
        for find in range(gather_finds(trail)):
            rule, node = trail.rule[find], trail.node[find]
            evidence[0 if rules.parent[rule] == 0 else 1, row, node] += log_odds(rules, trail, find)
            evidence[2, row, node] = max(evidence[2, row, node], rules.confidence[rule])
            evidence[3, row, node] += rules.confidence[rule]
