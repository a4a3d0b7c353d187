"""A user's own graph of several labels: training, asking, updating and replacing its model."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import kgembed
from kgembed import KgembedError

SHOP = """
// Three departments; a customer buys in one. A product's id may be a customer's too.
CREATE CONSTRAINT shop_product IF NOT EXISTS FOR (p:Product) REQUIRE p.id IS UNIQUE;
UNWIND range(0, 29) AS i
WITH i, ['garden', 'kitchen', 'music'][i % 3] AS department
CREATE (:Product {id: i, productName: 'Item; ' + i, department: department, price: i % 3 * 10.0,
                  about: 'for the ' + department + ' w' + i});
/* it's a comment; with a semicolon */
UNWIND range(0, 59) AS i
CREATE (c:Customer {id: i, name: "Buyer " + i})
WITH c, i MATCH (p:Product) WHERE p.id % 3 = i % 3 AND (p.id * p.id + i * i / 3 + p.id * i) % 5 < 3
CREATE (c)-[:BOUGHT]->(p);
MATCH (n:Product|Customer) RETURN count(n) AS nodes
"""
OPTIONS = {"label": "Product,Customer", "key": "Customer.id", "text": "about", "name": "shop", "dim": 16}


@pytest.fixture
def shop(db, tmp_path):
    (tmp_path / "shop.cypher").write_text(SHOP)
    assert db.query(file=tmp_path / "shop.cypher", write=True) == [{"nodes": 90}]
    return db


def stored(db):
    rows = db.query("MATCH (n:Product|Customer) WHERE n.shop IS NOT NULL RETURN labels(n)[0] + ':' + n.id AS k, n.shop")
    return {row["k"]: row["n.shop"] for row in rows}


def test_a_script_with_a_mistake_runs_nothing(db, tmp_path):
    script = tmp_path / "script.cypher"
    script.write_text("CREATE (:Visit);\n\nCREATE (:Visit;\n")
    with pytest.raises(KgembedError, match=r"line 3 failed, and nothing was run"):
        db.query(file=script, write=True)
    script.write_text("RETURN 1;\nCREATE (:Visit)")
    with pytest.raises(KgembedError, match=r"line 2 .* read-only"):
        db.query(file=script)
    assert db.query("MATCH (v:Visit) RETURN v") == []


def test_several_labels_share_a_model(shop, cli):
    cli("train", "--label", "Product,Customer", "--key", "Customer.id", "--text", "about", "--features", "price",
        "--name", "shop", "--dim", 16)  # fmt: skip
    indexes = shop.query("SHOW VECTOR INDEXES YIELD name, labelsOrTypes AS labels RETURN name, labels ORDER BY name")
    assert indexes == [{"name": f"shop_{label}", "labels": [label]} for label in ("Customer", "Product")]
    model = kgembed.load_model("shop")
    assert stored(shop) == {key: model.vectors[key].tolist() for key in model.keys}

    rows = cli.json("neighbours", "item; 4", "-k", 9)
    assert {(row["label"], row["name"]) for row in rows} == {
        ("Product", f"Item; {i}") for i in range(1, 30, 3) if i != 4
    }
    buyers = shop.neighbours("Product:4", k=40, to_label="customer")
    assert len(buyers) == 40
    assert {int(row["word"]) % 3 for row in buyers[:10]} == {1}
    assert "Buyer" in shop.explain("Product:4", "Product:7")["paths"][0]["path"]
    with pytest.raises(KgembedError, match=r"Product:4 \(Item; 4\) or Customer:4"):
        shop.neighbours("4")
    with pytest.raises(KgembedError, match="did you mean Buyer 12"):
        shop.neighbours("Buyr 12")

    scores = {score.metric: score.value for score in shop.evaluate_nodes("shop", "department")}
    assert scores["accuracy"] == 1 > scores["accuracy_random"]
    with pytest.raises(KgembedError, match="trained on price"):
        shop.evaluate_nodes("shop", "price")
    shop.remove_model("shop")
    assert (stored(shop), shop.query("SHOW VECTOR INDEXES")) == ({}, [])


def test_mistakes_are_named(shop):
    for options, message in [
        ({"label": "product"}, "did you mean Product"),
        ({"label": "Customer", "key": None, "text": None}, r"no uniqueness constraint.*Customer\.id"),
        ({"key": "Customer.nmae"}, "did you mean name"),
        ({"key": "Product.department,Customer.id"}, "several :Product nodes have department"),
        ({"text": "abuot"}, "did you mean about"),
        ({"features": "about"}, "does not hold only numbers"),
        ({"relations": "BUOGHT"}, "did you mean BOUGHT"),
    ]:
        with pytest.raises(KgembedError, match=message):
            shop.train(**OPTIONS | options)
    assert shop.models() == []


def test_a_query_may_return_nodes(shop):
    query = "MATCH (c:Customer)-[r]->(p) RETURN c AS head, r AS relation, p AS tail"
    by_query = shop.export_cypher(query, key="Customer.id", text="about")
    by_labels = shop.export_labels(label="Customer,Product", key="id", text="about")
    assert by_query.content_checksum == by_labels.content_checksum
    shop.train("mf", by_query, name="shop", dim=8)
    shop.query("MATCH (p:Product {id: 4}) CREATE (:Customer {id: 99})-[:BOUGHT]->(p)", write=True)
    assert shop.update("shop")["new"] == 1
    assert int(shop.neighbours("Customer:99")[0]["word"]) % 3 == 1


def test_a_node_with_two_labels_is_one_node(shop):
    shop.query("MATCH (c:Customer) WHERE c.id < 6 SET c:Member", write=True)
    model = shop.train(**OPTIONS | {"label": "Product,Customer,Member", "key": "id"})
    assert len(model.keys) == 90
    assert {row["word"] for row in shop.neighbours("Customer:0", k=5)} == set("12345")
    assert len(shop.neighbours("Customer:0", k=59, to_label="Customer")) == 59
    shop.query("MATCH (c:Customer {id: 9}) SET c:Member", write=True)
    shop.update("shop")
    assert len(stored(shop)) == 90
    assert "9" in {row["word"] for row in shop.neighbours("Member:0")}


def test_an_update_touches_only_what_changed(shop, cli):
    shop.train(**OPTIONS)
    before = stored(shop)
    assert [field for field, value in shop.update("shop").items() if value] == ["name"]
    for change in (
        "MATCH (p:Product) WHERE p.id IN [2, 5] MERGE (c:Customer {id: 100}) CREATE (c)-[:BOUGHT]->(p)",
        "CREATE (:Product {id: 101, about: 'kitchen'}), (:Customer {id: 102})",
        "MATCH (p:Product {id: 0}) SET p.about = 'music'",
        "MATCH (c:Customer {id: 7}) DETACH DELETE c",
        "MATCH (c:Customer {id: 8}) SET c.id = 108",
    ):
        shop.query(change, write=True)
    assert shop.models()[0]["state"] == "outdated"
    with pytest.raises(KgembedError, match=r"db\.update"):
        shop.neighbours("Customer:100")

    (result,) = cli.json("update", "shop")
    assert [result[count] for count in ("new", "changed", "removed", "unplaced")] == [3, 1, 2, 1]
    after, model = stored(shop), kgembed.load_model("shop")
    assert after == {key: model.vectors[key].tolist() for key in model.keys}
    moved = {key for key in after if after[key] != before.get(key)}
    assert moved == {"Customer:100", "Customer:108", "Product:101", "Product:0"}
    assert int(shop.neighbours("Customer:100", to_label="Product")[0]["word"]) % 3 == 2
    assert int(shop.neighbours("Product:101")[0]["word"]) % 3 == 1
    assert shop.models()[0]["state"] == "complete"

    shop.query("MATCH (c:Customer)-[r]->() WHERE c.id < 20 DELETE r", write=True)
    assert shop.update("shop")["retrain"]
    assert "Customer:3" not in stored(shop)
    shop.query("MATCH (p:Product {id: 2}) CREATE (:Customer {id: 200, shop: 'mine'})-[:BOUGHT]->(p)", write=True)
    with pytest.raises(KgembedError, match="a value of your own"):
        shop.update("shop")


@contextmanager
def polling(vector):
    """Another client, which asks the index and kgembed for as long as the block runs."""
    answers, stop = [], threading.Event()
    search = "CALL db.index.vector.queryNodes('shop_Customer', 10, $v) YIELD node RETURN node.id % 3 AS department"

    def poll():
        with kgembed.connect() as client:
            while not stop.is_set():
                try:
                    rows = client.connection.driver.execute_query(search, v=vector).records
                    own = client.neighbours("Customer:1", "shop")
                    answers.append(([row["department"] for row in rows], [int(row["word"]) % 3 for row in own]))
                except Exception as error:
                    answers.append(error)

    thread = threading.Thread(target=poll)
    thread.start()
    try:
        yield answers
    finally:
        stop.set()
        thread.join()


def test_a_polling_client_is_never_disturbed(shop, monkeypatch):
    old = shop.train(**OPTIONS)
    monkeypatch.setattr("kgembed.db.vector_writes._VALUES_PER_BATCH", 16 * 10)
    with polling(old.vectors["Customer:1"].tolist()) as answers:
        shop.query("MATCH (p:Product {id: 4}) CREATE (:Customer {id: 100})-[:BOUGHT]->(p)", write=True)
        shop.update("shop")
        new = shop.train(**OPTIONS, seed=1, replace=True)
        shop.train("mf", **OPTIONS, replace=True)
    assert len(answers) > 3
    assert [answer for answer in answers if answer != ([1] * 10, [1] * 10)] == []
    assert np.mean(np.sum(old.vectors.matrix * new.vectors[old.keys], axis=1)) > 0.95

    with polling(old.vectors["Customer:1"].tolist()) as answers:
        unlike = shop.train("random", **OPTIONS, replace=True)
    assert {(len(index), len(own)) for index, own in answers} == {(10, 10)}
    assert stored(shop) == {key: unlike.vectors[key].tolist() for key in unlike.keys}


@pytest.mark.parametrize(
    ("command", "point"),
    [("update", "saving"), ("update", "write_back/write_vectors"), ("train", "write_back/write_vectors")],
)
def test_a_kill_leaves_a_model_that_answers(shop, cli, command, point):
    shop.train(**OPTIONS)
    shop.query(
        "MATCH (p:Product {id: 4}) UNWIND [100, 103] AS id CREATE (:Customer {id: id})-[:BOUGHT]->(p)", write=True
    )
    arguments = ["update", "shop"]
    if command == "train":
        arguments = ["train", "--replace", *(f"--{name}={value}" for name, value in OPTIONS.items())]
    sabotage = [sys.executable, Path(__file__).with_name("sabotage.py"), "command", point, *arguments]
    assert subprocess.run(sabotage, capture_output=True).returncode == -9

    assert [int(row["word"]) % 3 for row in shop.neighbours("Customer:1")] == [1] * 10
    assert "old and new vectors" in shop.models()[0]["reason"]
    cli(*arguments)
    model = kgembed.load_model("shop")
    assert (len(model.keys), shop.models()[0]["state"]) == (92, "complete")
    assert stored(shop) == {key: model.vectors[key].tolist() for key in model.keys}
