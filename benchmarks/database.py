"""Ingest, export, write-back and look-ups, through the command line, the API and Cypher."""

import shutil
import statistics

import numpy as np

import kgembed
from benchmarks.harness import timed
from kgembed.db import indexes
from kgembed.loaders.wordnet import find_wordnet
from kgembed.support.files import files_in

NEAREST = """
MATCH (w:Word {name: $word}) CALL db.index.vector.queryNodes($model, 11, w[$model]) YIELD node, score
WHERE node <> w RETURN node.name AS word, 2 * score - 1 AS cosine LIMIT 10
"""


def run(bench):
    ingest(bench)
    seconds = bench.command("export", "triples", "-o", bench.scratch / "triples.tsv").seconds
    bench.report("export all 1.39M word triples, command", f"{seconds:.1f} s", "<= 15 s")
    seconds = bench.command("export", "triples", "--vocab-size", 5000, "-o", bench.scratch / "few.tsv").seconds
    bench.report("export the triples of 5,000 words, command", f"{seconds:.1f} s")
    model = kgembed.train(bench.wordnet, "mf", name="bench_written")
    write_back(bench, model)
    look_ups(bench, model)
    bench.db.remove_model(model.name)


def ingest(bench):
    folder = bench.scratch / "wordnet"
    folder.mkdir(mode=0o755)
    with files_in(find_wordnet()) as files:
        for file in files:
            with file.open("rb") as source, (folder / file.name).open("wb") as copy:
                shutil.copyfileobj(source, copy)
    with kgembed.connect(private=True) as db:
        name = "bench_wordnet" if db.sources() else "wordnet"
        ours = bench.command("ingest", "wordnet", folder, "--name", name).seconds
        if name != "wordnet":
            db.remove_source(name)
    nltk = float(bench.peer("nltk_reader", ["nltk"], folder).output)
    bench.report("ingest WordNet 3.0, command, server just started", f"{ours:.1f} s", f"< NLTK's reading: {nltk:.1f} s")


def write_back(bench, model):
    waits, wait_for = [], indexes.wait_for
    indexes.wait_for = lambda *arguments: waits.append(timed(wait_for, *arguments)[1])
    try:
        _, seconds = timed(bench.db.write, model, replace=True)
    finally:
        indexes.wait_for = wait_for
    bench.report("save and write back 147k x 300, API", f"{seconds - sum(waits):.1f} s", "<= 45 s")
    bench.report("build its vector index", f"{sum(waits):.1f} s")


def look_ups(bench, model):
    db, vectors = bench.db, model.vectors
    words = np.random.default_rng(0).choice(vectors.keys, 300).tolist()
    # A neighbour is right if it is as near as the exact tenth; synonyms tie.
    tenth = {word: vectors.most_similar(word)[-1][1] - 1e-5 for word in words}
    with db.connection.session(write=False) as session:
        ways = {
            "Cypher, k = 11": (lambda word: session.run(NEAREST, word=word, model=model.name).data(), "<= 20 ms"),
            "API, raw": (lambda word: db.neighbours(word, model.name, raw=True), ""),
        }
        for way, (ask, target) in ways.items():
            answers, times = zip(*(timed(ask, word) for word in words), strict=True)
            hits = sum(row["cosine"] >= tenth[word] for word, rows in zip(words, answers, strict=True) for row in rows)
            bench.report(f"neighbours, {way}, median", f"{1000 * statistics.median(times):.1f} ms", target)
            bench.report("its recall@10", f"{hits / (10 * len(words)):.3f}", ">= 0.95")
    lifted = statistics.median(timed(db.neighbours, word, model.name)[1] for word in words)
    bench.report("neighbours, API, with the lift for common words, median", f"{1000 * lifted:.1f} ms")
    for arguments, target in ((("neighbours", "dogs"), "<= 1 s"), (("--help",), "<= 0.3 s")):
        seconds = statistics.median(bench.command(*arguments).seconds for _ in range(5))
        bench.report(f"`kgembed {' '.join(arguments)}`, median", f"{seconds:.2f} s", target)
