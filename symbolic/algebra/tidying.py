"""A form for people to read. Nothing is proved from it."""

from collections.abc import Callable

import sympy as sp

from symbolic.algebra.fractions import expanded
from symbolic.core.heads import Expr


def tidy(expr: Expr, finish: Callable[[Expr], Expr]) -> Expr:
    return finish(
        expr.replace(lambda part: isinstance(part, sp.gamma), lambda part: sp.gamma(expanded(part.args[0])))
    )
