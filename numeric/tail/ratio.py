"""The ratio of successive terms of a series, read from the tree of its term."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from symbolic.language.rational import exact
from symbolic.language.substitution import free_variables
from symbolic.language.tree import (
    ONE,
    Add,
    Call,
    Multiply,
    Negative,
    Node,
    Power,
    Reciprocal,
    Variable,
    difference,
    number,
)


class NotHypergeometric(ValueError):
    """The term is no product of powers, linear factors, gammas and binomials."""


@dataclass(frozen=True)
class TermRatio:
    """term(n + 1) / term(n) = argument * Π (n + a) / Π (n + b), for a in `above` and b in `below`."""

    argument: Node
    above: tuple[Fraction, ...]
    below: tuple[Fraction, ...]


def term_ratio(term: Node, index: Variable) -> TermRatio:
    reader = _Reader(index)
    reader.factor(term, 1)
    argument = Multiply((number(reader.scale), *reader.bases))
    return TermRatio(
        argument, tuple(sorted((+reader.shifts).elements())), tuple(sorted((-reader.shifts).elements()))
    )


class _Reader:
    def __init__(self, index: Variable) -> None:
        self._index = index
        self.scale = Fraction(1)
        self.bases: list[Node] = []
        self.shifts: Counter[Fraction] = Counter()

    def factor(self, tree: Node, power: int) -> None:
        """Takes in tree^power."""
        match tree:
            case _ if self._index not in free_variables(tree):
                pass
            case Multiply(factors):
                for each in factors:
                    self.factor(each, power)
            case Negative(operand):
                self.factor(operand, power)
            case Reciprocal(operand):
                self.factor(operand, -power)
            case Power(base, exponent) if self._index not in free_variables(base):
                self.bases.append(Power(base, number(power * self._linear(exponent)[0])))
            case Power(base, exponent) if (times := exact(exponent, {})) is not None and times % 1 == 0:
                self.factor(base, power * int(times))
            case Call("gamma", (argument,)):
                self._gamma(argument, power)
            case Call("binomial", (top, bottom)):
                for argument, sign in ((top, 1), (bottom, -1), (difference(top, bottom), -1)):
                    self._gamma(Add((argument, ONE)), sign * power)
            case _:
                slope, offset = self._linear(tree)
                if slope:
                    self.shifts[offset / slope + 1] += power
                    self.shifts[offset / slope] -= power

    def _gamma(self, argument: Node, power: int) -> None:
        """Γ(m (n + 1) + c) / Γ(m n + c) is m^m times the product of n + (c + j) / m over j < m."""
        slope, offset = self._linear(argument)
        if slope < 0 or slope.denominator != 1:
            raise NotHypergeometric("the argument of a gamma function must grow in whole steps")
        for j in range(int(slope)):
            self.scale *= slope**power
            self.shifts[(offset + j) / slope] += power

    def _linear(self, tree: Node) -> tuple[Fraction, Fraction]:
        """The slope and the offset of a tree that is linear in the index, with rational coefficients."""
        match tree:
            case _ if tree == self._index:
                return Fraction(1), Fraction(0)
            case _ if (value := exact(tree, {})) is not None:
                return Fraction(0), value
            case Negative(operand):
                return self._linear(Multiply((number(-1), operand)))
            case Add(terms):
                slopes, offsets = zip(*map(self._linear, terms), strict=True)
                return sum(slopes, Fraction(0)), sum(offsets, Fraction(0))
            case Multiply(factors):
                slope, offset = Fraction(0), Fraction(1)
                for a, b in map(self._linear, factors):
                    if slope and a:
                        break
                    slope, offset = slope * b + a * offset, offset * b
                else:
                    return slope, offset
        raise NotHypergeometric("a factor is not linear in the index")
