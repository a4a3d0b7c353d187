"""Run the database tests on a throw-away server of another Neo4j release, reached as a user's own.

Usage: python -m tools.try_neo4j VERSION [PYTEST_OPTION...]. Releases after 5.26 need Java 21 or later.
"""

import os
import subprocess
import sys

from tools.maven import throw_away_server

TESTS = ("faults", "holdout", "links", "models", "own_server", "released", "sources", "thesaurus_database")


def main(version: str, *options: str) -> int:
    with throw_away_server(version) as (port, password):
        own = {"KGEMBED_TEST_PORT": str(port), "KGEMBED_TEST_PASSWORD": password}
        files = [f"tests/test_{name}.py" for name in TESTS]
        return subprocess.run([sys.executable, "-m", "pytest", *files, *options], env=os.environ | own).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
