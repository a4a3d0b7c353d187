"""A small study of the made-up wordnet."""

PAIRS = (
    "dog\tpuppy\t9\ncat\tanimal\t7\nhappy\tglad\t9.5\ndog\tsad\t1\ngoose\tfood\t3\nbark\tutter\t6\nperson\tbark\t0\n"
)
STUDY = """
title = "Small"
seeds = [0, 1]

[graphs]
all = { source = "wordnet" }

[models]
mf = { method = "mf", graph = "all", preset = "thesis", settings = { dim = 4, decay = 0.5 } }
rw = { method = "rw", graph = "all", settings = { dim = 8, walks = 2000 } }

[evaluations]
pairs = { task = "similarity", data = ["pairs.tsv"] }

[columns]
rho = { evaluation = "pairs", dataset = "pairs", metric = "spearman" }

[[tables]]
title = "Similarity"
columns = ["rho"]
rows = { mf = [49.9], rw = [] }
"""


def write_study(folder, text=STUDY):
    (folder / "pairs.tsv").write_text(PAIRS)
    (folder / "study.toml").write_text(text, encoding="utf-8")
    return folder / "study.toml"


def scores(results):
    return {(row["model"], row["seed"], row["dataset"], row["metric"]): row["value"] for row in results.rows}


def finished(output):
    """When each finished cell was written."""
    return {file.stem: file.stat().st_mtime_ns for file in (output / "cells").glob("*.json")}
