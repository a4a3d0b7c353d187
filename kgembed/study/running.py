"""A study from its file to its report."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from kgembed.errors import KgembedError, option
from kgembed.study.grid import Grid
from kgembed.study.inputs import Inputs
from kgembed.study.plan import Plan, study_file
from kgembed.study.report import write_report
from kgembed.study.results import Results
from kgembed.study.runners import LocalRunner, RayRunner
from kgembed.support.files import StrPath, locked


def run(
    study: StrPath,
    output: StrPath,
    *,
    quick: bool = False,
    seeds: int | None = None,
    settings: Mapping[str, object] | None = None,
    corpus: StrPath | None = None,
    jobs: int | None = None,
    ray: str | None = None,
) -> Results:
    """Run a study, and write results.csv and report.html.

    Args:
        study: `thesis`, `thesauri`, or the path of a TOML file.
        output: The folder for the results. Cells that it holds already are not run again.
        quick: Whether to use one seed, skip the sweeps, and take defaults in place of presets.
        seeds: How many seeds to use, counted from 0, in place of the file's.
        settings: Changes to every model of a method, as in `{"rw.walks": 1000}`.
        corpus: The text that thesauri are built from.
        jobs: How many cells run at once. By default this follows from the cores and the memory.
        ray: The address of a Ray cluster to run the cells on.

    Returns:
        The results. A cell that failed or lacked its data is among them, with the reason.

    Raises:
        KgembedError: If the file or an argument is wrong, or no cluster answers at `ray`.
    """
    if jobs is not None and jobs < 1:
        raise KgembedError(f"{option('jobs')} must be at least 1")
    if corpus is not None and not Path(corpus).exists():
        raise KgembedError(f"the corpus {corpus} does not exist")
    path, folder = study_file(study), Path(output).resolve()
    plan = Plan.read(path).adjusted(quick=quick, seeds=seeds, settings=settings or {}, corpus=corpus)
    cells = folder / "cells"
    with (
        RayRunner(ray, plan.threads, jobs) if ray else LocalRunner(plan.threads, jobs) as runner,
        locked(cells / "study.lock", f"another study that is writing to {folder}"),
        TemporaryDirectory() as scratch,
    ):
        with Inputs(path.parent, Path(scratch)) as inputs:
            grid = Grid.of(plan, inputs)
        results = Results(plan, grid.run(runner, cells))
        results.write_csv(folder / "results.csv")
        write_report(results, folder / "report.html")
    return results
