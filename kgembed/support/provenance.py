"""Where a graph came from: its sources, and the part of them that was selected."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from kgembed.errors import KgembedError

SourceKind = Literal["wordnet", "translation", "associations", "triples", "query", "corpus", "vectors"]


@dataclass(frozen=True)
class SourceRecord:
    name: str
    kind: SourceKind
    checksum: str
    version: str = ""
    licence: str = ""


@dataclass(frozen=True)
class Selection:
    """What narrowed an export. `label` and `key` name the user's own nodes that a query's keys stand for."""

    langs: tuple[str, ...] = ("en",)
    vocab_size: int | None = None
    relations: tuple[str, ...] | None = None
    pos: tuple[str, ...] | None = None
    responses: str | None = None
    label: str | None = None
    key: str | None = None

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Selection:
        """From JSON, which has lists for tuples."""
        fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in record.items()}
        return cls(**fields)


def checksum_of(value: Any) -> str:
    """SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def check_name(what: str, name: str) -> None:
    """Sources and models lend their names to files, properties and indexes."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise KgembedError(f"{name!r} cannot name a {what}; use up to 100 letters, digits, '_', '-' and '.'")
