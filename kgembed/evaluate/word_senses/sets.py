"""Sense-tagged text in the XML format of Raganato et al. (2017), with its gold keys in a file beside it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from kgembed.errors import KgembedError
from kgembed.support.files import open_binary, text_lines
from kgembed.text.words import normalise

_LETTERS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_LONGEST_LINE = 1 << 16


class Token(NamedTuple):
    """A token's text, lemma and letter (n, v, a, r or empty), and its id if its sense is asked for."""

    text: str
    lemma: str
    pos: str
    id: str


type Document = list[list[Token]]
"""The tokens of each sentence."""


@dataclass(frozen=True)
class TaggedText:
    """Some documents, and for each id the spellings of the senses that count as right."""

    name: str
    documents: list[Document]
    gold: dict[str, list[str]]


def read_tagged_text(path: Path) -> TaggedText:
    """Return the documents in a file such as `ALL.data.xml`, with the keys in `ALL.gold.key.txt`.

    Either file may be compressed. An instance without a gold key serves only as context.

    Raises:
        KgembedError: If a file is missing or malformed, or the keys name an instance that the text lacks.
    """
    name = re.sub(r"(\.data)?(\.xml)?(\.(gz|bz2|xz))?$", "", path.name, count=1, flags=re.IGNORECASE)
    documents, keys = _documents(path), _keys_beside(path, name)
    gold: dict[str, list[str]] = {}
    for number, line in enumerate(text_lines(keys, _LONGEST_LINE), 1):
        match line.split():
            case [_]:
                raise KgembedError(f"{keys}, line {number}: an instance's id must be followed by its sense keys")
            case [id_, *senses]:
                gold.setdefault(id_, []).extend(senses)
    ids = {token.id for document in documents for sentence in document for token in sentence}
    if strangers := sorted(gold.keys() - ids):
        raise KgembedError(
            f"{keys} has keys for {len(strangers):,} instances that {path} lacks, such as {strangers[0]}"
        )
    if not gold:
        raise KgembedError(f"{keys} holds no keys")
    return TaggedText(name, documents, gold)


def _documents(path: Path) -> list[Document]:
    with open_binary(path) as stream:
        try:
            root = ElementTree.parse(stream).getroot()
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise KgembedError(f"{path} is not well-formed XML: {error}") from error
    if root.find(".//text//sentence/instance") is None:
        raise KgembedError(f"{path} has no <instance> in a <sentence> of a <text>, as the unified format does")
    return [[list(map(_token, sentence)) for sentence in text.iter("sentence")] for text in root.iter("text")]


def _token(element: ElementTree.Element) -> Token:
    text = (element.text or "").strip()
    id_ = element.get("id", "") if element.tag == "instance" else ""
    return Token(text, normalise(element.get("lemma") or text), _LETTERS.get(element.get("pos", "").upper(), ""), id_)


def _keys_beside(path: Path, name: str) -> Path:
    wanted = f"{name}.gold.key.txt"
    for suffix in ("", ".gz", ".bz2", ".xz"):
        if (keys := path.with_name(wanted + suffix)).is_file():
            return keys
    raise KgembedError(f"the gold keys of {path} must lie beside it, in {wanted}")
