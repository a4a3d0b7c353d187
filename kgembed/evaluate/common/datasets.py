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
    """A file that can be downloaded.

    Attributes:
        path: Its place under KGEMBED_DATA, where it may also lie compressed or, if it is an archive, unpacked.
        url: Where it is downloaded from.
        checksum: What a download must match.
    """

    path: str
    url: str
    checksum: str

    def local(self) -> Path | None:
        """Return the user's own copy under KGEMBED_DATA, if there is one."""
        data = folders.data()
        if data is None:
            return None
        unpacked = self.path.removesuffix(".zip").removesuffix(".tar.gz")
        names = (unpacked, self.path, *(self.path + suffix for suffix in (".gz", ".bz2", ".xz")))
        return next((data / name for name in names if (data / name).exists()), None)

    def is_at_hand(self) -> bool:
        """Return whether the file can be had without a download."""
        return bool(self.local()) or (folders.cache() / "data" / self.path).exists()

    def fetch(self) -> Path:
        """Return the user's own copy, or else the download."""
        return self.local() or self.download()

    def download(self) -> Path:
        """Return the copy in the cache, downloading it first if need be.

        Raises:
            KgembedError: If the download fails. The message says where to put the file by hand.
        """
        way_out = f"get {self.url} and save it as {self.path} in the folder that KGEMBED_DATA names"
        return download(self.url, self.checksum, f"data/{self.path}", way_out)


@dataclass(frozen=True)
class KnownFolder:
    """A set of several files, which lie under `url` as they do under `path`."""

    path: str
    url: str
    checksums: Mapping[str, str]

    def fetch(self) -> Path:
        """Return the user's own folder if it has every file, or else the download."""
        files = [KnownFile(f"{self.path}/{name}", f"{self.url}/{name}", sum_) for name, sum_ in self.checksums.items()]
        data = folders.data()
        if data and all(file.local() for file in files):
            return data / self.path
        for file in sorted(files, key=lambda file: bool(file.local())):  # a failure should name a missing one
            file.download()
        return folders.cache() / "data" / self.path


def known_name(item: StrPath, known: Collection[str]) -> str | None:
    """Return the known set that an argument names, or None if it is a path. A folder of such a name is `./name`.

    Raises:
        KgembedError: If it is neither a known set nor a path that exists.
    """
    name = re.sub(r"[-_]", "", item.lower()) if isinstance(item, str) else ""
    if name in known and not Path(item).is_file():
        return name
    if not Path(item).exists():
        raise KgembedError(f"{item} is neither a file, a folder nor a known set ({', '.join(known)})")
    return None


def set_name(path: Path) -> str:
    """Return the name that a set gets from its path: a folder's name, or a file's without its suffixes."""
    if path.is_dir():
        return path.resolve().name
    return re.sub(r"(\.\w+)?(\.(gz|bz2|xz))?$", "", path.name, count=1)
