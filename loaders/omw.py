"""Open Multilingual Wordnet `.tab` files: another language's words for the synsets of WordNet 3.0."""

import re
from collections import Counter

from kgembed.errors import KgembedError
from kgembed.source import Source, columns
from kgembed.support.files import Readable
from kgembed.tables import Table
from kgembed.text.words import language_tag, normalise

_SYNSET_ID = re.compile(r"\d{8}-[nvasr]", re.IGNORECASE)


def read(path: Readable, lang: str | None) -> Source:
    table = Table(path)
    header: list[str] = []
    stated = []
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
        row_lang, _, kind = cells[1].lower().rpartition(":")
        if kind != "lemma":
            report["dropped: definitions, examples and other rows that are not lemmas"] += 1
        elif any(cells[3:]):
            raise table.error(line, "has more than a synset id, a type and a lemma")
        elif cells[2].upper() in ("GAP!", "PSEUDOGAP!"):
            report["dropped: marks of a lexical gap"] += 1
        else:
            stated.append((cells[0].lower(), row_lang, cells[2]))
    if not stated:
        raise KgembedError(f"{path} is not a wordnet: expected Princeton's files, WN-LMF (.xml) or OMW rows")

    named = lang or (header[1] if header else stated[0][1])
    if not named:
        raise KgembedError(f"{path} does not name its language; pass --lang")
    tag = language_tag(named)
    distinct = dict.fromkeys((synset, spelling) for synset, _, spelling in stated)
    report["dropped: repeated rows"] = len(stated) - len(distinct)
    # The files do not rank senses, so each is a first sense.
    lemmas = [(normalise(name), tag, name, f"{name}%{synset}", 1, 0, None, synset) for synset, name in distinct]
    return Source(
        "translation",
        default_name=f"wordnet_{tag}",
        version=header[0].lstrip("# ") if header else "",
        licence=header[3] if header else "",
        lemmas=columns("word lang name key number count forms synset", lemmas),
        report=dict(+report),
    )
