"""Keeps an implementation of the ReLU kernel true to its definition. Run it with pytest."""

import numpy as np
import pytest
from hypothesis import given, settings

from proofs_check.testing import assert_matches, points


def textbook_kernel(x, y):
    """For parallel vectors the cosine can round to just above 1, where arccos is NaN."""
    lengths = np.linalg.norm(x) * np.linalg.norm(y)
    angle = np.arccos(x @ y / lengths)
    return lengths * (np.sin(angle) + (np.pi - angle) * np.cos(angle)) / (2 * np.pi)


def kernel(x, y):
    lengths = np.linalg.norm(x) * np.linalg.norm(y)
    angle = np.arccos(np.clip(x @ y / lengths, -1, 1))
    return lengths * (np.sin(angle) + (np.pi - angle) * np.cos(angle)) / (2 * np.pi)


def test_the_textbook_kernel_is_caught():
    with pytest.raises(AssertionError, match="returned nan"):
        assert_matches(textbook_kernel, "k(x, y)", using="takeuchi")


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_the_mended_kernel_matches(dtype):
    assert_matches(kernel, "k(x, y)", using="takeuchi", dtype=dtype)


@settings(database=None, deadline=None, derandomize=True)
@given(points("x, y", using="takeuchi"))
def test_the_kernel_obeys_cauchy_schwarz(point):
    x, y = point["x"], point["y"]
    assert kernel(x, y) ** 2 <= kernel(x, x) * kernel(y, y) * (1 + 1e-12)
