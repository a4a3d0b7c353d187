"""WN-LMF, the XML format of Open English WordNet and the Global WordNet Association."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from kgembed.errors import KgembedError
from kgembed.source import Source, columns
from kgembed.support.files import Readable, read_text
from kgembed.text.words import normalise

from .languages import as_typed, wordnet_language

# Relations that Princeton's files have under another name. The rest keep theirs, in capitals.
_RELATIONS = {
    "also": "ALSO_SEE",
    "causes": "CAUSE",
    "domain_region": "REGION_DOMAIN",
    "domain_topic": "TOPIC_DOMAIN",
    "entails": "ENTAILMENT",
    "exemplifies": "USAGE_DOMAIN",
    "has_domain_region": "IN_REGION_DOMAIN",
    "has_domain_topic": "IN_TOPIC_DOMAIN",
    "holo_member": "MEMBER_HOLONYM",
    "holo_part": "PART_HOLONYM",
    "holo_substance": "SUBSTANCE_HOLONYM",
    "is_exemplified_by": "IN_USAGE_DOMAIN",
    "mero_member": "MEMBER_MERONYM",
    "mero_part": "PART_MERONYM",
    "mero_substance": "SUBSTANCE_MERONYM",
    "similar": "SIMILAR_TO",
}
_PROLOG = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*>)*+(?=<LexicalResource)", re.DOTALL)


class _Sense(NamedTuple):
    """A word's sense. `entry` and `element` are the parsed LexicalEntry and Sense."""

    word: str
    lang: str
    spelling: str
    entry: Any
    element: Any


def read(path: Readable, encoding: str) -> Source:
    """Return the synsets, lemmas and links of every lexicon in a WN-LMF file, without lexicon extensions.

    Raises:
        KgembedError: If the file is not WN-LMF, or its ids do not fit together.
    """
    everything = _parse(path, encoding)
    lexicons = [lexicon for lexicon in everything if "extends" not in lexicon]
    if not any(lexicon.get("entries") for lexicon in lexicons):
        raise KgembedError(f"{path} holds no lexicon of its own with entries; extensions cannot be loaded")
    synsets = [synset for lexicon in lexicons for synset in lexicon.get("synsets", [])]
    synset_row = {synset["id"]: row for row, synset in enumerate(synsets)}
    if len(synset_row) < len(synsets):
        raise KgembedError(f"{path} uses one id for two synsets")

    senses = [sense for lexicon in lexicons for sense in _senses(lexicon)]
    lemmas = []
    members: dict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
    for (word, lang, spelling, entry, sense), number in zip(senses, _sense_numbers(senses), strict=True):
        if sense["synset"] not in synset_row:
            raise KgembedError(f"{path}: the sense {sense['id']} names a synset that the file lacks")
        forms = sorted({normalise(form["writtenForm"]) for form in entry.get("forms", [])} - {word}) or None
        count = sum(count["value"] for count in sense.get("counts", []))
        lemmas.append((word, lang, spelling, sense["id"], number, count, forms, sense["synset"]))
        # A synset lists its members by entry in Open English WordNet, and by sense elsewhere.
        members[sense["synset"]] |= dict.fromkeys((sense["id"], entry["id"]), (word, number))

    synset_links, lost_synset_links = _links(synsets)
    lemma_links, lost_lemma_links = _links([sense.element for sense in senses])
    report = {
        "dropped: relations to other files or from a sense to a synset": lost_synset_links + lost_lemma_links,
        "dropped: lexicon extensions": len(everything) - len(lexicons),
    }
    taken: set[str] = set()
    rows = [_synset_row(synset, members[synset["id"]], taken) for synset in synsets]
    return Source(
        "wordnet",
        version=", ".join(f"{lexicon['id']} {lexicon['version']}" for lexicon in lexicons),
        licence=", ".join(dict.fromkeys(lexicon["license"] for lexicon in lexicons)),
        synsets=columns("id name pos definition examples ili", rows),
        lemmas=columns("word lang name key number count forms synset", lemmas),
        synset_links=columns("head relation tail", [*synset_links, *_same_concepts(row[-1] for row in rows)]),
        lemma_links=columns("head relation tail", lemma_links),
        report={reason: count for reason, count in report.items() if count},
    )


def _senses(lexicon: Any) -> Iterator[_Sense]:
    lang = wordnet_language(lexicon["language"])
    for entry in lexicon.get("entries", []):
        spelling = as_typed(entry["lemma"]["writtenForm"], lang)
        for element in entry.get("senses", []):
            yield _Sense(normalise(spelling), lang, spelling, entry, element)


def _sense_numbers(senses: list[_Sense]) -> list[int]:
    """Number each word's senses within a part of speech. Entries that differ in case are one word.

    The order is that of `n` (WN-LMF 1.4), then `book` before `Book`, then the file's. A word has one number for a
    synset, however many of its spellings are in it.
    """

    def rank(row: int) -> tuple[float, bool]:
        sense = senses[row]
        return sense.element.get("n") or math.inf, sense.spelling != sense.spelling.lower()

    numbers = [0] * len(senses)
    numbered: dict[tuple[str, str, str], dict[str, int]] = defaultdict(dict)
    for row in sorted(range(len(senses)), key=rank):
        sense = senses[row]
        pos = sense.entry["lemma"]["partOfSpeech"].replace("s", "a")
        synsets = numbered[sense.word, sense.lang, pos]
        numbers[row] = synsets.setdefault(sense.element["synset"], len(synsets) + 1)
    return numbers


def _with_standard_prolog(text: str) -> str:
    """wn insists on one spelling of the first two lines, where XML allows many. Later lines keep their numbers."""
    prolog = _PROLOG.match(text)
    if not prolog:
        return text
    stated = re.search(r"WN-LMF-(?:relaxed-)?(1\.\d)", prolog[0])
    schema = f"https://globalwordnet.github.io/schemas/WN-LMF-{stated[1] if stated else '1.4'}.dtd"
    line_ends = "\n" * max(1, prolog[0].count("\n") - 1)
    declarations = f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM "{schema}">'
    return declarations + line_ends + text[prolog.end() :]


def _parse(path: Readable, encoding: str) -> list[Any]:
    import wn.lmf

    # wn reads only uncompressed files on disk.
    with TemporaryDirectory() as folder:
        plain = Path(folder, "wordnet.xml")
        plain.write_bytes(_with_standard_prolog(read_text(path, encoding=encoding)).encode())
        try:
            return list(wn.lmf.load(plain, progress_handler=None)["lexicons"])
        except (wn.Error, AssertionError, LookupError, ValueError) as error:
            line = getattr(error.__cause__, "lineno", None)
            where = f"{path}, line {line}" if line else path
            raise KgembedError(f"{where}: is not valid WN-LMF ({error or 'an attribute is missing'})") from error


def _synset_row(synset: Any, members: dict[str, tuple[str, int]], taken: set[str]) -> tuple[Any, ...]:
    pos = synset.get("partOfSpeech", "u")
    first = next((members[id_] for id_ in [*synset.get("members", []), *members] if id_ in members), None)
    name = f"{first[0].replace(' ', '_')}.{pos}.{first[1]:02d}" if first else synset["id"]
    name = synset["id"] if name in taken else name
    taken.add(name)
    definition = "; ".join(definition["text"] for definition in synset.get("definitions", []))
    examples = [example["text"].strip('"') for example in synset.get("examples", [])]
    ili = synset["ili"] if re.fullmatch(r"i\d+", synset["ili"]) else None
    return synset["id"], name, pos, definition, examples, ili


def _links(items: list[Any]) -> tuple[list[tuple[int, str, int]], int]:
    """The relations among synsets or among senses, and the number that lead elsewhere."""
    row_of = {item["id"]: row for row, item in enumerate(items)}
    stated = [(row, relation) for row, item in enumerate(items) for relation in item.get("relations", [])]
    links = [
        (row, _RELATIONS.get(relation["relType"], relation["relType"].upper()), row_of[relation["target"]])
        for row, relation in stated
        if relation["target"] in row_of
    ]
    return links, len(stated) - len(links)


def _same_concepts(ilis: Iterable[str | None]) -> list[tuple[int, str, int]]:
    """Links between synsets with one interlingual index, which is all that joins a file's languages."""
    rows_of = defaultdict(list)
    for row, ili in enumerate(ilis):
        if ili:
            rows_of[ili].append(row)
    return [(head, "EQ_SYNONYM", tail) for rows in rows_of.values() for head, tail in permutations(rows, 2)]
