"""Finding the files of evaluation sets that are known by name."""

from dataclasses import dataclass
from pathlib import Path

from kgembed import folders
from kgembed.downloads import download


@dataclass(frozen=True)
class KnownFile:
    """`path` is its place under KGEMBED_DATA."""

    path: str
    url: str
    sha256: str

    def local(self) -> Path | None:
        data = folders.data()
        return data / self.path if data and (data / self.path).exists() else None

    def fetch(self) -> Path:
        """The user's own copy, or else the download."""
        way_out = f"get {self.url} and save it as {self.path} in the folder that KGEMBED_DATA names"
        return self.local() or download(self.url, self.sha256, f"data/{self.path}", way_out)
