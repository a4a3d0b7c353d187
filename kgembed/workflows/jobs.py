"""From the arguments of `Database.train` to a graph and the job of training on it."""

from typing import Any, cast

from kgembed.db import projection
from kgembed.db.connection import Connection
from kgembed.db.export import export_for, widened_for
from kgembed.db.projection_choice import ProjectionOptions, choose
from kgembed.db.scope import Restrictions
from kgembed.db.spelling import Names
from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.methods import Job, method_module
from kgembed.methods.options import TrainOptions
from kgembed.methods.settings import build_settings


class TrainingOptions(TrainOptions, Restrictions, ProjectionOptions, total=False):
    """The options of `Database.train`: those of the methods, and those that choose the graph."""


def job_for(db: Connection, method: str, graph: Graph | Names | None, options: TrainingOptions) -> tuple[Graph, Job]:
    """Return the graph that a method is to train on, and the job.

    Raises:
        KgembedError: If an option is wrong, or restricts a graph that has been exported already.
    """
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    restrictions = cast(Restrictions, {name: given.pop(name) for name in Restrictions.__optional_keys__ & given.keys()})
    chosen = cast(
        ProjectionOptions, {name: given.pop(name) for name in ProjectionOptions.__optional_keys__ & given.keys()}
    )
    settings = {name: value for name, value in given.items() if name not in ("name", "preset", "threads", "with_")}
    build_settings(method_module(method), given.get("preset"), settings)  # a mistake need not wait for the export

    if chosen:
        if others := {*restrictions, *(["graph"] if graph is not None else [])} - {"relations"}:
            raise KgembedError(f"{option(min(chosen))} is for your own nodes, and takes no {option(min(others))}")
        graph = projection.export(db, choose(db, chosen, restrictions.get("relations")))
    elif not isinstance(graph, Graph):
        graph = export_for(db, method, graph, restrictions)
    elif restrictions:
        raise KgembedError(f"{option(min(restrictions))} narrows an export; pass a source's name in place of the Graph")
    else:
        graph = widened_for(db, graph, method)
    return graph, Job.of(graph, method, **given)
