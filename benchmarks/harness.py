"""What the suites share: a loaded database, timing, scoring, and peers in environments of their own."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean

import numpy as np

import kgembed
from kgembed.evaluate.word_pairs.sets import THESIS_SETS
from kgembed.numerics.threads import thread_count

PEERS = Path(__file__).parent / "peers"
PEER_PYTHON = os.environ.get("KGEMBED_PEER_PYTHON", sys.executable)  # most peers have no build for 3.14
# A child inherits its parent's peak memory, so a small process stands in between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print("\\0", time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, sep=" ")
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    output: str


def timed(function, *arguments, **options):
    """The function's result, and the seconds that it took."""
    started = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - started


def measure(*command) -> Run:
    """Run a program to its end, with its time and peak memory."""
    arguments = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
    output, _, figures = subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=True).stdout.rpartition(
        "\0"
    )
    seconds, peak = map(float, figures.split())
    return Run(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 2**30, output)


@dataclass
class Bench:
    data: Path
    scratch: Path
    swow: Path | None
    pictures: Path

    @cached_property
    def db(self) -> kgembed.Database:
        """With WordNet 3.0 loaded, and SWOW if it was given."""
        db = kgembed.connect(private=True)
        loaded = {source["name"] for source in db.sources()}
        if "wordnet" not in loaded:
            db.ingest("wordnet")
        if self.swow and "swow" not in loaded:
            db.ingest("swow", self.swow)
        return db

    @cached_property
    def wordnet(self) -> kgembed.Graph:
        return self.db.export("wordnet")

    @property
    def cores(self) -> int:
        return thread_count()

    @property
    def thesis_vocabulary(self) -> list:
        """The options that select the thesis' 60,000 words."""
        files = [self.data / "similarity" / f"{name}.tsv" for name in THESIS_SETS]
        return ["--vocab-size", 60_000, *(option for file in files for option in ("--keep", file))]

    @cached_property
    def word_graph_file(self) -> Path:
        """WordNet's weighted word graph without direction, for peers."""
        return self.graph_file(self.wordnet, "words")

    def graph_file(self, graph: kgembed.Graph, name: str) -> Path:
        """A graph's weighted edges without direction, for peers."""
        links = graph.triples().matrix(graph.size)
        links, path = links.maximum(links.T).tocoo(), self.scratch / f"{name}.npz"
        np.savez(path, keys=np.array(graph.keys), head=links.row, tail=links.col, weight=links.data)
        return path

    def warm_up(self, method: str) -> None:
        """Compile the method's kernels, which happens once for each installation."""
        kgembed.train(self.db.export(vocab_size=2000), method, dim=8, **({"minutes": 0.01} if method == "kge" else {}))

    def report_training(self, what: str, target: str, *arguments) -> kgembed.Model:
        model, run = self.train("bench", *arguments)
        cost = f"{model.seconds:.1f} s (command {run.seconds:.0f} s), {run.gigabytes:.1f} GB"
        self.report(what, f"{self.six_sets(model)[1]}; {cost}", target)
        return model

    def report(self, what: str, measured: str, target: str = "") -> None:
        print(f"| {what} | {measured} | {target} |", flush=True)

    def command(self, *arguments) -> Run:
        return measure(Path(sys.executable).with_name("kgembed"), *arguments)

    def train(self, name: str, *arguments) -> tuple[kgembed.Model, Run]:
        """Train through the command line, without writing back. `model.seconds` is the training alone."""
        assert self.db
        run = self.command("train", *arguments, "--name", name, "--no-write", "--replace")
        return kgembed.load_model(name), run

    def peer(self, script: str, requirements: list[str], *arguments) -> Run:
        """Run peers/SCRIPT.py in an environment that holds only these packages."""
        environment = Path(__file__).parent / ".peers" / script
        python = environment / "bin" / "python"
        if not (environment / "installed").exists():
            subprocess.run([PEER_PYTHON, "-m", "venv", environment], check=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
            (environment / "installed").touch()
        return measure(python, PEERS / f"{script}.py", *arguments)

    def peer_model(self, path: Path) -> kgembed.Model:
        """A peer's WordNet vectors, given our look-up so that both are scored on the same pairs."""
        theirs = kgembed.load_model(path).vectors
        ours = kgembed.train(self.wordnet, "random", dim=theirs.vector_size)
        known = [key for key in ours.keys if key in theirs]
        ours.vectors.matrix[[ours.vectors.get_index(key) for key in known]] = theirs[known]
        return replace(ours, name=path.stem)

    def six_sets(self, model) -> tuple[float, str]:
        """The mean Spearman x 100 on the thesis' sets, and a text with each score and the coverage."""
        scores = kgembed.evaluate.similarity(model)
        mean = 100 * fmean(score.value for score in scores)
        pairs = [score.details["pairs"] for score in scores]
        coverage = fmean([score.coverage for score in scores], pairs)
        each = " / ".join(f"{100 * score.value:.1f}" for score in scores)
        return mean, f"mean {mean:.1f} ({each}), {coverage:.1%} of pairs"
