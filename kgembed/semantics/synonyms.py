"""The synonyms of a list of words, in the senses that the rest of the list suggests."""

from dataclasses import dataclass

import numpy as np

from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.semantics.inventory import SenseInventory

_SUPPORTERS = 5  # a sense is judged by the listed words nearest to it, so a list may have several topics
_FIT_WEIGHT = 14.0
_OTHER_THAN_NOUN = 0.4  # a word on its own is mostly meant as a noun
_OWN_GROUP_WEIGHT = 0.5
_PRIOR_POWER = 0.7  # a general corpus says only so much about one field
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
        sense in this field, or has it as its first: `press` is a word for a wardrobe, but seldom means one.

        Args:
            is_allowed: A mask of the words that may be in a group.
        """
        inventory = self.inventory
        senses, chances = self._chances(self.listed, are_listed=True)
        meant = senses[chances >= _LIKELY_FOR_LISTED]
        synsets = list(dict.fromkeys(inventory.synset[meant].tolist()))
        members = [inventory.senses_in(synset) for synset in synsets]
        others = np.setdiff1d(inventory.word[np.concatenate([meant, *members])], self.listed)
        senses, chances = self._chances(others[is_allowed[others]], are_listed=False)
        rank = np.zeros(len(inventory.word), np.int8)
        is_first_noun = (inventory.number[senses] == 1) & (inventory.pos[senses] == 0)
        rank[senses[(chances >= _LIKELY_FOR_SYNONYM) | is_first_noun]], rank[meant] = 1, 2
        groups = []
        for each in members:
            ordered = each[np.lexsort((-inventory.count[each], -rank[each]))]
            groups.append(inventory.word[ordered[rank[ordered] > 0]].tolist())
        return groups

    def _chances(self, words: Ints, *, are_listed: bool) -> tuple[Ints, Array]:
        """The senses of some words, and for each the probability that its word means it in this field."""
        positions, senses = self.inventory.senses_of(words)
        is_ambiguous = np.bincount(positions, minlength=len(words))[positions] > 1
        fit = np.zeros(len(senses))
        fit[is_ambiguous] = self._fit(senses[is_ambiguous], are_listed=are_listed)
        odds = self.inventory.share[senses] ** _PRIOR_POWER * np.where(
            self.inventory.pos[senses] == 0, 1, _OTHER_THAN_NOUN
        )
        odds *= np.exp(_FIT_WEIGHT * fit)
        return senses, odds / np.bincount(positions, odds, len(words))[positions]

    def _fit(self, senses: Ints, *, are_listed: bool) -> Floats:
        """The mean cosine of each sense with the nearest listed words but its own.

        Listed synonyms speak for each other. But `car` says less for `machine`, which it has brought up itself.
        """
        listed = self.listed[:: 1 + len(self.listed) // _MOST_COMPARED]
        vectors, supporters = self.words[listed], min(_SUPPORTERS, max(len(listed) - 1, 1))
        column = {word: position for position, word in enumerate(listed.tolist())}
        fit = np.zeros(len(senses), np.float32)
        for first in range(0, len(senses), _BLOCK_ROWS):
            block = senses[first : first + _BLOCK_ROWS]
            cosines = np.maximum(self.synsets[self.inventory.synset[block]] @ vectors.T, 0)
            cosines[self.inventory.word[block, None] == listed] = 0
            for row, synset in enumerate(() if are_listed else self.inventory.synset[block].tolist()):
                cosines[row, [column[word] for word in self._words_in(synset) if word in column]] *= _OWN_GROUP_WEIGHT
            fit[first : first + len(block)] = np.partition(cosines, -supporters)[:, -supporters:].mean(axis=1)
        return fit

    def _words_in(self, synset: int) -> list[int]:
        words: list[int] = self.inventory.word[self.inventory.senses_in(synset)].tolist()
        return words
