"""The folder of the server's databases, and how another one takes its place.

An upgrade or a bulk import works on `data.new`, and leaves `data` as it was until the new folder is whole. So a kill
at any point leaves either the old databases or the new ones.
"""

import hashlib
import os
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path

from kgembed.db.server.jars import VERSION
from kgembed.errors import KgembedError

_RELEASE_FILE = "kgembed-release"
_UNMARKED_RELEASE = "5.26.30"  # of the folders that kgembed 0.1 and 0.2 made
_PASSWORD_ROUNDS = 1024


@dataclass(frozen=True)
class DataFolder:
    """The data of the server in `home`. Change it only while holding the server's lock."""

    home: Path

    @property
    def current(self) -> Path:
        return self.home / "data"

    @property
    def staging(self) -> Path:
        return self.home / "data.new"

    @property
    def _replaced(self) -> Path:
        return self.home / "data.old"

    def has_databases(self) -> bool:
        """Return whether a server has ever run here."""
        return (self.current / "databases" / "system").exists()

    def needs_upgrade(self) -> bool:
        """Return whether an older Neo4j wrote the databases, and raise `KgembedError` if a newer one did."""
        mark = self.current / _RELEASE_FILE
        if not mark.exists() and not self.has_databases():
            return False
        release = mark.read_text(encoding="utf-8").strip() if mark.exists() else _UNMARKED_RELEASE
        if _numbers(release) > _numbers(VERSION):
            raise KgembedError(f"{self.home} was written by Neo4j {release}; upgrade kgembed to open it")
        return release != VERSION

    def create(self, username: str, password: str) -> None:
        """Make a folder in which Neo4j will create its databases, with this login."""
        from kgembed.support.files import replacing

        if not self.needs_upgrade():
            _mark(self.current)
        # The line that `neo4j-admin dbms set-initial-password` writes, which takes seconds to start.
        salt = secrets.token_bytes(32)
        digest = salt + password.encode()
        for _ in range(_PASSWORD_ROUNDS):
            digest = hashlib.sha256(digest).digest()
        with replacing(self.current / "dbms" / "auth.ini", 0o600) as file:
            file.write(f"{username}:SHA-256,{digest.hex().upper()},{salt.hex().upper()},{_PASSWORD_ROUNDS}:\n".encode())

    def copy_to_staging(self, without_database: str | None = None) -> None:
        """Copy the files of a stopped server."""
        skipped = shutil.ignore_patterns(without_database) if without_database else None
        try:
            shutil.copytree(self.current, self.staging, ignore=skipped, dirs_exist_ok=True)
        except OSError as error:
            shutil.rmtree(self.staging, ignore_errors=True)
            raise KgembedError(f"cannot copy {self.current}, which is unchanged; is the disk full?") from error

    def adopt_staging(self) -> None:
        """Put the new folder in the place of the old one."""
        _mark(self.staging)
        if hasattr(os, "sync"):
            os.sync()
        self.current.rename(self._replaced)
        self.tidy()

    def tidy(self) -> None:
        """Finish an exchange of folders that has begun, and delete what is left of any other."""
        if self._replaced.exists() and not self.current.exists():
            self.staging.rename(self.current)
        for folder in (self._replaced, self.staging):
            if folder.is_symlink():  # the user keeps the data elsewhere, and that place is not ours to delete
                folder.unlink()
            elif folder.exists():
                shutil.rmtree(folder)


def _mark(folder: Path) -> None:
    from kgembed.support.files import replacing

    with replacing(folder / _RELEASE_FILE) as file:
        file.write(f"{VERSION}\n".encode())


def _numbers(release: str) -> list[int]:
    return [int(part) for part in release.split(".")]
