"""Balls that contain the value of an expression. A ball that is not finite says nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from math import prod
from typing import Any, TypeAlias

import flint
import sympy as sp
from flint import arb

from symbolic.core.heads import Delta, Expr, Floor, Relu, RGamma, Step

Ball: TypeAlias = Any

PRECISIONS = (64, 256, 2048)
UNKNOWN = arb("nan")


def _step(u: Ball) -> Ball:
    return arb(1) if u > 0 else arb(0) if u <= 0 else arb(0).union(arb(1))


_FUNCTIONS: dict[Any, Callable[..., Ball]] = {
    sp.Add: lambda *terms: sum(terms, arb(0)),
    sp.Mul: lambda *factors: prod(factors, start=arb(1)),
    sp.Abs: abs,
    sp.exp: arb.exp,
    sp.log: arb.log,
    sp.sin: arb.sin,
    sp.cos: arb.cos,
    sp.tan: arb.tan,
    sp.asin: arb.asin,
    sp.acos: arb.acos,
    sp.atan: arb.atan,
    sp.tanh: arb.tanh,
    sp.erf: arb.erf,
    sp.erfc: arb.erfc,
    sp.gamma: arb.gamma,
    sp.loggamma: arb.lgamma,
    sp.polygamma: lambda order, u: flint.acb(u).polygamma(order).real,
    sp.zeta: lambda s, a=1: s.zeta(a),
    RGamma: arb.rgamma,
    Floor: arb.floor,
    Step: _step,
    Relu: lambda u: u * _step(u),
    Delta: lambda u: 1 - _step(abs(u)),
}
_CONSTANTS = {sp.pi: arb.pi, sp.E: arb.const_e, sp.EulerGamma: arb.const_euler, sp.Catalan: arb.const_catalan}


def enclose(expr: Expr, values: Mapping[Expr, Ball] | None = None) -> Ball:
    """At the working precision, with symbols anywhere in their balls."""
    known = dict(values or {})

    def visit(part: Expr) -> Ball:
        if part not in known:
            known[part] = compute(part)
        return known[part]

    def compute(part: Expr) -> Ball:
        if part.is_Rational:
            return arb(flint.fmpq(part.p, part.q))
        if part in _CONSTANTS:
            return _CONSTANTS[part]()
        if not part.is_Pow and part.func not in _FUNCTIONS:
            return UNKNOWN
        arguments = [visit(argument) for argument in part.args]
        if not all(argument.is_finite() for argument in arguments):
            return UNKNOWN
        if part.is_Pow:
            return _power(arguments[0], int(part.exp) if part.exp.is_Integer else arguments[1])
        return _FUNCTIONS[part.func](*arguments)

    return visit(expr)


def _power(base: Ball, exponent: Ball | int) -> Ball:
    if isinstance(exponent, int) and exponent > 0 and base.contains(0):
        # arb's own power is nan on a ball centred at 0.
        return (base.lower() ** exponent).union(base.upper() ** exponent).union(arb(0))
    return base**exponent


def _balls(expr: Expr, extra_bits: int = 0) -> Iterator[Ball]:
    for bits in PRECISIONS:
        with flint.ctx.workprec(bits + extra_bits):
            ball = enclose(expr)
        yield ball


@lru_cache(maxsize=4096)
def constant_sign(expr: Expr) -> int | None:
    """None where balls cannot tell, as for a zero in disguise."""
    for ball in _balls(expr):
        if ball > 0 or ball < 0 or ball.is_zero():
            return int(ball > 0) - int(ball < 0)
    return None


def decimal(expr: Expr, digits: int) -> str | None:
    """The value to so many significant digits, of which the last may be off by one."""
    bits = 4 * digits + 8
    for ball in _balls(expr, bits):
        if ball.is_zero():
            return "0"
        if ball.is_finite() and ball.rel_accuracy_bits() >= bits:
            return str(ball.str(digits, radius=False))
    return None


def exact(point: Ball) -> Expr:
    """A ball of radius 0, as a rational."""
    mantissa, exponent = point.man_exp()
    return sp.Integer(int(mantissa)) * sp.Integer(2) ** int(exponent)


@lru_cache(maxsize=1024)
def rational_bounds(expr: Expr) -> tuple[Expr, Expr] | None:
    """Close rationals, between which a constant of moderate size lies."""
    if expr.is_Rational:
        return expr, expr
    with flint.ctx.workprec(PRECISIONS[0]):
        ball = enclose(expr)
        if not abs(ball) < 1e300:
            return None
        ball += arb(0, 1e-300)
        return exact(ball.lower()), exact(ball.upper())
