"""`evaluate links` and `predict`."""

from dataclasses import replace

import numpy as np
import pykeen.models
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from link_graphs import QUICK, club_rows, clubs, clubs_without_splits, named, write_triples
from pykeen.evaluation import RankBasedEvaluator
from pykeen.triples import CoreTriplesFactory

import kgembed
from kgembed import Graph, KgembedError, Model, Vectors, store
from kgembed.evaluate import links
from kgembed.methods.links import ranks as link_ranks
from kgembed.methods.links.ranks import filtered_ranks
from kgembed.methods.links.scoring import LinkScorer


@pytest.fixture(scope="module")
def model():
    return kgembed.train(clubs(), "kge", **QUICK)


def values(scores):
    return {score.metric: score.value for score in scores if not score.metric.endswith("_popularity")}


def in_pykeen(model, mapped):
    """PyKEEN's own model of the same name, with our weights."""
    factory, dim = CoreTriplesFactory.create(mapped), model.vectors.vector_size
    relations = torch.tensor(model.parameters["relations"])
    if model.name == "rotate":
        relations = torch.view_as_real(torch.polar(torch.ones_like(relations), relations))
    build, options = {
        "complex": (pykeen.models.ComplEx, {"embedding_dim": dim // 2}),
        "distmult": (pykeen.models.DistMult, {"embedding_dim": dim}),
        "rotate": (pykeen.models.RotatE, {"embedding_dim": dim // 2}),
        "transe": (pykeen.models.TransE, {"embedding_dim": dim, "scoring_fct_norm": 2}),
        "sme": (kgembed.SME, {"embedding_dim": dim, "bilinear": model.settings.get("bilinear")}),
    }[model.name]
    theirs = build(triples_factory=factory, random_seed=0, **options)
    next(theirs.entity_representations.parameters()).data = torch.tensor(model.vectors.matrix)
    next(theirs.relation_representations.parameters()).data = relations.flatten(1)
    for name, weights in theirs.interaction.named_parameters():
        weights.data = torch.tensor(model.parameters[f"interaction.{name}"])
    return theirs


@pytest.mark.parametrize(
    "options",
    [
        *({"method": "kge", "interaction": name} for name in ("complex", "distmult", "rotate", "transe")),
        *({"method": "sme", "bilinear": bilinear} for bilinear in (False, True)),
    ],
    ids=str,
)
def test_metrics_and_scores_are_pykeens(options, monkeypatch):
    monkeypatch.setattr(link_ranks, "_BLOCK_SCORES", 300)
    model = kgembed.train(clubs(), epochs=2, share_negatives=False, **QUICK | options)  # so, without reciprocals
    mapped = torch.tensor(np.stack(model.triples.columns[:3], axis=1)).long()
    theirs = in_pykeen(model, mapped)
    result = RankBasedEvaluator().evaluate(
        theirs, mapped[model.triples.split == 2], batch_size=16, additional_filter_triples=mapped, use_tqdm=False
    )
    ours = values(links(model))
    assert 0.05 < ours["mrr"] < 0.95
    assert ours == pytest.approx({metric: result.get_metric(f"both.realistic.{metric}") for metric in ours})

    expected = theirs.score_t(torch.tensor([[0, 0]]))[0].tolist()
    for row in kgembed.predict(model.keys[0], model.triples.relations[0], model):
        assert row["score"] == pytest.approx(expected[model.key_to_index[row["tail"]]], abs=1e-4)


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from("rs"), st.sampled_from("abcde")), min_size=1))
def test_ranks_with_ties_match_a_count_by_hand(rows):
    graph = Graph.from_triples(rows)
    table = np.random.default_rng(len(rows)).integers(-1, 2, (graph.size, graph.size)).astype(np.float32)
    known = set(zip(*graph.edges.columns[:3], strict=True))

    def rank(triple, rivals):
        others = np.array([table[h, t] for h, r, t in rivals if (h, r, t) not in known])
        return 1 + (others > table[triple[::2]]).sum() + (others == table[triple[::2]]).sum() / 2

    nodes = range(graph.size)
    expected = [
        [rank((h, r, t), [(n, r, t) for n in nodes]), rank((h, r, t), [(h, r, n) for n in nodes])]
        for h, r, t in zip(*graph.edges.columns[:3], strict=True)
    ]

    def scores_of(given, relation, wanted):
        return (table if wanted == "tail" else table.T)[given]

    assert filtered_ranks(scores_of, graph.edges, graph.edges, graph.size).tolist() == expected


def by_cosine(rows, angles):
    """A model of these triples without relation parameters, whose vectors have these angles and any length."""
    graph = Graph.from_triples(rows)
    matrix = np.array([[np.cos(angles[key]), np.sin(angles[key])] for key in graph.keys])
    lengths = np.arange(1, len(matrix) + 1)[:, None]
    return Model({"entity": Vectors(graph.keys, matrix * lengths)}, triples=graph.edges)


ANGLES = {"a": 0, "b": 0.1, "c": 1.1, "d": 1.0}


@pytest.mark.parametrize("self_loops", [[], [("c", "r", "c")]])
def test_by_cosine_the_given_node_is_no_candidate(self_loops):
    model = by_cosine([("a", "r", "b"), ("b", "r", "c"), ("a", "r", "d", 1.0, "test"), *self_loops], ANGLES)
    scores = links(model)
    # As a tail, d is first once b is filtered out. As a head, a follows c and b.
    assert values(scores) == pytest.approx({"mrr": (1 + 1 / 3) / 2, "hits@1": 0.5, "hits@3": 1, "hits@10": 1})
    assert all(0 <= score.low <= score.value <= score.high <= 1 and score.low < score.high for score in scores)
    assert [row["tail"] for row in kgembed.predict("a", "r", model)] == ["b", "d", "c"]


def test_by_cosine_a_self_loop_is_covered_but_missed():
    mrr = links(by_cosine([("a", "r", "b"), ("a", "r", "a", 1.0, "test")], ANGLES))[0]
    assert (mrr.value, mrr.coverage) == (0, 1)


def test_by_cosine_a_tail_has_the_rank_that_predict_gives_it():
    model = kgembed.train(clubs(), "random")
    asked = model.triples.where(model.triples.split == 2)
    ranks = filtered_ranks(LinkScorer(model), asked, model.triples, len(model.keys))
    for head, code, tail, rank in zip(asked.head, asked.relation, asked.tail, ranks[:, 1], strict=True):
        rows = kgembed.predict(model.keys[head], asked.relations[code], model, k=1000)
        rivals = [row["tail"] for row in rows if not row["known"] or row["tail"] == model.keys[tail]]
        assert rivals.index(model.keys[tail]) + 1 == rank


def test_the_popularity_baseline_ranks_by_counts_in_training(capsys):
    rows = [("a", "r", "b"), ("d", "r", "b"), ("d", "r", "c"), ("a", "s", "d"), ("a", "r", "c", 1.0, "test")]
    scores = {score.metric: score.value for score in links(by_cosine(rows, ANGLES))}
    # As a tail, c is first once b is filtered out, and so is a as a head once d is.
    assert scores["mrr_popularity"] == 1
    assert "does worse than always answering with the most popular" in capsys.readouterr().err


def test_the_relations_scores_add_up_to_the_whole():
    model = kgembed.train(clubs_without_splits(), "random", holdout=0.2)
    whole, *parts = (score for score in links(model, by="relation") if score.metric == "mrr")
    assert [part.details["relation"] for part in parts] == ["knows", "member_of"]
    sizes = [part.details["triples"] for part in parts]
    assert np.average([part.value for part in parts], weights=sizes) == pytest.approx(whole.value)
    with pytest.raises(KgembedError, match="choose from relation"):
        links(model, by="label")


def test_triples_that_a_cut_removed_are_misses(model):
    whole = links(model)[0]
    size = whole.details["triples"]
    cut = links(replace(model, selection=replace(model.selection, cut_triples=(7, 5, 3 * size))))[0]
    assert (cut.value, cut.coverage, cut.details) == (pytest.approx(whole.value / 4), 0.25, {"triples": 4 * size})
    emptied = by_cosine([("a", "r", "b")], ANGLES)
    mrr = links(replace(emptied, selection=replace(emptied.selection, cut_triples=(0, 0, 2))))[0]
    assert (mrr.value, mrr.coverage, mrr.details) == (0, 0, {"triples": 2})


def test_a_node_without_a_training_edge_is_never_offered_and_its_triples_count():
    rows = [*club_rows(), ("0a", "knows", "stranger", 1.0, "test")]
    model = kgembed.train(Graph.from_triples(rows), "kge", epochs=1, **QUICK)
    assert "stranger" not in [row["tail"] for row in kgembed.predict("0a", "knows", model, k=1000)]
    with pytest.raises(KgembedError, match="no training edge"):
        kgembed.predict("stranger", "knows", model)
    tested = sum(row[4] == "test" for row in rows)
    mrr = links(model)[0]
    assert (mrr.details["triples"], mrr.coverage) == (tested, (tested - 1) / tested)


def test_a_file_scores_like_the_split_and_unknown_names_are_misses(model, tmp_path):
    valid = [row for row in club_rows() if row[4] == "valid"]
    own = links(model, split="valid")
    assert own[0].details == {"triples": len(valid)}
    assert values(links(model, write_triples(tmp_path / "same.tsv", valid))) == values(own)
    strangers = [(f"nobody{number}", "knows", "0a") for number in range(len(valid))]
    mrr = links(model, write_triples(tmp_path / "more.tsv", valid + strangers))[0]
    assert (mrr.dataset, mrr.coverage, mrr.value) == ("more", 0.5, pytest.approx(own[0].value / 2))


def test_training_triples_are_never_scored(model, tmp_path, capsys):
    training = [row for row in club_rows() if row[4] == "train"]
    leaky = Graph.from_triples([*club_rows(), *((*row[:4], "test") for row in training[:5])])
    assert links(replace(model, triples=leaky.edges)) == links(model)
    assert "left out 5 of" in capsys.readouterr().err
    with pytest.raises(KgembedError, match="trained on every triple of seen"):
        links(model, write_triples(tmp_path / "seen.tsv", training))
    with pytest.raises(KgembedError, match="not scored on the edges that it was trained on"):
        links(model, split="train")


def test_a_model_with_nothing_held_out_is_refused(mini_graph):
    for graph in (mini_graph, clubs_without_splits()):
        with pytest.raises(KgembedError, match="with holdout="):
            links(kgembed.train(graph, "random"))
    with pytest.raises(KgembedError, match="no valid split; pass split='test'"):
        links(kgembed.train(mini_graph, "random", holdout=0.3), split="valid")


def test_a_relation_without_a_training_triple_is_scored_by_cosine():
    model = kgembed.train(Graph.from_triples([*club_rows(), ("0a", "rare", "1a", 1.0, "test")]), "kge", **QUICK)
    assert "rare" not in model.parameters["relation_names"]
    assert links(model)[0].coverage == 1
    (best,) = kgembed.predict("0a", "rare", model, k=1)
    assert best["score"] == pytest.approx(model.vectors.similarity("0a", best["tail"]), abs=1e-6)


def test_predict_marks_what_the_graph_has(model):
    splits = {tail: split for head, relation, tail, _, split in club_rows() if (head, relation) == ("0a", "knows")}
    rows = kgembed.predict("0a", "KNOWS", model, k=1000)
    assert {row["tail"]: row["split"] for row in rows[:5]} == splits
    assert [row["known"] for row in rows] == [True] * 5 + [False] * (len(model.keys) - 6)
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    with pytest.raises(KgembedError, match="did you mean club0"):
        kgembed.predict("clb0", "knows", model)
    with pytest.raises(KgembedError, match="it has knows, member_of"):
        kgembed.predict("0a", "likes", model)


def test_a_saved_model_predicts_alike(mini_graph, monkeypatch, tmp_path):
    monkeypatch.setenv("KGEMBED_HOME", str(tmp_path))
    with pytest.raises(KgembedError, match="no saved model has relation parameters"):
        kgembed.predict("geese", "hypernym")
    model = kgembed.train(mini_graph, "sme", bilinear=True, epochs=5, **QUICK)
    for each in (model, kgembed.train(mini_graph, "random")):
        store.save_model(each)
    assert kgembed.predict("geese", "hypernym") == kgembed.predict("goose", "hypernym", model)
    assert named(model.keys, store.load_model(model.name).triples) == named(model.keys, mini_graph.triples())


def test_from_the_command_line(db, cli, tmp_path):
    db.ingest("triples", write_triples(tmp_path / "clubs.tsv", club_rows()), name="clubs")
    cli(
        "train",
        "kge",
        "--graph",
        "clubs",
        "--interaction",
        "distmult",
        "--holdout",
        0.1,
        "--dim",
        16,
        "--minutes",
        0.03,
    )
    no_database = {"NEO4J_URI": "nonsense"}
    rows = cli.json("evaluate", "links", "distmult_clubs", env=no_database)
    metrics = ["mrr", "hits@1", "hits@3", "hits@10"]
    assert [row["metric"] for row in rows] == metrics + [f"{metric}_popularity" for metric in metrics]
    assert rows[3]["value"] > 0.7
    header, first = (line.split() for line in cli("predict", "1b", "knows", "-k", 1, env=no_database).splitlines())
    assert header == ["tail", "score", "known", "reason"]
    assert first[0].startswith("1")
    assert first[2] == "train"
    heads = cli.json("predict", "--tail", "club1", "member_of", "--new", env=no_database)
    assert len(heads) == 10
    assert not any(row["known"] or row["head"].startswith("1") for row in heads)
    assert {row["relation"] for row in cli.json("predict", "--all", "knows", env=no_database)} == {"knows"}
    *_, header, knows, member_of = cli("evaluate", "links", "distmult_clubs", "--by", "relation").splitlines()
    assert header.split()[1:4] == ["relation", "triples", "mrr"]
    assert (knows.split()[1], member_of.split()[1]) == ("knows", "member_of")
