"""Matrix factorisation: PCA of the Katz index under PPMI (Saedi et al. 2018; De Deyne et al. 2019)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.methods.fill import fill_missing
from kgembed.methods.settings import BaseSettings, setting
from kgembed.model import Model
from kgembed.numerics import svd
from kgembed.numerics.arrays import Floats, Ints
from kgembed.numerics.katz import katz_rows, katz_sum, ppmi, rows_to_sum_one, rows_to_unit_length, scale_rows
from kgembed.numerics.ordering import local_order
from kgembed.vectors import Vectors

PRESETS = {"thesis": {"decay": 0.75, "entries": 1000, "iterations": 3, "plain": True}}
_FEWEST_LEADING, _MOST_LEADING = 20_000, 300_000


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
    """What can be chosen about mf."""

    decay: float = setting(0.85, "The weight of each further step of a path.", low=0.01, high=0.99)
    entries: int = setting(1000, "How many values of the Katz index to keep for each node.", low=1, high=100_000)
    iterations: int = setting(2, "Power iterations of the SVD.", high=100)
    plain: bool = setting(False, "Only the published recipe: unweighted, centred PCA; of SWOW, the cues alone.")


def train(graph: Graph, settings: Settings) -> Model:
    """Return the principal components of `PPMI(inverse(I - decay * P))`, where P holds the chances of each step.

    Raises:
        KgembedError: If the published recipe for association norms finds no two cues that lead to each other.
    """
    counts = graph.triples().matrix(graph.size)
    vectors = np.zeros((graph.size, settings.dim), np.float32)
    cues = connected_cues(counts) if is_norms(graph) else np.arange(0)
    if is_norms(graph) and settings.plain:
        if len(cues) < 2:
            way_out = f"leave out {option('preset')} and {option('plain')}"
            raise KgembedError(f"no two cues lead to each other, as the thesis' recipe needs; {way_out}")
        among_cues = counts[cues][:, cues]
        placed = fill_missing(association_vectors(among_cues, settings), among_cues, settings.seed)
        return Model({graph.kind: Vectors([graph.keys[row] for row in cues], placed)})
    all_cues = np.count_nonzero(np.diff(counts.indptr))
    if len(cues) > 1 and len(cues) > all_cues / 2:
        vectors[cues] = association_vectors(counts[cues][:, cues], settings)
    else:
        # A wordnet states most pointers both ways. Other graphs need that done, or a node with only incoming
        # edges would be like no other.
        links = counts if graph.is_wordnet else sparse.csr_array(counts + counts.T)
        vectors = factorise(rows_to_sum_one(links), rows_to_unit_length, settings)
    return Model({graph.kind: Vectors(graph.keys, fill_missing(vectors, counts, settings.seed))})


def connected_cues(counts: sparse.csr_array) -> Ints:
    """Return the rows of the largest strongly connected component."""
    _, component = connected_components(counts, connection="strong")
    return np.flatnonzero(component == np.bincount(component).argmax())


def association_vectors(counts: sparse.csr_array, settings: Settings) -> Floats:
    """Return the cues' vectors by De Deyne et al.'s recipe, which takes PPMI before the walk as well as after it."""
    strengths = rows_to_sum_one(counts)
    return factorise(rows_to_sum_one(ppmi(strengths, strengths.mean(axis=0))), rows_to_sum_one, settings)


def factorise(
    steps: sparse.csr_array, normalise: Callable[[sparse.csr_array], sparse.csr_array], settings: Settings
) -> Floats:
    """Return a vector for each node: its row of the Katz index under PPMI, reduced by an SVD.

    Args:
        steps: The chance of each step of a walk. A node with no step gets zeros.
        normalise: What is done to each block of rows before the SVD.
        settings: The method's settings.
    """
    size = steps.shape[0]
    order = local_order(steps)
    steps = steps[order][:, order]
    means = katz_sum(steps, np.full(size, 1 / size), settings.decay)

    def rows_of(nodes: Ints) -> Iterator[sparse.csr_array]:
        return katz_rows(
            steps,
            sparse.eye_array(size, format="csr")[nodes],
            decay=settings.decay,
            threshold=threshold_for(size, settings.entries),
            entries=settings.entries,
            scale=1 / means,
            finish=lambda block: normalise(ppmi(block, means)),
        )

    # The nodes that walks visit most set the directions: they matter most, and the rest lie around them.
    is_leading = means >= np.sort(means)[-_leading_rows(size, settings)]
    leading, others = np.flatnonzero(is_leading), np.flatnonzero(~is_leading)
    blocks = rows_of(leading)
    if not settings.plain and size > svd.EXACT_ROWS:
        blocks = _weighted(blocks, np.sqrt(means[leading] / means.max()))
    more = rows_of(others) if len(others) else ()
    vectors = svd.reduce(
        list(blocks), settings.dim, settings.seed, iterations=settings.iterations, centre=settings.plain, more=more
    )
    placed = np.append(leading, others)
    vectors[np.diff(steps.indptr)[placed] == 0] = 0  # a walk from there tells nothing
    return vectors[np.argsort(order[placed])]


def memory(graph: Graph, settings: Settings) -> int:
    """Return the bytes of the rows of the Katz index that are held at once: a column and a value for each entry."""
    rows = len(np.unique(graph.edges.head)) if is_norms(graph) else graph.size
    return 8 * _leading_rows(rows, settings) * min(settings.entries, rows)


def is_norms(graph: Graph) -> bool:
    """Return whether the graph holds association norms and no wordnet."""
    return graph.has_source("associations") and not graph.is_wordnet


def _leading_rows(size: int, settings: Settings) -> int:
    return size if settings.plain else min(size, max(_FEWEST_LEADING, size * 3 // 10), _MOST_LEADING)


def _weighted(blocks: Iterable[sparse.csr_array], weights: Floats) -> Iterator[sparse.csr_array]:
    """A row's length is how much it counts in the SVD. Its vector is made a unit one in the end."""
    for block in blocks:
        own, weights = np.split(weights, [block.shape[0]])
        yield scale_rows(block, own)


def threshold_for(size: int, entries: int) -> float:
    """Return where pushing stops: fine enough to find the entries, and finer still while the graph is small."""
    return 0.03 / entries * min(1.0, size / 50_000)
