"""What a declaration means: the values that a variable ranges over and, if it is random, its law."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from symbolic.language import rational
from symbolic.language.errors import InputError
from symbolic.language.substitution import free_variables
from symbolic.language.tree import (
    INFINITY,
    ONE,
    PI,
    REALS,
    ZERO,
    Add,
    Call,
    Domain,
    Functions,
    Gaussian,
    Interval,
    Multiply,
    Negative,
    Node,
    Normal,
    Power,
    Reciprocal,
    Relation,
    Sphere,
    Uniform,
    Variable,
    Vectors,
    difference,
    number,
)


@dataclass(frozen=True)
class Law:
    """shift + scale * (a variable of the standard law). One of a normal pair names its partner."""

    standard: Domain
    scale: Node | None = None
    shift: Node | None = None
    partner: str | None = None
    correlation: Node | None = None

    def value(self, standard: Node) -> Node:
        scaled = standard if self.scale is None else Multiply((self.scale, standard))
        return scaled if self.shift is None else Add((self.shift, scaled))


@dataclass(frozen=True)
class Meaning:
    """`excluded` is the value that `real != 0` leaves out."""

    domain: Domain
    law: Law | None = None
    excluded: Node | None = None


def correlated(first: Variable, independent: Variable, correlation: Node) -> Node:
    rest = _root(_residual_variance(correlation))
    return Add((Multiply((correlation, first)), Multiply((rest, independent))))


def _residual_variance(correlation: Node) -> Node:
    """Of one of a normal pair, given the other."""
    return difference(ONE, Power(correlation, number(2)))


def _root(value: Node) -> Node:
    return Call("sqrt", (value,))


def _is_plainly_positive(value: Node) -> bool:
    """By its form and its variables' own bounds."""
    match value:
        case Variable(domain=Interval(lower=lower, lower_open=is_open)) if lower is not None:
            return bool(rational.decide(Relation(lower, ">=" if is_open else ">", ZERO), {}))
        case _ if rational.decide(Relation(value, ">", ZERO), {}):
            return True
        case Call("sqrt", (inner,)) | Reciprocal(inner) | Power(inner, _):
            return _is_plainly_positive(inner)
        case Add(parts) | Multiply(parts):
            return all(map(_is_plainly_positive, parts))
    return value == PI


def _length(value: Node) -> Node:
    """The value, undefined where it is negative, since there is no law then."""
    return value if _is_plainly_positive(value) else Power(_root(value), number(2))


def support_conditions(variable: Variable, law: Law, partner: Variable | None) -> tuple[Relation, ...]:
    """What a free random variable obeys besides its domain, where its law may be degenerate."""

    def unless_spread(spread: Node, value: Node) -> tuple[Relation, ...]:
        allowed = Add((Call("step", (spread,)), Call("delta", (variable, value))))
        return Relation(spread, ">=", ZERO), Relation(allowed, ">", ZERO)

    if partner is not None and law.correlation is not None and partner.name < variable.name:
        spread = _residual_variance(law.correlation)
        if not _is_plainly_positive(spread):
            return unless_spread(spread, Multiply((law.correlation, partner)))
    match variable.domain, law:
        case Sphere(radius=size), _ if not _is_plainly_positive(size):
            return (Relation(size, ">", ZERO),)
        case _, Law(scale=Call("sqrt", (size,)), shift=mean) if not _is_plainly_positive(size):
            return (Relation(size, ">", ZERO),) if mean is None else unless_spread(size, mean)
    return ()


def _sphere(dimension: Node, radius: Node = ONE) -> Meaning:
    law = Law(Sphere(dimension, ONE), None if radius == ONE else _length(radius))
    return Meaning(Sphere(dimension, radius), law)


def _gaussian(dimension: Node, variance: Node = ONE) -> Meaning:
    law = Law(Gaussian(dimension), None if variance == ONE else _root(variance))
    return Meaning(Vectors(dimension), law)


def _normal(mean: Node, variance: Node) -> Meaning:
    return Meaning(REALS, Law(Normal(), _root(variance), mean))


def _uniform(a: Node, b: Node) -> Meaning:
    return Meaning(Interval(False, a, b), Law(Uniform(), _length(b if a == ZERO else difference(b, a)), a))


def _normal_pair(rho: Node) -> Meaning:
    return Meaning(REALS, Law(Normal(), correlation=rho))


_KINDS: dict[str, dict[str, Callable[..., Meaning]]] = {
    "integer": {"": lambda: Meaning(Interval(integer=True))},
    "real": {"": lambda: Meaning(REALS)},
    "function": {"": lambda: Meaning(Functions())},
    "vector": {"d": lambda d: Meaning(Vectors(d))},
    "normal": {"": lambda: Meaning(REALS, Law(Normal())), "mean, variance": _normal},
    "gaussian": {"d": _gaussian, "d, variance": _gaussian},
    "sphere": {"d": _sphere, "d, radius": _sphere},
    "uniform": {"a, b": _uniform},
    "normal_pair": {"rho": _normal_pair},
}


def meaning(kind: str, marks: str, arguments: Sequence[Node]) -> Meaning:
    if kind not in _KINDS:
        close = get_close_matches(kind.lower(), _KINDS, 1)
        remedy = f"Did you mean '{close[0]}'?" if close else f"The kinds are {', '.join(_KINDS)}."
        raise InputError(f"unknown kind of variable '{kind}'", remedy, place=0)
    if marks and kind in ("integer", "real"):
        return _bounded(kind == "integer", marks, arguments)
    for parameters, build in _KINDS[kind].items():
        if not marks and len(arguments) == len(parameters.split()):
            _check_parameters(dict(zip(parameters.split(", "), arguments, strict=False)))
            return build(*arguments)
    forms = " or ".join(f"{kind}({parameters})" if parameters else kind for parameters in _KINDS[kind])
    raise InputError(f"'{kind}' is not declared like this", f"Write {forms}.", place=0)


def _check_parameters(parameters: Mapping[str, Node]) -> None:
    """Refuses a number outside its range. Where a variable leaves it, an average is undefined."""

    def is_at_most(left: Node | None, right: Node | None) -> bool:
        return bool(left and right and rational.decide(Relation(left, "<=", right), {}))

    for name in ("variance", "radius"):
        if is_at_most(parameters.get(name), ZERO):
            raise InputError(f"the {name} is not positive", f"Give a {name} above 0.")
    if is_at_most(parameters.get("b"), parameters.get("a")):
        raise InputError("the interval has no length", "Give the lower bound first.")
    if "rho" in parameters and rational.decide(Relation(Call("abs", (parameters["rho"],)), ">", ONE), {}):
        raise InputError("the correlation lies outside [-1, 1]", "Give a correlation, not a covariance.")


def check_dimension(dimension: Node) -> None:
    value = rational.exact(dimension, {})
    whole = all(
        isinstance(each.domain, Interval) and each.domain.integer for each in free_variables(dimension)
    )
    if not whole or (value is not None and (value.denominator != 1 or value < 1)):
        raise InputError("a dimension must be a positive integer", 'Declare it like d = "integer >= 2".')


def _bounded(integer: bool, marks: str, bounds: Sequence[Node]) -> Meaning:
    if marks == "!=":
        return Meaning(Interval(integer), excluded=bounds[0])
    lower: Node | None = None if marks.startswith("<") else bounds[0]
    upper: Node | None = None if marks.startswith(">") else bounds[-1]
    if lower == INFINITY or upper == Negative(INFINITY):
        raise InputError("the domain is empty", "No number lies beyond oo.")
    lower = None if lower == Negative(INFINITY) else lower
    upper = None if upper == INFINITY else upper
    lower_open = lower is not None and (marks == ">" or marks.startswith("("))
    upper_open = upper is not None and (marks == "<" or marks.endswith(")"))
    return Meaning(Interval(integer, lower, upper, lower_open, upper_open))
