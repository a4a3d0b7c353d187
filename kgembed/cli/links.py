"""`kgembed predict` and `kgembed evaluate links`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import kgembed
from kgembed.cli import evaluate
from kgembed.cli.ask import Count
from kgembed.cli.common import Json, show
from kgembed.errors import KgembedError

if TYPE_CHECKING:
    from kgembed.evaluate import Score

Model = Annotated[str | None, typer.Option("--model", "-m", help="By default the last sme or kge model saved.")]

_COLUMNS = ("head", "relation", "tail", "name", "score", "known", "reason")


def predict(
    names: Annotated[list[str] | None, typer.Argument(metavar="[HEAD] [RELATION]", show_default=False)] = None,
    tail: Annotated[str | None, typer.Option(help="List the heads of this node: --tail TAIL RELATION.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Leave out the edges that the graph has.")] = False,
    everywhere: Annotated[bool, typer.Option("--all", help="List the whole graph's likeliest missing edges.")] = False,
    model: Model = None,
    k: Count = 10,
    as_json: Json = False,
) -> None:
    """List the likeliest tails, heads or missing edges, each with the path that best supports it."""
    heads, relation = (names[:-1], names[-1]) if names else ([], None)
    if len(heads) > 1:
        raise KgembedError("give one HEAD and one RELATION; put a name that has spaces in quotes")
    rows = kgembed.predict(heads[0] if heads else None, relation, model, k, tail=tail, new=new, all=everywhere)
    if not as_json and everywhere:  # two keys beside two names would not fit on a line
        rows = [row | {end: row.get(f"{end}_name") or row[end] for end in ("head", "tail")} for row in rows]
    elif not as_json:
        rows = [row | {"known": row["split"]} for row in rows]
    show(rows, as_json, [column for column in _COLUMNS if not (new and column == "known")])


@evaluate.app.command()
def links(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model's name.")],
    data: Annotated[list[Path] | None, typer.Argument(help="Files of triples, in place of the model's own.")] = None,
    split: Annotated[str, typer.Option(help="test or valid")] = "test",
    by: Annotated[str | None, typer.Option(help="`relation` adds the scores of each relation.")] = None,
    as_json: Json = False,
) -> None:
    """Filtered MRR and Hits@1, 3 and 10 beside popularity's, on the test split or on what --holdout set aside."""
    scores = kgembed.evaluate.links(model, *data or (), split=split, by=by)
    if as_json or not by:
        evaluate.show_scores(scores, as_json)
        return
    evaluate.show_scores([score for score in scores if "relation" not in score.details], as_json)
    print()
    show(
        _relation_rows(scores),
        as_json,
        ("dataset", "relation", "triples", "mrr", "hits@1", "hits@10", "mrr_popularity"),
    )


def _relation_rows(scores: list[Score]) -> list[dict[str, Any]]:
    """One row for each relation, with a column for each metric."""
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for score in scores:
        if "relation" in score.details:
            row = rows.setdefault((score.dataset, score.details["relation"]), {"dataset": score.dataset})
            row |= score.details | {score.metric: score.value}
    return list(rows.values())
