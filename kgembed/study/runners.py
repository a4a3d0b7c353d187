"""Where cells run: in processes here, or in the same processes on the nodes of a Ray cluster."""

import os
import shutil
import socket
import subprocess
import threading
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from urllib.parse import urlsplit

from kgembed.errors import KgembedError, option
from kgembed.study.cells import MODEL, CellResult, finish_cell, start_cell
from kgembed.support.files import replacing
from kgembed.support.limits import GB, machine_memory

_MEMORY_PER_JOB = 4 * GB
_TRIES_AFTER_A_LOST_NODE = 3
_CONNECT_SECONDS = 10


class Runner(AbstractContextManager["Runner"]):
    """A place to run cells. Up to `jobs` threads call `run` at once."""

    jobs: int

    def run(self, task: Mapping[str, Any], files: Mapping[str, Path], model: Path) -> CellResult:
        """Run a cell, and return its result. One that trains leaves its model at `model`."""
        raise NotImplementedError

    def stop(self) -> None:
        """Make every `run` return soon."""
        raise NotImplementedError

    def __exit__(self, *_: object) -> None:
        self.stop()


class LocalRunner(Runner):
    """Runs each cell in a process on this machine."""

    def __init__(self, threads: int, jobs: int | None) -> None:
        self.jobs = jobs or max(1, min((os.cpu_count() or 1) // threads, machine_memory() // _MEMORY_PER_JOB))
        self._workers: list[subprocess.Popen[bytes]] = []
        self._stopped = threading.Event()

    def run(self, task: Mapping[str, Any], files: Mapping[str, Path], model: Path) -> CellResult:
        folder = model.with_suffix(".work")  # an interrupted cell finds its checkpoint here again
        worker = start_cell(task, files, folder)
        self._workers.append(worker)
        if self._stopped.is_set():
            worker.kill()
        result = finish_cell(worker, folder)
        if result.record:
            (folder / MODEL).replace(model)
        if result.state == "done" or not (folder / "checkpoints").exists():
            shutil.rmtree(folder)
        return result

    def stop(self) -> None:
        self._stopped.set()
        for worker in self._workers:
            worker.kill()


class RayRunner(Runner):
    """Files travel as bytes, so the nodes need kgembed and nothing else. Ray runs a lost node's cells again."""

    def __init__(self, address: str, threads: int, jobs: int | None) -> None:
        try:
            import ray
        except ImportError as error:
            raise KgembedError(f"{option('ray')} needs Ray; install kgembed with its extra, as kgembed[ray]") from error
        self._ray, self._address, self._threads, self._jobs = ray, address, threads, jobs

    def __enter__(self) -> Self:
        self._connects = not self._ray.is_initialized()
        try:
            if self._address != "auto":  # Ray itself would keep trying for ten minutes
                place = urlsplit(f"//{self._address.removeprefix('ray://')}")
                socket.create_connection((place.hostname, place.port or 0), _CONNECT_SECONDS).close()
            if self._connects:
                self._ray.init(self._address, log_to_driver=False, logging_level="ERROR")
        except (OSError, ValueError, RuntimeError) as error:
            advice = "give the HOST:PORT that `ray start --head` prints, and its token, if any, in RAY_AUTH_TOKEN"
            raise KgembedError(f"no Ray cluster answers at {self._address}; {advice}") from error
        cores = [node["Resources"].get("CPU", 0) for node in self._ray.nodes() if node["Alive"]]
        self.jobs = self._jobs or max(1, int(sum(count // self._threads for count in cores)))
        self._remote = self._ray.remote(num_cpus=self._threads, max_retries=_TRIES_AFTER_A_LOST_NODE)(_run_on_a_node)
        self._running: set[Any] = set()
        return self

    def run(self, task: Mapping[str, Any], files: Mapping[str, Path], model: Path) -> CellResult:
        call = self._remote.remote(task, {name: path.read_bytes() for name, path in files.items()})
        self._running.add(call)
        try:
            result, trained = self._ray.get(call)
        except self._ray.exceptions.RayError as error:
            return CellResult("failed", f"Ray says: {str(error).strip().splitlines()[-1]}")
        finally:
            self._running.remove(call)
        if trained:
            with replacing(model) as stream:
                stream.write(trained)
        return CellResult(**result)

    def stop(self) -> None:
        for call in list(self._running):
            with suppress(self._ray.exceptions.RayError):
                self._ray.cancel(call, force=True)

    def __exit__(self, *_: object) -> None:
        self.stop()
        if self._connects:
            self._ray.shutdown()


def _run_on_a_node(task: Mapping[str, Any], files: Mapping[str, bytes]) -> tuple[dict[str, Any], bytes]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        result = finish_cell(start_cell(task, files, folder), folder)
        return asdict(result), (folder / MODEL).read_bytes() if result.record else b""
