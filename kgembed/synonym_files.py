"""Synonyms files in Solr's format, which Elasticsearch and OpenSearch read too."""

import re

from kgembed.model import Model
from kgembed.store import load_model
from kgembed.support.files import StrPath, replacing
from kgembed.word_lists import Words, read_words

_SPECIAL = re.compile(r"[\\,=#]")


def write_synonyms(
    model: Model | StrPath, words: Words, path: StrPath, *, only_listed: bool = False, lang: str | None = None
) -> int:
    """Write the groups that `Model.synonyms` gives, one to a line, and return their number.

    Args:
        model: A fuse model of a wordnet, or its name.
        words: The words to find synonyms for, as a list or a file.
        path: The file to write. It is UTF-8, and begins with a comment that gives the model's licence.
        only_listed: Whether to leave out the synonyms that are not among `words`.
        lang: The words' language, in a model of several. By default it is the model's first.

    Raises:
        KgembedError: If the list cannot be read, or the model has no senses or none of the words.
    """
    loaded = load_model(model)
    groups = loaded.synonyms(read_words(words), only_listed=only_listed, lang=lang)
    heading = " ".join(f"# Synonyms from the kgembed model {loaded.name}. {loaded.licence}".split())
    with replacing(path) as stream:
        stream.write("".join(f"{line}\n" for line in [heading, *map(solr_rule, groups)]).encode())
    return len(groups)


def solr_rule(terms: list[str]) -> str:
    """Return the line that makes some terms equivalent. Whatever the format would read as syntax is escaped."""
    return ", ".join(_SPECIAL.sub(r"\\\g<0>", " ".join(term.split())) for term in terms)
