"""Putting a model into the database, and taking it out again.

A model's record says `writing` or `removing` until the work is done, and old vectors are all gone before the
first new one is written. So an interrupted write never mixes two models, and can be taken up where it stopped.
"""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kgembed.db import catalogue, indexes, words
from kgembed.db.catalogue import COMPLETE
from kgembed.db.connection import Connection, Row, parallel_map
from kgembed.errors import KgembedError
from kgembed.support.progress import progress
from kgembed.support.provenance import Selection, SourceRecord, check_name
from kgembed.text.words import split_key

if TYPE_CHECKING:
    from kgembed.model import Model, NeighbourLists
    from kgembed.vectors import Vectors

MAX_DIMENSION = 4096  # of Neo4j's vector index
_VALUES_PER_BATCH = 1_500_000
_OUR_PROPERTIES = "count definition examples forms id ili key lang name number pos source"


@dataclass(frozen=True)
class Target:
    """The nodes that take one kind of vector: those with this label, told apart by this property."""

    label: str
    key: str = "name"
    source: str | None = None


def targets(kind: str, sources: tuple[SourceRecord, ...], selection: Selection) -> dict[str, Target]:
    """Where the vectors of each node kind go, for a graph or model of words or of entities."""
    if selection.label and selection.key:
        return {kind: Target(selection.label, selection.key)}
    names = {source.kind: source.name for source in sources}
    if kind == "word":
        synsets = {"synset": Target("Synset", source=names["wordnet"])} if "wordnet" in names else {}
        return {"word": Target("Word"), **synsets}
    if "triples" not in names:
        raise KgembedError("these nodes are not a loaded source's; pass --label and --key, or --no-write")
    return {"entity": Target("Entity", source=names["triples"])}


def index_name(model: str, kind: str) -> str:
    return f"{model}_synset" if kind == "synset" else model


def check_model_name(name: str) -> None:
    check_name("model", name)
    if name.lower() in _OUR_PROPERTIES.split() or name.startswith("kgembed") or name.endswith(("_synset", "_uses")):
        raise KgembedError(f"kgembed uses {name!r} for other data; choose another --name")


def check_free(db: Connection, name: str, wanted: dict[str, Target]) -> None:
    """Refuse a name whose property or index belongs to anything but the model of that name."""
    check_model_name(name)
    old = catalogue.models(db).get(name, {})
    existing = [index for index in db.run("schema/indexes") if index["name"] not in old.get("indexes", ())]
    for kind, target in wanted.items():
        for index in existing:
            on_property = target.label in (index["labelsOrTypes"] or ()) and name in index["properties"]
            if on_property or index["name"] == index_name(name, kind):
                raise KgembedError(f"the index {index['name']} is not this model's; choose another --name")
        ours = target.label in old.get("labels", ())
        for property in () if ours else _properties(name, target.label):
            if db.run("write_back/property_in_use", {"label": target.label}, model=property)[0]["taken"]:
                raise KgembedError(f":{target.label} nodes have a property {property!r} already; choose another --name")


def _properties(model: str, label: str) -> list[str]:
    return [model, f"{model}_uses"] if label == "Word" else [model]


def locate(db: Connection, target: Target, keys: list[str]) -> list[int]:
    """The one node of each key."""
    (found,) = db.run("write_back/targets", {"label": target.label}, key=target.key, source=target.source)
    counts: Counter[str] = Counter(found["key"])
    nodes = dict(zip(found["key"], found["node"], strict=True))
    for key in keys:
        if counts[key] != 1:
            raise KgembedError(
                f"{counts[key]} :{target.label} nodes have {target.key} = {key!r}, and a vector needs exactly one; "
                "check --label and --key"
            )
    return [nodes[key] for key in keys]


def stamp(model: Model) -> str:
    """Tells whether the database holds these very numbers."""
    digest = hashlib.sha256(model.fingerprint.encode())
    for vectors in model.spaces.values():
        digest.update(vectors.matrix.data)
    if lists := model.neighbour_lists:
        digest.update(lists.rows.tobytes() + lists.scores.tobytes())
    return digest.hexdigest()


def check_writable(db: Connection, model: Model) -> dict[str, Target]:
    """The model's targets, once nothing stands in the way of writing it."""
    wanted = targets(model.kind, model.sources, model.selection)
    wanted = {kind: target for kind, target in wanted.items() if kind in model.spaces}
    check_free(db, model.name, wanted)
    for kind, target in wanted.items():
        matrix = model.spaces[kind].matrix
        if matrix.shape[1] > MAX_DIMENSION:
            raise KgembedError(f"Neo4j indexes at most {MAX_DIMENSION} dimensions; pass --no-write")
        if not (matrix.any(axis=1).all() and abs(matrix).max(initial=0) < float("inf")):
            raise KgembedError(f"{model.name} has a zero or non-finite vector, which has no cosine")
        if target.source and catalogue.provenance(catalogue.complete_source(db, target.source)) not in model.sources:
            raise KgembedError(f"the source {target.source} has changed since {model.name} was trained on it")
    return wanted


def write(db: Connection, model: Model) -> None:
    with db.writing():
        wanted = check_writable(db, model)
        old, new_stamp = catalogue.models(db).get(model.name), stamp(model)
        same = old is not None and old["stamp"] == new_stamp
        if old and same and old["state"] == COMPLETE:
            catalogue.set_model(db, model.name)  # it is the last one written once more
            return
        on_words = model.kind == "word" and not model.selection.label
        vocabulary = [split_key(key, model.langs) for key in model.keys] if on_words else []
        words.existing(db, vocabulary)
        nodes = {
            kind: locate(db, target, model.spaces[kind].keys)
            for kind, target in wanted.items()
            if kind != "word" or not on_words
        }
        if old and not (same and old["state"] == "writing" and model.spaces):
            erase(db, old)
        catalogue.set_model(db, model.name, state="writing", stamp=new_stamp, **_description(model, wanted))
        if on_words:
            word_nodes = words.ensure(db, vocabulary)
            nodes["word"] = [word_nodes[word] for word in vocabulary]
        if model.neighbour_lists:
            _write_near(db, model.name, model.neighbour_lists, nodes["word"])
        for kind, target in wanted.items():
            _write_vectors(db, model.name, model.spaces[kind], target.label, nodes[kind])
        if model.uses is not None and on_words:
            table = {"node": nodes["word"], "uses": model.uses.tolist()}
            db.in_batches("write_back/write_uses", table, {"property": f"{model.name}_uses"})
        _build_indexes(db, model, wanted)
        if old:
            db.run("ingest/remove_unused_words")
        catalogue.set_model(db, model.name, state=COMPLETE)


def erase(db: Connection, model: Row) -> None:
    """Take a model's indexes, vectors and record out of the database."""
    name = model["name"]
    with progress(f"Removing the model {name} from the database"):
        catalogue.set_model(db, name, state="removing")
        for index in model["indexes"]:
            db.run("write_back/drop_index", {"index": index})
        for label in model["labels"]:
            for property in _properties(name, label):
                db.run("write_back/remove_vectors", {"label": label, "model": property})
        if not model["labels"]:
            db.run("write_back/remove_near", model=name)
        db.run("write_back/forget_model", name=name)


def _description(model: Model, wanted: dict[str, Target]) -> Row:
    return {
        "method": model.method,
        "settings": json.dumps(model.settings, sort_keys=True),
        "sources": [source.name for source in model.sources],
        "licence": model.licence,
        "fingerprint": model.fingerprint,
        "dimension": model.vectors.vector_size if model.spaces else None,
        "size": len(model.keys),
        "langs": list(model.langs),
        "lexical": model.uses is not None,
        "labels": [target.label for target in wanted.values()],
        "indexes": [index_name(model.name, kind) for kind in wanted],
        "key": model.selection.key,
        "host": next((target.source for target in wanted.values() if target.source), None),
    }


def _write_vectors(db: Connection, name: str, vectors: Vectors, label: str, nodes: list[int]) -> None:
    written = set(db.run("write_back/written", {"label": label}, model=name)[0]["node"])
    rows = sorted((row for row, node in enumerate(nodes) if node not in written), key=nodes.__getitem__)
    step = _VALUES_PER_BATCH // vectors.vector_size

    def write_batch(start: int) -> int:
        batch = rows[start : start + step]
        values = {"node": [nodes[row] for row in batch], "vectors": vectors.matrix[batch].tolist()}
        db.run("write_back/write_vectors", {"label": label}, model=name, **values)
        return len(batch)

    with progress(f"Writing {len(rows):,} vectors to :{label} nodes", len(rows)) as advance:
        for count in parallel_map(write_batch, range(0, len(rows), step)):
            advance(count)


def _write_near(db: Connection, name: str, lists: NeighbourLists, nodes: list[int]) -> None:
    heads, ranks = (lists.rows >= 0).nonzero()
    table = {
        "head": [nodes[row] for row in heads.tolist()],
        "tail": [nodes[row] for row in lists.rows[heads, ranks].tolist()],
        "score": lists.scores[heads, ranks].tolist(),
        "rank": (ranks + 1).tolist(),
    }
    with progress(f"Writing {len(heads):,} :NEAR relationships", len(heads)) as advance:
        db.in_batches("write_back/write_near", table, None, advance, model=name)


def _build_indexes(db: Connection, model: Model, wanted: dict[str, Target]) -> None:
    for kind, target in wanted.items():
        names = {"index": index_name(model.name, kind), "label": target.label, "model": model.name}
        db.run("models/create_index", names, dimension=model.spaces[kind].vector_size)
    for kind in wanted:  # the server builds them side by side
        with progress(f"Building the vector index {index_name(model.name, kind)}", 100) as advance:
            indexes.wait_for(db, index_name(model.name, kind), advance)
