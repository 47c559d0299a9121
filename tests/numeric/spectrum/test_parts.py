import numpy as np
import pytest
from flint import arb

from numeric.sampled.function import to_function
from numeric.spectrum.normal_form import V
from numeric.spectrum.parts import homogeneity, parts_of
from numeric.spectrum.program import Program
from symbolic.language.scope import Scope

SCOPE = Scope({"u": "real"})


def parts(text):
    return parts_of(SCOPE.expression(text))


@pytest.mark.parametrize(
    "text",
    [
        "gelu(u) + softplus(2 * u - 1)",
        "sigmoid(1 - 3 * u)^2 / (2 + 2 * exp(u))",
        "log(2 + 2 * exp(u)) + log(1 + 2 * exp(u))",
        "max(min(u, 1), -u / 3, u^2 - 2)",
        "cos(1 - u) * atan(-u) + acos(u / 4) - erfc(u)",
        "abs(2 * u)^1.5 * sign(u - 1) + (-u)^3",
        "cases(u <= -1: 0, u < 2: (u + 1)^2, else: exp(-u))",
        "sum(hermite_prob(n, u) / n!, n, 0, 4) + relu(sin(3 * u))",
    ],
)
def test_the_parts_add_up_to_the_function_on_both_sides(text):
    function = to_function(SCOPE.expression(text), [SCOPE.variable("u")])
    for v in (0.2, 0.7, 1.3, 2.9):
        trees = ([each.tree for each in part.segments if each.start < v][-1] for part in parts(text))
        even, odd = (float(Program(tree, [V])(arb(v))) for tree in trees)
        assert [even + odd, even - odd] == pytest.approx(function(np.array([v, -v])), abs=1e-12)


@pytest.mark.parametrize(
    ("text", "parity", "near_miss"),
    [
        ("sigmoid(u)", 0, "1 / (1 + 2 * exp(-u))"),
        ("softplus(u)", 1, "log(2 + exp(u))"),
        ("gelu(u)", 1, "gelu(u - 1)"),
        ("relu(u)", 1, "relu(u)^2"),
    ],
)
def test_a_part_that_is_a_polynomial_is_seen_as_one(text, parity, near_miss):
    assert set(parts(text)[parity].polynomial) == {parity}
    assert parts(near_miss)[parity].polynomial is None


@pytest.mark.parametrize(
    ("text", "degree"),
    [("max(u, u / 5)", 1), ("sign(u)", 0), ("relu(-u)^1.5", 1.5), ("relu(u) + 1", None), ("tanh(u)", None)],
)
def test_homogeneity(text, degree):
    assert homogeneity(parts(text)) == degree
