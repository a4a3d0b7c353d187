"""A home that the last release made, with its own code and its own Neo4j 5.26, opens whole."""

import json
import shutil
import time

import psutil
import pytest

import kgembed
from kgembed import KgembedError
from kgembed.db.server import Server
from tools import released

pytestmark = [
    pytest.mark.private_server,
    pytest.mark.timeout(1200),
    pytest.mark.skipif(not released.is_in_history(), reason="needs the repository's history"),
]

NODES = """MATCH (n) WHERE NOT n:KgembedStore
RETURN labels(n) AS labels, properties(n) AS properties, COUNT { (n)-->() } AS links ORDER BY id(n)"""
INDEXES = "SHOW INDEXES YIELD name, state, type RETURN name, state, type ORDER BY name"


def contents(ask):
    return [ask("query", NODES), ask("query", INDEXES), ask("neighbours", "dog")]


@pytest.fixture(scope="module")
def old(tmp_path_factory, mini_folder):
    """A home whose old server runs, and what that server holds."""
    home = tmp_path_factory.mktemp("released") / "home"
    try:
        released.run(home, "ingest", "wordnet", mini_folder)
        released.run(home, "train", "random", "--dim", 4)
        released.run(home, "query", "MATCH (w:Word {name: 'dog'}) CREATE (:Pet {name: 'Rex'})-[:IS]->(w)", "--write")
        yield home, contents(lambda *arguments: json.loads(released.run(home, *arguments, "--json")))
    finally:
        Server(home / "neo4j").stop()


@pytest.fixture(scope="module")
def crashed(old, tmp_path_factory):
    """The files of that home at one moment, which is what a killed server leaves."""
    home = tmp_path_factory.mktemp("crashed") / "home"
    process = Server(old[0] / "neo4j").process()
    process.suspend()
    try:
        shutil.copytree(old[0], home)
    finally:
        process.resume()
    yield home
    Server(home / "neo4j").stop()


def assert_opens_whole(home, expected, cli):
    env, password = {"KGEMBED_HOME": str(home)}, (home / "neo4j" / "password").read_text()
    nodes, indexes, neighbours = contents(lambda *arguments: cli.json(*arguments, env=env))
    assert [nodes, indexes] == expected[:2]
    assert {row["word"] for row in neighbours} == {row["word"] for row in expected[2]}
    assert cli("db", "password", env=env) == password
    assert cli.json("query", "CALL dbms.components() YIELD versions", env=env)[0]["versions"] != ["5.26.30"]
    assert [folder.name for folder in (home / "neo4j").glob("data*")] == ["data"]
    assert [model["state"] for model in cli.json("models", env=env)] == ["complete"]
    cli("train", "random", "--dim", 5, "--replace", env=env)
    assert len(cli.json("query", "MATCH (:Pet)-->(w) RETURN w.random AS vector", env=env)[0]["vector"]) == 5
    cli("db", "stop", env=env)


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_after_the_old_server_was_killed_and_then_the_upgrade(old, crashed, cli):
    server = Server(crashed / "neo4j")
    before = files_of(server.data.current)
    command = cli.start("sources", env={"KGEMBED_HOME": str(crashed)})
    log = server.folder / "logs" / "console.log"
    while not (server.process() and "Neo4j 20" in log.read_text() and "Bolt enabled" in log.read_text()):
        assert command.poll() is None, command.communicate()
        time.sleep(0.05)
    command.kill()  # its server lives on, and must not be taken for the upgraded one
    command.communicate()
    assert files_of(server.data.current) == before
    assert_opens_whole(crashed, old[1], cli)


def test_while_the_old_server_runs(old, crashed, cli):
    home, expected = old
    old_server = Server(home / "neo4j").process()
    assert cli.json("db", "status", env={"KGEMBED_HOME": str(home)})[0]["pid"] == old_server.pid
    assert_opens_whole(home, expected, cli)
    assert not old_server.is_running() or old_server.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("left", "kept"), [("data data.new", "data"), ("data.old data.new", "data.new"), ("data data.old", "data")]
)
def test_a_kill_while_folders_change_places_leaves_one_whole(tmp_path, left, kept):
    for name in left.split():
        (tmp_path / name).mkdir()
        (tmp_path / name / "was").write_text(name)
    Server(tmp_path).data.tidy()
    assert files_of(tmp_path) == {tmp_path / "data" / "was": kept.encode()}


def test_a_home_of_a_newer_release_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("KGEMBED_HOME", str(tmp_path))
    (tmp_path / "neo4j" / "data").mkdir(parents=True)
    (tmp_path / "neo4j" / "data" / "kgembed-release").write_text("2099.01.0")
    with pytest.raises(KgembedError, match="upgrade kgembed"):
        kgembed.connect()
    assert (tmp_path / "neo4j" / "data" / "kgembed-release").read_text() == "2099.01.0"
