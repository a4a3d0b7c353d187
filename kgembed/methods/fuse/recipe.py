"""fuse's constants, chosen on the development splits of word pairs. benchmarks/ablations.py varies them."""

from dataclasses import dataclass, field, replace

from kgembed.graph import Graph

_ANTONYMS_WITH_NORMS = 0.87
_POINTER_WEIGHTS = {"antonym": 0.0, "hyponym": 0.5, "instance_hyponym": 0.25, "derivation": 2.0}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The weights and sizes of each stage of fuse."""

    # The walk. Weights are against 1 for a pointer.
    pointer_weights: dict[str, float] = field(default_factory=_POINTER_WEIGHTS.copy)
    definitions: float = 0.7
    examples: float = 0.25
    backwards: float = 0.7  # from a word's sense to the synsets that mention it
    other_senses: float = 0.5  # from a synset to the usual senses of its own words
    decay: float = 0.85

    # The reduction.
    landmarks: int = 10_000
    weak_similarity: float = 0.02  # where the logarithm starts to bend
    refinements: int = 14
    ridge: float = 0.3

    # Association norms.
    backward_associations: float = 0.3
    association_share: float = 0.6

    # Specialisation: how far a node moves towards its relatives. Hypernyms have a weight for each step up.
    hypernyms: tuple[float, ...] = (0.3, 0.15)
    hyponyms: float = 0.4
    derivations: float = 0.2
    mentions: float = 0.2  # the kinds of thing whose definitions use the word
    stems: float = 0.4  # for a rare word, the word that it is spelled from
    antonyms: float = 0.55  # away from them

    # Other nodes.
    synset_definition: float = 0.67
    synset_examples: float = 0.33
    translated_synset: float = 0.5  # against 1 for its words


FAVOURS = {"balanced": Recipe(), "similarity": Recipe(antonyms=0.85), "relatedness": Recipe(hypernyms=(), antonyms=0)}


def recipe_for(graph: Graph, favour: str) -> Recipe:
    """Return the recipe of one of `FAVOURS` for a graph."""
    recipe = FAVOURS[favour]
    if not len(graph.word_edges()):
        return recipe
    # Association norms already say what a word goes with. With fewer pulls, a smaller push has the same effect.
    antonyms = _ANTONYMS_WITH_NORMS * recipe.antonyms
    return replace(recipe, hypernyms=recipe.hypernyms[:1], hyponyms=0, derivations=0, mentions=0, antonyms=antonyms)
