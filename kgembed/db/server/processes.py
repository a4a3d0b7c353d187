"""Finding and ending the process of a home's server."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from kgembed.errors import KgembedError

MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
ADMIN_TOOL = "org.neo4j.cli.AdminTool"
# Neo4j 5's server may still run, and so may the importer of a command that was killed.
_MAIN_CLASSES = {MAIN_CLASS, "org.neo4j.server.CommunityEntryPoint", ADMIN_TOOL}
_STOP_SECONDS = 180


def find(home: Path) -> psutil.Process | None:
    """Return the server that works in this folder.

    No pid file is trusted, as it could go stale or name a stranger. A working directory follows a renamed folder.
    """
    for process in psutil.process_iter(["name"]):
        with suppress(psutil.Error, OSError):
            is_neo4j = process.info["name"].startswith("java") and _MAIN_CLASSES & set(process.cmdline())
            if is_neo4j and _works_in(process, home):
                return process
    return None


def _works_in(process: psutil.Process, home: Path) -> bool:
    try:
        return home.samefile(process.cwd())
    except psutil.AccessDenied:  # as from inside a sandbox, where the command line can still be read
        return not was_moved(process, home)


def was_moved(process: psutil.Process, home: Path) -> bool:
    """Return whether the server was started while its folder had another path."""
    with suppress(psutil.Error, OSError, StopIteration):
        started_in = next(part for part in process.cmdline() if part.startswith("--home-dir="))
        return not home.samefile(started_in.removeprefix("--home-dir="))
    return True


def end(process: psutil.Process, home: Path) -> None:
    """Stop a server and wait for it.

    A moved one is killed, since it would shut down into paths that are no longer its own. All that it has committed
    is in its transaction log, which the next start replays.
    """
    with suppress(psutil.NoSuchProcess):
        if was_moved(process, home):
            process.kill()
        else:
            process.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    while is_alive(process):
        if time.monotonic() > deadline:
            raise KgembedError(f"Neo4j (pid {process.pid}) is still shutting down; try again shortly")
        time.sleep(0.05)


def is_alive(process: psutil.Process) -> bool:
    """Return whether the process still runs."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
