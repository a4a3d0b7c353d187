"""numpy's factorisations of small matrices, on one thread.

With more, BLAS makes its threads meet for every column. That gains little, and takes many times as long when other
programs share the cores.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController


def _on_one_thread[F: Callable[..., Any]](function: F) -> F:
    limited: F = ThreadpoolController().wrap(limits=1, user_api="blas")(function)
    return limited


eigh = _on_one_thread(np.linalg.eigh)
qr = _on_one_thread(np.linalg.qr)
solve = _on_one_thread(np.linalg.solve)
svd = _on_one_thread(np.linalg.svd)
