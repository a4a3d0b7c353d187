"""A user's choice of labels and properties, checked against what the database holds."""

from collections.abc import Collection, Sequence
from typing import TypedDict

from kgembed.db.connection import Connection
from kgembed.db.spelling import Names, listed
from kgembed.errors import KgembedError, option, suggestions
from kgembed.labels import SYNSET, WORD
from kgembed.support.progress import note
from kgembed.support.provenance import Selection

_TITLES = ("name", "title", "label", "displayname", "fullname")


class ProjectionOptions(TypedDict, total=False):
    """What makes a graph of the user's own nodes. A list of names may be one string with commas.

    Attributes:
        label: The labels of the nodes.
        key: The property that tells each label's nodes apart, as `Movie.title`, or as `id` for all. By default it
            is the one that has a uniqueness constraint.
        text: The properties that hold text.
        features: The properties that hold numbers, or lists of numbers.
    """

    label: Names | None
    key: Names | None
    text: Names | None
    features: Names | None


def choose(db: Connection, options: ProjectionOptions, relations: Names | None = None) -> Selection:
    """Return the selection that these options stand for, with each label's key and name.

    Raises:
        KgembedError: If a label, relation or property does not exist, or nothing says what a label's key is.
    """
    all_labels = [name for name in db.run("project/labels")[0]["names"] if not name.startswith("Kgembed")]
    labels = _existing("label", options.get("label"), all_labels)
    if not labels:
        raise KgembedError(f"name the nodes' labels in {option('label')}; {suggestions('', all_labels)}")
    if taken := {WORD, SYNSET}.intersection(labels):
        raise KgembedError(f"kgembed keeps the name {min(taken)} for wordnets; give those nodes another label too")
    sizes = {label: db.run("project/count", {"label": label})[0]["nodes"] for label in labels}
    # A node with several of the labels goes by the rarest, which says most about it.
    labels.sort(key=lambda label: (sizes[label], label))
    properties = {
        label: {row["property"]: row["nodes"] for row in db.run("project/properties", {"label": label})}
        for label in labels
    }
    given, unique = _given_keys(options.get("key"), properties), unique_properties(db)
    keys = [given.get(label) or _constrained_key(label, unique.get(label, []), properties[label]) for label in labels]
    note(f"The nodes' keys are {', '.join(f'{label}.{key}' for label, key in zip(labels, keys, strict=True))}")
    any_label = {name for found in properties.values() for name in found}
    what = f"property of {' or '.join(labels)}"
    return Selection(
        relations=tuple(sorted(_existing("relation", relations, db.run("project/relations")[0]["names"]))) or None,
        labels=tuple(labels),
        keys=tuple(keys),
        titles=tuple(_title(label, key, properties[label]) for label, key in zip(labels, keys, strict=True)),
        text=tuple(_existing(what, options.get("text"), any_label)) or None,
        features=tuple(_existing(what, options.get("features"), any_label)) or None,
    )


def unique_properties(db: Connection) -> dict[str, list[str]]:
    """Return the properties that have a uniqueness constraint of their own, for each label that has any."""
    found: dict[str, list[str]] = {}
    for row in db.run("project/unique_properties"):
        found.setdefault(row["label"], []).append(row["property"])
    return found


def _existing(what: str, typed: Names | None, known: Collection[str]) -> list[str]:
    items = [typed] if isinstance(typed, str) else typed or []
    names = [name for item in items for name in ([item] if item in known else listed(item))]  # a name may hold a comma
    for name in names:
        if name not in known:
            raise KgembedError(f"the database has no {what} called {name!r}; {suggestions(name, known)}")
    return list(dict.fromkeys(names))


def _given_keys(typed: Names | None, properties: dict[str, dict[str, int]]) -> dict[str, str]:
    keys, for_all = {}, []
    for item in listed(typed):
        label = next((label for label in properties if item.startswith(f"{label}.")), None)
        if label is not None:
            (keys[label],) = _existing(f"property of {label}", item.removeprefix(f"{label}."), properties[label])
        elif any(item in found for found in properties.values()):
            for_all.append(item)
        else:
            known = [f"{label}.{name}" if "." in item else name for label in properties for name in properties[label]]
            raise KgembedError(f"no chosen label has the key {item!r}; {suggestions(item, known)}")
    for label, found in properties.items():
        fitting = [name for name in for_all if name in found]
        if label not in keys and len(fitting) > 1:
            raise KgembedError(f"the key of {label} could be {' or '.join(fitting)}; write it as {label}.{fitting[0]}")
        if fitting:
            keys.setdefault(label, fitting[0])
    return keys


def _constrained_key(label: str, unique: Sequence[str], properties: dict[str, int]) -> str:
    """Of several unique properties, the one that most nodes have, and then an id."""
    if not unique:
        most = max(properties.values(), default=0)
        common = sorted((name for name, nodes in properties.items() if nodes == most), key=_unlike_an_id)
        raise KgembedError(
            f":{label} has no uniqueness constraint on one property, so say what tells its nodes apart, such as "
            f"{option('key', f'{label}.{common[0] if common else "id"}')}; {suggestions('', common)}"
        )
    return min(unique, key=lambda name: (-properties.get(name, 0), *_unlike_an_id(name)))


def _unlike_an_id(property: str) -> tuple[bool, bool, str]:
    return not property.lower().endswith("id"), property.lower() not in _TITLES, property


def _title(label: str, key: str, properties: Collection[str]) -> str:
    """The property to show for a node: `name`, `title` or the like, or else the key."""
    by_spelling = {name.lower().replace("_", ""): name for name in sorted(properties)}
    for spelling in (*_TITLES, f"{label.lower()}name"):
        if spelling in by_spelling:
            return by_spelling[spelling]
    return next((name for spelling, name in by_spelling.items() if spelling.endswith("name")), key)
