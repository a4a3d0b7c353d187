"""The statements in Turtle, N-Triples or RDF/XML, read with pyoxigraph, which fetches nothing."""

import io
import re
from collections.abc import Iterator
from xml.parsers import expat

import pyoxigraph as rdf

_BASE = "file:///"  # for relative ids; the file's own path would make them differ between machines
_XML_START = re.compile(r"\s*<(\?xml|!|[\w.-]+(:[\w.-]+)?\s+[\w:.-]+\s*=)")
_LONGEST_ENTITY = 10_000
_OWL_XML_ROOT = "http://www.w3.org/2002/07/owl# Ontology"


class _LineByLine(io.BytesIO):
    """Gives a parser no more than a line at a time, so that the position shows where it stopped."""

    def read(self, size: int | None = -1) -> bytes:
        return self.readline(size)


def read_statements(text: str) -> Iterator[rdf.Quad]:
    """Yield the statements in a text.

    Raises:
        SyntaxError: With the line at which the text is not RDF.
    """
    content, syntax = text.encode(), rdf.RdfFormat.TURTLE  # N-Triples is a part of Turtle
    if _XML_START.match(text):
        _check_xml(content)
        syntax = rdf.RdfFormat.RDF_XML
    try:
        yield from rdf.parse(content, syntax, base_iri=_BASE)
    except SyntaxError as error:
        error.lineno = error.lineno or _line_of_error(content, syntax)
        raise


def _check_xml(content: bytes) -> None:
    """expat also refuses a file that is cut short, and entities that expand without bounds."""
    parser = expat.ParserCreate("utf-8", namespace_separator=" ")

    def check_root(name: str, _: object) -> None:
        parser.StartElementHandler = None
        if name == _OWL_XML_ROOT:
            problem = "this is OWL/XML; save the ontology as RDF/XML or Turtle"
            raise SyntaxError(problem, (None, parser.CurrentLineNumber, None, None))

    def check_entity(name: str, _: bool, value: str | None, *__: object) -> None:
        # pyoxigraph expands even an unused entity, which expat's own limit would not notice.
        text = value or ""
        lengths[name] = len(text) + sum(lengths.get(inner, 0) for inner in re.findall(r"&([^;]+);", text))
        if lengths[name] > _LONGEST_ENTITY:
            problem = f"its entities expand to over {_LONGEST_ENTITY:,} characters"
            raise SyntaxError(problem, (None, parser.CurrentLineNumber, None, None))

    lengths: dict[str, int] = {}
    parser.StartElementHandler, parser.EntityDeclHandler = check_root, check_entity
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise SyntaxError(expat.errors.messages[error.code], (None, error.lineno, None, None)) from error


def _line_of_error(content: bytes, syntax: rdf.RdfFormat) -> int:
    stream = _LineByLine(content)
    try:
        for _ in rdf.parse(stream, syntax, base_iri=_BASE):
            pass
    except SyntaxError:
        pass
    return content.count(b"\n", 0, stream.tell() - 1) + 1
