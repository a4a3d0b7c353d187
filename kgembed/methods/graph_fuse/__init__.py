"""fuse for any graph that is not a wordnet: near and far structure, relation types, text and features in one space."""

import math
from collections.abc import Iterator

import numpy as np

from kgembed.graph import Graph
from kgembed.methods.graph_fuse.recipe import Recipe
from kgembed.methods.graph_fuse.structure import Structure, principal_rows
from kgembed.methods.graph_fuse.text import TfIdf
from kgembed.methods.node_features import scaled_features
from kgembed.model import Model
from kgembed.numerics import svd
from kgembed.numerics.arrays import Array, Floats, unit_rows
from kgembed.numerics.noise import key_seeds
from kgembed.numerics.procrustes import best_rotation
from kgembed.support.progress import progress
from kgembed.vectors import Vectors

_SAMPLE_ROWS = 50_000


def train(graph: Graph, dim: int, seed: int, recipe: Recipe = Recipe()) -> Model:  # noqa: B008, as it is frozen
    """Return a vector for each node: the principal components of several views of it, side by side.

    The views are its community, its own neighbours, its relations, its degree, and its text and features mixed
    with those of the nodes around it. A node with none of these gets zeros.

    Args:
        graph: The graph.
        dim: The length of each vector.
        seed: Chooses the random starts.
        recipe: The constants.
    """
    seeds = key_seeds(graph.keys, seed)
    structure, words = Structure(graph.triples(), seeds, recipe), TfIdf(graph.documents, recipe.tokens)
    with progress("Fusing structure, text and features"):
        views, crowding = _structure_views(structure, dim, recipe)
        views += [(recipe.content, view) for view in _content_views(graph, structure, words, dim, seeds, recipe)]
        vectors = _principal_components(views, graph.size, dim, seed, recipe.flattening)
        total_weight = math.hypot(*(weight for weight, _ in views))
        del views
        # Principal components drop detail: who lies a few steps away, and the rare words that tell siblings apart.
        detail = np.zeros_like(vectors)
        if crowding:
            detail += recipe.surroundings * crowding**recipe.crowding_power / total_weight * structure.surroundings(dim)
        if words.matrix.nnz:
            detail += recipe.own_words * words.random_projection(dim, seed)
        vectors = _with_detail(vectors, detail)
        tokens = words.token_table(vectors, recipe.token_ridge) if words.matrix.nnz else None
        if tokens:  # the words also say where a node with no edge would lie among the edges
            unlinked = np.flatnonzero(~structure.is_linked)
            vectors[unlinked] = unit_rows(vectors[unlinked] + unit_rows(words.matrix[unlinked] @ tokens.vectors.matrix))
    return Model({graph.kind: Vectors(graph.keys, vectors)}, tokens=tokens)


def memory(graph: Graph, dim: int) -> int:
    """Return the bytes of the views, and of the copies that smoothing one of them takes."""
    views = 2 + any(graph.documents) + bool(graph.features)
    return 4 * graph.size * dim * (views + 2)


def _structure_views(structure: Structure, dim: int, recipe: Recipe) -> tuple[list[tuple[float, Floats]], float]:
    """The weighted views of the edges, and how crowded their communities are."""
    if not structure.is_linked.any():
        return [], 0
    communities, crowding = structure.communities(dim)
    views = [
        (1.0, communities),
        (recipe.neighbourhood, structure.neighbourhoods(dim)),
        (recipe.degree, structure.log_degrees()),
    ]
    if structure.has_types:
        views.append((recipe.relations, structure.relations(dim)))
    return views, crowding


def _content_views(
    graph: Graph, structure: Structure, words: TfIdf, dim: int, seeds: Array, recipe: Recipe
) -> Iterator[Floats]:
    def with_neighbours(content: Floats) -> Floats:
        return unit_rows(structure.smoothed(content) + recipe.own_content * content)

    if words.matrix.nnz:
        text = with_neighbours(principal_rows(words.matrix, dim, seeds, recipe.text_iterations))
        axes, strengths = svd.principal_axes(text, dim)
        yield unit_rows(text @ (axes * strengths**recipe.topics))
    if graph.features and (features := scaled_features(graph)).any():
        yield with_neighbours(features @ svd.principal_axes(features, dim)[0] if features.shape[1] > dim else features)


def _principal_components(
    views: list[tuple[float, Floats]], size: int, dim: int, seed: int, flattening: float
) -> Floats:
    """Unit rows along the directions that a sample shows, which saves holding all views in one matrix."""
    vectors = np.zeros((size, dim), np.float32)
    if views:
        sample = np.sort(np.random.default_rng(seed).permutation(size)[:_SAMPLE_ROWS])
        axes, strengths = svd.principal_axes(np.hstack([weight * view[sample] for weight, view in views]), dim)
        axes /= np.maximum(strengths, 1e-3 * strengths[0] + 1e-9) ** flattening
        for weight, view in views:
            own_axes, axes = np.split(axes, [view.shape[1]])
            vectors += view @ (weight * own_axes)
    return unit_rows(vectors)


def _with_detail(vectors: Floats, detail: Floats) -> Floats:
    """Unit sums, with the vectors first turned onto the detail.

    Principal axes change their signs and order with the graph. Without the turn, no rotation could bring a retrained
    model back onto this one.
    """
    if not detail.any():
        return vectors
    rotation, _ = best_rotation(vectors, detail)
    detail += vectors @ rotation.astype(np.float32)
    return unit_rows(detail)
