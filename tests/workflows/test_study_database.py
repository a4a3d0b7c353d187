"""Whole studies in local processes, on graphs from the database."""

import csv
import json
import time
from statistics import fmean, stdev

import psutil
from evaluation_fixtures import on_circle, twin_text
from selenium.webdriver.common.by import By
from study_fixtures import PAIRS, STUDY, finished, scores, write_study

import kgembed

ODD = """=1+1 <script>document.title = 'run'</script> `$x$` "&"""
MIXED = f"""
title = "<i>Mixed</i>"
corpus = "made-up.txt"

[graphs]
all = {{ source = "wordnet" }}
absent = {{ source = "swow" }}

[models]
{json.dumps(ODD)} = {{ saved = "circle" }}
small = {{ method = "random", graph = "all", settings = {{ dim = 2 }} }}
large = {{ method = "random", graph = "all", settings = {{ dim = 4 }} }}
okapi = {{ method = "thesaurus" }}
unparsed = {{ method = "thesaurus", settings = {{ weighting = "synt" }} }}
unloaded = {{ method = "mf", graph = "absent" }}
unimported = {{ saved = "glove" }}

[evaluations]
pairs = {{ task = "similarity", data = ["pairs.tsv"], differs = "made-up pairs" }}
synonyms = {{ task = "lexicon", data = ["wordnet"] }}
lost = {{ task = "similarity", data = ["lost.tsv"] }}

[columns]
rho = {{ evaluation = "pairs", dataset = "pairs", metric = "spearman" }}
precision = {{ evaluation = "synonyms", dataset = "wordnet", metric = "p@1" }}
lost = {{ evaluation = "lost", dataset = "lost", metric = "spearman" }}

[[tables]]
title = "Bars"
agreement = true
columns = ["rho", "lost"]
rows = {{ {json.dumps(ODD)} = [12.5, nan], small = [], unparsed = [], unloaded = [], unimported = [] }}

[[tables]]
title = "Lines"
against = "dim"
columns = ["rho"]
rows = {{ small = [1], large = [2] }}

[[tables]]
title = "Text"
columns = ["precision"]
rows = {{ okapi = [] }}
"""


def test_a_killed_study_continues_and_a_changed_one_runs_only_what_changed(mini, cli, tmp_path):
    study, output = write_study(tmp_path), tmp_path / "out"
    command = cli.start("study", study, "-o", output)
    while not finished(output):
        assert command.poll() is None, command.communicate()
        time.sleep(0.02)
    workers = psutil.Process(command.pid).children()
    command.kill()
    command.communicate()
    assert not [w for w in psutil.wait_procs(workers, timeout=5)[1] if w.status() != psutil.STATUS_ZOMBIE]
    early = finished(output)

    results = kgembed.study.run(study, output)
    whole = finished(output)
    assert len(early) < len(whole) == 8
    assert early.items() <= whole.items()
    direct = [kgembed.train(mini.export(), "rw", dim=8, walks=2000, seed=seed, threads=1) for seed in (0, 1)]
    expected = [kgembed.evaluate.similarity(model, tmp_path / "pairs.tsv")[0].value for model in direct]
    assert [scores(results)["rw", seed, "pairs", "spearman"] for seed in (0, 1)] == expected
    figure = results.figure("rw", "rho")
    assert (figure.value, figure.deviation) == (fmean(expected), stdev(expected))
    saved = kgembed.load_model(output / "cells" / f"{results.of('rw')[0].training.key}.npz")
    assert (saved.vectors.matrix == direct[0].vectors.matrix).all()
    first, *_ = csv.DictReader((output / "results.csv").read_text().splitlines())
    assert (first["published"], first["differs"]) == ("0.499", "decay 0.5 in place of 0.75")
    assert min(float(first["training_seconds"]), float(first["training_gb"])) > 0

    study.write_text(STUDY.replace("rw = ", "walks = "))
    assert {row["model"] for row in cli.json("study", study, "-o", output)} == {"mf", "walks"}
    assert finished(output) == whole
    (tmp_path / "pairs.tsv").write_text(PAIRS + "dog\tcat\t5\n")
    kgembed.study.run(study, output, seeds=1)
    assert len(finished(output).items() - whole.items()) == 2  # two evaluations, and no training
    kgembed.study.run(study, output, seeds=1, settings={"rw.walks": 1000})
    assert len(finished(output).items() - whole.items()) == 4


def test_cells_that_fail_or_lack_data_stop_no_other_and_names_stay_text(mini, own_data, cli, chromium, tmp_path):
    angles = {"dog": 0, "puppy": 10, "cat": 30, "animal": 60, "sad": 170}
    mini.write(on_circle(angles, name="circle"))
    twin_text(tmp_path)
    assert "2 cells failed" in cli.error("study", write_study(tmp_path, MIXED), "-o", tmp_path / "out")
    text = (tmp_path / "out" / "results.csv").read_text(encoding="utf-8")
    rows = {
        (row["model"], row["evaluation"]): row
        for row in csv.DictReader(text.splitlines())
        if row["metric"] in ("", "spearman", "p@1")
    }
    assert float(rows[f"'{ODD}", "pairs"]["value"]) == 1
    assert float(rows["okapi", "synonyms"]["value"]) == 1
    for cell, state, cause in [
        (("small", "lost"), "missing", "lost.tsv"),
        (("unparsed", "pairs"), "failed", "parsed corpus"),
        (("unloaded", "pairs"), "missing", "kgembed ingest"),
        (("unimported", "pairs"), "missing", "kgembed import"),
    ]:
        assert (rows[cell]["state"], cause in rows[cell]["message"]) == (state, True)

    chromium.get((tmp_path / "out" / "report.html").as_uri())
    page = chromium.find_element(By.TAG_NAME, "body").text
    assert (chromium.title, chromium.find_elements(By.CSS_SELECTOR, "script, i, link")) == ("<i>Mixed</i>", [])
    assert [phrase for phrase in (ODD, "100.0", "12.5", "made-up pairs", "parsed corpus") if phrase not in page] == []
    assert [image.get_property("naturalWidth") > 0 for image in chromium.find_elements(By.TAG_NAME, "img")] == [
        True
    ] * 3
