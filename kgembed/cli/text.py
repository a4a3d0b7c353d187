"""Commands that take any text."""

from pathlib import Path
from typing import Annotated

import typer

from kgembed.cli.ask import Count, ToLang
from kgembed.cli.common import Json, Lang, database, group, show
from kgembed.cli.table_options import Encoding
from kgembed.errors import KgembedError
from kgembed.support.progress import note

app = group("")
SavedModel = Annotated[str | None, typer.Option("--model", "-m", help="By default the last suitable one saved.")]


@app.command()
def embed(
    texts: Annotated[list[str] | None, typer.Argument(help="Words, phrases or sentences.")] = None,
    file: Annotated[Path | None, typer.Option(help="A file with one text on each line.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .npy, .jsonl, .json or vector file.")] = None,
    model: SavedModel = None,
    skip_unknown: Annotated[
        bool, typer.Option("--skip-unknown", help="Leave out a text in which nothing is known, and go on.")
    ] = False,
    lang: Lang = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Give any text a vector in a model's space. This needs no database."""
    from kgembed import store
    from kgembed.workflows.embedding import check_format, embed_texts, read_texts, write_embedded

    if bool(texts) == bool(file):
        raise KgembedError("give either some texts or --file")
    if output:
        check_format(output)
    numbered = read_texts(file, encoding) if file else dict(enumerate(texts or (), 1))
    loaded = store.load_model(model or store.latest_name())
    embedded = embed_texts(loaded, numbered, file, lang=lang, skip_unknown=skip_unknown)
    if output:
        write_embedded(embedded, loaded, output)
        note(f"Wrote {len(embedded.texts):,} vectors to {output}")
    if as_json:
        show(list(embedded.rows()), as_json)
    elif not output:
        for vector in embedded.vectors:
            print(" ".join(f"{number:.6g}" for number in vector))


@app.command()
def search(
    text: Annotated[str, typer.Argument(help="A description, such as 'a person who studies stars'.")],
    model: Annotated[
        str | None, typer.Option("--model", "-m", help="By default the last suitable one written.")
    ] = None,
    k: Count = 10,
    to_label: Annotated[str | None, typer.Option(help="Search only this label, such as Synset or Movie.")] = None,
    lang: Lang = None,
    to_lang: ToLang = None,
    pos: Annotated[str | None, typer.Option(help="Only these parts of speech: n,v,a,s,r")] = None,
    as_json: Json = False,
) -> None:
    """Find words, senses or your own nodes from a description."""
    with database() as db:
        show(db.search(text, model, k, to_label=to_label, lang=lang, to_lang=to_lang, pos=pos or ()), as_json)


@app.command()
def senses(
    sentence: Annotated[str, typer.Argument(help="A sentence, or a longer text.")],
    word: Annotated[str | None, typer.Option(help="Only this word of it.")] = None,
    model: SavedModel = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """Give each content word of a sentence its synset and definition. This needs no database."""
    from kgembed import store

    loaded = store.load_model(model or store.latest_name(with_senses=True))
    rows = loaded.senses(sentence, word, lang=lang)
    if not rows:
        note(f"{loaded.name} has no sense for any word of the text")
    show(rows, as_json, ("word", "synset", "score", "definition"))
