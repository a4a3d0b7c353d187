"""Reading a corpus, plain or parsed, into one array of word ids."""

import hashlib
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from kgembed.corpora.english import English, english
from kgembed.errors import KgembedError
from kgembed.numerics.arrays import Array, Ints, numbering
from kgembed.support.files import Readable, files_in, plain_name, reading, text_blocks, text_lines
from kgembed.support.limits import check_memory
from kgembed.text.tokens import LINE_END, words_and_line_ends
from kgembed.text.words import normalise

BOUNDARY = 0  # the id of the empty word, which stands before and after every sentence

MAX_LINE_LENGTH = 200_000_000  # the text8 corpus is one line of half that
_BYTES_PER_TOKEN = 20
_BLOCK_BYTES = 1 << 22
_DOC_LINE = re.compile(r"^[ \t]*</?doc\b[^\n]*>[ \t]*$", re.MULTILINE | re.IGNORECASE)
_SENTENCE_END = re.compile(r"""[.!?]["')\]\N{RIGHT DOUBLE QUOTATION MARK}]*(?=\s)""")
_TREEBANK_LINE = re.compile(r"\d+\t[^\t]+(\t[^\t]+){4}|[^\t]+\t[^\t ]+\t\d+(\t[^\t]+)?\s*$")
_CONLL_COLUMNS = 8  # of ten; the last two are often left off
_NOUN_TAGS = {"NOUN", "NN", "NNS", "N", "NC"}


@dataclass(frozen=True, eq=False)
class Parse:
    """A corpus' dependency arcs: the positions of each arc's dependent and head, and its relation's number."""

    dependents: Ints
    heads: Ints
    relations: Ints


@dataclass(frozen=True, eq=False)
class Corpus:
    """Running text as numbers, without its punctuation.

    Attributes:
        words: The distinct words, as base forms where those are known.
        tokens: The text as rows of `words`, with `BOUNDARY` around each sentence.
        is_noun: Whether each token is a common noun.
        parse: The dependency arcs, if the corpus has any.
    """

    words: list[str]
    tokens: Ints
    is_noun: Array
    parse: Parse | None = None


def read_corpus(path: Path, lang: str = "en") -> Corpus:
    """Return the corpus in a file, a folder or an archive.

    Args:
        path: Plain text or CoNLL files, but not both.
        lang: The text's language. English words are reduced to their base forms with WordNet.

    Raises:
        KgembedError: If there is no text, the formats are mixed, or a CoNLL line is malformed.
    """
    with files_in(path) as files:
        parsed = {verdict for verdict in map(_is_treebank, files) if verdict is not None}
        if not parsed:
            raise KgembedError(f"{path} holds no text")
        if len(parsed) > 1:
            raise KgembedError(f"{path} holds both CoNLL files and plain text; put the corpus in a folder of its own")
        wordnet = english() if lang == "en" else None
        return _read_treebank(files, wordnet) if parsed.pop() else _read_plain(files, wordnet)


def corpus_checksum(path: Path) -> str:
    """Return the SHA-256 checksum of all the files of a corpus."""
    digest = hashlib.sha256()
    with files_in(path) as files:
        for file in files:
            with reading(file), file.open("rb") as stream:
                while block := stream.read(_BLOCK_BYTES):
                    digest.update(block)
            digest.update(b"\0")
    return digest.hexdigest()


def _is_treebank(file: Readable) -> bool | None:
    every = text_lines(file, MAX_LINE_LENGTH)
    lines = list(islice((line for line in every if line.strip() and not line.startswith("#")), 20))
    if not lines:
        return None
    fitting = sum(bool(_TREEBANK_LINE.match(line)) for line in lines)
    return 2 * fitting > len(lines) or plain_name(file).endswith((".conllu", ".conll"))


def _read_plain(files: Iterable[Readable], wordnet: English | None) -> Corpus:
    form_ids = numbering(LINE_END)
    stream = array("i", [BOUNDARY])
    for block in (block for file in files for block in text_blocks(file, MAX_LINE_LENGTH)):
        check_memory(_BYTES_PER_TOKEN * len(stream), f"a corpus of over {len(stream):,} words", "give part of it")
        sentences = _SENTENCE_END.sub(LINE_END, _DOC_LINE.sub("", block)) + LINE_END
        stream.extend(map(form_ids.__getitem__, words_and_line_ends(sentences)))
    readings = [("", False), *(_reading(normalise(form), wordnet) for form in islice(form_ids, 1, None))]
    word_ids = numbering()
    word_of_form = np.array([word_ids[word] for word, _ in readings], np.int32)
    forms = np.asarray(stream)
    return Corpus(list(word_ids), word_of_form[forms], np.array([is_noun for _, is_noun in readings])[forms])


def _reading(form: str, wordnet: English | None) -> tuple[str, bool]:
    """An untagged word's base form, and whether it is mostly a common noun."""
    if wordnet is None:
        return form, False
    base, pos = wordnet.reading(form.removesuffix("'s"))
    return base, pos == "n" and len(base) > 1 and base[0].isalpha() and wordnet.is_common_noun(base)


@dataclass(slots=True)
class _Token:
    line: int
    form: str
    lemma: str
    is_noun: bool
    head: int
    relation: str


def _read_treebank(files: Iterable[Readable], wordnet: English | None) -> Corpus:
    word_ids, relation_ids = numbering(""), numbering()
    tokens, is_noun, arcs = array("i", [BOUNDARY]), array("b", [False]), array("q")
    bases: dict[str, str] = {}
    for sentence in (sentence for file in files for sentence in _sentences(file)):
        kept = [number for number, token in enumerate(sentence, 1) if any(map(str.isalnum, token.form))]
        position = {number: len(tokens) + offset for offset, number in enumerate(kept)}
        # Universal Dependencies hang a preposition on its noun; it says more as part of that noun's relation.
        markers = {token.head: f":{token.form.lower()}" for token in sentence if token.relation == "case"}
        for number in kept:
            token = sentence[number - 1]
            if not token.lemma and token.form not in bases:
                bases[token.form] = _reading(normalise(token.form), wordnet)[0]
            tokens.append(word_ids[normalise(token.lemma or bases[token.form])])
            is_noun.append(token.is_noun)
            if token.head in position:
                relation = relation_ids[token.relation + markers.get(number, "")]
                arcs.extend((position[number], position[token.head], relation))
        tokens.append(BOUNDARY)
        is_noun.append(False)
    parse = Parse(*np.asarray(arcs).reshape(-1, 3).T) if arcs else None
    return Corpus(list(word_ids), np.asarray(tokens), np.asarray(is_noun, bool), parse)


def _sentences(file: Readable) -> Iterator[list[_Token]]:
    """Of CoNLL-U or CoNLL-X, in ten columns; or of Malt-TAB: word, tag, head and perhaps a relation."""
    sentence: list[_Token] = []
    for line_number, line in enumerate(text_lines(file, MAX_LINE_LENGTH), 1):
        cells = [cell.strip() for cell in line.strip().split("\t")]
        is_blank, is_conll = cells == [""], len(cells) >= _CONLL_COLUMNS
        if sentence and (is_blank or (is_conll and cells[0] == "1")):
            yield _whole(file, sentence)
            sentence = []
        # In Malt-TAB, a line may start with the word `#`.
        is_comment = cells[0].startswith("#") and (cells[0] != "#" or len(cells) == 1)
        is_range_or_empty_node = is_conll and re.fullmatch(r"\d+[-.]\d+", cells[0])
        if not (is_blank or is_comment or is_range_or_empty_node):
            sentence.append(_token(file, line_number, cells, len(sentence) + 1))
    if sentence:
        yield _whole(file, sentence)


def _token(file: Readable, line_number: int, cells: list[str], number: int) -> _Token:
    if len(cells) >= _CONLL_COLUMNS and cells[0] == str(number):
        _, form, lemma, coarse, fine, _, head, relation, *_ = cells
    elif len(cells) in (3, 4):
        form, fine, head = cells[:3]
        relation = cells[3] if len(cells) == 4 else ""
        lemma = coarse = "_"
    else:
        raise KgembedError(f"{file}, line {line_number}: is not word {number} of a sentence in ten columns with tabs")
    if not ((head.isdecimal() and len(head) < 10) or head == "_"):
        raise KgembedError(f"{file}, line {line_number}: the head is not a word's number")
    tags = {coarse.upper(), fine.upper()}
    is_noun = bool(tags & _NOUN_TAGS) and not tags & {"PROPN", "PRON", "NP", "NNP", "NNPS"}
    return _Token(line_number, form, "" if lemma == "_" else lemma, is_noun, int(head.replace("_", "0")), relation)


def _whole(file: Readable, sentence: list[_Token]) -> list[_Token]:
    if lost := next((token for token in sentence if token.head > len(sentence)), None):
        raise KgembedError(f"{file}, line {lost.line}: the head is past its sentence's end")
    return sentence
