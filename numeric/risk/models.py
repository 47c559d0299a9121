"""The two linearised networks: their features, and the moments U and V of those features."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import ClassVar

import numpy as np
from scipy.spatial.distance import squareform

from numeric.arrays import Floats
from numeric.risk.harmonics import Harmonic
from numeric.risk.zonal import Kernels, Powers, Rule, Unit, kernels


@dataclass(frozen=True)
class Model(ABC):
    """A model linear in its coefficients. The exact moments ask for unit vectors as the rows of `weights`."""

    unit: Unit
    weights: Floats

    # The model fits polynomials of degree ℓ + this with N = o(d^(ℓ+1)) neurons (Theorems 1 and 2).
    extra_degree: ClassVar[int]
    # U is made of the kernels E u^a unit(u) v^b unit(v), at u = w_i·x and v = w_j·x, for these (a, b).
    kernel_powers: ClassVar[Powers]

    @classmethod
    def size_at(cls, dim: int, width: int) -> int:
        return int(width * dim**cls.extra_degree)

    @property
    def dim(self) -> int:
        return int(self.weights.shape[1])

    @property
    def size(self) -> int:
        """The number p of coefficients."""
        return self.size_at(self.dim, len(self.weights))

    def activity(self, points: Floats) -> Floats:
        return self.unit.function(points @ self.weights.T)

    @abstractmethod
    def features(self, points: Floats) -> Floats:
        """Z, with a row for each point."""

    @abstractmethod
    def predict(self, points: Floats, coefficients: Floats) -> Floats:
        """Z a, without forming Z."""

    @abstractmethod
    def combine(self, points: Floats, multipliers: Floats) -> Floats:
        """Zᵀ α, without forming Z."""

    @abstractmethod
    def sample_gram(self, points: Floats) -> Floats:
        """Z Zᵀ, without forming Z."""

    @abstractmethod
    def overlap(self, part: Harmonic) -> Floats:
        """V = E h(x) z(x) for one spherical harmonic h."""

    @abstractmethod
    def second_moment(self) -> Floats:
        """U = E z(x) z(x)ᵀ."""

    @abstractmethod
    def mean_square(self, coefficients: Floats) -> float:
        """aᵀ U a, without forming more than N × N of U."""

    @cached_property
    def cosines(self) -> Floats:
        """w_i·w_j for i < j."""
        condensed: Floats = squareform(self.weights @ self.weights.T, checks=False)
        return condensed

    @cached_property
    def kernels(self) -> Kernels:
        return kernels(self.unit, self.kernel_powers, self.dim, self.cosines)

    def _coefficients(self, degree: int) -> Floats:
        rule = Rule.exact_to(degree, self.dim, self.unit.kinks)
        return rule.coefficients(self.unit.function(rule.nodes), degree)


class RandomFeatures(Model):
    """x ↦ Σ a_i σ(w_i·x)."""

    extra_degree = 0
    kernel_powers = ((0, 0),)

    def features(self, points: Floats) -> Floats:
        return self.activity(points)

    def predict(self, points: Floats, coefficients: Floats) -> Floats:
        return self.activity(points) @ coefficients

    def combine(self, points: Floats, multipliers: Floats) -> Floats:
        return multipliers @ self.activity(points)

    def sample_gram(self, points: Floats) -> Floats:
        activity = self.activity(points)
        return activity @ activity.T

    def overlap(self, part: Harmonic) -> Floats:
        """V_i = λ_m h(√d w_i), by the Funk–Hecke formula."""
        return float(self._coefficients(part.degree)[-1]) * part.on_sphere(sqrt(self.dim) * self.weights)

    def second_moment(self) -> Floats:
        return _symmetric(self.kernels.values[0], self.kernels.diagonal[0])

    def mean_square(self, coefficients: Floats) -> float:
        return float(coefficients @ self.second_moment() @ coefficients)


class NeuralTangent(Model):
    """x ↦ Σ (a_i·x) σ′(w_i·x). The coefficients are a_1, …, a_N, end to end."""

    extra_degree = 1
    kernel_powers = ((0, 0), (1, 1), (2, 0))

    def features(self, points: Floats) -> Floats:
        return (self.activity(points)[:, :, None] * points[:, None, :]).reshape(len(points), -1)

    def predict(self, points: Floats, coefficients: Floats) -> Floats:
        slopes = self.activity(points) @ coefficients.reshape(self.weights.shape)
        values: Floats = np.einsum("ij,ij->i", slopes, points)
        return values

    def combine(self, points: Floats, multipliers: Floats) -> Floats:
        return (self.activity(points).T @ (multipliers[:, None] * points)).ravel()

    def sample_gram(self, points: Floats) -> Floats:
        activity = self.activity(points)
        gram = activity @ activity.T
        gram *= points @ points.T
        return gram

    def overlap(self, part: Harmonic) -> Floats:
        """Funk–Hecke on x h(x), whose harmonics have degrees m + 1 and m − 1: this is d ∇h / (2m + d − 2)."""
        degree, dim, centres = part.degree, self.dim, sqrt(self.dim) * self.weights
        coefficients = self._coefficients(degree + 1)
        overlap: Floats = coefficients[-1] * part.on_sphere(centres)[:, None] * centres
        if degree > 0:
            lower = dim * part.gradient(centres) / (2 * degree + dim - 2)
            overlap += (coefficients[-3] - coefficients[-1]) * lower
        return overlap.ravel()

    def second_moment(self) -> Floats:
        width, dim = self.weights.shape
        moment = np.empty((width, dim, width, dim))
        diagonal = np.arange(dim)
        for row, own, identity, same, crossed in zip(moment, self.weights, *self._blocks, strict=True):
            others = self.weights
            np.multiply.outer(own, same[:, None] * own + crossed[:, None] * others, out=row)
            row += others.T[:, :, None] * (same[:, None] * others + crossed[:, None] * own)
            row[diagonal, :, diagonal] += identity
        return moment.reshape(self.size, self.size)

    def mean_square(self, coefficients: Floats) -> float:
        identity, same, crossed = self._blocks
        slopes = coefficients.reshape(self.weights.shape)
        along = slopes @ self.weights.T
        own = along.diagonal()[:, None]
        terms = (
            identity * (slopes @ slopes.T)
            + 2 * same * own * along.T
            + crossed * (own * own.T + along * along.T)
        )
        return float(terms.sum())

    @cached_property
    def _blocks(self) -> tuple[Floats, Floats, Floats]:
        """a, b, c in U_ij = a I + b (w_i w_iᵀ + w_j w_jᵀ) + c (w_i w_jᵀ + w_j w_iᵀ) (Lemma 7 and Eq 56).

        The block has the eigenvectors w_i ± w_j, and one more eigenvalue on the rest of R^d, which its
        trace gives. The plane has no rest, so that there any a will do.
        """
        dim, cosines = self.dim, self.cosines
        plain, mixed, squared = self.kernels.values
        plus, minus = (squared + mixed) / (1 + cosines), (squared - mixed) / (1 - cosines)
        rest = (dim * plain - plus - minus) / (dim - 2) if dim > 2 else plain
        plus, minus = (plus - rest) / (2 + 2 * cosines), (minus - rest) / (2 - 2 * cosines)
        total, radial, _ = self.kernels.diagonal
        tangential = (dim * total - radial) / (dim - 1)
        same = _symmetric(plus + minus, (radial - tangential) / 2)
        return _symmetric(rest, tangential), same, _symmetric(plus - minus, 0)


MODELS: dict[str, type[Model]] = {"rf": RandomFeatures, "nt": NeuralTangent}


def _symmetric(above: Floats, diagonal: float) -> Floats:
    matrix: Floats = squareform(above, checks=False)
    np.fill_diagonal(matrix, diagonal)
    return matrix
