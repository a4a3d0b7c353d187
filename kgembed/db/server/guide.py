"""The guide that Browser shows after login: an introduction, and a slide for each query in cypher/explore."""

from html import escape

from kgembed.db import queries

# Those that need SWOW come last.
SLIDES = (
    "senses",
    "sense_graph",
    "hypernym_chain",
    "path_between_words",
    "nearest_neighbours",
    "common_neighbours",
    "associations_and_taxonomy",
    "associated_antonyms",
)
_INTRODUCTION = """<slide><h3>How to use this guide</h3>
<p>Each slide has a query on the graph that kgembed has loaded. Click the query to copy it to the editor, then press
the blue Run button there.</p>
<p>To try another word, change the text in quotes on the query's first line. Capitals do not matter, and irregular
forms such as <i>geese</i> work.</p>
<p>Go on with Next, below. If you close this guide, reload the page to get it back.</p></slide>"""


def guide() -> str:
    """Return the guide's HTML."""
    slides = "".join(_slide(name) for name in SLIDES)
    return f'<title>kgembed</title><article class="guide"><carousel>{_INTRODUCTION}{slides}</carousel></article>'


def _slide(name: str) -> str:
    """A query's file starts with comments: a title, and then a text."""
    lines = queries.text(f"explore/{name}").splitlines()
    title, *text = (escape(line.removeprefix("// ")) for line in lines if line.startswith("// "))
    statement = escape("\n".join(line for line in lines if not line.startswith("// ")))
    return f'<slide><h3>{title}</h3><p>{" ".join(text)}</p><pre class="code runnable">{statement}</pre></slide>'
