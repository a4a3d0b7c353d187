"""Keys and their vectors, under the names that gensim users know."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from numbers import Real
from typing import Any, overload

import numpy as np

from kgembed.errors import KgembedError, UnknownWordError
from kgembed.numerics.arrays import Array, Floats, Ints, unit_rows
from kgembed.support.gensim_extra import gensim_models

type Term = str | Array
"""A key, or a vector."""
type Terms = Term | Iterable[Term | tuple[Term, float]] | None
"""One term, or several, each of which may come in a pair with its weight."""


class UnplacedError(UnknownWordError):
    """A node that was in the graph, but that training could not place."""

    def __init__(self, key: str, where: str = "the model") -> None:
        super().__init__(key, (), where)
        self.args = (f"{key!r} has no vector in {where}, because no training edge links it to another node",)


class Vectors:
    """A matrix whose rows have keys. Keys must match exactly here, whereas `Model.find` is forgiving.

    `vectors["dog"]` gives one vector, and `vectors[["dog", "cat"]]` a matrix.

    Args:
        keys: Distinct keys, in the order of the rows.
        matrix: One row for each key. It is kept as float32.
        unplaced: Keys that training could not place. They have no row, and asking for one says why.

    Raises:
        KgembedError: If a key is repeated, or the matrix does not have one row for each.
    """

    def __init__(self, keys: Sequence[str], matrix: Array, unplaced: Collection[str] = ()) -> None:
        self.keys = list(keys)
        self.unplaced = unplaced
        self.matrix: Floats = np.ascontiguousarray(matrix, dtype=np.float32)
        self.key_to_index = {key: row for row, key in enumerate(self.keys)}
        if len(self.key_to_index) != len(self.keys):
            repeated = next(key for row, key in enumerate(self.keys) if self.key_to_index[key] != row)
            raise KgembedError(f"vectors need distinct keys, and {repeated!r} is repeated")
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.keys):
            raise KgembedError(f"{len(self)} keys need a matrix of as many rows, not of the shape {self.matrix.shape}")

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} x {self.vector_size}>"

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys)

    def __contains__(self, key: object) -> bool:
        return key in self.key_to_index

    def __getitem__(self, keys: str | Sequence[str]) -> Floats:
        rows = self.get_index(keys) if isinstance(keys, str) else [self.get_index(key) for key in keys]
        return np.asarray(self.matrix[rows])

    @property
    def vector_size(self) -> int:
        """The number of dimensions."""
        return int(self.matrix.shape[1])

    @cached_property
    def unit(self) -> Floats:
        """The matrix with rows of length 1."""
        return unit_rows(self.matrix)

    def get_index(self, key: str) -> int:
        """Return the row of a key.

        Raises:
            UnknownWordError: If there is no such key. It is a `KeyError`, and suggests close spellings.
        """
        if key not in self.key_to_index:
            raise UnplacedError(key) if key in self.unplaced else UnknownWordError(key, self.keys)
        return self.key_to_index[key]

    def similarity(self, first: str, second: str) -> float:
        """Return the cosine of two keys' vectors.

        Raises:
            UnknownWordError: If either key is missing.
        """
        return float(unit_rows(self[first]) @ unit_rows(self[second]))

    @overload
    def most_similar(
        self, positive: Terms = None, negative: Terms = None, topn: int = 10
    ) -> list[tuple[str, float]]: ...

    @overload
    def most_similar(self, positive: Terms = None, negative: Terms = None, *, topn: None) -> Floats: ...

    def most_similar(
        self, positive: Terms = None, negative: Terms = None, topn: int | None = 10
    ) -> list[tuple[str, float]] | Floats:
        """Find the keys nearest by cosine to the weighted sum of some terms, as gensim's method of this name does.

        A term is a key, whose vector is scaled to length 1, or a vector, which is taken as it is. A pair of a term
        and a number has that number as its weight, whichever argument it is in.

        Args:
            positive: A term, or a list of terms and pairs. Plain terms have the weight 1.
            negative: The same, where plain terms have the weight -1.
            topn: How many keys to return, or None for the cosines of all.

        Returns:
            Pairs of a key and its cosine, best first, without the keys that were given. With `topn=None`, an array
                with the cosine of every key, in the order of `keys`.

        Raises:
            UnknownWordError: If a key is missing.
            KgembedError: If no term is given, or a vector is of another length or is not finite.

        Examples:
            >>> vectors.most_similar(["king", "woman"], ["man"], topn=1)
            [('queen', 0.71)]
        """
        terms = _weighted(positive, 1.0) + _weighted(negative, -1.0)
        if not terms:
            raise KgembedError("most_similar needs at least one key or vector")
        query = np.sum([weight * self._vector_of(term) for term, weight in terms], axis=0)
        cosines = self.unit @ unit_rows(query)
        if topn is None:
            return cosines
        given = {term for term, _ in terms if isinstance(term, str)}
        if topn < 1:
            return []
        best = [(self.keys[row], float(cosines[row])) for row in _highest(cosines, topn + len(given))]
        return [(key, cosine) for key, cosine in best if key not in given][:topn]

    def to_gensim(self) -> Any:
        """Return a copy as gensim's `KeyedVectors`, with the keys spelled as they are here.

        Raises:
            KgembedError: If gensim is not installed. The message says where to get it.
        """
        copy = gensim_models("to_gensim()").KeyedVectors(self.vector_size)
        copy.add_vectors(self.keys, self.matrix)
        return copy

    def _vector_of(self, term: Term) -> Floats:
        if isinstance(term, str):
            return unit_rows(self[term])
        if np.shape(term) != (self.vector_size,) or not np.isfinite(term).all():
            raise KgembedError(f"a term must be a key, or a numpy vector of {self.vector_size} finite numbers")
        return np.asarray(term, np.float32)


def _weighted(terms: Terms, default_weight: float) -> list[tuple[Term, float]]:
    if terms is None:
        return []
    is_vector = isinstance(terms, np.ndarray) and terms.ndim == 1 and np.issubdtype(terms.dtype, np.number)
    items: list[Any] = [terms] if isinstance(terms, str) or is_vector else list(terms)
    return [(item[0], float(item[1])) if _is_pair(item) else (item, default_weight) for item in items]


def _is_pair(item: object) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[1], Real)


def _highest(scores: Floats, count: int) -> Ints:
    """The rows of the `count` highest scores, best first. Earlier rows win ties."""
    rows = np.arange(len(scores))
    if count < len(scores):
        rows = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]
