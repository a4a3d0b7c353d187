"""What every method's settings share. The command line makes an option of each field."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from types import ModuleType
from typing import Any, get_args, get_type_hints

from kgembed.errors import KgembedError, check_choice

_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


def setting[T](default: T, help: str, *, low: float = 0, high: float = math.inf, choices: tuple[str, ...] = ()) -> T:
    """A field with its help text and the values that it may take."""
    return field(default=default, metadata={"help": help, "low": low, "high": high, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class BaseSettings:
    dim: int = setting(300, "Length of each vector.", low=1, high=4096)
    seed: int = setting(0, "The same seed and thread count give the same vectors.", high=2**32 - 1)
    holdout: float = setting(0.0, "The share of the links to set aside for `evaluate links`.", high=0.9)

    def __post_init__(self) -> None:
        types = get_type_hints(type(self))
        for spec in fields(self):
            value, option = getattr(self, spec.name), f"--{spec.name.replace('_', '-')}"
            low, high = spec.metadata["low"], spec.metadata["high"]
            kinds = get_args(types[spec.name]) or (types[spec.name],)
            if not isinstance(value, (*kinds, *([] if str in kinds else [int]))):
                raise KgembedError(f"{option} must be {_KINDS[kinds[0]]}, not {value!r}")
            if isinstance(value, str) and spec.metadata["choices"]:
                check_choice(option, value, spec.metadata["choices"])
            if isinstance(value, int | float) and not (low <= value <= high and math.isfinite(value)):
                allowed = f"at least {low}" if high == math.inf else f"from {low} to {high}"
                raise KgembedError(f"{option} must be {allowed}, not {value}")


def build_settings(method: ModuleType, preset: str | None, options: Mapping[str, Any]) -> BaseSettings:
    """The method's defaults, changed by the preset and then by the options that are not None."""
    name = method.__name__.rpartition(".")[2]
    presets = getattr(method, "PRESETS", {})
    if preset is not None and preset not in presets:
        raise KgembedError(f"{name} has no preset {preset!r}; it has {', '.join(presets) or 'none'}")
    given = {option: value for option, value in options.items() if value is not None}
    known = [spec.name for spec in fields(method.Settings)]
    if unknown := set(given) - set(known):
        raise KgembedError(f"{name} has no setting {min(unknown)!r}; it has {', '.join(known)}")
    chosen = presets.get(preset, {}) | given
    defaults = method.defaults_for(chosen) if hasattr(method, "defaults_for") else {}
    settings: BaseSettings = method.Settings(**{**defaults, **chosen})
    return settings
