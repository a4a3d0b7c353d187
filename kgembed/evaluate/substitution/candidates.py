"""A model's substitutes for a word, best first and whatever the sentence."""

from collections.abc import Iterator, Sequence

import numpy as np

from kgembed.corpora.english import english
from kgembed.evaluate.common.neighbours import neighbour_rows
from kgembed.evaluate.substitution.sets import GUESSES
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.text.lexicon import Lexicon
from kgembed.text.words import PARTS_OF_SPEECH, normalise

# Set on SemEval-2007's trial set.
CANDIDATES, PRIOR, PENALTY = 1000, 0.17, 3.0

Target = tuple[str, str]  # a word and its part of speech


def plain_substitutes(model: Model, targets: Sequence[Target]) -> Iterator[list[str]]:
    """The nearest words, as in the paper."""
    rows = [model.find(word) for word, _ in targets]
    found = iter(neighbour_rows(model, np.array([row for row in rows if row is not None], np.int64), GUESSES)[0])
    for row in rows:
        yield [] if row is None else [model.keys[other] for other in next(found) if other >= 0]


def filtered_substitutes(model: Model, targets: Sequence[Target]) -> Iterator[list[str]]:
    """Near words of the target's part of speech, ranked by their score times a power of how common they are.

    Phrases and words that contain the target are seldom what people give, and rank lower.
    """
    lexicon = english().lexicon(model.keys) if model.langs[0] == "en" else model.lexicon
    found: dict[Target, list[str]] = {}
    for pos in {pos for _, pos in targets}:
        fitting, commonness = _commonness(lexicon, pos, len(model.keys))
        rows = {word: row for word, its_pos in targets if its_pos == pos and (row := model.find(word)) is not None}
        nearest = neighbour_rows(model, np.array(list(rows.values()), np.int64), CANDIDATES, np.flatnonzero(fitting))
        for word, others, scores in zip(rows, *nearest, strict=True):
            others, scores, name = others[scores > 0], scores[scores > 0], normalise(word)
            keys = [model.keys[other] for other in others]
            flaws = np.array([(" " in key or "-" in key) + (name in key) for key in keys])
            merit = np.log(scores) + PRIOR * (commonness[others] - PENALTY * flaws)
            found[word, pos] = [keys[place] for place in np.argsort(-merit, kind="stable")[: 2 * GUESSES]]
    return (found.get(target, []) for target in targets)


def _commonness(lexicon: Lexicon | None, pos: str, size: int) -> tuple[Array, Array]:
    """Which words can have this part of speech, and how common each is in it, on a log scale."""
    if lexicon is None:
        return np.ones(size, bool), np.zeros(size)
    senses, tags = (counts[:, PARTS_OF_SPEECH.index(pos)] for counts in (lexicon.senses, lexicon.tags))
    return senses > 0, np.log1p(tags) + (np.log1p(senses) + (tags > 0)) / 2
