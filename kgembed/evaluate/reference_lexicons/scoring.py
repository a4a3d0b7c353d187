"""Lexicon: how many of a word's neighbours a reference thesaurus lists (Claveau and Kijak 2016, section 3)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from kgembed.corpora.english import english
from kgembed.errors import KgembedError
from kgembed.evaluate.common.breakdowns import Breakdown
from kgembed.evaluate.common.datasets import KnownFile, known_name, set_name
from kgembed.evaluate.common.neighbours import neighbour_rows
from kgembed.evaluate.common.ranking import ranking_measures
from kgembed.evaluate.outcomes import Outcome, load_models, report
from kgembed.evaluate.score import Score
from kgembed.model import Model
from kgembed.numerics.arrays import Ints
from kgembed.support.files import Readable, StrPath, files_in, plain_name
from kgembed.support.progress import note, progress
from kgembed.tables import Table, heading, number
from kgembed.text.words import PARTS_OF_SPEECH, normalise, part_of_speech
from kgembed.word_lists import Words, read_words

MOBY = KnownFile(
    "moby/mthesaur.txt",
    "https://www.gutenberg.org/files/3202/files/mthesaur.txt",
    "7c9742b1ed94435a893c0719b426725edb8a5242f8c526a75461bd6cee2dfd32",
)
KNOWN = {"wordnet": ("wordnet",), "moby": ("moby",), "wordnet+moby": ("wordnet", "moby"), "both": ("wordnet", "moby")}
CUTOFFS = (1, 5, 10, 50, 100)
DEPTH = 100
_ENTRY_HEADINGS = {"word", "word1", "entry", "headword", "term"}
_LIST_HEADING = re.compile(r"(synonym|neighbou?r|related(word)?)s?\d*|word2")
_HEADER_ROWS = 5


@dataclass(frozen=True)
class Reference:
    """`parts` name what it was made from. Entries and neighbours are of the parts of speech `pos`, if any."""

    parts: tuple[str, ...]
    lists: Mapping[str, set[str]]
    pos: str

    @property
    def name(self) -> str:
        return "+".join(self.parts)


def lexicon(
    model: Model | StrPath,
    *data: StrPath,
    pos: str | None = None,
    vocab: Words | None = None,
    lang: str | None = None,
    against: Model | StrPath | None = None,
    by: str | None = None,
    corpus: StrPath | None = None,
) -> list[Score]:
    """Score each word's 100 nearest against `wordnet`, `moby`, `wordnet+moby` (by default all three) or your lists.

    Only words of `pos` take part: by default nouns, and for your own lists `all`. `vocab` narrows them further.
    `against` adds a paired test on the two models' shared words; `by`, a breakdown by `frequency` or `polysemy`.
    """
    breakdown, models = Breakdown.of(by, corpus), load_models(model, against, lang)
    references = _references(data or ("wordnet", "moby", "wordnet+moby"), pos, models[0])
    shared = set.intersection(*({*each.keys} for each in models))
    if vocab is not None:
        shared &= set(map(normalise, read_words(vocab)))
    outcomes: list[list[Outcome]] = [[] for _ in models]
    for letters in dict.fromkeys(reference.pos for reference in references):
        words = sorted(shared & _words_of(letters) if letters else shared)
        for each, found in zip(models, outcomes, strict=True):
            found += _outcomes(each, words, [reference for reference in references if reference.pos == letters])
    maps = [outcome for outcome in outcomes[0] if outcome.score.metric == "map"]
    return report(*outcomes) + (breakdown.scores(models[0], maps) if breakdown else [])


def read_lists(path: Readable) -> dict[str, set[str]]:
    """An entry and its neighbours on each line. An entry may have several lines, and numbers are skipped."""
    table = Table(path, ragged=True)
    rows = [cells for _, cells in table.all_rows() if not cells[0].startswith("#")]
    lists: dict[str, set[str]] = defaultdict(set)

    @cache  # Moby lists 100,000 words 2.5 million times
    def neighbour(cell: str) -> str:
        word = normalise(cell)
        return word if number(word) is None else ""

    for cells in _below_header(rows):
        # A cell may hold a whole list, and a colon may follow the entry.
        first, *rest = re.sub(r":(?=[ ,])", ",", ",".join(cells)).split(",")
        if (entry := normalise(first)) and (others := set(map(neighbour, rest)) - {"", entry}):
            lists[entry] |= others
    if not lists:
        raise KgembedError(f"{path} needs a word and its neighbours on each line, with commas or tabs between them")
    return dict(lists)


def _below_header(rows: list[list[str]]) -> list[list[str]]:
    """Where a header names the entry's column and the neighbours', those alone, with the entry's first."""
    for place, cells in enumerate(rows[:_HEADER_ROWS]):
        names = list(map(heading, cells))
        entry = [column for column, name in enumerate(names) if name in _ENTRY_HEADINGS]
        others = [column for column, name in enumerate(names) if _LIST_HEADING.fullmatch(name)]
        if len(entry) == 1 and others:
            unnamed = [column for column in range(max(map(len, rows))) if column >= len(names) or not names[column]]
            return [
                [row[column] for column in entry + others + unnamed if column < len(row)] for row in rows[place + 1 :]
            ]
    return rows


def _references(data: Iterable[StrPath], pos: str | None, model: Model) -> list[Reference]:
    chosen = "".join(map(part_of_speech, pos.split(","))) if pos and pos != "all" else ""
    letters = chosen if pos else "n"

    @cache
    def known_lists(part: str) -> Mapping[str, set[str]]:
        if part == "moby":
            return _narrowed(read_lists(MOBY.fetch()), letters)
        wordnet, words = english(), _words_of(letters) if letters else english().words
        return _narrowed({word: set(wordnet.synonyms(word, letters or PARTS_OF_SPEECH)) for word in words}, letters)

    references = []
    for item in data:
        if name := known_name(item, KNOWN):
            if model.langs[0] != "en":
                raise KgembedError(f"{name} is English and {model.name} is not; give a list in its language")
            references.append(Reference(KNOWN[name], _merged(map(known_lists, KNOWN[name])), letters))
            continue
        with files_in(Path(item)) as files:
            tables = [file for file in files if len(files) == 1 or plain_name(file).endswith((".tsv", ".csv", ".txt"))]
            if not tables:
                raise KgembedError(f"{item} holds no .tsv, .csv or .txt file")
            for file in tables:
                references.append(Reference((set_name(Path(file.name)),), _narrowed(read_lists(file), chosen), chosen))
    return references


def _words_of(letters: str) -> set[str]:
    """WordNet's single words in these parts of speech. Names are not among the nouns."""
    wordnet = english()
    lemmas = wordnet.lemmas
    wanted = np.isin(lemmas["pos"], [PARTS_OF_SPEECH.index(letter) for letter in letters])
    rows = np.unique(lemmas["word"][wanted & ~(lemmas["proper"] & (lemmas["pos"] == 0))])
    return {word for word in map(wordnet.words.__getitem__, rows.tolist()) if " " not in word}


def _narrowed(lists: Mapping[str, set[str]], letters: str) -> dict[str, set[str]]:
    if letters:
        words = _words_of(letters)
        lists = {entry: others & words for entry, others in lists.items() if entry in words}
    return {entry: others for entry, others in lists.items() if others}


def _merged(several: Iterable[Mapping[str, set[str]]]) -> dict[str, set[str]]:
    merged: dict[str, set[str]] = defaultdict(set)
    for lists in several:
        for entry, others in lists.items():
            merged[entry] |= others
    return dict(merged)


def _outcomes(model: Model, words: list[str], references: list[Reference]) -> list[Outcome]:
    """One search among `words` serves all the references."""
    row_of, known = model.key_to_index, set(words)
    usable = [
        {e: found for e, others in r.lists.items() if e in known and (found := others & known)} for r in references
    ]
    asked = {entry: place for place, entry in enumerate(sorted(set().union(*usable)))}
    with progress(f"Finding the neighbours of {len(asked):,} words among {len(words):,}"):
        neighbours, _ = neighbour_rows(model, _rows(row_of, asked), DEPTH, _rows(row_of, words))
    outcomes = []
    for reference, lists in zip(references, usable, strict=True):
        entries = sorted(lists)
        hits, listed = np.zeros((len(entries), DEPTH), bool), np.zeros(len(row_of) + 1, bool)
        for place, entry in enumerate(entries):
            rows = _rows(row_of, lists[entry])
            listed[rows] = True
            hits[place] = listed[neighbours[asked[entry]]]
            listed[rows] = False
        sizes = np.array([len(lists[entry]) for entry in entries], np.int64)
        coverage = len(entries) / max(1, len(reference.lists))
        details = {"entries": len(entries), "circular": _is_circular(model, reference)}
        if details["circular"]:
            note(f"{model.name} was trained on what {reference.name} lists, so that score is circular")
        for metric, values in ranking_measures(hits, sizes, CUTOFFS).items():
            outcome = Outcome.of(reference.name, metric, entries, values, coverage, None, **details)
            outcomes.append(replace(outcome, words=[(entry,) for entry in entries]) if metric == "map" else outcome)
    return outcomes


def _rows(row_of: Mapping[str, int], words: Iterable[str]) -> Ints:
    return np.fromiter(map(row_of.__getitem__, words), np.int64)


def _is_circular(model: Model, reference: Reference) -> bool:
    """Whether a source of the model is a wordnet and so is the reference, or bears the reference's name."""
    sources = [source for source in model.sources if source.kind != "vectors"]
    trained_on = {name for source in sources for name in (source.kind, source.name.lower())}
    return model.method != "random" and any(part.lower() in trained_on for part in reference.parts)
