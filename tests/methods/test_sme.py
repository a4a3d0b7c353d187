"""Semantic Matching Energy, in our trainer and in PyKEEN's."""

import numpy as np
import pytest
import torch
from link_graphs import QUICK, club_rows, clubs
from pykeen.pipeline import pipeline
from pykeen.triples import TriplesFactory

import kgembed
from kgembed import SME, Graph, SMEInteraction
from kgembed.methods.neural.sme_scorer import SMEScorer

both_forms = pytest.mark.parametrize("bilinear", [False, True])


def random_interaction(bilinear):
    torch.manual_seed(0)
    interaction = SMEInteraction(4, 3, bilinear=bilinear)
    for weights in interaction.parameters():
        torch.nn.init.normal_(weights)
    return interaction


@both_forms
def test_the_score_is_the_papers(bilinear):
    interaction = random_interaction(bilinear)
    h, r, t = torch.randn(4), torch.randn(3), torch.randn(4)

    def g(side, e):
        if bilinear:
            return sum(r[k] * e[i] * side.tensor[k, i] for k in range(3) for i in range(4)) + side.bias
        return side.entity_weight.T @ e + side.relation_weight.T @ r + side.bias

    torch.testing.assert_close(interaction(h, r, t), g(interaction.left, h) @ g(interaction.right, t))


@both_forms
@pytest.mark.parametrize("negatives", [(1, 1, 5, 4), (2, 3, 1, 4)], ids=["shared", "own"])
def test_the_trainer_scores_as_the_interaction_does(bilinear, negatives):
    interaction = random_interaction(bilinear)
    h, r, t, heads, tails = map(torch.randn, [(2, 3, 1, 4), (2, 1, 1, 3), (2, 3, 1, 4), negatives, negatives])
    scorer = SMEScorer(4, 3, bilinear=bilinear)
    scorer.interaction = interaction
    for_head, for_tail = scorer.contrasts(h, r, t, heads, tails)
    torch.testing.assert_close(for_head.true, interaction(h, r, t))
    torch.testing.assert_close(for_head.false, interaction(heads, r, t))
    torch.testing.assert_close(for_tail.false, interaction(h, r, tails))


@pytest.mark.parametrize(
    "options", [{}, {"bilinear": True}, {"loss": "margin"}, {"preset": "thesis", "epochs": 150}], ids=str
)
def test_members_of_a_club_end_up_together(options):
    vectors = kgembed.train(clubs(), "sme", **QUICK | options).vectors
    np.testing.assert_allclose(np.linalg.norm(vectors.matrix, axis=1), 1, atol=1e-5)
    members = [key for key in vectors if not key.startswith("club")]
    nearest = [vectors.most_similar(member, topn=1)[0][0].removeprefix("club") for member in members]
    assert [key[0] for key in nearest] == [key[0] for key in members]


@pytest.mark.parametrize("options", [{"bilinear": True, "penalty": 0.1}, {"preset": "thesis"}], ids=str)
def test_threads_change_only_the_rounding(options):
    one, all_cores = (kgembed.train(clubs(), "sme", epochs=3, threads=count, **QUICK | options) for count in (1, None))
    np.testing.assert_allclose(one.vectors.matrix, all_cores.vectors.matrix, atol=1e-3)


def test_response_positions_are_relations_and_counts_matter():
    rows = [(f"cue{i}", "r1", f"common{i}", 50.0) for i in range(9)]
    rows += [(f"cue{i}", f"r{position}", f"rare{i}.{position}", 1.0) for i in range(9) for position in (1, 2, 3)]
    model = kgembed.train(Graph.from_triples(rows, "word"), "sme", **QUICK)
    assert model.parameters["relation_names"].tolist() == ["r1", "r2", "r3"]
    assert [kgembed.predict(f"cue{i}", "r1", model)[0]["tail"] for i in range(9)] == [f"common{i}" for i in range(9)]


@both_forms
@pytest.mark.filterwarnings("ignore:Training instances are always shuffled", "ignore:.pin_memory")
def test_pykeens_pipeline_trains_it(bilinear):
    rows = club_rows()
    training = TriplesFactory.from_labeled_triples(np.array([row[:3] for row in rows if row[4] == "train"]))
    testing = training.clone_and_exchange_triples(
        training.map_triples(np.array([row[:3] for row in rows if row[4] == "test"]))
    )
    result = pipeline(
        training=training,
        testing=testing,
        model=SME,
        model_kwargs={"embedding_dim": 16, "bilinear": bilinear},
        optimizer_kwargs={"lr": 0.03},
        training_kwargs={"num_epochs": 10, "batch_size": 32},
        random_seed=0,
        device="cpu",
        use_tqdm=False,
    )
    assert result.get_metric("hits@10") > 0.7  # by chance, 0.2
