"""Scores for a model, given as a `Model`, a saved model's name or a vector file. None needs the database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgembed.evaluate.score import Score

if TYPE_CHECKING:
    from kgembed.evaluate.link_prediction import links
    from kgembed.evaluate.query_expansion import retrieval
    from kgembed.evaluate.reference_lexicons import lexicon
    from kgembed.evaluate.sentence_tasks import glue
    from kgembed.evaluate.substitution import lexsub
    from kgembed.evaluate.word_pairs import similarity

__all__ = ["Score", "glue", "lexicon", "lexsub", "links", "retrieval", "similarity"]

# Imported on first use, so that an evaluation loads only the libraries that it needs.
_MODULES = {
    "glue": "sentence_tasks",
    "lexicon": "reference_lexicons",
    "lexsub": "substitution",
    "links": "link_prediction",
    "retrieval": "query_expansion",
    "similarity": "word_pairs",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
