"""Running a script of several Cypher statements."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from kgembed.db import custom_query
from kgembed.db.connection import Connection, Row
from kgembed.db.plans import plan_of
from kgembed.errors import KgembedError

_PIECE = re.compile(
    r"""(?P<gap>\s+|//[^\n]*|/\*.*?\*/)|(?P<end>;)|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|:?\w+|.""", re.DOTALL
)
_TRANSACTION_MARKS = (":begin", ":commit")  # as exports write them; each statement is committed by itself


def statements(script: str) -> list[tuple[int, str]]:
    """Return the line and text of each statement. A semicolon in a string, a name or a comment ends none.

    Raises:
        KgembedError: At a command that only Neo4j's own clients know, such as `:param`.
    """
    found, start, line, counted = [], None, 1, 0
    for piece in _PIECE.finditer(script):
        if piece["end"] and start is not None:
            found.append((line, script[start : piece.start()]))
            start = None
        elif start is None and not (piece["gap"] or piece["end"] or piece[0].lower() in _TRANSACTION_MARKS):
            start = piece.start()
            line, counted = line + script.count("\n", counted, start), start
            if piece[0].startswith(":"):
                raise KgembedError(f"line {line}: {piece[0]} is a command of Neo4j's own clients, and not Cypher")
    return found if start is None else [*found, (line, script[start:])]


def run(db: Connection, script: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
    """Run each statement in a transaction of its own, and return the rows of all, in order.

    Raises:
        KgembedError: Naming the line. A syntax error, or a write without `write`, is found before anything runs.
    """
    found = statements(script)
    if not found:
        raise KgembedError("the script holds no statement")
    for line, text in found:
        with _at(line, "nothing was run"):
            _check(db, text, parameters, write=write)
    rows = []
    for done, (line, text) in enumerate(found):
        with _at(line, f"the {done} before it have run" if done else "nothing was run"):
            rows += custom_query.run(db, text, parameters, write=write)
    return rows


def _check(db: Connection, text: str, parameters: Mapping[str, Any], *, write: bool) -> None:
    if not write:
        custom_query.read_only_plan(db, text, parameters)
        return
    try:
        plan_of(db, text, parameters)
    except KgembedError as error:
        # Any other objection, such as a missing index, may be met by an earlier statement.
        if str(getattr(error.__cause__, "code", "")).endswith("SyntaxError"):
            raise


@contextmanager
def _at(line: int, outcome: str) -> Iterator[None]:
    try:
        yield
    except KgembedError as error:
        raise KgembedError(f"the statement at line {line} failed, and {outcome}: {error}") from error
