"""Loading a source into the database, and taking it out again."""

from kgembed.db import (
    bulk_import,
    catalogue,
    indexes,
    ledger,
    model_values,
    privileges,
    translations,
    words,
    write_back,
)
from kgembed.db.catalogue import COMPLETE
from kgembed.db.connection import Connection, Row, Table
from kgembed.db.private_connection import PrivateConnection
from kgembed.db.source_changes import Changes
from kgembed.db.source_layout import ENTITY_DETAILS, Layout, Links, Nodes, take
from kgembed.errors import KgembedError, option
from kgembed.source import Source, collector_paused
from kgembed.support.progress import Advance, note, progress

MAX_NAME_BYTES = 4000  # Neo4j cannot index a name much longer than twice this
MAX_RELATION_TYPES = 10_000  # Neo4j never frees a type, and a database has room for 65,535
_LOOKUP_INDEXES = (("Synset", "name"), ("Synset", "id"), ("Entity", "name"))


@collector_paused()
def ingest(
    db: Connection, source: Source, name: str, *, replace: bool, base: str, discard_additions: bool = False
) -> Row:
    """Load a source and return its record. Nothing is done if the very same one is there, unless `replace`.

    Args:
        db: The database.
        source: What a loader has read.
        name: The source's name in the database.
        replace: Whether to turn a source of that name into this one, which also repairs it. Users' additions stay.
        base: The wordnet that a translation attaches to.
        discard_additions: Whether users' additions may be deleted with what the new version no longer has.

    Raises:
        KgembedError: If the name is taken, additions would be lost, or the server refuses the work.
    """
    layout = Layout(source)
    description = _description(source, layout, base)
    _check_limits([*layout.words.table["name"], *layout.owned["Entity"].table["name"]], description["relations"])
    privileges.check_loading(db, [nodes.label for nodes in (layout.words, *layout.owned.values()) if nodes.ids])
    if isinstance(db, PrivateConnection) and not description["base"]:
        record = {"name": name, "state": "loading", **description}
        if bulk_import.load_if_empty(db, layout, record):
            if finished := _finish_import(db, layout, name, description):
                return finished
            layout = Layout(source)
    with db.writing():
        old = catalogue.sources(db).get(name)
        is_same = old is not None and all(old.get(key) == description[key] for key in ("checksum", "base"))
        if old and old["state"] == COMPLETE and not replace:
            if not is_same:
                raise KgembedError(
                    f"the source {name} holds other data; pass {option('replace', True)}, "
                    f"or choose another {option('name')}"
                )
            note(f"The source {name} is loaded already")
            return old
        if not old and db.run("ingest/name_in_use", source=name)[0]["taken"]:
            raise KgembedError(f"data that kgembed did not make has source = {name!r}; choose another {option('name')}")
        if description["base"]:
            _attach(db, layout.synsets, name, base)
        known_words = words.existing(db, layout.vocabulary)
        if old:
            layout.words.ids = [known_words.get(word) for word in layout.vocabulary]
            with progress(f"Comparing {name} with the file"):
                _clear_the_way(db, old, layout, "loading", is_repair=is_same, discard_additions=discard_additions)
            known_words = words.existing(db, layout.vocabulary)  # some may have gone with a model

        catalogue.set_source(db, name, state="loading", ledger=ledger.save(db, layout.ledger_entries()), **description)
        _load(db, layout, name, known_words)
        if old:
            _tidy(db)
        catalogue.set_source(db, name, state=COMPLETE)
        return catalogue.sources(db)[name]


@collector_paused()
def remove(db: Connection, name: str, *, discard_additions: bool = False) -> None:
    """Take a source out of the database, with the models that have vectors on its nodes.

    Raises:
        KgembedError: If there is no such source, a translation is attached to it, or users' additions would be lost
            and `discard_additions` is not set.
    """
    with db.writing(), progress(f"Removing the source {name}"):
        known = catalogue.sources(db)
        if name not in known:
            raise KgembedError(f"there is no source {name!r} (loaded: {', '.join(known) or 'none'})")
        nothing = Layout(Source(known[name]["kind"]))
        _clear_the_way(db, known[name], nothing, "removing", is_repair=False, discard_additions=discard_additions)
        catalogue.set_source(db, name, ledger=ledger.EMPTY)
        _tidy(db)
        db.write("ingest/forget_source", name=name)


def _finish_import(db: Connection, layout: Layout, name: str, description: Row) -> Row | None:
    """Add what the importer leaves out and return the record, or None if another command has been at the source."""
    with db.writing():
        record = catalogue.sources(db).get(name)
        if record is None or "written" in record:
            return None
        # The description is set again, since the importer drops empty lists.
        catalogue.set_source(db, name, ledger=ledger.save(db, layout.ledger_entries()), **description)
        bulk_import.restore_empty_lists(db, layout)
        nodes = [node for node in layout.words.ids if node is not None]
        _load(db, layout, name, dict(zip(layout.vocabulary, nodes, strict=True)))
        catalogue.set_source(db, name, state=COMPLETE)
        return catalogue.sources(db)[name]


def _attach(db: Connection, synsets: Nodes, name: str, base: str) -> None:
    if base == name:
        raise KgembedError(f"a .tab file adds words to the wordnet {name}; give it another {option('name')}")
    found = translations.base_synsets(db, base, synsets.table["id"])
    synsets.ids = [node for node, _ in found]
    synsets.table["id"] = [stored_id for _, stored_id in found]


def _clear_the_way(
    db: Connection, old: Row, layout: Layout, state: str, *, is_repair: bool, discard_additions: bool
) -> None:
    """Leave only what the layout has too. Every refusal comes before the first change."""
    name = old["name"]
    attached = [other["name"] for other in catalogue.sources(db).values() if other.get("base") == name]
    if attached and not is_repair:
        raise KgembedError(f"the words of {', '.join(attached)} hang on the synsets of {name}; remove them first")
    changes = Changes(db, old, layout, is_repair=is_repair)
    hosted = [model for model in catalogue.models(db).values() if model.get("host") == name]
    is_whole = not any(nodes.missing() for nodes in layout.owned.values())
    vectors = {(node, model["name"]) for model in hosted for node in model_values.vector_nodes(db, model)}
    is_new_release = not is_repair and old["kind"] == "triples" and bool(layout.owned["Entity"].ids)
    if is_repair and is_whole:
        hosted = []  # every node stays, with its vectors
    elif is_new_release and len(layout.owned["Entity"].missing()) < len(layout.owned["Entity"].ids):
        hosted = []  # the nodes that stay keep their vectors, and `update` places the others
    losses = changes.losses(vectors)
    if losses and not discard_additions:
        more = f" and {len(losses) - 1:,} more" if len(losses) > 1 else ""
        raise KgembedError(
            f"this would delete what you have added to {name}: {losses[0]}{more}; "
            f"move or delete your additions, or pass {option('discard_additions', True)}"
        )

    for model in hosted:
        note(f"The model {model['name']} has vectors on nodes of {name}, so only its saved file stays")
        write_back.erase(db, model)
    if changes.new_ledger is not None:
        catalogue.set_source(db, name, ledger=ledger.save(db, changes.new_ledger))
    details = sorted({*old.get("details", ()), *layout.details})  # until the end, nodes may have either
    catalogue.set_source(db, name, state=state, details=details or None)
    changes.apply(db)


def _tidy(db: Connection) -> None:
    """Clear what was there only for an earlier version of a source."""
    words.update_forms(db, db.in_parts("ingest/words_with_forms")["node"])
    words.remove_unused(db)
    ledger.remove_unused(db)


def _load(db: Connection, layout: Layout, name: str, known_words: dict[words.Word, int]) -> None:
    """Write the nodes and relationships that the database does not have yet, and index them."""
    synsets, lemmas, entities = (layout.owned[label] for label in ("Synset", "Lemma", "Entity"))
    counted_links = (*layout.associations, *layout.statements)
    total = sum(len(nodes.missing()) for nodes in layout.owned.values())
    total += sum(len(links.head) - len(links.present) for links in counted_links)
    with progress(f"Loading {name}", total) as advance:
        if layout.vocabulary:
            layout.words.ids = [*words.ensure(db, layout.vocabulary, known_words)]
        _write_nodes(db, "ingest/synsets", synsets, {}, name, advance)
        absent = {detail: [None] * len(entities.missing()) for detail in ENTITY_DETAILS if detail not in layout.details}
        _write_nodes(db, "ingest/entities", entities, absent, name, advance)
        inflected = _write_lemmas(db, layout, name, advance) if lemmas.ids else []
        for links in layout.links:
            _write_links(db, links, name, advance)
        words.update_forms(db, inflected)
        for label, property in _LOOKUP_INDEXES:
            if layout.owned[label].ids:
                indexes.ensure_lookup(db, label, property)


def _write_nodes(db: Connection, query: str, nodes: Nodes, references: Table, source: str, advance: Advance) -> None:
    if rows := nodes.missing():
        made = db.write_batches(query, {**take(nodes.table, rows), **references}, None, advance, source=source)
        for row, node in zip(rows, made["node"], strict=True):
            nodes.ids[row] = node


def _write_lemmas(db: Connection, layout: Layout, source: str, advance: Advance) -> list[int]:
    """Write each new lemma along with its two relationships, and return the words that have irregular forms."""
    lemmas, (from_word, to_synset) = layout.owned["Lemma"], layout.memberships
    rows = lemmas.missing()
    references = layout.words.references("word", [from_word.head[row] for row in rows])
    references |= layout.synsets.references("synset", [to_synset.tail[row] for row in rows])
    _write_nodes(db, "ingest/lemmas", lemmas, references, source, advance)
    from_word.present.update(rows)
    to_synset.present.update(rows)
    inflected = [word for word, forms in zip(from_word.head, lemmas.table["forms"], strict=True) if forms]
    return layout.words.references("word", inflected)["word"]


def _write_links(db: Connection, links: Links, source: str, advance: Advance) -> None:
    rows = [row for row in range(len(links.head)) if row not in links.present]
    table = take(links.properties, rows)
    if links.query != "ingest/associations":
        table |= take({"relation": links.types}, rows)
    names: dict[str, str] = {}
    for end, nodes, node_rows in (("head", links.heads, links.head), ("tail", links.tails, links.tail)):
        table |= nodes.references(end, [node_rows[row] for row in rows])
        names |= {f"{end}_label": nodes.label, f"{end}_key": nodes.key}
    db.write_batches(links.query, table, names, advance, source=source)


def _description(source: Source, layout: Layout, base: str) -> Row:
    return {
        "kind": source.kind,
        "checksum": source.checksum(),
        "version": source.version,
        "licence": source.licence,
        "base": base if source.kind == "translation" else None,
        "langs": sorted(set(layout.words.table["lang"])),
        "relations": _relations(source),
        "details": layout.details or None,
        "words": len(layout.vocabulary),
        "entities": len(layout.owned["Entity"].ids),
        "synsets": len(layout.owned["Synset"].ids),
        "lemmas": len(layout.owned["Lemma"].ids),
        "edges": sum(len(links.head) for links in (*layout.associations, *layout.statements)),
    }


def _relations(source: Source) -> list[str]:
    """The relation names that an export of this source has."""
    if source.associations:
        return [name for name in ("r1", "r2", "r3") if source.associations[name][0] is not None] or ["associates"]
    if source.kind == "triples":
        return sorted(set(source.triples.get("relation", ())))
    stated = {*source.synset_links.get("relation", ()), *source.lemma_links.get("relation", ())}
    return sorted({"synonym", *(name.lower() for name in stated)})


def _check_limits(names: list[str], relations: list[str]) -> None:
    if len(relations) > MAX_RELATION_TYPES:
        raise KgembedError(
            f"{len(relations):,} relation types is over the limit of {MAX_RELATION_TYPES:,}; "
            "is the second column the relation?"
        )
    if long := next((name for name in (*names, *relations) if len(name.encode()) > MAX_NAME_BYTES), None):
        raise KgembedError(f"the name {long[:30]!r}... is over the limit of {MAX_NAME_BYTES:,} bytes")
