"""What the subcommands share. Nothing heavy is imported here, so that `--help` is quick."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgembed.db.driver import import_driver

if TYPE_CHECKING:
    from kgembed.workflows.database import Database

Json = Annotated[bool, typer.Option("--json", help="Print a JSON list of objects.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
ModelArgument = Annotated[str, typer.Argument(metavar="MODEL", help="A model's name or a vector file.")]
ModelOption = Annotated[
    str | None, typer.Option("--model", "-m", help="By default the last one written that has the word.")
]
Lang = Annotated[str | None, typer.Option(help="The words' language, such as en or da.")]
Replace = Annotated[bool, typer.Option("--replace", help="Take the name even if it holds something else.")]
Write = Annotated[bool, typer.Option(help="Write the model to Neo4j as well as saving it.")]

_SHOWN_NUMBERS = 6


def group(help: str, *, runs_alone: bool = False) -> typer.Typer:
    """Return a group of commands. One that `runs_alone` has something to do without a subcommand."""
    return typer.Typer(
        help=help,
        no_args_is_help=not runs_alone,
        invoke_without_command=runs_alone,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # its tracebacks can show local variables, a password among them
        context_settings={"help_option_names": ["--help", "-h"]},
    )


def database(*, private: bool = False) -> Database:
    """Return what `kgembed.connect` does, having loaded the driver the quick way."""
    import_driver()
    from kgembed.workflows.database import connect

    return connect(private=private)


def show(rows: Sequence[Mapping[str, Any]], as_json: bool, columns: Sequence[str] = ()) -> None:
    """Print rows as JSON, whole; or as a table of these columns (by default all)."""
    if as_json:
        print(json.dumps(_without_nan(rows), ensure_ascii=False, indent=1))
        return
    present = dict.fromkeys(column for row in rows for column in row)
    names = [column for column in columns or present if column in present]
    if not rows:
        return
    lines = [names] + [[_cell(row.get(name)) for name in names] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return "-" if math.isnan(value) else f"{value:.3f}"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_cell(key)}: {_cell(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        is_vector = len(value) > _SHOWN_NUMBERS and isinstance(value[0], float)
        return f"<{len(value)} numbers>" if is_vector else f"[{', '.join(map(_cell, value))}]"
    return "".join(map(_escaped, "" if value is None else str(value)))


def _escaped(character: str) -> str:
    """Control characters in users' text would be commands to the terminal."""
    return character if character.isprintable() else repr(character)[1:-1]


def _without_nan(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
