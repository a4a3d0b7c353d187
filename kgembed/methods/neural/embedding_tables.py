"""Parameters of which a step updates only the rows that it used."""

from typing import NamedTuple

from torch import Tensor


class Move(NamedTuple):
    """What a step adds to some distinct rows of a table, and to their sums of squared gradients."""

    rows: Tensor
    change: Tensor
    squares: Tensor


class EmbeddingTable:
    """Rows of parameters. Adagrad keeps one sum of squared gradients for each row, not for each number."""

    def __init__(self, values: Tensor, *, adagrad: bool, unit_length: bool = False) -> None:
        self.values, self.adagrad, self.unit_length = values, adagrad, unit_length
        self.squares = values.new_zeros(len(values))

    def take(self, rows: Tensor) -> Tensor:
        """Return a copy of these rows that gathers a gradient."""
        return self.values.index_select(0, rows).requires_grad_()

    def descend(self, rows: Tensor, gradient: Tensor, rate: float) -> None:
        """Take one step down the gradient of these rows. A row that is named many times gets their sum."""
        distinct, position = rows.unique(return_inverse=True)
        summed = gradient.new_zeros(len(distinct), gradient.shape[1]).index_add_(0, position, gradient)
        self.apply(self.move(distinct, summed, rate))

    def move(self, rows: Tensor, gradient: Tensor, rate: float) -> Move:
        """Return the step down the gradient of these distinct rows. It overwrites `gradient`, and not the table."""
        squares = gradient.norm(dim=1).square_() / gradient.shape[1]
        rates = rate * (self.squares[rows] + squares + 1e-10).rsqrt_()[:, None] if self.adagrad else rate
        return Move(rows, gradient.mul_(-rates), squares)

    def apply(self, move: Move) -> None:
        """Take a step that `move` has worked out."""
        self.squares.index_add_(0, move.rows, move.squares)
        if not self.unit_length:
            self.values.index_add_(0, move.rows, move.change)
            return
        values = move.change.add_(self.values.index_select(0, move.rows))
        # In one dimension a step can land exactly on the origin, which has no direction.
        values[:, 0].masked_fill_(values[:, 0] == 0, 1e-12)
        self.values.index_copy_(0, move.rows, values.div_(values.norm(dim=1, keepdim=True)))
