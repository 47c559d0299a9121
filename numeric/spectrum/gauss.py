"""Gauss–Legendre panels in the angle φ = asin t, with a proved bound on the error of every degree.

The integrand is f(R sin φ) p(sin φ) cos(φ)^(d-2), where p is a zonal polynomial of degree at most K,
scaled to norm 1. If it is analytic and at most M on the Bernstein ellipse ρ of a panel of half-width h,
then n nodes err by at most 64 M h / (15 (ρ² - 1) ρ^(2n-2)). Complex balls bound f; `Weight` bounds the rest.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from flint import acb, arb, ctx

from numeric.spectrum.normal_form import V
from numeric.spectrum.program import ANALYTIC, Program
from numeric.spectrum.sphere import density_at_zero, multiplicity
from symbolic.language.tree import Node

_ELLIPSES = (1.5, 2.0, 3.0, 4.5, 7.0, 12.0, 24.0, 64.0, 256.0, 4096.0)
_ORDERS = (8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512)
_DEEPEST = 40
_MOST_PANELS = 4000
_BOUND_BITS = 64
# The bounds are summed as logarithms in floats. This factor is far more than their rounding.
_LOG_MARGIN = math.log(2)


class Weight:
    """Logarithms of bounds on twice the density of φ, in a box x + iy with |y| <= height."""

    def __init__(self, dim: int, top: int) -> None:
        self._power, self._top = dim - 2, top
        density = float(density_at_zero(dim))
        self._log_factor = math.log(2 * density)
        self._log_peak = math.log(multiplicity(dim, top)) / 2
        self._log_envelope = (
            math.log(2 * math.e * (2 + abs(dim - 3) / math.sqrt(2)) / (math.pi * density)) / 2
        )

    def alone(self, low: float, high: float, height: float) -> float:
        return self._log_factor + self._power * _log_cosine(low, high, height)

    def with_polynomial(self, low: float, high: float, height: float) -> float:
        """Times any p. A trigonometric polynomial of degree n exceeds its real maximum by exp(n |y|) at most.

        That is used for p, which peaks at t = 1, and for p² cos^(d-2), which the inequality of Erdélyi, Magnus
        and Nevai bounds on the real line.
        """
        half = self._power / 2
        cosine = _log_cosine(low, high, height)
        least = min(self._log_peak + half * cosine, self._log_envelope + half * height)
        return self._log_factor + self._top * height + half * cosine + least


def _log_cosine(low: float, high: float, height: float) -> float:
    real = 1.0 if low <= 0 or high >= math.pi else max(math.cos(low) ** 2, math.cos(high) ** 2)
    return math.log(real + math.sinh(height) ** 2) / 2


@dataclass(frozen=True)
class Panel:
    """Shares of a piece's range of angles. The errors are logarithms: for any p, and for the mean of f²."""

    low: float
    high: float
    order: int
    log_error: float
    log_square_error: float


class Planner:
    """Chooses panels, and their numbers of nodes, so that each errs by exp(log_tolerance) at most."""

    def __init__(self, tree: Node, radius: arb, weight: Weight, log_tolerance: float, bits: int) -> None:
        self._function = Program(tree, [V], ANALYTIC)
        self._radius, self._weight, self._log_tolerance = radius, weight, log_tolerance
        self._orders = [order for order in _ORDERS if order <= max(32, bits / 3)]

    def panels(self, start: float, end: float) -> list[Panel] | None:
        """None if f cannot be shown to be analytic on the closed interval."""
        chosen: list[Panel] = []
        pending = [(0.0, 1.0)]
        with ctx.workprec(_BOUND_BITS):
            while pending:
                low, high = pending.pop()
                if panel := self._panel(start, end - start, low, high):
                    chosen.append(panel)
                elif high - low < 2.0**-_DEEPEST or len(chosen) > _MOST_PANELS:
                    return None
                else:
                    pending += [((low + high) / 2, high), (low, (low + high) / 2)]
        return chosen

    def _panel(self, start: float, length: float, low: float, high: float) -> Panel | None:
        middle = start + length * (low + high) / 2
        half = length * (high - low) / 2 + 1e-15 * middle + 1e-300  # covers the rounding of the ends
        size, square = self._log_sizes(middle, half, 0.0)
        if size + math.log(2 * half) <= self._log_tolerance:
            return Panel(low, high, 0, size + math.log(2 * half), square + math.log(2 * half))
        best: tuple[float, float, float, float] | None = None
        for rho in _ELLIPSES:
            size, square = self._log_sizes(middle, half * (rho + 1 / rho) / 2, half * (rho - 1 / rho) / 2)
            factor = math.log(64 * half / (15 * (rho**2 - 1)))
            needed = 1 + (size + factor - self._log_tolerance) / (2 * math.log(rho))
            if needed == math.inf or (best and needed >= best[0]):
                break
            best = needed, rho, size + factor, square + factor
        if best is None or best[0] > self._orders[-1]:
            return None
        order = next(order for order in self._orders if order >= best[0])
        gain = 2 * (order - 1) * math.log(best[1])
        return Panel(low, high, order, best[2] - gain, best[3] - gain)

    def _log_sizes(self, middle: float, reach: float, height: float) -> tuple[float, float]:
        """Bounds on the integrand, and on that of f², in a box."""
        if height > 100:
            return math.inf, math.inf
        values = self._function(acb(arb(middle, reach), arb(0, height)).sin() * self._radius)
        if not values.is_finite():
            return math.inf, math.inf
        size = (
            max(float(values.abs_upper().log()) if not values.is_zero() else -math.inf, -1e300) + _LOG_MARGIN
        )
        box = middle - reach, middle + reach, height
        return size + self._weight.with_polynomial(*box), 2 * size + self._weight.alone(*box)


def panel_nodes(panel: Panel, start: arb, end: arb, dim: int) -> tuple[list[arb], list[arb]]:
    """The nodes t, and their weights in an integral against (1 - t²)^((d - 3) / 2)."""
    half = (end - start) * ((panel.high - panel.low) / 2)
    sine, cosine = (start + (end - start) * panel.low + half).sin_cos()
    power = arb(dim - 2)
    nodes, weights = [], []
    for root, weight in _legendre_rule(panel.order, -(-ctx.prec // 64) * 64):
        s, c = (half * root).sin_cos()
        sc, cs, cc, ss, scaled = sine * c, cosine * s, cosine * c, sine * s, weight * half
        nodes += [sc + cs, sc - cs]
        weights += [scaled * (cc - ss) ** power, scaled * (cc + ss) ** power]
    return nodes, weights


@lru_cache(maxsize=64)
def _legendre_rule(order: int, precision: int) -> list[tuple[arb, arb]]:
    """The positive roots and their weights. Orders are even."""
    with ctx.workprec(precision):
        return [arb.legendre_p_root(order, index, weight=True) for index in range(order // 2)]
