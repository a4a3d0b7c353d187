"""The labels of kgembed's own nodes, and how graphs and models name nodes of several labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence

WORD = "word"
SYNSET = "synset"
ENTITY = "entity"


def main_labels(labels: Iterable[str]) -> list[str]:
    """Return the labels of the nodes that triples join, which are all but synsets."""
    return [label for label in labels if label != SYNSET]


def common_kind(labels: Iterable[str]) -> str:
    """Return the one main label among these: `entity` if there are several, and `word` if there is none."""
    main = main_labels(labels)
    if len(main) > 1:
        return ENTITY
    return main[0] if main else WORD


def qualified_key(label: str, key: str) -> str:
    """Return a node's key as it is spelled among several labels, such as `Movie:The Matrix`."""
    return f"{label}:{key}"


def qualified_keys(keys_by_label: Mapping[str, Sequence[str]]) -> list[str]:
    """Return the keys of all these labels in one list. They are qualified only if there are several labels."""
    if len(keys_by_label) == 1:
        (keys,) = keys_by_label.values()
        return list(keys)
    return [qualified_key(label, key) for label, keys in keys_by_label.items() for key in keys]


def keys_by_label(keys: Iterable[str], labels: Collection[str]) -> dict[str, list[str]]:
    """Return the plain keys of each label, from keys as `qualified_keys` spells them."""
    prefixes = {label: qualified_key(label, "") if len(labels) > 1 else "" for label in labels}
    keys = list(keys)
    return {
        label: [key.removeprefix(prefix) for key in keys if key.startswith(prefix)]
        for label, prefix in prefixes.items()
    }
