"""`kgembed evaluate`."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

import kgembed
from kgembed.cli.common import Json, Lang, ModelArgument, group, show

if TYPE_CHECKING:
    from kgembed.evaluate import Score

app = group("Score a model or a vector file.")
Data = Annotated[list[str] | None, typer.Argument(help="Known sets by name, files or folders.")]


def show_scores(scores: Sequence["Score"], as_json: bool) -> None:
    show([score.as_row() for score in scores], as_json)


@app.command()
def similarity(model: ModelArgument, data: Data = None, lang: Lang = None, as_json: Json = False) -> None:
    """Spearman's correlation with people's ratings; by default on the thesis' six sets."""
    scores = kgembed.evaluate.similarity(model, *data or (), lang=lang)
    if len(scores) > 1 and not as_json:
        scores.append(kgembed.evaluate.Score("mean", "spearman", fmean(score.value for score in scores)))
    show_scores(scores, as_json)
