"""What the kernel of infinite width predicts, and how far a finite network is from it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator

from numeric.arrays import Floats, spectral_norm
from numeric.fisher.matrix import FisherMatrix


@dataclass(frozen=True)
class Eigenspace:
    """The kernel's eigenspace of one degree. `basis` maps n points to the n × size values of its F_i.

    `approximation` is the paper's simpler value for the eigenvalue.
    """

    degree: int
    eigenvalue: float
    approximation: float
    basis: Callable[[Floats], Floats]


@dataclass(frozen=True)
class Cluster:
    """The eigenvalues of J that belong to one degree of spherical harmonics.

    `overlap` is the mean, and `least_overlap` the least, squared cosine of the principal angles between
    their eigenvectors and the predicted ones. `approximation` is the paper's value for `predicted`.
    """

    degree: int
    size: int
    mean: float
    smallest: float
    largest: float
    predicted: float
    approximation: float
    overlap: float
    least_overlap: float


def compare(space: Eigenspace, values: Floats, vectors: Floats, predicted_vectors: Floats) -> Cluster:
    basis, _ = linalg.qr(predicted_vectors, mode="economic")
    overlaps = np.minimum(1, linalg.svdvals(basis.T @ vectors) ** 2)
    return Cluster(
        degree=space.degree,
        size=len(values),
        mean=float(values.mean()),
        smallest=float(values.min()),
        largest=float(values.max()),
        predicted=space.eigenvalue,
        approximation=space.approximation,
        overlap=float(overlaps.mean()),
        least_overlap=float(overlaps.min()),
    )


def mean_error(matrix: FisherMatrix, vectors: Floats, exact: Floats, used: Floats) -> float:
    """E‖f_v − Σ √used_i θ_i F_i‖² / E‖f_v‖² over unit vectors v, where θ = v · `vectors`.

    The component of f_v along F_i is √exact_i θ_i, so each term takes off (2√(exact · used) − used) θ_i².
    """
    return float(1 - (2 * np.sqrt(exact * used) - used) @ np.sum(vectors**2, axis=0) / matrix.trace)


def worst_error(matrix: FisherMatrix, vectors: Floats, exact: Floats) -> float:
    """The largest ‖f_v − Σ √exact_i θ_i F_i‖² over unit vectors v: the norm of J − Σ μ_i v_iᵀ v_i."""

    def remainder(v: Floats) -> Floats:
        return matrix @ v - vectors @ (exact * (v @ vectors))

    return spectral_norm(LinearOperator((matrix.width, matrix.width), remainder, dtype=float))
