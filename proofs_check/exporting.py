"""A checked formula as a function of NumPy arrays."""

from collections.abc import Callable
from typing import Any

from numeric.sampled.function import dimension_variable, to_function
from symbolic.language.substitution import free_variables
from symbolic.language.tree import Name, Node, walk


def to_numpy(formula: Node, written: Node) -> Callable[..., Any]:
    """The arguments come in the order in which the user wrote them, whatever order the formula has.

    The dimension of a vector is read off its last axis, unless the user wrote it too.
    """
    names = list(dict.fromkeys(node.name for node in walk(written) if isinstance(node, Name)))
    free = free_variables(formula)
    dimensions = set(map(dimension_variable, free))
    named = sorted((each for each in free if each.name in names), key=lambda each: names.index(each.name))
    return to_function(formula, [*named, *(each for each in free if each not in {*named, *dimensions})])
