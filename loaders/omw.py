"""Open Multilingual Wordnet `.tab` files: another language's words for the synsets of WordNet 3.0."""

import re
from collections import Counter, defaultdict

from kgembed.errors import KgembedError, option
from kgembed.source import Source, columns
from kgembed.support.files import Readable
from kgembed.tables import Table
from kgembed.text.words import normalise

from .languages import as_typed, wordnet_language

_SYNSET_ID = re.compile(r"\d{8}-[nvasr]", re.IGNORECASE)
# Such as `lemma`, `heb:lemma` or `arb:lemma:brokenplural`.
_LEMMA_TYPE = re.compile(r"(?:(?P<lang>[\w-]+):)?lemma(?::(?P<form>\w+))?")


def read(path: Readable, lang: str | None, encoding: str) -> Source:
    """Return the lemmas of a `.tab` file, in the language `lang` or else the one that the file names.

    Raises:
        KgembedError: If a row is malformed, or the language is not known.
    """
    table = Table(path, encoding=encoding)
    header: list[str] = []
    stated = []
    forms: dict[tuple[str, str], set[str]] = defaultdict(set)
    last_lemma: dict[str, str] = {}
    report: Counter[str] = Counter()
    for line, cells in table.all_rows():
        if not _SYNSET_ID.fullmatch(cells[0]):
            if cells[0].startswith("#") and len(cells) > 1 and cells[1] and not header:
                header = [*cells, "", ""]
            elif (report or cells[0][:8].isdigit()) and not cells[0].startswith("#"):
                raise table.error(line, "does not start with a synset id such as 02084071-n")
            continue
        if len(cells) < 3 or not cells[1] or not cells[2]:
            raise table.error(line, "needs a synset id, a type and a value; is the file cut short?")
        report["rows read"] += 1
        synset = cells[0].lower()
        lemma_type = _LEMMA_TYPE.fullmatch(cells[1].lower())
        if lemma_type and lemma_type["form"] == "brokenplural" and synset in last_lemma:
            forms[synset, last_lemma[synset]].add(normalise(cells[2]))
            report["kept as forms of the lemma above them: broken plurals"] += 1
        elif not lemma_type or lemma_type["form"]:
            report["dropped: definitions, examples and other rows that are not lemmas"] += 1
        elif any(cells[3:]):
            raise table.error(line, "has more than a synset id, a type and a lemma")
        elif cells[2].upper() in ("GAP!", "PSEUDOGAP!"):
            report["dropped: marks of a lexical gap"] += 1
        else:
            last_lemma[synset] = cells[2]
            stated.append((synset, lemma_type["lang"] or "", cells[2]))
    if not stated:
        raise KgembedError(f"{path} is not a wordnet: expected Princeton's files, WN-LMF (.xml) or OMW rows")

    named = lang or (header[1] if header else stated[0][1])
    if not named:
        raise KgembedError(f"{path} does not name its language; name it with {option('lang')}")
    tag = wordnet_language(named)
    distinct = dict.fromkeys((synset, spelling) for synset, _, spelling in stated)
    lemmas = {}
    for synset, spelling in distinct:
        name = as_typed(spelling, tag)
        its_forms = sorted(forms.get((synset, spelling), ())) or None
        # The files do not rank senses, so each is a first sense.
        lemmas[synset, name] = (normalise(name), tag, name, f"{name}%{synset}", 1, 0, its_forms, synset)
    report["dropped: repeated rows"] = len(stated) - len(lemmas)
    return Source(
        "translation",
        default_name=f"wordnet_{tag}",
        version=header[0].lstrip("# ") if header else "",
        licence=header[3] if header else "",
        lemmas=columns("word lang name key number count forms synset", lemmas.values()),
        report=dict(+report),
    )
