"""Twins and duplicates in real ontologies, and how far a retrained model moves."""

from dataclasses import replace

import numpy as np
import pandas as pd

import kgembed
from benchmarks.nodes import DIM, graph_of
from kgembed.graph import node_table
from kgembed.methods.duplicates import likely_duplicates
from kgembed.numerics.nearest import top_k
from kgembed.source import read_source

COPIES = 100


def with_duplicates(graph, *, keep_synonym):
    """Copy some terms, each under one of its synonyms and with half of its edges. Return the graph and the pairs."""
    random, nodes, edges = np.random.default_rng(0), graph.nodes.copy(), graph.edges
    originals = random.permutation(np.flatnonzero(nodes["aliases"].map(len)))[: min(COPIES, graph.size // 10)]
    names, parts = [], [edges]
    for copy, original in enumerate(originals, graph.size):
        name, *others = random.permutation(nodes["aliases"][original]).tolist()
        names.append(name)
        if not keep_synonym:
            nodes.at[original, "aliases"] = tuple(others)
        own = random.permutation(np.flatnonzero((edges.head == original) | (edges.tail == original)))
        renumbered = np.where(np.arange(graph.size) == original, copy, np.arange(graph.size))
        parts.append(edges.where(own[: (len(own) + 1) // 2]).between(renumbered))
    keys = [f"copy {graph.keys[row]}" for row in originals]
    nodes = pd.concat([nodes, node_table(keys, "entity", name=names)], ignore_index=True)
    return kgembed.Graph(nodes, edges.joined(parts)), {(key.removeprefix("copy "), key) for key in keys}


def run(bench):
    for file in ("physh_skos.ttl.xz", "goslim_generic.obo.xz"):
        graph = graph_of(read_source("ontology", bench.data / "ontologies" / file))
        model = kgembed.train(graph, dim=DIM)
        unit = model.vectors.unit
        twins = np.mean(top_k(unit, unit, 1, np.arange(len(unit)))[1] >= 0.999)
        bench.report(f"{file}: terms with a twin", f"{twins:.1%} of {len(unit):,}", "< 2%")
        for keep_synonym in (True, False):
            larger, pairs = with_duplicates(graph, keep_synonym=keep_synonym)
            rows = likely_duplicates(kgembed.train(larger, dim=DIM), larger, len(pairs))
            found = len(pairs & {(row["first"], row["second"]) for row in rows}) / len(pairs)
            what = f"the top {len(pairs)} pairs, the original {'keeping' if keep_synonym else 'losing'} the synonym"
            bench.report(f"{file}: duplicates among {what}", f"{found:.0%}", ">= 80%")

        random = np.random.default_rng(0)
        is_moved = random.random(len(graph.edges)) < 0.01
        tails = np.where(is_moved, random.integers(graph.size, size=len(is_moved)), graph.edges.tail)
        for method in ("fuse", "mf", "rw"):
            changed = replace(graph, edges=replace(graph.edges, tail=tails.astype(np.int32)))
            old, new = (kgembed.train(each, method, dim=DIM).vectors for each in (graph, changed))
            shared = [key for key in new if key in old]
            ours, theirs = (each.unit[[each.get_index(key) for key in shared]] for each in (new, old))
            cosine = np.linalg.svd(ours.T @ theirs, compute_uv=False).sum() / len(shared)
            bench.report(f"{file}: {method} turned onto its old space, 1% of edges moved", f"{cosine:.3f}", ">= 0.9")
