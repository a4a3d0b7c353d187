"""Run benchmark suites: python -m benchmarks [SUITE ...]. A suite is a module here with a function `run(bench)`."""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Bench
from kgembed.db.server import Server

SUITES = (
    "release",
    "kernels",
    "database",
    "features",
    "wordnet",
    "fuse",
    "text",
    "ablations",
    "swow",
    "neural",
    "links",
    "pykeen_race",
    "busy",
    "evaluations",
    "nodes",
    "ontology",
    "live",
    "size",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    parser.add_argument("--swow", type=Path, help="SWOW-EN's R1 strength table; rows that need it are skipped without")
    parser.add_argument("--home", type=Path, help="a home to use and leave running, in place of a temporary one")
    parser.add_argument("--pictures", type=Path, default=Path("docs"), help="where the plot goes (default: docs)")
    options = parser.parse_args()
    if "KGEMBED_DATA" not in os.environ:
        parser.error("set KGEMBED_DATA to the folder of data sets")
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        del os.environ[name]
    print(f"{platform.platform()}, {os.cpu_count()} cores\n\n| what | measured | target |\n|---|---|---|")
    with TemporaryDirectory() as scratch:
        os.environ["KGEMBED_HOME"] = str(options.home or Path(scratch, "home"))
        try:
            bench = Bench(Path(os.environ["KGEMBED_DATA"]), Path(scratch), options.swow, options.pictures)
            for suite in [import_module(f"benchmarks.{name}") for name in options.suites or SUITES]:
                suite.run(bench)
        finally:
            if not options.home:
                Server.private().stop()


main()
