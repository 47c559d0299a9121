import math

import mpmath
import numpy as np
import pytest

from numeric.sampled.function import to_function
from symbolic.language.errors import InputError


@pytest.fixture
def function(scope):
    return lambda text, *names: to_function(scope.expression(text), [scope.variable(each) for each in names])


def test_vectors_broadcast_and_give_their_dimension(function):
    x, y = np.random.default_rng(0).standard_normal((2, 5, 3))
    found = function("dot(x, y) / d + x[2] * norm(y)", "x", "y")(x[:, None], y=y)
    assert np.allclose(found, x @ y.T / 3 + np.outer(x[:, 1], np.linalg.norm(y, axis=1)))


def test_it_is_nan_exactly_where_the_formula_is_undefined(function):
    found = function("0 * sqrt(a) + 1 / (1 / (a - 1))", "a")([-1, 1, 3])
    assert np.array_equal(found, [np.nan, np.nan, 2], equal_nan=True)


def test_the_first_case_that_applies_is_taken(function):
    found = function("cases(a < 0: -1, 1 < sqrt(a) < 2: log(a), a <= 1: 7)", "a")([-4, 0.5, 2, 9])
    assert np.allclose(found, [-1, 7, math.log(2), np.nan], equal_nan=True)


def test_what_floats_cannot_give_comes_from_balls(function):
    ratio = function("gamma(d) / gamma(d - 1 / 2)", "d")([3, 200])
    assert np.allclose(ratio, [float(mpmath.gamma(d) / mpmath.gamma(d - 0.5)) for d in (3, 200)], rtol=1e-13)
    assert function("E(cos(a * g))", "a")(2.0) == pytest.approx(math.exp(-2), rel=1e-12)


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("sqrt(t) * log(t) / exp(t)", lambda t: mpmath.sqrt(t) * mpmath.log(t) / mpmath.exp(t)),
        ("asin(t) * atan(t) + acos(t)^t", lambda t: mpmath.asin(t) * mpmath.atan(t) + mpmath.acos(t) ** t),
        (
            "tanh(t) * erf(t) + erfc(tan(t))",
            lambda t: mpmath.tanh(t) * mpmath.erf(t) + mpmath.erfc(mpmath.tan(t)),
        ),
        (
            "gegenbauer(4, 3 / 2, t) * legendre(5, t)",
            lambda t: mpmath.gegenbauer(4, 1.5, t) * mpmath.legendre(5, t),
        ),
        ("hermite(4, t) + sum(t^n, n, 0, 3)", lambda t: mpmath.hermite(4, t) + 1 + t + t**2 + t**3),
    ],
)
def test_second_derivatives_agree_with_differences(function, text, reference):
    expected = float(mpmath.diff(reference, 0.4, 2))
    assert function(f"diff({text}, t, 2)", "t")(0.4) == pytest.approx(expected, rel=1e-10)


def test_a_derivative_is_undefined_at_a_kink(function):
    found = function("diff(relu(a) + max(a, 1), a)", "a")([-1, 0, 0.5, 2])
    assert np.array_equal(found, [0, np.nan, 1, 2], equal_nan=True)


def test_bad_arguments_are_refused(function):
    with pytest.raises(InputError, match="also depends on 's'"):
        function("a * s", "a")
    with pytest.raises(InputError, match="any function"):
        function("f(a)", "f", "a")
    with pytest.raises(InputError, match="3 coordinates"):
        function("dot(x, y)", "x", "y")([1, 2], [1, 2, 3])
    with pytest.raises(TypeError, match=r"\(a, s\)"):
        function("a * s", "a", "s")(1)
