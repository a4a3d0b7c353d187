"""Scores for a model, given as a `Model`, a saved model's name or a vector file. None needs the database."""

from typing import TYPE_CHECKING

from kgembed.evaluate.score import Score
from kgembed.support.lazy import on_first_use

if TYPE_CHECKING:
    from kgembed.evaluate.link_prediction.scoring import links
    from kgembed.evaluate.node_classification.scoring import nodes
    from kgembed.evaluate.query_expansion.scoring import retrieval
    from kgembed.evaluate.reference_lexicons.scoring import lexicon
    from kgembed.evaluate.reverse_dictionary.scoring import descriptions
    from kgembed.evaluate.sentence_tasks.scoring import glue
    from kgembed.evaluate.substitution.scoring import lexsub
    from kgembed.evaluate.word_pairs.scoring import similarity
    from kgembed.evaluate.word_senses.scoring import senses

__all__ = [
    "TASKS",
    "Score",
    "descriptions",
    "glue",
    "lexicon",
    "lexsub",
    "links",
    "nodes",
    "retrieval",
    "senses",
    "similarity",
]

# The module of each evaluation.
TASKS = {
    "descriptions": "reverse_dictionary.scoring",
    "glue": "sentence_tasks.scoring",
    "lexicon": "reference_lexicons.scoring",
    "lexsub": "substitution.scoring",
    "links": "link_prediction.scoring",
    "nodes": "node_classification.scoring",
    "retrieval": "query_expansion.scoring",
    "senses": "word_senses.scoring",
    "similarity": "word_pairs.scoring",
}
__getattr__ = on_first_use(__name__, TASKS)
