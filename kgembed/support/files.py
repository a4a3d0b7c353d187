"""Reading files that may be compressed, and writing files that are never seen half-written."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from filelock import FileLock, Timeout
from psutil import pid_exists

from kgembed.errors import KgembedError, option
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
    """Return the file's name in lower case, without a compression suffix."""
    name = Path(path.name.lower())
    return name.stem if name.suffix in _DECOMPRESSORS else name.name


@contextmanager
def reading(path: Readable) -> Iterator[None]:
    """Turn the errors of a missing, unreadable or damaged file into a `KgembedError` that names it."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise _not_text(path, None) from error
    except _UNREADABLE as error:
        raise KgembedError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def _not_text(path: Readable, encoding: str | None) -> KgembedError:
    if encoding is None:
        return KgembedError(f"{path} is not UTF-8 text; save it as UTF-8")
    examples = f"{option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}"
    return KgembedError(f"{path} is not {encoding.upper()} text; name its encoding, such as {examples}")


@contextmanager
def open_binary(path: Readable) -> Iterator[IO[bytes]]:
    """Open a file for reading, and decompress it if its name ends in `.gz`, `.bz2` or `.xz`."""
    with reading(path), path.open("rb") as stream:
        decompress = _DECOMPRESSORS.get(Path(path.name).suffix.lower())
        yield decompress(stream) if decompress else stream


def text_blocks(path: Readable, longest_line: int, encoding: str | None = None) -> Iterator[str]:
    """Yield the file in runs of whole lines, with every kind of line end turned into a newline.

    Args:
        path: The file, which may be compressed.
        longest_line: The most characters that a line may have.
        encoding: The file's. Leave it out if your caller cannot choose one; the file must then be UTF-8.

    Raises:
        KgembedError: If the file cannot be read, is not text in this encoding or has too long a line.
    """
    lines_before = 0
    with _open_text(path, encoding) as stream:
        while block := stream.read(_BLOCK_CHARACTERS) + stream.readline(longest_line + 1):
            if "\0" in block:
                raise UnicodeError("text holds no null characters")
            start = 0
            while len(block) - start > longest_line:
                if (end := block.rfind("\n", start, start + longest_line + 1)) < 0:
                    line = lines_before + block.count("\n", 0, start) + 1
                    raise KgembedError(f"{path}, line {line}: is longer than the limit of {longest_line:,} characters")
                start = end + 1
            lines_before += block.count("\n")
            yield block


@contextmanager
def _open_text(path: Readable, encoding: str | None) -> Iterator[IO[str]]:
    with open_binary(path) as binary:
        try:
            codec = codecs.lookup(encoding or "utf-8").name
            stream = io.TextIOWrapper(binary, encoding="utf-8-sig" if codec == "utf-8" else codec)
        except LookupError as error:
            raise KgembedError(f"unknown encoding {encoding!r}; use one such as utf-8, cp1252 or utf-16") from error
        try:
            yield stream
        except UnicodeError as error:
            raise _not_text(path, encoding) from error


def text_lines(path: Readable, longest_line: int) -> Iterator[str]:
    """Yield the lines of a UTF-8 file, without their ends. See `text_blocks`."""
    for block in text_blocks(path, longest_line):
        yield from block.removesuffix("\n").split("\n")


def read_text(path: Readable, longest_line: int = MAX_TEXT_BYTES, encoding: str | None = None) -> str:
    """Return the whole file, as `text_blocks` reads it.

    Where its size can be known beforehand, one past the limit is not read at all.
    """
    too_much = KgembedError(f"{path} holds over {MAX_TEXT_BYTES >> 30} GB of text, which is the limit")
    if stored_size(path) > MAX_TEXT_BYTES:
        raise too_much
    blocks, characters, lines = [], 0, 0
    for block in text_blocks(path, longest_line, encoding):
        characters, lines = characters + len(block), lines + block.count("\n")
        if characters > MAX_TEXT_BYTES:
            raise too_much
        if lines > MAX_LINES:
            raise KgembedError(f"{path} has over {MAX_LINES:,} lines, which is the limit")
        blocks.append(block)
    return "".join(blocks)


def stored_size(path: Readable) -> int:
    """Return the size in bytes of a file, or of a zip's member once it is unpacked."""
    with reading(path):
        return path.stat().st_size if isinstance(path, Path) else path.root.getinfo(path.at).file_size


def zip_members(path: Path) -> list[zipfile.Path]:
    """Return the files in a zip, sorted by name."""
    with reading(path):
        archive = zipfile.ZipFile(path)
    names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
    return [zipfile.Path(archive, name) for name in sorted(names)]


@contextmanager
def files_in(path: Path) -> Iterator[list[Readable]]:
    """Yield the files of a folder, a zip or a tar archive, without hidden ones; or else the file itself."""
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
    """Copy out the plain files alone. tarfile's data filter refuses any that would land outside the folder."""
    try:
        with reading(path), tarfile.open(path) as archive:
            size = 0
            for member in archive:
                size += member.size
                if size > MAX_TEXT_BYTES:
                    raise KgembedError(f"{path} unpacks to over {MAX_TEXT_BYTES >> 30} GB, which is the limit")
                if member.isfile():
                    archive.extract(member, folder, filter="data")
    except tarfile.FilterError as error:
        raise KgembedError(f"cannot read {path}: its member {error.tarinfo.name!r} points outside it") from error
    except tarfile.TarError as error:
        raise KgembedError(f"cannot read {path}: it is not a whole tar archive") from error


@contextmanager
def replacing(path: StrPath, mode: int | None = None) -> Iterator[IO[bytes]]:
    """Yield a stream whose content takes the place of a file only once it is whole.

    A symbolic link stays, and the file that it points to is replaced. A pipe, a device and an open descriptor such
    as `/dev/stdout` are written to directly.

    Args:
        path: The file. Its folder is made if it is missing.
        mode: The file's permissions. By default a file keeps those that it had.

    Raises:
        KgembedError: If the file cannot be written.
    """
    target = Path(path)
    try:
        if _is_descriptor(target) or (target.exists() and not target.is_file()):
            with target.open("ab") as device:  # appending keeps what a shell's `>>` was meant to keep
                yield device
        else:
            with _replacing_file(target.resolve(), mode) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise KgembedError(f"cannot write {target}: {error.strerror or error}") from error


def _is_descriptor(path: Path) -> bool:
    """Whether the path leads to a file that is open already, as `/dev/stdout` does when output is redirected."""
    seen = set()
    while path not in seen:
        seen.add(path)
        folder = path.parent.resolve()
        if folder.name == "fd" and folder.parts[1] in ("dev", "proc"):
            return True
        if path.is_symlink():
            path = folder / path.readlink()
    return False


@contextmanager
def _replacing_file(target: Path, mode: int | None) -> Iterator[IO[bytes]]:
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(target.parent)
    old = target.stat() if os.path.lexists(target) else None
    if mode is None and old:
        mode = stat.S_IMODE(old.st_mode)
    partial = target.with_name(f".kgembed-{os.getpid()}-{uuid.uuid4().hex}.partial")
    try:
        # Made private from the start, so that nobody can open it before its mode is set.
        partial.touch(0o666 if mode is None else 0o600, exist_ok=False)
        with partial.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if old and hasattr(os, "chown"):
            with suppress(OSError):  # only root may give a file away
                os.chown(partial, old.st_uid, old.st_gid)
        if mode is not None:
            partial.chmod(mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _remove_abandoned(folder: Path) -> None:
    """Delete the partial files of commands that were killed."""
    for partial in folder.glob(".kgembed-*.partial"):
        match = re.fullmatch(r"\.kgembed-(\d{1,9})-\w{32}\.partial", partial.name)
        if match and not pid_exists(int(match[1])):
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
