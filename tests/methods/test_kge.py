"""PyKEEN's interactions in our trainer."""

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

import kgembed
from kgembed import Graph, KgembedError
from kgembed.methods import kge
from kgembed.methods.neural.batches import Batches
from kgembed.methods.neural.embedding_tables import EmbeddingTable
from kgembed.methods.neural.losses import contrast_loss
from kgembed.methods.neural.scorers import Contrast, scorer_for
from kgembed.methods.neural.trainer import Trainer
from kgembed.support import folders


def scorer_of(interaction, dim):
    return scorer_for(asdict(kge.Settings(interaction=interaction, dim=dim)))


@pytest.mark.parametrize("interaction", kge.INTERACTIONS)
@pytest.mark.parametrize("dim", [1, 2, 7, 8])
def test_matrix_products_give_the_interactions_scores_and_gradients(interaction, dim):
    torch.manual_seed(0)
    scorer = scorer_of(interaction, dim)
    shapes = [(2, 3, 1, dim), (2, 1, 1, scorer.relation_width), (2, 3, 1, dim), (1, 1, 5, dim), (1, 1, 5, dim)]
    h, r, t, heads, tails = inputs = [torch.randn(shape, dtype=torch.double, requires_grad=True) for shape in shapes]
    for_head, for_tail = scorer.contrasts(*inputs)
    rivals = [(for_head.false, for_head, (heads, r, t)), (for_tail.false, for_tail, (h, r, tails))]
    if interaction != "transe":
        rivals += [(for_head.loop, for_head, (t, r, t)), (for_tail.loop, for_tail, (h, r, h))]
    ours = torch.cat([scores - end.true for scores, end, _ in rivals], -1)
    theirs = torch.cat([scorer(*triple) for *_, triple in rivals], -1) - scorer(h, r, t)
    torch.testing.assert_close(ours, theirs, atol=1e-5, rtol=1e-5)
    gradients = [torch.autograd.grad(leads.square().sum(), inputs) for leads in (ours, theirs)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("interaction", ["complex", "distmult"])
def test_the_penalty_is_the_gradient_of_the_cubed_moduli(interaction):
    scorer, vectors = scorer_of(interaction, 7), torch.linspace(-2, 2, 21).view(3, 7).requires_grad_()
    scorer.entity(vectors).abs().pow(3).sum().backward()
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
    batches = Batches(graph.edges, graph.size, kge.Settings(batch_size=batch_size))
    seen, slots = Counter(), 0
    for batch in batches.epoch(0):
        assert 0 < batch.head.size <= batch_size
        columns = (batch.head, np.broadcast_to(batch.relation, batch.head.shape), batch.tail)
        seen.update(zip(*(column[batch.weight > 0] for column in columns), strict=True))
        slots += batch.head.size
    assert seen == Counter(zip(*graph.edges.columns[:3], strict=True))
    assert slots <= 2 * len(seen)


def test_losses_pass_over_a_negative_that_is_the_answer():
    contrast = Contrast(torch.tensor([[2.0]]), torch.tensor([[1.5, 9.0, -1.0]]), torch.tensor([[3.0]]))
    masks = torch.tensor([[False, True, False]]), torch.tensor([[False]])
    softmax, margin = (contrast_loss(contrast, *masks, 30, kge.Settings(loss=loss)) for loss in ("softmax", "margin"))
    assert softmax.item() == pytest.approx(math.log(1 + 30 / 3 * (math.exp(-0.5) + math.exp(-3)) + math.exp(1)))
    assert margin.item() == pytest.approx((0.5 + 0 + 0) / 3)


def test_a_table_sums_repeated_rows_and_leaves_the_others():
    table = EmbeddingTable(torch.ones(3, 2), adagrad=True)
    table.descend(torch.tensor([2, 2]), torch.tensor([[1.0, 0.0], [0.0, 7.0]]), rate=0.5)
    torch.testing.assert_close(table.values, torch.tensor([[1, 1], [1, 1], [1 - 0.5 * 1 / 5, 1 - 0.5 * 7 / 5]]))
    torch.testing.assert_close(table.squares, torch.tensor([0, 0, 25.0]))


@pytest.fixture
def interrupt(monkeypatch, tmp_path):
    """Trains with a real Ctrl-C in the seventh step, and gives the checkpoint that is left."""
    monkeypatch.setenv("KGEMBED_HOME", str(tmp_path))
    step, calls = Trainer._step, iter(range(1, 10**9))

    def step_with_ctrl_c(*arguments):
        if next(calls) == 7:
            os.kill(os.getpid(), signal.SIGINT)
        step(*arguments)

    def train(method, **options):
        with pytest.raises(KeyboardInterrupt):
            kgembed.train(clubs(), method, **options)
        (checkpoint,) = (folders.home() / "checkpoints").iterdir()
        return checkpoint

    monkeypatch.setattr(Trainer, "_step", step_with_ctrl_c)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    yield train
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize("method", ["kge", "sme"])
def test_an_interrupted_run_continues_to_the_identical_result(interrupt, capsys, method):
    options = {"epochs": 4, "batch_size": 64, **QUICK}
    checkpoint = interrupt(method, **options)
    kgembed.train(clubs(), method, **options | {"seed": 1})
    assert "Continuing" not in capsys.readouterr().err
    continued = kgembed.train(clubs(), method, **options)
    assert "Continuing from step 7 " in capsys.readouterr().err
    assert not checkpoint.exists()
    whole = kgembed.train(clubs(), method, **options)
    assert np.array_equal(continued.vectors.matrix, whole.vectors.matrix)
    assert all(np.array_equal(continued.parameters[name], values) for name, values in whole.parameters.items())


def test_a_damaged_checkpoint_is_not_used(interrupt, capsys):
    checkpoint = interrupt("kge", epochs=9, **QUICK)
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
        (clubs(), {"optimiser": "sgd", "rate": 1000, "dim": 8}, "diverged; lower `rate`"),
    ],
)
def test_mistakes(graph, options, message):
    with pytest.raises(KgembedError, match=message):
        kgembed.train(graph, "kge", **options)


def test_cuda_gives_the_cpus_result_or_is_refused():
    options = {"dim": 8, "epochs": 2}
    if not torch.cuda.is_available():
        with pytest.raises(KgembedError, match="no CUDA device"):
            kgembed.train(clubs(), "kge", device="cuda", **options)
        return
    for method in ("kge", "sme"):
        cpu, cuda = (kgembed.train(clubs(), method, device=device, **options) for device in ("cpu", "cuda"))
        np.testing.assert_allclose(cuda.vectors.matrix, cpu.vectors.matrix, atol=1e-2)
