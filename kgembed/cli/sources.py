"""`kgembed ingest` and `kgembed sources`."""

from pathlib import Path
from typing import Annotated

import typer

from kgembed.cli.common import Json, Lang, Replace, database, group, show
from kgembed.cli.table_options import Columns, Encoding, Header
from kgembed.db.driver import import_driver

app = group("List the loaded sources, or remove one.", runs_alone=True)
DiscardAdditions = Annotated[
    bool,
    typer.Option("--discard-additions", help="Delete nodes even if they carry properties, labels or links of yours."),
]
_COLUMNS = ("name", "state", "kind", "version", "langs", "words", "synsets", "entities", "edges", "licence")


def ingest(
    loader: Annotated[str, typer.Argument(help="wordnet, swow, triples or ontology.")],
    path: Annotated[Path | None, typer.Argument(help="A file, folder or archive. WordNet 3.0 needs none.")] = None,
    name: Annotated[str | None, typer.Option(help="The source's name. [default: the loader's]")] = None,
    lang: Lang = None,
    columns: Columns = None,
    header: Header = None,
    encoding: Encoding = None,
    nodes: Annotated[Path | None, typer.Option(help="For triples: a table of id, name, text and features.")] = None,
    node_columns: Annotated[str | None, typer.Option(help="The columns of --nodes, such as id,name,text,-")] = None,
    node_header: Annotated[
        bool | None, typer.Option("--node-header/--no-node-header", help="Whether --nodes starts with a header.")
    ] = None,
    attach_to: Annotated[str, typer.Option(help="The WordNet 3.0 that a .tab file adds words to.")] = "wordnet",
    replace: Replace = False,
    discard_additions: DiscardAdditions = False,
    as_json: Json = False,
) -> None:
    """Load a wordnet, association norms, your own triples or an ontology into Neo4j."""
    import_driver()
    from kgembed.workflows.database import unopened_database

    with unopened_database() as db:
        source = db.ingest(
            loader,
            path,
            name=name,
            replace=replace,
            attach_to=attach_to,
            discard_additions=discard_additions,
            lang=lang,
            columns=columns,
            header=header,
            encoding=encoding,
            nodes=nodes,
            node_columns=node_columns,
            node_header=node_header,
        )
    show([source], as_json, [column for column in _COLUMNS if source[column]])
    if not as_json:
        for what, count in source["report"].items():
            print(f"{count:>11,}  {what}")


@app.callback()
def sources(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        with database() as db:
            show(db.sources(), as_json, _COLUMNS)


@app.command()
def remove(name: str, discard_additions: DiscardAdditions = False) -> None:
    """Remove a source. Words stay while another source or a model uses them."""
    with database() as db:
        db.remove_source(name, discard_additions=discard_additions)
