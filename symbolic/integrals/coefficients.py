"""Polynomials in the variable of integration, as lists of coefficients from the constant upwards."""

from __future__ import annotations

import sympy as sp

from symbolic.algebra.fractions import coefficients, factored, generators
from symbolic.algebra.normal_form import normal
from symbolic.core.context import Context
from symbolic.core.heads import Expr, Symbol, depends
from symbolic.core.stops import NONZERO, Signs, Stuck
from symbolic.signs.queries import decide, knows


def holds(expr: Expr, wanted: Signs, context: Context) -> bool:
    """Decides the sign of a constant, in its normal form unless it is evident."""
    return knows(expr, wanted, context) or decide(normal(expr, context), wanted, context)


def need(expr: Expr, wanted: Signs, context: Context) -> None:
    if not holds(expr, wanted, context):
        raise Stuck("a side condition of a rule for integrals fails", expr)


def listed(expr: Expr, x: Symbol) -> list[Expr] | None:
    """None if it is no polynomial."""
    if not depends(expr, x):
        return [expr]
    if any(part != x and depends(part, x) for part in generators(expr)):
        return None
    return coefficients(expr, x)


def trimmed(factors: list[Expr], context: Context) -> list[Expr]:
    """With a leading coefficient that is never zero, or with none."""
    while factors and not holds(factors[-1], NONZERO, context):
        factors = factors[:-1]
    return factors


def line(expr: Expr, x: Symbol) -> tuple[Expr, Expr] | None:
    """The offset and the slope of a linear function."""
    factors = listed(expr, x)
    return (factors[0], factors[1]) if factors and len(factors) == 2 else None


def joined(factors: list[Expr], x: Expr) -> Expr:
    return sp.Add(*(factor * x**power for power, factor in enumerate(factors)))


def divided(top: Expr, bottom: Expr, x: Symbol, context: Context) -> tuple[Expr, Expr]:
    """Quotient and remainder."""
    rest, divisor = listed(top, x) or [], trimmed(listed(bottom, x) or [], context)
    if not divisor:
        raise Stuck("two factors of a denominator have a common root", top)
    quotient: list[Expr] = []
    while len(rest) >= len(divisor):
        quotient.insert(0, factored(rest[-1] / divisor[-1]))
        start = len(rest) - len(divisor)
        rest = rest[:start] + [
            factored(a - quotient[0] * b) for a, b in zip(rest[start:-1], divisor[:-1], strict=True)
        ]
    return joined(quotient, x), joined(rest, x)


def modular_quotient(top: Expr, bottom: Expr, modulus: Expr, x: Symbol, context: Context) -> Expr:
    """The polynomial p of lower degree than the modulus with p * bottom = top modulo it (Euclid)."""
    old, new = (modulus, sp.S.Zero), (divided(bottom, modulus, x, context)[1], sp.S.One)
    while len(trimmed(listed(new[0], x) or [], context)) != 1:
        quotient, rest = divided(old[0], new[0], x, context)
        old, new = new, (rest, old[1] - quotient * new[1])
    return divided(top * new[1] / new[0].xreplace({x: sp.S.Zero}), modulus, x, context)[1]
