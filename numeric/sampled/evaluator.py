"""Evaluates a resolved tree on NumPy arrays, which broadcast. A vector's coordinates are its first axis."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

import numpy as np

from numeric.sampled.derivative import KINK, derivative_at
from numeric.sampled.primitives import FUNCTIONS, Array, guarded, power
from numeric.sampled.refusals import NoRule
from symbolic.language import tree as t
from symbolic.language.judgement import Function, Point
from symbolic.language.rational import COMPARISONS
from symbolic.language.substitution import free_variables

MOST_TERMS = 10_000
_FUNCTIONS = {**FUNCTIONS, KINK: lambda u: u / np.abs(u)}
_NAN = np.float64(np.nan)
_CONSTANTS = {"pi": math.pi, "e": math.e, "oo": math.inf}
_PREDICATES: dict[str, Callable[[Array], Array]] = {
    "even": lambda n: n % 2 == 0,
    "odd": lambda n: n % 2 == 1,
    "integer": lambda n: n % 1 == 0,
    "regular": lambda n: (n % 1 != 0) | (n > 0),
}


@dataclass
class Frame:
    """The values of the variables. `exact` holds those that are known exactly, and `own` the newest ones."""

    arrays: dict[t.Variable, Array]
    exact: Point = field(default_factory=dict)
    own: frozenset[t.Variable] = frozenset()
    parent: "Frame | None" = None
    kept: dict[t.Node, Array] = field(default_factory=dict)

    def bind(self, arrays: dict[t.Variable, Array], exact: Point | None = None) -> "Frame":
        still = {variable: value for variable, value in self.exact.items() if variable not in arrays}
        return Frame({**self.arrays, **arrays}, {**still, **(exact or {})}, frozenset(arrays), self)


class Evaluator:
    """Run it under `signalling()`. Whatever is undefined, or overflows, is NaN, and no NaN is ever lost."""

    def __init__(self, *roots: t.Node) -> None:
        self.shared = set().union(*map(repeated, roots))

    def value(self, tree: t.Node, frame: Frame) -> Array:
        """A subtree is computed once if it occurs twice, or does not depend on a loop's variable."""
        home = frame
        while home.parent is not None and home.own.isdisjoint(free_variables(tree)):
            home = home.parent
        found = home.kept.get(tree)
        if found is None:
            found = self.compute(tree, home)
            if home is not frame or tree in self.shared:
                self.keep(tree, home, found)
        return found

    def compute(self, tree: t.Node, frame: Frame) -> Array:
        match tree:
            case t.Multiply(factors):
                return self._product(factors, frame)
            case t.Add(terms):
                return self.total(self._signed(terms, frame))
            case t.Dot(left, right):
                return self.dot(left, right, frame)
            case t.Variable():
                return frame.arrays[tree]
            case t.Number(value):
                return _float(value)
            case t.Call(name, arguments):
                return self.call(name, [self.argument(each, frame) for each in arguments])
            case t.Power():
                return self.power(tree, frame)
            case t.Negative(operand):
                return self.apply(operator.neg, self.value(operand, frame))
            case t.Reciprocal():
                return self._product((tree,), frame)
            case t.Norm(square):
                return self.apply(_root, self.argument(square, frame))
            case t.Constant(name):
                return np.float64(_CONSTANTS[name])
            case t.Cases(branches):
                return self.cases(branches, frame)
        return self.binder(tree, frame)

    def binder(self, tree: t.Node, frame: Frame) -> Array:
        match tree:
            case t.Sum():
                return self.total((operator.add, term) for term in self.terms(tree, frame))
            case t.Product():
                result = np.float64(1)
                for factor in self.terms(tree, frame):
                    result = self.apply(operator.mul, result, factor)
                return result
            case t.Iterate(body, variable, count, start):
                result = self.argument(start, frame)
                for _ in range(self.whole(count, frame, least=0)):
                    result = self.argument(body, frame.bind({variable: result}))
                return result
            case t.Derivative(body, variable, order, point):
                expanded = derivative_at(body, variable, self.whole(order, frame, least=0, most=8), point)
                return self.rewritten(expanded, frame)
            case t.Apply(variable, order, argument):
                if isinstance(chosen := frame.exact.get(variable), Function):
                    return self.rewritten(derivative_at(chosen.body, chosen.variable, order, argument), frame)
        raise NoRule(f"no rule evaluates this {type(tree).__name__.lower()} on arrays")

    def rewritten(self, tree: t.Node, frame: Frame) -> Array:
        self.shared |= repeated(tree)
        return self.value(tree, frame)

    def keep(self, tree: t.Node, frame: Frame, value: Array) -> None:
        frame.kept[tree] = value

    def argument(self, tree: t.Node, frame: Frame) -> Array:
        """A value that is not merely added or multiplied."""
        return self.value(tree, frame)

    def divisor(self, tree: t.Node, frame: Frame) -> Array:
        return self.argument(tree, frame)

    def apply(self, function: Callable[..., Array], *arguments: Array) -> Array:
        return guarded(function, *arguments)

    def call(self, name: str, arguments: list[Array]) -> Array:
        return self.apply(_FUNCTIONS[name], *arguments)

    def power(self, tree: t.Power, frame: Frame) -> Array:
        return self.raised(self.argument(tree.base, frame), self.argument(tree.exponent, frame))

    def raised(self, base: Array, exponent: Array) -> Array:
        return self.apply(power, base, exponent)

    def total(self, terms: Iterable[tuple[Callable[..., Array], Array]]) -> Array:
        """Each term comes with `operator.add` or `operator.sub`."""
        result = None
        for combine, term in terms:
            is_first = result is None and combine is operator.add
            result = term if is_first else self.apply(combine, 0.0 if result is None else result, term)
        return np.float64(0) if result is None else result

    def terms(self, tree: t.Sum | t.Product, frame: Frame) -> Iterator[Array]:
        first = self.whole(tree.lower, frame)
        for index in range(first, self.whole(tree.upper, frame, most=first + MOST_TERMS) + 1):
            yield self.term(tree, index, frame)

    def term(self, tree: t.Binder, index: int, frame: Frame) -> Array:
        inner = frame.bind({tree.variable: np.float64(index)}, {tree.variable: t.number(index)})
        return self.value(tree.body, inner)

    def whole(self, tree: t.Node, frame: Frame, least: int = -(2**53), most: int = 2**53) -> int:
        value = self.argument(tree, frame)
        if np.ndim(value) or not least <= value <= most or value % 1:
            raise NoRule("a bound, a count or an order is not one small integer")
        return int(value)

    def dot(self, left: t.Node, right: t.Node, frame: Frame) -> Array:
        if isinstance(left, t.Basis):
            left, right = right, left
        first = self._vector(left, frame)
        if isinstance(right, t.Basis) and np.ndim(index := self.argument(right.index, frame)) == 0:
            return self.apply(_coordinate, first, index)
        return self.apply(_inner_product, first, self._vector(right, frame))

    def gap(self, relation: t.Relation, frame: Frame) -> Array:
        return self.argument(t.difference(relation.left, relation.right), frame)

    def _vector(self, tree: t.Node, frame: Frame) -> Array:
        if isinstance(tree, t.Variable):
            return frame.arrays[tree]
        assert isinstance(tree, t.Basis)
        dimension = self.whole(tree.dimension, frame, least=1, most=10**6)
        return self.apply(_basis_vector, self.argument(tree.index, frame), dimension)

    def _signed(
        self, terms: tuple[t.Node, ...], frame: Frame
    ) -> Iterator[tuple[Callable[..., Array], Array]]:
        for term in terms:
            if isinstance(term, t.Negative):
                yield operator.sub, self.value(term.operand, frame)
            else:
                yield operator.add, self.value(term, frame)

    def _product(self, factors: tuple[t.Node, ...], frame: Frame) -> Array:
        """Single numbers are gathered first, so that they cost one pass over the arrays."""
        scale, result = np.float64(1), None
        for factor in factors:
            if isinstance(factor, t.Reciprocal) and not self.is_constant(factor, frame):
                combine, value = operator.truediv, self.divisor(factor.operand, frame)
            else:
                combine, value = operator.mul, self.value(factor, frame)
            if value.ndim == 0:
                scale = self.apply(combine, scale, value)
            elif result is None and combine is operator.mul:
                result = value
            else:
                result = self.apply(combine, 1.0 if result is None else result, value)
        if result is None:
            return scale
        return result if scale == 1 else self.apply(operator.mul, scale, result)

    def is_constant(self, tree: t.Node, frame: Frame) -> bool:
        """Whether `compute` has a better way to evaluate it than by parts."""
        return False

    def cases(self, branches: tuple[t.Branch, ...], frame: Frame) -> Array:
        """Truth values are 1, 0 and NaN. What applies nowhere is not evaluated."""
        if not branches:
            return _NAN
        applies: Array = np.float64(1)
        for condition in branches[0].conditions:
            if np.any(applies == 1):
                applies = self.apply(_both, applies, self.truth(condition, frame))
        value = self.value(branches[0].value, frame) if np.any(applies == 1) else _NAN
        rest = self.cases(branches[1:], frame) if np.any(applies == 0) else _NAN
        return self.apply(_chosen, applies, value, rest)

    def truth(self, condition: t.Node, frame: Frame) -> Array:
        if isinstance(condition, t.Relation):
            return self.apply(
                lambda gap: COMPARISONS[condition.operator](gap, 0) + 0 * gap, self.gap(condition, frame)
            )
        assert isinstance(condition, t.Predicate)
        return self.apply(
            lambda n: _PREDICATES[condition.name](n) + 0 * n, self.argument(condition.operand, frame)
        )


def _both(first: Array, second: Array) -> Array:
    return np.asarray(np.where(first > 0.5, second, first))[()]


def _chosen(truth: Array, value: Array, otherwise: Array) -> Array:
    return np.asarray(np.where(truth > 0.5, value, otherwise + 0 * truth))[()]


def _root(square: Array) -> Array:
    """Of a sum that is negative only by rounding."""
    return np.sqrt(np.abs(square))


def _coordinate(vector: Array, index: Array) -> Array:
    return vector[int(index) - 1] if index in range(1, len(vector) + 1) else vector[0] * np.nan


def _basis_vector(index: Array, dimension: int) -> Array:
    marks = np.equal.outer(np.arange(1, dimension + 1), index)
    return np.where(marks.any(axis=0), marks, np.nan)


def _inner_product(first: Array, second: Array) -> Array:
    if first.ndim == 1 or second.ndim == 1:
        single, many = (first, second) if first.ndim == 1 else (second, first)
        return (single @ many.reshape(len(many), -1)).reshape(many.shape[1:])[()]
    return np.einsum("i...,i...->...", first, second)


def signalling() -> np.errstate:
    """NumPy then reports a NaN or an infinity as it arises, which is cheaper than looking for one."""
    return np.errstate(all="raise", under="ignore")


@lru_cache(maxsize=256)
def repeated(root: t.Node) -> frozenset[t.Node]:
    counts: Counter[t.Node] = Counter()
    pending = [root]
    while pending:
        counts[node := pending.pop()] += 1
        if counts[node] == 1:
            pending.extend(t.children(node))
    return frozenset(node for node, count in counts.items() if count > 1)


def _float(value: Fraction) -> Array:
    in_range = not value or Fraction(1, 10**300) < abs(value) < 10**300
    return np.float64(value if in_range else np.nan)
