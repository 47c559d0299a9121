"""The derivative of a tree in the core language of `lowering`."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from symbolic.language.errors import InputError
from symbolic.language.tree import (
    ONE,
    PI,
    ZERO,
    Add,
    Call,
    Multiply,
    Negative,
    Node,
    Power,
    Variable,
    children,
    difference,
    number,
)

_TWO = number(2)
_MINUS_HALF = number(Fraction(-1, 2))

_SLOPES: dict[str, Callable[[Node], Node]] = {
    "exp": lambda g: Call("exp", (g,)),
    "log": lambda g: Power(g, number(-1)),
    "sin": lambda g: Call("cos", (g,)),
    "cos": lambda g: Negative(Call("sin", (g,))),
    "tanh": lambda g: difference(ONE, Power(Call("tanh", (g,)), _TWO)),
    "atan": lambda g: Power(Add((ONE, Power(g, _TWO))), number(-1)),
    "asin": lambda g: Power(difference(ONE, Power(g, _TWO)), _MINUS_HALF),
    "erf": lambda g: Multiply((_TWO, Power(PI, _MINUS_HALF), Call("exp", (Negative(Power(g, _TWO)),)))),
    "step": lambda g: ZERO,
    "floor": lambda g: ZERO,
}


def differentiate(tree: Node, variable: Variable) -> Node:
    """The derivative away from jumps and kinks. Whoever integrates it must rule out the jumps."""

    @cache
    def slope(node: Node) -> Node:
        if isinstance(node, Variable):
            return ONE if node == variable else ZERO
        if all(slope(child) == ZERO for child in children(node)):
            return ZERO
        match node:
            case Add(terms):
                return _total([slope(term) for term in terms])
            case Negative(operand):
                return Negative(slope(operand))
            case Multiply(factors):
                return _total(
                    [_product(*factors[:i], slope(each), *factors[i + 1 :]) for i, each in enumerate(factors)]
                )
            case Power(base, exponent):
                by_base = _product(slope(base), exponent, Power(base, difference(exponent, ONE)))
                return _total([by_base, _product(slope(exponent), Call("log", (base,)), node)])
            case Call(function, (argument,)) if function in _SLOPES:
                return _product(slope(argument), _SLOPES[function](argument))
        name = node.function if isinstance(node, Call) else type(node).__name__.lower()
        raise InputError(f"the derivative of {name} cannot be written in the claim language")

    return slope(tree)


def _product(*factors: Node) -> Node:
    return ZERO if ZERO in factors else Multiply(factors)


def _total(terms: list[Node]) -> Node:
    kept = tuple(term for term in terms if term != ZERO)
    return Add(kept) if kept else ZERO
