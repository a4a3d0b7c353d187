"""`kgembed predict` and `kgembed evaluate links`."""

from pathlib import Path
from typing import Annotated

import typer

import kgembed
from kgembed.cli import evaluate
from kgembed.cli.ask import Count
from kgembed.cli.common import Json, show

Model = Annotated[str | None, typer.Option("--model", "-m", help="By default the last sme or kge model saved.")]


def predict(head: str, relation: str, model: Model = None, k: Count = 10, as_json: Json = False) -> None:
    """List the likeliest tails, and mark those that the graph has."""
    rows = kgembed.predict(head, relation, model, k)
    if not as_json:
        rows = [row | {"known": row["split"]} for row in rows]
    show(rows, as_json, ("tail", "score", "known"))


@evaluate.app.command()
def links(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model's name.")],
    data: Annotated[list[Path] | None, typer.Argument(help="Files of triples, in place of the model's own.")] = None,
    split: Annotated[str, typer.Option(help="test or valid")] = "test",
    as_json: Json = False,
) -> None:
    """Filtered MRR and Hits@1, 3 and 10 on the source's test split, or on the edges that --holdout set aside."""
    evaluate.show_scores(kgembed.evaluate.links(model, *data or (), split=split), as_json)
