"""Run the database tests on a throw-away server, reached as a user's own.

Usage: python -m tools.try_neo4j oldest|newest|VERSION [PYTEST_OPTION...]

`oldest` is the 5.26 that the last release ran. `newest` is today's, with Cypher 25 as its default language, as in
Neo4j's own distributions. Any other version is fetched with Maven.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import kgembed
from kgembed.db.server import Server
from tools import released
from tools.maven import throw_away_server

TESTS = ("tests/db",)


@contextmanager
def server_in_a_new_home(end: str):
    """Its port and its password."""
    with TemporaryDirectory() as home:
        server = Server(Path(home, "neo4j").resolve())
        try:
            if end == "oldest":
                released.run(Path(home), "db", "start")
            else:
                os.environ["KGEMBED_HOME"] = home
                with kgembed.connect(private=True) as db:
                    db.query("CYPHER 25 ALTER DATABASE neo4j SET DEFAULT LANGUAGE CYPHER 25", write=True)
            yield server.ports()["bolt"], server.password()
        finally:
            server.stop()


def main(version: str, *options: str) -> int:
    server = server_in_a_new_home(version) if version in ("oldest", "newest") else throw_away_server(version)
    with server as (port, password):
        own = {"KGEMBED_TEST_PORT": str(port), "KGEMBED_TEST_PASSWORD": password}
        return subprocess.run([sys.executable, "-m", "pytest", *TESTS, *options], env=os.environ | own).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
