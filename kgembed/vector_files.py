"""Vector files of other tools: word2vec and GloVe text, word2vec binary, npz and parquet."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from kgembed.errors import KgembedError, check_choice
from kgembed.model import Model
from kgembed.numerics.arrays import Array, open_arrays
from kgembed.support.files import Readable, StrPath, open_binary, plain_name, replacing, text_lines, zip_members
from kgembed.support.limits import check_memory
from kgembed.support.progress import note
from kgembed.support.provenance import Selection, SourceRecord, checksum_of
from kgembed.text.words import language_tag, normalise, word_key
from kgembed.vectors import Vectors

MAX_DIMENSION = 16_384
_BLOCK_ROWS = 10_000
_MAX_LINE_LENGTH = 1_000_000
_CONCEPTNET_KEY = re.compile(r"/c/(?P<lang>[^/]+)/(?P<word>.+)")
_TAGGED_KEY = re.compile(r"(?P<word>.+)@(?P<lang>[a-z]{2,3}(-\w+)*)")


def write_vectors(vectors: Vectors, path: StrPath) -> None:
    """Write in the format that the suffix names: .txt, .vec or .bin (word2vec), .npz or .parquet."""
    suffix = Path(path).suffix.lower()
    check_choice("vector file suffix", suffix, list(_WRITERS))
    with replacing(path) as stream:
        _WRITERS[suffix](vectors, stream)


def read_vectors(path: StrPath, *, lang: str | Sequence[str] | None = None, limit: int | None = None) -> Model:
    """A file's first `limit` vectors as a model of words.

    Keys take their normal spelling; where several then meet, the one already in lower case wins, or else
    the first. `lang` names the language of plain keys, or picks from keys such as `/c/da/hund` and `hund@da`.
    """
    file: Readable = Path(path)
    if plain_name(file).endswith(".zip"):
        members = zip_members(Path(path))
        if len(members) != 1:
            raise KgembedError(f"{path} holds {len(members)} files; unpack it and name the one to read")
        file = members[0]
    keys, matrix = _READERS.get(Path(plain_name(file)).suffix, _read_text)(file, limit)
    keys, matrix = keys[:limit], matrix[:limit]
    _check_size(file, *matrix.shape)
    if not np.isfinite(matrix).all():
        key = keys[int(np.argmin(np.isfinite(matrix).all(axis=1)))]
        raise KgembedError(f"{path}: the vector of {key!r} holds a value that is not a finite number")

    wanted = tuple(map(language_tag, lang.split(",") if isinstance(lang, str) else lang or ()))
    words, langs = _words_and_languages(keys, wanted)
    row_of: dict[str, int] = {}
    usable = [row for row in np.flatnonzero(matrix.any(axis=1)).tolist() if words[row][1] in langs]
    for row in sorted(usable, key=lambda row: words[row][0] != words[row][0].lower()):
        row_of.setdefault(word_key(normalise(words[row][0]), words[row][1], langs), row)
    if not row_of:
        raise KgembedError(f"{path} holds no vectors of {', '.join(langs)} words")
    if len(row_of) < len(keys):
        note(f"{path}: left out {len(keys) - len(row_of):,} zero vectors, repeated words or other languages")
    kept = sorted(row_of, key=row_of.__getitem__)
    vectors = Vectors(kept, matrix if len(kept) == len(keys) else matrix[[row_of[key] for key in kept]])
    checksum = checksum_of([kept, langs, hashlib.sha256(vectors.matrix.data).hexdigest()])
    return Model(
        spaces={"word": vectors},
        name=Path(path).name,
        method="import",
        sources=(SourceRecord(Path(path).name, "vectors", checksum),),
        selection=Selection(langs=langs),
        fingerprint=checksum,
    )


def _words_and_languages(keys: list[str], wanted: tuple[str, ...]) -> tuple[list[tuple[str, str]], tuple[str, ...]]:
    for pattern in (_CONCEPTNET_KEY, _TAGGED_KEY):
        if keys and all(map(pattern.fullmatch, keys)):
            words = [(match["word"], match["lang"]) for match in map(pattern.fullmatch, keys) if match]
            present = sorted({lang for _, lang in words}, key=lambda lang: (lang != "en", lang))
            # Numberbatch has 78 languages, which nobody wants at once without saying so.
            return words, wanted or tuple(present[:1] if pattern is _CONCEPTNET_KEY else present)
    langs = wanted[:1] or ("en",)
    return [(key, langs[0]) for key in keys], langs


def _read_text(path: Readable, limit: int | None) -> tuple[list[str], Array]:
    keys: list[str] = []
    blocks = []
    lines = (line.replace("\t", " ").strip(" ") for line in text_lines(path, _MAX_LINE_LENGTH))
    filled = (numbered for numbered in enumerate(lines, 1) if numbered[1])
    first = next(filled, None)
    if first is None:
        raise KgembedError(f"{path} is empty")
    header = re.fullmatch(r"(\d{1,18}) +(\d{1,18})", first[1])
    size = int(header[2]) if header else len(re.findall(r" [-+.\d]\S*", first[1]))
    if not size:
        raise KgembedError(f"{path}, line {first[0]}: is not a word followed by its vector")
    _check_size(path, min(int(header[1]), limit or int(header[1])) if header else 0, size)
    rows = islice(filled if header else chain([first], filled), limit)
    while block := list(islice(rows, _BLOCK_ROWS)):
        block_keys, values = _parse_lines(path, block, size)
        keys += block_keys
        blocks.append(values)
        _check_size(path, len(keys), size)
    if header and len(keys) != min(int(header[1]), limit or int(header[1])):
        raise KgembedError(f"{path}, line 1: promises {header[1]} vectors, but {len(keys)} follow")
    return keys, np.concatenate(blocks) if blocks else np.zeros((0, size), np.float32)


def _check_size(path: Readable, count: int, size: int) -> None:
    if size > MAX_DIMENSION:
        raise KgembedError(f"{path} has vectors of {size:,} numbers, and the limit is {MAX_DIMENSION:,}")
    # The matrix twice, and the keys.
    check_memory(count * (8 * size + 300), f"reading {count:,} vectors from {path}", "import fewer with --limit")


def _parse_lines(path: Readable, lines: list[tuple[int, str]], size: int) -> tuple[list[str], Array]:
    keys, numbers = [], []
    for _, line in lines:
        key, _, rest = line.partition(" ")
        if rest.count(" ") >= size and not re.match(r" *[-+]?\d*\.?\d+(e[-+]?\d+)? ", rest):
            key = line.rsplit(" ", size)[0]  # GloVe 840B has keys with spaces
            rest = line[len(key) :]
        keys.append(key)
        numbers.append(rest.strip() or "missing")
    try:
        return keys, np.loadtxt(numbers, np.float32, comments=None, ndmin=2).reshape(len(lines), size)
    except ValueError as error:
        for line_of_many in lines if len(lines) > 1 else ():
            _parse_lines(path, [line_of_many], size)
        raise KgembedError(f"{path}, line {lines[0][0]}: is not a word followed by {size} numbers") from error


def _read_binary(path: Readable, limit: int | None) -> tuple[list[str], Array]:
    # gensim's reader takes only paths on disk, and trusts the header with the size of its allocation.
    with open_binary(path) as stream:
        header = re.fullmatch(rb"(\d+) ([1-9]\d{0,5})\s*", stream.readline(100))
        if not header:
            raise KgembedError(f"{path} does not start like a word2vec binary file")
        count, size = min(int(header[1]), limit or int(header[1])), int(header[2])
        _check_size(path, count, size)
        keys, values = [], bytearray()
        for position in range(1, count + 1):
            key = b"".join(islice(iter(lambda: stream.read(1) or b" ", b" "), 1000))
            vector = stream.read(4 * size)
            if len(vector) < 4 * size:
                raise KgembedError(f"{path} ends in vector {position:,} of {count:,}; is the file cut short?")
            keys.append(key.lstrip(b"\n").decode())
            values += vector
    return keys, np.frombuffer(values, "<f4").reshape(count, size)


def _read_npz(path: Readable, limit: int | None) -> tuple[list[str], Array]:
    with (
        open_binary(path) as stream,
        open_arrays(stream, f"{path} needs the plain arrays `keys` and `vectors`") as file,
    ):
        return _aligned(file["keys"].astype(str).tolist(), file["vectors"])


def _read_parquet(path: Readable, limit: int | None) -> tuple[list[str], Array]:
    import pyarrow.parquet

    with open_binary(path) as stream:
        try:
            file = pyarrow.parquet.ParquetFile(stream)
            groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
            check_memory(3 * sum(group.total_byte_size for group in groups), f"reading {path}", "split the file")
            table = file.read()
            return _aligned(list(map(str, table["key"].to_pylist())), np.stack(table["vector"].to_numpy()))
        except (KeyError, ValueError, TypeError) as error:
            raise KgembedError(f"{path} needs the parquet columns `key` and `vector`") from error


def _aligned(keys: list[str], matrix: Array) -> tuple[list[str], Array]:
    if matrix.ndim != 2 or len(matrix) != len(keys):
        raise ValueError("one vector for each key")
    return keys, matrix.astype(np.float32)


def word2vec_keys(keys: Iterable[str]) -> list[str]:
    """Keys with underscores for white space, which separates the fields of word2vec's formats."""
    spelled: dict[str, str] = {}
    for key in keys:
        if (other := spelled.setdefault(re.sub(r"\s", "_", key), key)) != key:
            raise KgembedError(f"{key!r} and {other!r} are one key in word2vec's formats; use .npz or .parquet")
    return list(spelled)


def _write_text(vectors: Vectors, stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.compute as pc

    keys = word2vec_keys(vectors.keys)
    stream.write(f"{len(vectors)} {vectors.vector_size}\n".encode())
    for start in range(0, len(keys), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        digits = pa.array(vectors.matrix[block].ravel()).cast(pa.string())
        rows = pa.FixedSizeListArray.from_arrays(digits, vectors.vector_size).cast(pa.list_(pa.string()))
        lines = zip(keys[block], pc.binary_join(rows, " ").to_pylist(), strict=True)
        stream.write("".join(f"{key} {numbers}\n" for key, numbers in lines).encode())


def _write_binary(vectors: Vectors, stream: IO[bytes]) -> None:
    stream.write(f"{len(vectors)} {vectors.vector_size}\n".encode())
    for key, vector in zip(word2vec_keys(vectors.keys), vectors.matrix.astype("<f4"), strict=True):
        stream.write(b"%b %b\n" % (key.encode(), vector.tobytes()))


def _write_npz(vectors: Vectors, stream: IO[bytes]) -> None:
    np.savez(stream, keys=np.array(vectors.keys), vectors=vectors.matrix)


def _write_parquet(vectors: Vectors, stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    rows = pa.FixedSizeListArray.from_arrays(vectors.matrix.ravel(), vectors.vector_size)
    pyarrow.parquet.write_table(pa.table({"key": vectors.keys, "vector": rows}), stream, use_dictionary=False)


_WRITERS: dict[str, Callable[[Vectors, IO[bytes]], None]] = {
    ".txt": _write_text,
    ".vec": _write_text,
    ".bin": _write_binary,
    ".npz": _write_npz,
    ".parquet": _write_parquet,
}
_READERS = {".bin": _read_binary, ".npz": _read_npz, ".parquet": _read_parquet}
