"""One measured figure."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Score:
    """One metric of one model on one data set.

    Attributes:
        dataset: The data set's name.
        metric: The metric's name. A baseline adds a suffix, as in `map_random`.
        value: The score on its natural scale (0.61, not 61), or NaN if nothing could be scored.
        coverage: The share of the data set's items that the model has words for.
        low: The lower end of a 95% interval.
        high: Its upper end.
        details: Whatever else the task reports, such as the number of items or a p-value.
    """

    dataset: str
    metric: str
    value: float
    coverage: float | None = None
    low: float | None = None
    high: float | None = None
    details: dict[str, Any] = field(default_factory=dict)

    def as_row(self) -> dict[str, Any]:
        """Return the fields that apply and then the details, as `--json` prints them."""
        fields = {name: value for name, value in vars(self).items() if name != "details" and value is not None}
        return fields | self.details
