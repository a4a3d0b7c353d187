"""The bytes of each vector format. Keys are taken and given as they are spelled in the file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import batched, chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from kgembed.errors import KgembedError, for_caller
from kgembed.numerics.arrays import Array, open_arrays
from kgembed.support.files import Readable, open_binary, plain_name, replacing, text_lines, zip_members
from kgembed.support.limits import check_memory
from kgembed.support.progress import note
from kgembed.vector_files.description import Description
from kgembed.vectors import Vectors

WORD2VEC_SUFFIXES = (".txt", ".vec", ".bin")
SUFFIXES = (*WORD2VEC_SUFFIXES, ".npz", ".parquet")
MAX_DIMENSION = 16_384
_BLOCK_ROWS = 10_000
_MAX_LINE_LENGTH = 1_000_000
_MAX_KEY_BYTES = 100_000
_TEXT_HEADER = re.compile(r"(?P<count>\d{1,18}) +(?P<size>\d{1,18})")
_NUMBER = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Contents:
    """What a file holds: a key for each row of a matrix, and a description if kgembed wrote one."""

    keys: list[str]
    matrix: Array
    description: Description | None = None


def read_file(path: Path, limit: int | None) -> Contents:
    """Return a file's first `limit` vectors, or all. A file with an unknown suffix is read as text.

    Raises:
        KgembedError: If the file is damaged or too large, or holds a number that is not finite.
    """
    file: Readable = path
    if plain_name(path).endswith(".zip"):
        members = zip_members(path)
        if len(members) != 1:
            raise KgembedError(f"{path} holds {len(members)} files; unpack it and name the one to read")
        file = members[0]
    match Path(plain_name(file)).suffix:
        case ".npz":
            contents = _read_npz(file)
        case ".parquet":
            contents = _read_parquet(file)
        case ".bin":
            contents = _read_binary(file, limit)
        case _:
            contents = _read_text(file, limit)
    keys, matrix = contents.keys[:limit], contents.matrix[:limit]
    _check_size(file, *matrix.shape)
    is_finite = np.isfinite(matrix).all(axis=1)
    if not is_finite.all():
        key = keys[int(np.argmin(is_finite))]
        raise KgembedError(f"{path}: the vector of {key!r} holds a value that is not a finite number")
    return Contents(keys, matrix, contents.description)


def write_file(vectors: Vectors, description: Description, path: Path) -> None:
    """Write the format that the suffix names, with the description if the format has room for it."""
    with replacing(path) as stream:
        match path.suffix.lower():
            case ".npz":
                _write_npz(vectors, description, stream)
            case ".parquet":
                _write_parquet(vectors, description, stream)
            case ".bin":
                _write_binary(vectors, stream)
            case _:
                _write_text(vectors, stream)


def word2vec_keys(keys: Iterable[str]) -> list[str]:
    """Return the keys with underscores for white space, which separates the fields of word2vec's formats.

    Raises:
        KgembedError: If a key is empty, or two keys would become one.
    """
    original_of: dict[str, str] = {}
    for key in keys:
        if not key:
            raise KgembedError("word2vec's formats cannot hold an empty key; use .npz or .parquet")
        spelled = re.sub(r"\s", "_", key)
        if spelled in original_of:
            other = original_of[spelled]
            raise KgembedError(f"{key!r} and {other!r} are one key in word2vec's formats; use .npz or .parquet")
        original_of[spelled] = key
    return list(original_of)


def _check_size(path: Readable, count: int, size: int) -> None:
    if size > MAX_DIMENSION:
        raise KgembedError(f"{path} has vectors of {size:,} numbers, and the limit is {MAX_DIMENSION:,}")
    bytes_per_row = 2 * 4 * size + 300  # the numbers twice, and the key
    way_out = f"take fewer with {for_caller('`kgembed import --limit`', '`db.import_vectors(limit=...)`')}"
    check_memory(count * bytes_per_row, f"reading {count:,} vectors from {path}", way_out)


def _read_text(path: Readable, limit: int | None) -> Contents:
    lines = (line.replace("\t", " ").strip(" ") for line in text_lines(path, _MAX_LINE_LENGTH))
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line)
    first_number, first_line = next(numbered, (0, ""))
    if not first_line:
        raise KgembedError(f"{path} is empty")
    header = _TEXT_HEADER.fullmatch(first_line)
    if header:
        promised, size = _at_most(int(header["count"]), limit), int(header["size"])
        _check_size(path, promised, size)
        rows = islice(numbered, limit)
    else:
        size = sum(bool(_NUMBER.fullmatch(field)) for field in first_line.split(" ")[1:])
        _check_size(path, 0, size)
        rows = islice(chain([(first_number, first_line)], numbered), limit)
    if not size:
        raise KgembedError(f"{path}, line {first_number}: is not a word followed by its vector")

    keys: list[str] = []
    blocks = [np.zeros((0, size), np.float32)]
    for block in batched(rows, _BLOCK_ROWS, strict=False):
        block_keys, values = _parse_lines(path, block, size)
        keys += block_keys
        blocks.append(values)
        _check_size(path, len(keys), size)
    if header and len(keys) != promised:
        raise KgembedError(f"{path}, line {first_number}: promises {header['count']} vectors, but {len(keys)} follow")
    return Contents(keys, np.concatenate(blocks))


def _at_most(count: int, limit: int | None) -> int:
    return count if limit is None else min(count, limit)


def _parse_lines(path: Readable, lines: tuple[tuple[int, str], ...], size: int) -> tuple[list[str], Array]:
    keys, numbers = zip(*(_split_line(line, size) for _, line in lines), strict=True)
    try:
        return list(keys), np.loadtxt(numbers, np.float32, comments=None, ndmin=2).reshape(len(lines), size)
    except ValueError as error:
        if len(lines) > 1:
            for line in lines:  # the first bad one raises, with its own number
                _parse_lines(path, (line,), size)
        raise KgembedError(f"{path}, line {lines[0][0]}: is not a word followed by {size} numbers") from error


def _split_line(line: str, size: int) -> tuple[str, str]:
    """The key, and the text of the numbers. GloVe 840B has keys with spaces, such as `. . .`."""
    key, _, rest = line.partition(" ")
    rest = rest.lstrip(" ")
    has_spare_fields = rest.count(" ") >= size
    if has_spare_fields and not _NUMBER.fullmatch(rest.partition(" ")[0]):
        key = line.rsplit(" ", size)[0]
        rest = line[len(key) :]
    return key, rest.strip() or "missing"  # numpy would skip an empty line


def _read_binary(path: Readable, limit: int | None) -> Contents:
    keys, values = [], bytearray()
    cut_keys = []
    with open_binary(path) as stream:
        header = re.fullmatch(rb"(\d+) ([1-9]\d{0,5})\s*", stream.readline(100))
        if not header:
            raise KgembedError(f"{path} does not start like a word2vec binary file")
        count, size = _at_most(int(header[1]), limit), int(header[2])
        _check_size(path, count, size)
        for position in range(1, count + 1):
            key = _read_key(stream, path, position)
            vector = stream.read(4 * size)
            if len(vector) < 4 * size:
                raise KgembedError(f"{path} ends in vector {position:,} of {count:,}; is the file cut short?")
            try:
                keys.append(key.decode())
            except UnicodeDecodeError as error:
                # word2vec's own tool cuts a long word after so many bytes, even in the middle of a character.
                if error.reason != "unexpected end of data":
                    raise KgembedError(f"{path}: the key of vector {position:,} is not UTF-8 text") from error
                cut_keys.append(key[: error.start].decode())
            else:
                values += vector
    if cut_keys:
        note(f"{path}: skipped keys cut in the middle of a character ({len(cut_keys):,}), such as {cut_keys[0]!r}...")
    return Contents(keys, np.frombuffer(values, "<f4").reshape(len(keys), size))


def _read_key(stream: IO[bytes], path: Readable, position: int) -> bytes:
    key = bytearray()
    while (byte := stream.read(1)) not in (b" ", b""):
        key += byte
        if len(key) > _MAX_KEY_BYTES:
            raise KgembedError(f"{path}: the key of vector {position:,} is longer than {_MAX_KEY_BYTES:,} bytes")
    return bytes(key.lstrip(b"\n"))


def _read_npz(path: Readable) -> Contents:
    with (
        open_binary(path) as stream,
        open_arrays(stream, f"{path} needs the plain arrays `keys` and `vectors`") as file,
    ):
        description = Description.parse(str(file["kgembed"]), path) if "kgembed" in file else None
        return _aligned(file["keys"].astype(str).tolist(), file["vectors"], description)


def _read_parquet(path: Readable) -> Contents:
    import pyarrow.parquet

    with open_binary(path) as stream:
        try:
            file = pyarrow.parquet.ParquetFile(stream)
            groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
            check_memory(3 * sum(group.total_byte_size for group in groups), f"reading {path}", "split the file")
            table = file.read()
            metadata = table.schema.metadata or {}
            description = Description.parse(metadata[b"kgembed"], path) if b"kgembed" in metadata else None
            keys = list(map(str, table["key"].to_pylist()))
            return _aligned(keys, np.stack(table["vector"].to_numpy()), description)
        except (KeyError, ValueError, TypeError) as error:
            raise KgembedError(f"{path} needs the parquet columns `key` and `vector`") from error


def _aligned(keys: list[str], matrix: Array, description: Description | None) -> Contents:
    if matrix.ndim != 2 or len(matrix) != len(keys):
        raise ValueError("one vector for each key")
    return Contents(keys, matrix.astype(np.float32), description)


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


def _write_npz(vectors: Vectors, description: Description, stream: IO[bytes]) -> None:
    texts = {"keys": vectors.keys, "licence": description.licence, "kgembed": description.model_dump_json()}
    np.savez(stream, allow_pickle=False, vectors=vectors.matrix, **{name: np.array(texts[name]) for name in texts})


def _write_parquet(vectors: Vectors, description: Description, stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    rows = pa.FixedSizeListArray.from_arrays(vectors.matrix.ravel(), vectors.vector_size)
    metadata = {"licence": description.licence, "kgembed": description.model_dump_json()}
    table = pa.table({"key": vectors.keys, "vector": rows}, metadata=metadata)
    pyarrow.parquet.write_table(table, stream, use_dictionary=False)
