"""Retrieval test collections in the TREC, SMART and BEIR formats. Files are told apart by what they hold."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kgembed.errors import KgembedError
from kgembed.evaluate.common.datasets import GITHUB, KnownFile, KnownFolder, known_name, set_name
from kgembed.support.files import Readable, StrPath, files_in, open_binary, read_text
from kgembed.support.progress import note
from kgembed.tables import Table, number

KNOWN: dict[str, KnownFile | KnownFolder] = {
    "vaswani": KnownFolder(
        "ir/vaswani",
        f"{GITHUB}/terrier-org/pyterrier/9230fe5dc85358027ecda53d330a542e41a270cd/tests/fixtures/vaswani_npl",
        {
            "corpus/doc-text.trec": "117ae7491647cb9725621bad52969a78307de19b1757852a0a2383659a856d36",
            "query-text.trec": "fef998db14818f74a22b2fb2be06425d5fb0dbd83ed9841fa0440e0a5477da7b",
            "qrels": "1b3ed6a43752c7a7becb0dbd1614d662791bb7825b60182fd36be24d480ea447",
        },
    ),
    "cranfield": KnownFile(
        "ir/cranfield.tar.gz",
        "http://ir.dcs.gla.ac.uk/resources/test_collections/cran/cran.tar.gz",
        "md5:1730f7be572d95a5a4b56c59a7b900a5",
    ),
    "cacm": KnownFolder(
        "ir/cacm",
        f"{GITHUB}/Hamza5/RI-TP/b362e149af06f9ed6278d71d36752d66e33b2a9d/cacm",
        {
            "cacm.all": "34bdd3eb27a92e5f8068a785b53ef40b9dc0b800dbafc5bac79a80dd999cdc17",
            "query.text": "ca004f06b57cb8a298c73bf55793174e50ff32fc83c5bb5f10ed2ed559f621e6",
            "qrels.text": "da4202b0c70cad7d91c9a028eaf8cbd0a4ca981ebdc3955eb75ba7b6de6f185c",
        },
    ),
    "nfcorpus": KnownFile(
        "ir/nfcorpus.zip",
        "https://public.ukp.informatik.tu-darmstadt.de/thakur/BEIR/datasets/nfcorpus.zip",
        "efe5be03f8c5b86a5870102d0599d227c8c6e2484328e68c6522560385671b0b",
    ),
}
_SNIFFED_BYTES = 4096
_SIGNATURES = {
    "jsonl": re.compile(r"\A\W*\{"),
    "smart": re.compile(r"^\W?\.I[ \t]+\S+\s*$", re.MULTILINE),
    "documents": re.compile(r"<DOC\b[^>]*>\s*<", re.IGNORECASE),
    "topics": re.compile(r"<top>\s*<", re.IGNORECASE),
}
_JUDGMENT = re.compile(r"""[^\s,;]+([\s,;]+[^\s,;]+){0,2}[\s,;]+"?-?[\d.]+"?[\s,;]*""")
_QUERY_HEADINGS = ("queryid", "query", "qid", "topic", "topicid")
_DOCUMENT_HEADINGS = ("corpusid", "docid", "docno", "document", "documentid")
_GRADE_HEADINGS = ("score", "relevance", "grade", "rel", "label")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!--.*?-->")

Texts = Iterator[tuple[str, str]]  # id and text


@dataclass(frozen=True)
class Collection:
    """`queries` holds those with at least one `relevant` document."""

    name: str
    documents: dict[str, str]
    queries: dict[str, str]
    relevant: dict[str, set[str]]


def collection_paths(*data: StrPath) -> list[tuple[str, Path]]:
    """The name and place of each collection: known ones, those given, or those in a folder of collections."""
    found = []
    for item in data or KNOWN:
        path = Path(item)
        if name := known_name(item, KNOWN):
            found.append((name, KNOWN[name].fetch()))
            continue
        inner = [child for child in sorted(path.glob("[!.]*")) if _is_collection(child)]
        found += [(set_name(each), each) for each in inner or [path]]
    return found


def read_collection(path: Path, name: str = "") -> Collection:
    """From a folder or an archive. One of its files stands for the folder, and picks among several of judgments."""
    with files_in(path) as files:
        if files != [path]:
            return _assemble(name or set_name(path), path, _by_kind(files))
    parent = path.resolve().parent
    folder = parent.parent if parent.name.lower() in ("qrels", "corpus") else parent
    with files_in(folder) as files:
        picked: dict[str, list[Readable]] = {"judgments": [path]} if _kind(path) == "judgments" else {}
        return _assemble(set_name(folder), folder, _by_kind(files) | picked)


def _is_collection(path: Path) -> bool:
    with files_in(path) as files:
        kinds = _by_kind(files) if files != [path] else {}
    return "judgments" in kinds and bool(kinds.keys() & {"jsonl", "smart", "topics"})


def _kind(file: Readable) -> str:
    with open_binary(file) as stream:
        start = stream.read(_SNIFFED_BYTES).decode("utf-8-sig", "replace").replace("\r", "\n")
    if kind := next((kind for kind, signature in _SIGNATURES.items() if signature.search(start)), None):
        return kind
    if Path(str(file)).parent.name == "qrels":  # a damaged test.tsv must not be passed over for dev.tsv
        return "judgments"
    lines = [line.strip() for line in start.splitlines() if line.strip(" \t,;")]
    return "judgments" if lines and 2 * sum(bool(_JUDGMENT.fullmatch(line)) for line in lines) >= len(lines) else ""


def _by_kind(files: list[Readable]) -> dict[str, list[Readable]]:
    kinds = defaultdict(list)
    for file in files:
        if not file.name.lower().startswith("readme"):
            kinds[_kind(file)].append(file)
    return dict(kinds)


def _assemble(name: str, path: Path, files: dict[str, list[Readable]]) -> Collection:
    same_id: Callable[[str], str] = _unpadded
    if "documents" in files and "topics" in files:
        documents = _distinct(path, (text for file in files["documents"] for text in _trec_documents(file)))
        queries = _distinct(path, (text for file in files["topics"] for text in _trec_topics(file)))
    elif len(both := files.get("smart") or files.get("jsonl", [])) == 2:
        read = _smart_records if "smart" in files else _json_records
        same_id = _unpadded if "smart" in files else str
        texts = [(file, _distinct(file, read(file))) for file in both]
        texts.sort(key=lambda text: (not re.search("quer|qry", text[0].name.lower()), len(text[1])))
        (_, queries), (_, documents) = texts
    else:
        raise KgembedError(
            f"{path} is not a collection; it needs judgments beside TREC <DOC> and <top> files, "
            "two SMART files, or corpus.jsonl and queries.jsonl, all in UTF-8"
        )
    if "judgments" not in files:
        raise KgembedError(f"{path} holds no relevance judgments: lines of a query, a document and a grade")
    relevant = _judgments(_one_of(path, files["judgments"]), same_id)
    by_position = {str(position): text for position, text in enumerate(queries.values(), 1)}
    if "smart" in files and not relevant.keys() <= queries.keys() and relevant.keys() == by_position.keys():
        queries = by_position  # as in Cranfield
    judged = {query: text for query, text in queries.items() if query in relevant}
    if not any(relevant[query] & documents.keys() for query in judged):
        raise KgembedError(f"the judgments of {path} name none of its queries and documents; check that they belong")
    if lost := len(relevant.keys() - judged.keys()):
        note(f"{name}: left out {lost:,} judged queries, whose text is missing")
    if lost := len(set().union(*(relevant[query] for query in judged)) - documents.keys()):
        note(f"{name}: {lost:,} relevant documents are missing, and count as not found")
    return Collection(name, documents, judged, {query: relevant[query] for query in judged})


def _one_of(path: Path, judgments: list[Readable]) -> Readable:
    for hint in ("", "test", "rel"):
        if len(fitting := [file for file in judgments if hint in file.name.lower()]) == 1:
            if hint:
                note(f"{path}: using the judgments in {fitting[0].name}")
            return fitting[0]
    raise KgembedError(f"{path} holds judgments in {', '.join(file.name for file in judgments)}; name the file to use")


def _unpadded(identifier: str) -> str:
    return identifier.lstrip("0") or "0" if identifier.isdecimal() else identifier


def _distinct(path: Readable, texts: Texts) -> dict[str, str]:
    found: dict[str, str] = {}
    for identifier, text in texts:
        if found.setdefault(identifier, text) != text:
            raise KgembedError(f"{path} has two texts with the id {identifier!r}")
    return found


def _elements(file: Readable, tag: str, identifier: str) -> Texts:
    text = read_text(file)
    bodies = re.findall(rf"<{tag}(?:\s[^>]*)?>(.*?)</{tag}>", text, re.DOTALL | re.IGNORECASE)
    if len(bodies) != len(re.findall(rf"<{tag}[\s>]", text, re.IGNORECASE)):
        raise KgembedError(f"{file} has a <{tag}> that is not closed; is the file cut short?")
    for body in bodies:
        if not (found := re.search(rf"<{identifier}>\s*(?:Number:)?\s*([^\s<]+)", body, re.IGNORECASE)):
            raise KgembedError(f"{file} has a <{tag}> without a <{identifier}>")
        yield _unpadded(found[1]), body


def _trec_documents(file: Readable) -> Texts:
    for identifier, body in _elements(file, "DOC", "DOCNO"):
        text = re.sub(r"<(DOCNO|DOCID|DOCHDR|FILEID)>.*?</\1>", " ", body, flags=re.DOTALL | re.IGNORECASE)
        yield identifier, html.unescape(_TAG.sub(" ", text))


def _trec_topics(file: Readable) -> Texts:
    for identifier, body in _elements(file, "top", "num"):
        fields = (re.search(rf"<{tag}>\s*(?:Topic:|Description:)?([^<]*)", body, re.I) for tag in ("title", "desc"))
        yield identifier, html.unescape(next((field[1] for field in fields if field), ""))


def _smart_records(file: Readable) -> Texts:
    """The title and the text. Authors, references and notes are left out."""
    _, *records = re.split(r"^\.I[ \t]+(\S+)[ \t]*$", read_text(file), flags=re.MULTILINE)
    for identifier, body in zip(records[::2], records[1::2], strict=True):
        _, *fields = re.split(r"^\.([A-Z])[ \t]*$", body, flags=re.MULTILINE)
        kept = (text for marker, text in zip(fields[::2], fields[1::2], strict=True) if marker in "TW")
        yield _unpadded(identifier), " ".join(kept)


def _json_records(file: Readable) -> Texts:
    for line_number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            if line.strip():
                record = json.loads(line)
                yield str(record["_id"]), f"{record.get('title') or ''} {record['text'] or ''}"
        except (ValueError, KeyError, TypeError) as error:
            raise KgembedError(f"{file}, line {line_number}: is not a JSON object with `_id` and `text`") from error


def _judgments(file: Readable, same_id: Callable[[str], str]) -> dict[str, set[str]]:
    """From `query 0 document grade`, `query document grade`, `query document 0 0` or `query document`."""
    table = Table(file, lambda headings: bool(set(headings) & set(_QUERY_HEADINGS)))
    rows = list(table.rows())
    all_relevant = table.width != 3 and all(number(cell) == 0 for _, cells in rows for cell in cells[2:])
    query, document, graded = (0, 2 if table.width == 4 and not all_relevant else 1, table.width - 1)
    named = [table.column(*names) for names in (_QUERY_HEADINGS, _DOCUMENT_HEADINGS, _GRADE_HEADINGS)]
    if len(columns := [column for column in named if column is not None]) == 3:
        (query, document, graded), all_relevant = columns, False
    elif not 2 <= table.width <= 4:
        raise KgembedError(f"{file} needs a query, a document and a grade on each line")
    relevant = defaultdict(set)
    for line_number, cells in rows:
        grade = 1 if all_relevant else number(cells[graded])
        if grade is None:
            raise table.error(line_number, "the grade is not a number")
        if grade > 0:
            relevant[same_id(cells[query])].add(same_id(cells[document]))
    return dict(relevant)
