"""`train kge` with no option but the source's name, on four public graphs and on Northwind's purchases."""

from dataclasses import replace

import pandas as pd

import kgembed
from benchmarks.harness import timed

# The MRR to reach, and the minutes allowed.
TARGETS = {"UMLS": (0.95, 2), "CoDEx-S": (0.47, 5), "WN18RR": (0.51, 10), "FB15k-237": (0.37, 20)}
TUNED = ("penalty", "negatives", "rate", "relation_loss", "epochs")


def run(bench):
    for name in TARGETS:
        public_graph(bench, name)
    northwind(bench)


def scores_of(model):
    return {score.metric: score for score in kgembed.evaluate.links(model)}


def without_paths(model):
    return replace(model, parameters={name: array for name, array in model.parameters.items() if "rules/" not in name})


def public_graph(bench, name):
    source = name.lower().replace("-", "_")
    with kgembed.connect(private=True) as db:
        if source not in {each["name"] for each in db.sources()}:
            db.ingest("triples", bench.data / "linkpred" / name, name=source)
    command = bench.command("train", "kge", "--graph", source, "--device", "cpu", "--no-write", "--replace")
    model = kgembed.load_model(f"complex_{source}")
    scores, seconds = timed(scores_of, model)
    mrr = scores["mrr"]
    parts = [
        f"MRR {mrr.value:.3f} ({mrr.low:.3f} to {mrr.high:.3f})",
        *(f"{metric} {scores[metric].value:.3f}" for metric in ("hits@1", "hits@10", "mrr_popularity")),
        f"vectors alone {scores_of(without_paths(model))['mrr'].value:.3f}",
        f"{command.seconds:.0f} s, {command.gigabytes:.1f} GB, scored in {seconds:.0f} s",
        *(f"{setting} {model.settings[setting]}" for setting in TUNED),
    ]
    bench.report(f"kge, {name}", ", ".join(parts), "MRR >= {} in <= {} min".format(*TARGETS[name]))


def northwind(bench, seeds=range(5)):
    folder = bench.data / "neo4j" / "northwind"
    orders = pd.read_csv(folder / "orders.csv", usecols=["orderID", "customerID"])
    pairs = pd.read_csv(folder / "order-details.csv").merge(orders)[["customerID", "productID"]].drop_duplicates()
    graph = kgembed.Graph.from_triples((("Customer", who), "BOUGHT", ("Product", what)) for who, what in pairs.values)
    for seed in seeds:
        model = kgembed.train(graph, "kge", holdout=0.1, seed=seed, device="cpu")
        scores, alone = scores_of(model), scores_of(without_paths(model))["mrr"].value
        measured = f"MRR {scores['mrr'].value:.3f}, vectors alone {alone:.3f}, {model.seconds:.0f} s"
        bench.report(f"kge, Northwind, seed {seed}", measured, f">= {scores['mrr_popularity'].value:.3f}, popularity's")
