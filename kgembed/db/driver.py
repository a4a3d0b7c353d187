"""Loading Neo4j's driver quickly."""

import sys


def import_driver() -> None:
    """Import Neo4j's driver without numpy, pandas and pyarrow, which it would load for features we never use.

    They take most of a look-up's time. A None in `sys.modules` makes their import fail, which the driver allows.
    """
    hidden = [name for name in ("numpy", "pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
