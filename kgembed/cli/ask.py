"""Commands that put a question to the database."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from kgembed.cli.common import Json, Lang, ModelOption, Output, database, group, show
from kgembed.errors import KgembedError
from kgembed.support.progress import note

app = group("")
Count = Annotated[int, typer.Option("-k", min=1, help="How many to list.")]
ToLang = Annotated[str | None, typer.Option(help="The other side's language. [default: the word's]")]


@app.command("neighbors", hidden=True)
@app.command()
def neighbours(
    word: Annotated[str, typer.Argument(help="A word, a synset such as bank.n.01, or a node's key or name.")],
    model: ModelOption = None,
    k: Count = 10,
    lang: Lang = None,
    to_lang: ToLang = None,
    to_label: Annotated[str | None, typer.Option(help="The neighbours' label. [default: the node's]")] = None,
    pos: Annotated[str | None, typer.Option(help="Only these parts of speech: n,v,a,s,r")] = None,
    raw: Annotated[bool, typer.Option("--raw", help="Plain cosine order, with no lift for common words.")] = False,
    as_json: Json = False,
) -> None:
    """List the nearest words or nodes."""
    with database() as db:
        rows = db.neighbours(word, model, k, lang=lang, to_lang=to_lang, to_label=to_label, pos=pos or (), raw=raw)
    show(rows, as_json)


@app.command()
def similarity(
    first: str, second: str, model: ModelOption = None, lang: Lang = None, to_lang: ToLang = None, as_json: Json = False
) -> None:
    """Print the cosine of two words."""
    with database() as db:
        cosine = db.similarity(first, second, model, lang=lang, to_lang=to_lang)
    show([{"first": first, "second": second, "cosine": cosine}], as_json)


@app.command()
def explain(
    first: str,
    second: str,
    model: ModelOption = None,
    k: Count = 5,
    lang: Lang = None,
    to_lang: ToLang = None,
    as_json: Json = False,
) -> None:
    """Print two words' cosine and the strongest paths between them."""
    with database() as db:
        found = db.explain(first, second, model, k, lang=lang, to_lang=to_lang)
    if as_json:
        show([{"cosine": found["cosine"], **path} for path in found["paths"] or [{"path": None}]], as_json)
    else:
        print(f"cosine {found['cosine']:.3f}" + ("" if found["paths"] else "; no short path joins them"))
        show([path | {"strength": f"{path['strength']:.2g}"} for path in found["paths"]], as_json)


@app.command()
def plot(words: list[str], output: Output, model: ModelOption = None, k: Count = 8, lang: Lang = None) -> None:
    """Draw a map of words and their neighbours, as .png, .svg or .pdf."""
    with database() as db:
        db.plot(words, output, model, k, lang=lang)
    note(f"Wrote {output}")


@app.command()
def query(
    cypher: Annotated[str | None, typer.Argument(help="One statement.")] = None,
    file: Annotated[Path | None, typer.Option(help="A script of statements, each ending in a semicolon.")] = None,
    param: Annotated[list[str] | None, typer.Option(help="name=value; the value is JSON, or else text.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Let the query change the database.")] = False,
    as_json: Json = False,
) -> None:
    """Run a Cypher query or script, read-only unless --write."""
    parameters = dict(map(_parameter, param or ()))
    with database() as db:
        show(db.query(cypher, parameters, file=file, write=write), as_json)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise KgembedError(f"--param takes name=value, not {text!r}")
    try:
        parsed = json.loads(value, parse_constant=str)
    except ValueError:
        return name, value
    return name, value if parsed is None else parsed  # `null` is an English word, and no use as a parameter
