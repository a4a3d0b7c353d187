"""Questions about a model that need its graph as the database has it now."""

from typing import Any

from kgembed import store
from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.db.graph_reading import values_of
from kgembed.db.model_targets import locate, model_targets
from kgembed.db.origins import Origin
from kgembed.errors import KgembedError, for_caller, option, suggestions
from kgembed.labels import WORD, main_labels, qualified_key
from kgembed.model import Model
from kgembed.support.progress import note


def duplicates(db: Connection, name: str | None, k: int) -> list[Row]:
    """Return what `Database.duplicates` does."""
    from kgembed.methods.duplicates import likely_duplicates

    if k < 1:
        raise KgembedError(f"{for_caller('-k', '`k`')} must be at least 1")
    if name is None:
        fitting = [model for model in catalogue.models(db).values() if not catalogue.is_of_words(model)]
        name = fitting[-1]["name"] if fitting else catalogue.complete_model(db, None)["name"]
        note(f"Using the model {name}")
    record = catalogue.complete_model(db, name)
    if catalogue.is_of_words(record):
        raise KgembedError(f"{name} is a model of words, and duplicates are sought among entities or your own nodes")
    return likely_duplicates(store.load_model(name), Origin.of(db, record).export(db), k)


def classes_in(db: Connection, model: Model, property: str) -> list[tuple[str, str]]:
    """Return a key of the model and one of its node's classes, for each value or item of a list in a property.

    Raises:
        KgembedError: If no node of the model has the property, or training read it.
    """
    if property in (*(model.selection.text or ()), *(model.selection.features or ())):
        raise KgembedError(f"{model.name} was trained on {property}, so its vectors give the answer away")
    if model.kind == WORD and not model.selection.key:
        raise KgembedError(f"{option('property')} is for entities and your own nodes; give words' classes in a file")
    labels, targets, classes = main_labels(model.spaces), model_targets(model), []
    known: set[str] = set()
    for label in labels:
        target, keys = targets[label], model.spaces[label].keys
        nodes = [-1 if node is None else node for node in locate(db, target, keys)]
        for key, value in zip(keys, values_of(db, target.label, property, nodes), strict=True):
            classes += [(qualified_key(label, key) if len(labels) > 1 else key, str(item)) for item in _items(value)]
        if not classes:
            known.update(row["property"] for row in db.run("project/properties", {"label": target.label}))
    if not classes:
        raise KgembedError(f"no node of {model.name} has the property {property!r}; {suggestions(property, known)}")
    return classes


def _items(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]
