"""Putting a model into the database, and taking it out again.

A model that has the shape of the one that it replaces is written over it while queries go on (see `live_write`).
Otherwise its record says `writing` or `removing` until the work is done, and old vectors are all gone before the first
new one is written. So an interrupted write never mixes two spaces, and is finished by writing again.
"""

import uuid
from typing import TYPE_CHECKING

from kgembed.db import catalogue, ledger, live_write, model_values, privileges, words
from kgembed.db.catalogue import COMPLETE
from kgembed.db.connection import Connection, Row
from kgembed.db.model_records import model_description
from kgembed.db.model_targets import Target, index_names, locate, model_targets, targets
from kgembed.db.vector_writes import Places, build_indexes, write_values
from kgembed.errors import KgembedError, option
from kgembed.support.progress import progress
from kgembed.support.provenance import check_name

if TYPE_CHECKING:
    from kgembed.model import Model

__all__ = ["Target", "check_free", "check_model_name", "check_writable", "erase", "locate", "targets", "write"]

MAX_DIMENSION = 4096  # of Neo4j's vector index
_OUR_PROPERTIES = "count definition examples forms id ili key lang name number pos source"


def check_model_name(name: str) -> None:
    """Raise `KgembedError` unless the name is fit to be a property and an index beside kgembed's own."""
    check_name("model", name)
    if name.lower() in _OUR_PROPERTIES.split() or name.startswith("kgembed") or name.endswith(("_synset", "_uses")):
        raise KgembedError(f"kgembed uses {name!r} for other data; {_another_name()}")


def check_free(db: Connection, name: str, wanted: dict[str, Target]) -> None:
    """Check, before any training, that a model of this name could be written to these targets.

    Raises:
        KgembedError: If a privilege is missing, or the property or index belongs to anything but that model.
    """
    check_model_name(name)
    privileges.check_vectors(db, [target.label for target in wanted.values()], name)
    old = catalogue.models(db).get(name, {})
    other_indexes = [index for index in db.run("schema/indexes") if index["name"] not in old.get("indexes", ())]
    for target, its_index in index_names(name, wanted.values()).items():
        for index in other_indexes:
            is_on_property = target.label in (index["labelsOrTypes"] or ()) and name in index["properties"]
            if is_on_property or index["name"] == its_index:
                raise KgembedError(f"the index {index['name']} is not this model's; {_another_name()}")
        if target.label in old.get("labels", ()):
            continue
        for property in model_values.properties(name, target, has_uses=True):
            if db.run("write_back/property_in_use", {"label": target.label}, model=property)[0]["taken"]:
                raise KgembedError(f":{target.label} nodes have a property {property!r} already; {_another_name()}")


def check_writable(db: Connection, model: Model) -> None:
    """Raise `KgembedError` if the model's name, its vectors or a change in its source keep it from being written."""
    wanted = model_targets(model)
    check_free(db, model.name, wanted)
    for space, target in wanted.items():
        matrix = model.spaces[space].matrix
        if matrix.shape[1] > MAX_DIMENSION:
            raise KgembedError(f"Neo4j indexes at most {MAX_DIMENSION} dimensions; pass {option('write', False)}")
        if not (matrix.any(axis=1).all() and abs(matrix).max(initial=0) < float("inf")):
            raise KgembedError(f"{model.name} has a zero or non-finite vector, which has no cosine")
        if target.source and catalogue.provenance(catalogue.complete_source(db, target.source)) not in model.sources:
            raise KgembedError(f"the source {target.source} has changed since {model.name} was trained; train it again")
    old = catalogue.models(db).get(model.name)
    if old:
        model_values.check_nothing_is_overwritten(db, old, model)
    had_lists = old is not None and not old["labels"]
    if model.neighbour_lists and not had_lists and db.in_parts("write_back/near_links", model=model.name)["link"]:
        raise KgembedError(f":NEAR relationships have model = {model.name!r} already; {_another_name()}")


def write(db: Connection, model: Model, *, repair: bool = False) -> None:
    """Write a model in place of any that has its name, and make it the last one written.

    Args:
        db: The database.
        model: The model.
        repair: Whether to write it anew even if the database's record says that it holds these very vectors.

    Raises:
        KgembedError: If `check_writable` does, or a vector has no node to go to.
    """
    with db.writing():
        check_writable(db, model)
        old, description = catalogue.models(db).get(model.name), model_description(model)
        if old and old["state"] == COMPLETE and old["stamp"] == description["stamp"] and not repair:
            catalogue.set_model(db, model.name, **description)
            return
        places = Places.of(db, model)
        if old and live_write.fits(db, old, description) and live_write.replace(db, old, model, places):
            return
        # Questions that name no model wait for one that is being replaced, but pass over a new one.
        replacing = old is not None and old.get("replacing", True)
        if old:
            old = catalogue.models(db)[model.name]  # an attempt at a live write has changed its ledger
            _empty(db, old, state="writing", replacing=replacing)
        marks = {"ledger": ledger.save(db, model_values.entries(model)), "space": uuid.uuid4().hex}
        catalogue.set_model(db, model.name, state="writing", replacing=replacing, **marks, **description)
        places.make_words(db)
        write_values(db, model, places)
        build_indexes(db, model)
        if old:
            words.remove_unused(db)
            ledger.remove_unused(db)
        catalogue.set_model(db, model.name, state=COMPLETE, replacing=None)


def erase(db: Connection, record: Row) -> None:
    """Take a model's indexes, values and record out of the database, with the words that only it used."""
    with db.writing():
        _empty(db, record, state="removing", replacing=False)
        words.remove_unused(db)
        catalogue.set_model(db, record["name"], ledger=ledger.EMPTY)
        ledger.remove_unused(db)
        db.write("write_back/forget_model", name=record["name"])


def _another_name() -> str:
    return f"choose another {option('name')}"


def _empty(db: Connection, record: Row, *, state: str, replacing: bool) -> None:
    """Remove all of a model but its record, which keeps questions from going to another model meanwhile."""
    with progress(f"Removing the model {record['name']} from the database"):
        values = model_values.written(db, record)
        catalogue.set_model(db, record["name"], state=state, replacing=replacing)
        for index in record["indexes"]:
            db.run("write_back/drop_index", {"index": index})
        model_values.remove(db, record, values)
