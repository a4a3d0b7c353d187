"""The demo: the whole way from WordNet to neighbours, on the private server."""

from dataclasses import dataclass

from kgembed.db.connection import Row
from kgembed.errors import KgembedError
from kgembed.evaluate import Score
from kgembed.evaluate.word_pairs.scoring import similarity
from kgembed.model import Model
from kgembed.store import load_model
from kgembed.support.progress import note
from kgembed.workflows.database import unopened_database

_WORDS = ("dog", "happy", "run", "coffee", "language")


@dataclass(frozen=True)
class Demo:
    """What the demo has to show.

    Attributes:
        model: The model `fuse`.
        neighbours: The nearest words to a few common ones.
        score: The model's score on SimLex-999, or None if that set could not be had.
        browser: The address of Neo4j Browser.
        login: How to log in there.
    """

    model: Model
    neighbours: dict[str, list[Row]]
    score: Score | None
    browser: str
    login: str


def demo() -> Demo:
    """Load WordNet, train fuse and write it back, and return what there is to show.

    Whatever is loaded or trained already is used as it is, and never replaced.

    Raises:
        KgembedError: If Neo4j or WordNet cannot be downloaded, or the server does not start.
    """
    with unopened_database(private=True) as db:
        db.ensure_wordnet()
        if any(model["name"] == "fuse" for model in db.models(check=False)):
            db.write(model := load_model("fuse"))
        else:
            model = db.train("fuse")
        known = [word for word in _WORDS if model.find(word) is not None]
        neighbours = {word: db.neighbours(word, model.name, 8) for word in known}
        return Demo(model, neighbours, _simlex_score(model), *db.browser())


def _simlex_score(model: Model) -> Score | None:
    try:
        return similarity(model, "simlex999")[0]
    except KgembedError as error:
        note(f"No SimLex-999 score: {error}")
        return None
