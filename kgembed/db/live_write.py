"""Changing a model's vectors while other clients go on querying its indexes.

The indexes stay, and the record stays `complete`. Its `stamp` is empty while the nodes hold old and new vectors, which
then lie in one space. So a kill at any point leaves a model that answers, and writing it again finishes the work.
"""

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

import numpy as np

from kgembed.db import catalogue, ledger, model_values, words
from kgembed.db.connection import Connection, Row, Statement
from kgembed.db.failures import TransactionTooLargeError
from kgembed.db.model_records import model_description
from kgembed.db.model_targets import WORDS, index_names, locate, model_targets, recorded_targets
from kgembed.db.model_values import Values
from kgembed.db.vector_writes import Places, build_indexes, vector_statements, write_uses, write_values
from kgembed.labels import keys_by_label
from kgembed.numerics.arrays import Floats, unit_rows
from kgembed.support.progress import note, progress

if TYPE_CHECKING:
    from kgembed.model import Model

_SHAPE = ("dimension", "labels", "indexes", "key", "keys", "host", "lexical")
_SAMPLE_ROWS_PER_DIMENSION = 12
_FEWEST_SAMPLE_ROWS = 2000
_ALIGNED = 0.8  # the mean cosine of old and new vectors from which they may be seen together


def fits(db: Connection, old: Row, description: Row) -> bool:
    """Return whether a written model's nodes and indexes suit the model of this description."""
    if old["state"] != catalogue.COMPLETE or not description["dimension"]:
        return False
    if any(old.get(field) != description[field] for field in _SHAPE):
        return False
    existing = {index["name"]: index for index in db.run("schema/indexes")}
    for target, name in index_names(old["name"], recorded_targets(old)).items():
        if index := existing.get(name):
            settings = (index["options"] or {}).get("indexConfig", {})
            found = (index["state"], index["labelsOrTypes"], index["properties"], settings.get("vector.dimensions"))
            is_cosine = str(settings.get("vector.similarity_function")).lower() == "cosine"
            if not is_cosine or found != ("ONLINE", [target.label], [old["name"]], old["dimension"]):
                return False
    return True


def stored_sample(db: Connection, model: Model, places: Places) -> tuple[Floats, Floats]:
    """Return some of a model's unit vectors, and those that their nodes hold now under the model's name."""
    dimension = model.vectors.vector_size
    ours, theirs = [np.zeros((0, dimension), np.float32)], [np.zeros((0, dimension), np.float32)]
    for space, target in model_targets(model).items():
        nodes = places.nodes.get(target, {})
        if target == WORDS:
            known = places.known_words
            nodes = {row: known[word] for row, word in enumerate(places.vocabulary) if word in known}
        wanted = max(_SAMPLE_ROWS_PER_DIMENSION * dimension, _FEWEST_SAMPLE_ROWS)
        rows = list(nodes)[:: max(1, len(nodes) // wanted)]
        table = {"row": rows, "node": [nodes[row] for row in rows]}
        found = db.in_batches("write_back/stored_vectors", table, model=model.name, dimension=dimension)
        ours.append(model.spaces[space].matrix[found["row"]])
        theirs.append(np.array(found["vector"], np.float32).reshape(-1, dimension))
    return unit_rows(np.vstack(ours)), unit_rows(np.nan_to_num(np.vstack(theirs), posinf=0, neginf=0))


def replace(db: Connection, old: Row, model: Model, places: Places) -> bool:
    """Write a model over one that it `fits`, and return whether the server had the room to.

    A model in another space is written in a single transaction, so that no query sees both.
    """
    ours, theirs = stored_sample(db, model, places)
    is_aligned = len(ours) > 0 and np.einsum("ij,ij->", ours, theirs) / len(ours) >= _ALIGNED
    old_values = model_values.written(db, old)
    places.make_words(db)
    stale = _outside(places, old_values)
    _begin(db, model, stale)
    if is_aligned:
        write_values(db, model, places)
        model_values.remove(db, old, stale)
    elif _swapped(db, model, places, stale):
        write_uses(db, model, places)
    else:
        note("The server cannot exchange two unlike spaces in one transaction, so the model is written anew")
        return False
    build_indexes(db, model)
    if places.vocabulary:
        words.remove_unused(db)
    _finish(db, model, stale)
    return True


def write_changes(
    db: Connection,
    old: Row,
    model: Model,
    placed: Collection[str],
    removed: Collection[str],
    save: Callable[[], object],
) -> None:
    """Write only what an update has changed.

    Args:
        db: The database.
        old: The record of the model before the update.
        model: The updated model.
        placed: Those of its keys whose vectors are new or have moved.
        removed: The keys that have lost their vectors.
        save: Saves the model. It is called once nothing stands in the way.

    Raises:
        KgembedError: If a key has several nodes, or a value of the user's own would be overwritten.
    """
    wanted, places = model_targets(model), Places({})
    to_write, to_remove = keys_by_label(placed, wanted), keys_by_label(removed, wanted)
    dropped: Values = {
        (target, model.name): model_values.holders_among(db, target, model.name, to_remove[space])
        for space, target in wanted.items()
    }
    dropped_nodes = {holder.node for holders in dropped.values() for holder in holders}
    for space, target in wanted.items():
        if keys := to_write[space]:
            found = zip(keys, locate(db, target, keys, are_few=True), strict=True)
            row_of = model.spaces[space].key_to_index
            places.nodes[target] = {row_of[key]: node for key, node in found if node is not None}
            holders = model_values.holders_among(db, target, model.name, keys)
            ours = model_values.covered(db, old, target.label, [holder.key for holder in holders])
            foreign = [holder for holder in holders if holder.key not in ours and holder.node not in dropped_nodes]
            model_values.check_can_overwrite(db, old, target, model.name, foreign, len(removed) - len(dropped_nodes))
    stale = _outside(places, dropped)
    catalogue.set_model(db, model.name, stamp=catalogue.UNSETTLED)
    save()
    _begin(db, model, stale)
    write_values(db, model, places)
    model_values.remove(db, old, stale)
    _finish(db, model, stale)


def _outside(places: Places, values: Values) -> Values:
    """The values on nodes that get no new one. A node may stay in a model under another label or key."""
    kept = {node for nodes in places.nodes.values() for node in nodes.values()}
    return {place: [holder for holder in holders if holder.node not in kept] for place, holders in values.items()}


def _begin(db: Connection, model: Model, stale: Values) -> None:
    """Until the end, the ledger lists every node that may hold a value of either model."""
    entries = {holder.entry for holders in stale.values() for holder in holders}
    its_ledger = ledger.save(db, [*model_values.entries(model), *entries])
    catalogue.set_model(db, model.name, stamp=catalogue.UNSETTLED, ledger=its_ledger)


def _finish(db: Connection, model: Model, stale: Values) -> None:
    its_ledger = {"ledger": ledger.save(db, model_values.entries(model))} if any(stale.values()) else {}
    catalogue.set_model(db, model.name, **model_description(model), **its_ledger)
    ledger.remove_unused(db)


def _swapped(db: Connection, model: Model, places: Places, stale: Values) -> bool:
    def statements() -> Iterator[Statement]:
        yield from vector_statements(db, model, places)
        yield from model_values.removals(stale)

    try:
        with progress(f"Exchanging the vectors of {model.name}"):
            db.write_together(statements)
    except TransactionTooLargeError:
        return False
    return True
