import numpy as np
import pytest

from numeric.fisher import matrix as module
from numeric.fisher.matrix import FisherMatrix


def kappa(t):
    return (np.sqrt(1 - t * t) + t * (np.pi - np.arccos(t))) / (2 * np.pi)


def fisher_matrix(width):
    return FisherMatrix(np.random.default_rng(0).standard_normal((3, width)) / np.sqrt(width), kappa)


@pytest.mark.parametrize("stored_bytes", [0, module.STORED_BYTES])
def test_products_are_the_same_whether_or_not_the_tiles_are_kept(stored_bytes, monkeypatch):
    monkeypatch.setattr(module, "STORED_BYTES", stored_bytes)
    matrix = fisher_matrix(2 * module.TILE + 5)
    lengths = np.outer(*[np.linalg.norm(matrix.weights, axis=0)] * 2)
    whole = lengths * kappa(np.clip(matrix.weights.T @ matrix.weights / lengths, -1, 1))
    columns = np.random.default_rng(1).standard_normal((matrix.width, 2))
    assert matrix.stored == bool(stored_bytes)
    np.testing.assert_allclose(matrix @ columns, whole @ columns, atol=1e-12)
    np.testing.assert_allclose(matrix @ columns[:, 0], whole @ columns[:, 0], atol=1e-12)
    np.testing.assert_allclose(matrix.dense(), whole, atol=1e-14)
    assert matrix.trace == pytest.approx(np.trace(whole))


@pytest.mark.parametrize("width", [9, 40, 54, 400])
def test_the_leading_eigenpairs_do_not_depend_on_a_good_guess(width):
    matrix = fisher_matrix(width)
    values, vectors = matrix.leading_eigenpairs(np.random.default_rng(2).standard_normal((width, 9)), 0.03)
    all_values, all_vectors = np.linalg.eigh(matrix.dense())
    assert values == pytest.approx(all_values[::-1][:9], rel=1e-8)
    assert np.abs(vectors.T @ all_vectors[:, ::-1][:, :9]) == pytest.approx(np.eye(9), abs=1e-4)
