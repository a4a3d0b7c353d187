"""Commands for models of entities and of the user's own nodes."""

from pathlib import Path
from typing import Annotated

import typer

import kgembed
from kgembed.cli.common import Json, ModelArgument, database, show
from kgembed.cli.evaluate import show_scores
from kgembed.cli.table_options import Columns, Encoding, Header
from kgembed.errors import KgembedError


def update(model: Annotated[str, typer.Argument(help="The model's name.")], as_json: Json = False) -> None:
    """Place new and changed nodes in a model's space, and leave all other vectors as they are."""
    with database() as db:
        show([db.update(model)], as_json)


def duplicates(
    model: Annotated[str | None, typer.Option("--model", "-m", help="By default the last one written.")] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many pairs to list.")] = 100,
    as_json: Json = False,
) -> None:
    """List the likeliest pairs of nodes that are the same thing."""
    with database() as db:
        show(db.duplicates(model, k), as_json)


def evaluate_nodes(
    model: ModelArgument,
    file: Annotated[Path | None, typer.Argument(help="Rows of node, label and perhaps split.")] = None,
    property: Annotated[str | None, typer.Option(help="The nodes' property that holds their classes.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the folds.")] = 0,
    columns: Columns = None,
    header: Header = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """A classifier of nodes, beside the majority class and random vectors."""
    if file and not property:
        scores = kgembed.evaluate.nodes(model, file, seed=seed, columns=columns, header=header, encoding=encoding)
    elif property and not file:
        with database() as db:
            scores = db.evaluate_nodes(model, property, seed=seed)
    else:
        raise KgembedError("give either a file of labels or --property")
    show_scores(scores, as_json)
