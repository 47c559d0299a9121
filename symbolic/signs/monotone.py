"""Inequalities from the sign of a derivative and the values at the ends."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from symbolic.algebra.definedness import require_defined
from symbolic.algebra.fractions import factor_list
from symbolic.algebra.normal_form import normal
from symbolic.core.heads import Expr, Symbol, depends
from symbolic.core.stops import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Condition, Stop
from symbolic.signs.factors import tidied
from symbolic.signs.goals import Goal, Plan, substituted
from symbolic.signs.lines import Line, limit_or_sign
from symbolic.signs.polynomials import opaque_parts, powers_of
from symbolic.signs.queries import knows
from symbolic.signs.smoothness import slope, smoothness
from symbolic.signs.terms import simplifying_divisor


def forms(goal: Goal, symbol: Symbol) -> list[tuple[Expr, Expr]]:
    """Pairs (f, divisor): the goal holds if the divisor is positive and f / divisor has the wanted sign."""
    found = [(each, sp.S.One) for each in (goal.written, goal.expr) if each is not None]
    divisor = simplifying_divisor(goal.expr, symbol)
    if depends(divisor, symbol):
        found += [(goal.expr, side * divisor) for side in (1, -1) if goal.about(side * divisor, True).plausible]
    return list(dict.fromkeys(found))


def by_slope(line: Line, form: tuple[Expr, Expr]) -> Iterator[Plan]:
    """A smooth function that rises, falls, or rises and then falls, stays above the least of its end values.

    Inside, it stays strictly above it if the slope is not 0, or strictly decreases.
    """
    goal, x = line.goal, line.x
    expr, divisor = (each.xreplace({line.symbol: x}) for each in form)
    f, inside = expr / divisor, Goal(sp.S.One, True, line.inside)
    # Both parts, because SymPy may have cancelled between them.
    needs = [*_smooth(expr, x, inside), *_smooth(divisor, x, inside), inside.about(divisor)]
    if not all(each.plausible for each in needs):
        return
    rate = slope(f, x)
    for rule, sides, shape in _shapes(inside.about(rate, False), x):
        if all(each.plausible for each in shape):
            ends = [_end_value(f, line, side) for side in sides]
            for firm in (False, True)[: 1 + goal.strict]:
                anchors = [Goal(end, goal.strict and not firm, line.outer) for end in ends]
                closed = [end.expr for end in (line.lower, line.upper) if not end.strict]
                edges = [_edge(line, end, f if divisor == 1 else None) for end in closed]
                shape[-1] = shape[-1].about(shape[-1].expr, firm)
                yield Plan(f"{rule} in {line.symbol.name}", (*anchors, *shape, *needs, *filter(None, edges)))


def _shapes(rate: Goal, x: Symbol) -> Iterator[tuple[str, tuple[int, ...], list[Goal]]]:
    yield "increasing", (1,), [rate]
    yield "decreasing", (-1,), [rate.about(-rate.expr)]
    if rate.plausible or rate.about(-rate.expr).plausible:
        return
    yield "concave", (1, -1), [rate.about(-slope(rate.expr, x))]
    core = tidied(rate).expr
    yield "rising and then falling", (1, -1), [*_smooth(core, x, rate), rate.about(-slope(core, x))]


def _smooth(expr: Expr, x: Symbol, inside: Goal) -> Iterator[Goal]:
    for condition in smoothness(expr, x):
        if not knows(condition.expr, condition.signs, inside.context):
            above = inside.about(condition.expr, True)
            yield above if above.plausible or condition.signs == POSITIVE else inside.about(-condition.expr, True)


def _value_if_smooth(f: Expr, line: Line, end: Expr) -> Expr:
    if end in (sp.oo, -sp.oo):
        return None
    for condition in smoothness(f, line.x):
        if not knows(substituted(condition.expr, {line.x: end}), condition.signs, line.outer):
            return None
    return substituted(f, {line.x: end})


def _end_value(f: Expr, line: Line, side: int) -> Expr:
    end = (line.lower if side > 0 else line.upper).expr
    value = _value_if_smooth(f, line, end)
    return limit_or_sign(f, line.x, end, line.inside) if value is None else value


def _edge(line: Line, end: Expr, f: Expr) -> Goal | None:
    """The goal at a closed end, unless it follows from the inside by continuity."""
    proper = knows(line.upper.expr - line.lower.expr, POSITIVE, line.outer) if line.is_bounded else True
    if f is not None and proper and not line.goal.strict and _value_if_smooth(f, line, end) is not None:
        return None
    return line.goal.at(line.symbol, end)


def by_turning_points(line: Line, form: tuple[Expr, Expr]) -> Iterator[Plan]:
    """The cases below, at and above a point where the slope vanishes or the function is not smooth."""
    goal, x = line.goal, line.x
    f = (form[0] / form[1]).xreplace({line.symbol: x})
    rough = [each.expr for each in smoothness(f, x) if not knows(each.expr, each.signs, line.inside)]
    rate = slope(f, x)
    pieces = [factor for each in rough or [normal(rate, line.inside)] for factor, _ in factor_list(each)[1]]
    roots = [root for piece in pieces for root in _roots(piece, x)]
    others = [side * other for other in goal.symbols if other != line.symbol for side in (1, -1)]
    for point in dict.fromkeys([*roots, sp.S.Zero, sp.S.One, *others]):
        gap = line.symbol - point
        if knows(gap, NONNEGATIVE, goal.context) or knows(gap, NONPOSITIVE, goal.context):
            continue
        with suppress(Stop):
            require_defined(point, line.outer)
            if point in roots or normal(substituted(rate, {x: point}), line.outer) == 0:
                sides = (goal.given(Condition(gap, side)) for side in (POSITIVE, NEGATIVE))
                yield Plan(f"cases around a turning point in {line.symbol.name}", (goal.at(line.symbol, point), *sides))


def _roots(expr: Expr, x: Symbol) -> Iterator[Expr]:
    """Guesses, by undoing one function after another."""
    moving = [part for part in opaque_parts(expr) if depends(part, x)]
    if len(moving) != 1 or len(coefficients := powers_of(expr, part := moving[0])) < 2:
        return
    rest, *middle, lead = coefficients
    if any(each != 0 for each in middle) or depends(lead + rest, x):
        return
    root = (-rest / lead) ** sp.Rational(1, len(middle) + 1)
    for value in (root, -root) if middle else (root,):
        if value.has(sp.I):
            continue
        if part == x:
            yield value
        elif isinstance(part, sp.log | sp.exp):
            yield from _roots(part.args[0] - (sp.exp if isinstance(part, sp.log) else sp.log)(value), x)
        elif part.is_Pow and not depends(part.exp, x):
            yield from _roots(part.base - value ** (1 / part.exp), x)
