"""Checks on the numbers that the experiments are given."""

from collections.abc import Iterable
from numbers import Integral
from typing import TypeVar

from symbolic.language.errors import InputError

T = TypeVar("T", int, float)


def listed(values: T | Iterable[T]) -> list[T]:
    """An option that may be repeated, given once or as a collection; each value is kept once."""
    return list(dict.fromkeys(values)) if isinstance(values, Iterable) else [values]


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be an integer of at least {least}, not {value!r}")
    if most is not None and int(value) > most:
        raise InputError(f"{name} is {value}, and the limit is {most:,}")
    return int(value)
