"""Keys and their vectors, under the names that gensim users know."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from kgembed.errors import KgembedError, UnknownWordError
from kgembed.numerics.arrays import Array, Floats, unit_rows
from kgembed.numerics.nearest import top_k


class Vectors:
    """`matrix[i]` is the float32 vector of `keys[i]`. Keys match exactly; `Model.find` is forgiving."""

    def __init__(self, keys: Sequence[str], matrix: Array) -> None:
        self.keys = list(keys)
        self.matrix: Floats = np.ascontiguousarray(matrix, dtype=np.float32)
        self.key_to_index = {key: row for row, key in enumerate(self.keys)}
        if self.matrix.ndim != 2 or not len(self.matrix) == len(self.keys) == len(self.key_to_index):
            raise KgembedError("vectors need distinct keys and a matrix with one row for each")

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
        return int(self.matrix.shape[1])

    @cached_property
    def unit(self) -> Floats:
        """The matrix with rows of length 1."""
        return unit_rows(self.matrix)

    def get_index(self, key: str) -> int:
        if key not in self.key_to_index:
            raise UnknownWordError(key, self.keys)
        return self.key_to_index[key]

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two keys' vectors."""
        return float(unit_rows(self[first]) @ unit_rows(self[second]))

    def most_similar(
        self, positive: str | Sequence[str], negative: str | Sequence[str] = (), topn: int = 10
    ) -> list[tuple[str, float]]:
        """The keys nearest by cosine to the sum of `positive` less `negative`, those keys left out."""
        added, taken = (
            [self.get_index(key) for key in ([keys] if isinstance(keys, str) else keys)]
            for keys in (positive, negative)
        )
        query = unit_rows(self.unit[added].sum(axis=0) - self.unit[taken].sum(axis=0))
        given = {*added, *taken}
        (rows,), (cosines,) = top_k(query[None], self.unit, topn + len(given))
        found = zip(rows.tolist(), cosines.tolist(), strict=True)
        return [(self.keys[row], cosine) for row, cosine in found if row not in given][:topn]
