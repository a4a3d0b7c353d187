"""Kills, a full disk, damage and races. What was stored stays, nothing half-made answers, and a second try works."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import kgembed
from kgembed import KgembedError, store

TRAIN = ("train", "random", "--dim", "4", "--name", "new")
# A command, the points at which it is killed, and those at which the server is.
WORK = {
    "ingest": (
        ("ingest", "wordnet", "FOLDER", "--name", "new"),
        ("ingest/record_source", "ingest/synsets", "ingest/links", "ingest/lemmas", "ingest/forms"),
        ("ingest/lemmas",),
    ),
    "train": (
        TRAIN,
        ("training", "saving", "write_back/record_model", "write_back/write_vectors", "models/create_index"),
        ("write_back/write_vectors",),
    ),
    "remove model": (
        ("models", "remove", "new"),
        ("write_back/drop_index", "write_back/remove_vectors", "write_back/forget_model"),
        (),
    ),
    "remove source": (
        ("sources", "remove", "new"),
        ("ingest/record_source", "ingest/remove_links", "ingest/remove_nodes"),
        (),
    ),
}
KILLS = [
    pytest.param(work, victim, point, marks=[pytest.mark.private_server] if victim == "server" else [])
    for work, (_, *points) in WORK.items()
    for victim, its_points in zip(("command", "server"), points, strict=True)
    for point in its_points
]


def contents(db):
    """All that the database holds, whatever its nodes' ids, and the saved models."""
    nodes_query = "MATCH (n:!KgembedLane) RETURN n"  # a killed writer's lanes stay until the next one comes
    with db.connection.session(write=False) as session:
        nodes = [dict(row["n"]) | {"written": None, "space": None} for row in session.run(nodes_query)]
        links = session.run("MATCH (a)-[r]->(b) RETURN a.name, a.source, type(r), b.name, b.source").values()
        indexes = session.run("SHOW VECTOR INDEXES YIELD name, state").values()
    files = [file.name for file in store.model_path("any").parent.iterdir() if file.suffix != ".lock"]
    return [sorted(map(str, part)) for part in ([sorted(node.items()) for node in nodes], links, indexes, files)]


def earlier_work(db):
    synsets = db.query("MATCH (s:Synset {source: 'wordnet'}) RETURN count(s)")
    return db.export().checksum, synsets, db.neighbours("dog", "old"), store.model_path("old").read_bytes()


@pytest.fixture
def stored(mini):
    mini.train("random", dim=4, name="old", seed=7)
    return mini


@pytest.mark.parametrize(("work", "victim", "point"), KILLS)
def test_a_kill(stored, mini_folder, work, victim, point):
    is_source = work in ("ingest", "remove source")

    def add(db):
        db.ingest("wordnet", mini_folder, name="new") if is_source else db.train("random", dim=4, name="new")

    def remove(db):
        db.remove_source("new") if is_source else db.remove_model("new")

    earlier, (undo, do) = earlier_work(stored), (add, remove) if work.startswith("remove") else (remove, add)
    if do is add:
        add(stored)
    unbroken = contents(stored)
    undo(stored)

    arguments = [str(mini_folder) if argument == "FOLDER" else argument for argument in WORK[work][0]]
    sabotage = [sys.executable, Path(__file__).with_name("sabotage.py"), victim, point, *arguments]
    killed = subprocess.run(sabotage, capture_output=True, text=True)
    assert killed.returncode == (-9 if victim == "command" else 1), killed.stderr
    assert victim == "command" or killed.stderr.splitlines()[-1].startswith("Error: no answer from Neo4j")

    with kgembed.connect() as db:
        assert earlier_work(db) == earlier
        with pytest.raises(KgembedError, match=r"new is only partly|no model 'new'"):
            db.export("new") if is_source else db.neighbours("dog", "new")
        if any(record["name"] == "new" and record["state"] != "saved" for record in (*db.sources(), *db.models())):
            with pytest.raises(KgembedError, match="new is only partly"):
                db.query("MATCH (s:Synset) RETURN count(s)" if is_source else "MATCH (w:Word) RETURN w.new")
        do(db)
        assert contents(db) == unbroken


def test_a_full_disk_keeps_the_old_model(stored, home, password):
    """The models' folder is a small file system that only the commands see."""
    if subprocess.run("unshare -rm true", shell=True).returncode:
        pytest.skip("needs Linux's unshare")
    script = f"""
        cp -r "$1" "$1.copy"; mount -t tmpfs -o size=100k small "$1"; mv "$1.copy"/* "$1"; rmdir "$1.copy"
        train() {{ {shlex.quote(sys.executable)} -m kgembed train random --dim 2000 --name old --replace >&2; }}
        cksum "$1"/*.npz; train || cksum "$1"/*.npz; ls -A "$1" | grep -c partial
        {shlex.quote(sys.executable)} -m kgembed neighbours dog --model old -k 1 | tail -1
        mount -o remount,size=10m "$1"; train && echo trained
    """
    (nearest,) = stored.neighbours("dog", "old", 1)
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, "sh", home / "models"], capture_output=True, text=True)
    assert len(done.stdout.splitlines()) == 5, done.stderr
    before, after, partial_files, neighbour, retry = done.stdout.splitlines()
    assert (before, partial_files, retry) == (after, "0", "trained")
    assert neighbour.startswith(nearest["word"])
    assert "old.npz: No space left on device" in done.stderr
    assert "Traceback" not in done.stderr
    assert password not in done.stderr


def test_a_damaged_model_is_named_and_can_be_trained_again(stored, cli):
    path, neighbours = store.model_path("old"), stored.neighbours("dog", "old")
    vectors, content = kgembed.load_model("old").vectors.matrix, path.read_bytes()
    path.write_bytes(content.replace(vectors[3].tobytes(), bytes(16)))
    assert "old.npz is damaged" in cli.error("models", "write", "old")
    assert stored.neighbours("dog", "old") == neighbours
    stored.train("random", dim=4, name="old", seed=7, replace=True)
    assert (kgembed.load_model("old").vectors.matrix == vectors).all()


def at_once(cli, *commands):
    running = [cli.start(*command) for command in commands]
    return sorted((command.communicate()[1].splitlines()[-1], command.returncode)[::-1] for command in running)


def test_two_ingests_at_once(stored, cli, mini_folder, tmp_path):
    stored.ingest("wordnet", mini_folder, name="new")
    once = contents(stored)
    stored.remove_source("new")
    assert [status for status, _ in at_once(cli, *[("ingest", "wordnet", mini_folder, "--name", "new")] * 2)] == [0, 0]
    assert contents(stored) == once

    for name in "ab":
        (tmp_path / name).write_text("".join(f"{name}{n}\tr\t{name}{n + 1}\n" for n in range(3000)))
    (won, _), (lost, message) = at_once(cli, *[("ingest", "triples", tmp_path / name, "--name", "t") for name in "ab"])
    assert (won, lost, "--replace" in message) == (0, 1, True)
    graph = stored.export("t")
    assert (len(graph.edges), len({key[0] for key in graph.keys})) == (3000, 1)


def test_two_trainings_of_one_name_at_once(stored, cli):
    (won, _), (lost, message) = at_once(cli, *[(*TRAIN, "--seed", seed) for seed in (1, 2)])
    assert (won, lost, "--replace" in message) == (0, 1, True)
    assert [status for status, _ in at_once(cli, *[(*TRAIN, "--seed", seed, "--replace") for seed in (3, 4)])] == [0, 0]
    model = kgembed.load_model("new")
    written = stored.query("MATCH (w:Word) RETURN w.new AS vector ORDER BY w.name")
    assert [row["vector"] for row in written] == model.vectors.matrix.tolist()


def test_awkward_names_stay_text_in_a_model_and_its_questions(db, cli, tmp_path):
    names = ["a`}) DETACH DELETE n //", "it's", '"quoted"', "<b>&amp;", "$param", "\\u0060", "[red]x[/red]"]
    relation = "IS`]->() DELETE head //<i>\\u0060"
    rows = [("head", "relation", "tail"), *((a, relation, b) for a in names for b in names if a != b)]
    quoted = (",".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows)
    (tmp_path / "odd.csv").write_text("\n".join(quoted))
    db.ingest("triples", tmp_path / "odd.csv", name="odd")
    assert db.train("mf", db.export("odd", relations=[relation]), dim=4).keys == sorted(names)
    assert {row["word"] for row in cli.json("neighbours", names[0])} == set(names[1:])
    assert db.explain(names[1], names[2])["paths"][0]["path"].count(relation) == 1
    db.plot(names[3:], tmp_path / "map.svg")
    assert "<b>" not in (tmp_path / "map.svg").read_text()
