"""The constants of fuse for graphs that are not wordnets. One set serves every graph."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The sizes of each stage, and the weight of each view of a node against 1 for its community."""

    regularisation: float = 0.3  # added to each degree, as a share of the mean degree
    products: int = 36  # of the adjacency matrix with the vectors, in the search for its eigenvectors
    decay: float = 0.9  # the share of a smoothed vector that comes from the neighbours
    steps: int = 10
    surrounding_steps: int = 3

    neighbourhood: float = 0.4
    relations: float = 0.3
    degree: float = 0.2
    surroundings: float = 1.5  # times the crowding of the communities, to this power:
    crowding_power: int = 10
    content: float = 1.5  # of the text, and of the features
    own_content: float = 0.15  # against 1 for the smoothed content
    own_words: float = 0.15  # against 1 for all the views together

    flattening: float = 0.15  # each principal component is divided by this power of its strength

    topics: float = 0.3  # each principal component of the text is multiplied by this power of its strength
    text_iterations: int = 4
    tokens: int = 100_000
    token_ridge: float = 1.0
