"""What Neo4j's errors mean for the work in hand, and trying again where that helps."""

import time
from collections.abc import Callable

from neo4j.exceptions import DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from kgembed.errors import KgembedError

_LONGEST_PAUSE = 2.0


class TransactionTooLargeError(KgembedError):
    """The server has too little memory or time for one transaction. A smaller one may pass."""


def is_dropped_connection(error: Exception) -> bool:
    """Return whether the server could not be reached, or stopped answering."""
    return isinstance(error, ServiceUnavailable | SessionExpired | OSError)


def is_too_large(error: Neo4jError) -> bool:
    """Return whether a transaction ran over the server's limit on its memory or its time."""
    code = error.code or ""
    # A limit that is reached during the commit comes under the code of a failed commit.
    return "Memory" in code or "TransactionTimedOut" in code or "memory.transaction" in (error.message or "")


def is_passing(error: Exception) -> bool:
    """Return whether the same transaction may succeed later, as after a deadlock or a change of leader."""
    if isinstance(error, Neo4jError):
        return error.is_retryable() and not is_too_large(error) and "ReadOnly" not in (error.code or "")
    return is_dropped_connection(error)


def retried[T](attempt: Callable[[], T], patience: Callable[[Exception], float]) -> T:
    """Return the result of `attempt`, which is called again after each passing failure.

    The driver's managed transactions would do this too, but they give up on a commit whose answer was lost, and they
    repeat a transaction that is too large as it is.

    Args:
        attempt: Runs one transaction from its start.
        patience: Gives the seconds for which a failure is worth further attempts.
    """
    first_failure, pause = None, 0.05
    while True:
        try:
            return attempt()
        except (Neo4jError, DriverError, OSError) as error:
            first_failure = first_failure or time.monotonic()
            if not is_passing(error) or time.monotonic() - first_failure >= patience(error):
                raise
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
