"""fuse's constants, chosen on the development splits of MEN and SimVerb. benchmarks/ablations.py varies them."""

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

    # Specialisation.
    hypernyms: float = 0.3
    antonyms: float = 0.4


FAVOURS = {
    "balanced": Recipe(),
    "similarity": Recipe(antonyms=0.7, hypernyms=0.2, definitions=0.3, examples=0.05, association_share=0.45),
    "relatedness": Recipe(antonyms=0.0, hypernyms=0.0),
}
