"""Proofs of inequalities."""

from symbolic.core.context import Context
from symbolic.core.stops import Condition, Stuck
from symbolic.signs.queries import knows


def prove_sign(condition: Condition, context: Context) -> None:
    if not knows(condition.expr, condition.signs, context):
        raise Stuck("no rule gives the sign of this", condition.expr)
