"""The eigenvalues as trees in the dimension, for the degrees that have a closed form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from numeric.spectrum.closed import DEGREE, DIM, RADIUS, Formulas, closed_form, closed_mean_square, vanishing
from numeric.spectrum.expansion import differentiated
from numeric.spectrum.kernels import SUMMANDS, Inputs, Kernel, input_factor, neighbours
from numeric.spectrum.normal_form import V
from numeric.spectrum.parts import Part, Parts, parts_of
from symbolic.language.substitution import substitute
from symbolic.language.tree import (
    ONE,
    REALS,
    ZERO,
    Add,
    Integral,
    Multiply,
    Node,
    Power,
    Variable,
    difference,
    number,
)

_TWO = number(2)
_ROOT = Power(DIM, number(Fraction(1, 2)))
_T = Variable("t", REALS, serial=1)


@dataclass(frozen=True)
class Trees:
    values: Mapping[int, Node]
    trace: Node | None


def least_dim(activation: Node) -> int:
    """From this dimension on, every rational kink is in range, so that one formula serves them all."""
    return max(2, *(int(part.segments[-1].start ** 2) + 1 for part in parts_of(activation)))


@dataclass(frozen=True)
class Writer:
    """`integrate` proposes closed forms where `formulas` has none, and returns None if it finds none."""

    degrees: list[int]
    formulas: Formulas
    integrate: Callable[[Node], Node | None]

    def of_activation(self, activation: Node, kernel: Kernel, inputs: Inputs) -> Trees:
        parts = parts_of(activation)
        found = [
            self._rf(parts) if each == "rf" else self._nt(differentiated(parts, least_dim(activation)))
            for each in SUMMANDS[kernel]
        ]
        factors = [input_factor(parts, each, inputs, DIM, self.formulas) for each in SUMMANDS[kernel]]

        def total(terms: list[Node | None]) -> Node | None:
            known = [term for term in terms if term is not None]
            return Add(tuple(map(Multiply, zip(factors, known, strict=True)))) if known == terms else None

        values = {k: total([each.values.get(k) for each in found]) for k in self.degrees}
        return Trees({k: tree for k, tree in values.items() if tree}, total([each.trace for each in found]))

    def of_profile(self, profile: Node) -> Trees:
        even, odd = (part.within(1) for part in parts_of(profile))
        return Trees(self._coefficients((even, odd), self.degrees, ONE), None)

    def _rf(self, parts: Parts, degrees: list[int] | None = None) -> Trees:
        coefficients = self._coefficients(parts, degrees or self.degrees, _ROOT)
        even, odd = (closed_mean_square(part, self.formulas) for part in parts)
        trace = substitute(Add((even, odd)), {RADIUS: _ROOT}) if even and odd else None
        return Trees({k: Power(tree, _TWO) for k, tree in coefficients.items()}, trace)

    def _nt(self, slopes: Parts) -> Trees:
        found = self._rf(slopes, sorted({each for k in self.degrees for each in neighbours(k)}))

        def value(k: int) -> Node:
            below = self.formulas.weight_below(number(k), DIM)
            shares = (below, difference(ONE, below)) if k else (ONE,)
            return Add(
                tuple(map(Multiply, zip(shares, (found.values[j] for j in neighbours(k)), strict=True)))
            )

        return Trees(
            {k: value(k) for k in self.degrees if found.values.keys() >= {*neighbours(k)}}, found.trace
        )

    def _coefficients(self, parts: Parts, degrees: list[int], radius: Node) -> dict[int, Node]:
        return {
            k: tree
            for part in parts
            for k, tree in self._of_part(part, [k for k in degrees if k % 2 == part.parity], radius).items()
        }

    def _of_part(self, part: Part, degrees: list[int], radius: Node) -> dict[int, Node]:
        if form := closed_form(part, self.formulas):
            at = {k: {DEGREE: number(k), RADIUS: radius} for k in degrees if k >= form.first}
            zeros = dict.fromkeys(vanishing(part, degrees), ZERO)
            return {k: substitute(form.tree, at[k]) for k in at} | zeros
        found: dict[int, Node] = {}
        for k in degrees if len(part.segments) == 1 else ():
            function = substitute(part.segments[0].tree, {V: Multiply((radius, _T))})
            integrand = Multiply((_TWO, function, self.formulas.zonal_weight(number(k), DIM, _T)))
            if (tree := self.integrate(Integral(integrand, _T, ZERO, ONE))) is None:
                break  # a higher degree is no easier
            found[k] = tree
        return found
