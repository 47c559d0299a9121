"""The kernel, its eigenvalues and its eigenfunctions, as Takeuchi's claim file defines and checks them."""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np

from numeric.arrays import Floats
from numeric.fisher.limit import Eigenspace
from numeric.sampled.function import to_function
from proofs_check.claims.sources import load_scope


def kappa() -> Callable[[Floats], Floats]:
    return _formulas()["kappa(t)"]


def eigenspaces(dim: int) -> tuple[Eigenspace, ...]:
    def value(name: str) -> float:
        return float(_formulas()[name](dim))

    return (
        Eigenspace(0, value("mu0(d)"), value("mu0approx(d)"), _radial),
        Eigenspace(1, value("mu1"), value("mu1"), np.asarray),
        Eigenspace(2, value("mu2(d)"), value("mu2approx(d)"), _quadratic),
    )


def _radial(points: Floats) -> Floats:
    return _formulas()["F0(x)"](points)[:, None]


def _quadratic(points: Floats) -> Floats:
    coordinates = range(1, points.shape[1] + 1)
    squares = [_formulas()["Fg(p, x)"](p, points) for p in coordinates[:-1]]
    products = [_formulas()["Fab(a, b, x)"](a, b, points) for a, b in combinations(coordinates, 2)]
    return np.column_stack(squares + products)


@cache
def _formulas() -> dict[str, Callable[..., Floats]]:
    scope = load_scope("takeuchi").scope
    arguments = {
        "kappa(t)": ["t"],
        "F0(x)": ["x"],
        "Fg(p, x)": ["p", "x"],
        "Fab(a, b, x)": ["a", "b", "x"],
        **{text: ["d"] for text in ("mu0(d)", "mu1", "mu2(d)", "mu0approx(d)", "mu2approx(d)")},
    }
    return {
        text: to_function(scope.expression(text), [scope.variable(name) for name in names])
        for text, names in arguments.items()
    }
