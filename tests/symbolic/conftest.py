"""The exact lane on statements in the claim language."""

import pytest

from proofs_check.claims.building import preamble
from symbolic.lane import judge

VARIABLES = {
    "d": "integer >= 2",
    **dict.fromkeys("kmn", "integer >= 0"),
    **dict.fromkeys("ij", "integer in [1, d]"),
    **dict.fromkeys("ab", "real"),
    "s": "real > 0",
    "t": "real in [-1, 1]",
    "r": "real in (-1, 1)",
    **dict.fromkeys("gh", "normal"),
    **dict.fromkeys("xyz", "gaussian(d)"),
    **dict.fromkeys("uv", "sphere(d)"),
    "f": "function",
}


@pytest.fixture
def scope_of():
    """A scope with the usual variables, and others by keyword."""
    return lambda **variables: preamble("", {"variables": {**VARIABLES, **variables}}).scope


@pytest.fixture
def exact(scope_of):
    """exact("a == b", "k >= 1", k="integer") is the lane's judgement, under conditions and declarations."""
    return lambda statement, *where, **variables: judge(scope_of(**variables).proposition(statement, where))
