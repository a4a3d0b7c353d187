"""Turning a retrained model onto the one that it replaces, so that vectors which clients have kept stay comparable."""

import numpy as np

from kgembed import store
from kgembed.db import live_write, model_values
from kgembed.db.connection import Connection, Row
from kgembed.db.vector_writes import Places
from kgembed.errors import KgembedError
from kgembed.model import Model
from kgembed.numerics.arrays import Floats
from kgembed.numerics.procrustes import best_rotation
from kgembed.support.progress import note


def aligned(db: Connection | None, model: Model, written: Row | None) -> Model:
    """Return the model rotated to lie as near as it can to the old one of its name. No cosine within it changes.

    A model whose `parameters` score links stays as it is, since those belong to its axes.

    Args:
        db: The database that the model is to be written to, if any.
        model: The new model.
        written: The record of the old one, if it is written.
    """
    if not model.spaces or model.parameters:
        return model
    old = _saved(model.name)
    saved_stamp = model_values.stamp(old) if old else None
    if model_values.stamp(model) == (written["stamp"] if written else saved_stamp):
        return model
    if db and written and saved_stamp != written["stamp"]:
        ours, theirs = live_write.stored_sample(db, model, Places.of(db, model))
    elif old and old.spaces and old.vectors.vector_size == model.vectors.vector_size:
        ours, theirs = _shared_vectors(model, old)
    else:
        return model
    if not len(ours):
        return model
    rotation, summed_cosines = best_rotation(ours, theirs)
    note(f"Turned onto the old space: the mean cosine of old and new vectors is {summed_cosines / len(ours):.2f}")
    return model.rotated(rotation)


def _saved(name: str) -> Model | None:
    try:
        return store.load_model(name) if name in store.saved_names() else None
    except KgembedError:
        return None


def _shared_vectors(model: Model, old: Model) -> tuple[Floats, Floats]:
    old_rows = np.array([old.key_to_index.get(key, -1) for key in model.keys])
    return model.vectors.unit[old_rows >= 0], old.vectors.unit[old_rows[old_rows >= 0]]
