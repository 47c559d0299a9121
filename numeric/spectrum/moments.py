"""From the nodes of a quadrature to the coefficients of all degrees at once, through power sums.

Both steps run inside flint: the power sums are one product of matrices, and the three-term recurrence
acts on all of them together. The price is cancellation of up to `LOST_BITS_PER_DEGREE` bits a degree.
"""

from collections.abc import Sequence
from math import isqrt
from operator import mul
from typing import Any

from flint import arb, arb_mat, arb_poly, fmpq

LOST_BITS_PER_DEGREE = 1.6
_BLOCK = 1024


def zonal_sums(nodes: Sequence[arb], masses: Sequence[arb], dim: int, top: int) -> list[arb]:
    """Σ mass * zonal(k, dim, node), for k = top % 2, top % 2 + 2, ..., top."""
    if top % 2:
        masses = list(map(mul, masses, nodes))
    squares = list(map(mul, nodes, nodes))
    count = top // 2 + 1
    blocks = range(0, len(nodes), _BLOCK)
    moments = sum(
        (_power_sums(squares[i : i + _BLOCK], masses[i : i + _BLOCK], count) for i in blocks), arb_poly()
    )
    return from_moments(moments, dim, top)


def _power_sums(points: Sequence[arb], masses: Sequence[arb], count: int) -> arb_poly:
    """Σ mass * point^j as the coefficient j, for j < count at least: baby steps times giant steps."""
    width = isqrt(count)
    small, stride = [[arb(1)] * len(points)], list(points)
    for _ in range(width - 1):
        small.append(stride)
        stride = list(map(mul, stride, points))
    large = [list(masses)]
    while len(large) * width < count:
        large.append(list(map(mul, large[-1], stride)))
    return arb_poly((arb_mat(large) * arb_mat(small).transpose()).entries())


def from_moments(moments: Any, dim: int, top: int) -> list[Any]:
    """L(zonal(k, dim, t)) for the degrees of top's parity, given L(t^(top % 2 + 2j)) as a coefficient j.

    L is any linear functional, and `moments` a flint polynomial: of balls, or of rationals.
    """
    # `current` holds L(t^i zonal(k, t)) for the i that make the degree's parity that of `top`.
    before, current = moments * 0, moments
    found = []
    for k in range(top + 1):
        if k % 2 == top % 2:
            found.append(current[0])
        times_t = current.right_shift(1) if k % 2 == top % 2 else current
        down = fmpq(k, k + dim - 2) if k else fmpq(0)
        before, current = current, (times_t * (1 + down) - before * down).truncate((top - k + 1) // 2)
    return found
