"""What a method returns, and what is saved."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from kgembed.errors import KgembedError
from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.numerics.edges import Edges
from kgembed.support.provenance import Selection, SourceRecord
from kgembed.text.lexicon import Lexicon
from kgembed.text.words import language_tag, normalise, readings, split_key, word_key
from kgembed.vectors import Vectors


@dataclass(frozen=True, eq=False)
class NeighbourLists:
    """A sparse thesaurus: each key's neighbours as rows of `keys`, best first, padded with -1."""

    keys: list[str]
    rows: Ints
    scores: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Vectors per node kind (`word` or `entity`, then `synset`), or neighbour lists, and how they were made.

    `parameters` holds what scores triples. `triples` are the graph's edges between rows of `vectors`, with
    their splits, kept where links can be scored. `uses` says how common each word is as each part of speech.
    `fingerprint` is the same for the same data and settings.
    """

    spaces: dict[str, Vectors] = field(default_factory=dict)
    parameters: dict[str, Array] = field(default_factory=dict)
    neighbour_lists: NeighbourLists | None = None
    triples: Edges | None = None
    lexicon: Lexicon | None = None
    uses: Floats | None = None
    name: str = ""
    method: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    sources: tuple[SourceRecord, ...] = ()
    selection: Selection = field(default_factory=Selection)
    fingerprint: str = ""
    text_checksum: str = ""
    unplaced: tuple[str, ...] = ()
    seconds: float = 0.0

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.method}, {len(self.keys):,} {self.kind} keys>"

    @property
    def kind(self) -> str:
        return "entity" if "entity" in self.spaces else "word"

    @property
    def vectors(self) -> Vectors:
        """The vectors of the words, or of the entities."""
        if self.kind not in self.spaces:
            raise KgembedError(f"{self.name} holds neighbour lists, not vectors; choose a dense model")
        return self.spaces[self.kind]

    @property
    def keys(self) -> list[str]:
        return self.neighbour_lists.keys if self.neighbour_lists else self.vectors.keys

    @cached_property
    def key_to_index(self) -> dict[str, int]:
        if self.neighbour_lists:
            return {key: row for row, key in enumerate(self.keys)}
        return self.vectors.key_to_index

    @property
    def langs(self) -> tuple[str, ...]:
        return self.selection.langs

    @property
    def licence(self) -> str:
        """The terms of the data that the model was made from."""
        return "; ".join(f"{source.name}: {source.licence}" for source in self.sources if source.licence)

    def find(self, word: str, lang: str | None = None, *, base_forms: bool = True) -> int | None:
        """The row of a word as typed, or else in its normal spelling, or else of its base form."""
        if word in self.key_to_index:
            return self.key_to_index[word]
        if self.kind == "entity":
            return self.key_to_index.get(normalise(word))
        name, found_lang = split_key(normalise(word), self.langs)
        lang = language_tag(lang) if lang else found_lang
        if lang not in self.langs:
            return None
        irregular = self.lexicon.irregular.get(name, []) if self.lexicon else []
        for base, pos in readings(name, lang, irregular) if base_forms else [(name, "")]:
            row = self.key_to_index.get(word_key(base, lang, self.langs))
            if row is not None and (not pos or self.lexicon is None or self.lexicon.has(row, pos)):
                return row
        return None

    def in_language(self, lang: str | None = None) -> Model:
        """The words of one language (by default the first) under their plain names."""
        tag = language_tag(lang) if lang else self.langs[0]
        if tag not in self.langs:
            raise KgembedError(f"{self.name} has no {tag} words; it has {', '.join(self.langs)}")
        if len(self.langs) == 1:
            return self
        rows = np.flatnonzero([key.endswith(f"@{tag}") for key in self.keys])
        names = [self.keys[row].removesuffix(f"@{tag}") for row in rows]
        return replace(
            self,
            spaces={"word": Vectors(names, self.vectors.matrix[rows])},
            parameters={},
            triples=None,
            lexicon=self.lexicon.take(rows) if self.lexicon else None,
            uses=None if self.uses is None else self.uses[rows],
            selection=replace(self.selection, langs=(tag,)),
        )
