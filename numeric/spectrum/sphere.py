"""The law of one coordinate t of a uniform point on the unit sphere of R^d."""

from math import comb

from flint import arb


def multiplicity(dim: int, degree: int) -> int:
    """How many independent spherical harmonics have this degree."""
    return comb(dim + degree - 1, degree) - (comb(dim + degree - 3, degree - 2) if degree > 1 else 0)


def density_at_zero(dim: int) -> arb:
    """The density of t is this times (1 - t^2)^((d - 3) / 2)."""
    return (arb(dim) / 2).gamma() / ((arb(dim - 1) / 2).gamma() * arb.const_sqrt_pi())
