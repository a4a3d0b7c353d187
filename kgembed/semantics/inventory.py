"""What a model keeps of its wordnet's senses, so that it can choose among them without the database."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from kgembed.numerics.arrays import (
    Array,
    Floats,
    Ints,
    from_json_array,
    ranges,
    to_json_array,
    with_prefix,
    without_prefix,
)
from kgembed.numerics.sparse_rows import SparseRows
from kgembed.text.sense_names import SenseName
from kgembed.text.words import PARTS_OF_SPEECH

_ARRAYS = ("word", "synset", "number", "count", "citations", "encoded")
_TABLES = ("defining", "related", "collocations")
_AS_JSON = ("letters", "definitions", "aliases", "lang", "odds", "openings")


def collocation_code(clue: str) -> int:
    """Return the column in `collocations` of a token beside a word, such as `the _` or `_ of`."""
    return zlib.crc32(clue.encode(errors="replace")) >> 1


@dataclass(frozen=True, eq=False)
class SenseInventory:
    """A wordnet's senses. Words and synsets go by the rows of their vectors in the model.

    Attributes:
        word: For each sense, its word. Senses are sorted by their word, part of speech and number.
        synset: For each sense, its synset.
        number: Its rank among the word's senses, from 1.
        count: How often it is tagged in a corpus.
        letters: For each synset, its part of speech: n, v, a, s or r, or `?`.
        definitions: Its definition.
        aliases: Its id and its sense keys, one to a line.
        citations: How many definitions are likely to mean it.
        defining: Synsets by words: the words of the definition.
        related: Synsets by words: the words in the text of the synset and of those that it points to.
        collocations: Synsets by `collocation_code`: what stands next to its words in its examples.
        lang: The language of definitions and examples.
        odds: What the tokens beside a word say about its part of speech (see `tagger`).
        openings: What the first word of a definition says about it.
        encoded: A sentence encoder's own vector for each synset, as float16. Without an encoder it has no columns.
    """

    word: Ints
    synset: Ints
    number: Ints
    count: Floats
    letters: str
    definitions: list[str]
    aliases: list[str]
    citations: Floats
    defining: SparseRows
    related: SparseRows
    collocations: SparseRows
    lang: str
    odds: dict[str, list[float]]
    openings: dict[str, list[float]]
    encoded: Array

    @cached_property
    def pos(self) -> Ints:
        """For each sense, the position of its part of speech in `PARTS_OF_SPEECH`."""
        return part_of_speech_columns(self.letters)[self.synset]

    @cached_property
    def share(self) -> Floats:
        """For each sense, how likely its word is to mean it when nothing else is known."""
        weights = (self.count + 1) ** 0.7 / np.sqrt(self.number)
        return np.asarray(weights / np.bincount(self.word, weights)[self.word], np.float32)

    def senses_of(self, words: Ints, pos: Ints | None = None) -> tuple[Ints, Ints]:
        """Return, for each sense of some words, its word's position in `words`, and the sense.

        Args:
            words: The words' rows.
            pos: For each word, the one part of speech to take. By default all are taken.
        """
        first = words * len(PARTS_OF_SPEECH) + (0 if pos is None else pos)
        starts = np.searchsorted(self._groups, first)
        lengths = np.searchsorted(self._groups, first + (len(PARTS_OF_SPEECH) if pos is None else 1)) - starts
        return np.repeat(np.arange(len(words)), lengths), ranges(starts, lengths)

    def senses_in(self, synset: int) -> Ints:
        """Return the senses that belong to a synset."""
        order, offsets = self._by_synset
        return order[offsets[synset] : offsets[synset + 1]]

    def find(self, name: SenseName, word: int | None, keys: Sequence[str]) -> str | None:
        """Return the synset that a sense's name means, given the row of its word, if any, and the synsets' keys."""
        if name.aliases:
            return next((keys[self._by_alias[alias]] for alias in name.aliases if alias in self._by_alias), None)
        if word is None:
            return None
        _, senses = self.senses_of(np.array([word]))
        rows = zip(self.synset[senses].tolist(), self.number[senses].tolist(), strict=True)
        return name.among([(keys[synset], self.letters[synset], number) for synset, number in rows])

    @cached_property
    def _by_alias(self) -> dict[str, int]:
        return {alias: row for row, aliases in enumerate(self.aliases) for alias in aliases.lower().splitlines()}

    @cached_property
    def _groups(self) -> Ints:
        return self.word.astype(np.int64) * len(PARTS_OF_SPEECH) + self.pos

    @cached_property
    def _by_synset(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.synset, kind="stable")
        return order, np.searchsorted(self.synset[order], np.arange(len(self.letters) + 1))

    def take(self, is_word_kept: Array, is_synset_kept: Array) -> Self:
        """Return the inventory of the words and synsets that two masks mark."""
        new_word = np.where(is_word_kept, np.cumsum(is_word_kept) - 1, -1)
        is_kept, synsets = is_word_kept[self.word] & is_synset_kept[self.synset], np.flatnonzero(is_synset_kept)
        return replace(
            self,
            word=new_word[self.word[is_kept]],
            synset=(np.cumsum(is_synset_kept) - 1)[self.synset[is_kept]],
            number=self.number[is_kept],
            count=self.count[is_kept],
            letters="".join(self.letters[row] for row in synsets.tolist()),
            definitions=[self.definitions[row] for row in synsets.tolist()],
            aliases=[self.aliases[row] for row in synsets.tolist()],
            citations=self.citations[synsets],
            encoded=self.encoded[synsets],
            defining=self.defining.take(synsets, new_word),
            related=self.related.take(synsets, new_word),
            collocations=self.collocations.take(synsets),
        )

    def to_arrays(self) -> dict[str, Array]:
        """Return the inventory as plain arrays, for saving."""
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= {name: to_json_array(getattr(self, name)) for name in _AS_JSON}
        for name in _TABLES:
            arrays |= with_prefix(name, getattr(self, name).to_arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """Return the inventory that `to_arrays` was called on."""
        fields = {name: from_json_array(arrays[name]) for name in _AS_JSON}
        fields |= {name: arrays[name] for name in _ARRAYS}
        fields |= {name: SparseRows.from_arrays(without_prefix(name, arrays)) for name in _TABLES}
        return cls(**fields)


def part_of_speech_columns(letters: str) -> Ints:
    """Return the position in `PARTS_OF_SPEECH` of each letter. A satellite is an adjective, and any other has -1."""
    return np.array([PARTS_OF_SPEECH.find(letter) for letter in letters.replace("s", "a")], np.int64)
