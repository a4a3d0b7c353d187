"""The lock that lets one kgembed write at a time, and the transactions that run under it.

The lock is an open transaction that has changed the `:KgembedStore` node, so it ends with its holder. The holder also
replaces all `:KgembedLane` nodes with its own, and each of its transactions first leaves a receipt on one of them.
A writer whose lanes are gone has been overtaken, and can commit nothing. A writer that never heard the answer to a
commit finds out from the receipt whether the commit took place.
"""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from kgembed.db import queries
from kgembed.db.batches import BATCHES_AT_ONCE
from kgembed.errors import KgembedError
from kgembed.support.progress import note

Rows = list[dict[str, Any]]
_LOST = "the write lock was lost, so writing has stopped and nothing half-written will be used; try again"


class WriteLock:
    """One turn at writing. Its methods raise the driver's errors, and may be called again after a passing one."""

    def __init__(self, open_session: Callable[[], neo4j.Session]) -> None:
        self.thread = threading.current_thread()
        self._open_session = open_session
        self._turn = uuid.uuid4().hex
        self._session: neo4j.Session | None = None
        self._transaction: neo4j.Transaction | None = None
        self._has_asked = self._is_lost = False
        self._checking = threading.Lock()
        self._free_lanes: SimpleQueue[int] = SimpleQueue()
        for lane in range(BATCHES_AT_ONCE):
            self._free_lanes.put(lane)

    def acquire(self) -> None:
        """Wait for the lock, then shut out whatever an earlier holder still has under way."""
        self._take()
        self._run("schema/open_lanes", turn=self._turn, lanes=BATCHES_AT_ONCE)

    def release(self) -> None:
        """Give the lock up. The next writer clears what a lost connection leaves behind."""
        with suppress(DriverError, Neo4jError, OSError):
            if self._transaction:
                self._run("schema/close_lanes", turn=self._turn)
        self._let_go()

    def check(self) -> None:
        """Make sure that the lock is held. After a dropped connection it is taken again, if nobody else has had it.

        Raises:
            KgembedError: If the server ended the lock, or another writer has had it.
        """
        with self._checking:
            try:
                if self._transaction:
                    self._transaction.run("RETURN 1").consume()
            except Neo4jError:
                self._is_lost = True
                self._let_go()
            except DriverError, OSError:
                self._let_go()
            if not self._transaction and not self._is_lost:
                self._is_lost = not self._run("schema/lanes", turn=self._turn)
                if not self._is_lost:
                    self._take()
            if self._is_lost:
                raise KgembedError(_LOST)

    @contextmanager
    def exactly_once(self, work: Callable[[neo4j.Transaction], Rows]) -> Iterator[Callable[[], Rows]]:
        """Yield a function that commits `work` and returns its rows. However often it is called, it commits once."""
        lane = self._free_lanes.get()
        receipts: list[str] = []
        rows_by_receipt: dict[str, Rows] = {}

        def attempt() -> Rows:
            self.check()
            if receipts:
                self._end_abandoned(receipts[-1])
            receipt = uuid.uuid4().hex
            receipts.append(receipt)
            with self._open_session() as session:  # leaving it rolls back what is not committed
                transaction = session.begin_transaction(metadata={"kgembed": receipt})
                claim = {"turn": self._turn, "lane": lane, "receipt": receipt}
                claimed = transaction.run(queries.text("schema/claim_lane"), claim).single()
                if claimed is None:
                    raise KgembedError(_LOST)
                if claimed["last_receipt"] in rows_by_receipt:
                    return rows_by_receipt[claimed["last_receipt"]]
                rows_by_receipt[receipt] = work(transaction)
                transaction.commit()
                return rows_by_receipt[receipt]

        try:
            yield attempt
        finally:
            self._free_lanes.put(lane)

    def _take(self) -> None:
        self._let_go()
        if self._has_asked:
            self._end_abandoned(self._turn)
        self._has_asked = True
        notice = threading.Timer(2, note, ["Waiting for another kgembed command to finish writing"])
        notice.start()
        try:
            self._session = self._open_session()
            transaction = self._session.begin_transaction(metadata={"kgembed": self._turn}, timeout=0)
            transaction.run(queries.text("schema/lock")).consume()
            self._transaction = transaction
        finally:
            notice.cancel()

    def _let_go(self) -> None:
        session, self._session, self._transaction = self._session, None, None
        with suppress(DriverError, Neo4jError, OSError):  # a lost server has freed the lock already
            if session:
                session.close()

    def _end_abandoned(self, mark: str) -> None:
        """A server that has not noticed a dropped connection keeps its transaction open, with all of its locks."""
        for row in self._run("schema/marked_transactions", mark=mark):
            self._run("schema/end_transaction", transaction=row["transactionId"])

    def _run(self, name: str, **parameters: Any) -> Rows:
        with self._open_session() as session:
            return session.run(queries.text(name), parameters).data()
