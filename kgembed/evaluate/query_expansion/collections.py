"""Retrieval test collections in the TREC, SMART and BEIR formats. Files are told apart by what they hold."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from kgembed.errors import KgembedError
from kgembed.evaluate.common.datasets import GITHUB, KnownFile, KnownFolder, known_name, set_name
from kgembed.evaluate.query_expansion.judgments import looks_like_judgments, read_judgments
from kgembed.evaluate.query_expansion.texts import (
    Texts,
    json_records,
    smart_records,
    trec_documents,
    trec_topics,
    unpadded,
)
from kgembed.support.files import Readable, StrPath, files_in, open_binary
from kgembed.support.progress import note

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
    "smart": re.compile(r"^[ \t]*\.I[ \t]+\S+\s*$", re.MULTILINE),
    "documents": re.compile(r"<DOC\b[^>]*>\s*<", re.IGNORECASE),
    "topics": re.compile(r"<top>\s*<", re.IGNORECASE),
}


@dataclass(frozen=True)
class Collection:
    """A test collection.

    Attributes:
        name: What its scores are reported under.
        documents: The text of each document, by id.
        queries: The text of each query that has at least one relevant document, by id.
        relevant: The ids of each query's relevant documents.
    """

    name: str
    documents: dict[str, str]
    queries: dict[str, str]
    relevant: dict[str, set[str]]


def collection_paths(*data: StrPath) -> list[tuple[str, Path]]:
    """Return the name and place of each collection: known ones, those given, or those in a given folder."""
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
    """Return the collection in a folder or an archive.

    Args:
        path: The collection, or one of its files. A file of judgments picks those among several.
        name: The collection's name. By default it is the folder's.

    Raises:
        KgembedError: If documents, queries or judgments are missing, are malformed, or do not belong together.
    """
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
    # Whatever is in `qrels` counts, so that a damaged test.tsv is not passed over for dev.tsv.
    is_judgments = Path(str(file)).parent.name == "qrels" or looks_like_judgments(start)
    return "judgments" if is_judgments else ""


def _by_kind(files: list[Readable]) -> dict[str, list[Readable]]:
    kinds = defaultdict(list)
    for file in files:
        if not file.name.lower().startswith("readme"):
            kinds[_kind(file)].append(file)
    return dict(kinds)


def _assemble(name: str, path: Path, files: dict[str, list[Readable]]) -> Collection:
    documents, queries, same_id = _texts(path, files)
    if "judgments" not in files:
        raise KgembedError(f"{path} holds no relevance judgments: lines of a query, a document and a grade")
    relevant = read_judgments(_one_of(path, files["judgments"]), same_id)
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


def _texts(path: Path, files: dict[str, list[Readable]]) -> tuple[dict[str, str], dict[str, str], Callable[[str], str]]:
    """The documents, the queries, and what spells a judgment's id as theirs are spelled."""
    if "documents" in files and "topics" in files:
        documents = _distinct(path, chain.from_iterable(map(trec_documents, files["documents"])))
        queries = _distinct(path, chain.from_iterable(map(trec_topics, files["topics"])))
        return documents, queries, unpadded
    if len(files.get("smart", ())) == 2:
        return *_documents_and_queries(files["smart"], smart_records), unpadded
    if len(files.get("jsonl", ())) == 2:
        return *_documents_and_queries(files["jsonl"], json_records), str
    raise KgembedError(
        f"{path} is not a collection; it needs judgments beside TREC <DOC> and <top> files, "
        "two SMART files, or corpus.jsonl and queries.jsonl, all in UTF-8"
    )


def _documents_and_queries(
    pair: list[Readable], read: Callable[[Readable], Texts]
) -> tuple[dict[str, str], dict[str, str]]:
    """The queries are in the file whose name says so, or else in the one with fewer records."""
    texts = {file: _distinct(file, read(file)) for file in pair}
    named = [file for file in pair if re.search("quer|qry", file.name.lower())]
    query_file = min(named or pair, key=lambda file: len(texts[file]))
    (document_file,) = (file for file in pair if file != query_file)
    return texts[document_file], texts[query_file]


def _one_of(path: Path, judgments: list[Readable]) -> Readable:
    if len(judgments) == 1:
        return judgments[0]
    for hint in ("test", "rel"):
        if len(fitting := [file for file in judgments if hint in file.name.lower()]) == 1:
            note(f"{path}: using the judgments in {fitting[0].name}")
            return fitting[0]
    raise KgembedError(f"{path} holds judgments in {', '.join(file.name for file in judgments)}; name the file to use")


def _distinct(path: Readable, texts: Texts) -> dict[str, str]:
    found: dict[str, str] = {}
    for identifier, text in texts:
        if found.setdefault(identifier, text) != text:
            raise KgembedError(f"{path} has two texts with the id {identifier!r}")
    return found
