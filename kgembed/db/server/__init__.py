"""The private Neo4j server of a kgembed home: set up, upgraded, started and stopped on demand."""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from kgembed.db.server import browser, configuration, jars, processes
from kgembed.db.server.data_folder import DataFolder
from kgembed.db.server.java import find_java
from kgembed.errors import KgembedError, for_caller
from kgembed.support import folders
from kgembed.support.progress import progress

USERNAME = "neo4j"
DATABASE = "neo4j"
_START_SECONDS = 600
_LOG = "console.log"


@dataclass(frozen=True)
class Server:
    """The server whose files are in `folder`, whether it runs or not."""

    folder: Path

    @classmethod
    def private(cls) -> Server:
        """Return the server in KGEMBED_HOME."""
        return cls(folders.home() / "neo4j")

    @property
    def uri(self) -> str:
        """The address for drivers."""
        return f"bolt://127.0.0.1:{self.ports()['bolt']}"

    @property
    def data(self) -> DataFolder:
        """The folder of its databases."""
        return DataFolder(self.folder)

    def ports(self) -> dict[str, int]:
        """Return the `bolt` and `http` ports of the last start."""
        file = self.folder / "run" / "ports.json"
        return dict(json.loads(file.read_bytes())) if file.exists() else configuration.USUAL_PORTS

    def password(self) -> str:
        """Return the password of the user `neo4j`.

        Raises:
            KgembedError: The server has never been set up, or its password file is gone.
        """
        file = self.folder / "password"
        if file.exists():
            return file.read_text(encoding="utf-8").strip()
        if self.data.has_databases():
            raise KgembedError(f"{file} is missing; put the database's password back in it")
        start = for_caller("run `kgembed db start`", "call `kgembed.connect()`")
        raise KgembedError(f"the private database has no password yet; {start}")

    def process(self) -> psutil.Process | None:
        """Return the server's process, or None if it does not run."""
        return processes.find(self.folder)

    def is_in_service(self) -> bool:
        """Return whether a server runs that needs no upgrade and no restart. It may still be starting."""
        process = self.process()
        return bool(process and not self.data.needs_upgrade() and not processes.was_moved(process, self.folder))

    def browser_address(self) -> str:
        """Return the address of Neo4j Browser, with the connection filled in."""
        ports = self.ports()
        return browser.address("localhost", ports["http"], f"bolt://{USERNAME}@localhost:{ports['bolt']}")

    def status(self) -> dict[str, Any]:
        """Return whether the server is `running`, and if so its `uri`, `browser` and `pid`."""
        process = self.process()
        running = {"uri": self.uri, "browser": self.browser_address(), "pid": process.pid} if process else {}
        return {"server": "private", "running": bool(process), **running, "home": str(self.folder.parent)}

    def locked(self) -> AbstractContextManager[None]:
        """Keep other commands from starting the server or changing its folder."""
        from kgembed.support.files import locked

        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return locked(self.folder / "start.lock", "another command to start the database")

    def start(self, answers: Callable[[], bool]) -> None:
        """Return once the server runs, having set it up, upgraded it or started it if need be.

        Args:
            answers: Tells whether the database answers a query.

        Raises:
            KgembedError: Neo4j cannot be downloaded, or does not start.
        """
        with self.locked():
            if self.is_in_service() and (process := self.process()) and self._comes_up(process, answers):
                return
            self.halt()
            self.set_up()
            if self.data.needs_upgrade():
                self._upgrade(answers)
            with progress(f"Starting Neo4j {jars.VERSION}"):
                self._run(self.data.current, answers)

    def stop(self) -> bool:
        """Stop the server, and return whether it was running."""
        if self.process() is None:
            return False
        with self.locked():
            self.halt()
            find_java().make_class_cache(self.folder)
        return True

    def halt(self) -> None:
        """End the server's process, if there is one. The caller holds the lock."""
        if process := self.process():
            processes.end(process, self.folder)

    def set_up(self) -> None:
        """Download Neo4j, and make the folders and the password. The caller holds the lock, and no server runs."""
        from kgembed.support.files import replacing

        jars.download()
        browser.install()
        # Without `web`, even an empty one, Neo4j serves no Browser.
        for name in ("conf", "import", "logs", "plugins", "run", "web"):
            (self.folder / name).mkdir(exist_ok=True)
        self.data.tidy()
        if not self.data.has_databases() and not (self.folder / "password").exists():
            with replacing(self.folder / "password", 0o600) as file:
                file.write(f"{secrets.token_hex(16)}\n".encode())
        password = self.password()
        if not self.data.has_databases():
            self.data.create(USERNAME, password)

    def configure(self, data_folder: Path) -> None:
        """Write neo4j.conf anew, with ports that are free now."""
        from kgembed.support.files import replacing

        ports = configuration.free_ports(self.ports())
        settings = configuration.settings(ports, data_folder.name)
        with replacing(self.folder / "conf" / "neo4j.conf") as file:
            file.write("".join(f"{name}={value}\n" for name, value in settings.items()).encode())
        with replacing(self.folder / "run" / "ports.json") as file:
            file.write(json.dumps(ports).encode())

    def _upgrade(self, answers: Callable[[], bool]) -> None:
        """Let this Neo4j open a copy of the databases, since no older one can read them afterwards."""
        with progress(f"Upgrading the database to Neo4j {jars.VERSION}"):
            self.data.copy_to_staging()
            try:
                self._run(self.data.staging, answers)
            except KgembedError as error:
                raise KgembedError(f"the upgrade failed, and the database is as it was: {error}") from error
            finally:
                self.halt()
            self.data.adopt_staging()

    def _run(self, data_folder: Path, answers: Callable[[], bool]) -> None:
        # Another program can take a port between our look at it and the server's binding it.
        for _ in range(3):
            self.configure(data_folder)
            if self._comes_up(self._launch(), answers):
                return
            if "Address already in use" not in self._console():
                break
        raise KgembedError(f"Neo4j stopped while starting; see {self.folder / 'logs' / _LOG}")

    def _launch(self) -> psutil.Process:
        java = find_java()
        classes = java.use_class_cache() or java.record_classes(self.folder)
        places = (f"--home-dir={self.folder}", f"--config-dir={self.folder / 'conf'}")
        arguments = [*configuration.heap_flags(), *classes, processes.MAIN_CLASS, *places, "--console-mode"]
        child = java.run(self.folder, arguments, _LOG)
        child.returncode = 0  # it is meant to outlive us, which Popen would warn about
        return psutil.Process(child.pid)

    def _console(self) -> str:
        return (self.folder / "logs" / _LOG).read_text(encoding="utf-8", errors="replace")

    def _comes_up(self, process: psutil.Process, answers: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + _START_SECONDS
        while processes.is_alive(process):
            # Until this line, whatever listens on the port may be someone else's server.
            if "Started." in self._console() and answers():
                return True
            if time.monotonic() > deadline:
                raise KgembedError(f"Neo4j did not answer in {_START_SECONDS} s; see {self.folder / 'logs'}")
            time.sleep(0.1)
        return False
