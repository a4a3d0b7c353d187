"""Princeton's database files (data.noun, index.noun, ...), as in WordNet 3.0 and 3.1."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kgembed.errors import KgembedError
from kgembed.source import Source, columns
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

Address = tuple[str, str]  # the data file's letter, and the offset in it


@dataclass(slots=True)
class _Entry:
    """One line of a data file."""

    address: Address
    line: int
    lex_file: int
    pos: str
    words: list[tuple[str, int]]
    pointers: list[tuple[str, Address, int, int]]
    gloss: str


def read(text_of: Callable[[str], str]) -> Source:
    """`text_of` gives a file's text by its name, and nothing for a file that is missing."""
    data = {letter: text_of(f"data.{part}") for letter, part in FILES.items()}
    entries = [entry for letter, text in data.items() for entry in _entries(letter, text)]
    if not entries:
        raise KgembedError("the data files hold no synsets")
    row_of = {entry.address: row for row, entry in enumerate(entries)}
    senses = {letter: _sense_order(f"index.{part}", text_of) for letter, part in FILES.items()}
    for letter, order in senses.items():
        if lost := next((o for offsets in order.values() for o in offsets if (letter, o) not in row_of), None):
            raise KgembedError(f"data.{FILES[letter]} lacks the synset {lost} of its index; is it cut short?")
    counts = _tag_counts(text_of)
    forms = _irregular_forms(text_of)
    satellites = {entry.address[1] for entry in entries if entry.pos == "s"}

    lemmas: list[tuple[object, ...]] = []
    synsets, first_lemma = [], []
    for entry in entries:
        letter, offset = entry.address
        synset_id = f"{offset}-{entry.pos}"
        with _blaming(f"data.{FILES[letter]}", entry.line, "has a word or head that the other files lack"):
            first = entry.words[0][0].lower()
            # NLTK numbers a satellite among the word's satellites alone.
            siblings = [o for o in senses[letter][first] if entry.pos != "s" or o in satellites]
            name = f"{first}.{entry.pos}.{siblings.index(offset) + 1:02d}"
            head = ":"
            if entry.pos == "s":
                target = next(address for kind, address, _, _ in entry.pointers if kind == "SIMILAR_TO")
                head = "{}:{:02d}".format(*entries[row_of[target]].words[0])
            first_lemma.append(len(lemmas))
            for spelling, lex_id in entry.words:
                key = f"{spelling}%{_KEY_DIGITS[entry.pos]}:{entry.lex_file:02d}:{lex_id:02d}:{head}".lower()
                number = senses[letter][spelling.lower()].index(offset) + 1
                word = normalise(spelling)
                lemmas.append((word, "en", spelling, key, number, counts.get(key, 0), forms.get(word), synset_id))
        definition = _EXAMPLE.sub("", entry.gloss).strip().strip("; ")
        synsets.append((synset_id, name, entry.pos, definition, _EXAMPLE.findall(entry.gloss), None))

    synset_links, lemma_links = [], []
    for row, entry in enumerate(entries):
        with _blaming(f"data.{FILES[entry.address[0]]}", entry.line, "points to something that is not there"):
            for relation, address, from_word, to_word in entry.pointers:
                target_row = row_of[address]
                if not from_word:
                    synset_links.append((row, relation, target_row))
                    continue
                tail = range(first_lemma[target_row], len(lemmas))[: len(entries[target_row].words)][to_word - 1]
                head_row = range(first_lemma[row], len(lemmas))[: len(entry.words)][from_word - 1]
                lemma_links.append((head_row, relation, tail))

    version = re.search(r"WordNet (\d+\.\d+) Copyright", data["n"][:5000])
    return Source(
        "wordnet",
        version=version[1] if version else "",
        licence=f"WordNet {version[1]} licence, Princeton University" if version else "",
        synsets=columns("id name pos definition examples ili", synsets),
        lemmas=columns("word lang name key number count forms synset", lemmas),
        synset_links=columns("head relation tail", synset_links),
        lemma_links=columns("head relation tail", lemma_links),
    )


@contextmanager
def _blaming(file: str, line: int, problem: str = "is malformed or cut short") -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, StopIteration) as error:
        raise KgembedError(f"{file}, line {line}: {problem}") from error


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, without blank ones and the indented licence."""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line and line[0] != " ")


def _entries(letter: str, text: str) -> Iterator[_Entry]:
    for number, line in _lines(text):
        with _blaming(f"data.{FILES[letter]}", number):
            record, gloss = line.split("|", 1)
            offset, lex_file, pos, word_count, *rest = record.split()
            end = 2 * int(word_count, 16)
            words = [(_MARKER.sub("", rest[i]), int(rest[i + 1], 16)) for i in range(0, end, 2)]
            pointers = []
            for i in range(end + 1, end + 1 + 4 * int(rest[end]), 4):
                symbol, target, target_pos, ends = rest[i : i + 4]
                address = (target_pos.replace("s", "a"), target)
                pointers.append((POINTERS[symbol], address, *divmod(int(ends, 16), 256)))
            entry = _Entry((letter, offset), number, int(lex_file), pos, words, pointers, gloss)
        yield entry


def _sense_order(file: str, text_of: Callable[[str], str]) -> dict[str, list[str]]:
    order = {}
    for number, line in _lines(text_of(file)):
        with _blaming(file, number):
            word, _, sense_count, pointer_count, *rest = line.split()
            order[word] = rest[int(pointer_count) + 2 :]
            if len(order[word]) != int(sense_count):
                raise ValueError("wrong number of senses")
    return order


def _tag_counts(text_of: Callable[[str], str]) -> dict[str, int]:
    """From the file that NLTK reads, or else from the sense index, whose lines also end in the count."""
    file = "cntlist.rev" if text_of("cntlist.rev") else "index.sense"
    counts = {}
    for number, line in _lines(text_of(file)):
        with _blaming(file, number):
            key, *_, count = line.split()
            counts[key] = int(count)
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
