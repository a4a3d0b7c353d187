"""Saved models: one `.npz` file each, of plain arrays and one JSON record."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from kgembed.errors import KgembedError
from kgembed.model import Model, NeighbourLists
from kgembed.numerics.arrays import Array, from_json_array, open_arrays, to_json_array
from kgembed.numerics.edges import Edges
from kgembed.support import folders
from kgembed.support.files import StrPath, locked, open_binary, replacing, zip_members
from kgembed.support.provenance import Selection, SourceRecord, check_name
from kgembed.text.lexicon import Lexicon
from kgembed.vectors import Vectors

FORMAT_VERSION = 1
_EDGE_COLUMNS = ("head", "relation", "tail", "weight", "split")


def model_path(name: str) -> Path:
    check_name("model", name)
    return folders.home() / "models" / f"{name}.npz"


def saved_names() -> list[str]:
    return sorted(path.stem for path in (folders.home() / "models").glob("*.npz"))


def name_lock(name: str) -> AbstractContextManager[None]:
    """Keep other commands from training, saving or removing a model of this name."""
    return locked(model_path(name).with_suffix(".lock"), f"another command that is changing the model {name}")


def load_model(model: Model | StrPath) -> Model:
    """A saved model by its name or its path, or a vector file by its path."""
    if isinstance(model, Model):
        return model
    if isinstance(model, str) and model in saved_names():
        return _read(model_path(model))
    if Path(model).suffix == ".npz" and zipfile.is_zipfile(model) and _has_record(Path(model)):
        return _read(Path(model))
    if Path(model).is_file():
        from kgembed.vector_files import read_vectors

        return read_vectors(model)
    known = ", ".join(saved_names()) or "none yet; run `kgembed train`"
    raise KgembedError(f"{model} is neither a saved model nor a vector file (saved models: {known})")


def save_model(model: Model) -> Path:
    """Save under the model's name, in place of whatever had that name."""
    record = {
        "format": FORMAT_VERSION,
        **{key: getattr(model, key) for key in ("name", "method", "settings", "fingerprint", "seconds")},
        "sources": [asdict(source) for source in model.sources],
        "selection": asdict(model.selection),
        "size": len(model.keys),
        "dimension": model.vectors.vector_size if model.spaces else None,
        "licence": model.licence,
    }
    arrays: dict[str, Any] = {"record": to_json_array(record)}
    for kind, vectors in model.spaces.items():
        arrays |= {f"keys/{kind}": to_json_array(vectors.keys), f"vectors/{kind}": vectors.matrix}
    arrays |= {f"parameters/{name}": values for name, values in model.parameters.items()}
    if lists := model.neighbour_lists:
        arrays |= {"lists/keys": to_json_array(lists.keys), "lists/rows": lists.rows, "lists/scores": lists.scores}
    if model.triples is not None:
        arrays |= {f"triples/{column}": getattr(model.triples, column) for column in _EDGE_COLUMNS}
        arrays["triples/relations"] = to_json_array(model.triples.relations)
    if lexicon := model.lexicon:
        arrays |= {"lexicon/senses": lexicon.senses, "lexicon/tags": lexicon.tags}
        arrays["lexicon/irregular"] = to_json_array(lexicon.irregular)
    if model.uses is not None:
        arrays["uses"] = model.uses
    path = model_path(model.name)
    with replacing(path) as stream:
        np.savez(stream, allow_pickle=False, **arrays)
    return path


def read_record(name: str) -> dict[str, Any]:
    """A saved model's provenance, without its arrays."""
    with _opened(model_path(name)) as (record, _):
        return record


def summary(name: str) -> dict[str, Any]:
    """A saved model in the terms of the database's model records."""
    try:
        record = read_record(name)
    except KgembedError:
        return {"name": name, "state": "damaged"}
    sources = [source["name"] for source in record["sources"]]
    shared = {key: record[key] for key in ("method", "dimension", "size", "licence", "fingerprint")}
    return {"name": name, "state": "saved", "sources": sources, "settings": json.dumps(record["settings"]), **shared}


def _has_record(path: Path) -> bool:
    return any(member.name == "record.npy" for member in zip_members(path))


def _read(path: Path) -> Model:
    with _opened(path) as (record, file):
        keys, matrices, parameters, lists, triples, lexicon = (
            {name.removeprefix(prefix): file[name] for name in file if name.startswith(prefix)}
            for prefix in ("keys/", "vectors/", "parameters/", "lists/", "triples/", "lexicon/")
        )
        return Model(
            spaces={kind: Vectors(from_json_array(keys[kind]), matrices[kind]) for kind in keys},
            parameters=parameters,
            neighbour_lists=NeighbourLists(from_json_array(lists.pop("keys")), **lists) if lists else None,
            triples=Edges(relations=tuple(from_json_array(triples.pop("relations"))), **triples) if triples else None,
            lexicon=Lexicon(irregular=from_json_array(lexicon.pop("irregular")), **lexicon) if lexicon else None,
            uses=file.get("uses"),
            name=path.stem,
            sources=tuple(SourceRecord(**source) for source in record["sources"]),
            selection=Selection.from_record(record["selection"]),
            **{key: record[key] for key in ("method", "settings", "fingerprint", "seconds")},
        )


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Mapping[str, Array]]]:
    damaged = f"the saved model {path} is damaged; train it again with --replace"
    with open_binary(path) as stream, open_arrays(stream, damaged) as file:
        record = from_json_array(file["record"])
        if record["format"] > FORMAT_VERSION:
            raise KgembedError(f"the model {path.stem} was saved by a newer kgembed; upgrade to open it")
        yield record, file
