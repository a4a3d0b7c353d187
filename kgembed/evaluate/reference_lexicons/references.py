"""The reference thesauri that neighbours are scored against: WordNet, Moby, their union, or a user's own lists."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from kgembed.corpora.english import english
from kgembed.errors import KgembedError
from kgembed.evaluate.common.datasets import KnownFile, known_name, set_name
from kgembed.evaluate.reference_lexicons.lists import read_lists
from kgembed.model import Model
from kgembed.support.files import StrPath, files_in, plain_name
from kgembed.text.words import PARTS_OF_SPEECH, part_of_speech

MOBY = KnownFile(
    "moby/mthesaur.txt",
    "https://www.gutenberg.org/files/3202/files/mthesaur.txt",
    "7c9742b1ed94435a893c0719b426725edb8a5242f8c526a75461bd6cee2dfd32",
)
KNOWN = {"wordnet": ("wordnet",), "moby": ("moby",), "wordnet+moby": ("wordnet", "moby"), "both": ("wordnet", "moby")}
_TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx")


@dataclass(frozen=True)
class Reference:
    """A reference thesaurus.

    Attributes:
        parts: The names of the thesauri that it was made from.
        lists: The neighbours of each entry.
        pos: The letters of the parts of speech that entries and neighbours were narrowed to, or "" for all words.
    """

    parts: tuple[str, ...]
    lists: Mapping[str, set[str]]
    pos: str

    @property
    def name(self) -> str:
        """What its scores are reported under."""
        return "+".join(self.parts)

    def is_source_of(self, model: Model) -> bool:
        """Return whether a source of the model is a wordnet and so is this reference, or bears this one's name."""
        sources = [source for source in model.sources if source.kind != "vectors"]
        trained_on = {name for source in sources for name in (source.kind, source.name.lower())}
        return model.method != "random" and any(part.lower() in trained_on for part in self.parts)


def read_references(data: Iterable[StrPath], pos: str | None, model: Model) -> list[Reference]:
    """Return the references that the arguments name.

    Args:
        data: Known names, files of lists, or folders of such files.
        pos: Parts of speech with commas between them, or `all`. By default a known reference keeps its nouns, and a
            file all of its words.
        model: The model to be scored, which must be English for a known reference.

    Raises:
        KgembedError: If a reference cannot be found or read, or is not in the model's language.
    """
    own_pos = "" if not pos or pos == "all" else "".join(map(part_of_speech, pos.split(",")))
    known_pos = own_pos if pos else "n"
    known_lists = cache(partial(_known_lists, pos=known_pos))
    references: list[Reference] = []
    for item in data:
        name = known_name(item, KNOWN)
        if name is None:
            references += _own_references(Path(item), own_pos)
        elif model.langs[0] == "en":
            references.append(Reference(KNOWN[name], _merged(map(known_lists, KNOWN[name])), known_pos))
        else:
            raise KgembedError(f"{name} is English and {model.name} is not; give a list in its language")
    return references


def single_words(pos: str) -> set[str]:
    """Return WordNet's single words in these parts of speech. Proper names are not among the nouns."""
    wordnet = english()
    lemmas = wordnet.lemmas
    is_wanted = np.isin(lemmas["pos"], [PARTS_OF_SPEECH.index(letter) for letter in pos])
    is_name = lemmas["proper"] & (lemmas["pos"] == PARTS_OF_SPEECH.index("n"))
    words = (wordnet.words[row] for row in np.unique(lemmas["word"][is_wanted & ~is_name]).tolist())
    return {word for word in words if " " not in word}


def _known_lists(name: str, pos: str) -> Mapping[str, set[str]]:
    if name == "moby":
        return _narrowed(read_lists(MOBY.fetch()), pos)
    wordnet = english()
    entries = single_words(pos) if pos else wordnet.words
    return _narrowed({word: set(wordnet.synonyms(word, pos or PARTS_OF_SPEECH)) for word in entries}, pos)


def _own_references(path: Path, pos: str) -> Iterator[Reference]:
    with files_in(path) as files:
        tables = [file for file in files if len(files) == 1 or plain_name(file).endswith(_TABLE_SUFFIXES)]
        if not tables:
            raise KgembedError(f"{path} holds no file that ends in {', '.join(_TABLE_SUFFIXES)}")
        for file in tables:
            yield Reference((set_name(Path(file.name)),), _narrowed(read_lists(file), pos), pos)


def within(lists: Mapping[str, set[str]], words: set[str]) -> dict[str, set[str]]:
    """Return the lists cut down to these words, without those that end up empty."""
    cut = {entry: others & words for entry, others in lists.items() if entry in words}
    return {entry: others for entry, others in cut.items() if others}


def _narrowed(lists: Mapping[str, set[str]], pos: str) -> dict[str, set[str]]:
    if pos:
        return within(lists, single_words(pos))
    return {entry: others for entry, others in lists.items() if others}


def _merged(several: Iterable[Mapping[str, set[str]]]) -> dict[str, set[str]]:
    merged: dict[str, set[str]] = defaultdict(set)
    for lists in several:
        for entry, others in lists.items():
            merged[entry] |= others
    return dict(merged)
