"""The questions that a model of a wordnet answers by choosing among senses."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, groupby, zip_longest
from typing import Any

import numpy as np

from kgembed.errors import KgembedError, for_caller, option
from kgembed.labels import SYNSET
from kgembed.numerics.arrays import Array, Floats, unit_rows
from kgembed.semantics.descriptions import Describer, Description
from kgembed.semantics.disambiguation import Choice, Disambiguator, Occurrence
from kgembed.semantics.embedder import rarity
from kgembed.semantics.sentence_encoder import Span
from kgembed.semantics.synonyms import SynonymFinder
from kgembed.semantics.texts import Texts, UnknownTextError
from kgembed.support.progress import note
from kgembed.text.stop_words import function_words
from kgembed.text.tagger import SENTENCE_ENDS, Tagger
from kgembed.text.tokens import spans_of_words_and_marks, words_and_marks
from kgembed.text.words import normalise, rows_in_language, split_key

type Row = dict[str, Any]

_NAMED_UNKNOWN_WORDS = 20


class Wordnet:
    """The senses of one language's words in a model.

    Raises:
        KgembedError: If the model has no senses.
    """

    def __init__(self, texts: Texts) -> None:
        model = texts.model
        if model.inventory is None or model.uses is None:
            train = for_caller("`kgembed train fuse`", "`db.train('fuse')`")
            way_out = f"train one on a wordnet with {train}"
            if SYNSET in model.spaces and model.method == "fuse":
                way_out = f"an earlier kgembed saved it, so train it again with {option('replace', True)}"
            raise KgembedError(f"the model {model.name} has no senses; {way_out}")
        self.texts, self.model, self.inventory = texts, model, model.inventory
        self._uses, self._commonness = model.uses, model.uses.max(axis=1)
        self._synsets = model.spaces[SYNSET]

    @cached_property
    def disambiguator(self) -> Disambiguator:
        """What chooses among the senses of words whose part of speech is known."""
        words, synsets, commonness = self.model.vectors.matrix, self._synsets.matrix, self._commonness
        return Disambiguator(self.inventory, words, synsets, rarity(commonness), commonness)

    @cached_property
    def describer(self) -> Describer:
        """What scores senses against a description."""
        words, synsets = self.model.vectors.matrix, self._synsets.matrix
        return Describer(self.inventory, words, synsets, rarity(self._commonness), self._uses, self.model.keys)

    @cached_property
    def tagger(self) -> Tagger:
        """What finds the words of a sentence, and their parts of speech."""
        odds = self.inventory.odds if self.texts.lang == self.inventory.lang else {}
        return Tagger(self.texts.embedder.vocabulary, self._tags, odds)

    @cached_property
    def _tags(self) -> Floats:
        """Words by parts of speech: the tags, and a half for each sense. `uses` does not tell the parts well apart."""
        tags = np.zeros(self._uses.shape, np.float32)
        np.add.at(tags, (self.inventory.word, self.inventory.pos), self.inventory.count + 0.5)
        return tags

    def senses(self, text: str, word: str | None = None) -> list[Row]:
        """Return what `Model.senses` does."""
        text, word = unicodedata.normalize("NFC", text), normalise(word or "")
        spans = _without_clitics(text, spans_of_words_and_marks(text), self.texts.lang)
        tokens = _tokens(text, spans)
        sentence_of = list(accumulate((token in SENTENCE_ENDS for token in tokens), initial=0))
        occurrences = [
            Occurrence(found.row, found.pos, found.start, found.end, sentence_of[found.start])
            for found in self.tagger.tag(tokens, word)
        ]
        rows = []
        for choice in self.choose(text, spans, occurrences):
            found = occurrences[choice.position]
            lemma, typed = self._name(found.row), tokens[found.start : found.end]
            if not word or word in (lemma, " ".join(typed)) or any(self.tagger.is_form(each, word) for each in typed):
                start, end = spans[found.start][0], spans[found.end - 1][1]
                sense = self._sense(choice.sense)
                rows.append(
                    {"word": text[start:end], **sense, "score": choice.probability, "lemma": lemma, "start": start}
                )
        if word and not rows:
            is_there = any(self.tagger.is_form(token, word) for token in tokens)
            raise KgembedError(
                f"{word!r} has no sense in {self.model.name}" if is_there else f"{word!r} is not in the text"
            )
        return rows

    def choose(self, text: str, spans: Sequence[tuple[int, int]], occurrences: Sequence[Occurrence]) -> list[Choice]:
        """Return what `Disambiguator.choose` yields for a document whose tokens have these spans."""
        encoded = None
        if self.model.encoder_map:
            encoded = self.texts.encode_in_context(*_in_sentences(text, spans, occurrences))
        return list(self.disambiguator.choose(_tokens(text, spans), occurrences, encoded))

    def search(self, text: str, k: int, *, synsets: bool, to_lang: str, pos: str) -> list[Row]:
        """Return the best `k` words or synsets for a description. The arguments are as in `Model.search`."""
        scores = self.sense_scores(text, to_lang, pos)
        owners = self.inventory.synset if synsets else self.inventory.word
        rows: dict[int, Row] = {}
        for sense in _best_first(scores, k):
            if (owner := int(owners[sense])) not in rows:
                found, score = self._sense(sense), float(np.exp(scores[sense]))
                if synsets:
                    name = ", ".join(self._words_of(owner, to_lang))
                    rows[owner] = {
                        "word": found.pop("synset"),
                        "score": score,
                        "label": "Synset",
                        "name": name,
                        **found,
                    }
                else:
                    rows[owner] = {"word": self._name(owner), "score": score, "label": "Word", **found}
            if len(rows) == k:
                break
        return list(rows.values())

    def sense_scores(self, text: str, to_lang: str, pos: str = "") -> Array:
        """Return what `Describer.scores` does for a text. Unless it is one word, its own words are ruled out.

        Args:
            text: The description.
            to_lang: The language of the senses' words.
            pos: The letters of the parts of speech to allow, if not all.

        Raises:
            UnknownTextError: If nothing in the text is known.
        """
        description = self.description(text)
        is_word_allowed = self._languages[to_lang].copy()
        is_word_allowed[self.texts.ruled_out(text)] = False
        is_allowed = is_word_allowed[self.inventory.word]
        if pos:
            letters = list(pos + "s" if "a" in pos else pos)
            is_allowed &= np.isin(list(self.inventory.letters), letters)[self.inventory.synset]
        return self.describer.scores(description, is_allowed)

    def description(self, text: str) -> Description:
        """Return a text as the `describer` takes it.

        Raises:
            UnknownTextError: If nothing in the text is known.
        """
        (vector,), encoded = self.texts.compose([text])
        words = self.texts.words_in(text)
        if (own := self.texts.own_vector(text)) is not None:
            vector = unit_rows(own)
        if not vector.any():
            raise UnknownTextError(text, 0, self.model.name)
        tokens = words_and_marks(text)
        opening = tokens[0] if len(tokens) > 1 and self.texts.lang == self.inventory.lang else ""
        return Description(vector, np.array(words, np.int64), opening, None if encoded is None else encoded[0])

    def synonyms(self, words: Iterable[str], *, only_listed: bool) -> list[list[str]]:
        """Return what `Model.synonyms` does."""
        typed: dict[int, list[str]] = {}
        unknown = []
        for word in dict.fromkeys(filter(None, map(normalise, words))):
            row = self._word_with_senses(word)
            if row is None:
                unknown.append(word)
            else:
                typed.setdefault(row, []).append(word)
        if unknown:
            shown = ", ".join(map(repr, unknown[:_NAMED_UNKNOWN_WORDS]))
            note(f"{self.model.name} has no sense for {len(unknown):,} of the words, such as {shown}")
        if not typed:
            raise KgembedError(f"{self.model.name} has no sense for any of the words; check the list and its language")

        finder = SynonymFinder(self.inventory, self.model.vectors.matrix, self._synsets.matrix, np.array(list(typed)))
        stop_words, groups = function_words(self.texts.lang), {}
        for rows in finder.groups(self._languages[self.texts.lang] & (not only_listed)):
            # A search engine drops function words and single letters, and refuses a rule that is left without a term.
            rows = [
                row for row in rows if row in typed or (len(name := self._name(row)) > 1 and name not in stop_words)
            ]
            if len(rows) > 1:
                names = [name for row in rows for name in (*typed.get(row, ()), self._name(row))]
                groups[frozenset(rows)] = list(dict.fromkeys(names))
        return _without_subsets(groups)

    def _word_with_senses(self, word: str) -> int | None:
        vocabulary = self.texts.embedder.vocabulary
        spellings = (word, word.replace("-", " "), word.replace(" ", "-"), word.replace(" ", "").replace("-", ""))
        for spelling in spellings:
            rows = [vocabulary.rows[reading.word] for reading in vocabulary.readings(spelling)]
            if rows := [row for row in rows if row < len(self._uses) and self._tags[row].any()]:
                return rows[0]
        return None

    def _sense(self, sense: int) -> Row:
        synset = self.inventory.synset[sense]
        return {"synset": self._synsets.keys[synset], "definition": self.inventory.definitions[synset]}

    def _name(self, row: int) -> str:
        return split_key(self.model.keys[row], self.model.langs)[0]

    def _words_of(self, synset: int, lang: str) -> list[str]:
        senses = self.inventory.senses_in(synset)
        rows = self.inventory.word[senses[np.argsort(-self.inventory.count[senses], kind="stable")]]
        return [self._name(row) for row in rows[self._languages[lang][rows]]]

    @cached_property
    def _languages(self) -> dict[str, Array]:
        """A mask of the words of each language."""
        model = self.model
        masks = {lang: np.zeros(len(model.keys), bool) for lang in model.langs}
        for lang, mask in masks.items():
            mask[list(rows_in_language(model.key_to_index, lang, model.langs).values())] = True
        return masks


def _tokens(text: str, spans: Sequence[tuple[int, int]]) -> list[str]:
    return [text[start:end].lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'") for start, end in spans]


def _in_sentences(
    text: str, spans: Sequence[tuple[int, int]], occurrences: Sequence[Occurrence]
) -> tuple[list[str], list[Span]]:
    """The sentences that have occurrences, and where each occurrence lies in its own."""
    sentences: list[str] = []
    found, first = [], 0
    groups = [list(group) for _, group in groupby(occurrences, lambda occurrence: occurrence.sentence)]
    for group, following in zip_longest(groups, groups[1:]):
        # A sentence ends with the first mark that ends one, or else where the next one's first word begins.
        limit = following[0].start if following else len(spans)
        marks = (token + 1 for token in range(group[-1].end, limit) if text[slice(*spans[token])] in SENTENCE_ENDS)
        last, offset = next(marks, limit), spans[first][0]
        found += [
            Span(len(sentences), spans[each.start][0] - offset, spans[each.end - 1][1] - offset) for each in group
        ]
        sentences.append(text[offset : spans[last - 1][1]])
        first = last
    return sentences, found


def _without_clitics(text: str, spans: list[tuple[int, int]], lang: str) -> list[tuple[int, int]]:
    """The spans, with the `'s` of `dog's` and the `l'` of `l'eau` as tokens of their own."""
    split = []
    for start, end in spans:
        token = text[start:end].replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        cut = token.find("'")
        if lang == "en" and cut > 0 and token[cut + 1 :].lower() == "s":
            split += [(start, start + cut), (start + cut, end)]
        elif lang != "en" and 0 < cut <= 2:
            split += [(start + cut + 1, end)]
        else:
            split.append((start, end))
    return split


def _best_first(scores: Floats, wanted: int) -> Iterable[int]:
    """The positions of the finite scores, best first. Only as many are sorted as the caller takes."""
    done, count = 0, 16 * wanted
    while done < len(scores):
        best = np.flatnonzero(scores >= np.partition(scores, -min(count, len(scores)))[-min(count, len(scores))])
        best = best[np.argsort(-scores[best], kind="stable")][done:]
        yield from best[np.isfinite(scores[best])].tolist()
        done, count = done + len(best), 8 * count


def _without_subsets(groups: dict[frozenset[int], list[str]]) -> list[list[str]]:
    with_word: dict[int, list[frozenset[int]]] = {}
    for rows in groups:
        for row in rows:
            with_word.setdefault(row, []).append(rows)
    return [names for rows, names in groups.items() if not any(rows < other for other in with_word[min(rows)])]
