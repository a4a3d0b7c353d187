"""Scores for a model, given as a `Model`, a saved model's name or a vector file. None needs the database."""

from typing import TYPE_CHECKING

from kgembed.evaluate.score import Score
from kgembed.lazy import on_first_use

if TYPE_CHECKING:
    from kgembed.evaluate.link_prediction import links
    from kgembed.evaluate.query_expansion import retrieval
    from kgembed.evaluate.reference_lexicons import lexicon
    from kgembed.evaluate.sentence_tasks import glue
    from kgembed.evaluate.substitution import lexsub
    from kgembed.evaluate.word_pairs import similarity

__all__ = ["TASKS", "Score", "glue", "lexicon", "lexsub", "links", "retrieval", "similarity"]

# The module of each evaluation.
TASKS = {
    "glue": "sentence_tasks",
    "lexicon": "reference_lexicons",
    "lexsub": "substitution",
    "links": "link_prediction",
    "retrieval": "query_expansion",
    "similarity": "word_pairs",
}
__getattr__ = on_first_use(__name__, TASKS)
