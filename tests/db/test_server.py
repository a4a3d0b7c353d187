"""The private server's life, and downloads."""

import hashlib
import json
import os
import socket
import stat
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
from ontologies import OBO

import kgembed
from kgembed import KgembedError
from kgembed.db import bulk_import
from kgembed.db.server import Server
from kgembed.support.downloads import maven_jar
from kgembed.workflows.database import unopened_database


@pytest.mark.private_server
def test_two_commands_at_once_get_one_private_server_that_survives_a_kill(db, cli, tmp_path):
    env = {"KGEMBED_HOME": str(tmp_path / "another home")}
    server = Server((tmp_path / "another home" / "neo4j").resolve())
    assert cli.json("db", "status", env=env)[0]["running"] is False
    try:
        commands = [cli.start("query", "CREATE (:Visit)", "--write", env=env) for _ in range(2)]
        assert [(command.communicate(), command.returncode)[1] for command in commands] == [0, 0]
        running = [
            p for p in psutil.process_iter(["cmdline"]) if f"--home-dir={server.folder}" in (p.info["cmdline"] or ())
        ]
        assert [process.pid for process in running] == [cli.json("db", "status", env=env)[0]["pid"]]

        assert not set(server.ports().values()) & set(db.server.ports().values())
        listening = {c.laddr.ip for c in running[0].net_connections() if c.status == psutil.CONN_LISTEN}
        assert listening and listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
        password = cli("db", "password", env=env).strip()
        assert len(password) >= 20
        assert password != db.server.password()
        assert stat.S_IMODE((server.folder / "password").stat().st_mode) == 0o600
        assert not any(password in log.read_text(errors="replace") for log in (server.folder / "logs").iterdir())

        running[0].kill()
        psutil.wait_procs(running, timeout=3)
        (server.folder / "run" / "neo4j.pid").write_text(str(os.getpid()))  # stale, and another program's by now
        assert cli.json("db", "status", env=env)[0]["running"] is False
        cli("db", "stop", env=env)
        with socket.socket() as squatter:
            squatter.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            squatter.bind(("127.0.0.1", server.ports()["bolt"]))
            squatter.listen()
            assert cli.json("query", "MATCH (v:Visit) RETURN count(v) AS n", env=env) == [{"n": 2}]
    finally:
        cli("db", "stop", env=env)
    assert server.process() is None


@pytest.mark.private_server
def test_telemetry_is_off(db):
    rows = db.query("SHOW SETTINGS YIELD name, value WHERE name =~ '.*(telemetry|(usage_report|fleet).*enabled).*'")
    assert len(rows) >= 4
    assert {row["value"] for row in rows} == {"false"}


@pytest.mark.private_server
def test_the_importer_gives_what_cypher_does_and_a_renamed_home_keeps_it(db, tmp_path, monkeypatch):
    def contents(database):
        nodes = "MATCH (n:Entity|KgembedLedger|KgembedSource) RETURN n {.*, written: 0} AS row"
        links = "MATCH (a)-[r]->(b) RETURN [a.name, r, b.name] AS row"
        rows = [json.dumps(row, sort_keys=True) for query in (nodes, links) for row in database.query(query)]
        return sorted(rows), database.export("ontology").content_checksum

    (tmp_path / "zoo.obo").write_text(OBO.replace("name: tail", 'name: a "tail", né, \\\\n'))
    db.ingest("ontology", tmp_path / "zoo.obo")
    expected = contents(db)
    monkeypatch.setattr(bulk_import, "FEWEST_LINKS", 1)
    monkeypatch.setenv("KGEMBED_HOME", str(tmp_path / "before"))
    try:
        with unopened_database() as imported:
            imported.ingest("ontology", tmp_path / "zoo.obo")
            assert (imported.server.folder / "logs" / "import.log").exists()
            assert contents(imported) == expected
        (tmp_path / "before").rename(tmp_path / "after")
        monkeypatch.setenv("KGEMBED_HOME", str(tmp_path / "after"))
        with kgembed.connect() as moved:
            assert contents(moved) == expected
    finally:
        Server.private().stop()
    assert not (tmp_path / "before").exists()


def test_downloads_are_checked_and_mended(tmp_path, monkeypatch):
    jar = tmp_path / "mirror" / "org" / "x" / "y" / "1" / "y-1.jar"
    jar.parent.mkdir(parents=True)
    jar.write_bytes(b"good")
    checksum = hashlib.sha256(b"good").hexdigest()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("KGEMBED_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        monkeypatch.setenv("KGEMBED_CACHE", str(tmp_path / "cache"))
        cached = maven_jar("org.x:y:1", checksum, "jars")
        cached.write_bytes(b"damaged")
        assert maven_jar("org.x:y:1", checksum, "jars").read_bytes() == b"good"
        cached.unlink()
        jar.write_bytes(b"tampered")
        with pytest.raises(KgembedError, match="checksum"):
            maven_jar("org.x:y:1", checksum, "jars")
        assert not cached.exists()
        with pytest.raises(KgembedError, match="KGEMBED_MAVEN_MIRROR"):
            maven_jar("org.x:missing:1", checksum, "jars")
        mirror.shutdown()
