"""The one way of writing a sum or product that has no closed form, so that equal ones cancel."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import sympy as sp

from symbolic.algebra.fractions import expanded, factor_list, generators
from symbolic.algebra.integers import integrality
from symbolic.algebra.normal_form import normal
from symbolic.core.heads import Expr, Inert, RGamma, Rising, Summation, Symbol, Unit, depends
from symbolic.core.stops import NONNEGATIVE, NONZERO
from symbolic.polynomials.definitions import HEADS
from symbolic.signs.queries import knows
from symbolic.sums.spans import Span, extends, line

MAX_MOVED = 12

# Factors are ordered, and their signs chosen, by the names of their symbols.
_INDEX = sp.Symbol("#", integer=True)


def inert_sum(term: Expr, span: Span) -> Expr:
    """Constants are pulled out. See `standard_range` for the rest."""
    term, span = _shifted(term, span)
    constant, moving = _without_constant(normal(term, span.inner), span.symbol)
    kept, ends = standard_range(moving, span, lambda _: True)
    inert = Summation.of(moving.xreplace({span.symbol: _INDEX}), _INDEX, kept.lower, kept.upper)
    return constant * (inert + sp.Add(*(sign * value for value, sign in ends)))


def inert_product(factor: Expr, span: Span, head: Any) -> Expr:
    if factor.has(Unit):
        return head.of(factor, span.symbol, span.lower, span.upper)
    factor, span = _shifted(factor, span)
    kept, ends = standard_range(factor, span, lambda value: knows(value, NONZERO, span.outer))
    return head.of(factor, span.symbol, kept.lower, kept.upper) * sp.Mul(
        *(value**sign for value, sign in ends)
    )


def _without_constant(term: Expr, symbol: Symbol) -> tuple[Expr, Expr]:
    constant, factors = factor_list(term.xreplace({symbol: _INDEX}))
    product = sp.Mul(*(factor**power for factor, power in factors))
    outside, moving = product.as_independent(_INDEX, as_Add=False)
    return constant * outside, moving.xreplace({_INDEX: symbol})


def _shifted(term: Expr, span: Span) -> tuple[Expr, Span]:
    """Moves the index so that the lowest linear form in the term is just the index, as near as may be.

    A finite range is reversed where all forms fall.
    """
    n = span.symbol
    forms = list(_linear_forms(term, n))
    if forms and not span.endless and all(slope < 0 for slope, _ in forms):
        return _shifted(span.at(term, span.upper - n), span.between(0, span.count - 1))
    offsets = [expanded(offset / slope).as_coeff_Add() for slope, offset in forms if slope > 0]
    if not offsets:
        return term, span
    shift = sp.ceiling(min(constant for constant, _ in offsets))
    if len(offsets) == len(forms) and len({rest for _, rest in offsets}) == 1 and integrality(offsets[0][1]):
        shift += offsets[0][1]
    if shift == 0:
        return term, span
    moved = span.between(
        expanded(span.lower + shift), span.upper if span.endless else expanded(span.upper + shift)
    )
    return span.at(term, n - shift), moved


def _linear_forms(expr: Expr, n: Symbol) -> Iterator[tuple[Expr, Expr]]:
    """Those of the degrees and factorials, else of the arguments and denominators. Exponents do not count."""
    moving = [part for part in generators(expr) if depends(part, n) and part != n]
    degrees = [part.args[0] for part in moving if isinstance(part, HEADS)]
    factorials = [part.args[0] - 1 for part in moving if isinstance(part, sp.gamma | RGamma)]
    factorials += [part.args[1] for part in moving if isinstance(part, Rising)]
    arguments = [factor for factor, power in factor_list(expr)[1] if power < 0]
    for part in moving:
        arguments += part.args[2:] if isinstance(part, Inert) else part.args[:1] if part.is_Pow else part.args
    for form in degrees or factorials or arguments:
        steady = line(form, n) if depends(form, n) else None
        if steady and steady[0].is_Rational and steady[0] != 0:
            yield steady


def standard_range(
    term: Expr, span: Span, removable: Callable[[Expr], bool]
) -> tuple[Span, list[tuple[Expr, int]]]:
    """A range that starts at 0, 1 or 2 if it starts at a number, and whose other bounds have no constant part.

    With it come the terms that it lacks, marked 1, and those that it has in excess, marked -1.
    """
    ends: list[tuple[Expr, int]] = []

    def move(lower: Expr, upper: Expr, gained: range, lost: range, origin: Expr) -> bool:
        nonlocal span
        moved = span.between(lower, upper)
        excess = [span.at(term, origin + step) for step in gained]
        if len(gained) + len(lost) > MAX_MOVED or not (
            span.endless or knows(moved.count, NONNEGATIVE, span.outer)
        ):
            return False
        if excess and not (extends(term, moved.inner, span.symbol) and all(map(removable, excess))):
            return False
        ends.extend(
            [*((value, -1) for value in excess), *((span.at(term, origin + step), 1) for step in lost)]
        )
        span = moved
        return True

    constant, rest = span.lower.as_coeff_Add()
    if constant.is_Integer and abs(constant) <= MAX_MOVED:
        for start in (0, 1, 2) if rest == 0 else (1,):
            if start == constant or move(
                rest + start, span.upper, range(start, constant), range(constant, start), rest
            ):
                break
    constant, rest = span.upper.as_coeff_Add()
    if not span.endless and rest != 0 and constant.is_Integer and 0 < abs(constant) <= MAX_MOVED:
        move(span.lower, rest, range(constant + 1, 1), range(1, constant + 1), rest)
    return span, ends
