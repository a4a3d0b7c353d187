"""A user's choice of sources and restrictions, checked against what is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from kgembed.db import catalogue, words
from kgembed.db.connection import Connection, Row
from kgembed.errors import KgembedError, check_choice
from kgembed.support.provenance import Selection, SourceRecord
from kgembed.text.words import language_tag, part_of_speech
from kgembed.word_lists import Words, read_words

Names = str | Sequence[str]
_NO_LIMIT = 1 << 40


class Restrictions(TypedDict, total=False):
    """What narrows an export. Lists of names may be one string with commas."""

    vocab_size: int | None
    keep: Words | None
    vocab: Words | None
    relations: Names | None
    pos: Names | None
    lang: Names | None
    responses: str | None


def listed(names: Names | None) -> list[str]:
    items = [names] if isinstance(names, str) else names or []
    return list(dict.fromkeys(name.strip() for item in items for name in item.split(",") if name.strip()))


@dataclass(frozen=True)
class Scope:
    sources: list[Row]
    selection: Selection
    keep: list[str]
    vocab: list[str] | None

    @classmethod
    def of(cls, db: Connection, graph: Names, restrictions: Restrictions) -> Scope:
        if unknown := set(restrictions) - set(Restrictions.__annotations__):
            raise KgembedError(f"an export has no option {min(unknown)}")
        sources, langs = _sources_and_languages(db, listed(graph), listed(restrictions.get("lang")))
        kinds = {source["kind"] for source in sources}
        size, responses = restrictions.get("vocab_size"), restrictions.get("responses")
        pos = tuple(sorted({part_of_speech(name) for name in listed(restrictions.get("pos"))}))
        if size is not None and size < 1:
            raise KgembedError("--vocab-size must be at least 1")
        if pos and "wordnet" not in kinds:
            raise KgembedError("only a wordnet has parts of speech; leave out --pos")
        if responses:
            _check_responses(responses := responses.lower(), sources)
        relations = _relations(restrictions.get("relations"), sources)

        def names_in(typed: Words) -> list[str]:
            if "triples" in kinds:
                return read_words(typed)
            wanted, among = read_words(typed), [source["name"] for source in sources]
            return sorted({name for lang in langs for name in words.resolve(db, wanted, lang, sources=among).values()})

        keep, vocab = restrictions.get("keep"), restrictions.get("vocab")
        selection = Selection(langs, size, relations, pos or None, responses)
        return cls(sources, selection, names_in(keep) if keep else [], None if vocab is None else names_in(vocab))

    @property
    def provenance(self) -> tuple[SourceRecord, ...]:
        return tuple(map(catalogue.provenance, self.sources))

    @property
    def is_narrowed(self) -> bool:
        return self.selection.vocab_size is not None or self.vocab is not None

    @property
    def pos(self) -> list[str] | None:
        """The values of `Synset.pos` that are selected, or None for all."""
        letters = self.selection.pos or ()
        return [*letters, *"s" * ("a" in letters)] or None

    @property
    def relations(self) -> list[str] | None:
        return list(self.selection.relations) if self.selection.relations else None

    @property
    def association_relations(self) -> list[str] | None:
        if self.selection.responses != "r1":
            return self.relations
        return ["r1"] if self.relations is None or "r1" in self.relations else []

    def names(self, *kinds: str) -> list[str]:
        return [source["name"] for source in self.sources if source["kind"] in kinds]

    def stated_relations(self, kind: str) -> list[str]:
        return sorted({name for source in self.sources if source["kind"] == kind for name in source["relations"]})

    def vocabulary(self, db: Connection) -> dict[str, list[Any]]:
        """The columns name, lang, node and degree, in rank order. A wordnet ranks the words if there is one."""
        kind = next(kind for kind in ("wordnet", "associations", "triples") if self.names(kind))
        size = self.selection.vocab_size or _NO_LIMIT
        if len(self.keep) > size:
            raise KgembedError(f"--keep names {len(self.keep):,} words, more than --vocab-size {size:,} has room for")
        (found,) = db.run(
            f"export/vocabulary_{kind}",
            sources=self.names(kind, "translation"),
            langs=list(self.selection.langs),
            pos=self.pos,
            relations=self.association_relations if kind == "associations" else self.relations,
            words=None if self.vocab is None else [*self.vocab, *self.keep],
            keep=self.keep,
            size=size,
        )
        return found

    def check_unchanged(self, db: Connection) -> None:
        for source in self.sources:
            if catalogue.complete_source(db, source["name"]) != source:
                raise KgembedError(f"the source {source['name']} changed while it was read; run the command again")


def _sources_and_languages(db: Connection, names: list[str], typed: list[str]) -> tuple[list[Row], tuple[str, ...]]:
    """The named sources, with the wordnet under a translation and the translations into the languages asked for."""
    if not names:
        raise KgembedError("name a source in --graph")
    named = [catalogue.complete_source(db, name) for name in names]
    own = named[0]["langs"]
    langs = tuple(dict.fromkeys(map(language_tag, typed))) or ("en" if "en" in own or not own else own[0],)
    names = [*(source["base"] for source in named if source.get("base")), *names]
    covered = {lang for source in named for lang in source["langs"]}
    for source in catalogue.sources(db).values():
        if source.get("base") in names and set(source["langs"]) & set(langs) - covered:
            names.append(source["name"])
    sources = [catalogue.complete_source(db, name) for name in dict.fromkeys(names)]

    kinds = [source["kind"] for source in sources]
    if kinds.count("wordnet") > 1 or ("triples" in kinds and len(kinds) > 1):
        raise KgembedError("--graph takes one wordnet with any association norms, or one source of triples")
    for source in named:
        if source["kind"] == "associations" and not set(source["langs"]) & set(langs):
            raise KgembedError(f"{source['name']} has no {', '.join(langs)} words; pass --lang {source['langs'][0]}")
    available = sorted({lang for source in sources for lang in source["langs"]})
    for lang in langs if available else ():
        if lang not in available:
            raise KgembedError(f"{names[0]} has no {lang} words (it has {', '.join(available)}); ingest them first")
    return sources, langs if available else ("en",)


def _relations(typed: Names | None, sources: list[Row]) -> tuple[str, ...] | None:
    known = sorted({name for source in sources for name in source["relations"]})
    by_folded = {name.lower(): name for name in known}
    items = [typed] if isinstance(typed, str) else typed or []
    names = [name for item in items for name in ([item] if item in known else listed(item))]
    chosen = {name if name in known else by_folded.get(name.lower(), name) for name in names}
    for name in sorted(chosen):
        check_choice("relation", name, known)
    return tuple(sorted(chosen)) or None


def _check_responses(responses: str, sources: list[Row]) -> None:
    check_choice("--responses", responses, ("r1", "r123"))
    norms = [source for source in sources if source["kind"] == "associations"]
    if not norms:
        raise KgembedError("--responses is for association norms; pass --graph swow")
    for source in norms:
        if responses == "r1" and "r1" not in source["relations"]:
            raise KgembedError(f"{source['name']} does not keep first responses apart; load a participant file")
        if responses == "r123" and source["relations"] == ["r1"]:
            raise KgembedError(f"{source['name']} has first responses only; load the R123 table or a participant file")
