"""Lexical substitution: do ten of a word's neighbours include what people would put in its place?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from kgembed.corpora.english import english
from kgembed.errors import KgembedError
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
    """Out-of-ten scores on SemEval-2007's `test` set (the default), its `trial` set, or gold files of that form.

    `oot` and `mode` are for filtered neighbours, `_plain` for the ten nearest, and `_wordnet` for WordNet's synonyms.
    In place of a model, a `.oot` or `.out` file of answers is scored. `against` adds a paired test with another model.
    """
    sets = gold_sets(*data)
    if not isinstance(model, Model) and plain_name(Path(model)).endswith((".oot", ".out")):
        if against is not None:
            raise KgembedError("--against compares two models, not a file of answers")
        return [score for gold in sets for score in _answer_scores(Path(model), gold)]
    models, scores = load_models(model, against, lang), []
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
