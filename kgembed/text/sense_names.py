"""The usual ways to spell a sense of a wordnet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kgembed.text.words import normalise

_NUMBERED = re.compile(r"(?P<word>.+)(?P<mark>[.#])(?P<pos>[a-z])(?P=mark)(?P<number>\d{1,4})(?:\.[^.\d][^.]*)?")
_SENSE_KEY = re.compile(r"(?P<word>.+)%[1-5]:\d\d:\d\d:[^:]*:\d*")
_ID = re.compile(r"(?:wn:)?(?P<prefix>[\w.-]+-)?(?P<offset>\d{8})-?(?P<pos>[nvasr])")
_IMAGENET_ID = re.compile(r"(?P<prefix>)(?P<pos>[nvasr])(?P<offset>\d{8})")
_AS_NLTK_PRINTS = re.compile(r"(?:synset|lemma)\(['\"](.+)['\"]\)")


@dataclass(frozen=True)
class SenseName:
    """A sense as it was asked for: by a word and its number, by a sense key, or by its synset's id.

    Attributes:
        name: The synset's name, if the spelling is one. Many such spellings are not, as `car.n.01` is but `auto.n.01`
            is not.
        word: The word, where the spelling has one.
        pos: The letter of a numbered sense's part of speech.
        number: Its number.
        aliases: The sense keys or ids that it may be stored under.
    """

    name: str = ""
    word: str = ""
    pos: str = ""
    number: int = 0
    aliases: tuple[str, ...] = ()

    def among(self, senses: Sequence[tuple[str, str, int]]) -> str | None:
        """Return the synset of a numbered sense, given the synset, letter and number of each sense of its word.

        As in NLTK, `a` counts all adjectives and `s` the satellites alone.
        """
        letters = "as" if self.pos == "a" else self.pos
        ranked = sorted({(number, synset) for synset, pos, number in senses if pos and pos in letters})
        if self.pos != "s" and len({number for number, _ in ranked}) == len(ranked):
            return next((synset for number, synset in ranked if number == self.number), None)
        return ranked[self.number - 1][1] if 1 <= self.number <= len(ranked) else None


def sense_name(text: str) -> SenseName | None:
    """Return what a spelling of a sense says, or None if the text is not one.

    The spellings are `bank.n.02`, `bank.n.2`, `bank#n#2`, `bank.n.02.bank`, `Synset('bank.n.02')`, the sense key
    `bank%1:14:00::`, and the ids `08420278-n`, `08420278n`, `n08420278`, `wn:08420278n` and `oewn-08437235-n`.
    """
    text = text.strip().lower().replace(" ", "_")
    if printed := _AS_NLTK_PRINTS.fullmatch(text):
        text = printed[1]
    if match := _NUMBERED.fullmatch(text):
        word, pos, number = match["word"], match["pos"], int(match["number"])
        return SenseName(f"{word}.{pos}.{number:02d}", normalise(word), pos, number)
    if match := _SENSE_KEY.fullmatch(text):
        # Some tools mark a satellite as a plain adjective.
        return SenseName(word=normalise(match["word"]), aliases=(text, text.replace("%3:", "%5:")))
    if match := _ID.fullmatch(text) or _IMAGENET_ID.fullmatch(text):
        letters = "as" if match["pos"] in "as" else match["pos"]
        return SenseName(aliases=tuple(f"{match['prefix'] or ''}{match['offset']}-{letter}" for letter in letters))
    return None
