"""A polynomial on the sphere of radius √d, split into spherical harmonics in exact arithmetic."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod

import numpy as np

from numeric.arrays import Floats
from numeric.risk.polynomial import Polynomial

# A part with a smaller share of the mean square comes from rounding an irrational coefficient.
ROUNDING = Fraction(1, 10**24)


@dataclass(frozen=True)
class Harmonic:
    """A homogeneous harmonic polynomial h. `on_sphere` is h with d for |x|², which keeps it sparse."""

    degree: int
    on_sphere: Polynomial
    mean_square: Fraction

    def gradient(self, points: Floats) -> Floats:
        """∇h on the sphere: `on_sphere` gives the tangential part, and x·∇h = degree · h the radial one."""
        gradients = self.on_sphere.gradient(points)
        radial = self.degree * self.on_sphere(points) - np.einsum("ij,ij->i", gradients, points)
        corrected: Floats = gradients + radial[:, None] * points / points.shape[1]
        return corrected


@dataclass(frozen=True)
class Target:
    """A function to be learnt, and its non-zero harmonic parts by rising degree."""

    polynomial: Polynomial
    parts: tuple[Harmonic, ...]

    @property
    def mean_square(self) -> float:
        return float(sum(part.mean_square for part in self.parts))


def decompose(polynomial: Polynomial, dim: int) -> Target:
    """Take off the harmonic of the highest degree; what is left has a lower degree on the sphere."""
    parts = []
    rest = polynomial
    for degree in range(polynomial.degree, -1, -1):
        part = _project(rest.homogeneous_part(degree), degree, dim)
        rest = Polynomial.sum([rest, part.on_sphere.scaled(-1)])
        parts.append(part)
    negligible = ROUNDING * sum(part.mean_square for part in parts)
    return Target(polynomial, tuple(part for part in reversed(parts) if part.mean_square > negligible))


def _project(top: Polynomial, degree: int, dim: int) -> Harmonic:
    """The harmonic part of a homogeneous q of degree m is h = Σ c_j |x|^2j Δ^j q.

    Here c_0 = 1 and c_j = −c_(j−1) / (2j (d + 2m − 2 − 2j)). In the Fischer product [h, h] = [h, q] =
    Σ c_j [Δ^j q, Δ^j q], and the mean of h² on the unit sphere is [h, h] / (d (d + 2) … (d + 2m − 2)).
    """
    terms, square, weight = [top], top.fischer_square(), Fraction(1)
    for j in range(1, degree // 2 + 1):
        top = top.laplacian()
        weight /= -2 * j * (dim + 2 * degree - 2 - 2 * j)
        terms.append(top.scaled(weight * dim**j))
        square += weight * top.fischer_square()
    mean_square = square * dim**degree / prod(range(dim, dim + 2 * degree, 2))
    return Harmonic(degree, Polynomial.sum(terms), mean_square)
