"""The columns of a table of word pairs."""

import re
from dataclasses import replace

from kgembed.tables.schema import Column, Doubt, Role, Schema, counts_rows, holds_numbers


def without_pos_suffixes(words: list[str]) -> list[str]:
    """Return `dog` for `dog-n`, as in MEN's lemma form, if every word ends in a part of speech."""
    if all(re.search(r".-[nvjar]$", word) for word in words):
        return [word[:-2] for word in words]
    return words


def _by_position(columns: list[Column]) -> list[str]:
    roles = ["-"] * len(columns)
    has_index = len(columns) > 3 and counts_rows(columns[0]) and not holds_numbers(columns[2])
    start = 1 if has_index else 0
    numeric = [column for column in range(start + 2, len(columns)) if holds_numbers(columns[column])]
    if not numeric:
        raise Doubt("it needs two words and a rating on each line")
    roles[start : start + 2] = ["word1", "word2"]
    roles[numeric[0]] = "score"
    if len(numeric) > 1:
        raise Doubt("several columns could be the score", roles)
    if holds_numbers(columns[start]) != holds_numbers(columns[start + 1]):
        raise Doubt("the first two columns are not both words", ["-", "word1", "word2", "score"])
    return roles


_WORD_ROLES = (
    Role("word1", ("word1 w1 worda term1 firstword",), required=True),
    Role("word2", ("word2 w2 wordb term2 secondword",), required=True),
)
_SCORE_HEADINGS = (
    "simlex999 simlex score similarity sim rating relatedness humanmean mean avg average gold"
    " avgscore meanscore avgrating meanrating simscore similarityscore humanscore"
)
RATED_PAIRS = Schema(
    (*_WORD_ROLES, Role("score", (_SCORE_HEADINGS,), required=True, numeric=True)),
    _by_position,
    ends=("word1", "word2"),
)
# For a reader that wants the words alone, and so does not mind which column is the score.
WORD_PAIRS = replace(
    RATED_PAIRS, roles=(*_WORD_ROLES, Role("score", (), numeric=True)), python_call="kgembed.word_lists.read_words"
)
