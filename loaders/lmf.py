"""WN-LMF, the XML format of Open English WordNet and the Global WordNet Association."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kgembed.errors import KgembedError
from kgembed.source import Source, columns
from kgembed.support.files import Readable, read_text
from kgembed.text.words import language_tag, normalise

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


def read(path: Readable) -> Source:
    everything = _parse(path)
    lexicons = [lexicon for lexicon in everything if "extends" not in lexicon]
    if not any(lexicon.get("entries") for lexicon in lexicons):
        raise KgembedError(f"{path} holds no lexicon of its own with entries; extensions cannot be loaded")
    synsets = [synset for lexicon in lexicons for synset in lexicon.get("synsets", [])]
    synset_row = {synset["id"]: row for row, synset in enumerate(synsets)}
    if len(synset_row) < len(synsets):
        raise KgembedError(f"{path} uses one id for two synsets")

    lemmas, senses = [], []
    numbers: Counter[tuple[str, str, str]] = Counter()
    members: dict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
    for lexicon in lexicons:
        lang = language_tag(lexicon["language"])
        for entry in lexicon.get("entries", []):
            spelling = entry["lemma"]["writtenForm"]
            word = normalise(spelling)
            forms = sorted({normalise(form["writtenForm"]) for form in entry.get("forms", [])} - {word}) or None
            family = (word, lang, entry["lemma"]["partOfSpeech"].replace("s", "a"))
            for sense in entry.get("senses", []):
                if sense["synset"] not in synset_row:
                    raise KgembedError(f"{path}: the sense {sense['id']} names a synset that the file lacks")
                numbers[family] += 1
                count = sum(count["value"] for count in sense.get("counts", []))
                lemmas.append((word, lang, spelling, sense["id"], numbers[family], count, forms, sense["synset"]))
                senses.append(sense)
                members[sense["synset"]][sense["id"]] = (word, numbers[family])

    synset_links, lost_synset_links = _links(synsets)
    lemma_links, lost_lemma_links = _links(senses)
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


def _parse(path: Readable) -> list[Any]:
    import wn.lmf

    # wn reads only uncompressed files on disk, whose declarations are on the first two lines.
    with TemporaryDirectory() as folder:
        plain = Path(folder, "wordnet.xml")
        plain.write_bytes(read_text(path).lstrip().encode())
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
