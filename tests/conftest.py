"""One real, private Neo4j serves the whole run. The user's own server and home are never touched."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import mini_wordnet
import pytest
from graph_fixtures import mini_graph  # noqa: F401
from hypothesis import settings
from hypothesis.internal.conjecture import providers
from selenium import webdriver

import kgembed
from kgembed import store
from kgembed.db.server import Server

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
# The throw-away server of tools/try_neo4j.py.
OTHER_PORT = os.environ.get("KGEMBED_TEST_PORT")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Hypothesis mixes in constants from whichever modules a worker has imported, which would make its examples vary.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home") / "chez André"
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("KGEMBED_HOME", str(folder))
        # Java's optimising compiler would take most of the time, and tiny graphs gain nothing from it.
        patch.setenv("JAVA_TOOL_OPTIONS", f"{os.environ.get('JAVA_TOOL_OPTIONS', '')} -XX:TieredStopAtLevel=1")
        if OTHER_PORT:
            patch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{OTHER_PORT}")
            patch.setenv("NEO4J_PASSWORD", os.environ["KGEMBED_TEST_PASSWORD"])
            with kgembed.connect() as database:
                database.init()
        yield folder
        Server.private().stop()


def pytest_runtest_setup(item):
    if OTHER_PORT and item.get_closest_marker("private_server"):
        pytest.skip("is about the private server")


@pytest.fixture
def password(db):
    return db.server.password() if db.server else os.environ["NEO4J_PASSWORD"]


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets."""
    if not os.environ.get("KGEMBED_DATA"):
        pytest.skip("KGEMBED_DATA is not set")
    return Path(os.environ["KGEMBED_DATA"])


@pytest.fixture(scope="session")
def mini_folder(tmp_path_factory):
    return mini_wordnet.write(tmp_path_factory.mktemp("mini"))


@pytest.fixture
def own_data(tmp_path, monkeypatch, mini_folder):
    """KGEMBED_DATA with the made-up wordnet in WordNet's place, and an empty cache."""
    folder = tmp_path / "data"
    (folder / "wordnet").mkdir(parents=True)
    with tarfile.open(folder / "wordnet" / "wordnet-3.0.tar.xz", "w:xz") as archive:
        archive.add(mini_folder, "wordnet")
    monkeypatch.setenv("KGEMBED_DATA", str(folder))
    monkeypatch.setenv("KGEMBED_CACHE", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def db(home):
    """An empty database, and no saved model."""
    with kgembed.connect() as database:
        for kind, others in (("CONSTRAINT", "name, type"), ("INDEX", "name, type WHERE type <> 'LOOKUP'")):
            for row in database.query(f"SHOW {kind} YIELD {others}"):
                if not row["name"].startswith("kgembed_"):
                    database.query(f"DROP {kind} `{row['name']}`", write=True)
        database.query("MATCH (n) WHERE NOT n:KgembedStore DETACH DELETE n", write=True)
        for name in store.saved_names():
            store.model_path(name).unlink()
        yield database


@pytest.fixture
def mini(db, mini_folder):
    """The database with the made-up wordnet in it, as the source `wordnet`."""
    db.ingest("wordnet", mini_folder)
    return db


class Cli:
    """The installed command, in a process of its own."""

    def start(self, *arguments, env=None):
        command = [sys.executable, "-m", "kgembed", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=os.environ | (env or {}), text=True, **pipes)

    def __call__(self, *arguments, env=None):
        """What a command that must succeed prints."""
        process = self.start(*arguments, env=env)
        out, err = process.communicate()
        assert process.returncode == 0, err
        return out

    def json(self, *arguments, env=None):
        return json.loads(self(*arguments, "--json", env=env))

    def error(self, *arguments, env=None):
        """The one-line message of a command that must fail."""
        process = self.start(*arguments, env=env)
        _, err = process.communicate()
        assert process.returncode != 0
        assert "Traceback" not in err, err
        assert err.splitlines()[-1].startswith("Error: ")
        return err.splitlines()[-1]


@pytest.fixture(scope="session")
def cli():
    return Cli()


@pytest.fixture
def chromium():
    programs = shutil.which("chromium"), shutil.which("chromedriver")
    if not all(programs):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
    for flag in [*QUIET.split(), "--disable-component-update", "--window-size=1300,1000", only_loopback, *as_root]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        yield driver
