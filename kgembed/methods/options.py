"""The options of `train`, spelled out for editors and type checkers.

Each class mirrors a method's `Settings`, which holds the defaults, ranges and help. None stands for the default.
"""

from typing import TypedDict


class CommonOptions(TypedDict, total=False):
    """The options of every method."""

    name: str | None
    preset: str | None
    threads: int | None
    dim: int | None
    seed: int | None
    holdout: float | None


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


class TrainerOptions(CommonOptions, total=False):
    """The options that `sme` and `kge` share."""

    epochs: int | None
    batch_size: int | None
    negatives: int | None
    share_negatives: bool | None
    negative_power: float | None
    weight_power: float | None
    loss: str | None
    scale: float | None
    margin: float | None
    optimiser: str | None
    rate: float | None
    relation_rate: float | None
    warm_up: int | None
    penalty: float | None
    unit_length: bool | None
    device: str | None


class SmeOptions(TrainerOptions, total=False):
    """The options of `sme`."""

    bilinear: bool | None
    relation_dim: int | None


class KgeOptions(TrainerOptions, total=False):
    """The options of `kge`."""

    interaction: str | None


class TrainOptions(FuseOptions, MfOptions, RwOptions, SmeOptions, KgeOptions, total=False):
    """The options of all methods. Each method refuses those that are not its own."""
