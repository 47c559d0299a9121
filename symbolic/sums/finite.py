"""Sums with finitely many terms."""

from __future__ import annotations

from contextlib import suppress

import sympy as sp

from symbolic.algebra.definedness import require_defined
from symbolic.algebra.fractions import factored
from symbolic.algebra.integers import residue_split
from symbolic.algebra.normal_form import normal
from symbolic.core.heads import Expr, Floor, Multiplication, depends, outer_atoms
from symbolic.core.stops import NONZERO, POSITIVE, Stuck
from symbolic.signs.queries import knows
from symbolic.sums import products, recurrences, zeta
from symbolic.sums.canonical import inert_sum
from symbolic.sums.certificates import certificate
from symbolic.sums.kernels import kernel_factors
from symbolic.sums.spans import Span, extends, privately
from symbolic.sums.terms import groups, is_rational, ratio_of


def finite_sum(term: Expr, span: Span) -> Expr:
    """The span has at least one point."""
    return sp.Add(*(_product_sum(part, span) for part in groups(term, span.symbol)))


def _product_sum(term: Expr, span: Span) -> Expr:
    if not depends(term, span.symbol):
        return term * span.count
    for rule in (telescoped, _by_fractions, _by_logarithm, recurrences.solved):
        with suppress(Stuck), span.outer.attempt():
            if (value := rule(term, span)) is not None:
                return value
    if ratio_of(term, span.symbol):
        for floor in outer_atoms(span.count, Floor):
            if (split := residue_split(floor.args[0])) and term.has(split.expr):
                raise split
    return inert_sum(term, span)


def telescoped(term: Expr, span: Span) -> Expr | None:
    """If G(n + 1) - G(n) is the term, and G has no pole in the range, the sum is the change of G."""
    n = span.symbol
    found = certificate(term, span.between(span.lower, span.upper - 1))
    if found is None:
        return None
    (constant,), antidifference = found
    if kernel_factors(term, n) and not knows(normal(constant, span.outer), NONZERO, span.outer):
        # Where an angle or a difference of points vanishes no better is known, and induction needs no cases.
        return None
    require_defined(1 / constant, span.outer)
    beyond = span.between(span.lower, span.upper + 1)
    if extends(antidifference, beyond.inner, n) and _steps_to(antidifference, constant * term, span):
        end = span.at(antidifference, span.upper + 1)
    else:
        end = span.at(antidifference + constant * term, span.upper)
    value = normal((end - span.at(antidifference, span.lower)) / constant, span.outer)
    return span.outer.record("Telescoping sum, by a checked certificate", span.summation(term), value)


def _steps_to(antidifference: Expr, term: Expr, span: Span) -> bool:
    gap = span.at(antidifference, span.upper + 1) - span.at(antidifference + term, span.upper)
    return bool(normal(gap, span.outer) == 0)


def _by_fractions(term: Expr, span: Span) -> Expr | None:
    """A rational function is a polynomial plus partial fractions, whose sums are like harmonic numbers."""
    n = span.symbol
    parts = zeta.partial_fractions(term, n) if is_rational(term, n) else None
    if not parts:
        return None
    with privately(n):
        fractions = [require_defined(c, span.outer) / (n + a) ** s for c, a, s in parts]
    polynomial = factored(term - sp.Add(*fractions))
    if polynomial == 0 and len(fractions) == 1:
        return None
    value = finite_sum(polynomial, span) + sp.Add(*(inert_sum(each, span) for each in fractions))
    return span.outer.record("Partial fractions", span.summation(term), value)


def _by_logarithm(term: Expr, span: Span) -> Expr | None:
    constant, moving = term.as_independent(span.symbol, as_Add=False)
    if not isinstance(moving, sp.log) or not knows(moving.args[0], POSITIVE, span.inner):
        return None
    product = products.multiply(moving.args[0], span)
    if product.has(Multiplication):
        return None
    return span.outer.record("Sum of logarithms", span.summation(term), constant * sp.log(product))
