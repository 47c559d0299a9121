"""Taylor series at 0."""

from symbolic.core.context import Context
from symbolic.core.heads import Expr, Symbol
from symbolic.core.stops import Stuck


def power_series(expr: Expr, symbol: Symbol, context: Context) -> Expr:
    raise Stuck("no rule expands this", expr)
