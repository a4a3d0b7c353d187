"""Telling the values that a model wrote from those that users keep under the same property.

A model owns its property on the nodes that its ledger lists, and nowhere else.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from kgembed.db import catalogue, ledger
from kgembed.db.connection import Connection, Row, Statement
from kgembed.db.model_targets import WORDS, Target, find_few, model_targets, recorded_targets
from kgembed.errors import KgembedError, option
from kgembed.text.words import PARTS_OF_SPEECH, split_key

if TYPE_CHECKING:
    from kgembed.model import Model


class Holder(NamedTuple):
    """A node that has a value in some property: its id, its key, and how a ledger would list it."""

    node: int
    key: str
    entry: str


Values = dict[tuple[Target, str], list[Holder]]


def stamp(model: Model) -> str:
    """Return a checksum that tells whether the database holds these very numbers."""
    digest = hashlib.sha256(model.fingerprint.encode())
    for vectors in model.spaces.values():
        digest.update(vectors.matrix.data)
    if lists := model.neighbour_lists:
        digest.update(lists.rows.tobytes() + lists.scores.tobytes())
    return digest.hexdigest()


def entries(model: Model) -> list[str]:
    """Return the nodes that a model writes to, as its ledger lists them."""
    keys = {target: model.spaces[space].keys for space, target in model_targets(model).items()} or {WORDS: model.keys}
    if WORDS in keys:
        keys[WORDS] = ["@".join(split_key(key, model.langs)) for key in keys[WORDS]]
    return [_entry(target.label, key) for target, its_keys in keys.items() for key in its_keys]


def covered(db: Connection, record: Row, label: str, keys: Iterable[str]) -> set[str]:
    """Return those of a few keys whose nodes the model wrote to. A model without a ledger covers them all.

    Args:
        db: The database.
        record: The model's record.
        label: The label of the nodes.
        keys: Their keys as text. A word's key is `name@lang`.
    """
    key_of = {_entry(label, key): key for key in keys}
    listed = ledger.among(db, record["ledger"], key_of) if "ledger" in record else None
    return {key for entry, key in key_of.items() if listed is None or entry in listed}


def properties(name: str, target: Target, *, has_uses: bool) -> list[str]:
    """Return the properties that a model of this name sets on a target."""
    return [name, f"{name}_uses"] if has_uses and target.is_words else [name]


def holders(db: Connection, target: Target, property: str) -> list[Holder]:
    """Return the nodes of a target that have any value in a property."""
    names = target.identifiers | {"property": property}
    found = db.in_parts("write_back/holders", names, source=target.source, words=target.is_words)
    return [
        Holder(node, key, _entry(target.label, f"{key}@{lang}" if target.is_words else key))
        for node, key, lang in zip(found["node"], found["key"], found["lang"], strict=True)
    ]


def holders_among(db: Connection, target: Target, property: str, keys: list[str]) -> list[Holder]:
    """Return what `holders` does, for only a few keys of nodes that are not words."""
    found = find_few(db, target, keys)
    (with_values,) = db.run("write_back/with_values", {"property": property}, node=found["node"])
    key_of = dict(zip(found["node"], found["key"], strict=True))
    return [Holder(node, key_of[node], _entry(target.label, key_of[node])) for node in with_values["node"]]


def written(db: Connection, record: Row) -> Values:
    """Return the nodes whose values a model wrote, for each of its targets and properties.

    Raises:
        KgembedError: If the model has neither a ledger nor its saved file, and users have vectors among its own.
    """
    listed = _listed(db, record)
    ours = {}
    for target in recorded_targets(record):
        for property in properties(record["name"], target, has_uses=record["lexical"]):
            length = record["dimension"] if property == record["name"] else len(PARTS_OF_SPEECH)
            found = holders(db, target, property)
            if listed is None:
                found = _with_lists(db, found, property, length)
                _check_no_surplus(record, target, len(found))
            else:
                found = [holder for holder in found if ledger.digest(holder.entry) in listed]
                found = _without_namesakes(db, found, property, length)
            ours[target, property] = found
    return ours


def vector_nodes(db: Connection, record: Row) -> list[int]:
    """Return the nodes on which a model wrote a vector."""
    return [holder.node for found in written(db, record).values() for holder in found]


def remove(db: Connection, record: Row, values: Values) -> None:
    """Delete a model's `values`, as `written` found them, and its `:NEAR` relationships."""
    for name, identifiers, table in removals(values):
        db.write_batches(name, table, identifiers)
    if not record["labels"]:
        listed, near = _listed(db, record), db.in_parts("write_back/near_links", model=record["name"])
        links = [
            link
            for link, *words in zip(near["link"], near["head"], near["tail"], strict=True)
            if listed is None or all(ledger.digest(_entry("Word", word)) in listed for word in words)
        ]
        db.write_batches("write_back/remove_near", {"link": links}, model=record["name"])


def removals(values: Values) -> Iterator[Statement]:
    """Yield the queries that delete these values."""
    for (target, property), found in values.items():
        table = {"node": [holder.node for holder in found], "key": [holder.key for holder in found]}
        yield Statement("write_back/remove_vectors", target.identifiers | {"property": property}, table)


def check_nothing_is_overwritten(db: Connection, old: Row, model: Model) -> None:
    """Raise `KgembedError` if a model reaches more nodes than the one that it replaces, and users have values there."""
    old_values, reached = written(db, old), set(entries(model))
    ours = {(name, holder.node) for (_, name), found in old_values.items() for holder in found}
    renamed = old["size"] - sum(name == old["name"] for name, _ in ours) if "keys" in old or old.get("key") else 0
    for target in model_targets(model).values():
        for property in properties(model.name, target, has_uses=model.uses is not None):
            found = holders(db, target, property)
            foreign = [holder for holder in found if (property, holder.node) not in ours and holder.entry in reached]
            check_can_overwrite(db, old, target, property, foreign, renamed)


def check_can_overwrite(
    db: Connection, old: Row, target: Target, property: str, foreign: list[Holder], renamed: int
) -> None:
    """Raise `KgembedError` unless the values that a ledger does not list are the model's own after all.

    Args:
        db: The database.
        old: The model's record.
        target: The nodes' target.
        property: The property that is to be written.
        foreign: The nodes that have a value there, and that the ledger does not list.
        renamed: How many of the listed keys no longer have a vector. A node whose key was edited keeps its own.
    """
    if foreign and (len(foreign) > renamed or _with_lists(db, foreign, property, old["dimension"]) != foreign):
        raise KgembedError(
            f"the :{target.label} {foreign[0].key!r} has a value of your own in {property!r}, which the model would "
            f"overwrite; move that value, or train under another {option('name')}"
        )


def keep_ledger(db: Connection, name: str) -> None:
    """Give a written model that has no ledger one from its saved file. Call it before that file is replaced."""
    record = catalogue.models(db).get(name)
    if record and "ledger" not in record and (saved := _saved_entries(record)):
        with db.writing():
            if catalogue.models(db).get(name) == record:
                catalogue.set_model(db, name, ledger=ledger.save(db, saved))


def _entry(label: str, key: str) -> str:
    return f"{label}\t{key}"


def _listed(db: Connection, record: Row) -> Collection[bytes] | None:
    listed = ledger.load(db, record["ledger"]) if "ledger" in record else None
    if listed is None and (saved := _saved_entries(record)):
        return set(map(ledger.digest, saved))
    return listed


def _saved_entries(record: Row) -> list[str] | None:
    from kgembed import store  # it needs numpy, which a look-up does not

    try:
        model = store.load_model(store.model_path(record["name"]))
    except KgembedError:
        return None
    return entries(model) if stamp(model) == record["stamp"] else None


def _with_lists(db: Connection, found: list[Holder], property: str, length: int) -> list[Holder]:
    if not found:
        return []
    table = {"node": [holder.node for holder in found]}
    fitting = set(db.in_batches("write_back/with_lists", table, {"property": property}, length=length)["node"])
    return [holder for holder in found if holder.node in fitting]


def _without_namesakes(db: Connection, found: list[Holder], property: str, length: int) -> list[Holder]:
    """Where a user has made a second node with a model's key, only a value shaped like a vector is the model's."""
    counts = Counter(holder.entry for holder in found)
    shared = [holder for holder in found if counts[holder.entry] > 1]
    return [holder for holder in found if counts[holder.entry] == 1] + _with_lists(db, shared, property, length)


def _check_no_surplus(record: Row, target: Target, vectors: int) -> None:
    name = record["name"]
    if target.label == record["labels"][0] and vectors > record["size"]:
        raise KgembedError(
            f"{vectors:,} :{target.label} nodes have a vector in {name}, but the model wrote {record['size']:,}, and "
            f"only its saved file says which; put {name}.npz back, or move your own vectors to another property"
        )
