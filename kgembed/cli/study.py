"""`kgembed study`."""

import tomllib
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import typer

import kgembed
from kgembed.cli.common import Json, show
from kgembed.errors import KgembedError
from kgembed.support.progress import note


def study(
    name: Annotated[str, typer.Argument(metavar="NAME|FILE", help="thesis, thesauri, or a TOML file.")] = "thesis",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The folder for the results.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="One seed, no sweeps, and defaults for presets.")] = False,
    seeds: Annotated[int | None, typer.Option(help="How many seeds. [default: the study's]")] = None,
    changes: Annotated[list[str] | None, typer.Option("--set", help="A method's setting: rw.walks=7000000")] = None,
    corpus: Annotated[Path | None, typer.Option(help="The text that thesauri are built from.")] = None,
    jobs: Annotated[int | None, typer.Option(help="Cells at once. [default: by cores and memory]")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the cells on this Ray cluster.")] = None,
    show_file: Annotated[bool, typer.Option("--print", help="Print the study's file, to copy and change.")] = False,
    as_json: Json = False,
) -> None:
    """Train and score a grid of models, and write results.csv and report.html. It continues where it stopped."""
    if show_file:
        print(kgembed.study.study_file(name).read_text(encoding="utf-8"), end="")
        return
    if output is None:
        raise KgembedError("name a folder for the results with --output")
    settings = dict(map(_setting, changes or ()))
    results = kgembed.study.run(
        name, output, quick=quick, seeds=seeds, settings=settings, corpus=corpus, jobs=jobs, ray=ray
    )
    if as_json:
        show(results.rows, as_json)
    else:
        _show_tables(results.summary())
    note(f"Wrote {output / 'results.csv'} and {output / 'report.html'}")
    if failed := results.cells("failed"):
        raise KgembedError(f"{len(failed)} cells failed, and the report says why; the same command tries them again")


def _show_tables(summary: list[dict[str, Any]]) -> None:
    """Print each table, with its title over the column of models."""
    for title, rows in groupby(summary, itemgetter("table")):
        print()
        lines = []
        for row in rows:
            figures = {column: value for column, value in row.items() if column not in ("table", "model")}
            lines.append({title: row["model"], **figures})
        show(lines, False)


def _setting(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not (equals and "." in name):
        raise KgembedError(f"--set takes method.setting=value, not {text!r}")
    with suppress(tomllib.TOMLDecodeError):
        return name, tomllib.loads(f"value = {value}")["value"]
    return name, value
