"""The functions that every lane implements. All take scalars to a scalar; the rest are in the prelude."""

from collections.abc import Callable
from dataclasses import dataclass

from symbolic.language.tree import ONE, ZERO, Call, Node, Predicate, Relation, number

Conditions = tuple[Node, ...]


@dataclass(frozen=True)
class Primitive:
    """`domain` maps the arguments to the conditions for being defined.

    `breaks` is the order of the first derivative that jumps: 0 for a step, 1 for a kink.
    """

    parameters: tuple[str, ...]
    domain: Callable[..., Conditions] = lambda *_: ()
    breaks: int | None = None


def _integer_from(value: Node, least: int) -> Conditions:
    return Predicate("integer", value), Relation(value, ">=", number(least))


def _unit_interval(u: Node) -> Conditions:
    return Relation(u, ">=", number(-1)), Relation(u, "<=", ONE)


PRIMITIVES: dict[str, Primitive] = {
    "sqrt": Primitive(("u",), lambda u: (Relation(u, ">=", ZERO),)),
    "exp": Primitive(("u",)),
    "log": Primitive(("u",), lambda u: (Relation(u, ">", ZERO),)),
    "abs": Primitive(("u",), breaks=1),
    "sign": Primitive(("u",), breaks=0),
    "min": Primitive(("a", "b"), breaks=1),
    "max": Primitive(("a", "b"), breaks=1),
    "floor": Primitive(("u",), breaks=0),
    "sin": Primitive(("u",)),
    "cos": Primitive(("u",)),
    "asin": Primitive(("u",), _unit_interval),
    "acos": Primitive(("u",), _unit_interval),
    "atan": Primitive(("u",)),
    "tanh": Primitive(("u",)),
    "erf": Primitive(("u",)),
    # Not 1 - erf: that would lose every digit of a Gaussian tail.
    "erfc": Primitive(("u",)),
    "relu": Primitive(("u",), breaks=1),
    "step": Primitive(("u",), breaks=0),
    "delta": Primitive(("i", "j")),
    "gamma": Primitive(("a",), lambda a: (Predicate("regular", a),)),
    "rgamma": Primitive(("a",)),
    "factorial2": Primitive(("n",), lambda n: _integer_from(n, -1)),
    "rf": Primitive(("a", "n"), lambda _, n: _integer_from(n, 0)),
    # Where k is no integer, gamma(a + 1) must be defined as well: a choice that no list of conditions states.
    "binomial": Primitive(("a", "k")),
    "hermite_prob": Primitive(("n", "t"), lambda n, _: _integer_from(n, 0)),
    "gegenbauer": Primitive(("n", "alpha", "t"), lambda n, *_: _integer_from(n, 0)),
    "zonal": Primitive(("k", "d", "t"), lambda k, d, _: (*_integer_from(k, 0), Relation(d, ">=", number(2)))),
    "harmonic_dim": Primitive(("d", "k"), lambda d, k: (*_integer_from(d, 2), *_integer_from(k, 0))),
}


def requirements(call: Call) -> Conditions:
    """The conditions under which a call of a primitive is defined, given that its arguments are."""
    return PRIMITIVES[call.function].domain(*call.arguments)
