"""From the written form to the resolved one: looks names up, expands definitions and checks types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import count

from symbolic.language import limits, rational
from symbolic.language.definitions import Definition, Definitions
from symbolic.language.environment import PRELUDE_DEFINITIONS, Callee, Environment, Value, find, suggestion
from symbolic.language.errors import InputError
from symbolic.language.laws import Law, meaning
from symbolic.language.parser import parse_declaration, parse_expression
from symbolic.language.prelude import FORMS, SYNONYMS
from symbolic.language.primitives import PRIMITIVES
from symbolic.language.substitution import free_variables
from symbolic.language.text import to_text
from symbolic.language.tree import (
    INFINITY,
    ONE,
    PI,
    REALS,
    Add,
    Apply,
    Branch,
    Call,
    Cases,
    Chain,
    Constant,
    Derivative,
    Domain,
    Factorial,
    Functions,
    Index,
    Interval,
    Multiply,
    Name,
    Negative,
    Node,
    Number,
    Power,
    Predicate,
    Reciprocal,
    Relation,
    Sphere,
    Variable,
    Vectors,
    number,
    walk,
)
from symbolic.language.vectors import Vector
from symbolic.language.written import to_written

Form = Callable[["Resolver", Call, Environment], Node | Vector]


def complaint(problem: str, remedy: str, near: Node) -> InputError:
    places = (part.place for part in walk(near) if isinstance(part, Name | Call))
    return InputError(problem, remedy, place=next(places, None))


def lifted(value: Node | Vector, change: Callable[[Node], Node]) -> Node | Vector:
    """Applies a linear operation to a scalar or a vector alike."""
    return replace(value, form=change(value.form)) if isinstance(value, Vector) else change(value)


def scalar_form(value: Node | Vector) -> Node:
    return value.form if isinstance(value, Vector) else value


def value_of(variable: Variable, definitions: Definitions) -> Value:
    if isinstance(variable.domain, Vectors | Sphere):
        return Vector.of(variable, variable.domain.dimension)
    return Callee(variable, definitions) if isinstance(variable.domain, Functions) else variable


class Resolver:
    """Resolves the parts of one claim. `declarations` maps a name to its text and its pair's other name."""

    def __init__(
        self,
        declarations: Mapping[str, tuple[str, str | None]],
        definitions: Definitions,
        forms: Mapping[str, Form],
    ) -> None:
        self.declarations = declarations
        self.top = Environment(definitions)
        self.laws: dict[Variable, Law] = {}
        self.exclusions: dict[Variable, Relation] = {}
        self._forms = forms
        self._declared: dict[str, Variable | None] = {}
        self._serials = count(1)
        self._steps = count()
        self._depth = 0
        arbitrary = {name for name, (text, _) in declarations.items() if text.strip() == "function"}
        self.callable = definitions.callable | arbitrary

    def bound(self, name: str, domain: Domain) -> Variable:
        return Variable(name, domain, next(self._serials))

    # ---- Types

    def value(self, tree: Node, environment: Environment) -> Value:
        if self._depth >= limits.MAX_DEPTH:
            raise limits.too_deep()
        if next(self._steps) > limits.MAX_NODES:
            raise limits.too_large()
        self._depth += 1
        try:
            result = self._value(tree, environment)
        finally:
            self._depth -= 1
        if not isinstance(result, Callee):
            limits.check_size(scalar_form(result))
        return result

    def quantity(self, tree: Node, environment: Environment) -> Node | Vector:
        value = self.value(tree, environment)
        if isinstance(value, Callee):
            name = to_text(tree)
            raise complaint(
                f"'{name}' is a function", f"Call it, as in {name}(u), or declare the variable.", tree
            )
        return value

    def scalar(self, tree: Node, environment: Environment) -> Node:
        value = self.quantity(tree, environment)
        if isinstance(value, Vector):
            remedy = "Use dot(x, y), norm(x) or x[i] to get a number."
            raise complaint(f"'{to_text(tree)}' is a vector, where a number is needed", remedy, tree)
        return value

    def vector(self, tree: Node, environment: Environment) -> Vector:
        value = self.quantity(tree, environment)
        if not isinstance(value, Vector):
            remedy = "Vectors are declared as vector(d), gaussian(d) or sphere(d)."
            raise complaint(f"'{to_text(tree)}' is a number, where a vector is needed", remedy, tree)
        return value

    def extended(self, tree: Node, environment: Environment) -> Node:
        """A scalar, oo or -oo."""
        return infinite(tree) or self.scalar(tree, environment)

    def alike(self, values: Sequence[Node | Vector], tree: Node, join: Callable[..., Node]) -> Node | Vector:
        """Joins scalars, or vectors of one dimension."""
        dimensions = dict.fromkeys(each.dimension if isinstance(each, Vector) else None for each in values)
        if len(dimensions) > 1:
            kinds = (
                f"a vector of R^{to_text(to_written(each))}" if each else "a number" for each in dimensions
            )
            raise complaint(
                f"'{to_text(tree)}' mixes {' and '.join(kinds)}", "Its parts must be of one kind.", tree
            )
        return lifted(values[0], lambda _: join(*map(scalar_form, values)))

    def conditions(self, tree: Node, environment: Environment) -> tuple[Node, ...]:
        match tree:
            case Chain(sides, operators):
                values = [self.scalar(side, environment) for side in sides]
                return tuple(map(Relation, values, operators, values[1:]))
            case Call("even" | "odd" as parity, (operand,), 0):
                return (Predicate(parity, self.scalar(operand, environment)),)
        raise complaint(f"'{to_text(tree)}' is no condition", "Write a relation, even(k) or odd(k).", tree)

    # ---- Nodes

    def _value(self, tree: Node, environment: Environment) -> Value:
        match tree:
            case Number():
                return tree
            case Name():
                return self._name(tree, environment)
            case Add(terms):
                return self.alike(
                    [self.quantity(term, environment) for term in terms], tree, lambda *all: Add(all)
                )
            case Negative(operand):
                return lifted(self.quantity(operand, environment), Negative)
            case Multiply():
                return self._product(tree, environment)
            case Reciprocal(operand):
                return Reciprocal(self.scalar(operand, environment))
            case Power(base, exponent):
                return _power(self.scalar(base, environment), self.scalar(exponent, environment), tree)
            case Index(vector, index):
                return self.vector(vector, environment).component(self.scalar(index, environment))
            case Factorial(operand, double):
                value = self.scalar(operand, environment)
                return Call("factorial2", (value,)) if double else Call("gamma", (Add((value, ONE)),))
            case Cases(branches):
                return self._cases(branches, tree, environment)
            case Call():
                return self._call(tree, environment)
        remedy = "Conditions belong in P(...), in cases(condition: value, else: value) or in 'where'."
        raise complaint(f"'{to_text(tree)}' is a condition, where a value is needed", remedy, tree)

    def _product(self, tree: Multiply, environment: Environment) -> Node | Vector:
        factors = [self.quantity(factor, environment) for factor in tree.factors]
        vectors = [factor for factor in factors if isinstance(factor, Vector)]
        if len(vectors) > 1:
            raise complaint("two vectors are multiplied", "Write dot(x, y) for their inner product.", tree)
        form = Multiply(tuple(map(scalar_form, factors)))
        return Vector(vectors[0].dimension, form) if vectors else form

    def _cases(self, branches: tuple[Branch, ...], tree: Node, environment: Environment) -> Node | Vector:
        if not all(branch.conditions for branch in branches[:-1]):
            raise complaint("'else' is not the last case", "Move it to the end.", tree)
        guards = [
            sum((self.conditions(each, environment) for each in branch.conditions), ()) for branch in branches
        ]
        values = [self.quantity(branch.value, environment) for branch in branches]
        return self.alike(values, tree, lambda *forms: Cases(tuple(map(Branch, guards, forms))))

    # ---- Names

    def lookup(self, name: str, environment: Environment) -> Value | None:
        """A parameter, a binder's variable or a declared variable."""
        if name not in self.declarations or name in environment.local:
            if local := find(name, environment.local):
                return environment.local[local]
        if declared := find(name, self.declarations):
            return value_of(self.declared(declared), environment.definitions)
        return None

    def _name(self, tree: Name, environment: Environment) -> Value:
        name, definitions = tree.name, environment.definitions
        if name == "oo":
            raise complaint("oo is no number", "It can be a bound, or a whole side of a relation.", tree)
        value = PI if name == "pi" else self.lookup(name, environment)
        if value is None and (constant := find(name, definitions.constants)):
            value = self._expand(definitions.constants[constant], definitions, [])
        if value is None and name == "e":
            value = Constant("e")
        if value is None and (function := find(name, definitions.callable)):
            value = Callee(function, definitions)
        if value is None:
            known = [*environment.local, *self.declarations, *definitions.constants, *definitions.callable]
            remedy = f'Declare it under [variables] or with -v "{name}: real", or define it.'
            raise complaint(f"unknown name '{name}'", suggestion(name, known) + remedy, tree)
        if isinstance(value, Callee):
            return replace(value, primes=value.primes + tree.primes)
        if tree.primes:
            raise complaint(f"'{name}' is no function, so it takes no prime", "Write diff(f, t).", tree)
        return value

    def declared(self, name: str) -> Variable:
        if name not in self._declared:
            self._declared[name] = None
            text, partner = self.declarations[name]
            try:
                self._declared[name] = self._declare(name, text, partner)
            except InputError as error:
                raise error.in_text(text).within(f"variable {name}") from None
        if (variable := self._declared[name]) is None:
            raise InputError(
                f"declarations form a cycle through '{name}'", "State one of the bounds in 'where'."
            )
        return variable

    def _declare(self, name: str, text: str, partner: str | None) -> Variable:
        declaration = parse_declaration(text, self.callable)
        read = self.extended if declaration.marks else self.scalar
        arguments = [read(argument, self.top) for argument in declaration.arguments]
        meant = meaning(declaration.kind, declaration.marks, arguments)
        if any(each in self.laws for each in free_variables(*arguments)):
            raise InputError("a declaration uses a random variable", "Random variables are independent.")
        if (declaration.kind == "normal_pair") != (partner is not None):
            raise InputError(
                "only normal_pair declares two names, and it needs both", '"u, v" = "normal_pair(rho)"'
            )
        if isinstance(meant.domain, Vectors | Sphere):
            _check_dimension(meant.domain.dimension)
        variable = Variable(name, meant.domain)
        if meant.law:
            self.laws[variable] = replace(meant.law, partner=partner)
        if meant.excluded:
            self.exclusions[variable] = Relation(variable, "!=", meant.excluded)
        return variable

    # ---- Calls

    def _call(self, tree: Call, environment: Environment) -> Node | Vector:
        name, definitions = tree.function, environment.definitions
        callee = (
            self.lookup(name, environment) if name in environment.local or name in self.declarations else None
        )
        if not isinstance(callee, Callee):
            if name in FORMS and name not in definitions.functions:
                _check_form(tree)
                return self._forms[name](self, tree, environment)
            callee = Callee(name, definitions)
        arguments = [self.value(argument, environment) for argument in tree.arguments]
        return self.apply(replace(callee, primes=callee.primes + tree.primes), arguments, tree)

    def apply(self, callee: Callee, arguments: Sequence[Value], tree: Node) -> Node | Vector:
        target = callee.target
        if isinstance(target, Variable):
            return Apply(target, callee.primes, *_scalars(target.name, ("u",), arguments, tree))
        if callee.primes:
            (point,) = _scalars(target + "'", ("u",), arguments, tree)
            variable = self.bound("u", REALS)
            body = self.apply(replace(callee, primes=0), [variable], tree)
            return lifted(body, lambda form: Derivative(form, variable, number(callee.primes), point))
        for definitions in (callee.definitions, PRELUDE_DEFINITIONS):
            if definition := definitions.functions.get(target):
                _check_count(target, definition.parameters, arguments, tree)
                try:
                    return self._expand(definition, definitions, arguments)
                except InputError as error:
                    if definitions is PRELUDE_DEFINITIONS:
                        raise complaint(
                            f"in {definition.head}: {error.problem}", error.remedy, tree
                        ) from None
                    raise
        name = SYNONYMS.get(target, target)
        if name not in PRIMITIVES:
            raise complaint(f"'{name}' cannot be used as a function here", "Wrap it in a definition.", tree)
        if name in ("min", "max") and len(arguments) > 2:
            return reduce(
                lambda a, b: Call(name, (a, b)), _scalars(name, "u" * len(arguments), arguments, tree)
            )
        return Call(name, _scalars(name, PRIMITIVES[name].parameters, arguments, tree))

    def _expand(
        self, definition: Definition, definitions: Definitions, arguments: Sequence[Value]
    ) -> Node | Vector:
        local = dict(zip(definition.parameters, arguments, strict=True))
        passed = {name for name, value in local.items() if isinstance(value, Callee)}
        visible = definitions.callable if definitions is PRELUDE_DEFINITIONS else self.callable
        hidden = set(local) - definitions.callable
        try:
            body = parse_expression(definition.text, visible - hidden | passed)
            return self.quantity(body, Environment(definitions, local, frozenset(local)))
        except InputError as error:
            if error.text is not None:
                raise
            raise error.in_text(definition.text).within(f"definition {definition.head}") from None


def infinite(tree: Node) -> Node | None:
    """The resolved form of a written oo or -oo."""
    name = tree.operand if isinstance(tree, Negative) else tree
    if name not in (Name("oo"), Name("inf")):
        return None
    return INFINITY if name is tree else Negative(INFINITY)


def _power(base: Node, exponent: Node, tree: Node) -> Node:
    values = rational.exact(base, {}), rational.exact(exponent, {})
    if values[0] is not None and values[1] is not None:
        try:
            limits.check_power(values[0], values[1])
        except InputError as error:
            raise complaint(error.problem, error.remedy, tree) from None
    return Power(base, exponent)


def _check_dimension(dimension: Node) -> None:
    value = rational.exact(dimension, {})
    whole = all(
        isinstance(each.domain, Interval) and each.domain.integer for each in free_variables(dimension)
    )
    if not whole or (value is not None and (value.denominator != 1 or value < 1)):
        raise InputError("a dimension must be a positive integer", 'Declare it like d = "integer >= 2".')


def _check_count(name: str, parameters: Sequence[str], arguments: Sequence[object], tree: Node) -> None:
    if len(arguments) != len(parameters):
        wanted = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
        remedy = f"Write {name}({', '.join(parameters)})."
        raise complaint(f"'{name}' takes {wanted}, not {len(arguments)}", remedy, tree)


def _scalars(
    name: str, parameters: Sequence[str], arguments: Sequence[Value], tree: Node
) -> tuple[Node, ...]:
    _check_count(name, parameters, arguments, tree)
    scalars = tuple(argument for argument in arguments if isinstance(argument, Node))
    if len(scalars) < len(arguments):
        remedy = "Of a vector, pass dot(x, y), norm(x) or x[i]; of a function, its value f(u)."
        raise complaint(f"'{name}' takes numbers, not vectors or functions", remedy, tree)
    return scalars


def _check_form(tree: Call) -> None:
    parameters = FORMS[tree.function].split(", ")
    least = sum(each[0] not in "[." for each in parameters)
    most = len(tree.arguments) if parameters[-1] == "..." else len(parameters)
    if tree.primes or not least <= len(tree.arguments) <= most:
        remedy = f"Write {tree.function}({FORMS[tree.function]})."
        raise complaint(f"'{tree.function}' does not take these arguments", remedy, tree)
