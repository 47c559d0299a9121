"""The nodes of the Gauss–Legendre rule, as balls."""

from functools import lru_cache

from flint import arb, ctx


@lru_cache(maxsize=64)
def legendre_rule(order: int, precision: int) -> list[tuple[arb, arb]]:
    """The positive roots and their weights. Orders are even."""
    with ctx.workprec(precision):
        return [arb.legendre_p_root(order, index, weight=True) for index in range(order // 2)]
