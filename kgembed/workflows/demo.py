"""The demo: the whole way from WordNet to neighbours, on the private server."""

from dataclasses import dataclass

from kgembed.db.connection import Row
from kgembed.evaluate import Score
from kgembed.evaluate.word_pairs.scoring import similarity
from kgembed.model import Model
from kgembed.store import load_model
from kgembed.workflows.database import connect

_WORDS = ("dog", "happy", "run", "coffee", "language")


@dataclass(frozen=True)
class Demo:
    model: Model
    neighbours: dict[str, list[Row]]
    score: Score
    browser: str
    login: str


def demo() -> Demo:
    """Whatever is loaded or trained already is used as it is, never replaced."""
    with connect(private=True) as db:
        db.ensure_wordnet()
        if any(model["name"] == "fuse" for model in db.models()):
            db.write(model := load_model("fuse"))
        else:
            model = db.train("fuse")
        known = [word for word in _WORDS if model.find(word) is not None]
        neighbours = {word: db.neighbours(word, model.name, 8) for word in known}
        (score,) = similarity(model, "simlex999")
        return Demo(model, neighbours, score, *db.browser())
