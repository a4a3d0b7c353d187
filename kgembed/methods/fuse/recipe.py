"""fuse's constants, chosen on the development splits of word pairs. benchmarks/ablations.py varies them."""

from dataclasses import dataclass, field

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
    hypernyms: tuple[float, ...] = (0.3, 0.1, 0.05)
    hyponyms: float = 0.4
    derivations: float = 0.2
    mentions: float = 0.2  # the kinds of thing whose definitions use the word
    antonyms: float = 0.37  # away from them
    contrasts: float = 0.25  # away along the line between two antonyms, for all that is on one's side

    # Other nodes.
    synset_definition: float = 0.67
    synset_examples: float = 0.33
    translated_synset: float = 0.5  # against 1 for its words


FAVOURS = {
    "balanced": Recipe(),
    "similarity": Recipe(
        hypernyms=(0.35, 0, 0.2), hyponyms=0.1, derivations=0.3, mentions=0.05, antonyms=0.5, contrasts=0.5
    ),
    "relatedness": Recipe(hypernyms=(), hyponyms=0.2, derivations=0, antonyms=0, contrasts=0),
}
