"""The process of one cell. Its folder is its home and holds all that it reads; task.json says what to do."""

import json
import os
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psutil

from kgembed import evaluate, methods, store
from kgembed.errors import KgembedError
from kgembed.study.cells import CellResult
from kgembed.support.files import replacing
from kgembed.support.limits import GB


def train(task: dict[str, Any]) -> dict[str, Any]:
    """Train and save the task's model, and return the fields of its `CellResult`."""
    if task["method"] == "thesaurus":
        from kgembed.methods.thesaurus import train_thesaurus

        model = train_thesaurus(task["corpus"], name="model", **task["settings"])
    else:
        from kgembed.study.graph_archive import load_graph

        model = methods.train(load_graph(Path("graph.npz")), task["method"], name="model", **task["settings"])
    store.save_model(model)
    return {"record": store.read_record("model"), "seconds": model.seconds}


def score(task: dict[str, Any]) -> dict[str, Any]:
    """Evaluate the folder's model, and return the fields of its `CellResult`."""
    started = time.perf_counter()
    scores = getattr(evaluate, task["task"])("model", *task["data"], **task["options"])
    return {"scores": [each.as_row() for each in scores], "seconds": time.perf_counter() - started}


def main() -> None:
    """Do the task in task.json, and write result.json."""
    process, peak = psutil.Process(), 0

    def watch_memory() -> None:
        nonlocal peak
        while True:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)

    def stop_with_the_study() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    for watcher in (watch_memory, stop_with_the_study):
        threading.Thread(target=watcher, daemon=True).start()
    task = json.loads(Path("task.json").read_bytes())
    try:
        found = train(task) if "method" in task else score(task)
        result = CellResult("done", gigabytes=peak / GB, **found)
    except KgembedError as error:
        result = CellResult("failed", str(error))
    with replacing("result.json") as stream:
        stream.write(json.dumps(asdict(result), default=lambda number: number.item()).encode())


if __name__ == "__main__":
    main()
