"""What a study found: every score as a row, and the figures of its tables."""

import csv
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
from scipy.stats import kendalltau

from kgembed.study.cells import CellResult
from kgembed.study.grid import Cell, Run
from kgembed.study.plan import Plan, TablePlan
from kgembed.support.files import replacing

FIELDS = (
    *("model", "seed", "evaluation", "state", "dataset", "metric", "value", "low", "high", "coverage", "gain"),
    *("published", "training_seconds", "training_gb", "evaluation_seconds", "evaluation_gb"),
    *("differs", "message", "cell"),
)
_FEWEST_TO_RANK = 3


@dataclass(frozen=True)
class Figure:
    """A table's entry: means over the seeds, with the value's `deviation` among them. NaN where there is none."""

    state: str
    message: str = ""
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    coverage: float = math.nan
    deviation: float = math.nan
    is_circular: bool = False


@dataclass(frozen=True)
class Results:
    """What `study.run` returns: the study's `plan`, and one of its `runs` for each model and seed."""

    plan: Plan
    runs: list[Run]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The rows of results.csv: one for each score, or for each cell that gave none."""
        published = self._published()
        return [
            row | {"published": published.get((row["model"], row["evaluation"], row["dataset"], row["metric"]))}
            for run in self.runs
            for name in run.evaluations
            for row in self._rows(run, name)
        ]

    def cells(self, state: str) -> list[Cell]:
        """Return the distinct cells whose state is this one: `done`, `failed` or `missing`."""
        every = dict.fromkeys(cell for run in self.runs for cell in (run.training, *run.evaluations.values()))
        return [cell for cell in every if result_of(cell).state == state]

    def of(self, model: str) -> list[Run]:
        """Return a model's runs, one for each seed."""
        return [run for run in self.runs if run.model == model]

    def figure(self, model: str, column: str) -> Figure:
        """Return one entry of a table.

        Args:
            model: The model's name in the study's file.
            column: The column's name there.
        """
        spec, by_seed = self.plan.columns[column], []
        for cell in dict.fromkeys(run.evaluations[spec.evaluation] for run in self.of(model)):
            result = result_of(cell)
            if result.state != "done":
                return Figure(result.state, result.message)
            scores = {(score["dataset"], score["metric"]): score for score in result.scores}
            for dataset, metric in spec.scores:
                if not isinstance(scores.get((dataset, metric), {}).get(spec.field), int | float):
                    problem = f"{spec.evaluation} gives no {spec.field} of {metric} on {dataset}; see results.csv"
                    return Figure("missing", problem)
            by_seed.append([scores[wanted] for wanted in spec.scores])
        values = [fmean(score[spec.field] for score in scores) for scores in by_seed]
        every = [score for scores in by_seed for score in scores]
        low, high, coverage = (fmean(s.get(name, math.nan) for s in every) for name in ("low", "high", "coverage"))
        # The bounds of several data sets do not average to those of their mean.
        has_interval = spec.field == "value" and len({dataset for dataset, _ in spec.scores}) == 1
        return Figure(
            "done",
            value=fmean(values),
            low=low if has_interval else math.nan,
            high=high if has_interval else math.nan,
            coverage=coverage,
            deviation=stdev(values) if len(values) > 1 and not math.isnan(fmean(values)) else math.nan,
            is_circular=any(score.get("circular") for score in every),
        )

    def agreement(self, table: TablePlan) -> dict[tuple[str, str], float]:
        """Return Kendall's tau between each two columns' rankings of the table's models."""
        values = {name: [self.figure(model, name).value for model in table.rows] for name in table.columns}
        taus = {}
        for first, second in combinations(table.columns, 2):
            pairs = np.column_stack([values[first], values[second]])
            pairs = pairs[~np.isnan(pairs).any(axis=1)]
            tau = float(kendalltau(*pairs.T).statistic) if len(pairs) >= _FEWEST_TO_RANK else math.nan
            taus[first, second] = taus[second, first] = tau
        return taus

    def summary(self) -> list[dict[str, Any]]:
        """Return a row for each model of each table, with each column's value, or its state where it has none."""
        rows = []
        for table in self.plan.tables:
            for model in table.rows:
                row: dict[str, Any] = {"table": table.title, "model": model}
                for column in table.columns:
                    figure = self.figure(model, column)
                    row[column] = figure.value if figure.state == "done" else figure.state
                rows.append(row)
        return rows

    def write_csv(self, path: Path) -> None:
        """Write `rows` to a CSV file, in which no text can run as a formula."""
        text = io.StringIO()
        csv.writer(text).writerows([FIELDS, *([_for_spreadsheets(row[name]) for name in FIELDS] for row in self.rows)])
        with replacing(path) as stream:
            stream.write(text.getvalue().encode())

    def _published(self) -> dict[tuple[str, str, str, str], float]:
        """The paper's figure for each model, evaluation, data set and metric that is a column on its own."""
        published = {}
        for table in self.plan.tables:
            for model, name in product(table.rows, table.columns):
                column = self.plan.columns[name]
                value, _ = table.published(model, name)
                if len(column.scores) == 1 and column.field == "value" and not math.isnan(value):
                    dataset, metric = column.scores[0]
                    published[model, column.evaluation, dataset, metric] = round(value, 6)
        return published

    def _rows(self, run: Run, evaluation: str) -> Iterator[dict[str, Any]]:
        cell = run.evaluations[evaluation]
        training, result = result_of(run.training), result_of(cell)
        shared = {
            "model": run.model,
            "seed": run.seed,
            "evaluation": evaluation,
            "state": result.state,
            "training_seconds": training.seconds,
            "training_gb": training.gigabytes,
            "evaluation_seconds": result.seconds,
            "evaluation_gb": result.gigabytes,
            "differs": "; ".join(filter(None, [*run.differs, self.plan.evaluations[evaluation].differs])),
            "message": result.message,
            "cell": cell.key,
        }
        for score in result.scores or [{}]:
            yield {name: shared.get(name, score.get(name)) for name in FIELDS}


def result_of(cell: Cell) -> CellResult:
    """Return a cell's result. One that has not run is `missing`."""
    return cell.result or CellResult("missing", "not run")


def _for_spreadsheets(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return None if isinstance(value, float) and math.isnan(value) else value
