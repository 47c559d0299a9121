"""What floats may add to the mean of an integrand, measured by disturbing every step of it."""

from collections.abc import Callable, Iterable

import numpy as np

from numeric.sampled.estimates import ROUNDING, UNDERFLOW
from numeric.sampled.evaluator import Evaluator, Frame
from numeric.sampled.integrand import Draw, Integrand
from numeric.sampled.primitives import Array
from numeric.sampled.series import accelerated, error_of
from symbolic.language import tree as t


def rounding_error(outer: Evaluator, draw: Draw, average: t.Average, frame: Frame, values: Array) -> float:
    """`values` are those of the undisturbed integrand, on the samples that `draw` gives."""
    changes = np.abs(_Shaken(outer, draw, average, frame).values() - values)
    return float(np.mean(np.nan_to_num(changes))) + UNDERFLOW


class _Shaken(Integrand):
    """Every term and argument is off by a few roundings, which cancellation or a jump will magnify."""

    def __init__(self, outer: Evaluator, draw: Draw, average: t.Average, frame: Frame) -> None:
        super().__init__(outer, draw, average, frame)
        self._random = np.random.default_rng(0)

    def total(self, terms: Iterable[tuple[Callable[..., Array], Array]]) -> Array:
        return super().total((combine, self._shaken(term)) for combine, term in terms)

    def call(self, name: str, arguments: list[Array]) -> Array:
        values = super().call(name, [self._shaken(each) for each in arguments])
        return np.maximum(values, UNDERFLOW) if name in ("exp", "erfc") else values

    def raised(self, base: Array, exponent: Array) -> Array:
        values = super().raised(self._shaken(base), exponent)
        return np.where((values == 0) & (base != 0), UNDERFLOW, values)[()]

    def series(self, tree: t.Sum, frame: Frame, terms: list[Array]) -> Array:
        return accelerated(terms) + error_of(terms)

    def _shaken(self, values: Array) -> Array:
        """A single number stays as it is, since it may be a degree or an index."""
        return (
            values * (1 + ROUNDING * self._random.standard_normal(values.shape[-1:]))
            if values.ndim
            else values
        )
