"""The evaluations' speed and fuse's scores on them, and adjusted Okapi against word2vec."""

import json
from statistics import median

import numpy as np
from gensim.models import KeyedVectors

import kgembed
from benchmarks.harness import Bench, timed
from kgembed import store
from kgembed.methods.thesaurus import train_thesaurus
from kgembed.numerics.nearest import top_k

GLUE_TASKS = ("cola", "sst2", "mrpc", "rte", "wnli")


def run(bench: Bench) -> None:
    graphs = {"fuse": ["wordnet"]} | ({"fuse_swow": ["wordnet", "swow"]} if bench.swow else {})
    for name, sources in graphs.items():
        if name not in store.saved_names():
            bench.db.train("fuse", sources, name=name, write=False)
    neighbour_search(bench, "fuse")
    for name in graphs:
        lexsub(bench, name)
        retrieval(bench, name)
        glue(bench, name)
    thesauri(bench)


def evaluate(bench: Bench, *arguments) -> tuple[dict[tuple[str, str], float], float]:
    """A command's values by data set and metric, and its seconds from start to exit."""
    found = bench.command("evaluate", *arguments, "--json")
    return {(row["dataset"], row["metric"]): row["value"] for row in json.loads(found.output)}, found.seconds


def neighbour_search(bench: Bench, name: str, count: int = 12_000, k: int = 100) -> None:
    vectors = kgembed.load_model(name).vectors
    asked = np.random.default_rng(0).choice(len(vectors), count, replace=False)
    theirs = KeyedVectors(vectors.vector_size)
    theirs.add_vectors(vectors.keys, vectors.matrix)
    theirs.fill_norms()
    top_k(vectors.unit[:1], vectors.unit, k, asked[:1])  # loads the compiled kernels
    runs = [timed(top_k, vectors.unit[asked], vectors.unit, k, asked) for _ in range(3)]
    (rows, cosines), seconds = runs[0][0], median(seconds for _, seconds in runs)
    lists, their_seconds = timed(lambda: [theirs.most_similar(vectors.keys[row], topn=k) for row in asked])
    # Synonyms can have equal vectors, and then either order is right: compare cosines, rank by rank.
    gap = np.abs(cosines - [[cosine for _, cosine in found] for found in lists]).max()
    their_rows = [{vectors.key_to_index[word] for word, _ in found} for found in lists]
    same = np.mean([len(found.intersection(ours)) / k for ours, found in zip(rows.tolist(), their_rows, strict=True)])
    measured = f"{seconds:.1f} s against {their_seconds:.1f} s: {their_seconds / seconds:.1f}x"
    agreement = f"{same:.2%} the same words, cosines within {gap:.0e} at every rank"
    bench.report(f"top-{k} neighbours of {count:,} words, against gensim", f"{measured}; {agreement}", ">= 10x")


def lexsub(bench: Bench, name: str) -> None:
    values, seconds = evaluate(bench, "lexsub", name)
    filtered, plain, wordnet = (100 * values["test", metric] for metric in ("oot", "oot_plain", "oot_wordnet"))
    measured = f"{filtered:.1f} (plain {plain:.1f}, WordNet's synonyms {wordnet:.1f}) in {seconds:.1f} s"
    bench.report(f"{name}: lexsub out-of-ten, filtered", measured, ">= 33, <= 15 s")


def retrieval(bench: Bench, name: str) -> None:
    maps = {}
    for collection in ("vaswani", "cranfield", "cacm", "nfcorpus"):
        values, seconds = evaluate(bench, "retrieval", name, collection)
        maps[collection] = [values[collection, f"map{run}"] for run in ("", "_unexpanded", "_wordnet", "_random")]
        measured = "{:.4f} (unexpanded {:.4f}, WordNet {:.4f}, random words {:.4f})".format(*maps[collection])
        bench.report(f"{name}: MAP on {collection}", f"{measured} in {seconds:.1f} s", "<= 20 s")
    expanded, unexpanded, _, random = np.add(maps["cacm"], maps["nfcorpus"])
    measured = f"{expanded / unexpanded - 1:+.1%} (random words {random / unexpanded - 1:+.1%})"
    bench.report(f"{name}: gain in CACM's and NFCorpus' summed MAP", measured, ">= +5%, neither lower")


def glue(bench: Bench, name: str) -> None:
    values, seconds = evaluate(bench, "glue", name, *GLUE_TASKS, "--seeds", 1)
    bench.report(f"{name}: five GLUE tasks, one seed, with baselines", f"{seconds:.0f} s", "<= 240 s")
    for task in GLUE_TASKS:
        metric = "mcc" if task == "cola" else "accuracy"
        figures = (100 * values[task, metric + run] for run in ("", "_random", "_majority"))
        measured = "{:.1f} (random vectors {:.1f}, majority {:.1f})".format(*figures)
        bench.report(f"{name}: {task} {metric}", measured, ">= 80" if task == "sst2" else "")


def thesauri(bench: Bench) -> None:
    corpus = bench.data / "corpus" / "enwiki-8m.txt.xz"
    okapi, word2vec = (train_thesaurus(corpus, weighting=name, name=name) for name in ("adjusted-okapi", "word2vec"))
    measured = f"{okapi.seconds:.1f} s against {word2vec.seconds:.1f} s: {okapi.seconds / word2vec.seconds:.2f}"
    bench.report("adjusted Okapi's time over word2vec's, reading included", measured, "<= 0.5")
    scores = [
        *kgembed.evaluate.lexicon(okapi, "wordnet+moby", against=word2vec),
        *kgembed.evaluate.similarity(okapi, "simlex999", against=word2vec),
        *kgembed.evaluate.lexsub(okapi, against=word2vec),
        *kgembed.evaluate.retrieval(okapi, preset="paper", against=word2vec),
    ]
    for score in scores:
        metric = score.metric.removesuffix("_difference")
        is_shown = metric in ("map", "spearman", "oot_plain") or (metric, score.dataset) == ("p@10", "wordnet+moby")
        if is_shown and "against" in score.details:
            theirs, p = score.details["against"], score.details["p"]
            measured = f"{100 * (theirs + score.value):.1f} against {100 * theirs:.1f} (p = {p:.2g})"
            bench.report(f"adjusted Okapi against word2vec: {score.dataset} {metric}", measured)
