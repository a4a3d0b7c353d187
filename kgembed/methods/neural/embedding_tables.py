"""Parameters of which a step updates only the rows that it used."""

from torch import Tensor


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
        values, squares = self.values.index_select(0, distinct), self.squares[distinct]
        self._step(values, squares, summed, rate)
        self.values.index_copy_(0, distinct, values)
        self.squares[distinct] = squares

    def descend_all(self, gradient: Tensor, rate: float) -> None:
        """Take one step down the gradient of the whole table."""
        self._step(self.values, self.squares, gradient.reshape(self.values.shape), rate)

    def _step(self, values: Tensor, squares: Tensor, gradient: Tensor, rate: float) -> None:
        if not self.adagrad:
            values.sub_(gradient, alpha=rate)
        else:
            squares += gradient.norm(dim=1).square() / gradient.shape[1]
            values.addcmul_(gradient, (squares + 1e-10).rsqrt()[:, None], value=-rate)
        if self.unit_length:
            # In one dimension a step can land exactly on the origin, which has no direction.
            values[:, 0].masked_fill_(values[:, 0] == 0, 1e-12)
            values.div_(values.norm(dim=1, keepdim=True))
