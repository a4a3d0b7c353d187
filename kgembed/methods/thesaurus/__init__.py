"""Thesauri from text, after Claveau and Kijak (2016): words are near if their contexts are alike."""

import re
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np

from kgembed.corpora.corpus import Corpus, corpus_checksum, read_corpus
from kgembed.corpora.english import english
from kgembed.errors import KgembedError, option
from kgembed.methods import Job, thesaurus
from kgembed.methods.settings import build_settings
from kgembed.methods.thesaurus.contexts import Entries
from kgembed.methods.thesaurus.dense import dense_thesaurus
from kgembed.methods.thesaurus.settings import DENSE, Settings, ThesaurusOptions
from kgembed.methods.thesaurus.sparse import sparse_thesaurus
from kgembed.model import Model
from kgembed.support.files import StrPath, plain_name
from kgembed.support.progress import progress
from kgembed.support.provenance import Selection, SourceRecord, checksum_of
from kgembed.text.words import language_tag

__all__ = ["Settings", "ThesaurusOptions", "thesaurus_job", "train_thesaurus"]


def train_thesaurus(corpus: StrPath, **options: Unpack[ThesaurusOptions]) -> Model:
    """Build a thesaurus from running text. This needs no database, and saves nothing.

    Args:
        corpus: A file, a folder or an archive, of plain or parsed text.
        **options: The model's `name`, the corpus' `lang` (by default `en`), the number of `threads`, and the fields
            of `Settings`, such as `weighting` and `min_count`.

    Returns:
        A model with neighbour lists for a sparse weighting, and with vectors for a dense one.

    Raises:
        KgembedError: If an option is wrong, the corpus cannot be read, or it has too little text.
    """
    return thesaurus_job(corpus, **options).run()


def thesaurus_job(corpus: StrPath, **options: Unpack[ThesaurusOptions]) -> Job:
    """Return the job that `train_thesaurus` runs for the same arguments.

    Raises:
        KgembedError: If an option is wrong, or the corpus does not exist.
    """
    name, threads = options.pop("name", None), options.pop("threads", None)
    lang = language_tag(options.pop("lang", None) or "en")
    settings = Settings(**asdict(build_settings(thesaurus, None, options)))
    path = Path(corpus)
    if not path.exists():
        raise KgembedError(f"the corpus {path} does not exist")
    source = SourceRecord(path.resolve().name, "corpus", corpus_checksum(path))
    stem = Path(plain_name(path.resolve())).stem
    return Job(
        name=name or re.sub(r"\W", "_", f"{settings.weighting}_{stem}")[:100],
        method="thesaurus",
        settings=settings,
        fingerprint=checksum_of(["thesaurus", asdict(settings), source.checksum, lang]),
        build=partial(_build, path, source, lang, settings),
        threads=threads,
    )


def _build(path: Path, source: SourceRecord, lang: str, settings: Settings) -> Model:
    with progress(f"Reading {source.name}"):
        corpus = read_corpus(path, lang)
    _check_corpus(corpus, path, settings)
    entries = Entries.of(corpus, settings)
    build = dense_thesaurus if settings.weighting in DENSE else sparse_thesaurus
    with progress(f"Building {settings.weighting}, {len(entries.keys):,} entries"):
        model = build(corpus, entries, settings)
    frequency = dict(zip(entries.keys, np.bincount(entries.rows).tolist(), strict=True))
    return replace(
        model,
        parameters={"frequency": np.array([frequency[key] for key in model.keys])},
        lexicon=english().lexicon(model.keys) if lang == "en" else None,
        sources=(source,),
        selection=Selection(langs=(lang,)),
    )


def _check_corpus(corpus: Corpus, path: Path, settings: Settings) -> None:
    if settings.weighting == "synt" and corpus.parse is None:
        raise KgembedError(f"synt needs a parsed corpus, and {path} is plain text; give a CoNLL-U file")
    if settings.entries == "nouns" and not corpus.is_noun.any():
        raise KgembedError(f"no word of {path} is known to be a noun; pass {option('entries', 'all')}")
