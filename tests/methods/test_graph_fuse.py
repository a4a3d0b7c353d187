"""fuse on graphs that are not wordnets, placing nodes in its space, and classifying them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import kgembed
from kgembed import Graph, KgembedError
from kgembed.evaluate.node_classification.classifier import class_scores
from kgembed.graph import node_table
from kgembed.methods.placement import place
from kgembed.numerics.edges import Edges
from kgembed.numerics.noise import key_seeds
from kgembed.numerics.spectrum import leading_eigenvectors
from kgembed.source import read_source

SIZE, GROUPS = 600, 4
KEYS = [f"n{row:03}" for row in range(SIZE)]
CLASSES = [(key, row % GROUPS) for row, key in enumerate(KEYS)]


def graph_of(heads, tails, relations=None, **columns):
    edges = Edges.named(heads, relations or ["r"] * len(heads), tails).merged()
    return Graph(node_table(KEYS, "entity", **columns), edges)


def ends(*, in_groups):
    random = np.random.default_rng(0)
    heads, tails = np.arange(6 * SIZE) % SIZE, random.integers(SIZE, size=6 * SIZE)
    return heads, tails - tails % GROUPS + heads % GROUPS if in_groups else tails


def accuracy(model, classes=CLASSES):
    return {score.metric: score.value for score in kgembed.evaluate.nodes(model, classes)}["accuracy"]


def test_each_kind_of_evidence_alone_tells_the_groups_apart():
    noise = ends(in_groups=False)
    assert accuracy(kgembed.train(graph_of(*noise), dim=16)) < 0.4
    assert accuracy(kgembed.train(graph_of(*ends(in_groups=True)), dim=16)) > 0.99
    texts = [f"topic{row % GROUPS} word{row % 7}" for row in range(SIZE)]
    assert accuracy(kgembed.train(graph_of(*noise, text=texts), dim=16)) > 0.95
    features = {"entity": np.eye(GROUPS, dtype=np.float32)[np.arange(SIZE) % GROUPS] * 1000}
    assert accuracy(kgembed.train(replace(graph_of(*noise), features=features), dim=16)) > 0.95
    types = [f"r{head % GROUPS}" for head in noise[0]]
    assert accuracy(kgembed.train(graph_of(*noise, types), dim=64)) > 0.9


def test_a_node_with_no_edge_is_placed_by_its_text_or_not_at_all():
    heads, tails = ends(in_groups=True)
    linked = (heads > 1) & (tails > 1)
    texts = ["", *(f"topic{row % GROUPS}" for row in range(1, SIZE))]
    model = kgembed.train(graph_of(heads[linked], tails[linked], text=texts), dim=16)
    assert model.unplaced == ("n000",)
    assert {int(key[1:]) % GROUPS for key, _ in model.vectors.most_similar("n001", topn=20)} == {1}


@given(st.lists(st.tuples(st.integers(0, 7), st.sampled_from("ab"), st.integers(0, 7)), min_size=1), st.integers(1, 9))
def test_every_linked_node_gets_a_unit_vector(rows, dim):
    linked = {str(end) for head, _, tail in rows if head != tail for end in (head, tail)}
    if linked:
        model = kgembed.train(Graph.from_triples(rows), dim=dim)
        assert set(model.keys) == linked
        assert np.allclose(np.linalg.norm(model.vectors.matrix, axis=1), 1, atol=1e-4)


@pytest.mark.parametrize("method", ["fuse", "mf"])
def test_new_nodes_land_in_their_groups_and_move_no_other(method):
    heads, tails = ends(in_groups=True)
    is_old = (heads >= 40) & (tails >= 40)
    model = kgembed.train(graph_of(heads[is_old], tails[is_old]), method, dim=16)
    placement = place(model, graph_of(heads, tails))
    assert (placement.new, placement.moved, placement.removed) == (KEYS[:40], [], [])
    assert (placement.model.vectors[model.keys] == model.vectors.matrix).all()
    split = [(key, group, "test" if key in placement.new else "train") for key, group in CLASSES]
    assert accuracy(placement.model, split) == 1


def test_many_small_groups_stay_apart_and_survive_a_new_first_node():
    random = np.random.default_rng(0)
    heads = np.arange(30_000) % 6000
    tails = np.where(random.random(len(heads)) < 0.8, heads // 10 * 10, heads + 10) + random.integers(
        10, size=len(heads)
    )
    rows = [(f"n{head}", f"r{random.integers(9)}", f"n{tail}") for head, tail in zip(heads, tails, strict=True)]
    old, new = (kgembed.train(Graph.from_triples(rows + more), dim=32).vectors for more in ([], [("a", "r0", "n0")]))
    nearest = [(row, int(old.most_similar(f"n{row}")[0][0][1:])) for row in range(0, 6000, 30)]
    assert np.mean([row // 10 == other // 10 for row, other in nearest]) > 0.9
    assert np.linalg.svd(old.matrix.T @ new[old.keys], compute_uv=False).sum() / len(old) > 0.95


def test_the_eigenvalues_are_numpys():
    links = graph_of(*ends(in_groups=True)).edges.matrix(SIZE)
    matrix = sparse.csr_array((links + links.T) / 20)
    values, vectors = leading_eigenvectors(matrix, 8, 40, key_seeds(KEYS, 0))
    assert values == pytest.approx(np.linalg.eigvalsh(matrix.toarray())[::-1][:8], abs=0.002)
    assert np.allclose(vectors.T @ vectors, np.eye(8), atol=0.01)


def test_the_classifier_is_scikit_learns():
    random = np.random.default_rng(0)
    vectors = random.standard_normal((200, 6)).astype(np.float32)
    classes = vectors[:, :2] + random.standard_normal((200, 2)) > 0.5
    expected = [LogisticRegression(tol=1e-8).fit(vectors, column).decision_function(vectors) for column in classes.T]
    assert np.allclose(class_scores(vectors, classes, vectors).T, expected, atol=0.02)


def test_a_file_of_labels_gives_the_same_scores_however_it_is_saved(tmp_path):
    model = kgembed.train(graph_of(*ends(in_groups=True)), "random", dim=4)
    rows = [(key, "big" if row % 4 else "small") for row, key in enumerate(KEYS)] + [("absent", "big")]
    (tmp_path / "a.tsv").write_text("".join(f"{key}\t{label}\n" for key, label in rows))
    (tmp_path / "a.csv").write_text(
        "Class;Node\n" + "".join(f"{label.upper() if key < 'n1' else label};{key}\n" for key, label in rows[::-1])
    )
    scores = kgembed.evaluate.nodes(model, tmp_path / "a.tsv")
    assert scores == kgembed.evaluate.nodes(model, tmp_path / "a.csv")
    majority = next(score for score in scores if score.metric == "micro_f1_majority")
    assert (majority.value, majority.coverage) == pytest.approx((451 / 601, 600 / 601), abs=1e-3)
    with pytest.raises(KgembedError, match="two splits"):
        kgembed.evaluate.nodes(model, [("n001", "a", "train"), ("n001", "b", "test")])


def test_few_terms_of_a_real_ontology_have_a_twin(data):
    source = read_source("ontology", data / "ontologies" / "physh_skos.ttl.xz")
    graph = Graph.from_triples(zip(*(source.triples[part] for part in ("head", "relation", "tail")), strict=True))
    titles = dict(zip(source.entities["name"], source.entities["title"], strict=True))
    vectors = kgembed.train(replace(graph, nodes=graph.nodes.assign(name=[titles[key] for key in graph.keys])), dim=128)
    cosines = vectors.vectors.unit @ vectors.vectors.unit.T
    assert np.mean((cosines >= 0.999).sum(axis=1) > 1) < 0.02
