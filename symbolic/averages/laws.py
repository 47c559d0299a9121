"""The laws of the variables that an average runs over."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import sympy as sp

from symbolic.core.context import Context
from symbolic.core.heads import Expr, Symbol, depends
from symbolic.core.stops import Split, Stuck


@dataclass(frozen=True)
class Law:
    """Standard normal, uniform on [0, 1], standard normal in R^dimension, or uniform on its unit sphere."""

    kind: Literal["normal", "uniform", "gaussian", "sphere"]
    dimension: Expr = None


Laws = Mapping[Symbol, Law]
# mean(expr, laws, context): the average over independent variables, which the context does not hold.
Mean = Callable[[Expr, Laws, Context], Expr]


def declared(laws: Laws, context: Context) -> Context:
    key = ("declared", *laws.items())
    if key not in context.memo:
        inner = context
        for symbol, law in laws.items():
            if law.dimension is not None:
                inner = inner.declaring_vector(symbol, "integrated", law.dimension)
            else:
                ends = (sp.S.Zero, sp.S.One) if law.kind == "uniform" else ()
                inner = inner.declaring(symbol, "integrated", *ends)
        context.memo[key] = inner
    kept: Context = context.memo[key]
    return kept


@contextmanager
def no_cases_on(*symbols: Symbol) -> Iterator[None]:
    try:
        yield
    except Split as split:
        if depends(split.expr, *symbols):
            raise Stuck("the sign of this changes under the average", split.expr) from None
        raise
