"""A thesaurus' entries, and the contexts in which they occur."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array

from kgembed.corpora.corpus import BOUNDARY, Corpus, Parse
from kgembed.errors import KgembedError, option
from kgembed.methods.thesaurus.settings import Settings
from kgembed.numerics.arrays import Ints

NO_CONTEXT = -1


@dataclass(frozen=True, eq=False)
class Entries:
    """`keys`, commonest first, and their occurrences: the key of `rows[i]` stands at `positions[i]` of the corpus."""

    keys: list[str]
    positions: Ints
    rows: Ints

    @classmethod
    def of(cls, corpus: Corpus, settings: Settings) -> Self:
        """Return the nouns, or all words, that occur at least `settings.min_count` times.

        Raises:
            KgembedError: If there are fewer than two.
        """
        positions = np.flatnonzero(corpus.is_noun if settings.entries == "nouns" else corpus.tokens != BOUNDARY)
        counts = np.bincount(corpus.tokens[positions], minlength=len(corpus.words))
        frequent = np.flatnonzero(counts >= settings.min_count).tolist()
        if len(frequent) < 2:
            what = "nouns" if settings.entries == "nouns" else "words"
            raise KgembedError(
                f"fewer than two {what} occur {settings.min_count} times; "
                f"give more text, or lower {option('min_count')}"
            )
        word_ids = np.array(sorted(frequent, key=lambda word: (-counts[word], corpus.words[word])))
        row_of = np.full(len(corpus.words), -1, np.int32)
        row_of[word_ids] = np.arange(len(word_ids))
        rows = row_of[corpus.tokens[positions]]
        return cls([corpus.words[word] for word in word_ids], positions[rows >= 0], rows[rows >= 0])


def window_contexts(corpus: Corpus, entries: Entries, reach: int) -> Ints:
    """Return a row for each occurrence, with an id for each pair of a word and its offset within `reach`.

    Places beyond the sentence hold `NO_CONTEXT`.
    """
    contexts = np.full((len(entries.positions), 2 * reach), NO_CONTEXT, np.int32)
    for side, step in enumerate((-1, 1)):
        inside = np.ones(len(entries.positions), bool)
        for distance in range(reach):
            words = corpus.tokens.take(entries.positions + step * (distance + 1), mode="clip")
            inside &= words != BOUNDARY
            slot = 2 * distance + side
            contexts[inside, slot] = slot * len(corpus.words) + words[inside]
    return contexts


def window_counts(entries: Entries, contexts: Ints) -> csr_array:
    """Return how often each entry has each of the contexts from `window_contexts`."""
    present = contexts != NO_CONTEXT
    return _counts(len(entries.keys), np.repeat(entries.rows, present.sum(axis=1)), contexts[present])


def dependency_counts(corpus: Corpus, parse: Parse, entries: Entries) -> csr_array:
    """Return how often each entry has each syntactic context: a relation, its direction and the word at its end."""
    row_at = np.full(len(corpus.tokens), -1, np.int32)
    row_at[entries.positions] = entries.rows
    ends = np.concatenate([parse.dependents, parse.heads])
    others = np.concatenate([parse.heads, parse.dependents])
    relations = np.concatenate([2 * parse.relations, 2 * parse.relations + 1])
    kept = row_at[ends] >= 0
    contexts, _ = pd.factorize((relations * len(corpus.words) + corpus.tokens[others])[kept])
    return _counts(len(entries.keys), row_at[ends][kept], contexts)


def _counts(size: int, rows: Ints, contexts: Ints) -> csr_array:
    if not len(contexts):
        raise KgembedError("no entry has a word beside it; the corpus must be running text, not a list of words")
    cells = (rows, contexts.astype(np.int32, copy=False))
    return coo_array((np.ones(len(rows), np.float32), cells), (size, int(contexts.max()) + 1)).tocsr()
