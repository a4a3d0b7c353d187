"""Vectors for the words in the text of a graph's nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kgembed.numerics.arrays import Array, Floats, from_json_array, numbering, to_json_array, unit_rows
from kgembed.text.tokens import word_parts
from kgembed.vectors import Vectors


@dataclass(frozen=True, eq=False)
class TokenTable:
    """What lets a model of any graph embed text: a text is the sum of its tokens' vectors, each times its weight.

    Attributes:
        vectors: A vector in the model's space for each token, as `word_parts` spells them. Its length counts.
        weights: How much each token says, such as its inverse document frequency.
    """

    vectors: Vectors
    weights: Floats

    @classmethod
    def of(cls, texts: Sequence[str], matrix: Floats) -> Self:
        """Return the table in which each token points to the mean of the nodes whose text has it.

        Args:
            texts: The text of each node.
            matrix: The nodes' vectors. A node with a zero vector is left out.
        """
        from scipy import sparse  # opening a model does not need scipy

        number_of = numbering()
        placed = np.flatnonzero(matrix.any(axis=1))
        numbers = [[number_of[token] for token in dict.fromkeys(word_parts(texts[row]))] for row in placed.tolist()]
        lengths = np.array([len(each) for each in numbers], np.int64)
        tokens = np.array([number for each in numbers for number in each], np.int64)
        # A short text says more about each of its tokens than a long one does.
        shares = np.repeat(1 / np.sqrt(np.maximum(lengths, 1), dtype=np.float32), lengths)
        holds = sparse.csr_array((shares, (tokens, np.repeat(placed, lengths))), (len(number_of), len(matrix)))
        weights = np.log1p(len(placed) / np.maximum(np.diff(holds.indptr), 1)).astype(np.float32)
        return cls(Vectors(list(number_of), unit_rows(holds @ unit_rows(matrix))), weights)

    def mapped(self, matrix: Array) -> Self:
        """Return the table with each vector multiplied by a matrix."""
        return type(self)(Vectors(self.vectors.keys, self.vectors.matrix @ matrix), self.weights)

    def to_arrays(self) -> dict[str, Array]:
        """Return the table as plain arrays, for saving."""
        return {"keys": to_json_array(self.vectors.keys), "vectors": self.vectors.matrix, "weights": self.weights}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """Return the table that `to_arrays` was called on."""
        return cls(Vectors(from_json_array(arrays["keys"]), arrays["vectors"]), arrays["weights"])
