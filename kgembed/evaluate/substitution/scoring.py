"""Lexical substitution: do ten of a word's neighbours include what people would put in its place?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from kgembed.corpora.english import english
from kgembed.errors import KgembedError, option
from kgembed.evaluate.outcomes import Outcome, load_models, report
from kgembed.evaluate.score import Score
from kgembed.evaluate.substitution.candidates import Target, filtered_substitutes, plain_substitutes
from kgembed.evaluate.substitution.sets import GUESSES, Gold, gold_sets, read_answers, spelling
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.support.files import StrPath, plain_name
from kgembed.text.words import normalise


def lexsub(
    model: Model | StrPath, *data: StrPath, lang: str | None = None, against: Model | StrPath | None = None
) -> list[Score]:
    """Score a model on SemEval-2007's lexical substitution task, with ten guesses for each word.

    Args:
        model: A model, the name or path of a saved one, or a vector file. A `.oot` or `.out` file of another
            system's answers is scored as it is.
        *data: `test` (the default), `trial`, or gold files of the same form.
        lang: The language to score, in a model of several.
        against: Another model. A paired test of each score's difference is added.

    Returns:
        For each set, the official recall of people's substitutes (`oot`) and of their favourite (`mode`). These are
        for filtered neighbours; the suffix `_plain` is for the ten nearest, and `_wordnet` for WordNet's synonyms.

    Raises:
        KgembedError: If a gold file or a file of answers cannot be found or read.
    """
    sets = gold_sets(*data)
    if not isinstance(model, Model) and plain_name(Path(model)).endswith((".oot", ".out")):
        if against is not None:
            raise KgembedError(f"{option('against')} compares two models, not a file of answers")
        return [score for gold in sets for score in _answer_scores(Path(model), gold)]
    models = load_models(model, against, lang)
    scores = []
    for gold in sets:
        targets = sorted({(item.word, item.pos) for item in gold.items.values()})
        scores += report(*(list(_model_outcomes(each, gold, targets)) for each in models))
        if models[0].langs[0] == "en":
            synonyms = (english().synonyms(normalise(word), pos) for word, pos in targets)
            scores += report(list(_outcomes(gold, _by_item(gold, targets, synonyms), "_wordnet")))
    return scores


def _answer_scores(path: Path, gold: Gold) -> list[Score]:
    answers = read_answers(path)
    if not answers.keys() & gold.items.keys():
        raise KgembedError(f"{path} answers no item of {gold.name}; name its own set, such as trial, after it")
    return report(list(_outcomes(gold, answers)))


def _model_outcomes(model: Model, gold: Gold, targets: Sequence[Target]) -> Iterator[Outcome]:
    yield from _outcomes(gold, _by_item(gold, targets, filtered_substitutes(model, targets)))
    yield from _outcomes(gold, _by_item(gold, targets, plain_substitutes(model, targets)), "_plain")


def _by_item(gold: Gold, targets: Sequence[Target], lists: Iterable[list[str]]) -> dict[str, list[str]]:
    """Each item's guesses. The scorer would pay twice for two spellings of one word, so only the first is kept."""
    guesses = {}
    for target, words in zip(targets, lists, strict=True):
        guesses[target] = list(dict.fromkeys(map(spelling, words)))[:GUESSES]
    return {identifier: guesses[item.word, item.pos] for identifier, item in gold.items.items()}


def _outcomes(gold: Gold, answers: Mapping[str, list[str]], suffix: str = "") -> Iterator[Outcome]:
    """Over all items, answered or not: the official recall. A word's sentences go together in the interval."""
    # For each metric and word: the credit earned, the number of items, and the number answered.
    totals: dict[str, dict[str, Array]] = {metric: defaultdict(lambda: np.zeros(3)) for metric in ("oot", "mode")}
    for identifier, item in gold.items.items():
        guesses = answers.get(identifier, [])
        credit, has_mode = item.credit(guesses)
        totals["oot"][item.word] += (credit, 1, bool(guesses))
        if item.mode:
            totals["mode"][item.word] += (has_mode, 1, bool(guesses))
    for metric, by_word in totals.items():
        values = np.array(list(by_word.values())).reshape(-1, 3)
        _, items, answered = values.sum(axis=0).tolist()
        coverage = answered / max(items, 1)
        yield Outcome.of(gold.name, metric + suffix, list(by_word), values[:, :2], coverage, _ratio, items=int(items))


def _ratio(values: Array) -> Array:
    return np.asarray(values[..., 0].sum(axis=-1) / values[..., 1].sum(axis=-1))
