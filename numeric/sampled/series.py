"""An infinite sum at many samples at once. Nothing here shows convergence: `screening` checks that."""

from collections.abc import Sequence
from itertools import accumulate
from math import comb

import numpy as np

from numeric.sampled.primitives import Array

TERMS = 14
# The error is taken to be at most so many times what the last terms changed.
SAFETY = 10


def accelerated(*terms: Array) -> Array:
    """Levin's u transform (1973) of the partial sums, or the last of them where a term is zero."""
    order = len(terms) - 1
    top = bottom = 0.0
    with np.errstate(all="ignore"):
        for index, (term, partial) in enumerate(zip(terms, accumulate(terms), strict=True)):
            weight = (-1) ** index * comb(order, index) * ((index + 1) / (order + 1)) ** (order - 2) / term
            top, bottom = top + weight * partial, bottom + weight
        limit = top / bottom
    return np.where(np.isfinite(limit), limit, partial)


def error_of(*terms: Array) -> Array:
    return SAFETY * np.abs(accelerated(*terms) - accelerated(*terms[:-3]))


def speeds_up(terms: Sequence[float]) -> bool:
    """Whether the ratios of the terms fall like 1/n or faster, as in a series that converges everywhere."""
    with np.errstate(all="ignore"):
        early, late = (np.abs(terms[index] / terms[index - 2]) for index in (len(terms) // 2, -1))
    return bool(late < 0.6 * early)
