"""The options of `sme` and `kge`, spelled out for editors and type checkers."""

from kgembed.methods.settings import CommonOptions


class TrainerOptions(CommonOptions, total=False):
    """The options that `sme` and `kge` share."""

    minutes: float | None
    tune: bool | None
    paths: bool | None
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
    relation_loss: float | None
