"""Scoring a model by how well a linear classifier predicts its nodes' classes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kgembed.errors import KgembedError, option
from kgembed.evaluate.common.statistics import mean_interval
from kgembed.evaluate.node_classification.classifier import best_classes, class_scores, measures
from kgembed.evaluate.node_classification.sets import LabelledNodes
from kgembed.evaluate.score import Score
from kgembed.model import Model
from kgembed.numerics.arrays import Array, Ints, unit_rows
from kgembed.store import load_model
from kgembed.support.files import StrPath, plain_name
from kgembed.support.progress import note
from kgembed.tables.roles import ColumnNames

FOLDS = 10


def nodes(
    model: Model | StrPath,
    data: StrPath | Iterable[Sequence[Any]],
    *,
    name: str | None = None,
    seed: int = 0,
    columns: ColumnNames | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> list[Score]:
    """Return `micro_f1`, `macro_f1` and `accuracy`, each also with the suffixes `_majority` and `_random`.

    One-against-rest logistic regression on unit vectors gives each node as many classes as it really has (Tang and
    Liu 2009). It learns from the `train` split and is scored on the `test` split. Without splits, the figures are
    means over ten folds, so that each run learns from 90% of the nodes. A node without a vector gets zeros.

    Args:
        model: The model, its name, or a vector file.
        data: A file of node, label and perhaps split, with a row for each of a node's labels; or such rows.
        name: What the scores call the data.
        seed: Chooses the folds and the random baseline's vectors.
        columns: The role of each column of the file: `node`, `label`, `split`, or `-` to skip it.
        header: Whether its first row is a header. By default the file must show it.
        encoding: That of the file.

    Raises:
        KgembedError: If the data cannot be read, has too few nodes or classes, or shares no node with the model.
    """
    loaded = load_model(model)
    if isinstance(data, str | os.PathLike):
        labelled = LabelledNodes.read(Path(data), columns, header, encoding)
        name = name or Path(plain_name(Path(data))).stem
    else:
        labelled = LabelledNodes.of(data)
    found = [loaded.find(node, base_forms=False) for node in labelled.nodes]
    rows = np.array([-1 if row is None else row for row in found])
    if (rows < 0).all():
        raise KgembedError(
            f"{loaded.name} has none of the nodes, such as {labelled.nodes[0]!r}; see {option('columns')}"
        )
    vectors = unit_rows(loaded.vectors.matrix[rows]) * (rows >= 0)[:, None]
    random = np.random.default_rng(seed)
    noise = unit_rows(random.standard_normal(vectors.shape, np.float32))

    runs: dict[str, list[float]] = {}
    for training, test in _splits(labelled, random):
        known, true = labelled.classes[training], labelled.classes[test]
        for suffix, scores in (
            ("", class_scores(vectors[training], known, vectors[test])),
            ("_majority", np.tile(known.sum(axis=0), (len(test), 1))),
            ("_random", class_scores(noise[training], known, noise[test])),
        ):
            for metric, value in measures(best_classes(scores, true.sum(axis=1)), true).items():
                runs.setdefault(metric + suffix, []).append(value)
    coverage, details = float(np.mean(rows >= 0)), {"nodes": len(rows), "classes": labelled.classes.shape[1]}
    return [
        Score(name or "labels", metric, float(np.mean(values)), coverage, *_interval(np.array(values)), details)
        for metric, values in runs.items()
    ]


def _splits(labelled: LabelledNodes, random: np.random.Generator) -> Iterator[tuple[Ints, Ints]]:
    if any(labelled.splits):
        training, test = (np.flatnonzero(labelled.splits == split) for split in ("train", "test"))
        if not (len(training) and len(test)):
            raise KgembedError("the splits must include both train and test nodes; or leave that column out")
        note(f"Learning from {len(training):,} train nodes, and scoring {len(test):,} test nodes")
        yield training, test
        return
    if len(labelled.nodes) < FOLDS:
        raise KgembedError(f"{len(labelled.nodes)} labelled nodes are too few; it takes {FOLDS}, or a split column")
    order = random.permutation(len(labelled.nodes))
    for test in np.array_split(order, FOLDS):
        yield np.setdiff1d(order, test), test


def _interval(values: Array) -> tuple[float | None, float | None]:
    return mean_interval(values) if len(values) > 1 else (None, None)
