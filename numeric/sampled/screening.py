"""Looks at an integrand, on a few samples, for what would make its standard error a lie."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from flint import arb

from numeric.precise import Divergent, Undefined, evaluate
from numeric.sampled.derivative import KINK, NoRule
from numeric.sampled.evaluator import Evaluator, Frame
from numeric.sampled.function import point_of
from numeric.sampled.integrand import Integrand
from numeric.sampled.primitives import Array
from numeric.sampled.series import accelerated, error_of
from numeric.sampled.sobol import REPLICATES
from symbolic.language import tree as t
from symbolic.language.substitution import free_variables

# Each replicate gives so many ordinary samples, and then Gaussian ones blown up by these factors.
ORDINARY = 128
_SCALES = np.concatenate([np.ones(ORDINARY), np.geomspace(2, 1e6, 32)])
FEWEST_EVENTS = 4
# Of the total of a term: what its largest sample may carry, and what its largest eight do if it is heavy.
LARGEST_SHARE, HEAVY_SHARE = 0.4, 0.25
ROUNDING = 1e-14
SERIES_DIGITS = 9

# Gives so many unweighted samples of each replicate.
_Plain = Callable[[t.Domain, range, int], Array]
_Terms = Iterable[tuple[Callable[..., Array], Array]]
_SWITCHES = ("step", "sign", "relu", "abs", KINK)
_COMPARING = ("min", "max", "delta")
_RANGES = {
    "sqrt": (0, math.inf),
    "log": (0, math.inf),
    "gamma": (0, math.inf),
    "asin": (-1, 1),
    "acos": (-1, 1),
}


class Suspect(NoRule):
    """The average may not exist, so other points must not be taken as support."""


class Screening(NamedTuple):
    """`rounding` is what floats may add to the mean. A heavy term may have mass where no sample falls."""

    rounding: float
    has_heavy_term: bool


def screen(outer: Evaluator, draw: _Plain, average: t.Average, frame: Frame) -> Screening:
    """Raises on rare events, heavy tails and poles."""

    def ordinary(law: t.Domain, columns: range) -> tuple[Array, None]:
        return draw(law, columns, ORDINARY), None

    watched = _Watched(outer, draw, average, frame)
    values = watched.checked()
    changes = np.abs(_Shaken(outer, ordinary, average, frame).values() - values)
    return Screening(float(np.mean(np.nan_to_num(changes))), watched.has_heavy_term)


def share_of_largest(sizes: Array, count: int) -> float:
    """The part of the total that is due to the `count` largest."""
    total = sizes.sum()
    return float(np.partition(sizes, -count, axis=None)[-count:].sum() / total) if total > 0 else 0.0


class _Shaken(Integrand):
    """Every term and argument is off by a few roundings, which cancellation or a jump will magnify."""

    _random: np.random.Generator | None = None

    def total(self, terms: _Terms) -> Array:
        return super().total((combine, self._shaken(term)) for combine, term in terms)

    def call(self, name: str, arguments: list[Array]) -> Array:
        return super().call(name, [self._shaken(each) if each.ndim else each for each in arguments])

    def series(self, tree: t.Sum, frame: Frame, terms: list[Array]) -> Array:
        return accelerated(terms) + error_of(terms)

    def _shaken(self, values: Array) -> Array:
        self._random = self._random or np.random.default_rng(0)
        return values * (1 + ROUNDING * self._random.standard_normal(ORDINARY))


class _Watched(Integrand):
    def __init__(self, outer: Evaluator, draw: _Plain, average: t.Average, frame: Frame) -> None:
        super().__init__(outer, self._with_far_samples, average, frame)
        self.has_heavy_term = False
        self._draw = draw
        self._square_radius: Array = np.zeros(len(_SCALES))
        self._near_a_pole: set[int] = set()
        self._troubles: list[str] = []

    def checked(self) -> Array:
        """The ordinary values. A suspicion goes before any other trouble."""
        values = self.values()
        self._watch_poles(values)
        if self._troubles:
            raise NoRule(self._troubles[0])
        return _ordinary(values)

    def total(self, terms: _Terms) -> Array:
        def watched() -> Iterator[tuple[Callable[..., Array], Array]]:
            for combine, term in terms:
                self._watch_poles(term)
                self._watch_term(term)
                yield combine, term

        return super().total(watched())

    def divisor(self, tree: t.Node, frame: Frame) -> Array:
        values = super().divisor(tree, frame)
        self._watch_divisor(values)
        return values

    def raised(self, base: Array, exponent: Array) -> Array:
        if _varies(exponent):
            with np.errstate(all="ignore"):
                self._watch_growth(exponent * np.log(np.abs(base)))
        if np.any(exponent < 0):
            self._watch_divisor(base)
        if np.any(exponent % 1):
            self._watch_range(base, 0, math.inf)
        return super().raised(base, exponent)

    def gap(self, relation: t.Relation, frame: Frame) -> Array:
        values = super().gap(relation, frame)
        self._watch_switch(values)
        return values

    def call(self, name: str, arguments: list[Array]) -> Array:
        values, last = super().call(name, arguments), arguments[-1]
        if name in _SWITCHES or name in _COMPARING:
            self._watch_switch(last - arguments[0] if name in _COMPARING else last)
        elif name in _RANGES:
            self._watch_range(last, *_RANGES[name])
        if name in ("exp", "gamma"):
            self._watch_growth(last if name == "exp" else last * np.log1p(np.abs(last)))
        if name in ("exp", "erfc") and _varies(last) and not _ordinary(values).any():
            self._troubles.append("the integrand rests on a rare event")
        if np.isnan(values).all() and not any(np.isnan(each).any() for each in arguments):
            raise Suspect(f"{name} has no value under the average")
        return values

    def series(self, tree: t.Sum, frame: Frame, terms: list[Array]) -> Array:
        """The accelerated sum must agree with the precise one where it is least sure, and at one other."""
        values, errors = accelerated(terms), error_of(terms)
        if values.shape != (REPLICATES, len(_SCALES)):
            raise NoRule("an infinite sum depends on an estimate")
        with np.errstate(all="ignore"):
            ratios = np.nan_to_num(np.abs(terms[-1] / terms[-3]), posinf=0)
        if (ratios[:, -1] > 4 * _ordinary(ratios).max()).any() and not _speeds_up(terms):
            raise Suspect("an infinite sum may diverge for large values of its variables")
        for place in {int(_sizes(ratios).argmax()), int(_sizes(errors).argmax()), 0}:
            row, column = divmod(place, ORDINARY)
            sampled = {each: frame.arrays[each] for each in free_variables(tree) if each not in frame.exact}
            point = point_of({each: array[..., row, column] for each, array in sampled.items()})
            try:
                precise = float(arb(evaluate(tree, {**frame.exact, **point}, SERIES_DIGITS)))
            except (Undefined, Divergent) as error:
                raise Suspect(f"an infinite sum has no value at some samples: {error}") from None
            if not abs(precise - values[row, column]) <= errors[row, column] + 1e-7 * abs(precise):
                raise NoRule("an infinite sum converges too slowly to be taken at every sample")
        return values

    def _with_far_samples(self, law: t.Domain, columns: range) -> tuple[Array, None]:
        values = self._draw(law, columns, len(_SCALES))
        if not isinstance(law, t.Normal | t.Gaussian):
            return values, None
        values = values * _SCALES
        self._square_radius = self._square_radius + (values**2).reshape(-1, REPLICATES, len(_SCALES)).sum(
            axis=0
        )
        return values, None

    def _watch_term(self, values: Array) -> None:
        if _varies(values) and share_of_largest(sizes := _sizes(values), 8) > HEAVY_SHARE:
            self.has_heavy_term = True
            if share_of_largest(sizes, 1) > LARGEST_SHARE:
                self._troubles.append("a few samples carry a term of the integrand")

    def _watch_poles(self, values: Array) -> None:
        if self._near_a_pole and _varies(values):
            sizes = _sizes(values)
            if int(sizes.argmax()) in self._near_a_pole and _tail_index(sizes) < 1.6:
                raise Suspect("the integrand has a pole with a heavy tail, so its mean may not exist")

    def _watch_switch(self, values: Array) -> None:
        if _varies(values) and np.ptp(ordinary := _ordinary(values)) > 0:
            fewest = min(np.count_nonzero(ordinary > 0), np.count_nonzero(ordinary <= 0))
            if fewest < FEWEST_EVENTS:
                self._troubles.append("the integrand rests on a rare event")

    def _watch_divisor(self, values: Array) -> None:
        if not _varies(values):
            return
        if (values > 0).any() and (values < 0).any():
            raise Suspect("a divisor changes its sign under the average, so the mean may not exist")
        smallest = np.argpartition(_sizes(values), 8)[:8]
        radii = np.broadcast_to(self._square_radius, (REPLICATES, len(_SCALES)))
        # A divisor that is small only far out is no pole, but a growing factor.
        self._near_a_pole.update(smallest[_sizes(radii)[smallest] <= 2 * _sizes(radii).mean() + 3].tolist())
        if ((np.abs(values) < np.exp(-0.4 * radii)) & (radii > 200)).any():
            raise Suspect("a divisor falls about as fast as the Gaussian density")

    def _watch_range(self, values: Array, low: float, high: float) -> None:
        if _varies(values) and ((values < low - 1e-9) | (values > high + 1e-9)).any():
            raise Suspect("the integrand is undefined for some values of its variables")

    def _watch_growth(self, logarithm: Array) -> None:
        """exp(c r^2) has a Gaussian mean only if c < 1/2, and a variance only if c < 1/4."""
        far = slice(-4, None)
        if not _varies(logarithm) or not self._square_radius.any():
            return
        rates = logarithm[..., far] / self._square_radius[..., far]
        if (rates > 0.4).any():
            raise Suspect("the integrand grows about as fast as the Gaussian density falls")
        if (rates > 0.2).any():
            self._troubles.append("the integrand grows too fast to have a variance")


def _varies(values: Array) -> bool:
    return bool(values.ndim and values.shape[-1] > 1)


def _ordinary(values: Array) -> Array:
    return values[..., :ORDINARY] if _varies(values) else values


def _sizes(values: Array) -> Array:
    return np.abs(values[..., :ORDINARY]).reshape(-1, REPLICATES * ORDINARY)[0]


def _speeds_up(terms: list[Array]) -> bool:
    """Whether the ratios of the terms fall like 1/n or faster, as in a series that converges everywhere."""
    early, late = (np.abs(terms[index][0, 0] / terms[index - 2][0, 0]) for index in (len(terms) // 2, -1))
    return bool(late < 0.6 * early)


def _tail_index(sizes: Array, count: int = 48) -> float:
    """Hill's estimate, from the largest values, of the a in P(size > s) ~ s^-a."""
    largest = np.sort(sizes)[-count - 1 :]
    if not 0 < largest[0] < largest[-1]:
        return math.inf
    return float(1 / np.mean(np.log(largest[1:]) - np.log(largest[0])))
