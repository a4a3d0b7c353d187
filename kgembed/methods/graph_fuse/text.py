"""The words of the nodes' text as a matrix, and the vectors of those words in a finished space."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from kgembed.numerics import svd
from kgembed.numerics.arrays import Array, Floats, numbering, unit_rows
from kgembed.numerics.katz import rows_to_unit_length
from kgembed.numerics.noise import key_seeds, noise
from kgembed.numerics.spectrum import in_lanes
from kgembed.semantics.token_table import TokenTable
from kgembed.text.tokens import word_parts
from kgembed.vectors import Vectors

_SOLVER_STEPS = 8


class TfIdf:
    """The TF-IDF weights of each text's tokens.

    Args:
        texts: A text for each node, which may be empty.
        most_tokens: How many of the commonest tokens to keep.

    Attributes:
        matrix: A unit row for each text, and a column for each token.
    """

    def __init__(self, texts: Sequence[str], most_tokens: int) -> None:
        number_of, numbers, ends = numbering(), list[int](), [0]
        for text in texts:
            numbers.extend(map(number_of.__getitem__, word_parts(text) if text else ()))
            ends.append(len(numbers))
        cells = (np.ones(len(numbers), np.float32), np.array(numbers, np.int32), np.array(ends, np.int32))
        counts = sparse.csr_array(cells, (len(texts), len(number_of)))
        counts.sum_duplicates()
        frequencies = np.bincount(counts.indices, minlength=len(number_of))
        kept = np.sort(np.argsort(-frequencies, kind="stable")[:most_tokens])
        self._tokens: list[str] = np.array(list(number_of), object)[kept].tolist()
        self._weights = np.log1p(np.count_nonzero(np.diff(ends)) / frequencies[kept]).astype(np.float32)
        counts = counts[:, kept]
        counts.data = (1 + np.log(counts.data)) * self._weights[counts.indices]
        self.matrix = rows_to_unit_length(counts)

    def random_projection(self, dim: int, seed: int) -> Floats:
        """Return unit rows that keep every token's part in a text, however rare it is, with some noise."""
        return unit_rows(self.matrix @ noise(key_seeds(self._tokens, seed), dim, stream=3))

    def token_table(self, vectors: Floats, ridge: float) -> TokenTable:
        """Return the token vectors whose weighted sums come closest to the nodes' vectors.

        This is a ridge regression, solved by a few steps of preconditioned conjugate gradients.
        """
        blocks = [self.matrix]
        diagonal = (self.matrix.power(2).sum(axis=0) + ridge).astype(np.float32)[:, None]
        residual = svd.transposed_product(blocks, vectors)
        solution, direction = in_lanes(np.zeros_like(residual)), residual / diagonal
        size = _dots(residual, direction)
        for _ in range(_SOLVER_STEPS):
            image = svd.transposed_product(blocks, svd.project(blocks, direction)) + np.float32(ridge) * direction
            step = size / _dots(direction, image)
            solution += step * direction
            residual -= step * image
            scaled = residual / diagonal
            size, last_size = _dots(residual, scaled), size
            direction = scaled + size / last_size * direction
        return TokenTable(Vectors(self._tokens, solution[:, : vectors.shape[1]]), self._weights)


def _dots(first: Array, second: Array) -> Floats:
    """The dot product of each two columns, kept above zero."""
    return np.asarray(np.maximum(np.einsum("ij,ij->j", first, second), 1e-20), np.float32)
