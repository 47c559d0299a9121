import pytest

from symbolic.language.scope import Scope

VARIABLES = {
    "d": "integer >= 2",
    "k": "integer >= 0",
    "L": "integer in [0, 3]",
    "i": "integer in [1, d]",
    "j": "integer in [1, d]",
    "a": "real",
    "s": "real > 0",
    "t": "real in [-1, 1]",
    "w": "vector(d)",
    "f": "function",
    "g": "normal",
    "h": "normal",
    "m": "normal(a, s)",
    "u, v": "normal_pair(t)",
    "U": "uniform(0, 1)",
    "x": "gaussian(d)",
    "y": "gaussian(d)",
    "p": "sphere(d)",
    "q": "sphere(d)",
}
DEFINITIONS = {
    "layer(c)": "2 * E(relu(g) * relu(c * g + sqrt(1 - c^2) * h), g, h)",
    "kappa(c)": "(sqrt(1 - c^2) + (pi - acos(c)) * c) / pi",
}


@pytest.fixture(scope="session")
def scope():
    return Scope(VARIABLES, DEFINITIONS)
