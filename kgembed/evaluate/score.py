"""One measured figure."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Score:
    """`value` is on its natural scale, and NaN where nothing could be scored. `low` to `high` is a 95% interval.

    `coverage` is the share of the data set's items that the model has words for.
    """

    dataset: str
    metric: str
    value: float
    coverage: float | None = None
    low: float | None = None
    high: float | None = None
    details: dict[str, Any] = field(default_factory=dict)

    def as_row(self) -> dict[str, Any]:
        """The fields that apply, then the details."""
        fields = {name: value for name, value in vars(self).items() if value is not None}
        details = fields.pop("details")
        return fields | details  # type: ignore[no-any-return]
