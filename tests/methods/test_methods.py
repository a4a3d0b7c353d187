"""The contract that every method keeps."""

import numpy as np
import pytest

import kgembed
from kgembed import Graph, KgembedError
from kgembed.methods import METHODS

QUICK = {"kge": {"interaction": "complex", "epochs": 3}, "sme": {"epochs": 3}, "rw": {"walks": 3000}}
AWKWARD = {
    "one edge": [("a", "r", "b")],
    "disconnected": [("a", "r", "b"), ("c", "s", "d"), ("d", "s", "e"), ("lonely", "r", "lonely")],
    "self-loop": [("a", "r", "a")],
    "weightless": [("a", "r", "b", 0.0)],
    "star": [("hub", "r", f"leaf{n}") for n in range(50)],
}
every_method = pytest.mark.parametrize("method", METHODS)


def train(graph, method, **options):
    return kgembed.train(graph, method, **{"dim": 12, **QUICK.get(method, {}), **options})


def assert_usable(model, graph, dim=12):
    assert model.keys == graph.keys
    for vectors in model.spaces.values():
        assert (vectors.matrix.dtype, vectors.vector_size) == (np.float32, dim)
        assert np.isfinite(vectors.matrix).all()
        assert vectors.matrix.any(axis=1).all()


@pytest.fixture(scope="module")
def two_camps():
    """Large enough for the randomised and threaded paths."""
    random = np.random.default_rng(0)
    pairs = random.integers(900, size=(2, 5000, 2))
    return Graph.from_triples(
        (f"{camp}{a}", "r", f"{camp}{b}") for camp, ends in zip("xy", pairs, strict=True) for a, b in ends
    )


@every_method
def test_the_same_seed_gives_the_same_vectors(method, mini_graph, two_camps):
    for graph in (mini_graph, two_camps):
        first, again = (train(graph, method, seed=3) for _ in range(2))
        assert_usable(first, graph)
        assert np.array_equal(first.vectors.matrix, again.vectors.matrix)
    assert not np.array_equal(first.vectors.matrix, train(two_camps, method, seed=4).vectors.matrix)


@every_method
@pytest.mark.parametrize("triples", AWKWARD.values(), ids=AWKWARD)
def test_awkward_graphs_give_a_result_or_a_clear_error(method, triples):
    graph = Graph.from_triples(triples)
    try:
        assert_usable(train(graph, method), graph)
    except KgembedError as error:
        assert method in ("sme", "kge"), "only methods that score edges may need some"
        assert "edge" in str(error) or "triple" in str(error)


@every_method
def test_an_empty_selection_is_refused(method):
    with pytest.raises(KgembedError, match="no nodes"):
        train(Graph.from_triples([]), method)


@every_method
@pytest.mark.parametrize("dim", [2, 300])
def test_any_dimension_fits_a_small_wordnet(method, mini_graph, dim):
    assert_usable(train(mini_graph, method, dim=dim), mini_graph, dim)


@every_method
def test_held_out_splits_do_not_shape_the_vectors(method):
    known = [("a", "r", "b"), ("b", "r", "c"), ("c", "r", "d"), ("d", "r", "e")]
    first, second = (Graph.from_triples([*known, ("a", "r", end, 1.0, "test")]) for end in "de")
    assert np.array_equal(train(first, method).vectors.matrix, train(second, method).vectors.matrix)


@pytest.mark.parametrize("method", ["mf", "rw", "fuse"])
def test_communities_come_apart(method, two_camps):
    vectors = kgembed.train(two_camps, method, dim=16).vectors
    assert all(key[0] == f"{camp}" for camp in "xy" for key, _ in vectors.most_similar(f"{camp}1"))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"dim": 0}, "--dim"), ({"dim": 5000}, "4096"), ({"walkz": 3}, "walkz"), ({"preset": "x"}, "preset")],
)
def test_bad_settings_are_refused(mini_graph, options, message):
    with pytest.raises(KgembedError, match=message):
        kgembed.train(mini_graph, "rw", **options)
