"""A study's cells: what each is keyed by, which of them are still to run, and in what order."""

import hashlib
import json
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from kgembed.errors import KgembedError
from kgembed.study.cells import MODEL, CellResult
from kgembed.study.inputs import Files, Input, Inputs
from kgembed.study.plan import Plan, departures, full_settings, task_options
from kgembed.study.runners import Runner
from kgembed.support.files import reading, replacing
from kgembed.support.progress import note
from kgembed.support.provenance import checksum_of


@dataclass(eq=False)
class Cell:
    """`model` is the cell that an evaluation scores. A saved model's cell has its result from the start."""

    title: str
    key: str = ""
    task: dict[str, Any] = field(default_factory=dict)
    files: Files = field(default_factory=dict)
    model: Cell | None = None
    result: CellResult | None = None


@dataclass(frozen=True)
class Run:
    """One model with one seed: its cells, and how it and each of its evaluations depart from the paper's."""

    model: str
    seed: int
    training: Cell
    evaluations: dict[str, Cell]
    differs: list[str]


class Grid:
    """A study's distinct `cells` by their keys, and the `runs` that they serve."""

    def __init__(self, plan: Plan, inputs: Inputs) -> None:
        self._plan, self._inputs = plan, inputs
        self._found: dict[tuple[str, str], Input | KgembedError] = {}
        self._checksums: dict[Path, str] = {}
        self.cells: dict[str, Cell] = {}
        self.runs: list[Run] = []

    @classmethod
    def of(cls, plan: Plan, inputs: Inputs) -> Self:
        """Return the grid of all that a plan's tables show. A cell whose input is not to be had is `missing`."""
        grid = cls(plan, inputs)
        for seed in plan.seeds:
            for model, evaluations in plan.needed().items():
                training, differs = grid._training(model, seed)
                scoring = {name: grid._evaluation(model, seed, name, training) for name in evaluations}
                grid.runs.append(Run(model, seed, training, scoring, differs))
        return grid

    def run(self, runner: Runner, folder: Path) -> list[Run]:
        """Give every cell a result, and return the runs. The folder keeps only those done, so others run again."""
        waiting = _unfinished(self.cells.values(), folder)
        note(f"{len(waiting)} of {len(self.cells)} cells to run, {runner.jobs} at a time")
        running: dict[Future[CellResult], Cell] = {}
        with ThreadPoolExecutor(runner.jobs) as pool:
            try:
                while waiting or running:
                    ready = [cell for cell in waiting if not cell.model or cell.model.result]
                    for cell in ready[: runner.jobs - len(running)]:
                        waiting.remove(cell)
                        running[pool.submit(_run, runner, cell, folder)] = cell
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        cell = running.pop(future)
                        cell.result = result = future.result()
                        outcome = f"{result.state}: {result.message}" if result.message else f"{result.seconds:.0f} s"
                        note(f"{cell.title}: {outcome} ({len(waiting) + len(running)} to go)")
            finally:
                runner.stop()
        return self.runs

    def _training(self, name: str, seed: int) -> tuple[Cell, list[str]]:
        model, title = self._plan.models[name], f"{name}, seed {seed}"
        try:
            if saved := model.saved:
                found = self._once("saved", saved, lambda: self._inputs.saved(saved))
            elif graph := model.graph:
                found = self._once("graph", graph, lambda: self._inputs.graph(self._plan.graphs[graph]))
            else:
                found = self._once(
                    "corpus", "", lambda: self._inputs.corpus(self._plan.corpus, self._plan.paper_corpus)
                )
        except KgembedError as error:
            return Cell(title, result=CellResult("missing", str(error))), []
        if model.saved:
            cell = self._cell(title, {}, found.files)
            cell.result = CellResult("done", record=found.arguments["record"])
        else:
            task = {"method": model.method, "settings": full_settings(model, seed=seed), **found.arguments}
            cell = self._cell(title, task, found.files)
        remarks = [*departures(model), *model.differs.split("; "), *found.differs.split("; ")]
        return cell, [remark for remark in remarks if remark]

    def _evaluation(self, model: str, seed: int, name: str, training: Cell) -> Cell:
        plan, title = self._plan.evaluations[name], f"{model}, seed {seed}, {name}"
        if not training.key:
            return Cell(title, result=training.result)
        try:
            found = self._once("evaluation", name, lambda: self._inputs.evaluation(plan))
        except KgembedError as error:
            return Cell(title, result=CellResult("missing", str(error)))
        seeded = {"seed": seed, "seeds": 1} if "seed" in task_options(plan.task) else {}
        task = {"task": plan.task, "data": found.arguments["data"], "options": seeded | found.arguments["options"]}
        return self._cell(title, task, found.files, training)

    def _once(self, kind: str, name: str, find: Callable[[], Input]) -> Input:
        if (kind, name) not in self._found:
            try:
                self._found[kind, name] = find()
            except KgembedError as error:
                note(f"Missing: {error}")
                self._found[kind, name] = error
        if isinstance(found := self._found[kind, name], KgembedError):
            raise found
        return found

    def _cell(self, title: str, task: dict[str, Any], files: Files, model: Cell | None = None) -> Cell:
        """The one cell of these settings and this data, whatever the study calls it. A graph's file holds its text."""
        for path in set(files.values()) - set(self._checksums):
            with reading(path), path.open("rb") as stream:
                self._checksums[path] = hashlib.file_digest(stream, "sha256").hexdigest()
        task = task | {"threads": self._plan.threads}
        data = {name: self._checksums[path] for name, path in files.items()}
        key = checksum_of([version("kgembed"), task, data, model and model.key])[:20]
        return self.cells.setdefault(key, Cell(title, key, task, files, model))


def _unfinished(cells: Iterable[Cell], folder: Path) -> list[Cell]:
    """Trainings first. A model whose file is gone is trained again only if an evaluation still needs it."""
    cells = list(cells)
    for cell in cells:
        with suppress(OSError, ValueError, TypeError):
            cell.result = cell.result or CellResult(**json.loads((folder / f"{cell.key}.json").read_bytes()))
    for cell in cells:
        if cell.model and not cell.result and not _model_file(cell.model, folder).exists():
            cell.model.result = None
    return sorted((cell for cell in cells if not cell.result), key=lambda cell: cell.model is not None)


def _model_file(cell: Cell, folder: Path) -> Path:
    return cell.files.get(MODEL) or folder / f"{cell.key}.npz"


def _run(runner: Runner, cell: Cell, folder: Path) -> CellResult:
    if cell.model and cell.model.result and cell.model.result.state != "done":
        return CellResult("failed", cell.model.result.message)
    files = cell.files | ({MODEL: _model_file(cell.model, folder)} if cell.model else {})
    try:
        result = runner.run(cell.task, files, folder / f"{cell.key}.npz")
        if result.state == "done":
            with replacing(folder / f"{cell.key}.json") as stream:
                stream.write(json.dumps(asdict(result)).encode())
    except (KgembedError, OSError) as error:
        return CellResult("failed", str(error))
    return result
