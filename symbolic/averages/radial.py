"""Means over a standard normal vector, whose length and direction are independent.

Every rule takes a product that is absolutely integrable, or else never negative.
"""

from functools import partial

import sympy as sp

from symbolic.algebra.definedness import has_sign
from symbolic.algebra.fractions import coefficients, expanded, monomials
from symbolic.algebra.gammas import gamma
from symbolic.algebra.normal_form import normal
from symbolic.averages.gaussian import attempted, gaussian_mean, product_of_means, termwise
from symbolic.averages.growth import is_tame
from symbolic.averages.laws import Law, declared, no_cases_on
from symbolic.averages.sphere import homogeneity, in_coordinates, radial_moment, sphere_mean
from symbolic.core.context import Context
from symbolic.core.heads import Cosine, Expr, Inert, Length, Symbol, depends
from symbolic.core.stops import NONNEGATIVE, POSITIVE, Divergent, Stuck
from symbolic.derivatives import evaluate_derivative
from symbolic.integrals.integral import integrate
from symbolic.signs.queries import knows

MAX_SQUARES = 4


def gaussian_vector_mean(monomial: Expr, vector: Symbol, dimension: Expr, context: Context) -> Expr:
    length = sp.Dummy("r", positive=True)
    expr = monomial.xreplace({Length(vector): length})
    angular, radial = expr.as_independent(length, as_Add=False)
    separate = not depends(radial, vector)
    if (
        separate
        and (value := attempted(partial(_of_linear_forms, angular, radial, length, vector, context), context))
        is not None
    ):
        return value
    if separate:
        means = [
            partial(_radial_mean, radial, length, dimension, context),
            partial(sphere_mean, angular, vector, dimension, context),
        ]
        value = product_of_means(list(means), context)
        if angular != 1 and radial != 1:
            context.record("the length and the direction of a Gaussian vector are independent")
        return value
    if is_tame(
        monomial,
        {vector: Law("gaussian", dimension)},
        declared({vector: Law("gaussian", dimension)}, context),
    ):
        if (
            value := attempted(partial(_by_scaling, expr, length, vector, dimension, context), context)
        ) is not None:
            return value
    outside, inside = expr.as_independent(vector, as_Add=False)
    with no_cases_on(length):
        shell = sphere_mean(inside, vector, dimension, context.declaring(length, "integrated", sp.S.Zero))
    return _radial_mean(outside * shell, length, dimension, context)


def _of_linear_forms(angular: Expr, radial: Expr, length: Symbol, vector: Symbol, context: Context) -> Expr:
    """|y|^h f(cosines), with f homogeneous of degree h, is f of the inner products with y."""
    if angular.has(Inert) or not angular.has(Cosine):
        raise Stuck("the direction is not in linear forms alone")
    expr, covariance = in_coordinates(angular, vector)
    degree = homogeneity(expr, covariance.symbols)
    if (
        degree is None
        or expanded(degree - (homogeneity(radial, (length,)) or 0)) != 0
        or homogeneity(radial, (length,)) is None
    ):
        raise Stuck("the degrees differ")
    return radial.xreplace({length: sp.S.One}) * gaussian_mean(expr, covariance, context)


def _radial_mean(expr: Expr, length: Symbol, dimension: Expr, context: Context) -> Expr:
    """The length has the density r^(d - 1) exp(-r²/2) / (2^(d/2 - 1) Γ(d/2))."""
    base, power = sp.powsimp(expr, combine="exp").as_base_exp()
    if expr == 1:
        return expr
    if base == length and not depends(power, length):
        if not has_sign(dimension + power, POSITIVE, context):
            raise Divergent("the average diverges at the origin", expr)
        context.record("moment of the length of a Gaussian vector", theorem="the moments of the chi law")
        return radial_moment(dimension, expanded(power), context)
    weighted = expr * length ** (dimension - 1) * sp.exp(-(length**2) / 2)
    total = integrate(weighted, length, sp.S.Zero, sp.oo, context, absolutely=True)
    return total / (2 ** (dimension / 2 - 1) * gamma(dimension / 2, context))


def _by_scaling(expr: Expr, length: Symbol, vector: Symbol, dimension: Expr, context: Context) -> Expr:
    """For a function F of linear forms, E exp(-c |y|²) F(y) = s^d E F(s y) with s = (1 + 2c)^(-1/2).

    Powers of |y|² beside it are derivatives in c.
    """
    expr, covariance = in_coordinates(expr, vector)
    inside = context.declaring(length, "integrated", sp.S.Zero)
    for symbol in covariance.symbols:
        inside = inside.declaring(symbol, "bound")
    with no_cases_on(length, *covariance.symbols):
        flat = normal(expr.xreplace({symbol: symbol / length for symbol in covariance.symbols}), inside)
    rate, rest = _gaussian_rate(flat, length)
    squares = coefficients(rest, length)
    if (
        squares is None
        or len(squares) > 2 * MAX_SQUARES + 1
        or any(each != 0 for each in squares[1::2])
        or any(depends(each, length) for each in squares)
    ):
        raise Stuck("the length of the vector does not separate", expr)
    if not knows(rate, NONNEGATIVE, context):
        raise Stuck("the exponential may grow", rate)

    def scaled(function: Expr, c: Expr, near: Context) -> Expr:
        if c == 0:
            return termwise(function, covariance, near)
        if not has_sign(1 + 2 * c, POSITIVE, near):
            raise Stuck("the variance is not positive", c)
        scale = 1 / sp.sqrt(1 + 2 * c)
        moved = function.xreplace({symbol: scale * symbol for symbol in covariance.symbols})
        return scale**dimension * termwise(moved, covariance, near)

    terms = (
        (-1) ** n * evaluate_derivative(partial(scaled, part), "c", sp.Integer(n), rate, context)
        for n, part in enumerate(squares[::2])
        if part != 0
    )
    return sp.Add(*terms)


def _gaussian_rate(expr: Expr, length: Symbol) -> tuple[Expr, Expr]:
    """c and the rest, for expr = exp(-c r²) * rest."""
    rate, rest = sp.S.Zero, sp.S.One
    for factor in sp.Mul.make_args(expr):
        if isinstance(factor, sp.exp):
            own = monomials(factor.args[0], length).get(length**2, sp.S.Zero)
            rate, factor = rate - own, sp.exp(expanded(factor.args[0] - own * length**2))
        rest *= factor
    return rate, rest
