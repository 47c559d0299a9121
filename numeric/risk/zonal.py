"""Gegenbauer series of E f(w·x) g(w′·x) in double precision, for x on the sphere of radius √d.

Small dimensions need thousands of degrees, far more than a table of eigenvalues is ever asked for, but
only to the accuracy of the matrices that they fill.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from math import ceil, pi, sqrt
from typing import TypeAlias

import numpy as np

from numeric.arrays import Floats, blocks
from numeric.spectrum.sphere import multiplicity

FEWEST_DEGREES = 16
MOST_DEGREES = 2048
TOLERANCE = 1e-11
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
_GRADING = np.array([0, *(sign * 8.0**-step for sign in (-1, 1) for step in range(1, 12))])
_CACHED_ENTRIES = 8192

Powers: TypeAlias = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Unit:
    """What a neuron applies to w·x: σ in the RF model, σ′ in the NT model. It is smooth between its kinks."""

    function: Callable[[Floats], Floats]
    kinks: tuple[float, ...] = ()


def zonals(dim: int, cosines: Floats) -> Iterator[Floats]:
    """The Gegenbauer polynomials of degree 0, 1, 2, …, each 1 at 1 (Eq 18)."""
    before, current = np.ones_like(cosines), cosines
    yield before
    degree = 1
    while True:
        yield current
        ratio = degree / (degree + dim - 2)
        before, current = current, (1 + ratio) * cosines * current - ratio * before
        degree += 1


@dataclass(frozen=True)
class Rule:
    """A quadrature for the law of u = w·x."""

    dim: int
    nodes: Floats
    weights: Floats

    @staticmethod
    @lru_cache(maxsize=64)
    def exact_to(degree: int, dim: int, kinks: tuple[float, ...]) -> "Rule":
        """Gauss–Legendre panels in the angle, where the density is smooth.

        None straddles a kink, and they shrink towards it, for a kink may be a branch point such as |u|^1.5.
        """
        radius = sqrt(dim)
        near_kinks = np.add.outer(np.asarray(kinks, float), _GRADING).ravel()
        cuts = sorted({0, pi, *np.arccos(near_kinks[np.abs(near_kinks) < radius] / radius)})
        panels_per_radian = degree / 32 + 4 * radius
        pieces = [
            np.linspace(a, b, ceil((b - a) * panels_per_radian), endpoint=False) for a, b in pairwise(cuts)
        ]
        edges = np.concatenate([*pieces, [pi]])
        half = np.diff(edges)[:, None] / 2
        angles = (edges[:-1, None] + half * (1 + _NODES)).ravel()
        weights = (half * _WEIGHTS).ravel() * np.sin(angles) ** (dim - 2)
        return Rule(dim, radius * np.cos(angles[weights > 0]), weights[weights > 0] / weights.sum())

    def coefficients(self, values: Floats, degree: int) -> Floats:
        """λ_k = E f(u) Z_k(u/√d) for k up to `degree`, from f at the nodes. Leading axes are kept."""
        weighted = values * self.weights
        polynomials = islice(zonals(self.dim, self.nodes / sqrt(self.dim)), degree + 1)
        return np.stack([weighted @ polynomial for polynomial in polynomials], axis=-1)


@dataclass(frozen=True)
class Kernels:
    """Some kernels E f(w·x) g(w′·x) at given cosines, and at 1, where no truncated series will do.

    `error` estimates the largest error of an entry, relative to the largest value at 1.
    """

    values: Floats
    diagonal: Floats
    degree: int
    error: float


def kernels(unit: Unit, powers: Powers, dim: int, cosines: Floats) -> Kernels:
    """Σ λ_k(f) λ_k(g) B(d, k) Z_k (Eq 39), where f and g are the unit times each pair of powers of u.

    The degree is doubled until the added terms are negligible at the cosines where the series is slowest.
    """
    slowest = cosines[np.argsort(np.abs(cosines))[-32:]]
    degree = FEWEST_DEGREES
    while True:
        terms, diagonal = _series(unit, powers, dim, 2 * degree)
        added = _sum(terms * (np.arange(2 * degree + 1) > degree), dim, slowest)
        error = float(np.abs(added).max(initial=0) / (np.abs(diagonal).max() or 1))
        if error <= TOLERANCE or degree >= MOST_DEGREES:
            return Kernels(_sum(terms[:, : degree + 1], dim, cosines), diagonal, degree, error)
        degree *= 2


@lru_cache(maxsize=64)
def _series(unit: Unit, powers: Powers, dim: int, degree: int) -> tuple[Floats, Floats]:
    """The terms of each kernel at the cosine 1, and the sum of all of them, E f(u) g(u)."""
    rule = Rule.exact_to(degree, dim, unit.kinks)
    values = unit.function(rule.nodes) * rule.nodes ** np.transpose(powers)[:, :, None]
    left, right = rule.coefficients(values, degree)
    multiplicities = np.array([multiplicity(dim, k) for k in range(degree + 1)], float)
    return left * multiplicities * right, values.prod(axis=0) @ rule.weights


def _sum(terms: Floats, dim: int, cosines: Floats) -> Floats:
    totals = np.zeros((len(terms), len(cosines)))
    for part in blocks(len(cosines), _CACHED_ENTRIES):
        for column, polynomial in zip(terms.T, zonals(dim, cosines[part]), strict=False):
            totals[:, part] += column[:, None] * polynomial
    return totals
