"""A text's vector from the graph alone: the sum of its words' vectors, in which rarer words weigh more."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from kgembed.numerics.arrays import Array, Floats, unit_rows
from kgembed.semantics.token_table import TokenTable
from kgembed.text.guesses import Guesser
from kgembed.text.lexicon import Lexicon
from kgembed.text.tokens import is_word, word_parts, words_and_marks
from kgembed.text.vocabulary import REMEMBERED_FORMS, Vocabulary

_GUESS_WEIGHT = 0.5  # beside words that are known, since a name can look like a misspelling


class Term(NamedTuple):
    """A word of a model that a text holds.

    Attributes:
        row: The row of its vector.
        weight: How much it counts.
        word: The word.
        typed: What the text has in its place, if the word is only a guess; otherwise empty.
    """

    row: int
    weight: float
    word: str
    typed: str = ""


def rarity(commonness: Array) -> Floats:
    """Return the weight of each word in a text: `log(1 + c / commonness)`, where c is that of the commonest."""
    return np.log1p(max(commonness.max(initial=0), 1) / np.maximum(commonness, 1)).astype(np.float32)


class Embedder:
    """Turns texts into vectors.

    Args:
        vocabulary: The words that have a vector.
        matrix: Their vectors.
        weights: What each vector is multiplied by.
        split: Splits a text into tokens.
    """

    def __init__(
        self, vocabulary: Vocabulary, matrix: Floats, weights: Floats, split: Callable[[str], list[str]]
    ) -> None:
        self.vocabulary, self.matrix, self.weights = vocabulary, matrix, weights
        self._split, self._guesser = split, Guesser(vocabulary)
        self._terms_of = lru_cache(REMEMBERED_FORMS)(self._find_terms)

    @classmethod
    def of_words(
        cls,
        rows: Mapping[str, int],
        lang: str,
        matrix: Floats,
        uses: Floats | None,
        lexicon: Lexicon | None,
        imported: TokenTable | None = None,
    ) -> Self:
        """Return the embedder of a model of words. The arguments are as in `Vocabulary` and `Model`.

        The `imported` words, which the graph lacks, take the rows after the model's own.
        """
        commonness: Array = np.ones(len(matrix)) if uses is None else uses.max(axis=1)
        if imported:
            added = imported.vectors
            rows = {**dict(zip(added.keys, range(len(matrix), len(matrix) + len(added)), strict=True)), **rows}
            matrix, commonness = np.vstack([matrix, added.matrix]), np.append(commonness, np.ones(len(added)))
            lexicon = lexicon and lexicon.padded(len(added))
        lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
        vocabulary = Vocabulary(rows, lang, commonness.tolist(), lexicon)
        return cls(vocabulary, matrix, rarity(commonness) / np.maximum(lengths, 1e-30), words_and_marks)

    @classmethod
    def of_tokens(cls, table: TokenTable, lang: str) -> Self:
        """Return the embedder of a model whose nodes have text in this language."""
        vocabulary = Vocabulary(table.vectors.key_to_index, lang, (-table.weights).tolist(), is_literal=True)
        return cls(vocabulary, table.vectors.matrix, table.weights, word_parts)

    def embed(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each text, or zeros for one in which nothing is known."""
        vectors = np.zeros((len(texts), self.matrix.shape[1]), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            if terms := self.terms(text):
                vector[:] = self.sum(terms)
        return unit_rows(vectors)

    def sum(self, terms: Sequence[Term]) -> Floats:
        """Return the weighted sum of some terms' vectors."""
        weights = np.array([term.weight for term in terms], np.float32)
        return np.asarray(weights @ self.matrix[[term.row for term in terms]])

    def terms(self, text: str) -> list[Term]:
        """Return the words of a text, in order. A phrase that the model has, such as `hot dog`, is one word."""
        tokens = self._split(text)
        terms, is_function_word = list(self._content(tokens)), self.vocabulary.is_function_word
        if all(is_function_word(token) or not is_word(token[0]) for token in tokens):
            return terms or self._function_words(tokens)
        # To know the `a` of `a unicorn` is to know nothing.
        return terms if any(not is_function_word(term.word) for term in terms) else []

    def _content(self, tokens: Sequence[str]) -> Iterator[Term]:
        vocabulary, end = self.vocabulary, 0
        for start, token in enumerate(tokens):
            if start < end or not vocabulary.is_content(token):
                continue
            # `lives in` is seldom the phrasal verb, so a phrase must end in a content word.
            phrases = [
                each for each in vocabulary.phrases_at(tokens, start) if vocabulary.is_content(tokens[each[0] - 1])
            ]
            if phrases:
                end, phrase = max(phrases)
                yield self._term(phrase.word)
            else:
                yield from self._terms_of(token)

    def _find_terms(self, token: str) -> tuple[Term, ...]:
        vocabulary, parts = self.vocabulary, word_parts(token)
        for spelling in dict.fromkeys([token, " ".join(parts), "".join(parts)] if "'" not in token else [token]):
            if word := vocabulary.likeliest(spelling):
                return (self._term(word),)
        if len(parts) > 1:
            return tuple(term for part in parts if vocabulary.is_content(part) for term in self._terms_of(part))
        guessed = self._guesser.parts(token)
        weight = _GUESS_WEIGHT * max((self._term(word).weight for word in guessed), default=0)
        return tuple(Term(vocabulary.rows[word], share * weight, word, token) for word, share in guessed.items())

    def _function_words(self, tokens: Sequence[str]) -> list[Term]:
        """All that `to be or not to be` has. A wordnet's `it` and `who` are abbreviations, which no corpus tags."""
        vocabulary, lexicon = self.vocabulary, self.vocabulary.lexicon
        terms = [self._term(word) for token in tokens if (word := vocabulary.likeliest(token))]
        return [term for term in terms if lexicon is None or lexicon.tags[term.row].any()]

    def _term(self, word: str) -> Term:
        row = self.vocabulary.rows[word]
        return Term(row, float(self.weights[row]), word)
