"""Lexicon: how many of a word's neighbours a reference thesaurus lists (Claveau and Kijak 2016, section 3)."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from kgembed.evaluate.common.breakdowns import Breakdown
from kgembed.evaluate.common.neighbours import neighbour_rows
from kgembed.evaluate.common.ranking import ranking_measures
from kgembed.evaluate.outcomes import Outcome, load_models, report
from kgembed.evaluate.reference_lexicons.references import Reference, read_references, single_words, within
from kgembed.evaluate.score import Score
from kgembed.model import Model
from kgembed.numerics.arrays import Ints
from kgembed.support.files import StrPath
from kgembed.support.progress import note, progress
from kgembed.text.words import normalise
from kgembed.word_lists import Words, read_words

CUTOFFS = (1, 5, 10, 50, 100)
DEPTH = 100


def lexicon(
    model: Model | StrPath,
    *data: StrPath,
    pos: str | None = None,
    vocab: Words | None = None,
    lang: str | None = None,
    against: Model | StrPath | None = None,
    by: str | None = None,
    corpus: StrPath | None = None,
) -> list[Score]:
    """Score a model by how many of each word's 100 nearest a reference thesaurus lists.

    Args:
        model: A model, the name or path of a saved one, or a vector file.
        *data: `wordnet`, `moby`, `wordnet+moby` (by default all three), or files of your own lists.
        pos: The parts of speech that take part, such as `n,v` or `all`. By default they are nouns, and for your own
            lists all words.
        vocab: The only words that take part, or a file of them.
        lang: The language to score, in a model of several.
        against: Another model. Both are narrowed to their shared words, and a paired test of each score is added.
        by: `frequency` or `polysemy`, to add a breakdown of `map`.
        corpus: The text to count frequencies in.

    Returns:
        For each reference, `map`, `rprec` and `p@k`. The detail `circular` says whether the model was trained on it.

    Raises:
        KgembedError: If a reference cannot be found or read, or is not in the model's language.
    """
    breakdown, models = Breakdown.of(by, corpus), load_models(model, against, lang)
    references = read_references(data or ("wordnet", "moby", "wordnet+moby"), pos, models[0])
    shared = set.intersection(*({*each.keys} for each in models))
    if vocab is not None:
        shared &= set(map(normalise, read_words(vocab)))
    outcomes: list[list[Outcome]] = [[] for _ in models]
    for letters in dict.fromkeys(reference.pos for reference in references):
        words = sorted(shared & single_words(letters) if letters else shared)
        for each, found in zip(models, outcomes, strict=True):
            found += _outcomes(each, words, [reference for reference in references if reference.pos == letters])
    maps = [outcome for outcome in outcomes[0] if outcome.score.metric == "map"]
    return report(*outcomes) + (breakdown.scores(models[0], maps) if breakdown else [])


def _outcomes(model: Model, words: list[str], references: list[Reference]) -> list[Outcome]:
    """One search among `words` serves all the references."""
    row_of, known = model.key_to_index, set(words)
    usable = [within(reference.lists, known) for reference in references]
    asked = {entry: place for place, entry in enumerate(sorted(set().union(*usable)))}
    with progress(f"Finding the neighbours of {len(asked):,} words among {len(words):,}"):
        neighbours, _ = neighbour_rows(model, _rows(row_of, asked), DEPTH, _rows(row_of, words))
    outcomes = []
    for reference, lists in zip(references, usable, strict=True):
        entries = sorted(lists)
        hits, listed = np.zeros((len(entries), DEPTH), bool), np.zeros(len(row_of) + 1, bool)
        for place, entry in enumerate(entries):
            rows = _rows(row_of, lists[entry])
            listed[rows] = True
            hits[place] = listed[neighbours[asked[entry]]]
            listed[rows] = False
        sizes = np.array([len(lists[entry]) for entry in entries], np.int64)
        coverage = len(entries) / max(1, len(reference.lists))
        details = {"entries": len(entries), "circular": reference.is_source_of(model)}
        if details["circular"]:
            note(f"{model.name} was trained on what {reference.name} lists, so that score is circular")
        for metric, values in ranking_measures(hits, sizes, CUTOFFS).items():
            outcome = Outcome.of(reference.name, metric, entries, values, coverage, None, **details)
            outcomes.append(replace(outcome, words=[(entry,) for entry in entries]) if metric == "map" else outcome)
    return outcomes


def _rows(row_of: Mapping[str, int], words: Iterable[str]) -> Ints:
    return np.fromiter(map(row_of.__getitem__, words), np.int64)
