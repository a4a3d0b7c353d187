"""Errors that a user can act on."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_LISTED = 20
_at_command_line = False


class KgembedError(Exception):
    """A problem whose message, one line long, names the cause and the way out."""


class UnknownWordError(KgembedError, KeyError):
    """A word that a model does not have. `suggestions` holds the closest spellings that it does."""

    def __init__(self, word: str, known: Iterable[str], where: str = "the model") -> None:
        spellings = {key.lower(): key for key in known}
        self.suggestions = [spellings[key] for key in get_close_matches(word.lower(), spellings, n=5, cutoff=0.7)]
        hint = f"; did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        super().__init__(f"{word!r} is not in {where}{hint}")

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would add quotes


def speak_to_command_line() -> None:
    """Make messages name options and commands as they are typed in a shell, for the rest of this process."""
    global _at_command_line
    _at_command_line = True


def for_caller(command_line: str, python: str) -> str:
    """Return whichever wording of a way out the caller can use."""
    return command_line if _at_command_line else python


def option(name: str, value: object = None) -> str:
    """Return an option as the caller would write it: `--vocab-size 500` in a shell, `vocab_size=500` in Python.

    A value of True or False makes a switch, such as `--replace` or `--no-write`. Without one, only the name is given.
    """
    flag = name.removesuffix("_").replace("_", "-")  # `with` is a keyword in Python
    if value is None:
        return for_caller(f"--{flag}", f"`{name}`")
    if isinstance(value, bool):
        return for_caller(f"--{flag}" if value else f"--no-{flag}", f"{name}={value}")
    return for_caller(f"--{flag} {value}", f"{name}={value!r}")


def check_choice(what: str, value: str, choices: Sequence[str]) -> None:
    """Raise `KgembedError` unless the value, which the message calls `what`, is one of the choices."""
    if value not in choices:
        raise KgembedError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")


def suggestions(typed: str, known: Iterable[str]) -> str:
    """Return the end of a message about a misspelt name: the nearest known ones in any case, or else the first few."""
    names = sorted(set(known))
    close = get_close_matches(typed.lower(), {name.lower() for name in names}, n=3)
    if close:
        return f"did you mean {' or '.join(name for near in close for name in names if name.lower() == near)}?"
    return f"there are: {', '.join(names[:_LISTED]) or 'none'}{', ...' if len(names) > _LISTED else ''}"
