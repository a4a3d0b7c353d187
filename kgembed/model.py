"""What a method returns, and what is saved."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from kgembed.errors import KgembedError, UnknownWordError
from kgembed.labels import SYNSET, WORD, common_kind, main_labels, qualified_key, qualified_keys
from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.semantics.encoder_map import EncoderMap
from kgembed.semantics.inventory import SenseInventory
from kgembed.semantics.sentence_encoder import EncoderRecord
from kgembed.semantics.token_table import TokenTable
from kgembed.support.progress import note
from kgembed.support.provenance import Selection, SourceRecord
from kgembed.text.accents import AccentIndex
from kgembed.text.base_forms import find_word
from kgembed.text.lexicon import Lexicon
from kgembed.text.sense_names import sense_name
from kgembed.text.words import language_tag, normalise, split_key, word_key
from kgembed.vectors import UnplacedError, Vectors

if TYPE_CHECKING:
    from kgembed.semantics.texts import Texts
    from kgembed.semantics.wordnet import Wordnet

# The names of the arrays in `NeighbourLists.weights`.
WEIGHT_ARRAYS = tuple(f"{role}/{part}" for role in ("queries", "documents") for part in ("data", "indices", "indptr"))


@dataclass(frozen=True, eq=False)
class NeighbourLists:
    """A sparse thesaurus, which has lists of neighbours in place of vectors.

    Attributes:
        keys: The entries.
        rows: Each entry's neighbours as positions in `keys`, best first, padded with -1.
        scores: The neighbours' scores.
        weights: Two CSR matrices of entries by contexts, for an entry as a query and as a document. They are held
            as the arrays `queries/data`, `queries/indices`, `queries/indptr`, and the same for `documents`.
    """

    keys: list[str]
    rows: Ints
    scores: Floats
    weights: dict[str, Array] = field(default_factory=dict)

    def pair_scores(self, first: Ints, second: Ints) -> Array:
        """Return the mean of both directions' scores for pairs of entries, whether or not they are in the lists.

        Args:
            first: The position in `keys` of each pair's first entry.
            second: That of its second entry.
        """
        from scipy.sparse import csr_array  # opening a model does not need scipy

        shape = (len(self.keys), int(self.weights["documents/indices"].max()) + 1)
        arrays = tuple(self.weights[name] for name in WEIGHT_ARRAYS)
        queries, documents = csr_array(arrays[:3], shape), csr_array(arrays[3:], shape)
        forward = (queries[first] * documents[second]).sum(axis=1)
        backward = (queries[second] * documents[first]).sum(axis=1)
        return np.asarray((forward + backward) / 2)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Vectors for each label of a graph, or a thesaurus' neighbour lists, and how they were made.

    Attributes:
        spaces: The vectors of each label, such as `word` and `synset`. They all lie in one space.
        parameters: What else was learned, such as the relations' vectors that score triples.
        neighbour_lists: The lists of a sparse thesaurus, which has no `spaces`.
        triples: The graph's edges between rows of `vectors`, with their splits, where links can be scored.
        lexicon: What is needed to find a word from its inflections.
        uses: How common each word is as each part of speech.
        tokens: Vectors for the words in the nodes' text. In a model of words, they are imported words that it lacks.
        inventory: A wordnet's senses, in a model that has vectors for its synsets.
        encoder: The sentence encoder or the imported vectors that were joined to the graph.
        encoder_map: Takes a sentence encoder's vectors into the model's space.
        name: The name that the model is saved and written under.
        method: The method that trained it.
        settings: The method's settings.
        sources: The data that it was trained on.
        selection: The part of that data.
        fingerprint: The same for the same structure, sources and settings.
        text_checksum: The same for the same text, names and features. It is empty if those were not recorded.
        graph_checksum: The `content_checksum` of the graph, or empty if that was not recorded.
        unplaced: The keys of the graph's nodes that have no vector, because no training edge says where they lie.
        names: The name to show for each of `keys` that has one.
        contents: A hash of the text and features of each of `keys`, if the model can be updated.
        drift: The share of the graph that has changed since training, summed over all updates.
        seconds: How long training took.
    """

    spaces: dict[str, Vectors] = field(default_factory=dict)
    parameters: dict[str, Array] = field(default_factory=dict)
    neighbour_lists: NeighbourLists | None = None
    triples: Edges | None = None
    lexicon: Lexicon | None = None
    uses: Floats | None = None
    tokens: TokenTable | None = None
    inventory: SenseInventory | None = None
    encoder: EncoderRecord | None = None
    encoder_map: EncoderMap | None = None
    name: str = ""
    method: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    sources: tuple[SourceRecord, ...] = ()
    selection: Selection = field(default_factory=Selection)
    fingerprint: str = ""
    text_checksum: str = ""
    graph_checksum: str = ""
    unplaced: tuple[str, ...] = ()
    names: dict[str, str] = field(default_factory=dict)
    contents: Array | None = None
    drift: float = 0.0
    seconds: float = 0.0

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.method}, {len(self.keys):,} {self.kind} keys>"

    @property
    def kind(self) -> str:
        """The label of the nodes in `vectors`, such as `word`, or `entity` if they have several."""
        return common_kind(self.spaces)

    @cached_property
    def vectors(self) -> Vectors:
        """The vectors of all nodes but synsets. Where these have several labels, keys are spelled `Label:key`.

        Raises:
            KgembedError: If the model is a sparse thesaurus.
        """
        spaces = {label: self.spaces[label] for label in main_labels(self.spaces)}
        if not spaces:
            raise KgembedError(f"{self.name} holds neighbour lists, not vectors; choose a dense model")
        if len(spaces) == 1:
            return spaces[self.kind]
        keys = qualified_keys({label: space.keys for label, space in spaces.items()})
        return Vectors(keys, np.vstack([space.matrix for space in spaces.values()]), self.unplaced)

    @property
    def keys(self) -> list[str]:
        """The keys of `vectors`, or of the neighbour lists."""
        return self.neighbour_lists.keys if self.neighbour_lists else self.vectors.keys

    @cached_property
    def key_to_index(self) -> dict[str, int]:
        """The position of each of `keys`."""
        if self.neighbour_lists:
            return {key: row for row, key in enumerate(self.keys)}
        return self.vectors.key_to_index

    @property
    def langs(self) -> tuple[str, ...]:
        """The languages of the words."""
        return self.selection.langs

    @property
    def licence(self) -> str:
        """The terms of the data that the model was made from, and of its encoder."""
        terms = [f"{source.name}: {source.licence}" for source in self.sources if source.licence]
        if self.encoder:
            terms.append(f"{self.encoder.name}: {self.encoder.licence or 'no licence stated'}")
        return "; ".join(terms)

    def find(self, word: str, lang: str | None = None, *, base_forms: bool = True) -> int | None:
        """Return the row of a word as typed, or else in its normal spelling, or else of its base form.

        Among several labels, a key needs its `Label:` only if more than one label has it. A node is also found by
        its name, in any letter case.

        Args:
            word: A word or a key.
            lang: Its language, in a model of several. By default it is the model's first.
            base_forms: Whether an inflection may stand for its base form.

        Returns:
            The position in `keys`, or None if the model has no vector for it. `row` says why not.
        """
        if word in self.key_to_index:
            return self.key_to_index[word]
        meant = self._meanings(word, lang, base_forms=base_forms)
        return self.key_to_index.get(meant[0]) if len(meant) == 1 else None

    def row(self, word: str, lang: str | None = None, *, base_forms: bool = True) -> int:
        """Return the row that `find` gives for the same arguments.

        Raises:
            UnknownWordError: If the model lacks the word. The message says so if the word had no edge to place it.
            KgembedError: If several labels have the key.
        """
        where = self.name or "the model"
        match self._meanings(word, lang, base_forms=base_forms):
            case []:
                raise UnknownWordError(word, self.keys, where)
            case [key] if key in self.key_to_index:
                return self.key_to_index[key]
            case [key]:
                raise UnplacedError(key, where)
            case several:
                raise KgembedError(f"several nodes of {where} are called {word!r}; ask for {' or '.join(several)}")

    def _meanings(self, word: str, lang: str | None, *, base_forms: bool) -> list[str]:
        """The nodes that a word may mean, placed or not, so that an unplaced node is never taken for another."""
        if self._has_node(word):
            return [word]
        if self.kind == WORD:
            key = self._word_key(word, lang, base_forms=base_forms)
            return [] if key is None else [key]
        labels = main_labels(self.spaces)
        for spelling in (word, normalise(word)):
            keys = [qualified_key(label, spelling) for label in labels] if len(labels) > 1 else [spelling]
            if found := list(filter(self._has_node, keys)):
                return found
        return self._keys_by_name.get(normalise(word), [])

    @cached_property
    def _keys_by_name(self) -> dict[str, list[str]]:
        keys: dict[str, list[str]] = {}
        for key, name in self.names.items():
            keys.setdefault(normalise(name), []).append(key)
        return keys

    def _word_key(self, word: str, lang: str | None, *, base_forms: bool) -> str | None:
        name, found_lang = split_key(normalise(word), self.langs)
        lang = language_tag(lang) if lang else found_lang
        if lang not in self.langs:
            return None

        def parts_of_speech(candidate: str) -> str | None:
            key = word_key(candidate, lang, self.langs)
            if self.lexicon and key in self.key_to_index:
                return self.lexicon.parts_of_speech(self.key_to_index[key])
            return "" if self._has_node(key) else None

        if base_forms:
            irregular = self.lexicon.irregular.get(name, []) if self.lexicon and lang == "en" else []
            name = find_word(name, lang, parts_of_speech, irregular) or name
        key = word_key(name, lang, self.langs)
        if self._has_node(key):
            return key
        return self._accents.restore(key) if base_forms else None

    @cached_property
    def _accents(self) -> AccentIndex:
        return AccentIndex([*self.keys, *self.unplaced])

    def _has_node(self, key: str) -> bool:
        return key in self.key_to_index or key in self._unplaced

    @cached_property
    def _unplaced(self) -> frozenset[str]:
        return frozenset(self.unplaced)

    def find_synset(self, sense: str, lang: str | None = None) -> str | None:
        """Return the key in `spaces["synset"]` that a spelling of a sense means, or None if the model has none.

        Args:
            sense: A numbered sense such as `bank.n.02` or `bank#n#2`, a sense key, or an id such as `08420278-n`.
            lang: The language of a numbered sense's word. By default it is the model's first.
        """
        if SYNSET not in self.spaces or (name := sense_name(sense)) is None:
            return None
        if name.name in self.spaces[SYNSET]:
            return name.name
        if self.inventory is None:
            return None
        return self.inventory.find(name, self.find(name.word, lang, base_forms=False), self.spaces[SYNSET].keys)

    def embed(self, texts: str | Iterable[str], lang: str | None = None, *, strict: bool = True) -> Floats:
        """Return unit vectors for any texts, in the space of the model's nodes.

        A word or node of the model gets its own vector. Any other text is the sum of its words' vectors, in which
        rarer words weigh more. Inflections, compounds, derivations and typos are read as the words behind them.

        Args:
            texts: Some texts, which give a matrix with a row for each, or one text, which gives one vector.
            lang: Their language, in a model of several. By default it is the model's first.
            strict: Whether a text in which nothing is known is an error. Otherwise its row is all zeros.

        Raises:
            UnknownTextError: If nothing is known in a text and `strict` is set. It is a `KgembedError`.
            KgembedError: If the model has no vectors or lacks the language, or one of `texts` is not a string.

        Examples:
            >>> model.embed(["river bank", "a person who studies stars"]).shape
            (2, 300)
        """
        if isinstance(texts, str):
            return np.asarray(self.embed([texts], lang, strict=strict)[0])
        return self.texts(lang).embed(list(texts), strict=strict)

    def embed_query(self, text: str) -> list[float]:
        """Return what `embed` does for one text, as a list. neo4j-graphrag and LangChain call this.

        A text in which nothing is known gives zeros and a note, because LangChain asks for the vector of `foo` to
        learn its length. Neo4j refuses to search by zeros.
        """
        (vector,) = self.embed([text], strict=False)
        if not vector.any():
            note(f"{self.name or 'The model'} knows no word of {text[:60]!r}, so its vector is all zeros")
        return [float(number) for number in vector]

    def embed_documents(self, texts: Iterable[str]) -> list[list[float]]:
        """Return what `embed` does for some texts, as lists. LangChain calls this."""
        vectors: list[list[float]] = np.atleast_2d(self.embed(texts)).tolist()
        return vectors

    def senses(self, text: str, word: str | None = None, *, lang: str | None = None) -> list[dict[str, Any]]:
        """Return the likeliest sense of each content word of a sentence, or of a longer text.

        Args:
            text: The sentence. A whole document gives each word more to go by.
            word: Return only the senses of this word, in any inflection, and of the phrases that hold it.
            lang: The text's language, in a model of several. By default it is the model's first.

        Returns:
            For each word in order: the `word` as it stands in the text, its `synset` and `definition`, the sense's
                probability as `score`, the word's `lemma`, and the position at which it `start`s.

        Raises:
            KgembedError: If the model has no senses, or the text lacks `word`.

        Examples:
            >>> model.senses("We fished from the bank of the river.", "bank")[0]["definition"]
            'sloping land (especially the slope beside a body of water)'
        """
        return self.wordnet(lang).senses(text, word)

    def synonyms(self, words: Iterable[str], *, only_listed: bool = False, lang: str | None = None) -> list[list[str]]:
        """Return groups of synonyms for a list of words. The list as a whole decides which senses are meant.

        Args:
            words: The words, in any letter case or inflection. Those that the model lacks are named in a note.
            only_listed: Whether to leave out the synonyms that are not in the list.
            lang: The words' language, in a model of several. By default it is the model's first.

        Raises:
            KgembedError: If the model has no senses, or none of the words.
        """
        return self.wordnet(lang).synonyms([words] if isinstance(words, str) else words, only_listed=only_listed)

    def texts(self, lang: str | None = None) -> Texts:
        """Return the part of the model that embeds the text of one language, by default of its first."""
        from kgembed.semantics.texts import Texts

        tag = self._language(lang)
        if tag not in self._texts:
            self._texts[tag] = Texts(self, tag)
        return self._texts[tag]

    def wordnet(self, lang: str | None = None) -> Wordnet:
        """Return the part of the model that chooses among the senses of one language, by default of its first.

        Raises:
            KgembedError: If the model has no senses.
        """
        return self.texts(lang).wordnet

    @cached_property
    def _texts(self) -> dict[str, Texts]:
        return {}

    def _language(self, lang: str | None) -> str:
        tag = language_tag(lang) if lang else self.langs[0]
        if tag not in self.langs:
            raise KgembedError(f"{self.name} has no {tag} words; it has {', '.join(self.langs)}")
        return tag

    def rotated(self, rotation: Array) -> Model:
        """Return the model with all that lies in its space, but for `parameters`, times an orthogonal matrix."""
        rotation = np.asarray(rotation, np.float32)
        return replace(
            self,
            spaces={
                label: Vectors(each.keys, each.matrix @ rotation, each.unplaced) for label, each in self.spaces.items()
            },
            tokens=self.tokens and self.tokens.mapped(rotation),
            encoder_map=self.encoder_map and self.encoder_map.mapped(rotation),
        )

    def with_vectors_of(self, keys: Collection[str], synsets: Collection[str] = ()) -> Model:
        """Return the model with only some of its vectors. The lexicon, uses and triples follow.

        Args:
            keys: Those of `keys` to keep.
            synsets: The synsets to keep.

        Returns:
            The smaller model. Its `selection.cut_triples` counts the triples that have lost an end.
        """
        wanted, wanted_synsets = set(keys), set(synsets)
        is_kept = np.array([key in wanted for key in self.keys], bool)
        spaces, first = {}, 0
        for label, space in self.spaces.items():
            if label == SYNSET:
                rows = np.flatnonzero([key in wanted_synsets for key in space.keys])
            else:
                rows = np.flatnonzero(is_kept[first : first + len(space)])
                first += len(space)
            spaces[label] = Vectors([space.keys[row] for row in rows], space.matrix[rows])
        triples, selection = self.triples, self.selection
        if triples is not None:
            is_whole = is_kept[triples.head] & is_kept[triples.tail]
            lost = np.bincount(triples.split[~is_whole], minlength=len(SPLITS))
            if lost.any():
                train, valid, test = (lost + (selection.cut_triples or 0)).tolist()
                selection = replace(selection, cut_triples=(train, valid, test))
            triples = triples.where(is_whole).between(np.cumsum(is_kept) - 1)
        smaller = replace(
            self,
            spaces=spaces,
            triples=triples,
            selection=selection,
            names={key: name for key, name in self.names.items() if key in wanted},
            lexicon=self.lexicon.take(np.flatnonzero(is_kept)) if self.lexicon else None,
            inventory=self.inventory and self.inventory.take(is_kept, self._synsets_among(wanted_synsets)),
            uses=None if self.uses is None else self.uses[is_kept],
            contents=None if self.contents is None else self.contents[is_kept],
        )
        return smaller.with_unplaced(self.unplaced)

    def _synsets_among(self, synsets: Collection[str]) -> Array:
        return np.array([key in synsets for key in self.spaces[SYNSET].keys], bool)

    def with_unplaced(self, unplaced: Collection[str]) -> Model:
        """Return the model with these keys as `unplaced`, which each of its spaces can then explain too."""
        if not unplaced and not self.unplaced:
            return self
        is_qualified = len(main_labels(self.spaces)) > 1
        spaces = {}
        for label, space in self.spaces.items():
            prefix = qualified_key(label, "") if is_qualified and label != SYNSET else ""
            own = [key.removeprefix(prefix) for key in unplaced if key.startswith(prefix)]
            spaces[label] = Vectors(space.keys, space.matrix, own)
        return replace(self, spaces=spaces, unplaced=tuple(unplaced))

    def in_language(self, lang: str | None = None) -> Model:
        """Return the words of one language under their plain names.

        Args:
            lang: The language. By default it is the model's first.

        Raises:
            KgembedError: If the model does not have the language.
        """
        tag = self._language(lang)
        if len(self.langs) == 1:
            return self
        suffix = f"@{tag}"
        is_kept = np.array([key.endswith(suffix) for key in self.keys], bool)
        rows = np.flatnonzero(is_kept)
        names = [self.keys[row].removesuffix(suffix) for row in rows]
        unplaced = tuple(key.removesuffix(suffix) for key in self.unplaced if key.endswith(suffix))
        spaces, inventory = {WORD: Vectors(names, self.vectors.matrix[rows], unplaced)}, self.inventory
        if inventory:
            spaces[SYNSET] = self.spaces[SYNSET]
            inventory = inventory.take(is_kept, np.ones(len(spaces[SYNSET]), bool))
        return replace(
            self,
            spaces=spaces,
            parameters={},
            triples=None,
            lexicon=self.lexicon.take(rows) if self.lexicon else None,
            uses=None if self.uses is None else self.uses[rows],
            inventory=inventory,
            selection=replace(self.selection, langs=(tag,)),
            unplaced=unplaced,
        )
