"""A model's view of text in one language."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kgembed.errors import KgembedError
from kgembed.labels import WORD
from kgembed.numerics.arrays import Floats, unit_rows
from kgembed.semantics.embedder import Embedder
from kgembed.semantics.token_table import TokenTable
from kgembed.text.words import split_key

if TYPE_CHECKING:
    from kgembed.model import Model

_SHOWN_CHARACTERS = 60
_LONGEST_KEY = 200


class UnknownTextError(KgembedError):
    """A text in which a model knows nothing. `position` is its place among the texts that were given, from 0."""

    def __init__(self, text: str, position: int, model: str) -> None:
        shown = text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."
        super().__init__(f"{model or 'the model'} knows no word of {shown!r}, so it has no vector; use other words")
        self.position = position


class Texts:
    """Places the texts of one language in a model's space."""

    def __init__(self, model: Model, lang: str) -> None:
        self.model, self.lang = model, lang

    def embed(self, texts: Sequence[str], *, strict: bool = True) -> Floats:
        """Return what `Model.embed` does."""
        for text in texts:
            if not isinstance(text, str):
                raise KgembedError(f"only text can be embedded, not {text!r}")
        rows = [self._own_row(text) for text in texts]
        vectors = np.zeros((len(texts), self.model.vectors.vector_size), np.float32)
        is_node = np.array([row is not None for row in rows], bool)
        vectors[is_node] = unit_rows(self.model.vectors.matrix[[row for row in rows if row is not None]])
        if others := [text for text, row in zip(texts, rows, strict=True) if row is None]:
            vectors[~is_node] = self.embedder.embed(others)
        if strict and len(unknown := np.flatnonzero(~vectors.any(axis=1))):
            raise UnknownTextError(texts[unknown[0]], int(unknown[0]), self.model.name)
        return vectors

    def guesses(self, text: str) -> dict[str, list[str]]:
        """Return each word of a text that the model lacks, with the words that it is read as."""
        guesses: dict[str, list[str]] = {}
        if self._own_row(text) is None:
            for term in dict.fromkeys(self.embedder.terms(text)):
                if term.typed:
                    guesses.setdefault(term.typed, []).append(term.word)
        return guesses

    @cached_property
    def embedder(self) -> Embedder:
        """What sums the vectors of a text's words."""
        model = self.model
        if model.tokens:
            return Embedder.of_tokens(model.tokens, self.lang)
        if model.kind != WORD:  # the nodes' names are all the text that there is
            keys = [key for label, space in model.spaces.items() for key in space.keys]
            names = [model.names.get(qualified, key) for qualified, key in zip(model.keys, keys, strict=False)]
            return Embedder.of_tokens(TokenTable.of(names, model.vectors.matrix), self.lang)
        return Embedder.of_words(self._word_rows(), self.lang, model.vectors.matrix, model.uses, model.lexicon)

    def _word_rows(self) -> dict[str, int]:
        model = self.model
        if len(model.langs) == 1:
            return model.key_to_index
        named = ((split_key(key, model.langs), row) for key, row in model.key_to_index.items())
        return {name: row for (name, lang), row in named if lang == self.lang}

    def _own_row(self, text: str) -> int | None:
        """The row of the word or node that the whole text names. Among nodes with text, `8` is not the key 8."""
        if self.model.tokens or len(text) > _LONGEST_KEY:
            return None
        return self.model.find(text, self.lang)
