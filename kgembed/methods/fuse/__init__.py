"""The best word and synset vectors that the graph gives: from a wordnet's pointers and definitions, and from
association norms if they are selected too."""

from dataclasses import dataclass

import numpy as np

from kgembed.graph import Graph
from kgembed.methods import mf
from kgembed.methods.fill import fill_missing
from kgembed.methods.fuse.associations import association_space, join, word_links
from kgembed.methods.fuse.landmarks import Landmarks
from kgembed.methods.fuse.network import Network
from kgembed.methods.fuse.recipe import FAVOURS, Recipe
from kgembed.methods.fuse.specialise import specialise
from kgembed.methods.settings import BaseSettings, setting
from kgembed.model import Model
from kgembed.numerics.arrays import Floats
from kgembed.support.progress import note, progress
from kgembed.vectors import Vectors

NEEDS_EDGES = False  # a definition can place a word


@dataclass(frozen=True, kw_only=True)
class Settings(BaseSettings):
    favour: str = setting("balanced", "How hard antonyms are pushed apart.", choices=tuple(FAVOURS))


def train(graph: Graph, settings: Settings) -> Model:
    if not graph.is_wordnet:
        note("There is no wordnet to fuse, so this is the same as `train mf`")
        return mf.train(graph, mf.Settings(dim=settings.dim, seed=settings.seed))
    network = Network(graph, FAVOURS[settings.favour])
    return finish(network, relatedness_space(network, settings), settings)


def memory(graph: Graph, settings: Settings) -> int:
    if not graph.is_wordnet:
        return mf.memory(graph, mf.Settings())
    landmarks = min(graph.size, Recipe().landmarks)
    return 12 * landmarks**2 + 16 * (len(graph.nodes) - graph.size) * settings.dim


def relatedness_space(network: Network, settings: Settings) -> Floats:
    """A unit vector for every node of the graph, before antonyms are told apart."""
    graph, seed = network.graph, settings.seed
    associated = association_space(graph, network.recipe, settings.dim, seed)
    is_cue = np.asarray(associated.any(axis=1))
    landmarks = Landmarks.choose(network, preferred=is_cue)
    maps = [landmarks.map_to(landmarks.coordinates(settings.dim, seed))]
    if is_cue.any():
        maps.append(landmarks.map_to(associated[landmarks.words]))
    words = landmarks.words
    del landmarks

    spaces = [space[:, : settings.dim] for space in network.carry(maps)]
    links = word_links(graph)
    if is_cue.any():
        spaces[1][: graph.size][is_cue] = associated[is_cue]
        spaces = [fill_missing(space, links, seed) for space in spaces]
        return join(spaces[0], spaces[1], words, network.recipe)
    return fill_missing(spaces[0], links, seed)


def finish(network: Network, vectors: Floats, settings: Settings) -> Model:
    graph = network.graph
    with progress("Telling antonyms apart"):
        vectors = fill_missing(specialise(network, vectors), word_links(graph), settings.seed)
    words, synsets = np.split(vectors, [graph.size])
    synset_keys = list(graph.nodes["key"].iloc[graph.size :])
    return Model({"word": Vectors(graph.keys, words), "synset": Vectors(synset_keys, synsets)})


__all__ = ["Network", "Recipe", "Settings", "finish", "memory", "relatedness_space", "train"]
