"""`kgembed db`."""

import webbrowser
from typing import Annotated

import typer

from kgembed.cli.common import Json, database, group, show
from kgembed.db.driver import import_driver
from kgembed.support.progress import note

app = group("Control the private Neo4j server, or prepare your own.")


@app.command()
def start(as_json: Json = False) -> None:
    """Start the private server, downloading it on first use."""
    database(private=True).close()
    from kgembed.db.server import Server

    show([Server.private().status()], as_json)


@app.command()
def stop() -> None:
    """Stop the private server."""
    from kgembed.db.server import Server

    note("Stopped Neo4j" if Server.private().stop() else "Neo4j was not running")


@app.command()
def status(as_json: Json = False) -> None:
    """Say which server commands use, and whether it runs. Starts nothing."""
    import_driver()
    from kgembed.workflows.database import status

    show([status()], as_json)


@app.command()
def browser(launch: Annotated[bool, typer.Option("--open/--no-open", help="Open the page.")] = True) -> None:
    """Open Neo4j Browser, and say how to log in."""
    with database() as db:
        address, login = db.browser()
    print(address)
    note(login)
    if launch:
        webbrowser.open(address)


@app.command()
def password() -> None:
    """Print the private server's password."""
    from kgembed.db.server import Server

    print(Server.private().password())


@app.command()
def init() -> None:
    """Allow kgembed to write to the server that NEO4J_URI names."""
    with database() as db:
        db.init()
        note(f"kgembed may now write to {db.connection.uri}")
