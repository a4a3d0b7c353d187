"""A user's choice of sources and restrictions, checked against what is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from kgembed.db import catalogue, spelling
from kgembed.db.connection import Connection, Row
from kgembed.db.spelling import Names, listed
from kgembed.errors import KgembedError, check_choice, for_caller, option
from kgembed.support.progress import note
from kgembed.support.provenance import Selection, SourceRecord
from kgembed.text.words import language_tag, split_key, word_key

if TYPE_CHECKING:
    from kgembed.word_lists import Words

_NO_LIMIT = 1 << 40
_NAMED_UNKNOWN_WORDS = 50


class Restrictions(TypedDict, total=False):
    """What narrows an export. A list of names may be one string with commas.

    Attributes:
        vocab_size: Only this many words: those of `keep`, and then the best connected.
        keep: Words that rank first, as a list or a file.
        vocab: Only these words, as a list or a file.
        relations: Only these relations.
        pos: Only these parts of speech: n, v, a, r, or s for adjective satellites.
        lang: The languages of the words.
        responses: Of association norms, `r1` for first responses, or `r123` for all three.
    """

    vocab_size: int | None
    keep: Words | None
    vocab: Words | None
    relations: Names | None
    pos: Names | None
    lang: Names | None
    responses: str | None


class Member(NamedTuple):
    """A word or entity of a vocabulary: its key in a graph, and the id of its node."""

    key: str
    node: int


@dataclass(frozen=True)
class Scope:
    """The records of the chosen sources, and the part of them that is selected."""

    sources: list[Row]
    selection: Selection

    @classmethod
    def of(cls, db: Connection, graph: Names, restrictions: Restrictions, bridge: str | None = None) -> Scope:
        """Return the scope that a user asked for, and name the listed words that its sources lack.

        Association norms may be in the `bridge` language, which `with_bridge` then adds.

        Raises:
            KgembedError: If a source is not loaded whole, or a restriction does not fit the sources.
        """
        if unknown := set(restrictions) - set(Restrictions.__optional_keys__):
            raise KgembedError(f"an export has no option {min(unknown)}")
        sources, langs = _sources_and_languages(db, listed(graph), listed(restrictions.get("lang")), bridge)
        size, pos = restrictions.get("vocab_size"), spelling.pos_letters(restrictions.get("pos"))
        if size is not None and size < 1:
            raise KgembedError(f"{option('vocab_size')} must be at least 1")
        if pos and not any(source["kind"] == "wordnet" for source in sources):
            raise KgembedError(f"only a wordnet has parts of speech; leave out {option('pos')}")
        responses = _responses(restrictions.get("responses"), sources)
        relations = _relations(restrictions.get("relations"), sources)
        scope = cls(sources, Selection(langs, size, relations, pos or None, responses, bridge=bridge))

        keep, vocab = restrictions.get("keep"), restrictions.get("vocab")
        keep_keys = scope._keys_of(db, keep, "keep") if keep else None
        vocab_keys = None if vocab is None else scope._keys_of(db, vocab, "vocab")
        if size and keep_keys and len(keep_keys) > size:
            raise KgembedError(
                f"{option('keep')} names {len(keep_keys):,} words, more than {option('vocab_size', size)} has room for"
            )
        return cls(sources, replace(scope.selection, keep=keep_keys, vocab=vocab_keys))

    @classmethod
    def repeating(cls, db: Connection, sources: Sequence[SourceRecord], selection: Selection) -> Scope:
        """Return the scope of an earlier export, over its sources as they are now.

        Raises:
            KgembedError: If one of them is no longer loaded whole.
        """
        records = [catalogue.complete_source(db, source.name) for source in sources]
        return cls(records, replace(selection, cut_triples=None)).with_bridge()

    def with_bridge(self) -> Scope:
        """Return this scope with the words of its bridge language too, if it has one."""
        selection = self.selection
        if selection.bridge is None or selection.bridge in selection.langs:
            return self
        return Scope(self.sources, replace(selection, langs=(*selection.langs, selection.bridge)))

    def uncut(self) -> Scope:
        """Return this scope with all of its words."""
        return Scope(self.sources, replace(self.selection, vocab_size=None, keep=None, vocab=None))

    @property
    def provenance(self) -> tuple[SourceRecord, ...]:
        """The sources as a graph records them."""
        return tuple(map(catalogue.provenance, self.sources))

    @property
    def is_cut(self) -> bool:
        """Whether only some of the words are selected."""
        return self.selection.vocab_size is not None or self.selection.vocab is not None

    @property
    def pos(self) -> list[str] | None:
        """The values of `Synset.pos` that are selected, or None for all."""
        return spelling.synset_types(self.selection.pos)

    @property
    def relations(self) -> list[str] | None:
        """The relations that are selected, or None for all."""
        return list(self.selection.relations) if self.selection.relations else None

    @property
    def association_relations(self) -> list[str] | None:
        """The relations that are selected from association norms, or None for all."""
        if self.selection.responses != "r1":
            return self.relations
        return ["r1"] if self.relations is None or "r1" in self.relations else []

    def names(self, *kinds: str) -> list[str]:
        """Return the names of the sources of these kinds."""
        return [source["name"] for source in self.sources if source["kind"] in kinds]

    def stated_relations(self, kind: str) -> list[str]:
        """Return the relations that the sources of a kind have, selected or not."""
        return sorted({name for source in self.sources if source["kind"] == kind for name in source["relations"]})

    def vocabulary(self, db: Connection) -> list[Member]:
        """Return the selected words or entities in rank order. A wordnet ranks the words if there is one."""
        size, keep, vocab = self.selection.vocab_size or _NO_LIMIT, self.selection.keep or (), self.selection.vocab
        listed_keys = [*keep, *(vocab or ())]
        kind = next(kind for kind in ("wordnet", "associations", "triples") if self.names(kind))
        members = self._ranked(db, kind, None if vocab is None else listed_keys, size)

        missing = set(keep if len(members) == size else listed_keys) - {member.key for member in members}
        if missing and kind == "wordnet" and self.names("associations") and not self.pos:
            in_norms_only = self._ranked(db, "associations", sorted(missing), size)
            missing -= {member.key for member in in_norms_only}
            kept = set(keep)
            members = sorted([*members, *in_norms_only], key=lambda member: member.key not in kept)[:size]
        _name_left_out(sorted(missing), "outside the selected parts of speech or relations")
        return members

    def check_unchanged(self, db: Connection) -> None:
        """Raise `KgembedError` if a source has been written to since this scope was made."""
        for source in self.sources:
            if catalogue.complete_source(db, source["name"]) != source:
                raise KgembedError(f"the source {source['name']} changed while it was read; try again")

    def _ranked(self, db: Connection, kind: str, among: Sequence[str] | None, size: int) -> list[Member]:
        langs = self.selection.langs

        def spelled_out(keys: Sequence[str]) -> list[str]:
            return list(keys) if kind == "triples" else ["@".join(split_key(key, langs)) for key in keys]

        (found,) = db.run(
            f"export/vocabulary_{kind}",
            sources=self.names(kind, "translation"),
            langs=list(langs),
            pos=self.pos,
            relations=self.association_relations if kind == "associations" else self.relations,
            words=None if among is None else spelled_out(among),
            keep=spelled_out(self.selection.keep or ()),
            size=size,
        )
        rows = zip(found["name"], found["lang"], found["node"], strict=True)
        return [Member(word_key(name, lang, langs), node) for name, lang, node in rows]

    def _keys_of(self, db: Connection, words: Words, option_name: str) -> tuple[str, ...]:
        """The keys that listed words have in the sources. Among several languages, `gift@da` picks one."""
        from kgembed.word_lists import read_words  # needs more than a look-up can wait for

        typed, sources = list(dict.fromkeys(read_words(words))), [source["name"] for source in self.sources]
        if self.names("triples"):
            keys = known = set(db.run("export/find_entities", names=typed, sources=sources)[0]["name"])
        else:
            keys, known, langs = set(), set(), self.selection.langs
            for lang in langs:
                plain = {word: word.removesuffix(f"@{lang}") if len(langs) > 1 else word for word in typed}
                names = spelling.resolve(db, plain.values(), lang, sources=sources)
                keys.update(word_key(name, lang, langs) for name in names.values())
                known.update(word for word in typed if plain[word] in names)
        _name_left_out(
            [word for word in typed if word not in known], f"of {option(option_name)} not in {', '.join(sources)}"
        )
        return tuple(sorted(keys))


def bridge_for(db: Connection, graph: Names | None, lang: Names | None) -> str | None:
    """Return the language of a wordnet, if all that are asked for are only lemmas attached to it; and else None."""
    loaded = catalogue.sources(db)
    named = [loaded[name] for name in listed(graph or "wordnet") if name in loaded]
    bases = [loaded.get(source.get("base") or source["name"], source) for source in named]
    wordnet = next((source for source in bases if source["kind"] == "wordnet"), None)
    if wordnet is None:
        return None
    langs = set(map(language_tag, listed(lang))) or {_default_language(named[0])}
    return None if langs & set(wordnet["langs"]) or not wordnet["langs"] else _default_language(wordnet)


def default_sources(db: Connection, method: str, lang: Names | None) -> list[str]:
    """Return `wordnet`; and for fuse `swow` too, if that is loaded in one of the languages."""
    swow = catalogue.sources(db).get("swow")
    langs = set(map(language_tag, listed(lang) or ["en"]))
    if method != "fuse" or not swow or swow["kind"] != "associations" or not langs & set(swow["langs"]):
        return ["wordnet"]
    licence = swow["licence"] or "not stated"
    note(f"Adding swow; pass {option('graph', 'wordnet')} to leave it out. Its licence: {licence}")
    return ["wordnet", "swow"]


def _name_left_out(words: Sequence[str], why: str) -> None:
    if words:
        more = f" and {len(words) - _NAMED_UNKNOWN_WORDS:,} more" if len(words) > _NAMED_UNKNOWN_WORDS else ""
        count = "1 word" if len(words) == 1 else f"{len(words):,} words"
        note(f"Left out {count} {why}: {', '.join(map(repr, words[:_NAMED_UNKNOWN_WORDS]))}{more}")


def _sources_and_languages(
    db: Connection, names: list[str], typed: list[str], bridge: str | None
) -> tuple[list[Row], tuple[str, ...]]:
    """The named sources, with the wordnet under a translation and the translations into the languages asked for."""
    if not names:
        raise KgembedError(f"name a source in {option('graph')}")
    named = [catalogue.complete_source(db, name) for name in names]
    langs = tuple(dict.fromkeys(map(language_tag, typed))) or (_default_language(named[0]),)
    names = [*(source["base"] for source in named if source.get("base")), *names]
    lacking = set(langs) - {lang for source in named for lang in source["langs"]}
    for source in catalogue.sources(db).values():
        if source.get("base") in names and lacking.intersection(source["langs"]):
            names.append(source["name"])
    sources = [catalogue.complete_source(db, name) for name in dict.fromkeys(names)]

    kinds = [source["kind"] for source in sources]
    if kinds.count("wordnet") > 1 or ("triples" in kinds and len(kinds) > 1):
        raise KgembedError(f"{option('graph')} takes one wordnet with any association norms, or one source of triples")
    for source in named:
        if source["kind"] == "associations" and not set(source["langs"]) & {*langs, bridge}:
            way_out = option("lang", source["langs"][0])
            raise KgembedError(f"{source['name']} has no {', '.join(langs)} words; pass {way_out}")
    available = sorted({lang for source in sources for lang in source["langs"]})
    if not available:
        return sources, ("en",)
    for lang in langs:
        if lang not in available:
            raise KgembedError(f"{names[0]} has no {lang} words (it has {', '.join(available)}); ingest them first")
    return sources, langs


def _default_language(source: Row) -> str:
    return "en" if "en" in source["langs"] or not source["langs"] else str(source["langs"][0])


def _relations(typed: Names | None, sources: list[Row]) -> tuple[str, ...] | None:
    known = sorted({name for source in sources for name in source["relations"]})
    by_lower_case = {name.lower(): name for name in known}
    chosen: set[str] = set()
    for item in [typed] if isinstance(typed, str) else typed or []:
        names = [item] if item in known else listed(item)  # a relation's own name may hold a comma
        chosen.update(name if name in known else by_lower_case.get(name.lower(), name) for name in names)
    for name in sorted(chosen):
        check_choice("relation", name, known)
    return tuple(sorted(chosen)) or None


def _responses(typed: str | None, sources: list[Row]) -> str | None:
    if not typed:
        return None
    responses = typed.lower()
    check_choice(for_caller("--responses", "responses"), responses, ("r1", "r123"))
    norms = [source for source in sources if source["kind"] == "associations"]
    if not norms:
        raise KgembedError(f"{option('responses')} is for association norms; pass {option('graph', 'swow')}")
    for source in norms:
        if responses == "r1" and "r1" not in source["relations"]:
            raise KgembedError(f"{source['name']} does not keep first responses apart; load a participant file")
        if responses == "r123" and source["relations"] == ["r1"]:
            raise KgembedError(f"{source['name']} has first responses only; load the R123 table or a participant file")
    return responses
