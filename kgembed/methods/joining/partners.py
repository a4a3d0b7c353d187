"""What can be joined to a graph: a sentence encoder, or a model of words such as imported vectors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from kgembed import store
from kgembed.errors import KgembedError, option
from kgembed.labels import WORD
from kgembed.methods.joining.encoding_cache import encode_cached
from kgembed.model import Model
from kgembed.numerics.arrays import Floats, unit_rows
from kgembed.semantics.sentence_encoder import EncoderRecord, SentenceEncoder
from kgembed.support.files import StrPath, plain_name
from kgembed.support.provenance import checksum_of
from kgembed.vector_files.formats import SUFFIXES
from kgembed.vectors import Vectors

type Partner = Encoder | WordVectors

_MOST_ADDED_WORDS = 200_000


@dataclass(frozen=True)
class Encoder:
    """A sentence encoder, whose work is cached."""

    network: SentenceEncoder

    @property
    def record(self) -> EncoderRecord:
        """What the model is to remember of it."""
        return self.network.record

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each word or text, or zeros for one of which nothing is known."""
        return encode_cached(self.network, texts)

    encode_words = encode


@dataclass(frozen=True)
class WordVectors:
    """A model of the words of one language."""

    model: Model

    @property
    def record(self) -> EncoderRecord:
        """What the model is to remember of it."""
        model = self.model
        checksum = checksum_of(
            [model.fingerprint, model.text_checksum, len(model.keys), model.vectors.matrix[0].tolist()]
        )
        return EncoderRecord(model.name, "", checksum, model.licence)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each text, or zeros for one of which nothing is known."""
        return self.model.embed(texts, strict=False)

    def encode_words(self, words: Sequence[str]) -> Floats:
        """Return the unit vector of each word, or zeros for one that the model lacks. Nothing is guessed."""
        rows = np.array([self.model.key_to_index.get(word, -1) for word in words], np.int64)
        return unit_rows(self.model.vectors.matrix[rows] * (rows >= 0)[:, None])

    def words_beside(self, known: Collection[str]) -> Vectors:
        """Return the unit vectors of the first words that are not `known`. Vector files put common words first."""
        words = list(islice((word for word in self.model.keys if word not in known), _MOST_ADDED_WORDS))
        return Vectors(words, self.encode_words(words))


def open_partner(name: Model | StrPath, lang: str) -> Partner:
    """Return what `with_` names for a graph of this language.

    It is a saved model or a vector file if there is one, or else a folder, or else a name on the Hugging Face Hub.

    Raises:
        KgembedError: If it cannot be had, or is a model that has no words of the language.
    """
    if not isinstance(name, Model) and str(name) not in store.saved_names() and not Path(name).is_file():
        is_path = (
            str(name).startswith((".", "~")) or Path(name).is_absolute() or plain_name(Path(name)).endswith(SUFFIXES)
        )
        if (is_path or not str(name)) and not (str(name) and Path(name).is_dir()):
            raise KgembedError(f"{option('with_')} names {str(name)!r}, which does not exist")
        return Encoder(SentenceEncoder.open(str(name)))
    model = store.load_model(name)
    if model.kind != WORD or not model.spaces:
        raise KgembedError(f"{option('with_')} needs vectors of words, which {model.name} does not have")
    # A vector file seldom states its language, so one that has a single language is taken to have the graph's.
    return WordVectors(model if len(model.langs) == 1 else model.in_language(lang))
