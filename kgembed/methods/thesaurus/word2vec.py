"""word2vec (Mikolov et al. 2013): the skip-gram kernel of `rw`, with sentences in place of walks."""

from collections.abc import Iterator

import numpy as np

from kgembed.corpora.corpus import BOUNDARY, Corpus
from kgembed.methods.resources import check_room
from kgembed.methods.skipgram import skipgram
from kgembed.methods.thesaurus.contexts import Entries
from kgembed.methods.thesaurus.settings import Settings
from kgembed.methods.walks import Walks
from kgembed.numerics.arrays import Array, Floats, Ints, ranges

SUBSAMPLING_THRESHOLD = 1e-3
_NEGATIVES = 5
_NOISE_WEIGHT = 1.0
_RATE = 0.025
# The words of a piece share their negatives, and the kernel's scratch space grows with the square of its length.
_LONGEST_PIECE = 40
_CHUNK_PIECES = 50_000


def word2vec(corpus: Corpus, entries: Entries, settings: Settings) -> Floats:
    """Return the entries' input vectors, trained on all words that occur `min_count` times.

    An entry that never had a word beside it gets a row of zeros.
    """
    counts = np.bincount(corpus.tokens, minlength=len(corpus.words))
    counts[BOUNDARY] = 0
    vocabulary = np.flatnonzero(counts >= settings.min_count)
    check_room(len(vocabulary), settings.dim)
    row_of_word = np.full(len(corpus.words), -1, np.int32)
    row_of_word[vocabulary] = np.arange(len(vocabulary))

    chances = keeping_chances(counts[vocabulary])
    expected_counts = counts[vocabulary] * chances
    starts, lengths = sentence_pieces(corpus.tokens)

    def subsampled_chunks() -> Iterator[Walks]:
        random = np.random.default_rng(settings.seed)
        for _ in range(settings.epochs):
            order = random.permutation(len(starts))
            for first in range(0, len(order), _CHUNK_PIECES):
                pieces = order[first : first + _CHUNK_PIECES]
                chunk = _chunk(corpus, row_of_word, starts[pieces], lengths[pieces])
                yield chunk.keeping(random.random(len(chunk.tokens), np.float32) < chances[chunk.tokens])

    inputs, _ = skipgram(
        subsampled_chunks(),
        len(starts) * settings.epochs,
        (expected_counts / expected_counts.sum()).astype(np.float32),
        dim=settings.dim,
        window=settings.reach,
        negatives=_NEGATIVES,
        noise_weight=_NOISE_WEIGHT,
        rate=_RATE,
        seed=settings.seed,
    )
    has_company = np.zeros(len(vocabulary), bool)
    for first in range(0, len(starts), _CHUNK_PIECES):
        pieces = slice(first, first + _CHUNK_PIECES)
        chunk = _chunk(corpus, row_of_word, starts[pieces], lengths[pieces])
        sizes = np.diff(chunk.offsets)
        has_company[chunk.tokens[np.repeat(sizes > 1, sizes)]] = True
    inputs[~has_company] = 0  # still as random as it started
    word_of_entry = np.empty(len(entries.keys), np.int64)
    word_of_entry[entries.rows] = corpus.tokens[entries.positions]
    return inputs[row_of_word[word_of_entry]]


def _chunk(corpus: Corpus, row_of_word: Ints, starts: Ints, lengths: Ints) -> Walks:
    """These pieces as rows of the vocabulary, without the words that it lacks."""
    rows = row_of_word[corpus.tokens[ranges(starts, lengths)]]
    return Walks(rows, np.append(0, np.cumsum(lengths))).keeping(rows >= 0)


def keeping_chances(counts: Array) -> Array:
    """Return the chance that an occurrence of each word is kept, which thins out the frequent ones.

    It is min(1, sqrt(t / f) + t / f) for a word with the share f of all tokens, as in word2vec's C code.
    """
    ratio = SUBSAMPLING_THRESHOLD * counts.sum() / counts
    return np.asarray(np.minimum(np.sqrt(ratio) + ratio, 1))


def sentence_pieces(tokens: Ints) -> tuple[Ints, Ints]:
    """Return the starts and the lengths of the sentences, with each long one cut into pieces."""
    boundaries = np.flatnonzero(tokens == BOUNDARY)
    sentence_starts, sentence_ends = boundaries[:-1] + 1, boundaries[1:]
    pieces = np.ceil((sentence_ends - sentence_starts) / _LONGEST_PIECE).astype(np.int64)
    number_in_sentence = ranges(np.zeros_like(pieces), pieces)
    starts = np.repeat(sentence_starts, pieces) + _LONGEST_PIECE * number_in_sentence
    return starts, np.minimum(np.repeat(sentence_ends, pieces) - starts, _LONGEST_PIECE)
