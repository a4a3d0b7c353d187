"""Finding the senses that a description fits: a reverse dictionary.

All senses get a quick score from one product of vectors and from how common they are. The best few hundred are then
compared with the description word by word, which tells `a person who studies stars` from `a star`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.semantics.inventory import SenseInventory

# Fitted by logistic regression on development data. `Describer.evidence` says what each one weighs.
WEIGHTS = {
    "commonness": 1.15,
    "share": 0.75,
    "phrase": -3.0,
    "part of speech": 0.55,
    "cosine": 3.5,
    "description covered": 11.0,
    "definition covered": 3.5,
    "word near all": 6.3,
    "word near one": -1.3,
}
WEIGHTS_WITH_ENCODER = WEIGHTS | {
    "encoded": 22.0,
    "cosine": -8.5,  # the other evidence holds all that it says
    "description covered": 5.0,
    "definition covered": 0.0,
    "word near all": 9.0,
}
_QUICK_COSINE_WEIGHT = 13.0
_COMPARED = 400
_MOST_TERMS = 64
_COMMON_ENOUGH = 200.0
_STRONGEST_ODDS = 5.0
_INFINITIVE = (-4.0, 0.0, -3.0, -1.2)  # WordNet's definitions of verbs leave out the `to` that people write


@dataclass(frozen=True)
class Description:
    """A text to search by.

    Attributes:
        vector: Its unit vector.
        words: The rows of its words.
        opening: Its first token, or empty if it is not in the language of the definitions.
        encoded: A sentence encoder's own vector for it, if the model has an encoder.
    """

    vector: Floats
    words: Ints
    opening: str
    encoded: Floats | None = None


@dataclass(frozen=True, eq=False)
class Describer:
    """Scores senses against descriptions with a model's vectors.

    Attributes:
        inventory: The senses.
        words: The words' vectors, of length 1.
        synsets: The synsets' vectors, of length 1.
        rarity: How much each word says about a text.
        uses: How common each word is as each part of speech.
        keys: The words.
    """

    inventory: SenseInventory
    words: Floats
    synsets: Floats
    rarity: Floats
    uses: Floats
    keys: Sequence[str]

    def scores(self, description: Description, is_allowed: Array) -> Array:
        """Return a score for every sense, which is minus infinity for those that a mask does not allow.

        Among the best few hundred, the scores are the logarithms of probabilities that sum to 1.
        """
        scores, best = self.shortlist(description, is_allowed)
        if len(best):
            evidence = self.evidence(description, best)
            weights = WEIGHTS if description.encoded is None else WEIGHTS_WITH_ENCODER
            exact = sum((weights[name] * values for name, values in evidence.items()), np.zeros(len(best)))
            exact -= np.logaddexp.reduce(exact)
            scores += exact.min() - scores[best].min() - 1  # all others follow, in their own order
            scores[best] = exact
        return scores

    def shortlist(self, description: Description, is_allowed: Array) -> tuple[Array, Ints]:
        """Return the quick score of every sense, and the senses that are worth a closer look."""
        cosines = (self.synsets @ description.vector)[self.inventory.synset]
        fit = WEIGHTS["part of speech"] * self._part_of_speech_odds(description)[self.inventory.pos]
        scores = np.where(is_allowed, _QUICK_COSINE_WEIGHT * cosines + self._prior + fit, -np.inf)
        best = np.argpartition(-scores, min(_COMPARED, len(scores) - 1))[:_COMPARED]
        return scores, np.sort(best[is_allowed[best]])

    def evidence(self, description: Description, senses: Ints) -> dict[str, Array]:
        """Return each kind of evidence for these senses."""
        inventory = self.inventory
        vectors = self.synsets[inventory.synset[senses]]
        evidence = {name: values[senses] for name, values in self._standing.items()}
        evidence["cosine"] = vectors @ description.vector
        evidence["part of speech"] = self._part_of_speech_odds(description)[inventory.pos[senses]]
        if description.encoded is not None:
            evidence["encoded"] = inventory.encoded[inventory.synset[senses]] @ description.encoded
        if len(description.words):
            rarest = np.argsort(-self.rarity[description.words], kind="stable")[:_MOST_TERMS]
            evidence |= self._word_by_word(description.words[rarest], senses, vectors)
        return evidence

    def _word_by_word(self, asked: Ints, senses: Ints, vectors: Floats) -> dict[str, Array]:
        """Each word of the description is matched with the nearest of a definition, and the other way round."""
        inventory, terms = self.inventory, self.words[asked].T
        shares = self.rarity[asked] / self.rarity[asked].sum()
        candidates, defining, _ = inventory.defining.entries(inventory.synset[senses])
        cosines = np.maximum(self.words[defining] @ terms, 0)
        nearest = np.maximum(vectors @ terms, 0)
        np.maximum.at(nearest, candidates, cosines)
        weights = self.rarity[defining]
        covered = np.bincount(candidates, weights * cosines.max(axis=1), len(senses))
        to_word = np.maximum(self.words[inventory.word[senses]] @ terms, 0)
        # The square roots favour a sense that has something of every word over one that matches a few exactly.
        return {
            "description covered": np.sqrt(nearest) @ shares,
            "definition covered": covered / (1 + np.bincount(candidates, weights, len(senses))),
            "word near all": np.sqrt(to_word) @ shares,
            "word near one": to_word.max(axis=1) * (len(asked) > 1),
        }

    def _part_of_speech_odds(self, description: Description) -> Floats:
        odds = self.inventory.openings.get(description.opening, [0.0] * len(_INFINITIVE))
        if description.opening == "to" and self.inventory.lang == "en":
            odds = list(_INFINITIVE)
        return np.array([max(each - max(odds), -_STRONGEST_ODDS) for each in odds], np.float32)

    @cached_property
    def _standing(self) -> dict[str, Array]:
        """The evidence for each sense that does not depend on the description."""
        inventory = self.inventory
        return {
            "commonness": np.log1p(np.minimum(self.uses[inventory.word, inventory.pos], _COMMON_ENOUGH)),
            "share": np.log(inventory.share),
            "phrase": np.array([" " in key for key in self.keys], np.float32)[inventory.word],
        }

    @cached_property
    def _prior(self) -> Array:
        return np.asarray(sum(WEIGHTS[name] * values for name, values in self._standing.items()))
