"""Reading files that may be compressed, and writing files that are never seen half-written."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any

from filelock import FileLock, Timeout
from psutil import pid_exists

from kgembed.errors import KgembedError
from kgembed.support.progress import note

StrPath = str | os.PathLike[str]
Readable = Path | zipfile.Path

MAX_TEXT_BYTES = 2 << 30
MAX_LINES = 50_000_000
_BLOCK_CHARACTERS = 1 << 22
# zipfile raises a RuntimeError for a password, or for a compression that it lacks.
_UNREADABLE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, RuntimeError)
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def plain_name(path: Readable) -> str:
    """The file's name in lower case, without a compression suffix."""
    name = Path(path.name.lower())
    return name.stem if name.suffix in _DECOMPRESSORS else name.name


@contextmanager
def reading(path: Readable) -> Iterator[None]:
    """Report a missing, unreadable or damaged file as the user's problem."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise KgembedError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except _UNREADABLE as error:
        raise KgembedError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


@contextmanager
def open_binary(path: Readable) -> Iterator[IO[bytes]]:
    with reading(path), path.open("rb") as stream:
        decompress = _DECOMPRESSORS.get(Path(path.name).suffix.lower())
        yield decompress(stream) if decompress else stream


def text_blocks(path: Readable, longest_line: int) -> Iterator[str]:
    """The file in runs of whole lines, with every kind of line end turned into a newline."""
    lines_before = 0
    with open_binary(path) as binary:
        stream = io.TextIOWrapper(binary, encoding="utf-8-sig")
        while block := stream.read(_BLOCK_CHARACTERS) + stream.readline(longest_line + 1):
            if "\0" in block:
                raise KgembedError(f"{path} is not UTF-8 text; save it as UTF-8")
            start = 0
            while len(block) - start > longest_line:
                if (end := block.rfind("\n", start, start + longest_line + 1)) < 0:
                    line = lines_before + block.count("\n", 0, start) + 1
                    raise KgembedError(f"{path}, line {line}: is longer than the limit of {longest_line:,} characters")
                start = end + 1
            lines_before += block.count("\n")
            yield block


def text_lines(path: Readable, longest_line: int) -> Iterator[str]:
    for block in text_blocks(path, longest_line):
        yield from block.removesuffix("\n").split("\n")


def read_text(path: Readable, longest_line: int = MAX_TEXT_BYTES) -> str:
    """The whole file. Where its size can be known beforehand, one past the limit is not read at all."""
    too_much = KgembedError(f"{path} holds over {MAX_TEXT_BYTES >> 30} GB of text, which is the limit")
    if stored_size(path) > MAX_TEXT_BYTES:
        raise too_much
    blocks, characters, lines = [], 0, 0
    for block in text_blocks(path, longest_line):
        characters, lines = characters + len(block), lines + block.count("\n")
        if characters > MAX_TEXT_BYTES:
            raise too_much
        if lines > MAX_LINES:
            raise KgembedError(f"{path} has over {MAX_LINES:,} lines, which is the limit")
        blocks.append(block)
    return "".join(blocks)


def stored_size(path: Readable) -> int:
    """The bytes of a file, or of a zip's member once it is unpacked."""
    with reading(path):
        return path.stat().st_size if isinstance(path, Path) else path.root.getinfo(path.at).file_size


def zip_members(path: Path) -> list[zipfile.Path]:
    with reading(path):
        archive = zipfile.ZipFile(path)
    names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
    return [zipfile.Path(archive, name) for name in sorted(names)]


@contextmanager
def files_in(path: Path) -> Iterator[list[Readable]]:
    """The files of a folder, a zip or a tar archive, without hidden ones; or else the file itself."""
    if not path.exists():
        raise KgembedError(f"{path} does not exist")
    if path.is_dir():
        names = [file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file()]
        yield [path / name for name in names if not any(part.startswith(".") for part in name.parts)]
    elif plain_name(path).endswith((".zip", ".jar")):
        yield [member for member in zip_members(path) if not member.name.startswith(".")]
    elif plain_name(path).endswith((".tar", ".tgz")):
        with TemporaryDirectory() as folder:
            _unpack(path, folder)
            with files_in(Path(folder)) as files:
                yield files
    else:
        yield [path]


def _unpack(path: Path, folder: str) -> None:
    """Copy out the plain files alone, so that no link or `..` in the archive leads anywhere else."""
    try:
        with reading(path), tarfile.open(path) as archive:
            size = 0
            for member in archive:
                if (size := size + member.size) > MAX_TEXT_BYTES:
                    raise KgembedError(f"{path} unpacks to over {MAX_TEXT_BYTES >> 30} GB, which is the limit")
                parts = [part for part in PurePosixPath(member.name).parts if part not in ("/", "..")]
                if member.isfile() and (content := archive.extractfile(member)):
                    target = Path(folder, *parts)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(content.read())
    except tarfile.TarError as error:
        raise KgembedError(f"cannot read {path}: it is not a whole tar archive") from error


@contextmanager
def replacing(path: StrPath, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """Write a file that takes the place of `path` only once it is whole."""
    target = Path(path)
    partial = target.with_name(f".kgembed-{os.getpid()}-{uuid.uuid4().hex}.partial")
    try:
        if target.exists() and not target.is_file():  # a pipe or /dev/stdout cannot be replaced
            with target.open("wb") as device:
                yield device
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(target.parent)
        try:
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise KgembedError(f"cannot write {target}: {error.strerror or error}") from error


def _remove_abandoned(folder: Path) -> None:
    """The partial files of commands that were killed."""
    for partial in folder.glob(".kgembed-*.partial"):
        if (match := re.fullmatch(r"\.kgembed-(\d{1,9})-\w{32}\.partial", partial.name)) and not pid_exists(
            int(match[1])
        ):
            with suppress(OSError):
                partial.unlink()


@contextmanager
def locked(path: Path, waiting_for: str) -> Iterator[None]:
    """Hold a lock between processes. The system frees it if its holder dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, is_singleton=True)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        note(f"Waiting for {waiting_for}")
        held = lock.acquire()
    with held:
        yield
