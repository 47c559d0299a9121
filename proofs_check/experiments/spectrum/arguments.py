"""The arguments of `spectrum`, as a user may write them."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import get_args

from numeric.spectrum.kernels import Inputs, Kernel
from proofs_check.experiments.arguments import whole_number
from proofs_check.experiments.spectrum.library import activation_tree
from symbolic.language.errors import InputError

LARGEST_DIM = 10**9
HIGHEST_DEGREE = 1000


def check_choices(
    activation: str | None, kernel: str, inputs: str, profile: str | None, depth: int | None
) -> None:
    for name, value, choices in (("kernel", kernel, get_args(Kernel)), ("inputs", inputs, get_args(Inputs))):
        if value not in choices:
            raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    for name, text in (("activation", activation), ("profile", profile)):
        if not isinstance(text, str | None):
            raise InputError(f"{name} must be text in the claim language, not {type(text).__name__}")
    if profile is not None and (activation, kernel, inputs, depth) != (None, "rf", "sphere", None):
        raise InputError(
            "a profile is a whole kernel on the unit sphere",
            "Give no activation, kernel, inputs or depth with it.",
        )
    if (
        depth not in (None, 1)
        and activation is not None
        and activation_tree(activation) != activation_tree("relu")
    ):
        raise InputError(
            "depth gives the deep kernels of relu alone", "Leave out the activation or the depth."
        )


def read_dimension(dim: int | str) -> int | None:
    if isinstance(dim, str):
        if dim.strip() == "d":
            return None
        if not re.fullmatch(r"[+-]?\d{1,30}", digits := re.sub(r"[_,](?=\d{3})", "", dim.strip())):
            raise InputError(f"dim must be an integer of at least 2, or the letter d, not {dim!r}")
        dim = int(digits)
    return whole_number("dim", dim, 2, LARGEST_DIM)


def read_degrees(degrees: int | str | Iterable[int]) -> list[int]:
    if isinstance(degrees, str):
        degrees = [k for text in degrees.split(",") for k in _degree_range(text.strip())]
    values = list(islice(degrees, 10 * HIGHEST_DEGREE)) if isinstance(degrees, Iterable) else [degrees]
    if not values:
        raise InputError("the range of degrees is empty")
    return sorted({whole_number("a degree", each, 0, HIGHEST_DEGREE) for each in values})


def _degree_range(text: str) -> range:
    if not (match := re.fullmatch(r"(-?\d{1,30})(?:\s*(?:\.\.\.?|…|-|–)\s*(-?\d{1,30}))?", text)):
        raise InputError(f"cannot read the degrees `{text}`", "Write them like 4, 0..10 or 0,2,10..12.")
    first, last = (
        whole_number("a degree", int(each or match[1]), 0, HIGHEST_DEGREE) for each in match.groups()
    )
    if first > last:
        raise InputError(f"the range of degrees {text} is empty", f"Write {last}..{first}.")
    return range(first, last + 1)
