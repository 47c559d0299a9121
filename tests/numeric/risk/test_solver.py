import numpy as np
import pytest

from numeric.risk.solver import PseudoInverse


@pytest.mark.parametrize("rank", [0, 1, 7, 25, 30])
def test_it_is_the_pseudo_inverse_at_any_rank(rank):
    generator = np.random.default_rng(rank)
    factor = generator.standard_normal((30, rank))
    matrix, outside_its_range = factor @ factor.T, generator.standard_normal(30)
    inverse = PseudoInverse(np.triu(matrix))
    assert inverse.rank == rank
    expected = np.linalg.pinv(matrix, rcond=1e-12) @ outside_its_range
    assert inverse(outside_its_range) == pytest.approx(expected, rel=1e-6, abs=1e-9)
    assert inverse.smallest_eigenvalue() == pytest.approx(np.linalg.eigvalsh(matrix)[0], rel=1e-4, abs=1e-12)
