"""The state of an unfinished run, as plain arrays, and a Ctrl-C that waits for the step in hand."""

import hashlib
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from kgembed.errors import KgembedError
from kgembed.numerics.arrays import Array, open_arrays
from kgembed.support import folders
from kgembed.support.files import replacing
from kgembed.support.progress import note


class Checkpoint:
    """The file of one run's state. Only a run with the same `key` and the same `data` finds it."""

    def __init__(self, key: str, *data: Array) -> None:
        digest = hashlib.sha256(key.encode())
        for array in data:
            digest.update(np.ascontiguousarray(array).data)
        self.path = folders.home() / "checkpoints" / f"{digest.hexdigest()[:32]}.npz"

    def save(self, step: int, state: Mapping[str, Array]) -> None:
        """Write the state after this many steps."""
        arrays: dict[str, Any] = {"step": step, **state}
        with replacing(self.path) as stream:
            np.savez(stream, allow_pickle=False, **arrays)

    def load(self, like: Mapping[str, Array]) -> tuple[int, Mapping[str, Array]]:
        """Return the number of steps done and the state after them; or 0 and `like`, if none has its shape."""
        if not self.path.exists():
            return 0, like
        try:
            with self.path.open("rb") as stream, open_arrays(stream, f"The checkpoint {self.path} is damaged") as file:
                return int(file["step"]), {name: file[name].reshape(array.shape) for name, array in like.items()}
        except KgembedError as error:
            note(f"{error}; starting afresh")
            return 0, like

    def remove(self) -> None:
        """Delete the file, if there is one."""
        self.path.unlink(missing_ok=True)


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into an event, as a half-made update is not worth keeping. A second one stops at once."""
    pressed = threading.Event()
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield pressed
        return

    def defer(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        pressed.set()

    signal.signal(signal.SIGINT, defer)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
