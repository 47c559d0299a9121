"""Changes of variable. Each is smooth and monotone on the open range."""

from __future__ import annotations

import math
from dataclasses import replace

import sympy as sp

from symbolic.algebra.fractions import expanded, factored, generators
from symbolic.algebra.gammas import rational_gcd
from symbolic.algebra.integers import integrality
from symbolic.algebra.normal_form import normal
from symbolic.core.heads import Expr, Zonal, depends, outer_atoms
from symbolic.core.stops import NONNEGATIVE, NONZERO, POSITIVE, Condition
from symbolic.integrals.coefficients import line, listed, need
from symbolic.integrals.convergence import is_dominated
from symbolic.integrals.crossings import constant_sign
from symbolic.integrals.inert import closed
from symbolic.integrals.reduction import is_of_inverses
from symbolic.integrals.span import KINKS, Span
from symbolic.integrals.terms import Term, terms_of
from symbolic.integrals.waves import linear_wave
from symbolic.polynomials.definitions import HEADS
from symbolic.signs.queries import knows

MAX_MULTIPLE = 24


def _moving(expr: Expr, span: Span, *kinds: object) -> list[Expr]:
    return [atom for atom in outer_atoms(expr, *kinds) if depends(atom, span.x)]


def _common_rate(slopes: list[Expr]) -> Expr:
    """The largest rate of which the slopes are small whole multiples, or None."""
    ratios = [factored(slope / slopes[0]) for slope in slopes]
    if not all(ratio.is_Rational for ratio in ratios):
        return None
    unit = rational_gcd(ratios)
    return unit * slopes[0] if max(map(abs, ratios)) <= MAX_MULTIPLE * unit else None


def cosine_as_variable(term: Term, span: Span) -> Expr:
    """t = cos x between two zeros of sin x, where sin x = ±sqrt(1 - t²) and cos(k x) is Chebyshev's."""
    x, context, expr = span.x, span.context, term.expr
    waves = _moving(expr, span, sp.sin, sp.cos)
    if not waves or span.lower.is_infinite or span.upper.is_infinite:
        return None
    values, t = {}, sp.Dummy("t", real=True)
    for wave in waves:
        if not (linear := linear_wave(wave, span)):
            return None
        if wave == sp.cos(linear[1] * x) and linear[1].is_integer and not linear[1].is_Integer:
            values[wave] = Zonal(linear[1], 2, t) if knows(linear[1], NONNEGATIVE, context) else wave
    plain = [wave for wave in waves if wave not in values]
    if not plain or (rate := _common_rate([wave.args[0].diff(x) for wave in plain])) is None:
        return None
    bare = depends(expr.xreplace(dict.fromkeys(waves, t)), x)
    general = expr.has(*HEADS) or any(not power.is_Rational for _, power in term.powers)
    if bare and (not general or term.exponent != 0 or any(listed(base, x) for base, _ in term.powers)):
        return None
    phase = span.at(plain[0].args[0], 0) if len({wave.args[0] for wave in plain}) == 1 else sp.S.Zero
    if len(waves) == 1 and isinstance(waves[0], sp.sin) and not bare:
        phase -= sp.pi / 2
    if (phase, rate) != (0, 1):
        return None if values else span.moved(expr, phase, rate)
    side = span.sign(sp.sin(x))
    if bare and (span.sign(x) < 0 or span.sign(sp.pi - x) < 0):
        return None
    if not (bare or values) and (value := _made_rational(expr, plain, side, span)) is not None:
        return value
    circle = {sp.cos(x): t, sp.sin(x): side * sp.sqrt(1 - t**2)}
    values |= {wave: sp.expand_trig(wave).xreplace(circle) for wave in plain}
    image = expr.xreplace(values).xreplace({x: sp.acos(t)}) / sp.sqrt(1 - t**2)
    lower, upper = (normal(sp.cos(end), context) for end in span.ends[::-side])
    return _knowing(upper - lower, span).over(lower, upper).integral(image.xreplace({t: x}))


def _made_rational(expr: Expr, waves: list[Expr], side: int, span: Span) -> Expr:
    """A rational function of sin x and cos x is rational in u = cot(x / 2), and in cot x if its period is π."""
    x, u = span.x, sp.Dummy("u", real=True)
    whole = (1, side * u / sp.sqrt(1 + u**2), side / sp.sqrt(1 + u**2))
    for parts, cosine, sine in (whole, (2, (u**2 - 1) / (1 + u**2), 2 * u / (1 + u**2))):
        circle = {sp.cos(x): cosine, sp.sin(x): sine}
        image = factored(expr.xreplace({wave: sp.expand_trig(wave).xreplace(circle) for wave in waves}))
        if any(part != u and depends(part, u) for part in generators(image)):
            continue
        lower, upper = (
            sp.cos(end / parts) / sp.sin(end / parts)
            if constant_sign(sp.sin(end / parts), span.context)
            else far
            for end, far in ((span.upper, -sp.oo), (span.lower, sp.oo))
        )
        ordered = span if lower.is_infinite or upper.is_infinite else _knowing(upper - lower, span)
        return ordered.over(lower, upper).integral(factored(parts * image / (1 + u**2)).xreplace({u: x}))
    return None


def _knowing(positive: Expr, span: Span) -> Span:
    return replace(span, context=span.context.assuming(Condition(normal(positive, span.context), POSITIVE)))


def over_whole_turns(term: Term, span: Span) -> Expr:
    """A periodic function has one integral over all periods, so the phase of a kink can be moved to 0."""
    x, expr = span.x, term.expr
    waves = {wave: linear_wave(wave, span) for wave in _moving(expr, span, sp.sin, sp.cos)}
    inner = [wave for wave in waves if any(part.has(wave) for part in _moving(expr, span, *KINKS))]
    if not inner or not all(waves.values()) or depends(expr.xreplace(dict.fromkeys(waves, sp.Dummy())), x):
        return None
    length, (phase, rate) = span.upper - span.lower, waves[inner[0]] or (0, 1)
    if length.is_infinite or (phase == 0 and span.lower == 0):
        return None
    if not all(integrality(expanded(wave.args[0].diff(x) * length / (2 * sp.pi))) for wave in waves):
        return None
    need(rate, NONZERO, span.context)
    return span.over(0, length).integral(span.at(expr, x - phase / rate))


def by_symmetry(term: Term, span: Span) -> Expr:
    """Over a symmetric range only the even part counts. It may be free of exponentials under the functions."""

    def is_hard(each: Term) -> bool:
        return any(part.has(sp.exp, sp.tanh) for part in (each.rest, *(base for base, _ in each.powers)))

    if span.lower != -span.upper or not is_hard(term) or span.at(term.exponent, -span.x) != term.exponent:
        return None
    factor = replace(term, exponent=sp.S.Zero).expr
    even = normal((factor + span.at(factor, -span.x)) / 2, span.inside) * sp.exp(term.exponent)
    return None if any(map(is_hard, terms_of(even, span))) else span.integral(even)


def angle_as_variable(term: Term, span: Span) -> Expr:
    """x = cos a, where that leaves waves, powers of the angle and exponentials."""
    x, powers = span.x, dict(term.powers)
    inverses = _moving(term.expr, span, sp.asin, sp.acos)
    members = _moving(term.expr, span, *HEADS)
    nested = inverses and (term.exponent != 0 or not is_of_inverses(term, span))
    if not (nested or members) or any(each.args[-1] != x for each in (*inverses, *members)):
        return None
    if any(each.func is not Zonal or each.args[1] != 2 for each in members) or set(powers) - {1 - x, 1 + x}:
        return None
    left, right = (powers.get(base, sp.S.Zero) for base in (1 - x, 1 + x))
    least = sp.Min(left, right) if (left - right).is_Integer else None
    if least is None or not (2 * least).is_Integer or least < -sp.S.Half or span.sign(1 - x**2) < 0:
        return None
    values = {sp.acos(x): x, sp.asin(x): sp.pi / 2 - x, x: sp.cos(x)}
    values |= {each: sp.cos(each.args[0] * x) for each in members}
    others = replace(term, powers=((1 - x, left - least), (1 + x, right - least))).expr
    image = others.xreplace(values) * sp.sin(x) ** (2 * least + 1)
    return closed(span.over(sp.acos(span.upper), sp.acos(span.lower)).integral(image), term.expr)


def root_as_variable(term: Term, span: Span) -> Expr:
    """u^q is the one linear radicand, or the quotient of the two."""
    x, context = span.x, span.context
    roots = [each for each in _moving(term.expr, span, sp.Pow) if not each.exp.is_Integer]
    bases = list(dict.fromkeys(root.base for root in roots))
    if not 1 <= len(bases) <= 2 or not all(root.exp.is_Rational and line(root.base, x) for root in roots):
        return None
    q = math.lcm(*(root.exp.q for root in roots))
    top, bottom = [*bases, sp.S.One][:2]
    if len(bases) == 2:
        total = sum(power for base, power in term.powers if base in bases)
        if term.rest != 1 or term.exponent != 0 or not sp.sympify(total).is_Integer:
            return None
    if q > MAX_MULTIPLE or span.sign(top) <= 0 or span.sign(bottom) <= 0:
        return None
    (a, b), (c, d) = (line(each, x) or (each, sp.S.Zero) for each in (top, bottom))
    if not constant_sign(a * d - b * c, context):
        return None

    def image_of(end: Expr) -> Expr:
        if end.is_infinite:
            return sp.oo if d == 0 else (b / d) ** sp.Rational(1, q)
        if not constant_sign(span.at(bottom, end), context):
            return sp.oo
        return span.at(top / bottom, end) ** sp.Rational(1, q)

    inverse = (c * x**q - a) / (b - d * x**q)
    return closed(span.substituted(term.expr, inverse, *map(image_of, span.ends)), term.expr)


def power_as_variable(term: Term, span: Span) -> Expr:
    """u = x^n, where x times the integrand is a function of x^n, and no polynomial is left in the way."""
    x, u = span.x, sp.Dummy("u", positive=True)
    powers = [part.exp for part in _moving(term.weight * term.rest, span, sp.Pow) if part.base == x]
    if not powers or not all(power.is_Integer for power in powers):
        return None
    degrees = set(map(int, powers))
    factors = listed(x * term.polynomial, x) or []
    n = math.gcd(*degrees, *(degree for degree, factor in enumerate(factors) if factor != 0))
    if n < 2:
        return None
    marked = (term.weight * term.rest).xreplace({x**degree: u ** (degree // n) for degree in degrees})
    if depends(marked, x):
        return None
    polynomial = sp.Add(*(factor * u ** (degree // n - 1) for degree, factor in enumerate(factors)))
    if span.sign(x) < 0:
        return closed(span.moved(term.expr, sp.S.Zero, -sp.S.One), term.expr)
    return closed(
        span.over(span.lower**n, span.upper**n).integral((polynomial * marked / n).xreplace({u: x})),
        term.expr,
    )


def exponential_as_variable(term: Term, span: Span) -> Expr:
    """u = exp(c x), for a function of exponentials and hyperbolic tangents."""
    x, u = span.x, sp.Dummy("u", positive=True)
    expr = term.expr.xreplace(
        {f: 1 - 2 / (sp.exp(2 * f.args[0]) + 1) for f in _moving(term.expr, span, sp.tanh)}
    )
    lines = {each: linear for each in _moving(expr, span, sp.exp) if (linear := line(each.args[0], x))}
    if not lines or depends(expr.xreplace(dict.fromkeys(lines, u)), x):
        return None
    slopes = [slope for _, slope in lines.values()]
    rate = _common_rate(slopes) or _common_rate(
        [s for each, (_, s) in lines.items() if each != sp.exp(term.exponent)]
    )
    if rate is None or not (direction := constant_sign(rate, span.context)):
        return None
    image = expr.xreplace({each: sp.exp(a) * u ** expanded(b / rate) for each, (a, b) in lines.items()})
    ends = (sp.exp(direction * end if end.is_infinite else rate * end) for end in span.ends)
    return closed(span.over(*ends).integral((image / (rate * u)).xreplace({u: x})), term.expr)


def logarithm_as_variable(term: Term, span: Span) -> Expr:
    """u = log x, where a logarithm stands inside a power or a function."""
    x = span.x
    inner = term.weight * sp.Mul(*(function for function in term.functions if function != sp.log(x)))
    if not inner.has(sp.log(x)) or any(base.is_Add and listed(base, x) for base, _ in term.powers):
        return None
    ends = (
        sp.log(end) if end.is_infinite or constant_sign(end, span.context) else -sp.oo for end in span.ends
    )
    return closed(span.substituted(term.expr, sp.exp(x), *ends), term.expr)


def without_complements(term: Term, span: Span) -> Expr:
    """acos = π/2 - asin and erfc = 1 - erf, where the parts converge."""
    values = {each: sp.pi / 2 - sp.asin(*each.args) for each in term.functions if isinstance(each, sp.acos)}
    values |= {each: 1 - sp.erf(*each.args) for each in term.functions if isinstance(each, sp.erfc)}
    if not values or not is_dominated(
        replace(term, rest=term.rest.xreplace(dict.fromkeys(values, sp.S.One))), span
    ):
        return None
    return span.integral(replace(term, rest=term.rest.xreplace(values)).expr)
