"""A model's view of text in one language."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kgembed.errors import KgembedError
from kgembed.labels import SYNSET, WORD
from kgembed.numerics.arrays import Floats, unit_rows
from kgembed.semantics.embedder import Embedder
from kgembed.semantics.sentence_encoder import SentenceEncoder, Span
from kgembed.semantics.token_table import TokenTable
from kgembed.text.tokens import words_and_marks
from kgembed.text.words import rows_in_language

if TYPE_CHECKING:
    from kgembed.model import Model
    from kgembed.semantics.wordnet import Wordnet

_SHOWN_CHARACTERS = 60
_LONGEST_KEY = 200
_ENCODER_WEIGHT = 1.0  # against 1 for the sum of a text's words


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
        vectors = np.zeros((len(texts), self.model.vectors.vector_size), np.float32)
        others = []
        for position, text in enumerate(texts):
            if not isinstance(text, str):
                raise KgembedError(f"only text can be embedded, not {text!r}")
            if (own := self.own_vector(text)) is None:
                others.append(position)
            else:
                vectors[position] = own
        if others:
            vectors[others], _ = self.compose([texts[position] for position in others])
        if strict and len(unknown := np.flatnonzero(~vectors.any(axis=1))):
            raise UnknownTextError(texts[unknown[0]], int(unknown[0]), self.model.name)
        return unit_rows(vectors)

    def compose(self, texts: Sequence[str]) -> tuple[Floats, Floats | None]:
        """Return the unit vectors of texts that name no node, and any sentence encoder's own vectors, centred."""
        vectors, encoder_map = self.embedder.embed(texts), self.model.encoder_map
        if encoder_map is None:
            return vectors, None
        encoded = self._encoder.encode(texts)
        return unit_rows(vectors + _ENCODER_WEIGHT * encoder_map.placed(encoded)), encoder_map.centred(encoded)

    def encode_in_context(self, sentences: Sequence[str], spans: Sequence[Span]) -> Floats | None:
        """Return the sentence encoder's centred vector for each span, or None if the model has no such encoder."""
        encoder_map = self.model.encoder_map
        if encoder_map is None or not spans:
            return None
        return encoder_map.centred(self._encoder.encode_spans(sentences, spans))

    def own_vector(self, text: str) -> Floats | None:
        """Return the vector of the word, synset or node that a whole text names, if it names one."""
        model = self.model
        if len(text) > _LONGEST_KEY or (model.tokens and model.kind != WORD):  # a text's `8` is not the key 8
            return None
        if (row := model.find(text, self.lang)) is not None:
            return np.asarray(model.vectors.matrix[row])
        synset = model.find_synset(text, self.lang)
        return None if synset is None else model.spaces[SYNSET][synset]

    def words_in(self, text: str) -> list[int]:
        """Return the rows of a text's words, in a model of words. A text that names a node has that one alone."""
        if (row := self.model.find(text, self.lang)) is not None:
            return [row]
        terms = [] if self.model.find_synset(text, self.lang) else self.embedder.terms(text)
        return [term.row for term in terms if term.row < len(self.model.keys)]

    def ruled_out(self, text: str) -> list[int]:
        """Return the rows of the words that a description cannot mean: its own, unless it is a single word."""
        content = list(filter(self.embedder.vocabulary.is_content, words_and_marks(text)))
        is_single = len(content) < 2 or self.model.find(text, self.lang) is not None
        return [] if is_single or self.model.kind != WORD else self.words_in(text)

    def guesses(self, text: str) -> dict[str, list[str]]:
        """Return each word of a text that the model lacks, with the words that it is read as."""
        guesses: dict[str, list[str]] = {}
        if self.own_vector(text) is None and self.model.encoder_map is None:
            for term in dict.fromkeys(self.embedder.terms(text)):
                if term.typed:
                    guesses.setdefault(term.typed, []).append(term.word)
        return guesses

    @cached_property
    def embedder(self) -> Embedder:
        """What sums the vectors of a text's words."""
        model = self.model
        if model.kind == WORD:
            rows = rows_in_language(model.key_to_index, self.lang, model.langs)
            return Embedder.of_words(rows, self.lang, model.vectors.matrix, model.uses, model.lexicon, model.tokens)
        if model.tokens:
            return Embedder.of_tokens(model.tokens, self.lang)
        keys = [key for space in model.spaces.values() for key in space.keys]
        names = [model.names.get(qualified, key) for qualified, key in zip(model.keys, keys, strict=False)]
        return Embedder.of_tokens(TokenTable.of(names, model.vectors.matrix), self.lang)

    @cached_property
    def wordnet(self) -> Wordnet:
        """What chooses among the senses of this language's words."""
        from kgembed.semantics.wordnet import Wordnet

        return Wordnet(self)

    @cached_property
    def _encoder(self) -> SentenceEncoder:
        assert self.model.encoder
        return SentenceEncoder.reopen(self.model.encoder)
