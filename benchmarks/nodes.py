"""Node classification on three graphs beside GDS, ProNE and GRAPE, and how well held-out nodes are placed."""

from dataclasses import replace

import numpy as np

import kgembed
from benchmarks import gds
from benchmarks.harness import timed
from kgembed.evaluate.node_classification.sets import LabelledNodes
from kgembed.graph import node_table
from kgembed.methods.placement import place
from kgembed.numerics.edges import Edges
from kgembed.source import read_source

DIM = 128
TARGETS = {"blogcatalog": ("micro_f1", 44), "ppi": ("micro_f1", 27), "cora": ("accuracy", 83.5)}
GDS_RUNS = {
    "FastRP": ("fastRP", {"iterationWeights": [1, 1, 1, 1], "normalizationStrength": -0.5}),
    "node2vec": ("node2vec", {"walksPerNode": 10, "walkLength": 40, "windowSize": 5, "initialLearningRate": 0.025}),
}
PEERS = {
    "ProNE": ("prone", ["nodevectors==0.1.23", "setuptools"], DIM),
    "GRAPE": ("grape_deepwalk", ["grape==0.2.5"], DIM, 10, 40),
}


def graph_of(source):
    """A source's graph, without the database."""
    entities = source.entities or {"name": []}
    keys = sorted({*source.triples["head"], *source.triples["tail"], *entities["name"]})
    row_of = {key: row for row, key in enumerate(keys)}
    columns = {}
    for column, detail, missing in (("name", "title", ""), ("aliases", "synonyms", ()), ("text", "text", "")):
        values = dict(zip(entities["name"], entities.get(detail, ()), strict=False))
        columns[column] = [values.get(key) or missing for key in keys]
    heads, tails = ([row_of[key] for key in source.triples[end]] for end in ("head", "tail"))
    edges = Edges.named(heads, source.triples["relation"], tails).merged()
    return kgembed.Graph(node_table(keys, "entity", **columns), edges)


def load(bench, name):
    folder = bench.data / "nodes" / name
    words = {"nodes": folder / "features.tsv.xz", "node_columns": "id,text"} if name == "cora" else {}
    return graph_of(read_source("triples", folder / "edges.tsv.xz", words)), folder / "labels.tsv.xz"


def score(model, labels, metric):
    return 100 * next(each.value for each in kgembed.evaluate.nodes(model, labels) if each.metric == metric)


def without(graph, hidden):
    is_kept = ~np.isin(graph.keys, hidden)
    edges = graph.edges.where(is_kept[graph.edges.head] & is_kept[graph.edges.tail])
    return replace(graph, nodes=graph.nodes[is_kept].reset_index(drop=True), edges=edges.between(is_kept.cumsum() - 1))


def placed_and_retrained(graph, labels, retrained, seed):
    """Micro-F1 on a tenth of the nodes: placed in a model that never saw them, and in a model that did."""
    labelled = LabelledNodes.read(labels, None, None, None)
    hidden = set(np.random.default_rng(seed).permutation(labelled.nodes)[: len(labelled.nodes) // 10].tolist())
    rows = [
        (labelled.nodes[row], label, "test" if labelled.nodes[row] in hidden else "train")
        for row, label in zip(*labelled.classes.nonzero(), strict=True)
    ]
    placed = place(kgembed.train(without(graph, list(hidden)), dim=DIM), graph).model
    return score(placed, rows, "micro_f1"), score(retrained, rows, "micro_f1")


def run(bench):
    files, labels = {}, {}
    for name, (metric, target) in TARGETS.items():
        graph, labels[name] = load(bench, name)
        kgembed.train(graph, dim=8)  # compiles the kernels
        model, seconds = timed(kgembed.train, graph, dim=DIM)
        bench.report(f"{name}, fuse", f"{score(model, labels[name], metric):.1f} in {seconds:.2f} s", f">= {target}")
        others = [score(kgembed.train(graph, dim=DIM, seed=seed), labels[name], metric) for seed in range(1, 5)]
        bench.report(f"{name}, fuse, four other seeds", ", ".join(f"{value:.1f}" for value in others))
        small, seconds = timed(kgembed.train, graph, dim=16)
        bench.report(f"{name}, fuse, 16 dimensions", f"{score(small, labels[name], metric):.1f} in {seconds:.2f} s")
        placed, retrained = np.mean([placed_and_retrained(graph, labels[name], model, s) for s in range(5)], axis=0)
        bench.report(f"{name}, held-out nodes", f"placed {placed:.1f}, retrained {retrained:.1f}", "within 3")
        files[name] = bench.graph_file(graph, name)
    for name, peer, vectors, seconds in peers(bench, files):
        bench.report(f"{name}, {peer}", f"{score(vectors, labels[name], TARGETS[name][0]):.1f} in {seconds:.2f} s")


def peers(bench, files):
    with gds.server() as ask:
        for name, file in files.items():
            for peer, vectors, seconds in gds.trained(bench, ask, file, DIM, GDS_RUNS):
                yield name, f"GDS {peer}", vectors, seconds
    out = bench.scratch / "peer.npz"
    for peer, (script, requirements, *settings) in PEERS.items():
        for name, file in files.items():
            yield name, peer, out, float(bench.peer(script, requirements, file, out, *settings).output.split()[-1])
