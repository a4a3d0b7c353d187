"""An ontology or thesaurus: OBO, or Turtle, N-Triples or RDF/XML with OWL, RDFS or SKOS terms."""

import re
from pathlib import Path

from kgembed.errors import KgembedError
from kgembed.source import Source
from kgembed.support.files import files_in, plain_name, read_text
from kgembed.text.words import language_tag

from .obo import read_obo
from .rdf_syntax import read_statements
from .rdf_terms import read_ontology

_OBO_START = re.compile(r"\s*(format-version:|\[Term\])")
_OTHER_OWL_START = re.compile(r"\s*(Prefix|Ontology) ?[(:]|\s*\{")
_LONGEST_PROBLEM = 200


def load(path: Path | None = None, *, lang: str = "en", encoding: str = "utf-8") -> Source:
    """Read an ontology. Nothing that the file refers to is fetched.

    Args:
        path: The file, which may be compressed.
        lang: The language of the labels and definitions to prefer. Labels in other languages become synonyms.
        encoding: That of the file.

    Returns:
        Its terms, with their labels, synonyms and definitions, and their relations. Obsolete terms are only counted.

    Raises:
        KgembedError: If the file has a syntax error, which is named by its line, or defines no term.
    """
    if path is None:
        raise KgembedError("name the file that holds the ontology")
    with files_in(path) as files:
        if len(files) != 1:
            raise KgembedError(f"{path} holds {len(files)} files; name the one with the ontology")
        text, is_named_obo = read_text(files[0], encoding=encoding), plain_name(files[0]).endswith(".obo")
    if _OTHER_OWL_START.match(text):
        raise KgembedError(f"{path} is in a syntax that is not read; save it as OBO, Turtle, N-Triples or RDF/XML")
    try:
        if is_named_obo or _OBO_START.match(text):
            ontology = read_obo(text.removesuffix("\n") + "\n")
        else:
            ontology = read_ontology(read_statements(text), language_tag(lang))
    except SyntaxError as error:
        problem = " ".join(error.msg.split())[:_LONGEST_PROBLEM]
        raise KgembedError(f"{path}, line {error.lineno}: syntax error, so nothing is loaded: {problem}") from error
    source = ontology.as_source()
    if not source.entities:
        raise KgembedError(f"{path} defines no term, class or concept that is in use; plain triples load as `triples`")
    return source
