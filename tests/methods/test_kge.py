"""The interactions, and the runs that train them."""

import math
import os
import signal
from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from link_graphs import QUICK, club_rows, clubs
from pykeen.nn import modules

import kgembed
from kgembed import Graph, KgembedError
from kgembed.methods import kge
from kgembed.methods.neural.batches import Batches
from kgembed.methods.neural.embedding_tables import EmbeddingTable
from kgembed.methods.neural.losses import contrast_loss
from kgembed.methods.neural.question_trainer import QuestionTrainer
from kgembed.methods.neural.questions import Questions
from kgembed.methods.neural.scorers import Contrast, scorer_for
from kgembed.methods.neural.settings import Recipe
from kgembed.methods.neural.trainer import Trainer
from kgembed.support import folders


def scorer_of(interaction, dim):
    return scorer_for(asdict(kge.Settings(interaction=interaction, dim=dim)))


def as_complex(vectors):
    return torch.view_as_complex(torch.nn.functional.pad(vectors, (0, vectors.shape[-1] % 2)).unflatten(-1, (-1, 2)))


def pykeens_score(interaction, h, r, t):
    if interaction == "complex":
        return modules.ComplExInteraction()(as_complex(h), as_complex(r), as_complex(t))
    if interaction == "rotate":
        angles = r * (2 * torch.arange(r.shape[-1]) + 1 < h.shape[-1])  # a last, real number does not turn
        return modules.RotatEInteraction()(as_complex(h), torch.polar(torch.ones_like(r), angles), as_complex(t))
    plain = {"distmult": modules.DistMultInteraction(), "hole": modules.HolEInteraction()}
    return plain.get(interaction, modules.TransEInteraction(p=2))(h, r, t)


@pytest.mark.parametrize("interaction", kge.INTERACTIONS)
@pytest.mark.parametrize("dim", [1, 2, 7, 8])
def test_matrix_products_give_pykeens_scores_and_gradients(interaction, dim):
    torch.manual_seed(0)
    scorer = scorer_of(interaction, dim)
    shapes = [(2, 3, 1, dim), (2, 1, 1, scorer.relation_width), (2, 3, 1, dim), (1, 1, 5, dim), (1, 1, 5, dim)]
    h, r, t, heads, tails = inputs = [torch.randn(shape, dtype=torch.double, requires_grad=True) for shape in shapes]
    for_head, for_tail = scorer.contrasts(*inputs)
    rivals = [(for_head.false, for_head, (heads, r, t)), (for_tail.false, for_tail, (h, r, tails))]
    if interaction != "transe":
        rivals += [(for_head.loop, for_head, (t, r, t)), (for_tail.loop, for_tail, (h, r, h))]
    ours = torch.cat([scores - end.true for scores, end, _ in rivals], -1)
    theirs = torch.cat([pykeens_score(interaction, *triple) for *_, triple in rivals], -1)
    theirs = theirs - pykeens_score(interaction, h, r, t)
    torch.testing.assert_close(ours, theirs, atol=1e-5, rtol=1e-5)
    gradients = [torch.autograd.grad(leads.square().sum(), inputs) for leads in (ours, theirs)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("interaction", ["complex", "distmult"])
def test_the_penalty_is_the_gradient_of_the_cubed_moduli(interaction):
    scorer, vectors = scorer_of(interaction, 7), torch.linspace(-2, 2, 21).view(3, 7).requires_grad_()
    (as_complex(vectors) if interaction == "complex" else vectors).abs().pow(3).sum().backward()
    torch.testing.assert_close(scorer.penalty_gradient(vectors), vectors.grad)


@pytest.mark.parametrize("interaction", kge.INTERACTIONS)
def test_every_interaction_finds_the_held_out_links(interaction):
    model = kgembed.train(clubs(), "kge", interaction=interaction, **QUICK)
    assert (model.name, model.vectors.vector_size) == (interaction, 16)
    scores = {score.metric: score.value for score in kgembed.evaluate.links(model)}
    assert scores["hits@3"] > 0.9  # by chance, 3 in 52


@pytest.mark.parametrize("interaction", kge.INTERACTIONS)
def test_one_dimension_and_one_edge(interaction):
    graph = Graph.from_triples([("a", "r", "b"), ("c", "r", "c")])
    matrix = kgembed.train(graph, "kge", interaction=interaction, dim=1, epochs=20).vectors.matrix
    assert matrix.shape == (2, 1)
    assert np.isfinite(matrix).all()
    assert matrix.all()


def test_held_out_triples_do_not_shape_the_model():
    rows = club_rows()
    other = [row if row[4] == "train" else (row[0], "member_of", "club0", *row[3:]) for row in rows]
    first, second = (kgembed.train(Graph.from_triples(each), "kge", epochs=3, **QUICK) for each in (rows, other))
    assert np.array_equal(first.vectors.matrix, second.vectors.matrix)


@given(st.lists(st.tuples(*[st.sampled_from("abcdef")] * 3), min_size=1, max_size=60), st.integers(1, 70))
def test_an_epoch_holds_each_triple_once_and_at_most_as_much_padding(rows, batch_size):
    graph = Graph.from_triples(set(rows))
    batches = Batches(graph.edges, graph.size, kge.Settings(batch_size=batch_size), negatives=4)
    seen, slots = Counter(), 0
    for batch in batches.epoch(0):
        assert 0 < batch.head.size <= batch_size
        columns = (batch.head, np.broadcast_to(batch.relation, batch.head.shape), batch.tail)
        seen.update(zip(*(column[batch.weight > 0] for column in columns), strict=True))
        slots += batch.head.size
    assert seen == Counter(zip(*graph.edges.columns[:3], strict=True))
    assert slots <= 2 * len(seen)


@given(st.lists(st.tuples(*[st.sampled_from("abcdefghijkl")] * 3), min_size=1, max_size=60), st.integers(1, 70))
def test_an_epoch_asks_for_each_end_of_each_triple_once(rows, batch_size):
    graph = Graph.from_triples(rows)
    questions, seen = Questions(graph.edges, graph.size, kge.Settings(batch_size=batch_size), negatives=2), Counter()
    for batch in questions.epoch(0):
        for shard in (questions.shard(*plan) for plan in batch):
            given, answer = shard.candidates[shard.given], shard.candidates[shard.answer]
            seen.update(zip(given[shard.question], shard.relation[shard.question], answer, strict=True))
    assert seen == Counter(zip(*graph.edges.both_ways(), strict=True))


def test_the_candidates_stand_for_all_nodes():
    random = np.random.default_rng(0)
    graph = Graph.from_triples((int(h), "r", int(t)) for h, t in random.zipf(1.3, (3000, 2)) % 2000)
    questions = Questions(graph.edges, graph.size, kge.Settings(batch_size=32), negatives=100)
    totals = [np.exp(questions.shard(*plan).log_odds).sum() for (plan,) in questions.epoch(0)]
    assert np.mean(totals) == pytest.approx(graph.size, rel=0.03)


@pytest.mark.parametrize("interaction", ["complex", "hole", "rotate"])
def test_a_step_follows_the_gradient_of_the_full_softmax(interaction):
    graph = Graph.from_triples([("a", "r", "b", 4.0), ("a", "r", "c"), ("c", "s", "a"), ("d", "r", "d")])
    settings = kge.Settings(interaction=interaction, dim=6, optimiser="sgd", device="cpu")
    recipe = Recipe(epochs=1, negatives=99, scale=2, rate=0.01, relation_rate=0, penalty=0.3 * (interaction != "hole"))
    trainer = QuestionTrainer(graph.edges, graph.size, settings, recipe)
    nodes, relations = trainer.tables["nodes"].values.clone().requires_grad_(), trainer.tables["relations"].values
    given, step, answer = map(torch.from_numpy, graph.edges.both_ways())
    scores = pykeens_score(interaction, nodes[given, None], relations[step, None], nodes[None])
    cubes = as_complex(nodes).abs().pow(3).sum(1)
    losses = torch.nn.functional.cross_entropy(2 * scores, answer, reduction="none")
    weights = torch.tensor([2.0, 1, 1, 1] * 2) / 1.25
    ((losses + recipe.penalty * (cubes[given] + cubes[answer])) @ weights).backward()
    np.testing.assert_allclose((nodes.detach().numpy() - trainer.run().nodes) / 0.01, nodes.grad, atol=1e-3)


@pytest.mark.parametrize("options", [{"loss": "margin"}, {"share_negatives": False}, {"relation_loss": 1.0}], ids=str)
def test_other_losses_find_the_held_out_links(options):
    model = kgembed.train(clubs(), "kge", **QUICK | options)
    assert ("reciprocals" in model.parameters) == ("relation_loss" in options)
    assert kgembed.evaluate.links(model)[2].value > 0.8


def test_losses_pass_over_a_negative_that_is_the_answer():
    contrast = Contrast(torch.tensor([[2.0]]), torch.tensor([[1.5, 9.0, -1.0]]), torch.tensor([[3.0]]))
    masks = torch.tensor([[False, True, False]]), torch.tensor([[False]])
    softmax, margin = (
        contrast_loss(contrast, *masks, 30, kge.Settings(loss=loss), 1) for loss in ("softmax", "margin")
    )
    assert softmax.item() == pytest.approx(math.log(1 + 30 / 3 * (math.exp(-0.5) + math.exp(-3)) + math.exp(1)))
    assert margin.item() == pytest.approx((0.5 + 0 + 0) / 3)


def test_a_table_sums_repeated_rows_and_leaves_the_others():
    table = EmbeddingTable(torch.ones(3, 2), adagrad=True)
    table.descend(torch.tensor([2, 2]), torch.tensor([[1.0, 0.0], [0.0, 7.0]]), rate=0.5)
    torch.testing.assert_close(table.values, torch.tensor([[1, 1], [1, 1], [1 - 0.5 * 1 / 5, 1 - 0.5 * 7 / 5]]))
    torch.testing.assert_close(table.squares, torch.tensor([0, 0, 25.0]))


@pytest.fixture
def interrupt(monkeypatch, tmp_path):
    """Trains with a real Ctrl-C in some step, and gives the checkpoints that are left."""
    monkeypatch.setenv("KGEMBED_HOME", str(tmp_path))
    check, steps_left = Trainer._check, [0]

    def check_with_ctrl_c(*arguments):
        steps_left[0] -= 1
        if steps_left[0] == 0:
            os.kill(os.getpid(), signal.SIGINT)
        check(*arguments)

    def train(method, step=7, **options):
        steps_left[0] = step
        with pytest.raises(KeyboardInterrupt):
            kgembed.train(clubs(), method, **options)
        return list((folders.home() / "checkpoints").iterdir())

    monkeypatch.setattr(Trainer, "_check", check_with_ctrl_c)  # every step calls it once
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    yield train
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize("method", ["kge", "sme"])
def test_an_interrupted_run_continues_to_the_identical_result(interrupt, capsys, method):
    options = {"epochs": 4, "batch_size": 64, **QUICK}
    (checkpoint,) = interrupt(method, **options)
    kgembed.train(clubs(), method, **options | {"seed": 1})
    assert "Continuing" not in capsys.readouterr().err
    continued = kgembed.train(clubs(), method, **options)
    assert "Continuing from step 7 " in capsys.readouterr().err
    assert not checkpoint.exists()
    whole = kgembed.train(clubs(), method, **options)
    assert np.array_equal(continued.vectors.matrix, whole.vectors.matrix)
    assert all(np.array_equal(continued.parameters[name], values) for name, values in whole.parameters.items())


def test_an_interrupted_search_does_not_repeat_its_finished_runs(interrupt, capsys):
    options = {"dim": 8, "epochs": 10, "device": "cpu"}
    checkpoints = interrupt("kge", step=34, **options)
    capsys.readouterr()
    continued = kgembed.train(clubs(), "kge", **options)
    assert "Continuing from step 4 of 10" in capsys.readouterr().err
    assert not any(checkpoint.exists() for checkpoint in checkpoints)
    whole = kgembed.train(clubs(), "kge", **options)
    assert continued.settings == whole.settings
    assert np.array_equal(continued.vectors.matrix, whole.vectors.matrix)


def test_a_damaged_checkpoint_is_not_used(interrupt, capsys):
    (checkpoint,) = interrupt("kge", epochs=9, **QUICK)
    checkpoint.write_bytes(checkpoint.read_bytes()[:500])
    again, whole = (kgembed.train(clubs(), "kge", epochs=9, **QUICK) for _ in range(2))
    assert "is damaged; starting afresh" in capsys.readouterr().err
    assert np.array_equal(again.vectors.matrix, whole.vectors.matrix)


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (Graph.from_triples([("a", "r", "b", 1.0, "test")]), {}, "no edges to train on"),
        (Graph.from_triples([("a", "r", "b", 0.0)]), {}, "no edges to train on"),
        (clubs(), {"interaction": "conve"}, "choose from complex"),
        (clubs(), {"interaction": "transe", "relation_loss": 1.0}, "needs complex"),
        (clubs(), {"optimiser": "sgd", "rate": 1000, "dim": 8, "epochs": 20}, "diverged; lower `rate`"),
    ],
)
def test_mistakes(graph, options, message):
    with pytest.raises(KgembedError, match=message):
        kgembed.train(graph, "kge", **options)


def test_cuda_gives_the_cpus_result_or_is_refused():
    options = {"dim": 8, "epochs": 2, "tune": False}
    if not torch.cuda.is_available():
        with pytest.raises(KgembedError, match="no CUDA device"):
            kgembed.train(clubs(), "kge", device="cuda", **options)
        return
    for method in ("kge", "sme"):
        cpu, cuda = (kgembed.train(clubs(), method, device=device, **options) for device in ("cpu", "cuda"))
        np.testing.assert_allclose(cuda.vectors.matrix, cpu.vectors.matrix, atol=1e-2)
        again = kgembed.train(clubs(), method, device="cuda", **options)
        assert np.array_equal(again.vectors.matrix, cuda.vectors.matrix)
