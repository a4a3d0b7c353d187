"""What a released kgembed stored still opens whole. `released/format1` was made by 0.1.0 from made-up data."""

import json
import shutil
from pathlib import Path

import pytest

import kgembed
from kgembed import store
from kgembed.db import indexes

FOLDER = Path(__file__).parents[1] / "released" / "format1"
RESTORE = """
UNWIND $nodes AS node CREATE (n:$(node.label)) SET n = node.properties
WITH collect(n) AS made, collect(node.id) AS ids
UNWIND $links AS link
WITH link, [i IN range(0, size(ids) - 1) WHERE ids[i] = link.head | made[i]][0] AS head,
           [i IN range(0, size(ids) - 1) WHERE ids[i] = link.tail | made[i]][0] AS tail
CREATE (head)-[r:$(link.type)]->(tail) SET r = link.properties
"""


def test_a_database_and_models_of_format_1(db, mini_folder):
    released = json.loads((FOLDER / "database.json").read_text())
    db.query(RESTORE, {"nodes": released["nodes"], "links": released["links"]}, write=True)
    for statement in released["indexes"]:
        db.query(statement, write=True)
        indexes.wait_for(db.connection, statement.split("`")[1])
    store.model_path("any").parent.mkdir(parents=True, exist_ok=True)
    for file in FOLDER.glob("*.npz"):
        shutil.copy(file, store.model_path(file.stem))

    assert {name: db.export(name).checksum for name in released["checksums"]} == released["checksums"]
    assert kgembed.predict("a", "r", "links", 3) == [pytest.approx(row, abs=1e-5) for row in released["prediction"]]
    # The same files and settings are known for what they are, and need no --replace.
    db.ingest("wordnet", mini_folder)
    db.train("fuse", dim=4)
    assert store.model_path("fuse").read_bytes() == (FOLDER / "fuse.npz").read_bytes()
    for rewrite in (False, True):
        for word, model, nearest in released["neighbours"]:
            if rewrite:
                db.remove_model(model)
                db.write(kgembed.load_model(FOLDER / f"{model}.npz"))
            assert [row["word"] for row in db.neighbours(word, model, 2)] == nearest
