"""Where a graph came from: its sources, and the part of them that was selected."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from typing import Any, Literal

from kgembed.errors import KgembedError

SourceKind = Literal["wordnet", "translation", "associations", "triples", "query", "corpus", "vectors"]
# The fields of `Selection` that every saved fingerprint covers. The effect of the others shows in a graph's checksum.
_FINGERPRINTED = ("langs", "vocab_size", "relations", "pos", "responses", "label", "key")


@dataclass(frozen=True)
class SourceRecord:
    """One source of a graph or model, with the checksum of its content and the terms of its use."""

    name: str
    kind: SourceKind
    checksum: str
    version: str = ""
    licence: str = ""


@dataclass(frozen=True)
class Selection:
    """What narrowed an export. With the sources, it is enough to repeat the export.

    Attributes:
        langs: The languages of the words.
        vocab_size: How many of the best-connected words were kept.
        relations: The relations that were kept.
        pos: The parts of speech that were kept.
        responses: Which responses of association norms were kept.
        label: The label of the user's own nodes that a query's keys stand for.
        key: The property of those nodes that holds the keys.
        query: The text of the user's Cypher query.
        keep: The words that were kept whatever their rank.
        vocab: The words that the graph was cut to.
        cut_triples: How many triples of the train, valid and test splits were lost with the nodes that are left out.
        labels: The labels of a projection of the user's own graph. A node with several goes by the first of them.
        keys: For each of `labels`, the property that tells its nodes apart.
        titles: For each of `labels`, the property that holds the name to show.
        text: The properties that hold those nodes' text.
        features: The properties that hold their numbers.
        bridge: The language that a translated wordnet learns from. A graph has it last among its `langs`, and the
            graph's model does not have it.
    """

    langs: tuple[str, ...] = ("en",)
    vocab_size: int | None = None
    relations: tuple[str, ...] | None = None
    pos: tuple[str, ...] | None = None
    responses: str | None = None
    label: str | None = None
    key: str | None = None
    query: str | None = None
    keep: tuple[str, ...] | None = None
    vocab: tuple[str, ...] | None = None
    cut_triples: tuple[int, int, int] | None = None
    labels: tuple[str, ...] | None = None
    keys: tuple[str, ...] | None = None
    titles: tuple[str, ...] | None = None
    text: tuple[str, ...] | None = None
    features: tuple[str, ...] | None = None
    bridge: str | None = None

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Selection:
        """Return the selection in a JSON record, which has lists in place of tuples."""
        fields: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in record.items()
        }
        return cls(**fields)

    def fingerprinted(self) -> dict[str, Any]:
        """Return the fields that a model's fingerprint covers."""
        record = asdict(self)
        projection = {"labels": self.labels, "keys": self.keys} if self.labels else {}
        return {name: record[name] for name in _FINGERPRINTED} | projection


def checksum_of(value: Any) -> str:
    """Return the SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def check_name(what: str, name: str) -> None:
    """Refuse a name that cannot serve for a file, a property and an index.

    Args:
        what: What is being named, such as `model` or `source`.
        name: The name.

    Raises:
        KgembedError: If it is too long or has other characters than letters, digits, `_`, `-` and `.`.
    """
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise KgembedError(f"{name!r} cannot name a {what}; use up to 100 letters, digits, '_', '-' and '.'")
