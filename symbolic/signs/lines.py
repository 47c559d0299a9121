"""One symbol moving between its bounds while the others stay."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import sympy as sp

from symbolic.core.context import Context
from symbolic.core.heads import Expr, Symbol, depends
from symbolic.core.stops import NONNEGATIVE, Condition, Divergent, Stuck
from symbolic.limits.limit import limit
from symbolic.signs.goals import Goal, narrowed, region, relation
from symbolic.signs.queries import bounds, knows
from symbolic.signs.ranges import Bound


@dataclass(frozen=True)
class Line:
    """Each point of the goal's context has its other symbols in `outer`, and `symbol` between the bounds."""

    goal: Goal
    symbol: Symbol
    lower: Bound
    upper: Bound
    outer: Context

    def between(self, symbol: Symbol, strict: bool = False) -> Context:
        """With a symbol between the bounds, strictly where they are strict or that is asked for."""
        gaps = ((symbol - self.lower.expr, self.lower), (self.upper.expr - symbol, self.upper))
        facts = (Condition(gap, relation(strict or end.strict)) for gap, end in gaps if _is_finite(end))
        return narrowed(self.outer, *facts, new=[symbol])

    @property
    def is_bounded(self) -> bool:
        return _is_finite(self.lower) and _is_finite(self.upper)

    @cached_property
    def x(self) -> Symbol:
        """The symbol, or a real one in its place."""
        name = f"{self.symbol.name} {getattr(self.symbol, 'dummy_index', 0)}"
        return sp.Symbol(name, real=True) if self.symbol.is_integer else self.symbol

    @cached_property
    def inside(self) -> Context:
        return self.between(self.x, strict=True)


def _is_finite(end: Bound) -> bool:
    return end.expr not in (sp.oo, -sp.oo)


def lines(goal: Goal, symbol: Symbol) -> Iterator[Line]:
    others = [each for each in goal.context.roles if each != symbol]
    innermost = region(goal.context, [*others, symbol], goal.context.facts)
    lowers, uppers = ([end for end in side if not depends(end.expr, symbol)] for side in bounds(symbol, innermost))
    facts = [fact for fact in goal.context.facts if not depends(fact.expr, symbol)]
    for lower, upper in product(lowers, uppers):
        if not (gap := upper.expr - lower.expr).is_number:
            facts.append(Condition(gap, relation(lower.strict or upper.strict)))
    outer = region(goal.context, others, facts)
    lowers, uppers = _tightest(lowers, 1, outer), _tightest(uppers, -1, outer)
    for lower, upper in product(lowers, uppers):
        yield Line(goal, symbol, lower, upper, outer)


def _tightest(ends: list[Bound], side: int, context: Context) -> list[Bound]:
    kept: list[Bound] = []
    for end in sorted(reversed(ends), key=lambda end: not end.strict):
        if not any(knows(side * (other.expr - end.expr), NONNEGATIVE, context) for other in kept):
            kept = [other for other in kept if not knows(side * (end.expr - other.expr), NONNEGATIVE, context)]
            kept.append(end)
    return kept or [Bound(-side * sp.oo, True)]


def limit_or_sign(expr: Expr, symbol: Symbol, target: Expr, context: Context) -> Expr:
    """The limit, with 1 for oo and -1 for -oo."""
    try:
        return limit(expr, symbol, target, context)
    except Divergent as divergence:
        if not divergence.direction:
            raise Stuck("there is no limit at this end", expr) from None
        return sp.Integer(divergence.direction)
