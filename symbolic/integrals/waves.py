"""Sines and cosines of linear arguments, times polynomials, exponentials and powers."""

from __future__ import annotations

from dataclasses import replace

import sympy as sp

from symbolic.algebra.fractions import expanded, factored
from symbolic.algebra.gammas import gamma
from symbolic.core.heads import Expr
from symbolic.core.stops import NEGATIVE, NONZERO, POSITIVE
from symbolic.integrals.coefficients import holds, line, listed, need
from symbolic.integrals.convergence import increment
from symbolic.integrals.crossings import constant_sign
from symbolic.integrals.span import Span
from symbolic.integrals.terms import Term, monomial_terms


def linear_wave(function: Expr, span: Span) -> tuple[Expr, Expr] | None:
    """The phase and the frequency of a sine or a cosine."""
    return line(function.args[0], span.x) if isinstance(function, sp.sin | sp.cos) else None


def single_waves(term: Term, span: Span) -> Expr:
    """The term with its product of waves as a sum, by the addition theorems."""
    waves = [function for function in term.functions if linear_wave(function, span)]
    cosines = {sp.S.Zero: sp.S.One}
    for wave in waves:
        angle, product = wave.args[0] - int(isinstance(wave, sp.sin)) * sp.pi / 2, cosines
        cosines = {}
        for old, factor in product.items():
            for new in (expanded(old + angle), expanded(old - angle)):
                cosines[new] = cosines.get(new, sp.S.Zero) + factor / 2
    total = sp.Add(*(factor * sp.cos(angle) for angle, factor in cosines.items()))
    return replace(term, rest=term.rest / sp.Mul(*waves)).expr * total


def product_to_sum(term: Term, span: Span) -> Expr:
    if term.powers or sum(bool(linear_wave(function, span)) for function in term.functions) < 2:
        return None
    return span.integral(single_waves(term, span))


def damped_wave(term: Term, span: Span) -> Expr:
    """p(x) exp(c x) has the primitive exp(c x) (p / c - p' / c² + ...), for a complex c = a + i w too."""
    x, wave, rates = span.x, linear_wave(term.rest, span), listed(term.exponent, span.x) or []
    if not wave or term.powers or not 1 <= len(rates) <= 2:
        return None
    rate, frequency = term.exponent.diff(x), wave[1]
    if not holds(frequency, NONZERO, span.context):
        return span.integral(replace(term, rest=term.rest.func(wave[0])).expr)
    turned, size = term.rest.func(term.rest.args[0] + sp.pi / 2), rate**2 + frequency**2
    real, imaginary = -sp.S.One, sp.S.Zero
    primitive, polynomial = sp.S.Zero, term.polynomial
    for _ in listed(polynomial, x) or ():
        real, imaginary = (
            factored(-(real * rate + imaginary * frequency) / size),
            factored((real * frequency - imaginary * rate) / size),
        )
        primitive += polynomial * (real * term.rest + imaginary * turned)
        polynomial = polynomial.diff(x)
    value = increment(primitive * term.weight, span)
    return value.replace(
        lambda part: isinstance(part, sp.sin | sp.cos), lambda f: f.func(expanded(f.args[0]))
    )


def wave_transform(term: Term, span: Span) -> Expr:
    """x^(s - 1) exp(-c x) has the integral Γ(s) / c^s over (0, oo), for a complex c with real part >= 0.

    The imaginary part continues to s > -1, which at s = 0 gives Dirichlet's integral.
    """
    x, context, wave = span.x, span.context, linear_wave(term.rest, span)
    if not wave or span.ends != (0, sp.oo) or [base for base, _ in term.powers] != [x]:
        return None
    rate, (phase, frequency) = -term.exponent.diff(x), wave
    if rate.has(x) or holds(rate, NEGATIVE, context) or not holds(frequency, NONZERO, context):
        return None
    damped = holds(rate, POSITIVE, context)
    angle = sp.atan(frequency / rate) if damped else constant_sign(frequency, context) * sp.pi / 2
    total = sp.S.Zero
    for factor, part in monomial_terms(term, span):
        s = term.powers[0][1] + sp.degree(part.polynomial, x) + 1
        need(s + 1 if term.rest.func(phase) == 0 else s, POSITIVE, context)
        need(sp.S.One if damped else 1 - s, POSITIVE, context)
        if holds(s, NONZERO, context):
            size = (rate**2 + frequency**2) ** (-s / 2)
            total += factor * gamma(s + 1, context) / s * size * term.rest.func(phase + s * angle)
        else:
            total += factor * angle * term.rest.func(phase + sp.pi / 2)
    return total
