"""Products."""

import sympy as sp

from symbolic.core.context import Body, Context
from symbolic.core.heads import Expr
from symbolic.core.stops import Stuck


def evaluate_product(body: Body, name: str, lower: Expr, upper: Expr, context: Context) -> Expr:
    if (upper - lower).is_Integer:
        return sp.Mul(*(body(lower + j, context) for j in range(upper - lower + 1)))
    raise Stuck("no rule multiplies this")
