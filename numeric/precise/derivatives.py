"""The value of a derivative, also where the rules of differentiation do not apply."""

from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq

from numeric.precise.nodes import distinct_nodes
from numeric.precise.outcomes import Divergent, Undefined, Unknown
from numeric.precise.primitives import whole_number
from numeric.precise.program import RealFunction, specialise
from numeric.precise.reals import Estimate, Real, magnitude, may_vanish, middle, radius, widened
from numeric.precise.taylor import derivative
from symbolic.language import tree as t

if TYPE_CHECKING:
    from numeric.precise.evaluator import Environment, Evaluator


def derivative_value(ev: "Evaluator", tree: t.Derivative, env: "Environment") -> Real:
    order = whole_number(ev.value(tree.order, env), 0, "the order of a derivative")
    point = ev.value(tree.point, env)
    body = specialise(ev, tree.body, env, [tree.variable])

    def of_order(k: int) -> RealFunction:
        return lambda x: ev.value(derivative(body, tree.variable, k), env.bind(tree.variable, x))

    itself = of_order(0)(point)
    if order == 0:
        return itself
    ev.spend(20 * order**2)
    try:
        value = of_order(order)(point)
    except (Undefined, Divergent):
        value = itself
        for k in range(1, order + 1):
            value = _from_both_sides(ev, of_order(k - 1), value, point)
        return value
    if any(_is_a_limit_process(part) for part in distinct_nodes(body)):
        _confirm(of_order(order - 1), point, value)
    return value


def _is_a_limit_process(tree: t.Node) -> bool:
    """Averages are left out: their weights decay too fast for a derivative to escape to infinity."""
    return isinstance(tree, t.Integral) or (isinstance(tree, t.Sum) and tree.upper == t.INFINITY)


def _confirm(function: RealFunction, point: Real, slope: Real) -> None:
    """Differentiating under an integral or term by term can be wrong, so a difference quotient must agree."""
    step = fmpq(1, 2**30) * (1 if may_vanish(point) else min(1, magnitude(point)))
    here = function(point)
    try:
        quotient = (function(point + step) - here) / step
    except (Undefined, Divergent):
        raise Unknown("a derivative is taken at the edge of convergence") from None
    if abs(quotient - slope) > (magnitude(slope) + magnitude(here) + 1) / 1000:
        raise Unknown("a derivative differs from the one under its integral or sum")


def _from_both_sides(ev: "Evaluator", function: RealFunction, here: Real, point: Real) -> Real:
    """The limit of the difference quotients, from those at three ever shorter steps on each side."""
    bits = min(ctx.prec // 4, 100)
    steps = [fmpq(1, 2 ** (bits * share // 4)) for share in (1, 2, 3)]
    limits = []
    for side in (1, -1):
        try:
            quotients = [(function(point + side * step) - here) / (side * step) for step in steps]
        except Undefined:
            raise Unknown("a derivative is taken at the edge of its function's domain") from None
        limits.append(_settled(quotients))
    if not may_vanish(limits[0] - limits[1]):
        raise Undefined("a derivative is taken at a kink")
    value = arb(limits[0]).union(limits[1])
    return ev.accept(Estimate(value, magnitude(value) + magnitude(here) + 1))


def _settled(quotients: list[Real]) -> Real:
    first, second, last = quotients
    if abs(last) > 100 * abs(second) > 10_000 * abs(first):
        raise Undefined("a derivative is infinite")
    early, late = abs(middle(second - first)), abs(middle(last - second))
    if late > early / 10 + radius(last - second):
        raise Unknown("the difference quotients of a derivative do not settle")
    return widened(last, late)
