"""A study's file, its cells' keys and its results."""

import math
from dataclasses import replace

import numpy as np
import pytest
from graph_fixtures import with_node
from study_fixtures import STUDY, write_study

import kgembed
from kgembed import KgembedError
from kgembed.study.cells import CellResult
from kgembed.study.graph_archive import load_graph, save_graph
from kgembed.study.grid import Cell, Grid, Run
from kgembed.study.inputs import Input, Inputs
from kgembed.study.plan import Plan
from kgembed.study.results import Results


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds =", "seed =", "seed: unknown key"),
        ("[0, 1]", "[0, 1", "not valid TOML"),
        ("[0, 1]", "'two'", "seeds: input should be a valid list"),
        ("dim = 8", "dim = 8.5", "rw: `dim` must be a whole number"),
        ("dim = 8", "seed = 8", "study's `seeds`"),
        ("walks", "strolls", "no setting 'strolls'"),
        ('"rw", graph = "all"', '"rw", graph = "some"', "unknown graph 'some'"),
        ('"similarity"', '"spelling"', "unknown task"),
        ('["rho"]', '["tau"]', "unknown column"),
        ("[49.9]", "[49.9, 1]", "2 figures for 1 columns"),
        ("rw = []", "sme = []", "unknown model 'sme'"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_any_work(tmp_path, old, new, message):
    with pytest.raises(KgembedError, match=message):
        kgembed.study.run(write_study(tmp_path, STUDY.replace(old, new)), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_shipped_studies(cli, tmp_path):
    (tmp_path / "mine.toml").write_text(cli("study", "thesis", "--print"), encoding="utf-8")
    thesis = Plan.read(tmp_path / "mine.toml")
    assert (thesis.seeds, len(thesis.needed())) == ([0, 1, 2], 26)
    assert thesis.tables[0].published("SME WN", "RG-65") == pytest.approx((0.577, 0.048))
    quick = thesis.adjusted(quick=True, seeds=None, settings={}, corpus=None)
    assert (quick.seeds, len(quick.needed())) == ([0], 10)
    assert not any(model.preset or model.with_preset for model in quick.models.values())
    thesauri = Plan.read(kgembed.study.study_file("thesauri"))
    assert [table.against for table in thesauri.tables if table.sweep] == ["window", "dim"]


def test_rank_agreement_and_means_over_data_sets():
    values = {"a": (1, 1, 3), "b": (2, 3, 2), "c": (3, 2, 1), "d": (4, math.nan, 0)}
    plan = Plan.model_validate(
        {
            "models": {},
            "evaluations": {},
            "columns": {
                name: {"evaluation": "e", "dataset": list(name), "metric": "m"} for name in ("x", "y", "z", "xz")
            },
            "tables": [{"title": "", "columns": ["x", "y", "z"], "rows": {model: [] for model in values}}],
        }
    )
    runs = []
    for model, row in values.items():
        found = [
            {"dataset": name, "metric": "m", "value": value, "low": 0} for name, value in zip("xyz", row, strict=True)
        ]
        runs.append(Run(model, 0, Cell(""), {"e": Cell("", result=CellResult("done", scores=found))}, []))
    results = Results(plan, runs)
    agreement = results.agreement(plan.tables[0])
    assert (agreement["x", "y"], agreement["x", "z"]) == pytest.approx(((2 - 1) / 3, -1))
    assert (results.figure("d", "xz").value, math.isnan(results.figure("d", "xz").low)) == (2, True)


def test_a_graph_reaches_a_worker_whole(mini_graph, tmp_path):
    features = {"word": np.ones((mini_graph.size, 2), np.float32)}
    whole = replace(mini_graph, wanted=("dog", "goose"), features=features)
    save_graph(whole, tmp_path / "graph.npz")
    copy = load_graph(tmp_path / "graph.npz")
    ours, theirs = (kgembed.train(graph, "fuse", dim=8) for graph in (whole, copy))
    assert (ours.fingerprint, ours.text_checksum) == (theirs.fingerprint, theirs.text_checksum)
    assert (ours.vectors.matrix == theirs.vectors.matrix).all()
    assert ours.lexicon.irregular == theirs.lexicon.irregular == {"geese": ["goose"]}


def test_an_edited_definition_changes_the_keys_of_the_cells(mini_graph, tmp_path):
    plan = Plan.read(write_study(tmp_path))

    def keys(graph):
        class GivenGraph(Inputs):
            def graph(self, plan):
                save_graph(graph, tmp_path / "graph.npz")
                return Input({"graph.npz": tmp_path / "graph.npz"})

        return set(Grid.of(plan, GivenGraph(tmp_path, tmp_path)).cells)

    before = keys(mini_graph)
    assert len(before) == 8
    assert keys(mini_graph) == before
    assert not keys(with_node(mini_graph, "dog.n.01", text="a pet")) & before
