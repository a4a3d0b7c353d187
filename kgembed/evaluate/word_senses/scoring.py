"""Senses: F1 of the sense chosen for each marked word, beside that of always choosing the first sense."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np

from kgembed.errors import KgembedError
from kgembed.evaluate.outcomes import Outcome, load_models, report
from kgembed.evaluate.score import Score
from kgembed.evaluate.word_senses.sets import Document, TaggedText, read_tagged_text
from kgembed.labels import SYNSET
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.semantics.disambiguation import Occurrence
from kgembed.support.files import StrPath
from kgembed.support.progress import note
from kgembed.text.words import PARTS_OF_SPEECH


def senses(
    model: Model | StrPath, *data: StrPath, against: Model | StrPath | None = None, lang: str | None = None
) -> list[Score]:
    """Score the senses that a model chooses, given each word's lemma and part of speech (Raganato et al. 2017).

    A choice is right if it is among the gold senses. Precision is over the words that got a sense, recall is over
    all, and F1 is their harmonic mean.

    Args:
        model: A fuse model of a wordnet, or its name.
        *data: Files such as `ALL.data.xml`, each with its gold keys beside it in `ALL.gold.key.txt`.
        against: Another model, to add a paired test of whether the two differ.
        lang: The language of the text, for a model that has several.

    Returns:
        For each file, `f1` and the baseline `f1_first_sense`. Where ids such as `senseval2.d000.s000.t000` show that a
            file joins several sets, the same follows for each of those.

    Raises:
        KgembedError: If a file is malformed, the model has no senses, or its wordnet has none of the gold senses.
    """
    if not data:
        raise KgembedError("name a file of sense-tagged text, such as ALL.data.xml")
    texts = [read_tagged_text(Path(path)) for path in data]
    models = load_models(model, against, lang)
    outcomes = [[outcome for text in texts for outcome in _outcomes(each, text)] for each in models]
    return [score for score in report(*outcomes) if score.metric != "f1_first_sense_difference"]


def occurrences_in(model: Model, document: Document) -> tuple[list[str], list[Occurrence], list[str]]:
    """Return a document's tokens, the occurrences of its content words, and the id of each of those or else ""."""
    vocabulary = model.texts().embedder.vocabulary
    tokens: list[str] = []
    occurrences, ids = [], []
    for number, sentence in enumerate(document):
        for token in sentence:
            is_wanted = token.id or (token.pos and token.lemma and vocabulary.is_content(token.lemma))
            if is_wanted and (row := model.find(token.lemma)) is not None:
                pos = PARTS_OF_SPEECH.index(token.pos) if token.pos else -1
                occurrences.append(Occurrence(row, pos, len(tokens), len(tokens) + 1, number))
                ids.append(token.id)
            tokens.append(token.text)
    return tokens, occurrences, ids


def _outcomes(model: Model, text: TaggedText) -> Iterator[Outcome]:
    chosen, first = _answers(model, text)
    gold = {id_: set(map(model.find_synset, keys)) - {None} for id_, keys in text.gold.items()}
    if lost := sum(not synsets for synsets in gold.values()):
        problem = f"{model.name} lacks the gold senses of {lost:,} of the {len(gold):,} words in {text.name}"
        if lost == len(gold):
            raise KgembedError(f"{problem}; train it on the wordnet that the keys are from")
        note(problem)

    parts: dict[str, list[str]] = {}
    for id_ in gold:
        parts.setdefault(id_.partition(".")[0] if id_.count(".") == 3 else "", []).append(id_)
    for name, ids in [(text.name, list(gold)), *(parts.items() if len(parts) > 1 and "" not in parts else ())]:
        for metric, answers in (("f1", chosen), ("f1_first_sense", first)):
            values = np.array([(answers.get(id_) in gold[id_], id_ in answers) for id_ in ids], float)
            yield Outcome.of(name, metric, ids, values, float(values[:, 1].mean()), _f1, instances=len(ids))


def _answers(model: Model, text: TaggedText) -> tuple[dict[str, str], dict[str, str]]:
    """The model's synset for each id, and that of the word's first sense."""
    wordnet = model.wordnet()
    inventory, names = wordnet.inventory, model.spaces[SYNSET].keys
    chosen, first = {}, {}
    for document in text.documents:
        tokens, occurrences, ids = occurrences_in(model, document)
        ends = accumulate(len(token) + 1 for token in tokens)
        spans = [(end - 1 - len(token), end - 1) for token, end in zip(tokens, ends, strict=True)]
        for choice in wordnet.choose(" ".join(tokens), spans, occurrences):
            occurrence, id_ = occurrences[choice.position], ids[choice.position]
            _, in_order = inventory.senses_of(np.array([occurrence.row]), np.array([occurrence.pos]))
            chosen[id_], first[id_] = names[inventory.synset[choice.sense]], names[inventory.synset[in_order[0]]]
    return chosen, first


def _f1(values: Array) -> Array:
    """From rows of whether a word's answer is right, and whether it got one."""
    right, answered = values[..., 0].sum(axis=-1), values[..., 1].sum(axis=-1)
    return np.asarray(2 * right / (answered + values.shape[-2]))
