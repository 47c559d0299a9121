"""The sides from which a limit is taken, and the value on which they agree."""

from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING

from flint import arb, fmpq

from numeric.precise.limits.approach import Approach, extrapolated
from numeric.precise.limits.expander import by_expansion
from numeric.precise.outcomes import Imprecise, Undefined, Unknown
from numeric.precise.primitives import FUNCTIONS
from numeric.precise.program import specialise
from numeric.precise.reals import Estimate, Real, finite, is_infinite, magnitude, sign_of
from symbolic.language import tree as t

if TYPE_CHECKING:
    from numeric.precise.evaluator import Environment, Evaluator

_SEARCHED = 64
_CLOSE, _FAR = 10**5, 10**30


def limit(ev: "Evaluator", tree: t.Limit, env: "Environment") -> Real:
    target = ev.value(tree.target, env)
    estimates = [_one_sided(ev, tree, env, target, side) for side in _sides(ev, tree, env, target)]
    if not estimates:
        raise Unknown("the target of a limit cannot be approached")
    first, last = estimates[0].value, estimates[-1].value
    if tree.superior:
        return reduce(FUNCTIONS["max"], (each.value for each in estimates))
    if first < last or first > last:
        raise Undefined("the limits from the two sides differ")
    return first if first == last else ev.accept(Estimate(arb(first).union(last), estimates[0].size))


def _one_sided(ev: "Evaluator", tree: t.Limit, env: "Environment", target: Real, side: int) -> Estimate:
    approach = _approach(ev, tree, env, target, side)
    value = by_expansion(
        ev, specialise(ev, tree.body, env, [tree.variable]), env, tree.variable, target, side
    )
    try:
        if value is not None:
            # An expansion knows nothing of the conditions, nor of arguments that must be integers.
            with suppress(Imprecise):
                approach(_CLOSE)
            return Estimate(value, magnitude(value))
        if ev.cautious:
            raise Unknown("a limit has no expansion")
        ev.quality.extrapolated = True
        return extrapolated(ev, approach, tree.superior)
    except Undefined as error:
        raise Unknown(f"on the way to a limit: {error}") from None


def _sides(ev: "Evaluator", tree: t.Limit, env: "Environment", target: Real) -> list[int]:
    if is_infinite(target):
        return [sign_of(target)]
    domain = tree.variable.domain
    assert isinstance(domain, t.Interval)
    sides = [-1] if domain.lower is None or ev.value(domain.lower, env) < target else []
    sides += [1] if domain.upper is None or ev.value(domain.upper, env) > target else []
    nearby = {side: env.bind(tree.variable, target + fmpq(side, _FAR)) for side in sides}
    return [side for side in sides if all(ev.holds(each, nearby[side]) for each in tree.along)]


def _approach(ev: "Evaluator", tree: t.Limit, env: "Environment", target: Real, side: int) -> Approach:
    whole = isinstance(tree.variable.domain, t.Interval) and tree.variable.domain.integer

    def value(start: int) -> tuple[int, Real]:
        for step in range(start, start + _SEARCHED):
            distance = fmpq(step) if whole and is_infinite(target) else step * fmpq(1009, 1013)
            place = side * distance if is_infinite(target) else target + side / distance
            inside = env.bind(tree.variable, place)
            if all(ev.holds(condition, inside) for condition in tree.along):
                return step, finite(ev.value(tree.body, inside))
        raise Unknown("no point near the target of a limit meets the conditions")

    return value
