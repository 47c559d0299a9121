"""The pseudo-inverse of a positive semidefinite matrix, at the cost of one Cholesky factorisation."""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator

from numeric.arrays import Floats, spectral_norm


class PseudoInverse:
    """Pivoted Cholesky picks `rank` independent rows, so that G = B G₁₁ Bᵀ with Bᵀ = [I, M].

    Then G⁺ = B⁺ᵀ G₁₁⁻¹ B⁺, and pivoting keeps B well conditioned. Only the upper triangle of `matrix` is
    read, and the matrix is overwritten. A pivot counts as zero below `noise` times the largest.
    """

    def __init__(self, matrix: Floats, noise: float = 0.0) -> None:
        self.size = len(matrix)
        cutoff = max(noise, self.size * np.finfo(float).eps) * matrix.diagonal().max()
        factor, pivots, rank, _ = linalg.lapack.dpstrf(
            np.asfortranarray(matrix), tol=cutoff, overwrite_a=True
        )
        self.rank = int(rank)
        self._order = pivots - 1
        self._factor = np.asfortranarray(factor[:rank, :rank])
        self._dependent = linalg.solve_triangular(self._factor, factor[:rank, rank:], check_finite=False)
        # I + MMᵀ and I + MᵀM serve equally, by Woodbury's identity, so the smaller is factorised.
        self._mostly_independent = 2 * rank > self.size
        thin = self._dependent if self._mostly_independent else self._dependent.T
        self._overlap = linalg.cho_factor(np.eye(thin.shape[1]) + thin.T @ thin, check_finite=False)

    def __call__(self, vector: Floats) -> Floats:
        """The shortest solution of G a = vector in the sense of least squares."""
        independent, dependent = np.split(vector[self._order], [self.rank])
        reduced = self._normalise(independent + self._dependent @ dependent)
        reduced = self._normalise(linalg.cho_solve((self._factor, False), reduced, check_finite=False))
        solution = np.empty(self.size)
        solution[self._order] = np.concatenate([reduced, reduced @ self._dependent])
        return solution

    def smallest_eigenvalue(self) -> float:
        if self.rank < self.size:
            return 0.0
        return 1 / spectral_norm(LinearOperator((self.size, self.size), self, dtype=float))

    def _normalise(self, vector: Floats) -> Floats:
        """(BᵀB)⁻¹ vector."""
        result: Floats
        if self._mostly_independent:
            result = vector - self._dependent @ linalg.cho_solve(self._overlap, vector @ self._dependent)
        else:
            result = linalg.cho_solve(self._overlap, vector)
        return result
