"""Min-norm and ridge fits to samples (Eq 88), and their error on fresh ones."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg.blas import dsyrk

from numeric.arrays import Floats, row_blocks
from numeric.risk.harmonics import Target
from numeric.risk.models import Model
from numeric.risk.solver import PseudoInverse


def on_sphere(generator: np.random.Generator, count: int, dim: int, radius: float) -> Floats:
    points = generator.standard_normal((count, dim))
    points *= radius / np.linalg.norm(points, axis=1, keepdims=True)
    return points


def fit(
    model: Model, target: Target, samples: int, ridges: Sequence[float], generator: np.random.Generator
) -> list[Floats]:
    """For each λ, the shortest minimiser of |y − Z a|² + λ|a|², from the smaller of the two Gram matrices."""
    if samples <= model.size:
        points = on_sphere(generator, samples, model.dim, model.dim**0.5)
        solutions = _solve(model.sample_gram(points).T, target.polynomial(points), ridges)
        return [model.combine(points, multipliers) for multipliers in solutions]
    gram, moment = np.zeros((model.size, model.size), order="F"), np.zeros(model.size)
    for points in _batches(model, samples, generator):
        features = model.features(points)
        dsyrk(1.0, features.T, beta=1.0, c=gram, overwrite_c=True)
        moment += target.polynomial(points) @ features
    return _solve(gram, moment, ridges)


def held_out_risks(
    model: Model, target: Target, fitted: Sequence[Floats], samples: int, generator: np.random.Generator
) -> Floats:
    """The mean squared error of each fit on the same fresh points, over ‖f‖²."""
    totals = np.zeros(len(fitted))
    for points in _batches(model, samples, generator):
        values = target.polynomial(points)
        totals += [np.sum((values - model.predict(points, coefficients)) ** 2) for coefficients in fitted]
    return totals / (samples * target.mean_square)


def _batches(model: Model, samples: int, generator: np.random.Generator) -> Iterator[Floats]:
    for rows in row_blocks(samples, max(model.size, model.dim)):
        yield on_sphere(generator, rows.stop - rows.start, model.dim, model.dim**0.5)


def _solve(gram: Floats, vector: Floats, ridges: Sequence[float]) -> list[Floats]:
    solutions = []
    shifted = np.empty_like(gram, order="F")
    for ridge in ridges:
        shifted[:] = gram
        np.fill_diagonal(shifted, gram.diagonal() + ridge)
        solutions.append(PseudoInverse(shifted)(vector))
    return solutions
