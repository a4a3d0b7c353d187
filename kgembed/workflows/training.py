"""From a request for a model to a saved and written one, without doing any work twice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import Any

from kgembed import store
from kgembed.db import catalogue, model_values, write_back
from kgembed.db.connection import Connection
from kgembed.errors import KgembedError, for_caller, option
from kgembed.model import Model
from kgembed.support.progress import note
from kgembed.workflows.alignment import aligned


@dataclass(frozen=True)
class _Request:
    """A model's name, and the checksums of all that shapes its vectors."""

    name: str
    fingerprint: str
    text_checksum: str

    def is_met_by(self, record: Mapping[str, Any]) -> bool:
        # A record of an earlier release has only the fingerprint, which covers its sources' text as it was loaded.
        same_text = record.get("text_checksum", "") in ("", self.text_checksum)
        return record["fingerprint"] == self.fingerprint and same_text

    def refusal(self, record: Mapping[str, Any] | None = None) -> KgembedError:
        cause = "has other data or settings"
        if record and record["fingerprint"] == self.fingerprint and not self.is_met_by(record):
            cause = "is out of date, as its graph's text has changed"
        way_out = f"pass {option('replace', True)}, or choose another {option('name')}"
        return KgembedError(f"the model {self.name} {cause}; {way_out}")


def produce(
    db: Connection | None,
    name: str,
    fingerprint: str,
    make: Callable[[], Model],
    *,
    replace: bool,
    write: bool,
    text_checksum: str = "",
    align: bool = False,
) -> Model:
    """Make a model unless it is saved already, then save it, write it and return it.

    Args:
        db: The database. Without one, only the saved models are looked at.
        name: The model's name.
        fingerprint: Stands for its data and settings.
        make: Trains it.
        replace: Whether it may take the place of a model of this name, which also repairs that model.
        write: Whether to write it to the database. If not, a model that it replaces is taken out of there.
        text_checksum: Stands for the text of its graph.
        align: Whether to turn the model onto the one that it replaces.

    Raises:
        KgembedError: If the name belongs to another model and `replace` is not set, or the model cannot be written.
    """
    write_back.check_model_name(name)
    request = _Request(name, fingerprint, text_checksum)
    with store.name_lock(name):
        written = catalogue.models(db).get(name) if db else None
        saved = _saved_model(request, replace=replace)
        is_complete = written is not None and catalogue.is_settled(written)
        is_current = written is not None and request.is_met_by(written)
        if written and not is_current and not replace and (is_complete or not saved):
            raise request.refusal(written)
        # With `replace`, a model is trained again only if there is no write-back of it left to finish.
        is_left_to_write = write and not (is_complete and is_current)
        if saved and (is_left_to_write or not replace):
            _note_trained_already(saved, request)
            model = saved
        else:
            model = changed(make(), name=name)
            if align:
                model = aligned(db if write else None, model, written)
            if db and written:
                if write:
                    write_back.check_writable(db, model)  # a refusal must leave the old model's file too
                model_values.keep_ledger(db, name)
            note(f"Saved {store.save_model(model)}")
        if db and write:
            write_back.write(db, model, repair=replace)
        elif db and written and written["stamp"] != model_values.stamp(model):
            _remove_written(db, name)
        return model


def publish(db: Connection, model: Model, *, replace: bool) -> None:
    """Save and write a model that the caller has in hand. With `replace` it is written anew, which repairs it.

    Raises:
        KgembedError: If the name belongs to another model and `replace` is not set, or the model cannot be written.
    """
    request = _Request(model.name, model.fingerprint, model.text_checksum)
    with store.name_lock(model.name), db.writing():
        write_back.check_writable(db, model)
        written, stamp = catalogue.models(db).get(model.name), model_values.stamp(model)
        saved = _saved_model(request, replace=replace)
        is_saved = saved is not None and model_values.stamp(saved) == stamp
        other_is_saved = saved is not None and not is_saved
        # The record of an interrupted replacement may still describe the model that the saved one is replacing.
        other_is_written = written and written["stamp"] != stamp and (catalogue.is_settled(written) or not is_saved)
        if not replace and (other_is_saved or other_is_written):
            raise request.refusal()
        if not is_saved:
            model_values.keep_ledger(db, model.name)
            store.save_model(model)
        write_back.write(db, model, repair=replace)


def remove(db: Connection, name: str) -> None:
    """Take a model out of the database, and delete its saved file.

    Raises:
        KgembedError: If there is no such model in either place.
    """
    with store.name_lock(name):
        if not _remove_written(db, name) and name not in store.saved_names():
            listing = for_caller("`kgembed models`", "`db.models()`")
            raise KgembedError(f"there is no model {name!r}; {listing} lists them")
        store.model_path(name).unlink(missing_ok=True)


def _remove_written(db: Connection, name: str) -> bool:
    if name not in catalogue.models(db):
        return False
    with db.writing():
        if written := catalogue.models(db).get(name):
            write_back.erase(db, written)
    return True


def _saved_model(request: _Request, *, replace: bool) -> Model | None:
    """The saved model of this name if it is the one asked for. Another one, or a damaged one, needs `replace`."""
    if not store.model_path(request.name).exists():
        return None
    try:
        # Where the file system ignores case, this may be the file of a model with other capitals.
        if request.name not in store.saved_names():
            raise request.refusal()
        record = store.read_record(request.name)
        if not request.is_met_by(record):
            raise request.refusal(record)
        # `replace` is also how to be sure of a model whose text was not recorded.
        if replace and record.get("text_checksum", "") != request.text_checksum:
            return None
        return store.load_model(request.name)
    except KgembedError:
        if not replace:
            raise
        return None


def _note_trained_already(saved: Model, request: _Request) -> None:
    if saved.text_checksum == request.text_checksum:
        note(f"The model {saved.name} is trained already with this data and these settings")
    else:
        note(
            f"The model {saved.name} was trained on these sources and settings by an earlier kgembed, which kept no "
            f"record of their text; if you have edited definitions since, pass {option('replace', True)}"
        )
