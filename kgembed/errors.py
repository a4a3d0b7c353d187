"""Errors that a user can act on."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class KgembedError(Exception):
    """A problem whose message, one line long, names the cause and the way out."""


class UnknownWordError(KgembedError, KeyError):
    """A word that a model does not have. `suggestions` holds the closest spellings that it does."""

    def __init__(self, word: str, known: Iterable[str], where: str = "the model") -> None:
        self.suggestions = get_close_matches(word.lower(), list(known), n=5, cutoff=0.7)
        hint = f"; did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        super().__init__(f"{word!r} is not in {where}{hint}")

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would add quotes


def check_choice(what: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise KgembedError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")
