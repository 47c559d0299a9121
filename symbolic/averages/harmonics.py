"""The Funk–Hecke formula, for the spherical harmonics that the language can write in every degree."""

from collections.abc import Callable

import sympy as sp

from symbolic.algebra.definedness import has_sign
from symbolic.algebra.fractions import expanded
from symbolic.algebra.normal_form import normal
from symbolic.core.context import Context
from symbolic.core.heads import Cosine, Expr, Gegenbauer, Multiplication, Symbol, Unit, Zonal, depends
from symbolic.core.stops import NONNEGATIVE, Stuck


def by_funk_hecke(
    monomial: Expr,
    vector: Symbol,
    dimension: Expr,
    context: Context,
    over_line: Callable[[Expr, Symbol], Expr],
) -> Expr:
    """E f(a·y) Y(y) = Y(a) E f(t) zonal(k, d, t) for a harmonic Y of degree k, with t one coordinate of y."""
    for harmonic in sp.Mul.make_args(monomial):
        degree, rest = _degree(harmonic, vector, dimension, context), monomial / harmonic
        cosines = {atom for atom in rest.atoms(Cosine) if vector in atom.args}
        if degree is None or len(cosines) > 1 or any(harmonic.has(atom) for atom in cosines):
            continue
        t = sp.Dummy("t", real=True)
        cosine = cosines.pop() if cosines else Cosine(vector, Unit(sp.S.One))
        if not cosine.free_symbols <= monomial.free_symbols | {vector}:
            continue
        profile = normal(
            rest.xreplace({cosine: t}) * Zonal(degree, dimension, t),
            context.declaring(t, "integrated", -1, 1),
        )
        if depends(profile, vector):
            continue
        eigenvalue = over_line(profile, t)
        context.record(
            "a spherical harmonic is an eigenfunction of a zonal kernel", theorem="the Funk–Hecke formula"
        )
        return eigenvalue * harmonic.xreplace({vector: cosine.args[cosine.args[0] == vector]})
    raise Stuck("no factor is a spherical harmonic")


def _degree(factor: Expr, vector: Symbol, dimension: Expr, context: Context) -> Expr:
    """Of a zonal harmonic, or of a product of distinct coordinates. None for anything else."""
    if isinstance(factor, Zonal | Gegenbauer):
        degree, parameter, argument = factor.args
        own = dimension if isinstance(factor, Zonal) else dimension / 2 - 1
        if isinstance(argument, Cosine) and vector in argument.args and expanded(parameter - own) == 0:
            return None if depends(degree, vector) else degree
    if isinstance(factor, Multiplication):
        body, index, lower, upper = factor.opened()
        if body == Cosine(vector, Unit(index)) and has_sign(upper - lower + 1, NONNEGATIVE, context):
            return upper - lower + 1
    return None
