"""The best word and synset vectors that the graph gives: from a wordnet's pointers and definitions, and from
association norms if they are selected too."""

from dataclasses import dataclass

import numpy as np

from kgembed.graph import Graph
from kgembed.labels import SYNSET, WORD
from kgembed.methods import graph_fuse, mf
from kgembed.methods.fill import fill_missing
from kgembed.methods.fuse.associations import association_space, join
from kgembed.methods.fuse.landmarks import Landmarks
from kgembed.methods.fuse.network import Network
from kgembed.methods.fuse.recipe import FAVOURS, Recipe, recipe_for
from kgembed.methods.fuse.specialise import specialise, with_definitions
from kgembed.methods.fuse.translations import place_translations
from kgembed.methods.settings import BaseSettings, setting
from kgembed.model import Model
from kgembed.numerics.arrays import Floats
from kgembed.support.progress import progress
from kgembed.vectors import Vectors

NEEDS_EDGES = False  # a definition can place a word


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
    """What can be chosen about fuse. Its other constants are in `Recipe`."""

    favour: str = setting("balanced", "How hard antonyms are pushed apart.", choices=tuple(FAVOURS))


def train(graph: Graph, settings: Settings) -> Model:
    """Return vectors for a wordnet's words and synsets, in one space.

    Association norms alone get the vectors of mf, and any other graph those of `graph_fuse`.

    A node's profile is the square root of its personalised PageRank over the synsets (Hughes and Ramage 2007). The
    commonest words get vectors whose cosines follow their profiles' similarities, a ridge regression from profile to
    vector places all other nodes, and antonyms are then moved apart.
    """
    if mf.is_norms(graph):
        return mf.train(graph, mf.Settings(dim=settings.dim, seed=settings.seed))
    if not graph.is_wordnet:
        return graph_fuse.train(graph, settings.dim, settings.seed)
    network = Network(graph, recipe_for(graph, settings.favour))
    return finish(network, relatedness_space(network, settings), settings)


def memory(graph: Graph, settings: Settings) -> int:
    """Return the bytes of the landmarks' similarities and the synsets' vectors."""
    if not graph.is_wordnet:
        return mf.memory(graph, mf.Settings()) if mf.is_norms(graph) else graph_fuse.memory(graph, settings.dim)
    landmarks = min(graph.count(WORD), Recipe().landmarks)
    return 12 * landmarks**2 + 16 * graph.count(SYNSET) * settings.dim


def relatedness_space(network: Network, settings: Settings) -> Floats:
    """Return a row for every node of the graph: its unit vector before antonyms are told apart."""
    graph, dim, seed = network.graph, settings.dim, settings.seed
    associated = association_space(graph, network.recipe, dim, seed)
    is_cue = np.asarray(associated.any(axis=1))
    landmarks = Landmarks.choose(network, preferred=is_cue)
    maps = [landmarks.map_to(landmarks.coordinates(dim, seed))]
    if is_cue.any():
        maps.append(landmarks.map_to(associated[landmarks.words]))
    landmark_words = landmarks.words
    del landmarks  # their similarities are large

    spaces = [space[:, :dim] for space in network.project(maps)]
    from_wordnet = fill_missing(spaces[0], network.word_links, seed)
    if not is_cue.any():
        return from_wordnet
    spaces[1][graph.rows(WORD)][is_cue] = associated[is_cue]
    from_norms = fill_missing(spaces[1], network.word_links, seed)
    del spaces
    return join(from_wordnet, from_norms, landmark_words, network.recipe)


def finish(network: Network, vectors: Floats, settings: Settings) -> Model:
    """Return the model of a `relatedness_space`, with antonyms apart and zeros for what nothing places."""
    graph = network.graph
    with progress("Telling antonyms apart"):
        vectors = fill_missing(specialise(network, vectors), network.word_links, settings.seed)
        vectors = with_definitions(network, place_translations(network, vectors))
    vectors[network.is_isolated()] = 0
    return Model({label: Vectors(graph.keys_of(label), vectors[graph.rows(label)]) for label in (WORD, SYNSET)})


__all__ = ["Network", "Recipe", "Settings", "finish", "memory", "recipe_for", "relatedness_space", "train"]
