"""From a request for a model to a saved and written one, without doing any work twice."""

from collections.abc import Callable
from dataclasses import replace as changed

from kgembed import store
from kgembed.db import catalogue, write_back
from kgembed.db.connection import Connection
from kgembed.errors import KgembedError
from kgembed.model import Model
from kgembed.support.progress import note


def produce(
    db: Connection | None, name: str, fingerprint: str, make: Callable[[], Model], *, replace: bool, write: bool
) -> Model:
    """Make the model unless it is saved already, then save it and write it.

    The fingerprint stands for its data and settings. Without `db`, only the saved models are looked at.
    """
    write_back.check_model_name(name)
    with store.name_lock(name):
        written = catalogue.models(db).get(name) if db else None
        saved = _saved_model(name, fingerprint, replace=replace)
        complete = written is not None and written["state"] == catalogue.COMPLETE
        if written and written["fingerprint"] != fingerprint and not replace and (complete or not saved):
            raise _taken(name)
        # With `replace`, a model is trained again only if there is no write-back of it left to finish.
        finished = not write or (written and complete and written["fingerprint"] == fingerprint)
        if saved and not (replace and finished):
            note(f"The model {name} is trained already with this data and these settings")
            model = saved
        else:
            model = changed(make(), name=name)
            note(f"Saved {store.save_model(model)}")
        if db and write:
            write_back.write(db, model)
        elif db and written and written["stamp"] != write_back.stamp(model):
            remove_written(db, name)
        return model


def publish(db: Connection, model: Model, *, replace: bool) -> None:
    """Save and write a model that the caller has in hand."""
    with store.name_lock(model.name), db.writing():
        write_back.check_writable(db, model)
        written, stamp = catalogue.models(db).get(model.name), write_back.stamp(model)
        saved = _saved_model(model.name, model.fingerprint, replace=replace)
        is_saved = saved is not None and write_back.stamp(saved) == stamp
        other_written = (
            written and written["stamp"] != stamp and (written["state"] == catalogue.COMPLETE or not is_saved)
        )
        if not replace and (other_written or (saved and not is_saved)):
            raise _taken(model.name)
        if not is_saved:
            store.save_model(model)
        write_back.write(db, model)


def remove(db: Connection, name: str) -> None:
    with store.name_lock(name):
        if not remove_written(db, name) and name not in store.saved_names():
            raise KgembedError(f"there is no model {name!r}; `kgembed models` lists them")
        store.model_path(name).unlink(missing_ok=True)


def remove_written(db: Connection, name: str) -> bool:
    if name not in catalogue.models(db):
        return False
    with db.writing():
        if written := catalogue.models(db).get(name):
            write_back.erase(db, written)
        db.run("ingest/remove_unused_words")
    return True


def _saved_model(name: str, fingerprint: str, *, replace: bool) -> Model | None:
    """The saved model of this name if it is the one asked for. Another one, or a damaged one, needs `replace`."""
    if not store.model_path(name).exists():
        return None
    try:
        # Where the file system ignores case, this may be the file of a model with other capitals.
        if name not in store.saved_names() or store.read_record(name)["fingerprint"] != fingerprint:
            raise _taken(name)
        return store.load_model(name)
    except KgembedError:
        if not replace:
            raise
        return None


def _taken(name: str) -> KgembedError:
    return KgembedError(f"the model {name} has other data or settings; pass --replace, or choose a --name")
