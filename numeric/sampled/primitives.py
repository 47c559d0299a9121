"""The primitives on NumPy arrays. Where one is undefined its value is NaN."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from scipy import special

# An array of floats, or one NumPy float.
Array: TypeAlias = Any

LARGEST_DEGREE = 10_000


def finite(values: Array) -> Array:
    """An infinity would turn into a plausible 0 under a division."""
    return np.where(np.isfinite(values), values, np.nan)[()]


def _from(least: int, n: Array) -> Array:
    """n where it is an integer >= least, and else NaN."""
    return np.where((n >= least) & (n == np.floor(n)), n, np.nan)


def _recurrence(degree: Array, first: Array, following: Callable[[int, Array, Array], Array]) -> Array:
    """The polynomials with p_0 = 1, p_1 = first and p_(n+1) = following(n, p_n, p_(n-1))."""
    degree = np.where(degree <= LARGEST_DEGREE, _from(0, degree), np.nan)
    wanted = {int(each) for each in np.unique(degree) if not np.isnan(each)}
    result, before, current = degree * np.nan * first, 0 * first + 1, first
    for n in range(max(wanted, default=-1) + 1):
        if n > 1:
            before, current = current, following(n - 1, current, before)
        if n in wanted:
            result = np.where(degree == n, current if n else before, result)
    return result[()]


def _hermite(degree: Array, t: Array) -> Array:
    return _recurrence(degree, t, lambda n, p, q: t * p - n * q)


def _gegenbauer(degree: Array, alpha: Array, t: Array) -> Array:
    def following(n: int, p: Array, q: Array) -> Array:
        return 2 * (n + alpha) / (n + 1) * t * p - (n + 2 * alpha - 1) / (n + 1) * q

    return _recurrence(degree, 2 * alpha * t, following)


def _zonal(degree: Array, dimension: Array, t: Array) -> Array:
    d = np.where(dimension >= 2, dimension, np.nan)
    return _recurrence(degree, t + 0 * d, lambda n, p, q: ((2 * n + d - 2) * t * p - n * q) / (n + d - 2))


def _binomial(a: Array, k: Array) -> Array:
    whole = k == np.floor(k)
    reflected = np.where(k % 2 == 1, -1, 1) * special.binom(k - a - 1, k)
    value = np.where(whole & (a < 0), reflected, special.binom(a, k))
    return finite(np.where(whole & (k < 0), 0 * a, value))


def _factorial2(n: Array) -> Array:
    n = _from(-1, n)
    odd = np.where(n % 2 == 1, np.sqrt(2 / np.pi), 1)
    return finite(np.rint(2 ** (n / 2) * special.gamma(n / 2 + 1) * odd))


def _harmonic_dim(d: Array, k: Array) -> Array:
    d, k = _from(2, d), _from(0, k)
    return _binomial(d + k - 2, k) + _binomial(d + k - 3, k - 1)


def _step(u: Array) -> Array:
    return np.sign(np.maximum(u, 0))


FUNCTIONS: Mapping[str, Callable[..., Array]] = {
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "abs": np.abs,
    "sign": np.sign,
    "min": np.minimum,
    "max": np.maximum,
    "floor": np.floor,
    "sin": np.sin,
    "cos": np.cos,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "tanh": np.tanh,
    "erf": special.erf,
    "erfc": special.erfc,
    "relu": lambda u: np.maximum(u, 0),
    "step": _step,
    "delta": lambda i, j: 1 - np.abs(np.sign(i - j)),
    "gamma": lambda a: finite(special.gamma(a)),
    "rgamma": lambda a: finite(special.rgamma(np.where(a < 170, a, np.nan))),
    "factorial2": _factorial2,
    "rf": lambda a, n: finite(special.poch(a, _from(0, n)) + 0 * a),
    "binomial": _binomial,
    "hermite_prob": _hermite,
    "gegenbauer": _gegenbauer,
    "zonal": _zonal,
    "harmonic_dim": _harmonic_dim,
}


def power(base: Array, exponent: Array) -> Array:
    """Small whole exponents go by squaring, which is several times faster than `np.power`."""
    if np.ndim(exponent) or not 1 <= abs(exponent) <= 64 or exponent % 1:
        # NaN^0 and 1^NaN are 1 in floating point.
        return np.power(base, exponent) + (0 * base + 0 * exponent)
    result = base
    for bit in bin(abs(int(exponent)))[3:]:
        result = result * result * base if bit == "1" else result * result
    return result if exponent > 0 else 1 / result
