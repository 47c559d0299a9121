"""The tail of a series whose terms are the values of a smooth function, by Gregory's formula.

Σ_(m >= 0) f(m) = ∫_0^oo f + Σ_k G_(k+1) Δ^k f(0), where x / log(1 + x) = Σ G_k x^k. The integral is also the
test of convergence. Where signs alternate, f is the sum of a pair of terms.
"""

from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from flint import arb, fmpq

from numeric.precise.integrals import Integrand
from numeric.precise.nodes import Known, call, depends, operation
from numeric.precise.outcomes import Divergent, Undefined, Unknown
from numeric.precise.primitives import power
from numeric.precise.program import Program, RealFunction, specialise
from numeric.precise.reals import HALF, ONE, ZERO, Estimate, Real, as_integer, magnitude, tolerance, widened
from numeric.precise.signals import polynomial
from symbolic.language import tree as t
from symbolic.language.substitution import substitute

if TYPE_CHECKING:
    from numeric.precise.evaluator import Environment, Evaluator


@cache
def _gregory(k: int) -> Real:
    return sum((fmpq((-1) ** (j + 1), j + 1) * _gregory(k - j) for j in range(1, k + 1)), ZERO) if k else ONE


def _extended(tree: t.Node, variable: t.Variable) -> t.Node:
    """A specialised term with a value between the integers. Raises `Unknown` if its sign alternates."""
    if not operation(tree):
        if isinstance(tree, Known) or tree == variable:
            return tree
        raise Unknown("a term has no smooth extension")
    tree = t.map_children(tree, lambda child: _extended(child, variable))
    match tree:
        case t.Power(Known(base), exponent) if base < 0:
            start = _start_of_even_steps(exponent, variable)
            return t.Multiply((Known(power(-ONE, start)), t.Power(Known(-base), exponent)))
        case t.Call("factorial2", (n,)):
            start = _start_of_even_steps(n, variable)
            steps = t.Multiply((Known(HALF), t.Add((n, Known(-start)))))
            rest = t.Power(Known(fmpq(2)), steps), call("real_rf", Known(start / 2 + 1), steps)
            return t.Multiply((call("factorial2", Known(start)), *rest))
        case t.Call("rf", arguments):
            return t.Call("real_rf", arguments)
        case t.Call("harmonic_dim", (Known(d), k)):
            above, below = (call("binomial", t.Add((k, Known(d - less))), Known(d - 1)) for less in (1, 3))
            return t.difference(above, below)
        case t.Call("floor" | "delta", _) if depends(tree, variable):
            raise Unknown("a term has no smooth extension")
    return tree


def _start_of_even_steps(tree: t.Node, variable: t.Variable) -> Real:
    line = polynomial(tree, variable)
    start, slope = (None, None) if line is None or line.degree() > 1 else map(as_integer, (line[0], line[1]))
    if start is None or slope is None or slope % 2:
        raise Unknown("a term has no smooth extension")
    return fmpq(start)


def _correction(function: RealFunction, digits: int) -> Estimate:
    """The sum less the integral. Raises `Unknown` unless the differences also give the value at 1/2."""
    row = [arb(function(arb(m))) for m in range(3 * digits // 2 + 6)]
    size = max(map(magnitude, row))
    total, halfway, binomial = arb(0), arb(0), ONE
    best = None
    for k in range(len(row) - 1):
        total, halfway = total + _gregory(k + 1) * row[0], halfway + binomial * row[0]
        binomial *= (HALF - k) / (k + 1)
        row = [later - earlier for earlier, later in pairwise(row)]
        error = max(map(magnitude, row[:3]))
        if best is None or error < best[0]:
            best = error, total, halfway
        if error < size * tolerance(digits + 2):
            break
    assert best is not None
    error, total, halfway = best
    if abs(function(arb(HALF)) - halfway) > 10 * error:
        raise Unknown("a term is not smooth between the integers")
    return Estimate(widened(total, error), size)


def smooth_tail(
    ev: "Evaluator", body: t.Node, env: "Environment", variable: t.Variable, first: int
) -> Estimate | None:
    """The sum of a specialised term from `first` on, if it has a smooth extension."""
    for stride in (1, 2):
        indices = [
            t.Add((t.number(first + offset), t.Multiply((t.number(stride), variable))))
            for offset in range(stride)
        ]
        group = specialise(
            ev, t.Add(tuple(substitute(body, {variable: index}) for index in indices)), env, [variable]
        )
        try:
            smooth = specialise(ev, _extended(group, variable), env, [variable])
            ev.spend(ev.digits**2)
            correction = _correction(Program(ev, smooth, env, variable), ev.digits)
            scaled = substitute(smooth, {variable: t.Multiply((Known(fmpq(max(first, 1))), variable))})
            area = Integrand(ev, scaled, env, variable, absolute=True).over(ZERO, arb.pos_inf())
        except (Unknown, Undefined):
            continue
        except Divergent as error:
            raise Divergent("a sum diverges, by the integral test", error.sign) from None
        return area.times(max(first, 1)) + correction
    return None
