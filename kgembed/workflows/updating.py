"""Taking the changes in a graph into its model, without training it again."""

from concurrent.futures import ThreadPoolExecutor

from kgembed import store
from kgembed.db import catalogue, live_write, model_values, write_back
from kgembed.db.connection import Connection, Row
from kgembed.db.origins import Origin
from kgembed.errors import KgembedError, for_caller, option
from kgembed.methods.placement import place
from kgembed.model import Model
from kgembed.source import collector_paused
from kgembed.support.progress import note

RETRAIN_FROM = 0.1  # the share of a graph that may change before retraining is advised


@collector_paused()
def update(db: Connection, name: str) -> Row:
    """Place a model's new and changed nodes, and return what `Database.update` does."""
    catalogue.complete_model(db, name)
    with store.name_lock(name), db.writing():
        record = catalogue.complete_model(db, name)
        if catalogue.is_of_words(record):
            raise KgembedError(f"{name} is a model of words, which cannot be updated; {_retrain()}")
        with ThreadPoolExecutor(1) as pool:  # the server exports while the file is read
            loading = pool.submit(_saved_model, record)
            graph = Origin.of(db, record).export(db)
            model = loading.result()
        if not catalogue.is_settled(record):
            write_back.write(db, model)
            record = catalogue.complete_model(db, name)
        counts = {"new": 0, "changed": 0, "removed": 0}
        if (graph.content_checksum, graph.sources) != (model.graph_checksum, model.sources):
            if graph.labels != list(model.spaces):
                raise KgembedError(f"a label of {name} has got its first node or lost its last; {_retrain()}")
            placement = place(model, graph)
            model, placed = placement.model, [*placement.new, *placement.moved]
            live_write.write_changes(db, record, model, placed, placement.removed, lambda: store.save_model(model))
            counts = {"new": len(placement.new), "changed": len(placement.moved), "removed": len(placement.removed)}
    if model.drift >= RETRAIN_FROM:
        note(f"{model.drift:.0%} of the graph has changed since training, which is enough to retrain; {_retrain()}")
    return {
        "name": name,
        **counts,
        "unplaced": len(model.unplaced),
        "drift": model.drift,
        "retrain": model.drift >= RETRAIN_FROM,
    }


def _saved_model(record: Row) -> Model:
    name = record["name"]
    if name not in store.saved_names():
        raise KgembedError(f"an update needs the saved file {store.model_path(name)}; put it back, or {_retrain()}")
    model = store.load_model(name)
    if model.contents is None or model.triples is None:
        raise KgembedError(
            f"{name} has only some of its graph's nodes or edges, or an earlier kgembed saved it, so it cannot be "
            f"updated; {_retrain()}"
        )
    if catalogue.is_settled(record) and model_values.stamp(model) != record["stamp"]:
        write = for_caller(f"`kgembed models write {name} --replace`", f"`db.write({name!r}, replace=True)`")
        raise KgembedError(f"the saved model {name} is not the one in the database; write it with {write}")
    return model


def _retrain() -> str:
    return f"train it again with {option('replace', True)}"
