"""How soon `train kge` and PyKEEN's own training loops reach each MRR. It needs no database.

Both train ComplEx of 300 real numbers with reciprocal relations, and are scored by `evaluate.links` on the same sample
of test triples. On the CPU each has one thread, and time is processor time. With a GPU the race is run there too.
"""

import time
from dataclasses import replace

import numpy as np
import torch

import kgembed
from benchmarks.peers import pykeen_loop
from kgembed.methods.neural.torch_threads import torch_threads
from kgembed.source import read_source

# The minutes that kgembed is given, and the seconds that each of PyKEEN's loops is.
BUDGETS = {
    "CoDEx-S": ((0.01, 0.03, 0.05, 0.1, 0.3), {"LCWA": 128, "sLCWA": 64}),
    "FB15k-237": ((0.05, 0.3), {"LCWA": 320, "sLCWA": 160}),
}
SAMPLE = 1000


def run(bench):
    for device in ("cpu", "cuda")[: 1 + torch.cuda.is_available()]:
        for name, (minutes, seconds) in BUDGETS.items():
            table = read_source("triples", bench.data / "linkpred" / name).triples
            columns = (table[column] for column in ("head", "relation", "tail", "weight", "split"))
            graph = sampled(kgembed.Graph.from_triples(zip(*columns, strict=True)))
            curves = {"kgembed": our_curve(graph, minutes, device)}
            curves |= {f"PyKEEN's {loop}": peer_curve(graph, loop, seconds[loop], device) for loop in seconds}
            for who, curve in curves.items():
                points = ", ".join(f"{mrr:.3f} at {elapsed:.1f} s" for elapsed, mrr in curve)
                bench.report(f"{name}, {device}, {who}", points, "a tenth of PyKEEN's time" * (who == "kgembed"))


def clock_for(device):
    return time.process_time if device == "cpu" else time.perf_counter


def sampled(graph):
    """Return the graph, and its edges with all but a sample of the test triples moved to a split that only filters."""
    split = graph.edges.split.copy()
    split[np.random.default_rng(0).permutation(np.flatnonzero(split == 2))[SAMPLE:]] = 1
    return graph, replace(graph.edges, split=split)


def mrr(model, graph, edges):
    row_of = np.array([model.key_to_index.get(key, -1) for key in graph.keys])
    edges = edges.where((row_of[edges.head] >= 0) & (row_of[edges.tail] >= 0)).between(row_of)
    selection = replace(model.selection, cut_triples=(0, 0, SAMPLE - int((edges.split == 2).sum())))
    return kgembed.evaluate.links(replace(model, triples=edges, selection=selection))[0].value


def our_curve(data, minutes, device):
    """Each point is a whole run, with its tuning, paths and weighing."""
    (graph, edges), clock, curve = data, clock_for(device), []
    ring = kgembed.Graph.from_triples((n, "r", (n + step) % 99) for n in range(99) for step in (1, 2))
    kgembed.train(ring, "kge", minutes=0.01, device=device)  # compiles
    for each in minutes:
        started = clock()
        model = kgembed.train(graph, "kge", minutes=each, device=device, threads=1 if device == "cpu" else None)
        curve.append((clock() - started, mrr(model, graph, edges)))
    return curve


def peer_curve(data, loop, seconds, device):
    graph, edges = data
    with torch_threads(1 if device == "cpu" else torch.get_num_threads()):
        snapshots = pykeen_loop.train(graph, loop, seconds, device, clock_for(device))
    curve = []
    for elapsed, nodes, relations in snapshots:
        parameters = {"relations": relations[0::2], "reciprocals": relations[1::2]}
        parameters["relation_names"] = np.array(edges.relations)
        settings = {"interaction": "complex", "dim": nodes.shape[1]}
        model = kgembed.Model({"entity": kgembed.Vectors(graph.keys, nodes)}, parameters, settings=settings)
        curve.append((elapsed, mrr(model, graph, edges)))
    return curve
