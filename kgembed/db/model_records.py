"""What the database's record of a model says about it."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from kgembed.db.connection import Row
from kgembed.db.model_targets import index_names, model_targets
from kgembed.db.model_values import stamp

if TYPE_CHECKING:
    from kgembed.model import Model


def model_description(model: Model) -> Row:
    """Return the properties of a model's record that follow from the model itself."""
    wanted = list(model_targets(model).values())
    is_projection = bool(model.selection.labels)
    origin = {
        "sources": [asdict(source) for source in model.sources],
        "selection": asdict(model.selection),
        "graph_checksum": model.graph_checksum,
    }
    return {
        "method": model.method,
        "settings": json.dumps(model.settings, sort_keys=True),
        "sources": [source.name for source in model.sources],
        "origin": json.dumps(origin),
        "query": model.selection.query,
        "licence": model.licence,
        "fingerprint": model.fingerprint,
        "text_checksum": model.text_checksum,
        "stamp": stamp(model),
        "dimension": model.vectors.vector_size if model.spaces else None,
        "size": len(model.keys),
        "unplaced": list(model.unplaced),
        "langs": list(model.langs),
        "lexical": model.uses is not None,
        "labels": [target.label for target in wanted],
        "indexes": list(index_names(model.name, wanted).values()),
        "key": model.selection.key,
        "keys": [target.key for target in wanted] if is_projection else None,
        "titles": [target.title for target in wanted] if is_projection else None,
        "host": next((target.source for target in wanted if target.source), None),
    }
