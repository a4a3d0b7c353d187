"""Random walks: skip-gram on the words that walks over the graph emit (Goikoetxea et al. 2015)."""

import sys
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

import numpy as np

from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.methods.fill import fill_missing
from kgembed.methods.glosses import definition_links
from kgembed.methods.settings import BaseSettings, build_settings, setting
from kgembed.methods.skipgram import skipgram
from kgembed.methods.walks import Walker
from kgembed.model import Model
from kgembed.numerics.arrays import Floats, unit_rows
from kgembed.numerics.threads import thread_count
from kgembed.support.files import StrPath, replacing
from kgembed.support.gensim_extra import gensim_models
from kgembed.support.progress import progress
from kgembed.vector_files import word2vec_keys
from kgembed.vectors import Vectors

NEEDS_EDGES = False  # a walk can place a word that is in no word triple
PRESETS = {
    "thesis": {
        "walks": 70_000_000,
        "epochs": 3,
        "window": 5,
        "negatives": 5,
        "rate": 0.025,
        "noise_weight": 1.0,
        "add_outputs": False,
        "smoothing": 0.0,
    }
}
_WALKS_PER_NODE = 20
_WALKS_PER_EDGE = 3
_DEFINITION_WEIGHT = 0.6
_FEWEST_WALKS = 20_000


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
    """The settings of `rw`."""

    walks: int | None = setting(None, "How many walks. By default the number grows with the graph.", low=1)
    continuation: float = setting(0.85, "The chance that a walk goes on after each step.", low=0.01, high=0.99)
    glosses: bool = setting(False, "Also walk between a synset and the senses of its definition's words.")
    epochs: int = setting(1, "Passes over the same walks.", low=1)
    window: int = setting(8, "How far apart two words may be and still count as a pair.", low=1, high=100)
    negatives: int = setting(5, "Noise words for each pair.", low=1, high=100)
    noise_weight: float = setting(0.3, "What each noise word counts; gensim always takes 1.", low=0.01, high=10)
    rate: float = setting(0.035, "The learning rate at the start.", low=1e-6, high=1)
    add_outputs: bool = setting(True, "Add each word's output vector to its input vector.")
    smoothing: float = setting(0.7, "In a wordnet, the share of its neighbours' mean added to each word.")
    engine: str = setting("kgembed", "gensim is the reference, and slower.", choices=("kgembed", "gensim"))


def train(graph: Graph, settings: Settings) -> Model:
    """Return the vectors that skip-gram learns from random walks over the graph.

    Raises:
        KgembedError: If the graph joins a wordnet and association norms, if `glosses` is set for a graph that is
            no wordnet, or if the engine is gensim and that is not installed.
    """
    walker, count = _walker(graph, settings)
    frequencies = walker.frequencies()
    vectors = np.zeros((graph.size, settings.dim), np.float32)
    if frequencies.any():
        engine = _train_with_gensim if settings.engine == "gensim" else _train_with_kernel
        inputs, outputs = engine(walker, count, frequencies, settings)
        vectors = inputs + outputs if settings.add_outputs else inputs.copy()
        vectors[~outputs.any(axis=1)] = 0  # never met, so still as it started
    links = graph.triples().matrix(graph.size)
    vectors = fill_missing(vectors, links, settings.seed)
    if settings.smoothing and graph.is_wordnet:  # walks seldom emit a synset's rarer words
        vectors = fill_missing(vectors + settings.smoothing * unit_rows(links @ vectors), links, settings.seed)
    return Model({graph.kind: Vectors(graph.keys, vectors)})


def write_walks(graph: Graph, path: StrPath, preset: str | None = None, **options: Any) -> int:
    """Write the walks that `train` uses with these settings, one to a line, with underscores for spaces in a key.

    Args:
        graph: The graph to walk on. Its validation and test edges are not followed.
        path: The file to write.
        preset: `thesis` gives the thesis' 70 million walks.
        **options: Fields of `Settings`. Those that shape the walks are `walks`, `continuation`, `glosses` and `seed`.

    Returns:
        The number of walks.

    Raises:
        KgembedError: If an option is wrong, the graph has no edges, or two keys differ only as `a b` and `a_b` do.
    """
    settings = cast(Settings, build_settings(sys.modules[__name__], preset, options))
    walker, count = _walker(graph.training(), settings)
    if not len(walker.starts):
        raise KgembedError("the selection has no edges to walk on; loosen it")
    with replacing(path) as stream:
        _write(walker, count, settings.seed, word2vec_keys(graph.keys), stream)
    return count


def _walker(graph: Graph, settings: Settings) -> tuple[Walker, int]:
    if graph.is_wordnet and len(graph.word_edges()):
        raise KgembedError("rw walks a wordnet or association norms, not both; the method fuse joins the two")
    if settings.glosses and not graph.is_wordnet:
        raise KgembedError(f"only a wordnet has definitions; leave out {option('glosses')}")
    links = _DEFINITION_WEIGHT * definition_links(graph) if settings.glosses else None
    walker = Walker.on(graph, settings.continuation, links)
    usual = max(_WALKS_PER_NODE * len(walker.starts), _WALKS_PER_EDGE * walker.steps.nnz, _FEWEST_WALKS)
    return walker, settings.walks or usual


def _write(walker: Walker, count: int, seed: int, keys: list[str], stream: IO[bytes]) -> None:
    spellings = np.array(keys, object)
    with progress(f"Writing {count:,} walks", count) as advance:
        for chunk in walker.walks(count, seed):
            words = spellings[chunk.tokens].tolist()
            lines = (" ".join(words[start:end]) + "\n" for start, end in pairwise(chunk.offsets.tolist()))
            stream.write("".join(lines).encode())
            advance(len(chunk))


def _train_with_kernel(walker: Walker, count: int, frequencies: Floats, settings: Settings) -> tuple[Floats, Floats]:
    chunks = chain.from_iterable(walker.walks(count, settings.seed) for _ in range(settings.epochs))
    return skipgram(
        chunks,
        count * settings.epochs,
        frequencies,
        dim=settings.dim,
        window=settings.window,
        negatives=settings.negatives,
        noise_weight=settings.noise_weight,
        rate=settings.rate,
        seed=settings.seed,
    )


def _train_with_gensim(walker: Walker, count: int, frequencies: Floats, settings: Settings) -> tuple[Floats, Floats]:
    models = gensim_models(option("engine", "gensim"))
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "walks.txt")
        with corpus.open("wb") as stream:
            _write(walker, count, settings.seed, list(map(str, range(len(frequencies)))), stream)
        with progress("Training with gensim"):
            model = models.Word2Vec(
                corpus_file=str(corpus),
                vector_size=settings.dim,
                sg=1,
                window=settings.window,
                negative=settings.negatives,
                alpha=settings.rate,
                epochs=settings.epochs,
                min_count=1,
                sample=0,
                seed=settings.seed,
                workers=thread_count(),
            )
    inputs, outputs = np.zeros((2, len(frequencies), settings.dim), np.float32)
    rows = list(map(int, model.wv.index_to_key))
    inputs[rows], outputs[rows] = model.wv.vectors, model.syn1neg
    return inputs, outputs
