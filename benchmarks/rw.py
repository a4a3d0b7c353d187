"""Random walks beside GRAPE's DeepWalk, and our skip-gram kernel beside gensim's."""

from dataclasses import replace

import numpy as np
from gensim.models import Word2Vec

import kgembed
from benchmarks.harness import timed
from kgembed.methods.rw import write_walks

KERNEL_WALKS = 1_500_000


def run(bench):
    out = bench.scratch / "grape.npz"
    for walks, length in ((2, 32), (2, 40), (3, 32), (4, 40), (6, 56)):
        peer = bench.peer("grape_deepwalk", ["grape==0.2.5"], bench.word_graph_file, out, 300, walks, length)
        seconds, (mean, scores) = float(peer.output.split()[-1]), bench.six_sets(bench.peer_model(out))
        bench.report(f"GRAPE DeepWalk, {walks} walks of {length} a node", f"{scores}; {seconds:.1f} s")
        if mean >= 56:
            break
    bench.warm_up("rw")
    bench.report_training("rw, all WordNet", f"mean >= 61, <= {seconds / 2:.1f} s, < 2 GB", "rw")
    bench.report_training("rw --glosses", "mean >= 70, <= 2 min", "rw", "--glosses")
    kernels(bench)


def kernels(bench):
    """gensim is timed on its training pass alone; we are timed with making the walks."""
    corpus = bench.scratch / "walks.txt"
    write_walks(bench.wordnet, corpus, walks=KERNEL_WALKS)
    ours = kgembed.train(bench.wordnet, "rw", walks=KERNEL_WALKS, smoothing=0)
    theirs = Word2Vec(window=ours.settings["window"], vector_size=300, sg=1, min_count=1, sample=0, workers=bench.cores)
    theirs.build_vocab(corpus_file=str(corpus))
    tokens = theirs.corpus_total_words
    _, seconds = timed(theirs.train, corpus_file=str(corpus), total_words=tokens, epochs=1)
    keys = np.array([key.replace("_", " ") for key in theirs.wv.index_to_key])
    np.savez(bench.scratch / "gensim.npz", keys=keys, vectors=theirs.wv.vectors + theirs.syn1neg)
    reference = replace(bench.peer_model(bench.scratch / "gensim.npz"), seconds=seconds)
    for name, model, target in (("gensim corpus_file", reference, ""), ("our kernel", ours, ">= 5x, no lower")):
        speed = f"{tokens / model.seconds / 1000:,.0f}k tokens/s ({seconds / model.seconds:.1f}x)"
        bench.report(f"{name}, {KERNEL_WALKS:,} walks", f"{speed}; {bench.six_sets(model)[1]}", target)
