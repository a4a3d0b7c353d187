"""Finding the files of evaluation sets that are known by name."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from kgembed.errors import KgembedError
from kgembed.support import folders
from kgembed.support.downloads import download
from kgembed.support.files import StrPath

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class KnownFile:
    """`path` is its place under KGEMBED_DATA, where it may also lie compressed or, if an archive, unpacked."""

    path: str
    url: str
    checksum: str

    def local(self) -> Path | None:
        data = folders.data()
        unpacked = self.path.removesuffix(".zip").removesuffix(".tar.gz")
        names = (unpacked, self.path, *(self.path + suffix for suffix in (".gz", ".bz2", ".xz")))
        return next((data / name for name in names if (data / name).exists()), None) if data else None

    def is_at_hand(self) -> bool:
        return bool(self.local()) or (folders.cache() / "data" / self.path).exists()

    def fetch(self) -> Path:
        """The user's own copy, or else the download."""
        return self.local() or self.download()

    def download(self) -> Path:
        way_out = f"get {self.url} and save it as {self.path} in the folder that KGEMBED_DATA names"
        return download(self.url, self.checksum, f"data/{self.path}", way_out)


@dataclass(frozen=True)
class KnownFolder:
    """A set of several files, which lie under `url` as they do under `path`."""

    path: str
    url: str
    checksums: Mapping[str, str]

    def fetch(self) -> Path:
        """The user's own copy if it is whole, or else the download."""
        files = [KnownFile(f"{self.path}/{name}", f"{self.url}/{name}", sum_) for name, sum_ in self.checksums.items()]
        data = folders.data()
        if data and all(file.local() for file in files):
            return data / self.path
        for file in sorted(files, key=lambda file: bool(file.local())):  # a failure should name a missing one
            file.download()
        return folders.cache() / "data" / self.path


def known_name(item: StrPath, known: Collection[str]) -> str | None:
    """The known set that an argument names, or None if it is a path. A folder of a known name is written `./name`."""
    name = re.sub(r"[-_]", "", item.lower()) if isinstance(item, str) else ""
    if name in known and not Path(item).is_file():
        return name
    if not Path(item).exists():
        raise KgembedError(f"{item} is neither a file, a folder nor a known set ({', '.join(known)})")
    return None


def set_name(path: Path) -> str:
    """A folder's name, or a file's without its suffixes."""
    return path.resolve().name if path.is_dir() else re.sub(r"(\.\w+)?(\.(gz|bz2|xz))?$", "", path.name, count=1)
