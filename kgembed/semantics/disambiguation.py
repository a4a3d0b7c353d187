"""Choosing the sense of each word of a text.

A sense's score is a weighted sum of evidence, and the scores of one word's senses become probabilities by the softmax.
The evidence is how common the sense is, how near its vector lies to the words around it, and whether its definition,
its examples and its neighbours in the wordnet have those very words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kgembed.numerics.arrays import Array, Floats, Ints, unit_rows
from kgembed.semantics.inventory import SenseInventory, collocation_code
from kgembed.text.tagger import EDGE

# Fitted by logistic regression on development data. `Disambiguator.evidence` says what each one weighs.
WEIGHTS = {
    "count": 0.55,
    "number": -0.35,
    "citations": 0.15,
    "synonyms' count": -0.09,
    "near": 1.5,
    "near, anywhere": 2.8,
    "middle": 2.7,
    "close words": 14.0,
    "generality": -2.5,
    "related, near": 0.8,
    "related, far": 2.9,
    "collocations": 0.48,
    "encoded": 4.1,
}
# The number of tokens over which a word's influence falls to 1/e.
_NEAR, _MIDDLE, _FAR = 2.5, 15.0, 200.0
_BLOCK_WORDS = 300  # each word is compared with all others in its block
_REPEAT_DAMPING = 0.3


class Occurrence(NamedTuple):
    """A content word of a text.

    Attributes:
        row: The word's row in the model.
        pos: The column of its part of speech, or -1 if it only serves as context.
        start: The position of its first token.
        end: The position after its last.
        sentence: The number of its sentence.
    """

    row: int
    pos: int
    start: int
    end: int
    sentence: int


class Choice(NamedTuple):
    """The likeliest sense of the occurrence at some `position`, with its probability."""

    position: int
    sense: int
    probability: float


@dataclass(frozen=True, eq=False)
class Disambiguator:
    """Chooses senses with a model's vectors.

    Attributes:
        inventory: The senses.
        words: The words' vectors, of length 1.
        synsets: The synsets' vectors, of length 1.
        rarity: How much each word says about a text.
        commonness: How common each word is.
    """

    inventory: SenseInventory
    words: Floats
    synsets: Floats
    rarity: Floats
    commonness: Floats

    def choose(
        self, tokens: Sequence[str], occurrences: Sequence[Occurrence], encoded: Floats | None = None
    ) -> Iterator[Choice]:
        """Yield a choice for each occurrence that has a sense with its part of speech.

        Args:
            tokens: A whole document.
            occurrences: Its content words, in order.
            encoded: A sentence encoder's vector for each occurrence, if the model has an encoder.
        """
        for first, block in blocks(occurrences):
            part = None if encoded is None else encoded[first : first + len(block)]
            positions, senses, evidence = self.evidence(tokens, block, part)
            scores = sum((WEIGHTS[name] * values for name, values in evidence.items()), np.zeros(len(senses)))
            odds = np.exp(scores)
            probabilities = odds / np.bincount(positions, odds)[positions]
            ranked = np.lexsort((-probabilities, positions))
            best = ranked[np.flatnonzero(np.diff(positions, prepend=-1))]
            columns = (first + positions[best], senses[best], probabilities[best])
            yield from map(Choice, *(column.tolist() for column in columns), strict=True)

    def evidence(
        self, tokens: Sequence[str], block: Sequence[Occurrence], encoded: Floats | None = None
    ) -> tuple[Ints, Ints, dict[str, Array]]:
        """Return each candidate's position in the block and its sense, and each kind of evidence for all of them."""
        inventory = self.inventory
        rows, pos, start, _, sentence = np.array(block, np.int64).T
        positions, senses = inventory.senses_of(rows, np.maximum(pos, 0))
        positions, senses = (each[pos[positions] >= 0] for each in (positions, senses))
        synsets = inventory.synset[senses]
        count = inventory.count[senses]

        # Words that are repeated share a column, and synsets a row, of `cosines`.
        types, type_of = np.unique(rows, return_inverse=True)
        distinct, synset_of = np.unique(synsets, return_inverse=True)
        context, vectors = self.words[types], self.synsets[distinct]
        cosines = (vectors @ context.T)[synset_of]
        near, middle, far = self._influences(types, type_of, start, sentence)
        overlaps = context @ context.T

        def cosine_with(influence: Floats) -> Floats:
            lengths = np.sqrt(_dots(influence @ overlaps, influence))
            return _dots(cosines, (influence / np.maximum(lengths, 1e-9)[:, None])[positions])

        nearby = cosine_with(near)
        close = np.square(np.square(np.maximum(cosines, 0)))
        related_near, related_far = self._related(synsets, positions, types, (near, far))
        evidence = {
            "count": np.log1p(count),
            "number": np.log(inventory.number[senses]),
            "citations": np.log1p(inventory.citations[synsets]),
            "synonyms' count": np.log1p(np.maximum(self._synset_counts[synsets] - count, 0)),
            "near": nearby,
            "near, anywhere": _pooled(nearby, senses),
            "middle": cosine_with(middle),
            "close words": np.sqrt(_dots(close, far[positions])),
            "generality": (vectors @ self._typical_text)[synset_of],
            "related, near": related_near,
            "related, far": related_far,
            "collocations": self._collocations(tokens, block, synsets, positions),
        }
        if encoded is not None:
            evidence["encoded"] = _dots(inventory.encoded[synsets].astype(np.float32), encoded[positions])
        return positions, senses, evidence

    def _influences(self, types: Ints, type_of: Ints, start: Ints, sentence: Ints) -> list[Floats]:
        """For each reach, occurrences by distinct words: how much that word counts in that occurrence's context."""
        distances = np.abs(start[:, None] - start).astype(np.float32)
        is_type = (type_of[:, None] == np.arange(len(types))).astype(np.float32)
        near = np.exp(-np.minimum(distances / _NEAR, 30)) * (sentence[:, None] == sentence)
        middle = np.exp(-np.minimum(distances / _MIDDLE, 30))
        near, middle, far = (each @ is_type for each in (near, middle, np.exp(-np.minimum(distances / _FAR, 30))))
        weights = (1 - is_type) * self.rarity[types]  # a word says nothing about its own sense
        near, middle, far = near * weights, middle * weights, far ** np.float32(1 - _REPEAT_DAMPING) * weights
        # The 2 keeps a word with no near neighbour from leaning on a distant one.
        return [each / (each.sum(axis=1, keepdims=True) + rest) for each, rest in ((near, 2), (middle, 1), (far, 1))]

    def _related(self, synsets: Ints, positions: Ints, types: Ints, influences: Sequence[Floats]) -> list[Array]:
        """For each influence, how much of it the related words of each candidate have."""
        candidates, words, weights = self.inventory.related.entries(synsets)
        column_of = np.full(len(self.words), -1, np.int16)
        column_of[types] = np.arange(len(types))
        columns = column_of[words]
        is_there = columns >= 0
        candidates, weights, columns = candidates[is_there], weights[is_there], columns[is_there]
        shared = (weights * influence[positions[candidates], columns] for influence in influences)
        return [np.sqrt(np.bincount(candidates, each, len(synsets))) for each in shared]

    def _collocations(
        self, tokens: Sequence[str], block: Sequence[Occurrence], synsets: Ints, positions: Ints
    ) -> Array:
        """How many of an occurrence's two neighbours also stand beside the word in the candidate's examples."""
        before = np.array([collocation_code(f"{tokens[each.start - 1] if each.start else EDGE} _") for each in block])
        after = np.array(
            [collocation_code(f"_ {tokens[each.end] if each.end < len(tokens) else EDGE}") for each in block]
        )
        candidates, codes, _ = self.inventory.collocations.entries(synsets)
        is_shared = (codes == before[positions[candidates]]) | (codes == after[positions[candidates]])
        return np.bincount(candidates[is_shared], minlength=len(synsets))

    @cached_property
    def _synset_counts(self) -> Array:
        return np.bincount(self.inventory.synset, self.inventory.count, len(self.synsets))

    @cached_property
    def _typical_text(self) -> Floats:
        """A sense that is near to this is near to every text, which must not count in its favour."""
        return unit_rows((self.commonness * self.rarity) @ self.words)


def blocks(occurrences: Sequence[Occurrence]) -> Iterator[tuple[int, Sequence[Occurrence]]]:
    """Yield a document's occurrences in parts of equal size, each after the position of its first."""
    parts = -(-len(occurrences) // _BLOCK_WORDS)
    for part in range(parts):
        first, last = (len(occurrences) * each // parts for each in (part, part + 1))
        yield first, occurrences[first:last]


def _dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", first, second))


def _pooled(values: Floats, senses: Ints) -> Array:
    """The evidence for a sense from all occurrences of its word, since a text mostly keeps to one sense."""
    _, group = np.unique(senses, return_inverse=True)
    return np.asarray((np.bincount(group, values) / np.bincount(group) ** (1 - _REPEAT_DAMPING))[group])
