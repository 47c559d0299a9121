from collections import Counter
from fractions import Fraction
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.risk.fits import on_sphere
from numeric.risk.harmonics import decompose
from numeric.risk.polynomial import Polynomial

DIM = 3
monomials = st.lists(st.integers(0, DIM - 1), max_size=5).map(lambda each: tuple(sorted(each)))
polynomials = st.lists(st.tuples(monomials, st.integers(-5, 5).map(Fraction)), max_size=5).map(Polynomial.of)


def mean(polynomial, dim):
    """By the moments of the sphere of radius √dim, monomial by monomial."""
    total = Fraction(0)
    for monomial, coefficient in polynomial.terms.items():
        powers = Counter(monomial).values()
        if all(power % 2 == 0 for power in powers):
            gaussian = prod(prod(range(1, power, 2)) for power in powers)
            total += coefficient * gaussian * prod(Fraction(dim, dim + j) for j in range(0, len(monomial), 2))
    return total


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(polynomials)
def test_parts_add_up_and_are_orthogonal_to_all_lower_degrees(polynomial):
    parts = decompose(polynomial, DIM).parts
    rest = Polynomial.sum([polynomial, *(part.on_sphere.scaled(-1) for part in parts)])
    assert mean(rest * rest, DIM) == 0
    for part in parts:
        assert part.on_sphere.degree == part.degree
        assert mean(part.on_sphere * part.on_sphere, DIM) == part.mean_square
        for lower in range(part.degree):
            probe = Polynomial({tuple(sorted(i % 2 for i in range(lower))): Fraction(1)})
            assert mean(part.on_sphere * probe, DIM) == 0


@pytest.mark.parametrize(("dim", "linear_share"), [(20, 0.0186), (30, 0.00776), (50, 0.00264)])
def test_the_sum_of_cubic_hermite_polynomials_is_not_harmonic(dim, linear_share):
    cubic = Polynomial.of(
        term for i in range(dim) for term in [((i, i, i), Fraction(1)), ((i,), Fraction(-3))]
    )
    target = decompose(cubic, dim)
    assert [part.degree for part in target.parts] == [1, 3]
    assert target.parts[0].on_sphere.terms == {(i,): Fraction(-6, dim + 2) for i in range(dim)}
    assert target.parts[0].mean_square / target.mean_square == pytest.approx(linear_share, rel=3e-3)


def test_the_gradient_is_that_of_the_homogeneous_harmonic():
    (part,) = decompose(Polynomial({(0, 0): Fraction(1), (): Fraction(-1)}), 4).parts
    points = on_sphere(np.random.default_rng(0), 5, 4, 2)
    of_square_less_mean_square = 2 * points * [1, 0, 0, 0] - points / 2
    assert part.gradient(points) == pytest.approx(of_square_less_mean_square)
    assert part.on_sphere.gradient(points) != pytest.approx(of_square_less_mean_square)
