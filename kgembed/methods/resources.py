"""The memory that training may use."""

from kgembed.errors import option
from kgembed.support.limits import check_memory

_COPIES = 4  # the vectors, and what a method keeps beside them
_BYTES_PER_VALUE = 4
_BYTES_PER_EDGE = 100


def check_room(vectors: int, dim: int, edges: int = 0, more: int = 0) -> None:
    """Refuse a run that cannot fit in memory.

    Args:
        vectors: How many vectors are trained.
        dim: Their length.
        edges: How many edges the graph has.
        more: The bytes that the method's own settings ask for.

    Raises:
        KgembedError: If the estimate exceeds the memory at hand.
    """
    needed = _COPIES * _BYTES_PER_VALUE * vectors * dim + _BYTES_PER_EDGE * edges
    if needed > more:
        way_out = f"select less, or lower {option('dim')}"
    else:
        way_out = f"lower {option('entries')}, {option('negatives')} or the like"
    check_memory(needed + more, f"training {vectors:,} vectors of {dim} dimensions", way_out)
