"""An average, taken apart into terms and variables once it is known to converge absolutely."""

from collections.abc import Callable
from functools import partial

import sympy as sp

from symbolic.algebra.definedness import is_nonzero
from symbolic.algebra.fractions import monomials
from symbolic.algebra.normal_form import normal
from symbolic.averages.covariance import Covariance
from symbolic.averages.gaussian import attempted, gaussian_mean
from symbolic.averages.growth import is_tame
from symbolic.averages.laws import Law, Laws, declared
from symbolic.averages.radial import gaussian_vector_mean, with_normals
from symbolic.averages.sphere import sphere_mean
from symbolic.core.attempts import no_cases_on
from symbolic.core.context import Context
from symbolic.core.heads import Averaged, Expr, Inert, NormalMean, Summation, Symbol, depends
from symbolic.core.stops import NONNEGATIVE, Divergent, Stuck, Undefined
from symbolic.integrals.integral import integrate
from symbolic.signs.queries import knows
from symbolic.sums.summation import evaluate_sum


def evaluate_average(body: Callable[[Context], Expr], laws: Laws, context: Context) -> Expr:
    with no_cases_on(*laws, reason="the sign of this changes under the average"):
        integrand = body(declared(laws, context))
    try:
        return context.record("average", Averaged(integrand, *laws), average(integrand, laws, context))
    except Divergent as error:
        # Unlike an integral, an average never equals oo.
        raise Divergent(error.reason, error.expr) from None


def normal_average(expr: Expr, symbol: Symbol, context: Context) -> Expr:
    return average(expr, {symbol: Law("normal")}, context)


def average(expr: Expr, laws: Laws, context: Context) -> Expr:
    """Linearity holds for absolutely integrable terms. If just one term is not, neither is the sum."""
    inner = declared(laws, context)
    with no_cases_on(*laws):
        expr = normal(expr, inner)
        terms = monomials(expr, *laws)
        diverging = [
            term for term in terms if not is_tame(term, laws, inner) and _diverges(term, laws, context)
        ]
        if len(diverging) == 1 and is_nonzero(terms[diverging[0]], context):
            raise Divergent("the average does not converge absolutely", Averaged(diverging[0], *laws))
        if len(diverging) > 1:
            return _as_a_whole(expr, laws, context)
        kept = (
            factor * _monomial_mean(term, laws, context)
            for term, factor in terms.items()
            if term not in diverging
        )
        return normal(sp.Add(*kept), context)


def _diverges(monomial: Expr, laws: Laws, context: Context) -> bool:
    """By Tonelli's theorem the rules may run on the absolute value, to find it finite or not."""
    inner = declared(laws, context)
    sizes = (
        factor
        if knows(factor, NONNEGATIVE, inner)
        else sp.Abs(factor.as_base_exp()[0], evaluate=False) ** factor.as_base_exp()[1]
        for factor in sp.Mul.make_args(monomial)
    )
    size = sp.Mul(*sizes)
    if any(isinstance(base, Inert) for base in size.as_powers_dict()):
        raise Stuck("the average is not known to converge absolutely", monomial)
    length = len(context.records)
    try:
        _monomial_mean(size, laws, context)
    except Divergent:
        return True
    except Undefined as error:
        raise Stuck("the average is not known to converge absolutely", monomial) from error
    finally:
        del context.records[length:]
    return False


def _as_a_whole(expr: Expr, laws: Laws, context: Context) -> Expr:
    used = {symbol: law for symbol, law in laws.items() if depends(expr, symbol)}
    (symbol, law), *others = used.items()
    if others or law.dimension is not None:
        raise Stuck("the terms of the average diverge one by one", expr)
    if law.kind == "uniform":
        return integrate(expr, symbol, sp.S.Zero, sp.S.One, context, absolutely=True)
    return integrate(
        expr * sp.exp(-(symbol**2) / 2), symbol, -sp.oo, sp.oo, context, absolutely=True
    ) / sp.sqrt(2 * sp.pi)


def _monomial_mean(monomial: Expr, laws: Laws, context: Context) -> Expr:
    """Of a product that is absolutely integrable or never negative: by Fubini, one variable at a time."""
    laws = {symbol: law for symbol, law in laws.items() if depends(monomial, symbol)}
    if not laws:
        return monomial
    inner = [
        base for base, n in monomial.as_powers_dict().items() if isinstance(base, NormalMean) and n in (1, 2)
    ]
    if (
        inner
        and all(law.kind == "normal" for law in laws.values())
        and is_tame(monomial, laws, declared(laws, context))
    ):
        body, own = inner[0].opened("g")
        return average(body * (monomial / inner[0]), {**laws, own: Law("normal")}, context)
    key = ("mean", monomial, *laws)
    if key not in context.memo:
        sums = [
            base for base, power in monomial.as_powers_dict().items() if _is_finite_sum(base, power, laws)
        ]
        context.memo[key] = (
            _over_sum(monomial, sums[0], laws, context) if sums else _in_some_order(monomial, laws, context)
        )
    return context.memo[key]


def _is_finite_sum(base: Expr, power: Expr, laws: Laws) -> bool:
    if not (isinstance(base, Summation) and depends(base, *laws) and sp.S(power).is_Integer and power > 0):
        return False
    return not any(end.is_infinite or depends(end, *laws) for end in base.args[2:])


def _over_sum(monomial: Expr, total: Expr, laws: Laws, context: Context) -> Expr:
    """The average of a finite sum is the sum of the averages, if these exist."""
    term, index, *ends = total.opened()

    def term_mean(value: Expr, inner: Context) -> Expr:
        try:
            return average(term.xreplace({index: value}) * (monomial / total), laws, inner)
        except Undefined:
            raise Stuck("a term of the sum has no average", term) from None

    return evaluate_sum(term_mean, "l", *ends, context)


def _in_some_order(monomial: Expr, laws: Laws, context: Context) -> Expr:
    normals = [symbol for symbol, law in laws.items() if law.kind == "normal"]
    vectors = [symbol for symbol, law in laws.items() if law.dimension is not None]
    if (
        normals
        and len(vectors) == 1
        and laws[vectors[0]].kind == "gaussian"
        and len(laws) == len(normals) + 1
    ):
        jointly = partial(with_normals, monomial, vectors[0], normals, context)
        if (value := attempted(jointly, context)) is not None:
            return value
    firsts = [[vector] for vector in vectors]
    firsts = firsts or [normals] * bool(normals) + [[each] for each in laws if each not in normals]
    for place, first in enumerate(firsts, start=1):
        rest = {symbol: law for symbol, law in laws.items() if symbol not in first}
        try:
            with context.attempt():
                return _stepwise(monomial, {symbol: laws[symbol] for symbol in first}, rest, context)
        except Stuck as stuck:
            if isinstance(stuck, Undefined) or place == len(firsts):
                raise
    raise AssertionError("some variable comes first")


def _stepwise(monomial: Expr, first: Laws, rest: Laws, context: Context) -> Expr:
    outside, inside = monomial.as_independent(*first, as_Add=False)
    among = declared(rest, context)
    with no_cases_on(*rest):
        try:
            mean = _one_mean(inside, first, among)
        except Divergent:
            if not is_nonzero(outside, among):
                raise Stuck("a factor of a divergent average may be 0", outside) from None
            raise
    return average(outside * mean, rest, context) if rest else outside * mean


def _one_mean(monomial: Expr, laws: Laws, context: Context) -> Expr:
    symbol, law = next(iter(laws.items()))
    if law.kind == "normal":
        return gaussian_mean(monomial, Covariance.standard(laws), context)
    if law.kind == "uniform":
        return integrate(monomial, symbol, sp.S.Zero, sp.S.One, context, absolutely=True)
    if law.kind == "sphere":
        return sphere_mean(monomial, symbol, law.dimension, context)
    return gaussian_vector_mean(monomial, symbol, law.dimension, context)
