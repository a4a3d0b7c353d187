"""The documents and queries of a test collection, in the TREC, SMART and BEIR formats."""

import html
import json
import re
from collections.abc import Iterator

from kgembed.errors import KgembedError
from kgembed.support.files import Readable, read_text

type Texts = Iterator[tuple[str, str]]  # id and text

_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!--.*?-->")


def unpadded(identifier: str) -> str:
    """Return a numeric id without its leading zeros, which TREC and SMART files use in some places only."""
    if not identifier.isdecimal():
        return identifier
    return identifier.lstrip("0") or "0"


def _elements(file: Readable, tag: str, identifier: str) -> Texts:
    text = read_text(file)
    bodies = re.findall(rf"<{tag}(?:\s[^>]*)?>(.*?)</{tag}>", text, re.DOTALL | re.IGNORECASE)
    if len(bodies) != len(re.findall(rf"<{tag}[\s>]", text, re.IGNORECASE)):
        raise KgembedError(f"{file} has a <{tag}> that is not closed; is the file cut short?")
    for body in bodies:
        if not (found := re.search(rf"<{identifier}>\s*(?:Number:)?\s*([^\s<]+)", body, re.IGNORECASE)):
            raise KgembedError(f"{file} has a <{tag}> without a <{identifier}>")
        yield unpadded(found[1]), body


def trec_documents(file: Readable) -> Texts:
    """Yield the id and the text of each `<DOC>`, without its tags."""
    for identifier, body in _elements(file, "DOC", "DOCNO"):
        text = re.sub(r"<(DOCNO|DOCID|DOCHDR|FILEID)>.*?</\1>", " ", body, flags=re.DOTALL | re.IGNORECASE)
        yield identifier, html.unescape(_TAG.sub(" ", text))


def trec_topics(file: Readable) -> Texts:
    """Yield the id of each `<top>` and its title, or else its description."""
    for identifier, body in _elements(file, "top", "num"):
        fields = (re.search(rf"<{tag}>\s*(?:Topic:|Description:)?([^<]*)", body, re.I) for tag in ("title", "desc"))
        texts = [field[1] for field in fields if field and field[1].strip()]
        if not texts:
            raise KgembedError(f"{file}: topic {identifier} has neither a <title> nor a <desc>")
        yield identifier, html.unescape(texts[0])


def smart_records(file: Readable) -> Texts:
    """Yield the id of each `.I` record, and its title and text. Authors, references and notes are left out."""
    _, *records = re.split(r"^[ \t]*\.I[ \t]+(\S+)[ \t]*$", read_text(file), flags=re.MULTILINE)
    for identifier, body in zip(records[::2], records[1::2], strict=True):
        # A field's text may start on its marker's line.
        _, *fields = re.split(r"^[ \t]*\.([A-Z])(?=\s|$)", body, flags=re.MULTILINE)
        kept = (text for marker, text in zip(fields[::2], fields[1::2], strict=True) if marker in "TW")
        yield unpadded(identifier), " ".join(kept)


def json_records(file: Readable) -> Texts:
    """Yield the `_id` of each JSON line, and its title and text."""
    for line_number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            if line.strip():
                record = json.loads(line)
                yield str(record["_id"]), f"{record.get('title') or ''} {record['text'] or ''}"
        except (ValueError, KeyError, TypeError) as error:
            raise KgembedError(f"{file}, line {line_number}: is not a JSON object with `_id` and `text`") from error
