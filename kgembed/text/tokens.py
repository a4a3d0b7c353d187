"""The one tokeniser: it splits text in any script into whole words, in lower case and in Unicode's form NFC.

It uses `regex` because the `\\w` of Python's `re` lacks the combining marks, which are the vowels of Devanagari and
of many other scripts. Scripts that put no spaces between words, such as Chinese, must be segmented beforehand.
"""

import unicodedata

import regex

LINE_END = "\n"

_WORD = r"\w+(?:['-]\w+)*"
_WORDS = regex.compile(_WORD)
_WORDS_AND_LINE_ENDS = regex.compile(rf"{_WORD}|{LINE_END}")
_WORDS_AND_MARKS = regex.compile(r"[^\W_]+(?:['\N{RIGHT SINGLE QUOTATION MARK}-][^\W_]+)*|[^\w\s]")
_WORD_PARTS = regex.compile(r"[^\W_]+")
_TREEBANK_TOKENS = regex.compile(r"\w+(?=n't)|n't|'(?:s|re|ve|ll|d|m)\b|\w+|[^\w\s]")


def words(text: str) -> list[str]:
    """Return the words of a text without its punctuation. `well-known` and `don't` are one word each."""
    return _find(_WORDS, text)


def words_and_line_ends(text: str) -> list[str]:
    """Return what `words` does, with `LINE_END` wherever a line ends, so that one call can split many lines."""
    return _find(_WORDS_AND_LINE_ENDS, text)


def words_and_marks(text: str) -> list[str]:
    """Return the words of a text and its punctuation marks, which no phrase crosses. An underscore is a space."""
    return _find(_WORDS_AND_MARKS, text)


def spans_of_words_and_marks(text: str) -> list[tuple[int, int]]:
    """Return where each of `words_and_marks` begins and ends in a text that is in the form NFC."""
    return [match.span() for match in _WORDS_AND_MARKS.finditer(text)]


def word_parts(text: str) -> list[str]:
    """Return the words of a text as a search engine indexes them: `well-known` gives `well` and `known`."""
    return _find(_WORD_PARTS, text)


def treebank_tokens(text: str) -> list[str]:
    """Return the words and punctuation marks of a text. As in the Penn Treebank, `don't` gives `do` and `n't`."""
    return _find(_TREEBANK_TOKENS, text)


def is_word(token: str) -> bool:
    """Return whether a token holds letters or digits only, with their combining marks."""
    return _WORD_PARTS.fullmatch(token) is not None


def _find(pattern: regex.Pattern[str], text: str) -> list[str]:
    folded = unicodedata.normalize("NFC", text.lower()).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    found: list[str] = pattern.findall(folded)
    return found
