"""Goals, and the plans that reduce one to others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import sympy as sp

from symbolic.core.context import Context
from symbolic.core.heads import Expr, Symbol, depends
from symbolic.core.stops import NONNEGATIVE, POSITIVE, Condition, Signs, Stuck
from symbolic.signs.enclosure import Ball, enclose, sign_of_ball
from symbolic.signs.queries import contradictory, knows
from symbolic.signs.samples import sample_points

_NO_VALUE = (sp.nan, sp.zoo, sp.I, sp.AccumBounds)


def relation(strict: bool) -> Signs:
    return POSITIVE if strict else NONNEGATIVE


def substituted(expr: Expr, values: dict[Expr, Expr]) -> Expr:
    """Equal to `expr` at these values, wherever that is defined."""
    result = expr.xreplace(values)
    if result.has(*_NO_VALUE) or (result.has(sp.oo, -sp.oo) and not expr.has(sp.oo, -sp.oo)):
        raise Stuck("a substitution meets a pole", expr)
    return result


def region(context: Context, symbols: Iterable[Symbol], facts: Iterable[Condition]) -> Context:
    """The context of these symbols, outermost first. Equal regions are one object, and share what is found out."""
    regions = context.memo["regions"]
    key = tuple(symbols), tuple(dict.fromkeys(facts))
    if key not in regions:
        regions[key] = Context(dict.fromkeys(key[0], "free"), key[1], records=context.records)
        regions[key].memo["regions"] = regions
    found: Context = regions[key]
    return found


def narrowed(context: Context, *facts: Condition, new: Iterable[Symbol] = ()) -> Context:
    return region(context, (*context.roles, *new), (*context.facts, *facts))


@dataclass(frozen=True)
class Goal:
    """At each point of the context where `expr` is defined, it is positive, or, unless strict, 0.

    `written` has the same sign there, and is the form in which the goal arose.
    """

    expr: Expr
    strict: bool
    context: Context
    written: Expr = field(default=None, compare=False)

    def about(self, expr: Expr, strict: bool | None = None) -> Goal:
        return Goal(expr, self.strict if strict is None else strict, self.context)

    def given(self, *facts: Condition) -> Goal:
        return replace(self, context=narrowed(self.context, *facts))

    def at(self, symbol: Symbol, value: Expr) -> Goal:
        """The goal with a value for a symbol, which the value may use again."""
        facts = []
        for fact in self.context.facts:
            with suppress(Stuck):
                facts.append(Condition(substituted(fact.expr, {symbol: value}), fact.signs))
        symbols = [each for each in self.context.roles if each != symbol or depends(value, symbol)]
        context = region(self.context, symbols, facts)
        expr = sp.S.One if contradictory(context) else substituted(self.expr, {symbol: value})
        return Goal(expr, self.strict, context)

    @cached_property
    def symbols(self) -> list[Symbol]:
        """Those that the expression uses, innermost first."""
        return [symbol for symbol in reversed(list(self.context.roles)) if depends(self.expr, symbol)]

    @cached_property
    def evident(self) -> bool:
        return contradictory(self.context) or knows(self.expr, relation(self.strict), self.context)

    @cached_property
    def plausible(self) -> bool:
        """False where a sample point fails. It steers the search, and no proof rests on it."""
        return all(sign in (None, *relation(self.strict)) for sign in self._sampled_signs())

    def _sampled_signs(self) -> Iterator[int | None]:
        points: list[dict[Expr, Ball]] = sample_points(self.context) if self.symbols else [{}]
        return (sign_of_ball(enclose(self.expr, point)) for point in points)


@dataclass(frozen=True)
class Plan:
    """The goal follows from `goals` by `rule`. A plan of cost 0 only simplifies."""

    rule: str
    goals: tuple[Goal, ...] = ()
    theorem: str | None = None
    cost: int = 1


Rule: TypeAlias = Callable[[Goal], Iterator[Plan]]
