"""The way from a sentence encoder's vectors into a model's space."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from kgembed.numerics.arrays import Array, Floats, unit_rows


@dataclass(frozen=True, eq=False)
class EncoderMap:
    """An encoder's vector has the `mean` taken from it, and is then multiplied by the `axes`."""

    mean: Floats
    axes: Floats

    def centred(self, encoded: Floats) -> Floats:
        """Return unit vectors about the mean, still in the encoder's space. Zeros stay zeros."""
        return unit_rows((encoded - self.mean) * encoded.any(axis=1, keepdims=True))

    def placed(self, encoded: Floats) -> Floats:
        """Return unit vectors in the model's space. Zeros stay zeros."""
        return unit_rows(self.centred(encoded) @ self.axes)

    def mapped(self, matrix: Floats) -> Self:
        """Return the map into the space that this matrix leads to from the model's."""
        return replace(self, axes=self.axes @ matrix)

    def to_arrays(self) -> dict[str, Array]:
        """Return the two arrays by name, for saving."""
        return dict(vars(self))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """Return the map that `to_arrays` was called on."""
        return cls(**arrays)
