"""Quality against time on all of WordNet: our methods beside ProNE, GRAPE, PecanPy, gensim and Neo4j's GDS."""

import shutil
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from benchmarks import gds
from kgembed.methods.rw import write_walks

SAME_WALKS = 1_500_000
FAIR_SECONDS = 10
OURS = {
    "rw": [("--walks", 300_000), ("--walks", 600_000), ("--walks", SAME_WALKS, "--smoothing", 0), (), ("--glosses",)],
    "mf": [("--entries", 400, "--iterations", 1), ()],
    "fuse": [("--graph", "wordnet")],
}


@dataclass(frozen=True)
class Point:
    family: str
    name: str
    seconds: float
    mean: float


def run(bench):
    theirs, ours = [], []
    for family, setting, path, seconds in peers(bench):
        mean, scores = bench.six_sets(bench.peer_model(path))
        theirs.append(Point(family, f"{family} {setting}".strip(), seconds, mean))
        bench.report(theirs[-1].name, f"{scores}; {seconds:.1f} s")
    for method, settings in OURS.items():
        bench.warm_up(method)
        for options in settings:
            name = " ".join(map(str, (method, *options)))
            model = bench.report_training(name, "", method, *options)
            ours.append(Point(f"kgembed {method}", name, model.seconds, bench.six_sets(model)[0]))
    bench.report_training("mf --preset thesis, 60k words", "", "mf", "--preset", "thesis", *bench.thesis_vocabulary)
    for peer in (peer for peer in theirs if peer.seconds >= FAIR_SECONDS):
        first = min((point for point in ours if point.mean >= peer.mean), key=lambda point: point.seconds, default=None)
        found = f"{first.name}, {peer.seconds / first.seconds:.1f}x as fast" if first else "none of ours"
        bench.report(f"first to the score of {peer.name}", found, ">= 2x")
    draw(ours, theirs, bench.pictures / "quality-time.png")


def peers(bench):
    """Each one's family, setting, vector file and training seconds."""
    out = bench.scratch / "peer.npz"

    def seconds(script, packages, source, *arguments):
        return float(bench.peer(script, packages.split(), source, out, 300, *arguments).output.split()[-1])

    graph = bench.word_graph_file
    yield "ProNE", "", out, seconds("prone", "nodevectors==0.1.23 setuptools", graph)
    for walks, length in ((2, 32), (3, 32), (6, 56)):
        yield (
            "GRAPE",
            f"{walks} walks of {length}",
            out,
            seconds("grape_deepwalk", "grape==0.2.5", graph, walks, length),
        )
    yield "PecanPy", "3 walks of 32", out, seconds("pecanpy_walks", "pecanpy==2.0.9 numpy<2", graph, 3, 32, bench.cores)
    write_walks(bench.wordnet, corpus := bench.scratch / "walks.txt", walks=SAME_WALKS)
    yield (
        "gensim",
        f"on {SAME_WALKS:,} of our walks",
        out,
        seconds("gensim_skipgram", "gensim==4.4.0", corpus, bench.cores),
    )
    if shutil.which("mvn"):
        with gds.server() as ask:
            for name, path, time in gds.trained(bench, ask, graph, 300, gds.RUNS):
                family, _, setting = name.partition(", ")
                yield f"GDS {family}", setting, path, time
    else:
        bench.report("Neo4j's GDS", "skipped: it needs Maven and Java")


def draw(ours, theirs, path):
    figure = Figure(figsize=(8.5, 4.8), dpi=110, layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds of training", ylabel="mean Spearman x 100 on six sets")
    for points, style in ((ours, {"marker": "o"}), (theirs, {"marker": "s", "fillstyle": "none", "linestyle": ":"})):
        for family in dict.fromkeys(point.family for point in points):
            line = np.array(sorted((point.seconds, point.mean) for point in points if point.family == family))
            axes.plot(*line.T, label=family, **style)
    axes.set_xticks([1, 2, 5, 10, 20, 50, 100, 200])
    axes.xaxis.set_major_formatter(ScalarFormatter())
    axes.grid(color="#e4e4e4")
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path)
