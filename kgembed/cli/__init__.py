"""The `kgembed` command. Each subcommand parses, makes one call to the Python API, and prints."""

import os
import sys
from typing import Annotated

import typer

from kgembed.cli import ask, db, demo, evaluate, export, links, models, nodes, sources, study, text, train
from kgembed.cli.common import group
from kgembed.errors import KgembedError, speak_to_command_line
from kgembed.support.progress import note

app = group("Word and node embeddings from lexical graphs, stored and queried in Neo4j.")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"kgembed {version('kgembed')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Declare the options that come before any command."""


app.command()(demo.demo)
app.add_typer(db.app, name="db")
app.command()(sources.ingest)
app.add_typer(sources.app, name="sources")
app.add_typer(export.app, name="export")
app.command(help=train.HELP, context_settings=train.PASS_THROUGH)(train.train)
app.command()(nodes.update)
app.command("import")(models.import_vectors)
app.add_typer(models.app, name="models")
app.add_typer(ask.app)
app.add_typer(text.app)
app.command()(links.predict)
app.command()(nodes.duplicates)
evaluate.app.command("nodes")(nodes.evaluate_nodes)
app.add_typer(evaluate.app, name="evaluate")
app.command()(study.study)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    speak_to_command_line()
    try:
        sys.exit(app(prog_name="kgembed", standalone_mode=False))
    except KgembedError as error:
        _fail(str(error), 1)
    except typer.TyperException as error:
        if type(error).__name__ == "NoArgsIsHelpError":
            print(error.format_message())
            sys.exit(0)
        _fail(f"{error.format_message()} (see --help)", 2)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _fail(f"{error.filename or 'a file'}: {error.strerror or error}", 1)
    except MemoryError:
        _fail("out of memory; lower --dim or --vocab-size", 1)


def _fail(message: str, status: int) -> None:
    note(f"Error: {' '.join(message.splitlines())}")
    sys.exit(status)
