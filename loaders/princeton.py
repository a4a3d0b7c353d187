"""Princeton's database files (data.noun, index.noun, ...), as in WordNet 3.0 and 3.1."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, batched, pairwise

from kgembed.errors import KgembedError
from kgembed.source import Columns, Source, columns
from kgembed.text.words import normalise

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POINTERS = {
    "@": "HYPERNYM",
    "@i": "INSTANCE_HYPERNYM",
    "~": "HYPONYM",
    "~i": "INSTANCE_HYPONYM",
    "#m": "MEMBER_HOLONYM",
    "#s": "SUBSTANCE_HOLONYM",
    "#p": "PART_HOLONYM",
    "%m": "MEMBER_MERONYM",
    "%s": "SUBSTANCE_MERONYM",
    "%p": "PART_MERONYM",
    ";c": "TOPIC_DOMAIN",
    "-c": "IN_TOPIC_DOMAIN",
    ";r": "REGION_DOMAIN",
    "-r": "IN_REGION_DOMAIN",
    ";u": "USAGE_DOMAIN",
    "-u": "IN_USAGE_DOMAIN",
    "=": "ATTRIBUTE",
    "*": "ENTAILMENT",
    ">": "CAUSE",
    "^": "ALSO_SEE",
    "$": "VERB_GROUP",
    "&": "SIMILAR_TO",
    "!": "ANTONYM",
    "+": "DERIVATION",
    "\\": "PERTAINYM",
    "<": "PARTICIPLE",
}
_KEY_DIGITS = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
_EXAMPLE = re.compile(r'"([^"]*)"')
_MARKER = re.compile(r"\((a|p|ip)\)$")
_MALFORMED = (ValueError, LookupError, StopIteration)

type Address = tuple[str, str]  # the data file's letter, and the offset in it
type SenseOrder = dict[str, list[str]]  # from a word to the offsets of its synsets, the most used first


@dataclass(slots=True)
class _Entry:
    """One line of a data file. Each pointer takes four of `pointer_fields`: symbol, offset, letter and word numbers."""

    address: Address
    line: int
    lex_file: int
    pos: str
    words: list[tuple[str, int]]
    pointer_fields: list[str]
    gloss: str

    def error(self, problem: str) -> KgembedError:
        return _error(f"data.{FILES[self.address[0]]}", self.line, problem)


def read(text_of: Callable[[str], str]) -> Source:
    """Return the wordnet in a set of Princeton's files.

    Args:
        text_of: Gives a file's text by its name, and "" for a file that is missing.

    Raises:
        KgembedError: A file is malformed, or the files disagree. The message names the line.
    """
    data = {letter: text_of(f"data.{part}") for letter, part in FILES.items()}
    entries = [entry for letter, text in data.items() for entry in _entries(letter, text)]
    if not entries:
        raise KgembedError("the data files hold no synsets")
    row_of = {entry.address: row for row, entry in enumerate(entries)}
    senses = {letter: _sense_order(f"index.{part}", text_of) for letter, part in FILES.items()}
    for letter, order in senses.items():
        indexed = (offset for offsets in order.values() for offset in offsets)
        if lost := next((offset for offset in indexed if (letter, offset) not in row_of), None):
            raise KgembedError(f"data.{FILES[letter]} lacks the synset {lost} of its index; is it cut short?")
    synsets, lemmas = _nodes(entries, row_of, senses, _tag_counts(text_of), _irregular_forms(text_of))
    synset_links, lemma_links = _links(entries, row_of)
    version = re.search(r"WordNet (\d+\.\d+) Copyright", data["n"][:5000])
    return Source(
        "wordnet",
        version=version[1] if version else "",
        licence=f"WordNet {version[1]} licence, Princeton University" if version else "",
        synsets=synsets,
        lemmas=lemmas,
        synset_links=synset_links,
        lemma_links=lemma_links,
    )


def _nodes(
    entries: list[_Entry],
    row_of: dict[Address, int],
    senses: dict[str, SenseOrder],
    counts: dict[str, int],
    forms: dict[str, list[str]],
) -> tuple[Columns, Columns]:
    """The tables of synsets and of lemmas."""
    satellites = {entry.address[1] for entry in entries if entry.pos == "s"}
    synsets, lemmas = [], []
    for entry in entries:
        letter, offset = entry.address
        synset_id, order = f"{offset}-{entry.pos}", senses[letter]
        try:
            first_word = entry.words[0][0].lower()
            siblings, head = order[first_word], ":"
            if entry.pos == "s":
                # NLTK numbers a satellite among the word's satellites alone.
                siblings = [sibling for sibling in siblings if sibling in satellites]
                head_offset = entry.pointer_fields[entry.pointer_fields.index("&") + 1]
                head = "{}:{:02d}".format(*entries[row_of["a", head_offset]].words[0])
            name = f"{first_word}.{entry.pos}.{siblings.index(offset) + 1:02d}"
            category = f"{_KEY_DIGITS[entry.pos]}:{entry.lex_file:02d}"
            for spelling, lex_id in entry.words:
                key = f"{spelling}%{category}:{lex_id:02d}:{head}".lower()
                number = order[spelling.lower()].index(offset) + 1
                word = normalise(spelling)
                lemmas.append((word, "en", spelling, key, number, counts.get(key, 0), forms.get(word), synset_id))
        except _MALFORMED as error:
            raise entry.error("has a word or head that the other files lack") from error
        parts = _EXAMPLE.split(entry.gloss)
        definition, examples = "".join(parts[::2]).strip().strip("; "), parts[1::2]
        synsets.append((synset_id, name, entry.pos, definition, examples, None))
    return (
        columns("id name pos definition examples ili", synsets),
        columns("word lang name key number count forms synset", lemmas),
    )


def _links(entries: list[_Entry], row_of: dict[Address, int]) -> tuple[Columns, Columns]:
    """The tables of pointers between synsets and between lemmas."""
    starts = accumulate((len(entry.words) for entry in entries), initial=0)
    lemma_rows = [range(start, end) for start, end in pairwise(starts)]
    synset_links, lemma_links = [], []
    for row, entry in enumerate(entries):
        try:
            for symbol, offset, letter, word_numbers in batched(entry.pointer_fields, 4, strict=True):
                target = row_of["a" if letter == "s" else letter, offset]
                if word_numbers.startswith("00"):
                    synset_links.append((row, POINTERS[symbol], target))
                else:
                    from_word, to_word = divmod(int(word_numbers, 16), 256)
                    head, tail = lemma_rows[row][from_word - 1], lemma_rows[target][to_word - 1]
                    lemma_links.append((head, POINTERS[symbol], tail))
        except _MALFORMED as error:
            raise entry.error("has a pointer that is unknown, or points to something that is not there") from error
    return columns("head relation tail", synset_links), columns("head relation tail", lemma_links)


def _error(file: str, line: int, problem: str = "is malformed or cut short") -> KgembedError:
    return KgembedError(f"{file}, line {line}: {problem}")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, without blank ones and the indented licence."""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line and line[0] != " ")


def _entries(letter: str, text: str) -> Iterator[_Entry]:
    for number, line in _lines(text):
        try:
            record, gloss = line.split("|", 1)
            fields = record.split()
            words_end = 4 + 2 * int(fields[3], 16)
            words = [(fields[at], int(fields[at + 1], 16)) for at in range(4, words_end, 2)]
            if "(" in record:
                words = [(_MARKER.sub("", word), lex_id) for word, lex_id in words]
            pointers_end = words_end + 1 + 4 * int(fields[words_end])
            if len(fields) < pointers_end:
                raise ValueError("too few pointers")
            pointers = fields[words_end + 1 : pointers_end]
            yield _Entry((letter, fields[0]), number, int(fields[1]), fields[2], words, pointers, gloss)
        except _MALFORMED as error:
            raise _error(f"data.{FILES[letter]}", number) from error


def _sense_order(file: str, text_of: Callable[[str], str]) -> SenseOrder:
    order = {}
    for number, line in _lines(text_of(file)):
        try:
            fields = line.split()
            word, sense_count, pointer_count = fields[0], int(fields[2]), int(fields[3])
            order[word] = fields[pointer_count + 6 :]
            if len(order[word]) != sense_count:
                raise ValueError("wrong number of senses")
        except _MALFORMED as error:
            raise _error(file, number) from error
    return order


def _tag_counts(text_of: Callable[[str], str]) -> dict[str, int]:
    """From the file that NLTK reads, or else from the sense index, whose lines also end in the count."""
    file = "cntlist.rev" if text_of("cntlist.rev") else "index.sense"
    counts = {}
    for number, line in _lines(text_of(file)):
        try:
            key, *_, count = line.split()
            counts[key] = int(count)
        except _MALFORMED as error:
            raise _error(file, number) from error
    return counts


def _irregular_forms(text_of: Callable[[str], str]) -> dict[str, list[str]]:
    forms = defaultdict(set)
    for part in FILES.values():
        for _, line in _lines(text_of(f"{part}.exc")):
            words = [normalise(word) for word in line.split()]
            for base in words[1:]:
                if base != words[0]:
                    forms[base].add(words[0])
    return {base: sorted(found) for base, found in forms.items()}
