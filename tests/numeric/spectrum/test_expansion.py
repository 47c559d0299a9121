"""Each ball must hold what mpmath finds, when it is told the kinks, and must not hold a near miss."""

import mpmath
import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import mpf

from numeric.spectrum.expansion import gegenbauer_expansion, kinks
from numeric.spectrum.parts import parts_of
from numeric.spectrum.quadrature import Quadrature
from proofs_check.experiments.spectrum.library import formulas
from symbolic.language.scope import Scope


def tree(text):
    return Scope({"u": "real"}).expression(text)


def mean(function, dim, degree, cuts):
    """E function(√d t) zonal(degree, d, t), in the angle."""
    radius, half = mpmath.sqrt(dim), mpf(dim - 1) / 2

    def integrand(angle):
        t = mpmath.sin(angle)
        zonal = mpmath.hyp2f1(-degree, degree + dim - 2, half, (1 - t) / 2, zeroprec=400)
        return function(radius * t) * zonal * mpmath.cos(angle) ** (dim - 2)

    angles = [mpmath.asin(t) for t in (-1, *(cut / radius for cut in cuts), 1)]
    return mpmath.quad(integrand, angles) / mpmath.beta(0.5, half)


def holds(ball, value):
    with ctx.workprec(200):
        return ball.overlaps(arb(str(value)) * arb(1, 1e-18))


@pytest.mark.parametrize(
    ("text", "function", "cuts", "rigorous"),
    [
        ("relu(u - pi / 4)", lambda u: max(u - mpmath.pi / 4, 0), lambda: [mpmath.pi / 4], True),
        (
            "abs(u^2 - 2) + u^3",
            lambda u: abs(u * u - 2) + u**3,
            lambda: [-mpmath.sqrt(2), mpmath.sqrt(2)],
            True,
        ),
        ("max(exp(u), 2)", lambda u: max(mpmath.exp(u), 2), lambda: [mpmath.log(2)], True),
        ("floor(u / 2 + 0.25)", lambda u: mpmath.floor(u / 2 + 0.25), lambda: [-0.5, 1.5], True),
        ("cases(u > 1: 2 * u^3, else: 1 - u)", lambda u: 2 * u**3 if u > 1 else 1 - u, lambda: [1], True),
        ("relu(u)^1.5", lambda u: max(u, 0) ** 1.5, lambda: [0], True),
        ("1 / (0.01 + (u - 1)^2)", lambda u: 1 / (mpf("0.01") + (u - 1) ** 2), lambda: [0, 1, 1.5], True),
        ("abs(u - 1)^(1 / 3)", lambda u: mpmath.cbrt(abs(u - 1)), lambda: [1], False),
        ("(1 + u) * log(abs(u))", lambda u: (1 + u) * mpmath.log(abs(u)), lambda: [0], False),
    ],
)
def test_kinks_and_singularities_are_found_from_the_tree(text, function, cuts, rigorous):
    found = gegenbauer_expansion(tree(text), 5, [1, 6], bits=55, formulas=formulas())
    with mpmath.workdps(25):
        for degree, ball in found.coefficients.items():
            truth = mean(function, 5, degree, cuts())
            assert holds(ball, truth)
            assert not holds(ball, truth * (1 + mpf(10) ** -15) + mpf(10) ** -20)
        assert holds(found.mean_square, mean(lambda u: function(u) ** 2, 5, 0, cuts()))
    assert found.rigorous == rigorous


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    terms=st.lists(
        st.tuples(st.integers(1, 5), st.integers(-12, 12), st.integers(0, 3)), min_size=1, max_size=3
    ),
    dim=st.sampled_from([2, 3, 4, 11, 500]),
)
def test_the_closed_form_of_a_spline_agrees_with_quadrature(terms, dim):
    spline = tree(
        " - ".join(f"{size} * step(u - {knot} / 4) * (u - {knot} / 4)^{n}" for size, knot, n in terms)
    )
    closed, by_nodes = (
        gegenbauer_expansion(spline, dim, [4, 9], formulas=each) for each in (formulas(), None)
    )
    assert closed.closed == {4, 9}
    for degree, ball in closed.coefficients.items():
        assert ball.overlaps(by_nodes.coefficients[degree])
        assert ball.contains(0) or not ball.overlaps(by_nodes.coefficients[degree] * (1 + 1e-12))


@pytest.mark.parametrize("dim", [2, 3, 40, 3000])
@pytest.mark.parametrize("text", ["tanh(3 * u + 1)", "exp(u) * cos(7 * u)", "1 / (0.1 + (u - 1)^2)"])
def test_the_proved_bound_holds_where_the_rule_is_coarse(text, dim):
    """With so few bits the rule's own error, and not rounding, makes the radius."""
    for part in parts_of(tree(text)):
        coarse, fine = (Quadrature(dim, dim, 20 + part.parity, bits, bits).of_part(part) for bits in (6, 150))
        pairs = [
            *zip(coarse.coefficients, fine.coefficients, strict=True),
            (coarse.mean_square, fine.mean_square),
        ]
        assert all(wide.contains(narrow) for wide, narrow in pairs)
        assert coarse.rigorous


@pytest.mark.parametrize(
    ("text", "dim", "expected"),
    [
        ("sin(50 * u)", 3, lambda: (1 - mpmath.sinc(100 * mpmath.sqrt(3))) / 2),
        ("exp(u^2 / 4)", 1000, lambda: mpmath.hyp1f1(0.5, 500, 500)),
    ],
)
def test_the_mean_square_has_its_digits_where_the_square_is_the_harder_integrand(text, dim, expected):
    found = gegenbauer_expansion(tree(text), dim, [0, 1]).mean_square
    with mpmath.workdps(30):
        assert holds(found, expected())
    assert found.rel_accuracy_bits() > 50


def test_the_derivative_is_taken_between_the_kinks():
    found = gegenbauer_expansion(tree("relu(u - 0.5) * u"), 4, [3], derivative=True)
    with mpmath.workdps(25):
        assert holds(found.coefficients[3], mean(lambda u: (2 * u - 0.5) * (u > 0.5), 4, 3, [0.5]))
        assert not holds(found.coefficients[3], mean(lambda u: u * (u > 0.5), 4, 3, [0.5]))


def test_kinks_are_listed_within_the_radius_alone():
    assert kinks(tree("min(relu(u - 1), 5)"), 36) == [-1, 0, 1]
    assert kinks(tree("min(relu(u - 1), 5)"), 37) == [-6, -1, 0, 1, 6]
