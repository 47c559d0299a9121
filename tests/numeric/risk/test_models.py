from fractions import Fraction

import numpy as np
import pytest
from scipy.special import roots_gegenbauer

from numeric import arrays
from numeric.risk.draws import Draw
from numeric.risk.fits import fit, held_out_risks, on_sphere
from numeric.risk.harmonics import decompose
from numeric.risk.models import NeuralTangent, RandomFeatures
from numeric.risk.polynomial import Polynomial
from numeric.risk.population import Population
from numeric.risk.zonal import Unit

RELU = Unit(lambda u: np.maximum(u, 0), (0,))
STEP = Unit(lambda u: 1.0 * (u > 0), (0,))
SHIFTED_STEP = Unit(lambda u: 1.0 * (u > 0.5), (0.5,))
SMOOTH = Unit(lambda u: np.exp(u / 2))
EVERY_DEGREE = Polynomial(
    {
        (): Fraction(1),
        (1,): Fraction(2),
        (0, 1): Fraction(1),
        (0, 0, 0, 1): Fraction(1, 2),
        (1, 1, 1): Fraction(-1),
    }
)
KINDS = [RandomFeatures, NeuralTangent]


def drawn(kind, unit, dim, width):
    return kind(unit, on_sphere(np.random.default_rng(1), width, dim, 1))


def cubature(dim, order=20):
    """A product rule on the sphere of radius √dim, exact for polynomials of degree below 2·order."""
    angles = np.arange(2 * order) * np.pi / order
    points, weights = np.column_stack([np.cos(angles), np.sin(angles)]), np.ones(2 * order)
    for inner in range(2, dim):
        heights, masses = roots_gegenbauer(order, (inner - 1) / 2)
        points = np.vstack([np.c_[points * np.sqrt(1 - h * h), np.full(len(points), h)] for h in heights])
        weights = np.outer(masses, weights).ravel()
    return points * np.sqrt(dim), weights / weights.sum()


@pytest.mark.parametrize("dim", [2, 3, 4])
@pytest.mark.parametrize("kind", KINDS)
def test_the_moments_are_those_of_the_features(kind, dim):
    model, (points, weights) = drawn(kind, SMOOTH, dim, 3), cubature(dim)
    features = model.features(points)
    moment = features.T @ (weights[:, None] * features)
    assert model.second_moment() == pytest.approx(moment, abs=1e-10)
    overlap = sum(map(model.overlap, decompose(EVERY_DEGREE, dim).parts))
    assert overlap == pytest.approx((weights * EVERY_DEGREE(points)) @ features, abs=1e-10)
    coefficients = np.random.default_rng(2).standard_normal(model.size)
    assert model.mean_square(coefficients) == pytest.approx(coefficients @ moment @ coefficients)


@pytest.mark.parametrize(("dim", "tolerance"), [(2, 1e-8), (5, 1e-10), (30, 1e-11), (3000, 1e-11)])
def test_the_series_for_a_kink_sums_to_the_arc_cosine_kernel(dim, tolerance):
    model = drawn(RandomFeatures, RELU, dim, 12)
    angles = np.arccos(np.clip(model.weights @ model.weights.T, -1, 1))
    expected = (np.sin(angles) + (np.pi - angles) * np.cos(angles)) / (2 * np.pi)
    assert model.second_moment() == pytest.approx(expected, abs=tolerance)


def test_the_diagonal_of_a_jump_is_exact_where_the_series_is_not():
    model = drawn(NeuralTangent, STEP, 20, 2)
    assert model.kernels.degree <= 64
    assert model.second_moment()[:20, :20] == pytest.approx(np.eye(20) / 2, abs=1e-13)


def test_the_estimate_of_the_truncation_error_has_the_size_of_the_error():
    model = drawn(RandomFeatures, STEP, 2, 12)
    error = np.abs(model.kernels.values[0] - (np.pi - np.arccos(model.cosines)) / (2 * np.pi)).max() / 0.5
    assert 1e-9 < error / 5 < model.kernels.error < 5 * error


@pytest.mark.parametrize("samples", [1, 8, 30, 200])
@pytest.mark.parametrize("kind", KINDS)
def test_fits_are_those_of_the_svd_with_dead_rows_and_twin_neurons(kind, samples, monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK_ENTRIES", 500)
    weights = on_sphere(np.random.default_rng(1), 3, 10, 1)
    model, target = kind(SHIFTED_STEP, weights[[0, 1, 2, 0]]), decompose(EVERY_DEGREE, 10)
    points = on_sphere(np.random.default_rng(3), samples, 10, np.sqrt(10))
    features, values = model.features(points), EVERY_DEGREE(points)
    assert samples < 8 or np.linalg.matrix_rank(features) < min(features.shape)
    shortest, ridged = fit(model, target, samples, [0, 2.5], np.random.default_rng(3))
    assert shortest == pytest.approx(np.linalg.lstsq(features, values)[0], abs=1e-8)
    normal = features.T @ features + 2.5 * np.eye(model.size)
    assert ridged == pytest.approx(np.linalg.solve(normal, values @ features), abs=1e-8)


@pytest.mark.parametrize("kind", KINDS)
def test_the_exact_risk_of_a_fit_is_its_error_on_fresh_points(kind):
    model, target = drawn(kind, SHIFTED_STEP, 6, 8), decompose(EVERY_DEGREE, 6)
    population, generator = Population(model, target), np.random.default_rng(4)
    (coefficients,) = fit(model, target, 3 * model.size, [0], generator)
    estimates = [held_out_risks(model, target, [coefficients], 10_000, generator)[0] for _ in range(20)]
    five_errors = 5 * np.std(estimates, ddof=1) / np.sqrt(20)
    assert abs(population.risk_of(coefficients) - np.mean(estimates)) < five_errors
    assert abs(population.least_risk() - np.mean(estimates)) > five_errors


def test_a_linear_unit_learns_the_linear_part_and_nothing_else_though_u_is_singular():
    target = decompose(EVERY_DEGREE, 5)
    population = Population(drawn(RandomFeatures, Unit(lambda u: u), 5, 40), target)
    assert population.least_risk() == pytest.approx(1 - target.parts[1].mean_square / target.mean_square)
    assert population.smallest_eigenvalue() == 0


def test_the_quantities_of_the_proofs_are_those_of_a_full_decomposition():
    model = drawn(NeuralTangent, SHIFTED_STEP, 10, 12)
    population = Population(model, decompose(EVERY_DEGREE, 10))
    assert population.smallest_eigenvalue() == pytest.approx(
        np.linalg.eigvalsh(model.second_moment())[0], 1e-4
    )
    powers = (model.weights @ model.weights.T) ** 5 - np.eye(12)
    assert population.off_diagonal_norm(5) == pytest.approx(np.linalg.norm(powers, 2), 1e-4)


def test_a_fit_depends_on_its_settings_and_not_on_what_ran_before():
    def draw(seed=0, repeat=0):
        return Draw(RandomFeatures, RELU, decompose(EVERY_DEGREE, 10), 10, 20, seed, repeat)

    used = draw()
    used.fit_risks(10, (0,))
    alone = draw().fit_risks(40, (1,))
    assert used.fit_risks(40, (0, 1))[1:] == alone
    assert draw(seed=1).fit_risks(40, (1,)) != alone != draw(repeat=1).fit_risks(40, (1,))
