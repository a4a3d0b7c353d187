"""`train --with`: joining a sentence encoder or imported vectors to the model of a graph.

Each node's two vectors are put side by side, and reduced to the model's dimension along their principal axes. The
partner's half of those axes then places any new text.
"""

from dataclasses import replace

import numpy as np

from kgembed.graph import Graph
from kgembed.labels import SYNSET, WORD
from kgembed.methods.fuse.network import Network
from kgembed.methods.fuse.recipe import recipe_for
from kgembed.methods.fuse.specialise import part_antonyms
from kgembed.methods.glosses import sense_matrix
from kgembed.methods.joining.partners import Encoder, Partner, WordVectors
from kgembed.methods.joining.views import view_of
from kgembed.model import Model
from kgembed.numerics import svd
from kgembed.numerics.arrays import Floats, unit_rows
from kgembed.semantics.encoder_map import EncoderMap
from kgembed.semantics.token_table import TokenTable
from kgembed.support.progress import progress
from kgembed.vectors import Vectors

_PARTNER_SHARE = 0.47
_SHARE_BESIDE_NORMS = 0.3  # association norms already hold much of what text can teach
_ANTONYM_STRENGTH = 0.8  # a partner has learned from text, in which antonyms keep the same company
_SAMPLE_ROWS = 20_000


def joined(model: Model, graph: Graph, partner: Partner, favour: str | None) -> Model:
    """Return a model with a partner joined to it.

    Args:
        model: A model with a row for every node of the graph, which is zero for one that is not placed.
        graph: The graph that it was trained on.
        partner: The encoder or the vectors.
        favour: That of fuse, if antonyms are to be moved apart in the partner's vectors too.

    Raises:
        KgembedError: If the nodes have no text that the partner knows.
    """
    own = _node_vectors(model, graph)
    view = view_of(graph, own, model.uses, partner)
    with progress(f"Joining {partner.record.name}"):
        theirs = view.vectors
        if favour and graph.is_wordnet:
            theirs = part_antonyms(Network(graph, recipe_for(graph, favour)), theirs, _ANTONYM_STRENGTH)
        share = _SHARE_BESIDE_NORMS if graph.has_source("associations") else _PARTNER_SHARE
        first, second = np.sqrt([1 - share, share], dtype=np.float32)
        sample = view.encoded[:_SAMPLE_ROWS]
        if graph.kind != WORD:
            sample = np.random.default_rng(0).permutation(graph.size)[:_SAMPLE_ROWS]
        dim = own.shape[1]
        axes, _ = svd.principal_axes(np.hstack([first * own[sample], second * theirs[sample]]), dim)
        own_axes, their_axes = first * axes[:dim], second * axes[dim:]
        vectors = unit_rows(own @ own_axes + theirs @ their_axes)

    spaces = {label: Vectors(space.keys, vectors[graph.rows(label)]) for label, space in model.spaces.items()}
    encoder_map = EncoderMap(view.mean, their_axes)
    model = replace(model, spaces=spaces, tokens=model.tokens and model.tokens.mapped(own_axes), encoder=partner.record)
    if isinstance(partner, Encoder):
        # The principal axes lose some of the detail that tells one definition from the next.
        inventory = model.inventory and replace(model.inventory, encoded=view.vectors[graph.size :].astype(np.float16))
        return replace(model, encoder_map=encoder_map, inventory=inventory)
    return replace(model, tokens=_with_their_words(model, graph, partner, encoder_map))


def _node_vectors(model: Model, graph: Graph) -> Floats:
    """A unit vector for every node. Where the method has none for synsets, each is the mean of its words."""
    matrices = [space.matrix for space in model.spaces.values()]
    if graph.is_wordnet and SYNSET not in model.spaces:
        matrices.append(sense_matrix(graph, np.ones(len(graph.senses))).T @ model.vectors.unit)
    return unit_rows(np.vstack(matrices))


def _with_their_words(model: Model, graph: Graph, partner: WordVectors, encoder_map: EncoderMap) -> TokenTable | None:
    """The model's tokens, and those of the partner's words that it lacks, so that it needs no other file."""
    own = model.tokens
    known = set(graph.keys) if graph.kind == WORD else set(own.vectors.keys if own else ())
    added = partner.words_beside(known)
    vectors = encoder_map.placed(added.matrix)
    if own is None:
        return TokenTable(Vectors(added.keys, vectors), np.ones(len(added), np.float32)) if len(added) else None
    typical = np.median(own.weights * np.linalg.norm(own.vectors.matrix, axis=1))
    table = Vectors([*own.vectors.keys, *added.keys], np.vstack([own.vectors.matrix, vectors]))
    return TokenTable(table, np.append(own.weights, np.full(len(added), typical, np.float32)))
