"""What happens at the ends of a range: whether an integral converges there, and the limits of a primitive."""

from __future__ import annotations

from dataclasses import replace

import sympy as sp

from symbolic.core.heads import Expr
from symbolic.core.stops import NEGATIVE, NONZERO, ZERO, Divergent, Stuck
from symbolic.integrals.coefficients import holds, line, listed
from symbolic.integrals.crossings import constant_sign
from symbolic.integrals.growth import End
from symbolic.integrals.span import Span
from symbolic.integrals.terms import Term, terms_of
from symbolic.limits.expansion import leading
from symbolic.limits.limit import limit


def is_dominated(term: Term, span: Span) -> bool:
    """Whether the term's shape shows that it is absolutely integrable."""
    ends = (End(span, point) for point in span.ends)
    return all(end.is_below(term.expr, end.threshold) for end in ends)


def divergence(expr: Expr, end: End) -> int:
    """0 where the integral converges absolutely at this end, and else the sign with which it diverges.

    The integrand is asymptotic to c S^a log(S)^b exp(...), and the comparison test applies both ways.
    """
    if end.is_below(expr, end.threshold):
        return 0
    span, context = end.span, end.span.context
    coefficient, scale = leading(expr, span.x, end.point, span.inside)
    if coefficient == 0:
        return 0
    growth, logs = end.of_scale(scale)
    if end.is_less(growth, end.threshold):
        return 0
    if end.is_less(growth.raised(-sp.S.One), -end.threshold):
        return constant_sign(coefficient, context)
    if not holds(growth.power - end.threshold, ZERO, context):
        raise Stuck("the growth of this is not known", expr)
    return 0 if holds(logs + 1, NEGATIVE, context) else constant_sign(coefficient, context)


def converges_by_oscillation(term: Term, end: End) -> bool:
    """Dirichlet's test: a wave times an algebraic function that tends to 0, and so is monotone in the end."""
    x, wave = end.span.x, term.rest
    linear = line(wave.args[0], x) if isinstance(wave, sp.sin | sp.cos) else None
    if not linear or not end.point.is_infinite or term.exponent != 0:
        return False
    algebraic = all(listed(base, x) for base, _ in term.powers)
    decays = algebraic and end.is_below(replace(term, rest=sp.S.One).expr, 0)
    return decays and holds(linear[1], NONZERO, end.span.context)


def increment(primitive: Expr, span: Span) -> Expr:
    """The limit at the upper end less that at the lower, of a function that is continuous between them."""
    if primitive == 0:
        return sp.S.Zero
    try:
        return _end_value(primitive, End(span, span.upper)) - _end_value(primitive, End(span, span.lower))
    except Divergent as stop:
        raise Stuck("a boundary term has no limit", primitive) from stop


def _end_value(expr: Expr, end: End) -> Expr:
    span = end.span
    if end.is_continuous(expr):
        return end.value(expr)
    if end.is_below(expr, 0):
        return sp.S.Zero
    total, hard = sp.S.Zero, sp.S.Zero
    for part in (term.expr for term in terms_of(expr, span)):
        if end.is_continuous(part):
            total += end.value(part)
        elif not end.is_below(part, 0):
            hard += part
    return total + (limit(hard, span.x, end.point, span.inside) if hard != 0 else 0)
