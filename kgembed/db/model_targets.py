"""Where a model's vectors go: which nodes, which properties and which indexes."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kgembed.db.connection import Connection, Row
from kgembed.errors import KgembedError, option
from kgembed.labels import SYNSET, WORD, main_labels
from kgembed.support.provenance import Selection, SourceRecord

if TYPE_CHECKING:
    from kgembed.model import Model

_WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,17}", re.ASCII)


@dataclass(frozen=True)
class Target:
    """The nodes that take one table of a model's vectors.

    Attributes:
        label: Their label.
        own_key: The property that tells them apart, if the user chose one. Otherwise their name does.
        source: The source that they belong to, if they belong to one.
        title: The property that holds the name to show, in a projection of the user's own graph.
    """

    label: str
    own_key: str | None = None
    source: str | None = None
    title: str | None = None

    @property
    def key(self) -> str:
        """The property that tells the nodes apart."""
        return self.own_key or "name"

    @property
    def is_words(self) -> bool:
        """Whether these are kgembed's words, which are told apart by language too, and made where missing."""
        return self.label == "Word" and not self.own_key

    @property
    def identifiers(self) -> dict[str, str]:
        """What fills a query's `{{label}}` and `{{key}}`."""
        return {"label": self.label, "key": self.key}


WORDS = Target("Word")


def targets(kind: str, sources: tuple[SourceRecord, ...], selection: Selection) -> dict[str, Target]:
    """Return where the vectors of each kind of node go, for a graph or model of words or of entities.

    Raises:
        KgembedError: If nothing says which nodes of the database the entities stand for.
    """
    if selection.labels:
        chosen = zip(selection.labels, selection.keys or (), selection.titles or (), strict=True)
        return {label: Target(label, key, title=title) for label, key, title in chosen}
    if selection.label and selection.key:
        return {kind: Target(selection.label, selection.key)}
    names = {source.kind: source.name for source in sources}
    if kind == WORD:
        synsets = {SYNSET: Target("Synset", source=names["wordnet"])} if "wordnet" in names else {}
        return {WORD: WORDS, **synsets}
    if "triples" not in names:
        raise KgembedError(
            f"these nodes are not a loaded source's; pass {option('label')} and {option('key')}, "
            f"or {option('write', False)}"
        )
    return {kind: Target("Entity", source=names["triples"])}


def model_targets(model: Model) -> dict[str, Target]:
    """Return the target of each of a model's `spaces`. A model of neighbour lists has none.

    Raises:
        KgembedError: If nothing says which nodes of the database its keys stand for.
    """
    if len(labels := main_labels(model.spaces)) > 1 and not model.selection.labels:
        raise KgembedError(
            f"{model.name} has nodes of several labels ({', '.join(labels)}), and nothing says which property holds "
            f"the keys of each; train it with {option('write', False)}"
        )
    possible = targets(model.kind, model.sources, model.selection)
    return {space: target for space, target in possible.items() if space in model.spaces}


def recorded_targets(record: Row) -> list[Target]:
    """Return the targets of a written model, from its record."""
    if "keys" in record:
        chosen = zip(record["labels"], record["keys"], record["titles"], strict=True)
        return [Target(label, key, title=title) for label, key, title in chosen]
    return [
        Target(label, record.get("key"), None if label == "Word" else record.get("host")) for label in record["labels"]
    ]


def index_names(model: str, wanted: Collection[Target]) -> dict[Target, str]:
    """Return the name of a model's vector index on each of its targets."""
    if len(wanted) > 1 and all(target.title for target in wanted):
        return {target: f"{model}_{target.label}" for target in wanted}
    return {target: f"{model}_synset" if target.label == "Synset" and target.source else model for target in wanted}


def locate(db: Connection, target: Target, keys: list[str], *, are_few: bool = False) -> list[int | None]:
    """Return the node of each key, or None for one of a projection that has been deleted since its export.

    Raises:
        KgembedError: If a key has several nodes, or outside a projection none.
    """
    found = find_few(db, target, keys) if are_few else _scan(db, target, None)
    counts: Counter[str] = Counter(found["key"])
    nodes = dict(zip(found["key"], found["node"], strict=True))
    for key in keys:
        if counts[key] > 1 or not (counts[key] or target.title):
            advice = f"check {option('label')} and {option('key')}"
            if target.source:
                advice = f"repair {target.source} by loading it again with {option('replace', True)}"
            raise KgembedError(
                f"{counts[key]} :{target.label} nodes have {target.key} = {key!r}, and a vector needs exactly one; "
                + advice
            )
    return list(map(nodes.get, keys))


def find_few(db: Connection, target: Target, keys: list[str]) -> dict[str, list[Any]]:
    """Return the columns `key` and `node`, with a row for each node that has one of a few keys."""
    spellings = [spelling for key in keys for spelling in stored_spellings(key)]
    (found,) = db.run("write_back/few_targets", target.identifiers, source=target.source, spellings=spellings)
    # A key of another type, such as a date, is found only by its text.
    return found if set(keys) <= set(found["key"]) else _scan(db, target, keys)


def stored_spellings(key: str) -> list[str | int]:
    """Return the values that a key is likely to be stored as: text, and perhaps a whole number."""
    return [key, int(key)] if _WHOLE_NUMBER.fullmatch(key) else [key]


def _scan(db: Connection, target: Target, keys: list[str] | None) -> dict[str, list[Any]]:
    return db.in_parts("write_back/targets", target.identifiers, source=target.source, keys=keys)
