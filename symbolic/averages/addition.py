"""The mean of a product of functions of two directions, by the addition theorem."""

from collections.abc import Callable

import sympy as sp

from symbolic.algebra.gammas import harmonic_dimension
from symbolic.algebra.integers import integrality
from symbolic.core.context import Context
from symbolic.core.heads import Arbitrary, Cosine, Expr, Symbol, Zonal, depends
from symbolic.core.stops import NONNEGATIVE, Stuck
from symbolic.signs.queries import knows
from symbolic.sums.summation import evaluate_sum


def by_addition_theorem(
    monomial: Expr, vector: Symbol, dimension: Expr, context: Context, over_line: Callable[..., Expr]
) -> Expr:
    """E f(a·x) h(b·x) is the sum of harmonic_dim(d, n) λ_n(f) λ_n(h) zonal(n, d, a·b), for smooth f and h.

    λ_n(f) is the mean of f(t) zonal(n, d, t), with t one coordinate of x.
    """
    cosines = sorted(
        (atom for atom in monomial.atoms(Cosine) if vector in atom.args), key=sp.default_sort_key
    )
    factors, t = sp.Mul.make_args(monomial), sp.Dummy("t", real=True)
    smooth = all(_is_smooth(factor, cosines, context) for factor in factors)
    if len(cosines) != 2 or not smooth or not knows(dimension - 2, NONNEGATIVE, context):
        raise Stuck("this is no product of smooth functions of two directions", monomial)
    profiles = [sp.Mul(*(each for each in factors if each.has(atom))).xreplace({atom: t}) for atom in cosines]
    between = Cosine(*(atom.args[atom.args[0] == vector] for atom in cosines))

    def term(n: Expr, inner: Context) -> Expr:
        means = {each: over_line(each * Zonal(n, dimension, t), t, context=inner) for each in set(profiles)}
        return sp.Mul(
            *map(means.get, profiles), harmonic_dimension(dimension, n, inner), Zonal(n, dimension, between)
        )

    context.record("expand both factors in spherical harmonics", theorem="the addition theorem")
    return evaluate_sum(term, "n", sp.S.Zero, sp.oo, context)


def _is_smooth(factor: Expr, cosines: list[Expr], context: Context) -> bool:
    """A whole power of one cosine, or of an arbitrary function of a multiple of it."""
    base, power = factor.as_base_exp()
    if isinstance(base, Arbitrary) and not depends(base.args[1], *sp.Tuple(*cosines).free_symbols):
        base = base.args[2].as_independent(*cosines, as_Add=False)[1]
    return base in cosines and bool(integrality(power)) and knows(power, NONNEGATIVE, context)
