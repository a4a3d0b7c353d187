"""Each method alone and beside a busy process for each core, where twice as long is fair. It needs no database."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

import numpy as np

import kgembed
from benchmarks.harness import timed

RUNS = {"rw": {}, "mf": {}, "fuse": {}, "sme": {"tune": False, "epochs": 5}, "kge": {"minutes": 0.1}}


@contextmanager
def busy_processes(count):
    with ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(process.kill)
        yield


def made_up_graph(nodes):
    """A tree, and as many edges again between nodes with close numbers."""
    near = np.random.default_rng(0).integers(1, 50, nodes).tolist()
    rows = [(child, "under", child // 3) for child in range(1, nodes)]
    return kgembed.Graph.from_triples(rows + [(node, "near", (node + near[node]) % nodes) for node in range(nodes)])


def run(bench, methods=RUNS):
    graph, small = made_up_graph(8000), made_up_graph(400)
    for method in methods:
        options = RUNS[method]
        kgembed.train(small, method, **options | ({"minutes": 0.01} if method == "kge" else {}))  # compiles
        _, alone = timed(kgembed.train, graph, method, **options)
        with busy_processes(bench.cores):
            _, shared = timed(kgembed.train, graph, method, **options)
        measured = f"{shared:.1f} s against {alone:.1f} s alone: {shared / alone:.1f}x"
        bench.report(f"{method} beside {bench.cores} busy processes", measured, "<= 2.5x")
