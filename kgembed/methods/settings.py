"""What every method's settings share. The command line makes an option of each field."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypedDict, get_args, get_type_hints

from kgembed.errors import KgembedError, check_choice, option

if TYPE_CHECKING:
    from pydantic import BaseModel

_TYPE_NAMES = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


class CommonOptions(TypedDict, total=False):
    """The options of every method."""

    name: str | None
    preset: str | None
    threads: int | None
    dim: int | None
    seed: int | None
    holdout: float | None


def setting[T](default: T, help: str, *, low: float = 0, high: float = math.inf, choices: tuple[str, ...] = ()) -> T:
    """Return a field for a method's `Settings`.

    Args:
        default: Its value when none is given.
        help: One sentence for `--help`.
        low: The least value that a number may have.
        high: The greatest.
        choices: The values that text may have, if not any.
    """
    return field(default=default, metadata={"help": help, "low": low, "high": high, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class BaseSettings:
    """The settings of every method. A subclass adds its own with `setting`.

    Raises:
        KgembedError: If a value has the wrong type or is out of range.
    """

    dim: int = setting(300, "Length of each vector.", low=1, high=4096)
    seed: int = setting(0, "The same seed and thread count give the same vectors.", high=2**32 - 1)
    holdout: float = setting(0.0, "The share of the links to set aside for `evaluate links`.", high=0.9)

    def __post_init__(self) -> None:
        from pydantic import ValidationError  # the command line's help does without pydantic

        try:
            settings: type = type(self)
            _validator(settings).model_validate(vars(self), strict=True)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0])
            raise KgembedError(
                f"{option(name)} must be {self._expected(name, problem['type'])}, not {getattr(self, name)!r}"
            ) from None
        for spec in fields(self):
            if spec.metadata["choices"] and getattr(self, spec.name) is not None:
                check_choice(option(spec.name), getattr(self, spec.name), spec.metadata["choices"])

    def _expected(self, name: str, problem: str) -> str:
        """What a setting must be, in view of the kind of error that pydantic reports."""
        if problem.endswith("_type"):
            return _TYPE_NAMES.get(_plain_type(get_type_hints(type(self))[name]), "of another type")
        limits = self.__dataclass_fields__[name].metadata
        if limits["high"] == math.inf:
            return f"at least {limits['low']}"
        return f"from {limits['low']} to {limits['high']}"


@cache
def _validator(settings: type) -> type[BaseModel]:
    """A pydantic model with the types and ranges of these settings."""
    from pydantic import Field, create_model

    types = get_type_hints(settings)
    definitions: dict[str, Any] = {}
    for spec in fields(settings):
        limits: dict[str, Any] = {}
        if _plain_type(types[spec.name]) in (int, float):
            limits["ge"] = spec.metadata["low"]
            if spec.metadata["high"] < math.inf:
                limits["le"] = spec.metadata["high"]
        if _plain_type(types[spec.name]) is float:
            limits["allow_inf_nan"] = False
        definitions[spec.name] = (types[spec.name], Field(**limits))
    return create_model(settings.__name__, **definitions)


def _plain_type(annotation: Any) -> Any:
    """`int`, for both `int` and `int | None`."""
    alternatives = get_args(annotation)
    return alternatives[0] if alternatives else annotation


def build_settings(method: ModuleType, preset: str | None, options: Mapping[str, Any]) -> BaseSettings:
    """Return a method's default settings, changed by the preset and then by the options.

    Args:
        method: The method's module.
        preset: One of its `PRESETS`, or None.
        options: Values for fields of its `Settings`. None stands for a value that was not given.

    Raises:
        KgembedError: If the method has no such preset or setting, or a value is wrong.
    """
    name = method.__name__.rpartition(".")[2]
    presets = getattr(method, "PRESETS", {})
    if preset is not None and preset not in presets:
        raise KgembedError(f"{name} has no preset {preset!r}; it has {', '.join(presets) or 'none'}")
    given = {key: value for key, value in options.items() if value is not None}
    known = [spec.name for spec in fields(method.Settings)]
    if unknown := set(given) - set(known):
        raise KgembedError(f"{name} has no setting {min(unknown)!r}; it has {', '.join(known)}")
    chosen = presets.get(preset, {}) | given
    defaults = method.defaults_for(chosen) if hasattr(method, "defaults_for") else {}
    settings: BaseSettings = method.Settings(**{**defaults, **chosen})
    return settings
