"""The synonyms of a list of words, in the senses that the rest of the list suggests."""

from dataclasses import dataclass

import numpy as np

from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.semantics.inventory import SenseInventory

_SUPPORTERS = 5  # a sense is judged by the listed words nearest to it, so a list may have several topics
_FIT_WEIGHT = 10.0
_LIKELY_FOR_LISTED = 0.25
_LIKELY_FOR_SYNONYM = 0.3
_BLOCK_ROWS = 2048
_MOST_COMPARED = 20_000


@dataclass(frozen=True, eq=False)
class SynonymFinder:
    """Finds synonyms for some listed words.

    Attributes:
        inventory: The senses.
        words: The words' vectors, of length 1.
        synsets: The synsets' vectors, of length 1.
        listed: The distinct rows of the listed words.
    """

    inventory: SenseInventory
    words: Floats
    synsets: Floats
    listed: Ints

    def groups(self, is_allowed: Array) -> list[list[int]]:
        """Return the rows of the words in each synset that a listed word likely means, listed words first.

        A search engine treats the words of a group alike. So another word joins only if it too is likely to have that
        sense in this field: `lounge` is a word for a sofa, but is more often a room.

        Args:
            is_allowed: A mask of the words that may be in a group.
        """
        inventory = self.inventory
        senses, chances = self._chances(self.listed)
        meant = senses[chances >= _LIKELY_FOR_LISTED]
        synsets = list(dict.fromkeys(inventory.synset[meant].tolist()))
        members = [inventory.senses_in(synset) for synset in synsets]
        others = np.setdiff1d(inventory.word[np.concatenate([meant, *members])], self.listed)
        senses, chances = self._chances(others[is_allowed[others]])
        rank = np.zeros(len(inventory.word), np.int8)
        rank[senses[chances >= _LIKELY_FOR_SYNONYM]], rank[meant] = 1, 2
        groups = []
        for each in members:
            ordered = each[np.lexsort((-inventory.count[each], -rank[each]))]
            groups.append(inventory.word[ordered[rank[ordered] > 0]].tolist())
        return groups

    def _chances(self, words: Ints) -> tuple[Ints, Array]:
        """The senses of some words, and for each the probability that its word means it in this field."""
        positions, senses = self.inventory.senses_of(words)
        is_ambiguous = np.bincount(positions, minlength=len(words))[positions] > 1
        fit = np.zeros(len(senses))
        fit[is_ambiguous] = self._fit(senses[is_ambiguous])
        odds = self.inventory.share[senses] * np.exp(_FIT_WEIGHT * fit)
        return senses, odds / np.bincount(positions, odds, len(words))[positions]

    def _fit(self, senses: Ints) -> Floats:
        """The mean cosine of each sense with the nearest listed words but its own."""
        listed = self.listed[:: 1 + len(self.listed) // _MOST_COMPARED]
        vectors, supporters = self.words[listed], min(_SUPPORTERS, max(len(listed) - 1, 1))
        fit = np.zeros(len(senses), np.float32)
        for first in range(0, len(senses), _BLOCK_ROWS):
            block = senses[first : first + _BLOCK_ROWS]
            cosines = np.maximum(self.synsets[self.inventory.synset[block]] @ vectors.T, 0)
            cosines[self.inventory.word[block, None] == listed] = 0
            fit[first : first + len(block)] = np.partition(cosines, -supporters)[:, -supporters:].mean(axis=1)
        return fit
