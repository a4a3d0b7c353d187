"""Neo4j Browser: its address, and the style and guide that it shows after login."""

import html
import shutil
import zipfile
from pathlib import Path
from urllib.parse import urlencode

from kgembed.db import queries

_FIRST_SLIDES = ("senses", "hypernym_chain", "path_between_words", "nearest_neighbours")


def address(host: str, http_port: int, bolt_uri: str) -> str:
    """Browser's page, with the connection filled in."""
    return f"http://{host}:{http_port}/browser/?{urlencode({'dbms': bolt_uri}, safe=':/@')}"


def install(jars: Path, folder: Path, http_port: int) -> str:
    """Unpack Browser and add the style and guide; return the commands that load them.

    The server serves these files from one place only, and not from a jar whose path has a space or an accent.
    """
    with zipfile.ZipFile(next(jars.glob("neo4j-browser-*.jar"))) as jar:
        jar.extractall(folder)
    shutil.copyfile(Path(__file__).with_name("style.grass"), folder / "browser" / "kgembed.grass")
    (folder / "browser" / "kgembed.html").write_text(guide(), encoding="utf-8")
    # Browser loads them only from `localhost`, not from 127.0.0.1.
    base = f"http://localhost:{http_port}/browser/kgembed"
    return f"style {base}.grass; play {base}.html"


def guide() -> str:
    """One slide for each saved query. A query's file starts with comments: a title, a text, its parameters."""
    first = [f"explore/{name}" for name in _FIRST_SLIDES]
    slides = []
    for name in [*first, *(name for name in queries.names("explore") if name not in first)]:
        lines = queries.text(name).splitlines()
        title, *text, parameters = (line.removeprefix("// ") for line in lines if line.startswith("// "))
        statement = "\n".join(line for line in lines if not line.startswith("// "))
        blocks = "".join(
            f'<pre class="pre-scrollable code runnable">{html.escape(code)}</pre>' for code in (parameters, statement)
        )
        advice = "Run the first block to set the parameters, then the second."
        slides.append(
            f"<slide><h3>{html.escape(title)}</h3><p>{html.escape(' '.join(text))} {advice}</p>{blocks}</slide>"
        )
    return f'<article class="guide"><carousel class="deck container-fluid">{"".join(slides)}</carousel></article>'
