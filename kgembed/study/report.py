"""The report: one HTML file that needs no other, and no network."""

import base64
import math
from collections import defaultdict
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

import jinja2

from kgembed.study.charts import chart
from kgembed.study.plan import TablePlan
from kgembed.study.results import Figure, Results, result_of
from kgembed.support.files import replacing


@dataclass(frozen=True)
class Row:
    """A model's line in a table. `notes` are numbers in the list below the table."""

    model: str
    figures: list[tuple[Figure, float, float]]
    coverage: float
    seconds: float
    gigabytes: float
    notes: list[int]


def write_report(results: Results, path: Path) -> None:
    """Write the tables, their charts and the models' provenance as one HTML file."""
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    pages.filters["percent"] = lambda value: f"{100 * value:.1f}".replace("-", "\N{MINUS SIGN}")
    pages.tests["known"] = lambda value: not math.isnan(value)
    problems = defaultdict(list)
    for cell in (*results.cells("failed"), *results.cells("missing")):
        problems[result_of(cell).state, result_of(cell).message].append(cell.title)
    page = pages.from_string(Path(__file__).with_name("report.html").read_text(encoding="utf-8")).render(
        plan=results.plan,
        version=version("kgembed"),
        counts={state: len(results.cells(state)) for state in ("done", "failed", "missing")},
        sections=[_section(results, table) for table in results.plan.tables],
        models={model: results.of(model) for model in results.plan.needed()},
        problems=problems,
    )
    with replacing(path) as stream:
        stream.write(page.encode())


def _section(results: Results, table: TablePlan) -> dict[str, object]:
    plan, notes, rows = results.plan, dict[str, int](), []
    of_columns = [plan.evaluations[plan.columns[column].evaluation].differs for column in table.columns]
    for model in table.rows:
        figures = [results.figure(model, column) for column in table.columns]
        runs = results.of(model)
        said = [*runs[0].differs, *of_columns] if any(figure.state == "done" for figure in figures) else []
        said += [figure.message for figure in figures]
        said += ["trained on the reference that it is scored against" for figure in figures if figure.is_circular]
        trained = [result_of(run.training) for run in runs]
        rows.append(
            Row(
                model,
                [(f, *table.published(model, column)) for f, column in zip(figures, table.columns, strict=True)],
                min((figure.coverage for figure in figures if figure.coverage >= 0), default=math.nan),
                fmean(result.seconds or math.nan for result in trained),
                max(result.gigabytes or math.nan for result in trained),
                sorted({notes.setdefault(text, len(notes) + 1) for text in said if text}),
            )
        )
    picture = chart(results, table)
    return {
        "table": table,
        "rows": rows,
        "notes": list(notes),
        "chart": picture and base64.b64encode(picture).decode(),
        "agreement": results.agreement(table) if table.agreement else None,
    }
