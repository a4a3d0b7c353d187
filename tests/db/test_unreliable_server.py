"""Dropped connections, deadlocks, a lost lock, other writers, and servers that allow little."""

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from flaky_proxy import FlakyProxy

import kgembed
from kgembed import KgembedError, store
from kgembed.db import catalogue, connection, failures, vector_writes
from kgembed.db.connection import Connection
from kgembed.db.private_connection import PrivateConnection
from kgembed.db.server import Server
from kgembed.workflows.database import Database

NODES = "MATCH (n:Word|Lemma|Synset|Entity) RETURN labels(n), n.name, n.source, n.random"
LINKS = "MATCH (a)-[r]->(b) RETURN a.name, type(r), b.name"


def data(db):
    with db.connection.session(write=False) as session:
        return sorted(map(str, session.run(NODES).values() + session.run(LINKS).values()))


def after_first(monkeypatch, query, action):
    """Run the action once, as soon as this query has been committed."""
    write, pending = Connection.write_together, [action]

    def hooked(self, statements):
        rows = write(self, statements)
        if pending and query in [statement.name for statement in statements()]:
            pending.pop()()
        return rows

    monkeypatch.setattr(Connection, "write_together", hooked)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(connection, "BATCH_ROWS", 8)
    monkeypatch.setattr(vector_writes, "_VALUES_PER_BATCH", 20)


@pytest.fixture
def proxy(db):
    flaky = FlakyProxy(urlsplit(db.connection.uri).port)
    yield flaky
    flaky.close()


@pytest.fixture
def remote(proxy, password):
    with Database(Connection(proxy.uri, "neo4j", password, None)) as database:
        yield database


@pytest.fixture
def chain(tmp_path):
    (tmp_path / "chain.csv").write_text("head,relation,tail\na,r,b\nb,r,c\n")
    return tmp_path / "chain.csv"


@pytest.mark.parametrize("fault", ["answer lost", "commit lost", "all dropped"])
def test_dropped_connections_duplicate_nothing(mini, proxy, remote, mini_folder, small_batches, fault):
    mini.train("random", dim=4)
    unbroken = data(mini)
    proxy.fault, proxy.period = fault, 4
    remote.remove_model("random")
    remote.remove_source("wordnet")
    assert data(mini) == []
    remote.ingest("wordnet", mini_folder)
    remote.write(kgembed.train(mini.export(), "random", dim=4))
    assert data(mini) == unbroken
    assert proxy.faults > 5


def test_a_deadlock_is_tried_again(db, chain, monkeypatch):
    """The user locks a node, and then those that kgembed holds while it waits. The one with fewer locks is ended."""
    seen, is_passing = [], failures.is_passing
    monkeypatch.setattr(failures, "is_passing", lambda error: seen.append(error.code) or is_passing(error))
    holds_one = threading.Event()

    def users_transaction(name):
        with db.connection.session(write=True) as session, session.begin_transaction() as transaction:
            transaction.run("MATCH (n:Other|Entity) WHERE n:Other OR n.name = $n SET n.mine = 1", n=name).consume()
            holds_one.set()
            # A transaction that waits for a lock while it commits is listed as closing.
            waiting = "SHOW TRANSACTIONS YIELD status WHERE status =~ 'Blocked.*|Closing'"
            for _ in range(2):
                time.sleep(0.3)
                while not db.connection.driver.execute_query(waiting).records:
                    time.sleep(0.05)
            transaction.run("MATCH (n:Entity) SET n.mine = 1").consume()

    db.query("UNWIND range(1, 100) AS i CREATE (:Other)", write=True)

    def deadlocks(name):
        user = []
        holds_one.clear()
        with ThreadPoolExecutor(1) as pool:

            def start_user():
                user.append(pool.submit(users_transaction, name))
                holds_one.wait()

            after_first(monkeypatch, "ingest/entities", start_user)
            db.ingest("triples", chain, name="t")
            user[0].result()
        assert db.query("MATCH (:Entity)-[r]->() RETURN count(r) AS links") == [{"links": 2}]
        db.remove_source("t", discard_additions=True)
        return "Neo.TransientError.Transaction.DeadlockDetected" in seen

    # kgembed holds nothing yet while it waits for its first node, and reused ids decide which one that is.
    assert any(map(deadlocks, "cbacba"))


def test_writing_stops_when_the_lock_is_ended(db, chain, monkeypatch):
    def end_the_lock():
        driver = db.connection.driver
        marked = "SHOW TRANSACTIONS YIELD transactionId, metaData WHERE metaData.kgembed IS NOT NULL"
        for row in driver.execute_query(marked).records:
            driver.execute_query("TERMINATE TRANSACTIONS $id", id=row["transactionId"])

    after_first(monkeypatch, "ingest/entities", end_the_lock)
    with pytest.raises(KgembedError, match="write lock was lost"):
        db.ingest("triples", chain, name="t")
    assert (db.sources()[0]["state"], len(data(db))) == ("loading", 3)
    assert db.ingest("triples", chain, name="t")["state"] == "complete"


def test_a_writer_that_was_overtaken_writes_no_more(db, proxy, remote, chain, monkeypatch):
    after_first(monkeypatch, "ingest/entities", lambda: (proxy.drop_all(), db.ingest("triples", chain, name="t")))
    with pytest.raises(KgembedError, match="write lock was lost"):
        remote.ingest("triples", chain, name="t")
    assert (db.sources()[0]["state"], len(data(db))) == ("complete", 5)


def test_a_node_that_is_no_longer_the_one_meant_gets_nothing(db, chain, monkeypatch):
    """To a query that finds nodes by id, a changed key is the same as an id that was reused."""

    def rename():
        db.query("MATCH (n:Entity {name: 'c'}) SET n.name = 'other'", write=True)

    after_first(monkeypatch, "ingest/entities", rename)
    with pytest.raises(KgembedError, match="deleted or changed nodes"):
        db.ingest("triples", chain, name="t")
    db.ingest("triples", chain, name="t")
    after_first(monkeypatch, "write_back/record_model", rename)
    with pytest.raises(KgembedError, match="deleted or changed nodes"):
        db.train("random", "t", dim=2, name="random")
    assert "[['Entity'], 'other', 't', None]" in data(db)


def test_threads_that_share_a_connection_take_turns(db, mini_folder, small_batches):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: db.ingest("wordnet", mini_folder, name=name), "abab"))
    together = data(db)
    for name in "ab":
        db.remove_source(name)
    for name in "ab":
        db.ingest("wordnet", mini_folder, name=name)
    assert data(db) == together


@pytest.mark.parametrize("step", ["record_model", "remove_vectors", "write_vectors", "write_uses"])
def test_an_interrupted_replacement_keeps_its_record_and_resumes_without_training(mini, monkeypatch, step):
    def interrupt():
        raise KeyboardInterrupt

    mini.train("random", dim=3, seed=1)
    after_first(monkeypatch, f"write_back/{step}", interrupt)
    with pytest.raises(KeyboardInterrupt):
        mini.train("random", dim=4, seed=2, replace=True)
    record = catalogue.models(mini.connection)["random"]
    assert (record["state"], record["replacing"]) == ("writing", True)
    saved_at = store.model_path("random").stat().st_mtime_ns
    new = mini.train("random", dim=4, seed=2, replace=True)
    assert store.model_path("random").stat().st_mtime_ns == saved_at
    written = mini.query("MATCH (w:Word) WHERE w.random IS NOT NULL RETURN w.random AS vector ORDER BY w.name")
    assert [row["vector"] for row in written] == new.vectors.matrix.tolist()


@contextmanager
def server_with(setting, folder, monkeypatch):
    """A server of its own, with one more line in its configuration, reached as a user's."""

    class Configured(subprocess.Popen):
        def __init__(self, command, **options):
            if "--console-mode" in command:
                with Path(server.folder, "conf", "neo4j.conf").open("a") as file:
                    file.write(f"{setting}\n")
            super().__init__(command, **options)

    server = Server(folder / "neo4j")
    try:
        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "Popen", Configured)
            with Database(PrivateConnection(server)) as database:
                database.init()
        with Database(Connection(server.uri, "neo4j", server.password(), None)) as database:
            yield database
    finally:
        server.stop()


@pytest.mark.private_server
def test_little_memory_and_then_no_right_to_write(tmp_path, monkeypatch, chain):
    pairs = "".join(f"n{n},r,n{(7 * n + 1) % 12_000}\n" for n in range(12_000))
    (tmp_path / "big.csv").write_text(f"head,relation,tail\n{pairs}")
    refusals, is_too_large = [], failures.is_too_large
    monkeypatch.setattr(failures, "is_too_large", lambda error: refusals.append(error) or is_too_large(error))
    with server_with("db.memory.transaction.max=4m", tmp_path, monkeypatch) as db:
        db.ingest("triples", tmp_path / "big.csv", name="big")
        db.ingest("triples", tmp_path / "big.csv", name="big", replace=True)
        model = db.train("random", "big", dim=64, name="big")
        counts = "MATCH (e:Entity)-[r]->() RETURN count(r) AS links, count(e.big) AS vectors"
        assert db.query(counts) == [{"links": 12_000, "vectors": len(model.keys)}]
        db.remove_model("big")
        db.remove_source("big")
        assert refusals and data(db) == []
        db.ingest("triples", chain, name="t")

    with server_with("server.databases.read_only=neo4j", tmp_path, monkeypatch) as db:
        with pytest.raises(KgembedError, match="nothing was started"):
            db.train("random", "t", dim=2, name="refused")
        assert "refused" not in store.saved_names()
        with pytest.raises(KgembedError, match="nothing was started"):
            db.ingest("triples", chain, name="other")
