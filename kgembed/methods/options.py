"""The options of `train`, spelled out for editors and type checkers.

Each class mirrors a method's `Settings`, which holds the defaults, ranges and help. None stands for the default.
"""

from typing import TYPE_CHECKING

from kgembed.methods.neural.options import KgeOptions, SmeOptions
from kgembed.methods.settings import CommonOptions

if TYPE_CHECKING:
    from kgembed.model import Model
    from kgembed.support.files import StrPath

type Joined = Model | StrPath


class FuseOptions(CommonOptions, total=False):
    """The options of `fuse`."""

    favour: str | None


class MfOptions(CommonOptions, total=False):
    """The options of `mf`."""

    decay: float | None
    entries: int | None
    iterations: int | None
    plain: bool | None


class RwOptions(CommonOptions, total=False):
    """The options of `rw`."""

    walks: int | None
    continuation: float | None
    glosses: bool | None
    epochs: int | None
    window: int | None
    negatives: int | None
    noise_weight: float | None
    rate: float | None
    add_outputs: bool | None
    smoothing: float | None
    engine: str | None


class TrainOptions(FuseOptions, MfOptions, RwOptions, SmeOptions, KgeOptions, total=False):
    """The options of all methods. Each method refuses those that are not its own."""

    with_: Joined | None
