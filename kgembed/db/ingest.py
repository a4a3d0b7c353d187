"""Loading a source into the database, and taking it out again."""

from collections.abc import Mapping, Sequence
from typing import Any

from kgembed.db import catalogue, indexes, words, write_back
from kgembed.db.catalogue import COMPLETE
from kgembed.db.connection import Connection, Row
from kgembed.errors import KgembedError
from kgembed.source import Columns, Source, collector_paused
from kgembed.support.progress import Advance, note, progress
from kgembed.support.provenance import checksum_of

MAX_NAME_BYTES = 4000  # Neo4j cannot index a name much longer than twice this
MAX_RELATION_TYPES = 10_000  # Neo4j never frees a type, and a database has room for 65,535
_PRINCETON_30_SYNSETS = 117_659
_PRINCETON_30_IDS = "5ac3307d5224b206c68f16e77407731b296bc205d5c2d83b6fc40882ad6bc1bf"


@collector_paused()
def ingest(
    db: Connection, source: Source, name: str, *, replace: bool, base: str, discard_additions: bool = False
) -> Row:
    """Load a source, unless the very same one is there. `base` is the wordnet that a translation attaches to."""
    checksum, vocabulary = source.checksum(), source.words()
    entities = sorted({*source.triples.get("head", ()), *source.triples.get("tail", ())})
    relations = _relations(source)
    _check_limits([*(word for word, _ in vocabulary), *entities, *relations], relations)
    attached_to = base if source.kind == "translation" else None
    with db.writing():
        old = catalogue.sources(db).get(name)
        if old and old["state"] == COMPLETE:
            if (old["checksum"], old.get("base")) == (checksum, attached_to):
                note(f"The source {name} is loaded already")
                return old
            if not replace:
                raise KgembedError(f"the source {name} holds other data; pass --replace, or choose a --name")
        if not old and db.run("ingest/name_in_use", source=name)[0]["taken"]:
            raise KgembedError(f"data that kgembed did not make has source = {name!r}; choose another --name")
        if attached_to == name:
            raise KgembedError(f"a .tab file adds words to the wordnet {name}; give it another --name")
        base_synsets = _synsets_to_attach_to(db, base, source.lemmas["synset"]) if attached_to else {}
        words.existing(db, vocabulary)
        if old:
            _empty(db, old)

        tables = (source.synsets, source.lemmas, source.synset_links, source.lemma_links)
        synsets, lemmas, *links = map(_size, (*tables, source.associations, source.triples))
        catalogue.set_source(
            db,
            name,
            state="loading",
            kind=source.kind,
            checksum=checksum,
            version=source.version,
            licence=source.licence,
            base=attached_to,
            langs=sorted({lang for _, lang in vocabulary}),
            relations=relations,
            words=len(vocabulary),
            entities=len(entities),
            synsets=synsets,
            lemmas=lemmas,
            edges=sum(links),
        )
        with progress(f"Loading {name}", synsets + lemmas + sum(links)) as advance:
            word_nodes = words.ensure(db, vocabulary) if vocabulary else {}
            if source.lemmas:
                _write_wordnet(db, source, name, word_nodes, base_synsets, advance)
            if source.associations:
                ends = {end: _word_nodes(source.associations, end, word_nodes) for end in ("cue", "response")}
                db.in_batches("ingest/associations", source.associations | ends, None, advance, source=name)
            if source.triples:
                nodes = db.in_batches("ingest/entities", {"name": entities}, source=name)["node"]
                triples = _between(source.triples, dict(zip(entities, nodes, strict=True)))
                db.in_batches("ingest/triples", triples, None, advance)
                indexes.ensure_lookup(db, "Entity", "name")
        if old:
            db.run("ingest/remove_unused_words")
        catalogue.set_source(db, name, state=COMPLETE)
        return catalogue.sources(db)[name]


def remove(db: Connection, name: str, *, discard_additions: bool = False) -> None:
    with db.writing(), progress(f"Removing the source {name}"):
        known = catalogue.sources(db)
        if name not in known:
            raise KgembedError(f"there is no source {name!r} (loaded: {', '.join(known) or 'none'})")
        _empty(db, known[name])
        db.run("ingest/remove_unused_words")
        db.run("ingest/forget_source", name=name)


def _empty(db: Connection, source: Row) -> None:
    name = source["name"]
    if attached := [other["name"] for other in catalogue.sources(db).values() if other.get("base") == name]:
        raise KgembedError(f"the words of {', '.join(attached)} hang on the synsets of {name}; remove them first")
    for model in catalogue.models(db).values():
        if model.get("host") == name:
            note(f"The model {model['name']} has vectors on nodes of {name}, so only its saved file stays")
            write_back.erase(db, model)
    catalogue.set_source(db, name, state="removing")
    inflected = db.run("ingest/words_with_forms")[0]
    db.run("ingest/remove_associations", source=name)
    for label in ("Lemma", "Synset", "Entity"):
        db.run("ingest/remove_nodes", {"label": label}, source=name)
    db.in_batches("ingest/forms", inflected)


def _write_wordnet(
    db: Connection,
    source: Source,
    name: str,
    word_nodes: dict[words.Word, int],
    synset_nodes: dict[str, int],
    advance: Advance,
) -> None:
    if source.synsets:
        nodes = db.in_batches("ingest/synsets", source.synsets, None, advance, source=name)["node"]
        synset_nodes = dict(zip(source.synsets["id"], nodes, strict=True))
        db.in_batches("ingest/links", _between(source.synset_links, nodes), None, advance)
    ends = {
        "word": _word_nodes(source.lemmas, "word", word_nodes),
        "synset": [synset_nodes[synset] for synset in source.lemmas["synset"]],
    }
    nodes = db.in_batches("ingest/lemmas", source.lemmas | ends, None, advance, source=name)["node"]
    db.in_batches("ingest/links", _between(source.lemma_links, nodes), None, advance)
    inflected = {word for word, forms in zip(ends["word"], source.lemmas["forms"], strict=True) if forms}
    db.in_batches("ingest/forms", {"node": sorted(inflected)})
    for property in ("name", "id"):
        indexes.ensure_lookup(db, "Synset", property)


def _synsets_to_attach_to(db: Connection, base: str, wanted: list[str]) -> dict[str, int]:
    """The base wordnet's synset for each id of a `.tab` file, whose offsets are those of Princeton's 3.0."""
    record = catalogue.complete_source(db, base)
    advice = "load Princeton's WordNet 3.0 with `kgembed ingest wordnet` and name it in --attach-to"
    if record["kind"] != "wordnet" or record["version"] not in ("3.0", ""):
        raise KgembedError(f".tab files use WordNet 3.0's offsets, and {base} is not that wordnet; {advice}")
    (found,) = db.run("ingest/synset_ids", source=base)
    nodes = {id_.replace("-s", "-a"): node for id_, node in zip(found["id"], found["node"], strict=True)}
    # Repackaged copies keep the version but shift offsets, some onto other synsets.
    if len(nodes) > _PRINCETON_30_SYNSETS * 0.9 and checksum_of(sorted(nodes)) != _PRINCETON_30_IDS:
        raise KgembedError(f"the offsets of {base} differ from those of Princeton's WordNet 3.0; {advice}")
    if lost := [id_ for id_ in wanted if id_.replace("-s", "-a") not in nodes]:
        raise KgembedError(
            f"{len(lost):,} rows name synsets that {base} lacks, such as {lost[0]}; "
            "the file is for another wordnet, or those rows need mending"
        )
    return {id_: nodes[id_.replace("-s", "-a")] for id_ in wanted}


def _relations(source: Source) -> list[str]:
    """The relation names that an export of this source has."""
    if source.associations:
        return [name for name in ("r1", "r2", "r3") if source.associations[name][0] is not None] or ["associates"]
    if source.triples:
        return sorted(set(source.triples["relation"]))
    stated = {*source.synset_links.get("relation", ()), *source.lemma_links.get("relation", ())}
    return sorted({"synonym", *(name.lower() for name in stated)})


def _check_limits(names: list[str], relations: list[str]) -> None:
    if len(relations) > MAX_RELATION_TYPES:
        raise KgembedError(
            f"{len(relations):,} relation types is over the limit of {MAX_RELATION_TYPES:,}; "
            "is the second column the relation?"
        )
    if long := next((name for name in names if len(name.encode()) > MAX_NAME_BYTES), None):
        raise KgembedError(f"the name {long[:30]!r}... is over the limit of {MAX_NAME_BYTES:,} bytes")


def _size(table: Columns) -> int:
    return len(next(iter(table.values()), ()))


def _word_nodes(table: Columns, column: str, nodes: dict[words.Word, int]) -> list[int]:
    return [nodes[word] for word in zip(table[column], table["lang"], strict=True)]


def _between(links: Columns, nodes: Mapping[Any, int] | Sequence[int]) -> Columns:
    return links | {end: [nodes[key] for key in links[end]] for end in ("head", "tail") if links}
