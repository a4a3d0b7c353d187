"""`kgembed models` and `kgembed import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgembed.cli.common import Json, Replace, Write, database, group, show

if TYPE_CHECKING:
    from kgembed.model import Model

app = group("List the models, write a saved one to Neo4j, or remove one.", runs_alone=True)


@app.callback()
def models(context: typer.Context, as_json: Json = False) -> None:
    """List the models, and say which are out of date."""
    if context.invoked_subcommand is None:
        with database() as db:
            show(db.models(), as_json, ("name", "state", "method", "sources", "size", "dimension", "licence", "reason"))


@app.command()
def write(name: str, replace: Replace = False) -> None:
    """Write a saved model to Neo4j, or finish a write that was interrupted."""
    with database() as db:
        db.write(name, replace=replace)


@app.command()
def remove(name: str) -> None:
    """Remove a model's vectors, its indexes and its saved file."""
    with database() as db:
        db.remove_model(name)


def import_vectors(
    file: Path,
    name: Annotated[str, typer.Option(help="The model's name.")],
    lang: Annotated[str | None, typer.Option(help="The words' language, or those to pick: en,da")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Read only the first so many vectors.")] = None,
    replace: Replace = False,
    write: Write = True,
    as_json: Json = False,
) -> None:
    """Bring in GloVe, word2vec or Numberbatch vectors as a model."""
    with database() as db:
        show_model(db.import_vectors(file, name=name, lang=lang, limit=limit, replace=replace, write=write), as_json)


def show_model(model: Model, as_json: bool) -> None:
    """Print one row about a model that has just been made."""
    dimension = model.vectors.vector_size if model.spaces else None
    row = {"name": model.name, "method": model.method, "size": len(model.keys), "dimension": dimension}
    show([row | {"seconds": model.seconds, "licence": model.licence}], as_json)
