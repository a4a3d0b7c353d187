"""The main job beside the last release: the demo, its vector index, and training. That release's demo needs gensim."""

import os
import re
import subprocess
import sys

import neo4j
import numpy as np

import kgembed
from benchmarks.harness import timed
from kgembed.db.server import Server
from tools import released

NEAREST = """
MATCH (w:Word {name: $word}) CALL db.index.vector.queryNodes('fuse', 11, w.fuse) YIELD node, score
WHERE node <> w RETURN 2 * score - 1 AS cosine LIMIT 10
"""
COMPILE_KERNELS = """
import kgembed
graph = kgembed.Graph.from_triples((str(n), 'r', str(n * m % 997)) for n in range(997) for m in (2, 3))
for method in ('mf', 'rw'):
    kgembed.train(graph, method, dim=8)
"""
TRAININGS = (("mf",), ("rw",), ("sme", "--vocab-size", 20_000))


class Side:
    """One of the two kgembeds, with a home of its own."""

    def __init__(self, home, variables):
        self.home, self.variables = home, variables | {"KGEMBED_HOME": str(home)}

    def python(self, *arguments):
        """The seconds that a command takes, and those of each step that it reports."""
        command = [sys.executable, "-P", *map(str, arguments)]
        done, seconds = timed(subprocess.run, command, env=self.variables, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return seconds, {step: float(time) for step, time in re.findall(r"^(.*): ([\d.]+) s$", done.stderr, re.M)}

    def command(self, *arguments):
        return self.python("-m", "kgembed", *arguments)

    def prepare(self):
        """Do in another home what happens once on a machine: downloads, compiling, and Java's class cache."""
        other = Side(self.home.with_name(f"{self.home.name}-first"), self.variables)
        other.python("-c", COMPILE_KERNELS)
        other.command("db", "start")
        other.command("db", "stop")

    def recall(self):
        """The share of the ten neighbours from the index that are as near as the exact tenth."""
        vectors, server = kgembed.load_model(self.home / "models" / "fuse.npz").vectors, Server(self.home / "neo4j")
        words, hits = np.random.default_rng(0).choice(vectors.keys, 500).tolist(), 0
        with neo4j.GraphDatabase.driver(server.uri, auth=("neo4j", server.password())) as driver:
            for word in words:
                tenth = vectors.most_similar(word)[-1][1] - 1e-5
                hits += sum(row["cosine"] >= tenth for row in driver.execute_query(NEAREST, word=word).records)
        return hits / (10 * len(words))


def run(bench):
    old_home = bench.scratch / "released"
    sides = {released.VERSION: Side(old_home, released.environment(old_home))}
    sides["this version"] = Side(bench.scratch / "current", dict(os.environ))
    for name, side in sides.items():
        side.prepare()
        try:
            seconds, steps = side.command("demo")
            bench.report(f"demo, {name}", f"{seconds:.0f} s: {steps}", "half of the release's")
            indexing = sum(time for step, time in steps.items() if "vector index" in step)
            bench.report("its two vector indexes", f"{indexing:.1f} s", "a third of the release's")
            bench.report("recall@10 of words, k = 11", f"{side.recall():.3f}", ">= 0.99")
            for arguments in TRAININGS:
                seconds, _ = side.command("train", *arguments, "--no-write")
                bench.report(f"train {' '.join(map(str, arguments))}, command", f"{seconds:.1f} s")
            seconds = min(side.command("neighbours", "dogs", "--model", "fuse")[0] for _ in range(5))
            bench.report("neighbours, command", f"{seconds:.2f} s")
        finally:
            side.command("db", "stop")
