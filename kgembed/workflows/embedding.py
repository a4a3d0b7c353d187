"""Embedding the texts of a file or a command line, and writing their vectors."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from kgembed.errors import KgembedError, option
from kgembed.labels import ENTITY
from kgembed.model import Model
from kgembed.numerics.arrays import Floats
from kgembed.semantics.texts import UnknownTextError
from kgembed.support.files import read_text, replacing
from kgembed.support.progress import note
from kgembed.support.provenance import SourceRecord
from kgembed.vector_files import write_vectors
from kgembed.vectors import Vectors

_IN_ORDER = (".npy", ".jsonl", ".json")
_BY_KEY = (".txt", ".vec", ".bin", ".npz", ".parquet")
_LONGEST_TEXT = 1 << 20
_NAMED = 10


@dataclass(frozen=True)
class Embedded:
    """Some texts, and a row of `vectors` for each."""

    texts: list[str]
    vectors: Floats

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yield the `text` and `vector` of each."""
        for text, vector in zip(self.texts, self.vectors, strict=True):
            yield {"text": text, "vector": vector.tolist()}


def read_texts(path: Path, encoding: str | None = None) -> dict[int, str]:
    """Return the lines of a file that are not blank, by their numbers.

    Raises:
        KgembedError: If the file cannot be read, or has no such line.
    """
    lines = read_text(path, _LONGEST_TEXT, encoding or "utf-8").split("\n")
    texts = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}
    if not texts:
        raise KgembedError(f"{path} holds no text")
    return texts


def embed_texts(
    model: Model, texts: Mapping[int, str], file: Path | None, *, lang: str | None, skip_unknown: bool
) -> Embedded:
    """Return the vectors of some numbered texts, which come from a file's lines or else from a command line.

    Raises:
        KgembedError: If nothing is known in a text and it is not to be skipped, or in any of them.
    """
    numbers, lines = list(texts), list(texts.values())
    vectors = model.embed(lines, lang, strict=False)
    is_known = vectors.any(axis=1)
    unknown = np.flatnonzero(~is_known).tolist()
    if unknown and not (skip_unknown and is_known.any()):
        where = f"{file}, line {numbers[unknown[0]]}: " if file else ""
        way_out = f", or pass {option('skip_unknown', True)}" if is_known.any() else ""
        raise KgembedError(f"{where}{UnknownTextError(lines[unknown[0]], unknown[0], model.name)}{way_out}")
    if unknown:
        shown = ", ".join(str(numbers[position]) for position in unknown[:_NAMED])
        note(f"Left out {len(unknown):,} in which nothing is known: {'line' if file else 'text'} {shown}")
    for text in () if file else lines:
        for typed, words in model.texts(lang).guesses(text).items():
            note(f"Reading {typed!r} as {' + '.join(map(repr, words))}")
    return Embedded(list(compress(lines, is_known)), vectors[is_known])


def check_format(path: Path) -> None:
    """Raise `KgembedError` if `write_embedded` has no format for this file's name."""
    if path.suffix.lower() not in (*_IN_ORDER, *_BY_KEY):
        raise KgembedError(f"{path} names no format; end it in {', '.join((*_IN_ORDER, *_BY_KEY))}")


def write_embedded(embedded: Embedded, model: Model, path: Path) -> None:
    """Write a bare matrix (`.npy`), JSON, or a vector file in which each distinct text is a key."""
    suffix = path.suffix.lower()
    if suffix in _BY_KEY:
        rows = {text: row for row, text in enumerate(embedded.texts)}
        vectors = Vectors(list(rows), embedded.vectors[list(rows.values())])
        terms = SourceRecord(model.name, "vectors", model.fingerprint, licence=model.licence)
        write_vectors(Model({ENTITY: vectors}, sources=(terms,)), path)
        return
    with replacing(path) as stream:
        if suffix == ".npy":
            np.save(stream, embedded.vectors, allow_pickle=False)
        elif suffix == ".json":
            stream.write(json.dumps(list(embedded.rows()), ensure_ascii=False).encode())
        else:
            stream.writelines(f"{json.dumps(row, ensure_ascii=False)}\n".encode() for row in embedded.rows())
