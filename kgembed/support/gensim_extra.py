"""gensim is optional, and is imported only here."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from kgembed.errors import KgembedError


def gensim_models(needed_by: str) -> ModuleType:
    """Return the module `gensim.models`.

    Args:
        needed_by: The option or call to name in the error.

    Raises:
        KgembedError: If gensim is not installed.
    """
    if find_spec("gensim") is None:
        raise KgembedError(
            f"{needed_by} needs gensim, which is not installed; conda-forge has a build for Python 3.14: "
            "run `conda create -n kgembed -c conda-forge python=3.14 gensim`, and install kgembed there"
        )
    return import_module("gensim.models")
