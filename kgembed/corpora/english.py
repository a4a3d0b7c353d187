"""What WordNet 3.0 says of English words, for work that has no graph at hand: evaluations and text thesauri."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError
from kgembed.numerics.arrays import Array, Ints, from_json_array, open_arrays, to_json_array
from kgembed.source import read_source
from kgembed.support import folders
from kgembed.support.files import open_binary, replacing
from kgembed.support.provenance import checksum_of
from kgembed.text.base_forms import Reading, readings
from kgembed.text.lexicon import Lexicon
from kgembed.text.stop_words import STOP_WORDS
from kgembed.text.words import PARTS_OF_SPEECH

_FORMAT = 1
DIGEST = f"wordnet/english-{_FORMAT}.npz"
_LEMMA = np.dtype([("word", "i4"), ("synset", "i4"), ("pos", "i1"), ("number", "i2"), ("count", "i4"), ("proper", "?")])


@dataclass(frozen=True, eq=False)
class English:
    """WordNet 3.0's words and their senses.

    Attributes:
        words: Every word, in alphabetical order.
        synsets: The name of every synset.
        irregular: The base words of each irregular form.
        lemmas: A record for each sense of each word, sorted by word and then by sense number.
    """

    words: list[str]
    synsets: list[str]
    irregular: dict[str, list[str]]
    lemmas: Array

    @cached_property
    def row_of(self) -> dict[str, int]:
        """The row of each word in `words`."""
        return {word: row for row, word in enumerate(self.words)}

    def lexicon(self, words: Sequence[str]) -> Lexicon:
        """Return the sense and tag counts of these words, with zeros for a word that WordNet lacks."""
        return self._lexicon.take([self.row_of.get(word, -1) for word in words])

    def reading(self, form: str) -> Reading:
        """Return a form's likeliest base form and part of speech, by WordNet's tag counts and then its senses.

        A stop word or an unknown word is returned as it is, with no part of speech.
        """
        best, most_uses = Reading(form, ""), (0, 0)
        if form in STOP_WORDS:
            return best
        for base, needed_pos in readings(form, "en", self._parts_of_speech, self.irregular.get(form, ())):
            row = self.row_of[base]
            for pos in needed_pos or PARTS_OF_SPEECH:
                cell = row, PARTS_OF_SPEECH.index(pos)
                tags, senses = self._lexicon.tags[cell], self._lexicon.senses[cell]
                # Without tags to go by, a word of its own is not an inflection: `optics` is not `optic`.
                may_replace = tags > 0 or base == best.word or not best.pos
                if may_replace and (tags, senses) > most_uses:
                    best, most_uses = Reading(base, pos), (tags, senses)
        return best

    def is_common_noun(self, word: str) -> bool:
        """Return whether the word has a noun sense that is not a name."""
        return not self.senses(word, "n")["proper"].all()

    def senses(self, word: str, pos: str = PARTS_OF_SPEECH) -> Array:
        """Return the word's records in `lemmas` that have one of these parts of speech."""
        row = self.row_of.get(word)
        found = self.lemmas[:0] if row is None else self.lemmas[self._word_starts[row] : self._word_starts[row + 1]]
        return found.compress(np.array([letter in pos for letter in PARTS_OF_SPEECH])[found["pos"]])

    def synonyms(self, word: str, pos: str = PARTS_OF_SPEECH) -> list[str]:
        """Return the other words of the word's synsets, in order of sense and then of tag count."""
        found = (other for synset in self.senses(word, pos)["synset"].tolist() for other in self._members[synset])
        return [other for other in dict.fromkeys(found) if other != word]

    def _parts_of_speech(self, word: str) -> str | None:
        row = self.row_of.get(word)
        return None if row is None else self._lexicon.parts_of_speech(row)

    @cached_property
    def _lexicon(self) -> Lexicon:
        """With a last row of zeros, which row -1 reaches."""
        senses, tags = np.zeros((2, len(self.words) + 1, len(PARTS_OF_SPEECH)), np.int32)
        cells = (self.lemmas["word"], self.lemmas["pos"])
        np.add.at(senses, cells, 1)
        np.add.at(tags, cells, self.lemmas["count"])
        return Lexicon(senses, tags, self.irregular)

    @cached_property
    def _word_starts(self) -> Ints:
        return np.searchsorted(self.lemmas["word"], np.arange(len(self.words) + 1))

    @cached_property
    def _members(self) -> list[list[str]]:
        members: list[list[str]] = [[] for _ in self.synsets]
        ordered = self.lemmas[np.lexsort((self.lemmas["number"], -self.lemmas["count"]))]
        for synset, word in zip(ordered["synset"].tolist(), ordered["word"].tolist(), strict=True):
            members[synset].append(self.words[word])
        return members


def english() -> English:
    """Return WordNet 3.0's words. They are read once from WordNet's files, and afterwards from a digest in the cache.

    Raises:
        KgembedError: If WordNet is not on this machine and cannot be downloaded.
    """
    return _cached(_digest_path())


def digest_file() -> Path:
    """Return the digest, which stands in for WordNet when it lies at `DIGEST` under KGEMBED_DATA."""
    english()
    return _digest_path()


def _digest_path() -> Path:
    data = folders.data()
    if data and (data / DIGEST).exists():
        return data / DIGEST
    return folders.cache() / "wordnet" / f"english-{checksum_of([_FORMAT, str(data)])[:12]}.npz"


@cache
def _cached(path: Path) -> English:
    with suppress(KgembedError), open_binary(path) as cached, open_arrays(cached, "made anew below") as file:
        return English(**from_json_array(file["names"]), lemmas=file["lemmas"])
    found = _read()
    names = to_json_array({"words": found.words, "synsets": found.synsets, "irregular": found.irregular})
    with replacing(path) as stream:
        np.savez(stream, names=names, lemmas=found.lemmas)
    return found


def _read() -> English:
    source = read_source("wordnet", None)
    table = source.lemmas
    words = sorted(set(table["word"]))
    word_row = {word: row for row, word in enumerate(words)}
    synset_row = {synset: row for row, synset in enumerate(source.synsets["id"])}
    parts = np.array([PARTS_OF_SPEECH.index(pos.replace("s", "a")) for pos in source.synsets["pos"]])
    lemmas = np.zeros(len(table["word"]), _LEMMA)
    lemmas["word"] = [word_row[word] for word in table["word"]]
    lemmas["synset"] = [synset_row[synset] for synset in table["synset"]]
    lemmas["pos"], lemmas["number"], lemmas["count"] = parts[lemmas["synset"]], table["number"], table["count"]
    lemmas["proper"] = [name != name.lower() for name in table["name"]]
    irregular: dict[str, list[str]] = {}
    for word, forms in dict(zip(table["word"], table["forms"], strict=True)).items():
        for form in forms or ():
            irregular.setdefault(form, []).append(word)
    return English(words, source.synsets["name"], irregular, lemmas[np.lexsort((lemmas["number"], lemmas["word"]))])
