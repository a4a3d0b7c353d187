"""A labelled map of words and their neighbours."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from kgembed.errors import check_choice
from kgembed.numerics.arrays import Array, unit_rows
from kgembed.support.files import StrPath, replacing

FORMATS = (".png", ".svg", ".pdf")
_FONT_POINTS = 10


def draw_map(groups: Mapping[str, Sequence[str]], vectors: Mapping[str, Sequence[float]], path: StrPath) -> None:
    """Draw words so that those with near vectors lie near each other.

    Args:
        groups: Each chosen word's neighbours, which take its colour.
        vectors: The vectors of all these words.
        path: The picture's file.

    Raises:
        KgembedError: If the file's suffix is not one of `FORMATS`.
    """
    suffix = Path(path).suffix.lower()
    check_choice("picture suffix", suffix, FORMATS)
    names = list(vectors)
    row_of = {name: row for row, name in enumerate(names)}
    size = np.array([9.0, 6.0]) * max(1.0, np.sqrt(len(names) / 45))  # inches, which are the map's units too
    boxes = np.array([_label_size(name) for name in names])
    unit_vectors = unit_rows(np.array(list(vectors.values())))
    places = _without_overlaps(_layout(unit_vectors) * size, boxes)

    low, high = (places - boxes).min(axis=0) - 0.2, (places + boxes).max(axis=0) + 0.2
    figure = Figure(figsize=tuple(high - low), dpi=130)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    axes.set_axis_off()
    colours = {word: colormaps["tab10"](position % 10) for position, word in enumerate(groups)}
    for word, neighbours in groups.items():
        for neighbour in neighbours:
            colours.setdefault(neighbour, colours[word])
            xs, ys = places[[row_of[word], row_of[neighbour]]].T
            axes.plot(xs, ys, color=colours[word], alpha=0.25, linewidth=0.8)
    for name, (x, y) in zip(names, places, strict=True):
        ink, paper = ("white", colours[name]) if name in groups else (colours[name], "white")
        box = {"boxstyle": "round,pad=0.2", "facecolor": paper, "edgecolor": "none"}
        weight = "bold" if name in groups else "normal"
        axes.text(
            x,
            y,
            name,
            ha="center",
            va="center",
            size=_FONT_POINTS,
            color=ink,
            weight=weight,
            bbox=box,
            parse_math=False,
        )
    with replacing(path) as stream:
        figure.savefig(stream, format=suffix[1:])


def _label_size(name: str) -> tuple[float, float]:
    """The width and height in inches of a label with its margin."""
    em = _FONT_POINTS / 72
    return (0.62 * len(name) + 1) * em, 1.7 * em


def _layout(vectors: Array) -> Array:
    """Points in the unit square whose distances follow the vectors', above all the short ones (Sammon's idea)."""
    wanted = np.maximum(1 - vectors @ vectors.T, 0) + 0.05
    weights = (1 - np.eye(len(vectors))) / wanted**2
    left, strengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = np.pad(left * strengths, ((0, 0), (0, 2)))[:, :2]
    points += np.random.default_rng(0).normal(0, 0.01, points.shape)  # equal vectors need a way to part
    for _ in range(300):
        offsets = points[:, None] - points[None]
        stretch = wanted / (np.linalg.norm(offsets, axis=2) + 1e-9)
        ideal = points[None] + offsets * stretch[..., None]  # where each other point would have this one
        pull = np.einsum("ij,ijk->ik", weights, ideal - points[:, None])
        points += 0.7 * pull / (weights.sum(axis=1)[:, None] + 1e-9)
    return np.asarray((points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9))


def _without_overlaps(places: Array, boxes: Array) -> Array:
    """Labels that overlap move apart, along the axis that takes less moving."""
    for _ in range(500):
        offsets = places[:, None] - places[None]
        overlap = (boxes[:, None] + boxes[None]) / 2 - np.abs(offsets)
        clashing = (overlap > 0).all(axis=2) & ~np.eye(len(places), dtype=bool)
        if not clashing.any():
            break
        along = overlap == overlap.min(axis=2, keepdims=True)
        pushes = np.sign(offsets) * (0.4 * overlap + 0.005)
        places = places + np.where(along & clashing[..., None], pushes, 0).sum(axis=1)
    return places
