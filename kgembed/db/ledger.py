"""Ledgers, which tell what kgembed wrote from what a user added beside it.

A source's ledger lists its pointers or triples, and a model's the nodes that have its vectors. Each entry is kept as
the 64-bit hash of its text, in one of several `:KgembedLedger` nodes. A record names its ledger once that is whole.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable

from kgembed.db.batches import in_slices
from kgembed.db.connection import Connection

EMPTY = "empty/0"  # the name of a ledger with no pages
_DIGEST_BYTES = 8
_ENTRIES_PER_PAGE = 4096
_PAGES_PER_BATCH = 128


def digest(entry: str) -> bytes:
    """Return the form in which a ledger holds an entry."""
    return hashlib.blake2b(entry.encode(), digest_size=_DIGEST_BYTES).digest()


def save(db: Connection, entries: Collection[str]) -> str:
    """Store a ledger and return its name, which is the same for the same entries."""
    pages: list[list[bytes]] = [[] for _ in range(len(entries) // _ENTRIES_PER_PAGE + 1)]
    for hashed in map(digest, entries):
        pages[_page_of(hashed, len(pages))].append(hashed)
    contents = [b"".join(page) for page in pages]
    name = f"{hashlib.sha256(b''.join(contents)).hexdigest()[:32]}/{len(pages)}"

    def write_pages(rows: slice) -> None:
        db.write("schema/write_ledger", ledger=name, first=rows.start, digests=contents[rows])

    in_slices(write_pages, len(contents), _PAGES_PER_BATCH)
    return name


def load(db: Connection, name: str) -> Counter[bytes] | None:
    """Return how often the ledger has each digest, or None if someone has deleted part of it."""
    pages = _read(db, name, range(_page_count(name)))
    if pages is None:
        return None
    joined = b"".join(pages.values())
    return Counter(joined[start : start + _DIGEST_BYTES] for start in range(0, len(joined), _DIGEST_BYTES))


def among(db: Connection, name: str, entries: Iterable[str]) -> set[str] | None:
    """Return those of a few entries that the ledger has, or None if someone has deleted their part of it."""
    digests = {entry: digest(entry) for entry in entries}
    count = _page_count(name)
    pages = _read(db, name, {_page_of(hashed, count) for hashed in digests.values()})
    if pages is None:
        return None
    return {entry for entry, hashed in digests.items() if hashed in pages[_page_of(hashed, count)]}


def remove_unused(db: Connection) -> None:
    """Delete the ledgers that no record names."""
    db.write_batches("schema/remove_ledger", db.in_parts("schema/unused_ledgers"))


def _read(db: Connection, name: str, numbers: Collection[int]) -> dict[int, bytes] | None:
    pages = {row["page"]: row["digests"] for row in db.run("schema/ledger", ledger=name, pages=list(numbers))}
    return pages if len(pages) == len(numbers) else None


def _page_of(hashed: bytes, pages: int) -> int:
    return int.from_bytes(hashed) % pages


def _page_count(name: str) -> int:
    return int(name.partition("/")[2])
