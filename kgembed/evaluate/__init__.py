"""Scores for a model, given as a `Model`, a saved model's name or a vector file. None needs the database."""

from kgembed.evaluate.score import Score
from kgembed.evaluate.word_pairs import similarity

__all__ = ["Score", "similarity"]
