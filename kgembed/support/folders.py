"""Where kgembed keeps things."""

import os
from pathlib import Path

import platformdirs


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else None


def home() -> Path:
    """The private database and the saved models."""
    return _from_environment("KGEMBED_HOME") or platformdirs.user_data_path("kgembed")


def cache() -> Path:
    """Downloads, shared by all homes."""
    return _from_environment("KGEMBED_CACHE") or platformdirs.user_cache_path("kgembed")


def data() -> Path | None:
    """The user's own copies of known data sets, searched before any download."""
    return _from_environment("KGEMBED_DATA")
