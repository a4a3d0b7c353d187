"""`kgembed train`. A method's options are made from its `Settings` once it is chosen, as importing it is slow."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer

from kgembed.cli.common import Json, Lang, Replace, Write, database, group
from kgembed.cli.models import show_model
from kgembed.cli.selection import SelectionOptions, with_selection
from kgembed.db.driver import import_driver
from kgembed.errors import check_choice
from kgembed.methods import METHODS, method_module
from kgembed.methods.settings import build_settings

HELP = "\n".join(
    [
        "Train a model, save it and write it to Neo4j.\n",
        "`kgembed train METHOD --help` lists a method's options. The default is fuse.\n\n\b",
        *(f"{name:10} {summary}" for name, summary in METHODS.items()),
        "thesaurus  neighbours by shared contexts in a text corpus, for comparison",
    ]
)
PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}

Name = Annotated[str | None, typer.Option(help="The model's name. [default: the method's, and the source's]")]
With = Annotated[
    str | None,
    typer.Option("--with", metavar="MODEL", help="Join a sentence encoder, by name or folder, or imported vectors."),
]
Threads = Annotated[int | None, typer.Option(help="[default: all cores]")]


def train(context: typer.Context) -> int | None:
    """Hand the arguments to the command of the method that they name, and return its exit status."""
    arguments = list(context.args)
    if arguments[:1] in (["--help"], ["-h"]):
        print(context.get_help())
        return None
    method = arguments.pop(0) if arguments and not arguments[0].startswith("-") else "fuse"
    import_driver()
    check_choice("method", method, [*METHODS, "thesaurus"])
    app = _thesaurus_app() if method == "thesaurus" else _method_app(method)
    status: int | None = app(arguments, prog_name=f"kgembed train {method}", standalone_mode=False)
    return status


def setting_options(settings: type) -> list[inspect.Parameter]:
    """Return an option for each setting. None stands for "not given", so that a preset can fill it."""
    types = get_type_hints(settings)
    options = []
    for spec in fields(settings):
        choices = f" One of: {', '.join(spec.metadata['choices'])}." if spec.metadata["choices"] else ""
        default = "" if spec.default is None else f" [default: {spec.default}]"
        option = typer.Option(help=f"{spec.metadata['help']}{choices}{default}", show_default=False)
        optional = types[spec.name] | None
        annotation = Annotated[optional, option]  # type: ignore[valid-type]
        options.append(
            inspect.Parameter(spec.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        )
    return options


def _method_app(method: str) -> typer.Typer:
    module = method_module(method)

    def run(
        selection: SelectionOptions,
        name: Name = None,
        preset: Annotated[str | None, typer.Option(help="`thesis` gives the thesis' settings.")] = None,
        with_: With = None,
        threads: Threads = None,
        replace: Replace = False,
        write: Write = True,
        as_json: Json = False,
        **settings: Any,
    ) -> None:
        build_settings(module, preset, settings)  # a mistake should not have to wait for the export
        with database() as db:
            graph = selection.export(db, method)
            options = {"name": name, "preset": preset, "threads": threads, "with_": with_, **settings}
            show_model(db.train(method, graph, replace=replace, write=write, **options), as_json)

    return _app(with_selection(run, setting_options(module.Settings)), module.__doc__)


def _thesaurus_app() -> typer.Typer:
    from kgembed.methods import thesaurus

    def run(
        corpus: Annotated[Path, typer.Argument(help="Plain text or CoNLL-U: a file, a folder or an archive.")],
        name: Annotated[str | None, typer.Option(help="[default: the weighting's and the corpus']")] = None,
        lang: Lang = None,
        threads: Threads = None,
        replace: Replace = False,
        write: Write = True,
        as_json: Json = False,
        **settings: Any,
    ) -> None:
        options = {"name": name, "lang": lang, "threads": threads, **settings}
        thesaurus.thesaurus_job(corpus, **options)  # a mistake should not have to wait for the server
        with database() as db:
            show_model(db.train_thesaurus(corpus, replace=replace, write=write, **options), as_json)

    *own, _ = inspect.signature(run).parameters.values()
    added = [option for option in setting_options(thesaurus.Settings) if option.name != "holdout"]
    run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    run.__annotations__ |= {option.name: option.annotation for option in added}
    return _app(run, thesaurus.__doc__)


def _app(command: Callable[..., None], help: str | None) -> typer.Typer:
    app = group("", runs_alone=True)
    app.command(help=help, context_settings={"help_option_names": ["--help", "-h"]})(command)
    return app
