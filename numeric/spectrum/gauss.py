"""Gauss–Legendre panels in the angle φ = asin t, with a proved bound on the error of every degree.

The integrand is f(R sin φ) p(sin φ) cos(φ)^(d-2), where p is a zonal polynomial of degree at most K,
scaled to norm 1. If it is analytic and at most M on the Bernstein ellipse ρ of a panel of half-width h,
then n nodes err by at most 64 M h / (15 (ρ² - 1) ρ^(2n-2)). Complex balls bound f; `Weight` bounds the rest.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from flint import acb, arb, ctx

from numeric.legendre import legendre_rule
from numeric.spectrum.normal_form import V
from numeric.spectrum.program import ANALYTIC, Program
from numeric.spectrum.sphere import density_at_zero, multiplicity
from symbolic.language.tree import Node

# The least and the greatest real part, and the greatest imaginary part.
Box = tuple[float, float, float]

_ELLIPSES = (1.5, 2.0, 3.0, 4.5, 7.0, 12.0, 24.0, 64.0, 256.0, 4096.0)
_ORDERS = (8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512)
_DEEPEST = 40
_TALLEST = 4.0
_LOG_ZERO = -1e15
_MOST_PANELS = 4000
_BOUND_BITS = 64
# The bounds are summed as logarithms in floats. This factor is far more than their rounding.
_LOG_MARGIN = math.log(2)
_ROUNDING = 2e-15


class Logs(NamedTuple):
    """Two logarithms: one that concerns the coefficients, and one the mean of f²."""

    coefficient: float
    square: float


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

    def within(self, box: Box, log_factor: float) -> Logs:
        """Times a factor, with any p and without one.

        A trigonometric polynomial of degree n exceeds its real maximum by exp(n |y|) at most. That is used
        for p, which peaks at t = 1, and for p² cos^(d-2), which the inequality of Erdélyi, Magnus and Nevai
        bounds on the real line.
        """
        low, high, height = box
        root = self._power / 2 * math.log(math.hypot(_largest_cosine(low, high), math.sinh(height)))
        shared = self._log_factor + log_factor + root
        least = min(self._log_peak + root, self._log_envelope + self._power / 2 * height)
        return Logs(shared + self._top * height + least, shared + root)


def _largest_cosine(low: float, high: float) -> float:
    """Of |cos x|, on an interval that meets [0, π/2]."""
    return 1.0 if low <= 0 or high >= math.pi else max(abs(math.cos(low)), abs(math.cos(high)))


class _Ellipse(NamedTuple):
    """`weights` times the bounds on f and f² bound the error of a rule with one node."""

    box: Box
    log_rho: float
    weights: Logs


@dataclass(frozen=True)
class Panel:
    """`low` and `high` are shares of a piece's range of angles. A panel of order 0 is negligible."""

    low: float
    high: float
    order: int
    errors: Logs


class Planner:
    """Chooses panels, and their numbers of nodes, so that each keeps within the tolerances."""

    def __init__(self, tree: Node, radius: arb, weight: Weight, tolerances: Logs, bits: int) -> None:
        self._function = Program(tree, [V], ANALYTIC)
        self._radius, self._weight, self._tolerances = radius, weight, tolerances
        self._orders = [order for order in _ORDERS if order <= max(64, bits / 3)]

    def panels(self, start: float, end: float) -> list[Panel] | None:
        """None if f cannot be shown to be analytic on the closed interval."""
        chosen: list[Panel] = []
        pending, slack = [(0.0, 1.0)], _ROUNDING * end
        with ctx.workprec(_BOUND_BITS):
            if any(self._log_size((x - slack, x + slack, 0.0)) == math.inf for x in (start, end)):
                return None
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
        half = length * (high - low) / 2 + _ROUNDING * middle + 1e-300
        flat = middle - half, middle + half, 0.0
        if (size := self._log_size(flat)) == math.inf:
            return None
        if self._excess(weights := self._weight.within(flat, math.log(2 * half)), size) <= 0:
            return Panel(low, high, 0, _errors(weights, size))
        # Bounding f is the dear part. So start from the ellipse that is best if f does not grow off the axis.
        ellipses = [self._ellipse(middle, half, rho) for rho in _ELLIPSES if half * rho < 2 * _TALLEST]
        hopes = [self._needed(ellipse, size) for ellipse in ellipses]
        best: tuple[float, _Ellipse, float] | None = None
        for index in range(hopes.index(min(hopes)), -1, -1):
            if hopes[index] > (best[0] if best else self._orders[-1]):
                break
            size = self._log_size(ellipses[index].box)
            if (needed := self._needed(ellipses[index], size)) <= (best[0] if best else self._orders[-1]):
                best = needed, ellipses[index], size
        if best is None:
            return None
        needed, ellipse, size = best
        order = next(order for order in self._orders if order >= needed)
        return Panel(low, high, order, _errors(ellipse.weights, size, 2 * (order - 1) * ellipse.log_rho))

    def _ellipse(self, middle: float, half: float, rho: float) -> _Ellipse:
        reach, height = half * (rho + 1 / rho) / 2, half * (rho - 1 / rho) / 2
        box = middle - reach, middle + reach, height
        factor = 64 * half / (15 * (rho**2 - 1))
        return _Ellipse(box, math.log(rho), self._weight.within(box, math.log(factor)))

    def _needed(self, ellipse: _Ellipse, size: float) -> float:
        return 1 + self._excess(ellipse.weights, size) / (2 * ellipse.log_rho)

    def _excess(self, weights: Logs, size: float) -> float:
        return max(error - most for error, most in zip(_errors(weights, size), self._tolerances, strict=True))

    def _log_size(self, box: Box) -> float:
        """A bound on f in a box, which is infinite unless f is analytic there."""
        values = self._function(_sine_box(*box) * self._radius)
        if not values.is_finite():
            return math.inf
        if values.is_zero():
            return _LOG_ZERO
        return max(float(values.abs_upper().log()), _LOG_ZERO) + _LOG_MARGIN


def _errors(weights: Logs, size: float, gain: float = 0.0) -> Logs:
    return Logs(weights.coefficient + size - gain, weights.square + 2 * size - gain)


def _sine_box(low: float, high: float, height: float) -> acb:
    """Holds sin(x + iy) = sin x cosh y + i cos x sinh y. Near π/2 it is far tighter than flint's own."""
    sines = [math.sin(x) for x in (low, high, -math.pi / 2, math.pi / 2, 1.5 * math.pi) if low <= x <= high]
    reals = [sine * stretch for sine in sines for stretch in (1, math.cosh(height))]
    least, most = min(reals), max(reals)
    real = arb((least + most) / 2, (most - least) / 2 + _ROUNDING * max(most, -least))
    return acb(real, arb(0, _largest_cosine(low, high) * math.sinh(height) * (1 + _ROUNDING)))


def panel_nodes(panel: Panel, start: arb, end: arb, dim: int) -> tuple[list[arb], list[arb]]:
    """The nodes t, and their weights in an integral against (1 - t²)^((d - 3) / 2)."""
    half = (end - start) * ((panel.high - panel.low) / 2)
    sine, cosine = (start + (end - start) * panel.low + half).sin_cos()
    power = arb(dim - 2)
    nodes, weights = [], []
    for root, weight in legendre_rule(panel.order, -(-ctx.prec // 64) * 64):
        s, c = (half * root).sin_cos()
        sc, cs, cc, ss, scaled = sine * c, cosine * s, cosine * c, sine * s, weight * half
        nodes += [sc + cs, sc - cs]
        weights += [scaled * (cc - ss) ** power, scaled * (cc + ss) ** power]
    return nodes, weights
