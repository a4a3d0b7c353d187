"""A generated graph of WordNet's size, and one of ten times that, at 128 dimensions and as if there were 16 GB."""

import os
import sys
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

import kgembed
from benchmarks.harness import measure
from kgembed.db.server import Server
from kgembed.graph import Senses
from kgembed.numerics.edges import Edges
from kgembed.numerics.nearest import top_k
from kgembed.study.graph_archive import save_graph
from kgembed.support.limits import GB

NODES, EDGES, RELATIONS, GROUP = 150_000, 800_000, 26, 50
# kge's default is as many epochs as its minutes allow, and each costs the same.
METHODS = {"random": (), "fuse": (), "mf": (), "rw": (), "sme": (), "kge": ("--epochs", 1, "--no-tune")}
FUSE = """
import sys, kgembed
from kgembed.study.graph_archive import load_graph
kgembed.train(load_graph(sys.argv[1]), "fuse", dim=128)
"""


def run(bench):
    for times in (1, 10):
        with own_server(bench.scratch / f"size{times}"):
            run_at(bench, times)
    graph, archive = bench.wordnet, bench.scratch / "wordnet.npz"
    for times in (1, 10):
        save_graph(copies(graph, times), archive)
        run = measure(sys.executable, "-c", FUSE, archive)
        bench.report(f"{times}x: fuse on copies of WordNet, API", f"{run.seconds:.0f} s, {run.gigabytes:.1f} GB")


def run_at(bench, times):
    def report(what, run, more=""):
        server = Server.private().process().memory_info().rss / GB
        cost = f"{run.seconds:.0f} s, {run.gigabytes:.1f} GB and {server:.1f} in the server{more}"
        bench.report(f"{times}x: {what}", cost, "about linear, <= 16 GB" if times > 1 else "")

    path = bench.scratch / "generated.tsv"
    hub = write_graph(path, times * NODES, times * EDGES)
    bench.command("db", "start")
    what = f"ingest {times * EDGES:,} edges, {hub:,} of them at one hub"
    report(what, bench.command("ingest", "triples", path, "--name", "big"))
    report("export triples", bench.command("export", "triples", "--graph", "big", "-o", path))
    for method, options in METHODS.items():
        run = bench.command("train", method, "--graph", "big", "--dim", 128, "--name", method, "--no-write", *options)
        model = kgembed.load_model(method)
        more = f"; {model.seconds:.0f} s training; {group_precision(model.vectors):.0%} of neighbours in the group"
        report(" ".join(map(str, ("train", method, *options))), run, more)
    report("write back and index", bench.command("models", "write", "rw"))
    report("neighbours", bench.command("neighbours", "n77"))


@contextmanager
def own_server(home):
    before = dict(os.environ)
    os.environ |= {"KGEMBED_HOME": str(home), "KGEMBED_MEMORY": "16"}
    try:
        yield
    finally:
        Server.private().stop()
        os.environ.clear()
        os.environ |= before


def write_graph(path, nodes, edges):
    """70% of the edges lie in groups of 50, 15% join nearby groups and 15% lead to hubs. Returns the top degree."""
    random = np.random.default_rng(0)
    head, kind = np.arange(edges) % nodes, random.random(edges)
    inside = head // GROUP * GROUP + (head + random.integers(1, GROUP, edges)) % GROUP
    nearby = (head + random.integers(GROUP, 20 * GROUP, edges)) % nodes
    hubs = (nodes ** random.random(edges)).astype(int) * 7919 % nodes  # Zipf's law
    tail = np.select([kind < 0.7, kind < 0.85], [inside, nearby], hubs)
    table = pd.DataFrame({"head": head, "relation": random.zipf(1.5, edges) % RELATIONS, "tail": tail}).astype(str)
    (pd.Series({"head": "n", "relation": "r", "tail": "n"}) + table).to_csv(path, sep="\t", index=False)
    return int(np.bincount(tail).max())


def copies(graph, times):
    """A wordnet side by side with renamed copies. All definitions use the first one's words, which makes those hubs."""
    words, synsets, senses = graph.nodes.iloc[: graph.size], graph.nodes.iloc[graph.size :], graph.senses
    nodes = [part.assign(key=part["key"] + "'" * copy) for part in (words, synsets) for copy in range(times)]
    new_rows = [
        np.append(
            np.arange(len(words)) + copy * len(words),
            np.arange(len(synsets)) + times * len(words) + copy * len(synsets),
        )
        for copy in range(times)
    ]
    columns = [(row[senses.word], row[senses.synset], senses.number, senses.count) for row in new_rows]
    lemma_rows = np.arange(times * len(senses)).reshape(times, -1)
    return replace(
        graph,
        nodes=pd.concat(nodes, ignore_index=True),
        edges=Edges.joined([graph.edges.between(row) for row in new_rows]),
        senses=Senses(*np.concatenate(columns, axis=1).astype(np.int32)),
        sense_edges=Edges.joined([graph.sense_edges.between(row) for row in lemma_rows]),
    )


def group_precision(vectors):
    groups = np.array([int(key[1:]) // GROUP for key in vectors.keys])
    asked = np.random.default_rng(0).choice(len(vectors), 300)
    rows, _ = top_k(vectors.unit[asked], vectors.unit, 10, asked)
    return np.mean(groups[rows] == groups[asked, None])
