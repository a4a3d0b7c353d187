"""Studies: many models trained and scored as one TOML file asks, with a table of results and a report."""

from typing import TYPE_CHECKING

from kgembed.support.lazy import on_first_use

if TYPE_CHECKING:
    from kgembed.study.plan import study_file
    from kgembed.study.results import Results
    from kgembed.study.running import run

__all__ = ["Results", "run", "study_file"]

_MODULES = {"Results": "results", "run": "running", "study_file": "plan"}
__getattr__ = on_first_use(__name__, _MODULES)
