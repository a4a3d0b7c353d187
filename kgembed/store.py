"""Saved models: one `.npz` file each, of plain arrays and one JSON record."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from kgembed.errors import KgembedError, for_caller, option
from kgembed.model import WEIGHT_ARRAYS, Model, NeighbourLists
from kgembed.numerics.arrays import Array, from_json_array, open_arrays, to_json_array, with_prefix, without_prefix
from kgembed.numerics.edges import Edges
from kgembed.semantics.encoder_map import EncoderMap
from kgembed.semantics.inventory import SenseInventory
from kgembed.semantics.sentence_encoder import EncoderRecord
from kgembed.semantics.token_table import TokenTable
from kgembed.support import folders
from kgembed.support.files import StrPath, locked, open_binary, replacing, zip_members
from kgembed.support.progress import note
from kgembed.support.provenance import Selection, SourceRecord, check_name
from kgembed.text.lexicon import Lexicon
from kgembed.vectors import Vectors

FORMAT_VERSION = 1
# The fields of a model that its record holds as they are. A record need not have the optional ones.
_FIELDS = ("method", "settings", "fingerprint", "seconds")
_OPTIONAL_FIELDS = ("text_checksum", "graph_checksum")
# The fields that save and read their own arrays.
_PARTS: dict[str, Any] = {"tokens": TokenTable, "inventory": SenseInventory, "encoder_map": EncoderMap}


def model_path(name: str) -> Path:
    """Return the file that a model of this name is saved in.

    Raises:
        KgembedError: If a model cannot have this name.
    """
    check_name("model", name)
    return folders.home() / "models" / f"{name}.npz"


def saved_names() -> list[str]:
    """Return the names of the saved models, sorted."""
    return sorted(path.stem for path in (folders.home() / "models").glob("*.npz"))


def name_lock(name: str) -> AbstractContextManager[None]:
    """Return a lock that keeps other commands from training, saving or removing a model of this name."""
    return locked(model_path(name).with_suffix(".lock"), f"another command that is changing the model {name}")


def load_model(model: Model | StrPath) -> Model:
    """Return a model, without the database.

    Args:
        model: The name or the path of a saved model, or the path of a vector file. A `Model` is returned as it is.

    Raises:
        KgembedError: If there is no such model or file, or it is damaged, or a newer kgembed saved it.
    """
    if isinstance(model, Model):
        return model
    if isinstance(model, str) and model in saved_names():
        return _read(model_path(model))
    if Path(model).suffix == ".npz" and zipfile.is_zipfile(model) and _has_record(Path(model)):
        return _read(Path(model))
    if Path(model).is_file():
        from kgembed.vector_files import read_vectors

        return read_vectors(model)
    known = ", ".join(saved_names()) or f"none yet; run {for_caller('`kgembed train`', '`db.train()`')}"
    raise KgembedError(f"{model} is neither a saved model nor a vector file (saved models: {known})")


def latest_name(*, with_senses: bool = False) -> str:
    """Return the name of the model with vectors, or with senses, that was saved last.

    Raises:
        KgembedError: If there is none.
    """
    for name in sorted(saved_names(), key=lambda name: model_path(name).stat().st_mtime_ns, reverse=True):
        with suppress(KgembedError):
            if read_record(name).get("has_senses" if with_senses else "dimension"):
                note(f"Using the model {name}")
                return name
    train = for_caller("`kgembed train`", "`db.train()`")
    if with_senses:
        raise KgembedError(
            f"no saved model has senses; run {train} on a wordnet, with {option('replace', True)} if an earlier "
            "kgembed has trained it"
        )
    raise KgembedError(f"no saved model has vectors; run {train}")


def save_model(model: Model) -> Path:
    """Save a model under its name, in place of whatever had that name, and return the file's path."""
    arrays: dict[str, Any] = {"record": to_json_array(_record_of(model))}
    for label, vectors in model.spaces.items():
        arrays |= {f"keys/{label}": to_json_array(vectors.keys), f"vectors/{label}": vectors.matrix}
    arrays |= with_prefix("parameters", model.parameters)
    if lists := model.neighbour_lists:
        arrays |= with_prefix("lists", {"keys": to_json_array(lists.keys), "rows": lists.rows, "scores": lists.scores})
        arrays |= with_prefix("parameters", lists.weights)
    if model.triples is not None:
        arrays |= with_prefix("triples", model.triples.to_arrays())
    if lexicon := model.lexicon:
        irregular = to_json_array(lexicon.irregular)
        arrays |= with_prefix("lexicon", {"senses": lexicon.senses, "tags": lexicon.tags, "irregular": irregular})
    for name in _PARTS:
        if part := getattr(model, name):
            arrays |= with_prefix(name, part.to_arrays())
    if model.uses is not None:
        arrays["uses"] = model.uses
    if model.contents is not None:
        arrays |= {"contents": model.contents, "drift": np.array(model.drift)}
    if model.unplaced:
        arrays["unplaced"] = to_json_array(model.unplaced)
    if model.names:
        arrays["names"] = to_json_array(model.names)
    path = model_path(model.name)
    with replacing(path) as stream:
        np.savez(stream, allow_pickle=False, **arrays)
    return path


def read_record(name: str) -> dict[str, Any]:
    """Return the record of how a saved model was made, without reading its arrays.

    Raises:
        KgembedError: If the file is missing or damaged.
    """
    with _opened(model_path(name)) as (record, _):
        return record


def summary(name: str) -> dict[str, Any]:
    """Return a saved model's description in the terms of the database's model records."""
    try:
        record = read_record(name)
    except KgembedError:
        return {"name": name, "state": "damaged"}
    sources = [source["name"] for source in record["sources"]]
    shared = {key: record[key] for key in ("method", "dimension", "size", "licence", "fingerprint")}
    return {"name": name, "state": "saved", "sources": sources, "settings": json.dumps(record["settings"]), **shared}


def _record_of(model: Model) -> dict[str, Any]:
    return {
        "format": FORMAT_VERSION,
        **{key: getattr(model, key) for key in ("name", *_FIELDS, *_OPTIONAL_FIELDS)},
        "sources": [asdict(source) for source in model.sources],
        "selection": asdict(model.selection),
        "size": len(model.keys),
        "dimension": model.vectors.vector_size if model.spaces else None,
        "licence": model.licence,
        "encoder": asdict(model.encoder) if model.encoder else None,
        "has_senses": model.inventory is not None,
    }


def _has_record(path: Path) -> bool:
    return any(member.name == "record.npy" for member in zip_members(path))


def _read(path: Path) -> Model:
    with _opened(path) as (record, file):
        spaces = {
            label: Vectors(from_json_array(keys), file[f"vectors/{label}"])
            for label, keys in without_prefix("keys", file).items()
        }
        parameters = without_prefix("parameters", file)
        neighbour_lists = lexicon = triples = None
        if arrays := without_prefix("lists", file):
            weights = {name: parameters.pop(name) for name in WEIGHT_ARRAYS if name in parameters}
            neighbour_lists = NeighbourLists(from_json_array(arrays["keys"]), arrays["rows"], arrays["scores"], weights)
        if arrays := without_prefix("lexicon", file):
            lexicon = Lexicon(arrays["senses"], arrays["tags"], from_json_array(arrays["irregular"]))
        if arrays := without_prefix("triples", file):
            triples = Edges.from_arrays(arrays)
        parts = {
            name: kind.from_arrays(found) for name, kind in _PARTS.items() if (found := without_prefix(name, file))
        }
        model = Model(
            spaces=spaces,
            parameters=parameters,
            neighbour_lists=neighbour_lists,
            triples=triples,
            lexicon=lexicon,
            uses=file.get("uses"),
            encoder=EncoderRecord(**record["encoder"]) if record.get("encoder") else None,
            contents=file.get("contents"),
            drift=float(file.get("drift", 0)),
            names=from_json_array(file["names"]) if "names" in file else {},
            name=path.stem,
            sources=tuple(SourceRecord(**source) for source in record["sources"]),
            selection=Selection.from_record(record["selection"]),
            **parts,
            **{key: record[key] for key in (*_FIELDS, *_OPTIONAL_FIELDS)},
        )
        return model.with_unplaced(from_json_array(file["unplaced"])) if "unplaced" in file else model


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Mapping[str, Array]]]:
    damaged = f"the saved model {path} is damaged; train it again with {option('replace', True)}"
    with open_binary(path) as stream, open_arrays(stream, damaged) as file:
        record = from_json_array(file["record"])
        if record["format"] > FORMAT_VERSION:
            raise KgembedError(f"the model {path.stem} was saved by a newer kgembed; upgrade to open it")
        yield dict.fromkeys(_OPTIONAL_FIELDS, "") | record, file
