"""SME on word similarity, and ComplEx on WN18RR beside PyKEEN's own training loop."""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import kgembed
from benchmarks.harness import PEERS, measure
from kgembed.methods import kge
from kgembed.methods.neural.trainer import Trainer

LEVELS = (0.3, 0.35, 0.38, 0.4, 0.41, 0.42, 0.43, 0.44, 0.45)
# PyKEEN's loop from our own starting weights at two rates, and from its usual ones, with the seconds that each gets.
PEER_SETUPS = {"quick": 25, "steady": 110, "xavier": 25}


def run(bench):
    word_similarity(bench)
    link_prediction(bench)


def word_similarity(bench):
    runs = [
        ("SME linear, 60k words", bench.thesis_vocabulary, "mean >= 52 in <= 120 s"),
        ("SME bilinear, 60k words", [*bench.thesis_vocabulary, "--bilinear"], ""),
        ("SME linear, all WordNet", [], ""),
    ]
    if bench.swow:
        runs.append(("SME linear, SWOW R1", ["--graph", "swow"], "mean >= 74"))
    for what, arguments, target in runs:
        model, command = bench.train("bench_sme", "sme", "--device", "cpu", *arguments)
        men = kgembed.evaluate.similarity(model, bench.data / "similarity/original/MEN_dataset_lemma_form.test")[0]
        bench.report(
            what, f"{bench.six_sets(model)[1]}, MEN test {100 * men.value:.1f}; {cost(model, command)}", target
        )


def link_prediction(bench):
    folder = bench.data / "linkpred" / "WN18RR"
    if "wn18rr" not in {source["name"] for source in bench.db.sources()}:
        bench.db.ingest("triples", folder, name="wn18rr")
    model, command = bench.train("bench_kge", "kge", "--interaction", "complex", "--graph", "wn18rr", "--device", "cpu")
    scores = kgembed.evaluate.links(model)
    each = ", ".join(f"{score.metric} {score.value:.3f} ({score.low:.3f} to {score.high:.3f})" for score in scores)
    measured = f"{each} over {scores[0].details['triples']:,} triples; {cost(model, command)}"
    bench.report("ComplEx, WN18RR", measured, "MRR >= 0.45 in <= 600 s")

    ours = our_curve(bench.db.export("wn18rr"), model)
    peers = {setup: peer_curve(bench, folder, setup, model) for setup in PEER_SETUPS}
    for name, curve in {"our trainer": ours, **{f"PyKEEN, {setup}": peers[setup] for setup in peers}}.items():
        bench.report(f"MRR by time, {name}", ", ".join(f"{mrr:.3f} at {seconds:.1f} s" for seconds, mrr in curve))
    best_of_peers = [point for curve in peers.values() for point in curve]
    for level in LEVELS:
        our_time, their_time = time_to(level, ours), time_to(level, best_of_peers)
        if our_time and their_time:
            measured = f"{our_time:.1f} s; PyKEEN's best {their_time:.1f} s: {their_time / our_time:.1f}x"
            bench.report(f"time to MRR {level}", measured, ">= 5x")


def cost(model, command):
    return f"{command.seconds:.0f} s ({model.seconds:.0f} s training), {command.gigabytes:.1f} GB"


def is_scored(epoch):
    return epoch <= 6 or epoch % (2 if epoch <= 12 else 8) == 0


def mrr(model):
    return kgembed.evaluate.links(model)[0].value


def time_to(level, curve):
    return min((seconds for seconds, value in curve if value >= level), default=None)


def our_curve(graph, finished):
    """The training time and the MRR along the default run."""
    curve, started = [], time.perf_counter()
    trainer = Trainer(graph.training(), kge.Settings(device="cpu"), kge.EPOCHS)

    def score(done):
        nonlocal started
        epoch, rest = divmod(done, trainer.batches.per_epoch)
        if not rest and is_scored(epoch):
            seconds = time.perf_counter() - started
            curve.append((seconds, mrr(replace(trainer.model(), triples=finished.triples))))
            started = time.perf_counter() - seconds

    trainer.run(score)
    return curve


def peer_curve(bench, folder, setup, ours):
    """PyKEEN is one of our dependencies, so it runs on the same torch. Its weights go through our evaluation."""
    output = measure(sys.executable, PEERS / "pykeen_loop.py", folder, setup, PEER_SETUPS[setup], bench.scratch).output
    curve, snapshots = [], [json.loads(line) for line in output.splitlines()]
    for epoch, snapshot in enumerate(snapshots, 1):
        if is_scored(epoch) or epoch == len(snapshots):
            with np.load(snapshot["path"]) as file:
                assert file["keys"].tolist() == ours.keys
                spaces = {"entity": kgembed.Vectors(ours.keys, file["nodes"])}
                parameters = {name: file[name] for name in ("relations", "relation_names")}
            curve.append((snapshot["seconds"], mrr(replace(ours, spaces=spaces, parameters=parameters))))
        Path(snapshot["path"]).unlink()
    return curve
