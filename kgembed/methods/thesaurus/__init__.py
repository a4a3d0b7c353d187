"""Thesauri from text, after Claveau and Kijak (2016): words are near if their contexts are alike."""

import re
import time
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from kgembed.corpora.corpus import Corpus, corpus_checksum, read_corpus
from kgembed.corpora.english import english
from kgembed.errors import KgembedError
from kgembed.methods import thesaurus
from kgembed.methods.resources import thread_limit
from kgembed.methods.settings import build_settings
from kgembed.methods.thesaurus.contexts import Entries
from kgembed.methods.thesaurus.dense import dense_thesaurus
from kgembed.methods.thesaurus.settings import DENSE, Settings
from kgembed.methods.thesaurus.sparse import sparse_thesaurus
from kgembed.model import Model
from kgembed.support.files import StrPath, plain_name
from kgembed.support.progress import progress
from kgembed.support.provenance import Selection, SourceRecord, checksum_of
from kgembed.text.words import language_tag

__all__ = ["Settings", "ThesaurusJob", "train_thesaurus"]


def train_thesaurus(corpus: StrPath, **options: Any) -> Model:
    """Build a thesaurus from a file or a folder. It needs no database, and saves nothing.

    The options are `name`, `lang`, `threads` and the fields of `Settings`.
    """
    return ThesaurusJob.of(corpus, **options).run()


@dataclass(frozen=True)
class ThesaurusJob:
    """A thesaurus that has been asked for. Its name and fingerprint are known before any training."""

    corpus: Path
    lang: str
    settings: Settings
    name: str
    threads: int | None

    @classmethod
    def of(
        cls,
        corpus: StrPath,
        *,
        name: str | None = None,
        lang: str | None = None,
        threads: int | None = None,
        **options: Any,
    ) -> Self:
        settings = Settings(**asdict(build_settings(thesaurus, None, options)))
        if threads is not None and threads < 1:
            raise KgembedError("--threads must be at least 1")
        path = Path(corpus)
        if not path.exists():
            raise KgembedError(f"the corpus {path} does not exist")
        stem = Path(plain_name(path.resolve())).stem
        name = name or re.sub(r"\W", "_", f"{settings.weighting}_{stem}")[:100]
        return cls(path, language_tag(lang or "en"), settings, name, threads)

    @cached_property
    def source(self) -> SourceRecord:
        return SourceRecord(self.corpus.resolve().name, "corpus", corpus_checksum(self.corpus))

    @property
    def fingerprint(self) -> str:
        return checksum_of(["thesaurus", asdict(self.settings), self.source.checksum, self.lang])

    def run(self) -> Model:
        started = time.perf_counter()
        with progress(f"Reading {self.source.name}"):
            corpus = read_corpus(self.corpus, self.lang)
        self._check(corpus)
        entries = Entries.of(corpus, self.settings)
        with thread_limit(self.threads), progress(f"Building {self.settings.weighting}, {len(entries.keys):,} entries"):
            if self.settings.weighting in DENSE:
                model = dense_thesaurus(corpus, entries, self.settings)
            else:
                model = sparse_thesaurus(corpus, entries, self.settings)
        frequency = dict(zip(entries.keys, np.bincount(entries.rows).tolist(), strict=True))
        return replace(
            model,
            parameters=model.parameters | {"frequency": np.array([frequency[key] for key in model.keys])},
            lexicon=english().lexicon(model.keys) if self.lang == "en" else None,
            name=self.name,
            method="thesaurus",
            settings=asdict(self.settings),
            sources=(self.source,),
            selection=Selection(langs=(self.lang,)),
            fingerprint=self.fingerprint,
            seconds=time.perf_counter() - started,
        )

    def _check(self, corpus: Corpus) -> None:
        if self.settings.weighting == "synt" and corpus.parse is None:
            raise KgembedError(f"synt needs a parsed corpus, and {self.corpus} is plain text; give a CoNLL-U file")
        if self.settings.entries == "nouns" and not corpus.is_noun.any():
            raise KgembedError(f"no word of {self.corpus} is known to be a noun; pass --entries all")
