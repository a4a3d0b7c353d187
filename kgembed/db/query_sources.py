"""Which of the loaded sources and models a user's query reads."""

import re
from collections.abc import Collection, Sequence

from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.db.plans import Plan
from kgembed.support.provenance import SourceRecord

# The labels and relationship types that each kind of source fills, beside the types of its own relations.
_LABELS = {
    "wordnet": {"Word", "Lemma", "Synset"},
    "translation": {"Word", "Lemma", "Synset"},
    "associations": {"Word"},
    "triples": {"Entity"},
}
_TYPES = {
    "wordnet": {"HAS_LEMMA", "IN_SYNSET"},
    "translation": {"HAS_LEMMA", "IN_SYNSET"},
    "associations": {"ASSOCIATES"},
    "triples": set[str](),
}


def mentions(text: str, *names: str) -> bool:
    """Return whether any of the names stands in a text as a whole word."""
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names)


def mentions_model(text: str, model: Row) -> bool:
    """Return whether a text names the model of this record, or one of its properties or indexes."""
    name = model["name"]
    return mentions(text, name, f"{name}_uses", *model.get("indexes", ()))


def may_read_source(plan: Plan, source: Row, *, through_words: bool) -> bool:
    """Return whether a plan can meet a source's nodes or relationships, once they are all there.

    Args:
        plan: The query's plan.
        source: The source's record.
        through_words: Whether to count `:Word` nodes, which sources share.
    """
    kind = source["kind"]
    labels, types = _LABELS[kind], set(_TYPES[kind])
    if kind == "triples":
        types.update(source["relations"])
    elif kind == "wordnet":
        types.update(name.upper() for name in source["relations"])
    for pattern in plan.relationships():
        ends_fit = _admits(pattern.left_labels, labels) and _admits(pattern.right_labels, labels)
        if ends_fit and _admits(pattern.types, types):
            return True

    own_labels = labels - {"Synset"} if kind == "translation" else labels
    for nodes in plan.scanned_nodes():
        # Words, or nodes of any label, that must have some relationship are judged by it, above.
        counted = own_labels if through_words and not nodes.links else own_labels - {"Word"}
        if counted and _admits(nodes.labels, counted) and (nodes.labels or not nodes.links):
            return True
    return False


def sources_read(db: Connection, query: str, plan: Plan) -> list[SourceRecord]:
    """Return a record for each source or model with a licence whose data the query reads.

    The database is asked whose nodes and relationships match the plan's patterns. A query that compares `source`
    with a value is taken to read only the sources that it names, if it names any.
    """
    loaded = catalogue.sources(db)
    licensed = {name: source for name, source in loaded.items() if source.get("licence")}
    named = {name for name in loaded if re.search(rf"""(['"]){re.escape(name)}\1""", query)}
    found: set[str] = set()
    for pattern in plan.relationships() if licensed else ():
        (row,) = db.run(
            "export/relationship_sources",
            left=label_choices(pattern.left_labels),
            types=list(pattern.types),
            right=list(pattern.right_labels),
            only=sorted(named) if pattern.names_source and named else None,
        )
        found.update(row["sources"])
    for nodes in plan.scanned_nodes() if licensed else ():
        if not nodes.links:
            found.update(db.run("export/node_sources", labels=label_choices(nodes.labels))[0]["sources"])

    records = [
        SourceRecord(name, "query", source["checksum"], source["version"], source["licence"])
        for name, source in licensed.items()
        if name in found
    ]
    for name, model in catalogue.models(db).items():
        if model.get("licence") and re.search(rf"""[.'"`]{re.escape(name)}(_synset|_uses)?(?!\w)""", query):
            records.append(SourceRecord(f"model {name}", "query", model["stamp"], licence=model["licence"]))
    return records


def label_choices(labels: Sequence[str]) -> list[list[str]]:
    """Return the lists for `MATCH (n:$(labels))` that together match any of these labels, or all nodes for none."""
    return [[label] for label in labels] or [[]]


def _admits(allowed: Sequence[str], names: Collection[str]) -> bool:
    return not allowed or any(name in names for name in allowed)
