"""What a word that a vocabulary lacks is made of: a derivation, a misspelling or a compound of words that it has."""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase

from kgembed.text.base_forms import words_to_check
from kgembed.text.families import Families
from kgembed.text.lemmatiser import is_listed
from kgembed.text.typos import Typos
from kgembed.text.vocabulary import Vocabulary

type Parts = dict[str, float]
"""Words of the vocabulary, each with its share in the meaning of another word."""

# Shorter words are too near to many others for a guess to mean anything, and longer ones are not words.
_SHORTEST, _LONGEST = 4, 40
_SHORTEST_STEM = 3
_SHORTEST_FOR_ANY_EDIT = 5
_SHORTEST_FOR_TWO_SLIPS = 7
_SHORTEST_RARE_PART = 5
_FIRST_PART_SHARE = 0.45  # a compound names a kind of its last part

# English endings, each with what it may have replaced. Longer ones come first.
_SUFFIXES = """
    ational:ate ability:able,,e ibility:ible isation:ise,ize,,e ization:ize,,e,y fication:fy ically:ic,ical,y
    iness:y ation:ate,,e istic:ist,ism,,e ingly:,e ility:le ship: hood: ness: ment: less: like: wise: able:,e,ate
    ible:,e ance:ant,,e ence:ent,,e ical:ic,y,,e ally:al, ancy:ant ency:ent iest:y ful: ism:ist,,e,y ist:ism,,e,y
    ity:,e ive:ion,e, ize:,e,y ise:ize,,e,y ify:,e,y ion:e, ous:,e,y ish:,e ily:y ing:,e ier:y ied:y ies:y est:,e
    ant:,e,ate ent:,e ary:,e ory:ion,e, dom: ery:,e ian:ia,y, ly:,le al:,e er:,e or:,e ic:y,,e,ia ed:,e ee:,e ie:
    es: y:,e s:
"""
_ENDINGS = [(ending, old.split(",")) for ending, _, old in (rule.partition(":") for rule in _SUFFIXES.split())]
# English prefixes that leave the topic to the stem.
_BEGINNINGS = """
    counter pseudo circum hyper inter intra micro macro multi super trans ultra under extra anti auto fore hypo mega
    mini mono over poly post semi dis mis non out pre pro sub tri bi co de em en il im in ir re un
"""
_PREFIXES = _BEGINNINGS.split()

_ENDINGS_BY_LETTER = {letter: [rule for rule in _ENDINGS if rule[0][-1] == letter] for letter in ascii_lowercase}
_PREFIXES_BY_LETTER = {letter: [each for each in _PREFIXES if each[0] == letter] for letter in ascii_lowercase}


def stems(word: str) -> Iterator[str]:
    """Yield what an English word could be derived from by one suffix or prefix, whether or not that is a word."""
    for ending, replaced in _ENDINGS_BY_LETTER.get(word[-1], ()):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= _SHORTEST_STEM:
            yield from (stem + old for old in replaced)
            if stem[-1] == stem[-2]:  # `blogger`
                yield stem[:-1]
    for prefix in _PREFIXES_BY_LETTER.get(word[0], ()):
        if word.startswith(prefix) and len(stem := word.removeprefix(prefix)) > _SHORTEST_STEM:
            yield stem


class Guesser:
    """Explains unknown words by the words of a vocabulary. Numbers and codes are never guessed at."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._typos, self._families = Typos(vocabulary.rows), Families(vocabulary.rows, vocabulary.lang)

    def parts(self, form: str) -> Parts:
        """Return the words that a form, which the vocabulary lacks, most likely stands for. There may be none."""
        if not (form.isalpha() and _SHORTEST <= len(form) <= _LONGEST):
            return {}
        lang = self._vocabulary.lang
        if lang == "en":
            attempts = [self._derived, self._slipped, self._compounded, self._twice_derived, self._mistyped]
        else:
            attempts = [self._slipped, self._related, self._compounded, self._mistyped]
        if is_listed(form, lang):  # a wordnet lacks many everyday words, which must not pass for misspellings
            attempts = [attempt for attempt in attempts if attempt not in (self._slipped, self._mistyped)]
        return next(filter(None, (attempt(form) for attempt in attempts)), {})

    def _related(self, form: str) -> Parts:
        """`rápidamente` is the mean of the words with its stem."""
        relatives = self._families.relatives(form)
        return dict.fromkeys(relatives, 1 / len(relatives)) if relatives else {}

    def _derived(self, form: str) -> Parts:
        """`selfie` is `self`, and `undatable` is `datable`."""
        return self._longest(stems(form))

    def _twice_derived(self, form: str) -> Parts:
        return self._longest(stem for once in stems(form) for stem in stems(once))

    def _longest(self, proposed: Iterable[str]) -> Parts:
        """The known stem that keeps most of a word."""
        vocabulary = self._vocabulary
        known = [
            (stem, word) for stem in proposed if vocabulary.is_content(stem) and (word := vocabulary.likeliest(stem))
        ]
        if not known:
            return {}
        _, word = max(known, key=lambda pair: (len(pair[0]), vocabulary.commonness(pair[1])))
        return {word: 1.0}

    def _slipped(self, form: str) -> Parts:
        """`recieve` is `receive`."""
        for spelling in self._uninflected(form):
            most_edits = 2 if len(spelling) >= _SHORTEST_FOR_TWO_SLIPS else 1
            if parts := self._commonest(self._typos.slips(spelling, most_edits)):
                return parts
        return {}

    def _mistyped(self, form: str) -> Parts:
        """`enviroment` is `environment`."""
        if len(form) < _SHORTEST_FOR_ANY_EDIT:
            return {}
        return self._commonest(word for each in self._uninflected(form) for word in self._typos.one_edit_away(each))

    def _uninflected(self, form: str) -> list[str]:
        return [each for each in words_to_check(form, self._vocabulary.lang) if len(each) >= _SHORTEST]

    def _commonest(self, words: Iterable[str]) -> Parts:
        word = max(words, key=self._vocabulary.commonness, default=None)
        return {} if word is None else {word: 1.0}

    def _compounded(self, form: str) -> Parts:
        """`icecream` is `ice cream`, and `dogsitter` is `dog` and `sitter`."""
        vocabulary, splits = self._vocabulary, []
        for cut in range(_SHORTEST_STEM, len(form) - _SHORTEST_STEM + 1):
            first, last = form[:cut], form[cut:]
            if whole := vocabulary.likeliest(f"{first} {last}") or vocabulary.likeliest(f"{first}-{last}"):
                return {whole: 1.0}
            is_split = first in vocabulary.rows and vocabulary.is_content(first) and vocabulary.is_content(last)
            if is_split and (head := vocabulary.likeliest(last)) and all(map(self._can_be_a_part, (first, head))):
                splits.append((first, head))
        if not splits:
            return {}
        first, head = max(splits, key=lambda split: min(map(vocabulary.commonness, split)))
        return {first: 1.0} if first == head else {first: _FIRST_PART_SHARE, head: 1 - _FIRST_PART_SHARE}

    def _can_be_a_part(self, word: str) -> bool:
        """Any name can be cut into short and rare words, as `maradona` can into `mara` and `dona`."""
        return len(word) >= _SHORTEST_RARE_PART or self._vocabulary.is_common(word)
