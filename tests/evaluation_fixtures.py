"""Made-up models and text for the evaluations and the thesauri."""

import numpy as np

from kgembed import Model, Vectors
from kgembed.model import NeighbourLists

# Nouns of the made-up wordnet, in pairs that share their contexts.
TWINS = [("dog", "cat"), ("goose", "puppy"), ("food", "happiness"), ("person", "entity"), ("animal", "beast")]


def on_circle(angles, **fields):
    """A model in which two words' cosine is that of the angle between them, in degrees."""
    radians = np.radians(list(angles.values()))
    return Model({"word": Vectors(list(angles), np.column_stack([np.cos(radians), np.sin(radians)]))}, **fields)


def listing(neighbours):
    """A sparse thesaurus with these lists, scored 1/2, 1/3 and so on."""
    keys = list(dict.fromkeys([*neighbours, *(word for words in neighbours.values() for word in words)]))
    rows = np.full((len(keys), max(map(len, neighbours.values()))), -1, np.int32)
    for row, words in enumerate(neighbours.values()):
        rows[row, : len(words)] = [keys.index(word) for word in words]
    scores = ((rows >= 0) / np.arange(2, rows.shape[1] + 2)).astype(np.float32)
    return Model(neighbour_lists=NeighbourLists(keys, rows, scores), name="lists")


def by_metric(scores, dataset=None):
    return {score.metric: score for score in scores if dataset in (None, score.dataset)}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path


def twin_sentences():
    random = np.random.default_rng(0)
    for _ in range(2000):
        pair = random.integers(len(TWINS))
        before, after = (f"{side}{pair}x{random.integers(4)}" for side in "ab")
        yield "the", before, TWINS[pair][random.integers(2)], after


def twin_text(folder):
    return write(folder / "made-up.txt", "\n".join(" ".join(words) + "." for words in twin_sentences()))
