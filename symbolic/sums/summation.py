"""Sums: the entry points."""

import sympy as sp

from symbolic.core.context import Body, Context
from symbolic.core.heads import Expr, Symbol
from symbolic.core.stops import Stuck


def evaluate_sum(body: Body, name: str, lower: Expr, upper: Expr, context: Context) -> Expr:
    if (upper - lower).is_Integer:
        return sp.Add(*(body(lower + j, context) for j in range(upper - lower + 1)))
    raise Stuck("no rule sums this")


def summate(expr: Expr, symbol: Symbol, lower: Expr, upper: Expr, context: Context) -> Expr:
    return evaluate_sum(lambda value, _: expr.xreplace({symbol: value}), symbol.name, lower, upper, context)
