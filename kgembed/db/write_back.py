"""Putting a model into the database, and taking it out again.

A model's record says `writing` or `removing` until the work is done, and old vectors are all gone before the first
new one is written. So an interrupted write never mixes two models, and is finished by writing again.
"""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from kgembed.db import catalogue, indexes, ledger, model_values, privileges, words
from kgembed.db.batches import in_slices
from kgembed.db.catalogue import COMPLETE
from kgembed.db.connection import Connection, Row
from kgembed.db.model_targets import Target, index_name, locate, model_targets, targets
from kgembed.db.model_values import stamp
from kgembed.errors import KgembedError, option
from kgembed.support.progress import progress
from kgembed.support.provenance import check_name
from kgembed.text.words import split_key

if TYPE_CHECKING:
    from kgembed.model import Model, NeighbourLists
    from kgembed.vectors import Vectors

__all__ = ["Target", "check_free", "check_model_name", "check_writable", "erase", "locate", "targets", "write"]

MAX_DIMENSION = 4096  # of Neo4j's vector index
_VALUES_PER_BATCH = 1_500_000
_OUR_PROPERTIES = "count definition examples forms id ili key lang name number pos source"

# The columns `node` and `key`, with a row for each row of a model's vectors.
References = dict[str, list[Any]]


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
    for target in wanted.values():
        for index in other_indexes:
            is_on_property = target.label in (index["labelsOrTypes"] or ()) and name in index["properties"]
            if is_on_property or index["name"] == index_name(name, target):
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
        _check_nothing_is_overwritten(db, model, old)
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
        old, wanted = catalogue.models(db).get(model.name), model_targets(model)
        description = _description(model, list(wanted.values()))
        if old and old["state"] == COMPLETE and old["stamp"] == description["stamp"] and not repair:
            catalogue.set_model(db, model.name, **description)
            return
        on_words = not wanted or any(target.is_words for target in wanted.values())
        vocabulary = [split_key(key, model.langs) for key in model.keys] if on_words else []
        known_words = words.existing(db, vocabulary)
        located: dict[Target, References] = {
            target: {"node": locate(db, target, model.spaces[space].keys), "key": model.spaces[space].keys}
            for space, target in wanted.items()
            if not target.is_words
        }
        # Questions that name no model wait for one that is being replaced, but pass over a new one.
        replacing = old is not None and old.get("replacing", True)
        if old:
            _empty(db, old, state="writing", replacing=replacing)
        its_ledger = ledger.save(db, model_values.entries(model))
        catalogue.set_model(db, model.name, state="writing", replacing=replacing, ledger=its_ledger, **description)

        word_nodes: References = {}
        if on_words:
            word_nodes = {"node": words.ensure(db, vocabulary, known_words), "key": [name for name, _ in vocabulary]}
        if model.neighbour_lists:
            _write_near(db, model.name, model.neighbour_lists, word_nodes)
        for space, target in wanted.items():
            _write_vectors(db, model.name, model.spaces[space], target, located.get(target, word_nodes))
        if model.uses is not None and on_words:
            table = word_nodes | {"uses": model.uses.tolist()}
            db.write_batches("write_back/write_uses", table, {"property": f"{model.name}_uses"})
        _build_indexes(db, model, wanted)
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


def _check_nothing_is_overwritten(db: Connection, model: Model, old: Row) -> None:
    """A model may reach more nodes than the one that it replaces, and users may have values on those."""
    old_values = model_values.written(db, old)
    reached = set(model_values.entries(model))
    for target in model_targets(model).values():
        for property in model_values.properties(model.name, target, has_uses=model.uses is not None):
            ours = {holder.node for (_, name), found in old_values.items() if name == property for holder in found}
            for holder in model_values.holders(db, target, property):
                if holder.node not in ours and holder.entry in reached:
                    raise KgembedError(
                        f"the :{target.label} {holder.key!r} has a value of your own in {property!r}, which the model "
                        f"would overwrite; move that value, or {_another_name()}"
                    )


def _empty(db: Connection, record: Row, *, state: str, replacing: bool) -> None:
    """Remove all of a model but its record, which keeps questions from going to another model meanwhile."""
    with progress(f"Removing the model {record['name']} from the database"):
        values = model_values.written(db, record)
        catalogue.set_model(db, record["name"], state=state, replacing=replacing)
        for index in record["indexes"]:
            db.run("write_back/drop_index", {"index": index})
        model_values.remove(db, record, values)


def _description(model: Model, wanted: list[Target]) -> Row:
    origin = {
        "sources": [asdict(source) for source in model.sources],
        "selection": asdict(model.selection),
        "graph_checksum": model.graph_checksum,
    }
    return {
        "method": model.method,
        "settings": json.dumps(model.settings, sort_keys=True),
        "sources": [source.name for source in model.sources],
        "origin": json.dumps(origin),
        "query": model.selection.query,
        "licence": model.licence,
        "fingerprint": model.fingerprint,
        "text_checksum": model.text_checksum,
        "stamp": stamp(model),
        "dimension": model.vectors.vector_size if model.spaces else None,
        "size": len(model.keys),
        "unplaced": list(model.unplaced),
        "langs": list(model.langs),
        "lexical": model.uses is not None,
        "labels": [target.label for target in wanted],
        "indexes": [index_name(model.name, target) for target in wanted],
        "key": model.selection.key,
        "host": next((target.source for target in wanted if target.source), None),
    }


def _write_vectors(db: Connection, name: str, vectors: Vectors, target: Target, references: References) -> None:
    nodes, keys = references["node"], references["key"]
    rows = sorted(range(len(nodes)), key=nodes.__getitem__)

    with progress(f"Writing {len(rows):,} vectors to :{target.label} nodes", len(rows)) as advance:

        def write_batch(part: slice) -> None:
            batch = rows[part]
            found = {"node": [nodes[row] for row in batch], "key": [keys[row] for row in batch]}
            values = vectors.matrix[batch].tolist()
            db.write("write_back/write_vectors", target.identifiers, model=name, vectors=values, **found)
            advance(len(batch))

        in_slices(write_batch, len(rows), _VALUES_PER_BATCH // vectors.vector_size, parallel=True)


def _write_near(db: Connection, name: str, lists: NeighbourLists, references: References) -> None:
    heads, ranks = (lists.rows >= 0).nonzero()
    table = {"score": lists.scores[heads, ranks].tolist(), "rank": (ranks + 1).tolist()}
    for end, rows in (("head", heads.tolist()), ("tail", lists.rows[heads, ranks].tolist())):
        table[end] = [references["node"][row] for row in rows]
        table[f"{end}_key"] = [references["key"][row] for row in rows]
    with progress(f"Writing {len(heads):,} :NEAR relationships", len(heads)) as advance:
        db.write_batches("write_back/write_near", table, None, advance, model=name)


def _build_indexes(db: Connection, model: Model, wanted: dict[str, Target]) -> None:
    for space, target in wanted.items():
        names = {"index": index_name(model.name, target), "label": target.label, "model": model.name}
        db.run("models/create_index", names, dimension=model.spaces[space].vector_size)
    for target in wanted.values():  # the server builds them side by side
        with progress(f"Building the vector index {index_name(model.name, target)}", 100) as advance:
            indexes.wait_for(db, index_name(model.name, target), advance)
