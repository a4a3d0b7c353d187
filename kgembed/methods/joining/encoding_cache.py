"""Encoded texts, kept on disk so that an interrupted or repeated run does not encode them again.

Each encoder has a folder in the cache. A file there holds some texts' digests, and their vectors as float16.
"""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import batched
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError
from kgembed.numerics.arrays import Array, Floats, open_arrays
from kgembed.semantics.sentence_encoder import SentenceEncoder
from kgembed.support import folders
from kgembed.support.files import open_binary, replacing
from kgembed.support.progress import note, progress

_TEXTS_PER_FILE = 2048
_DIGEST_BYTES = 16


def encode_cached(encoder: SentenceEncoder, texts: Sequence[str]) -> Floats:
    """Return what the encoder gives for some texts, rounded to float16 whether or not it came from the cache."""
    folder = folders.cache() / "encodings" / encoder.record.checksum[:32]
    digests = [_digest(text) for text in texts]
    found = _read(folder, set(digests))
    missing = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in found}
    if len(found):
        note(f"Found {len(found):,} encoded texts in {folder}")
    if missing:
        found |= _encode(encoder, list(missing.values()), folder)
    return np.array([found[digest] for digest in digests], np.float32)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=_DIGEST_BYTES).digest()


def _read(folder: Path, wanted: set[bytes]) -> dict[bytes, Array]:
    found: dict[bytes, Array] = {}
    for path in sorted(folder.glob("*.npz")):
        # A damaged file only means that its texts are encoded again.
        with suppress(KgembedError), open_binary(path) as stream, open_arrays(stream, "damaged") as file:
            rows = {digest: row for row, digest in enumerate(map(bytes, file["digests"])) if digest in wanted}
            if rows:
                found |= dict(zip(rows, file["vectors"][list(rows.values())], strict=True))
    return found


def _encode(encoder: SentenceEncoder, texts: list[str], folder: Path) -> dict[bytes, Array]:
    found: dict[bytes, Array] = {}
    lengths = encoder.lengths(texts)
    with progress(f"Encoding {len(texts):,} texts on the {encoder.device}", int(lengths.sum())) as advance:
        for rows in batched(np.argsort(lengths, kind="stable").tolist(), _TEXTS_PER_FILE, strict=False):
            digests = [_digest(texts[row]) for row in rows]
            vectors = encoder.encode([texts[row] for row in rows]).astype(np.float16)
            joined = b"".join(digests)
            with replacing(folder / f"{hashlib.sha256(joined).hexdigest()[:32]}.npz") as stream:
                as_bytes = np.frombuffer(joined, np.uint8).reshape(len(rows), _DIGEST_BYTES)
                np.savez(stream, digests=as_bytes, vectors=vectors, allow_pickle=False)
            found |= dict(zip(digests, vectors, strict=True))
            advance(int(lengths[list(rows)].sum()))
    return found
