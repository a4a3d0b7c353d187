"""A table's chart, as SVG: bars by column, or lines against the setting that a sweep varies."""

import io
import math
import textwrap
import warnings
from collections import defaultdict
from typing import Any, Literal

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from kgembed.study.plan import TablePlan
from kgembed.study.results import Results

_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "kgembed",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
}
_WIDTH = 11.5
_BARS_IN_A_ROW, _PANELS_IN_A_ROW = 72, 4
_COLOURS = [colormaps["tab20"](place) for place in (*range(0, 20, 2), *range(1, 20, 2))]

Legend = dict[str, Any]


def chart(results: Results, table: TablePlan) -> bytes | None:
    """Return the SVG of a table's chart, or None if none of its models has a score."""
    scored = [m for m in table.rows if any(results.figure(m, column).state == "done" for column in table.columns)]
    if not scored:
        return None
    # The browser draws the text, so a letter that matplotlib's font lacks does no harm.
    with rc_context(_STYLE), warnings.catch_warnings(action="ignore", category=UserWarning):
        figure = Figure(layout="constrained")
        draw = _lines if table.against else _bars
        legend = draw(figure, results, table, scored)
        figure.legend(legend.values(), legend.keys(), loc="outside upper center", ncols=6, frameon=False)
        stream = io.BytesIO()
        figure.savefig(stream, format="svg", metadata={"Date": None})
    return stream.getvalue()


def _bars(figure: Figure, results: Results, table: TablePlan, models: list[str]) -> Legend:
    rows = math.ceil(len(table.columns) / max(1, _BARS_IN_A_ROW // len(models)))
    per_row = math.ceil(len(table.columns) / rows)
    figure.set_size_inches(_WIDTH, 0.7 + 2.9 * rows)
    width, legend = 0.84 / len(models), Legend()
    for row, axes in enumerate(figure.subplots(rows, squeeze=False, sharey=True).ravel()):
        columns = table.columns[row * per_row :][:per_row]
        for place, model in enumerate(models):
            x = np.arange(len(columns)) + (place + 0.5) * width - 0.42
            value, low, high, published = _series(results, table, [(model, column) for column in columns])
            legend[model] = axes.bar(x, value, 0.92 * width, color=_COLOURS[place % len(_COLOURS)])
            axes.vlines(x, low, high, color="#555", linewidth=0.7)
            axes.plot(x, published, "D", color="black", markerfacecolor="white", markersize=4)
        axes.set_xticks(range(len(columns)), [textwrap.fill(column, 130 // per_row) for column in columns])
        axes.set_xlim(-0.5, per_row - 0.5)
        axes.axhline(0, color="black", linewidth=0.8)
        axes.set_ylabel("score x 100")
    return legend | _published_key(table, models, linestyle="")


def _lines(figure: Figure, results: Results, table: TablePlan, models: list[str]) -> Legend:
    """A line joins the models that differ in the swept setting alone. A model without that setting is a level."""
    settings = {model: results.plan.sweep_settings(model) for model in models}
    against = table.against or ""
    swept = {model: settings[model].pop(against) for model in models if settings[model].get(against)}
    names = dict.fromkeys(name for model in swept for name in settings[model])
    varying = [name for name in names if len({settings[model].get(name) for model in swept}) > 1]
    lines = defaultdict(list)
    for model in sorted(swept, key=swept.__getitem__):
        lines[", ".join(f"{name} {settings[model].get(name)}" for name in varying) or "ours"].append(model)
    levels = [model for model in models if model not in swept]
    colours = dict(zip([*lines, *levels], _COLOURS * len(models), strict=False))

    def draw(axes: Axes, column: str) -> None:
        for label, members in lines.items():
            x, colour = [swept[model] for model in members], colours[label]
            value, low, high, published = _series(results, table, [(model, column) for model in members])
            axes.plot(x, value, "o-", color=colour, markersize=4)
            axes.fill_between(x, low, high, color=colour, alpha=0.12, linewidth=0)
            axes.plot(x, published, "D:", color=colour, markerfacecolor="white", markersize=4)
        for model in levels:
            axes.axhline(100 * results.figure(model, column).value, color=colours[model], linewidth=1)
        axes.set(title=column, xlabel=table.against)
        ticks = sorted(set(swept.values()))
        axes.set_xticks(ticks, [_short(tick) for tick in ticks])

    rows = math.ceil(len(table.columns) / _PANELS_IN_A_ROW)
    figure.set_size_inches(_WIDTH, 0.5 + 2.5 * rows)
    for place, column in enumerate(table.columns, 1):
        draw(figure.add_subplot(rows, math.ceil(len(table.columns) / rows), place), column)
    legend = {label: Line2D([], [], color=colour) for label, colour in colours.items()}
    return legend | _published_key(table, list(swept), linestyle=":")


def _series(results: Results, table: TablePlan, entries: list[tuple[str, str]]) -> Any:
    """The values, lower and upper bounds and published figures of these models and columns, x 100."""
    figures = [(results.figure(*entry), table.published(*entry)[0]) for entry in entries]
    return 100 * np.array([[ours.value, ours.low, ours.high, theirs] for ours, theirs in figures]).reshape(-1, 4).T


def _published_key(table: TablePlan, models: list[str], linestyle: Literal["", ":"]) -> Legend:
    mark = Line2D([], [], color="black", marker="D", markerfacecolor="white", markersize=4, linestyle=linestyle)
    return {"published": mark} if any(table.rows[model] for model in models) else {}


def _short(value: Any) -> str:
    return f"{value // 1000}k" if type(value) is int and value % 1000 == 0 else str(value)
