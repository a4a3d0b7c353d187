"""A cell is one training or one evaluation. It runs in a process and a folder of its own, and sees nothing else."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from kgembed.errors import option

MODEL = "models/model.npz"
State = Literal["done", "failed", "missing"]


@dataclass(frozen=True)
class CellResult:
    """How a cell ended. `record` is a trained model's provenance, and `scores` are an evaluation's rows."""

    state: State
    message: str = ""
    seconds: float | None = None
    gigabytes: float | None = None
    record: dict[str, Any] = field(default_factory=dict)
    scores: list[dict[str, Any]] = field(default_factory=list)


def start_cell(task: Mapping[str, Any], files: Mapping[str, Path | bytes], folder: Path) -> subprocess.Popen[bytes]:
    """Put a cell's files into its folder, and return a worker started there.

    The worker stops when its standard input is closed.

    Args:
        task: What to train or evaluate.
        files: The file or the bytes for each name inside the folder.
        folder: The cell's own folder.
    """
    for name, content in {**files, "task.json": json.dumps(task).encode()}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            (folder / name).write_bytes(content)
        else:
            shutil.copyfile(content, folder / name)
    (folder / "result.json").unlink(missing_ok=True)
    places = {"KGEMBED_HOME": folder, "KGEMBED_DATA": folder / "data", "KGEMBED_CACHE": folder / "cache"}
    threads = dict.fromkeys((f"{name}_NUM_THREADS" for name in ("NUMBA", "OMP", "OPENBLAS", "MKL")), task["threads"])
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    with (folder / "log.txt").open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "kgembed.study.worker"],
            cwd=folder,
            env=inherited | {name: str(value) for name, value in (places | threads).items()},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
        )


def finish_cell(worker: subprocess.Popen[bytes], folder: Path) -> CellResult:
    """Wait for a worker, and return its result, or else why it left none."""
    with worker:
        status = worker.wait()
    if (folder / "result.json").exists():
        return CellResult(**json.loads((folder / "result.json").read_bytes()))
    if status < 0:
        return CellResult("failed", f"signal {-status} stopped it; if memory ran out, lower {option('jobs')}")
    log = (folder / "log.txt").read_text("utf-8", "replace")
    last_line = log.strip().rpartition("\n")[2]
    return CellResult("failed", last_line)
