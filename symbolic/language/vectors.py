"""Vector expressions, which resolve to scalars by the linearity of the inner product."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from symbolic.language.substitution import free_variables, substitute
from symbolic.language.tree import ZERO, Basis, Dot, Node, Variable, Vectors, map_children

_SLOT = Variable("·", Vectors(ZERO))


@dataclass(frozen=True)
class Vector:
    """A vector v, held as the scalar dot(v, slot): sums, multiples and binders then act on `form`."""

    dimension: Node
    form: Node

    @staticmethod
    def of(atom: Node, dimension: Node) -> "Vector":
        """A vector variable or a basis vector."""
        return Vector(dimension, Dot(atom, _SLOT))

    @property
    def variable(self) -> Variable | None:
        match self.form:
            case Dot(Variable() as variable, _):
                return variable
        return None

    def component(self, index: Node) -> Node:
        return substitute(self.form, {_SLOT: Basis(index, self.dimension)})

    def dot(self, other: "Vector") -> Node:
        def fill(tree: Node) -> Node:
            if _SLOT not in free_variables(tree):
                return tree
            if isinstance(tree, Dot) and tree.right == _SLOT:
                return substitute(self.form, {_SLOT: tree.left})
            return map_children(tree, fill)

        return fill(other.form)


def lifted(value: Node | Vector, change: Callable[[Node], Node]) -> Node | Vector:
    """Applies a linear operation to a scalar or a vector alike."""
    return replace(value, form=change(value.form)) if isinstance(value, Vector) else change(value)


def scalar_form(value: Node | Vector) -> Node:
    return value.form if isinstance(value, Vector) else value


def substitute_vector(tree: Node, variable: Variable, value: Vector) -> Node:
    """Puts a vector expression for a variable. No binder of the tree may bind a variable of the value."""
    if variable not in free_variables(tree):
        return tree
    inside = map_children(tree, lambda child: substitute_vector(child, variable, value))
    if isinstance(inside, Dot) and variable in (inside.left, inside.right):
        sides = (inside.left, inside.right)
        left, right = (value if side == variable else Vector.of(side, value.dimension) for side in sides)
        return left.dot(right)
    return inside
