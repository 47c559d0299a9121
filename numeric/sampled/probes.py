"""A few samples on which an integrand is inspected: ordinary ones, then ones pushed far into the tails."""

import math
from collections.abc import Callable

import numpy as np

from numeric.sampled.primitives import Array, varies
from numeric.sampled.sobol import REPLICATES
from symbolic.language import tree as t

# Each replicate gives so many ordinary samples, and then ones blown up by these factors. At the outermost,
# no coefficient can make a linear exponent look quadratic.
ORDINARY, OUTERMOST = 128, 4
_SCALES = np.concatenate([np.ones(ORDINARY), np.geomspace(2, 8, 16), np.geomspace(10, 1e6, 20), [1e20] * 4])
PROBES = len(_SCALES)
SHAPE = (REPLICATES, PROBES)

# Gives so many unweighted samples of each replicate.
Plain = Callable[[t.Domain, range, int], Array]


class Probes:
    """`square_radius` is that of all the Gaussian coordinates drawn so far, of which there are `width`."""

    def __init__(self, plain: Plain) -> None:
        self.square_radius: Array = np.zeros(SHAPE)
        self.width = 0
        self._plain = plain
        self._drawn: dict[range, Array] = {}

    def draw(self, law: t.Domain, columns: range) -> Array:
        values = self._plain(law, columns, PROBES)
        if isinstance(law, t.Uniform):
            nearest_end = np.rint(values)
            values = nearest_end + (values - nearest_end) / _SCALES**2
        elif isinstance(law, t.Normal | t.Gaussian):
            values = values * _SCALES
            self.square_radius = self.square_radius + (values**2).reshape(-1, *SHAPE).sum(axis=0)
            self.width += len(columns)
        self._drawn[columns] = values
        return values

    def drawn_before(self, law: t.Domain, columns: range) -> tuple[Array, None]:
        return self._drawn[columns], None

    def beyond_the_ordinary(self) -> Array:
        """Marks the samples that lie further out than every ordinary one."""
        return self.square_radius > ordinary(self.square_radius).max()


def ordinary(values: Array) -> Array:
    return values[..., :ORDINARY] if varies(values) else values


def central(values: Array) -> Array:
    """Values that depend on an estimate have two rows, of which the first is that of its centre."""
    return values.reshape(-1, *SHAPE)[0]


def sizes_of(values: Array) -> Array:
    return np.abs(ordinary(central(values))).ravel()


def share_of_largest(sizes: Array, count: int) -> float:
    """The part of the total that is due to the `count` largest."""
    total = sizes.sum()
    return float(np.partition(sizes, -count, axis=None)[-count:].sum() / total) if total > 0 else 0.0


def tail_index(sizes: Array, count: int = 48) -> float:
    """Hill's estimate, from the largest values, of the a in P(size > s) ~ s^-a."""
    largest = np.sort(sizes)[-count - 1 :]
    if not 0 < largest[0] < largest[-1]:
        return math.inf
    return float(1 / np.mean(np.log(largest[1:]) - np.log(largest[0])))
