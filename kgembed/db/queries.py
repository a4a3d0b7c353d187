"""The text of the queries in `kgembed.cypher`."""

import re
from functools import cache
from importlib.resources import files

_FOLDER = files("kgembed.cypher")


@cache
def _read(name: str) -> str:
    return (_FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def text(name: str, /, **identifiers: str) -> str:
    """Return the query `folder/name`, with each `{{placeholder}}` filled by a quoted label, property or index."""
    return re.sub(r"\{\{(\w+)\}\}", lambda match: quoted(identifiers[match[1]]), _read(name))


def quoted(identifier: str) -> str:
    """Return a name in backticks, so that Cypher reads any text in it as part of the name."""
    # Cypher decodes \u0060 to a backtick before it parses, so a backslash must not start an escape.
    return "`" + re.sub(r"\\(?=u)", r"\\u005C", identifier).replace("`", "``") + "`"


def names(folder: str) -> list[str]:
    """Return the names of the queries in a folder, sorted."""
    return sorted(f"{folder}/{file.name.removesuffix('.cypher')}" for file in (_FOLDER / folder).iterdir())
