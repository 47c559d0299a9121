"""Inequalities by cases: of a symbol's few values, its remainders, and the pieces of a function."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from symbolic.algebra.integers import residue_split
from symbolic.core.heads import Delta, Floor, Inert, Relu, Step, outer_atoms
from symbolic.core.stops import NONNEGATIVE, NONPOSITIVE, Condition, ResidueSplit, SignSplit, Split
from symbolic.signs.goals import Goal, Plan, substituted
from symbolic.signs.oracle import cases_of
from symbolic.signs.polynomials import powers_of
from symbolic.signs.queries import bounds, knows, oracle_of, signs

MAX_VALUES = 12
MAX_MODULUS = 6


def by_equality(goal: Goal) -> Iterator[Plan]:
    """A symbol whose bounds meet has their value."""
    for symbol in goal.symbols:
        lowers, uppers = bounds(symbol, goal.context)
        for end in {lower for lower, _ in lowers} & {upper for upper, _ in uppers}:
            if end.is_integer or not symbol.is_integer:
                yield Plan(f"the value of {symbol.name}", (goal.at(symbol, end),), cost=0)
                return


def by_values(goal: Goal) -> Iterator[Plan]:
    """Each value of an integer of small range; or its least value, and the others."""
    for symbol in goal.symbols:
        lower, upper = oracle_of(goal.context).extent(symbol)
        if not (symbol.is_integer and lower.is_Integer):
            continue
        if upper - lower < MAX_VALUES:
            values = map(sp.Integer, range(lower, sp.floor(upper) + 1))
            yield Plan(f"each value of {symbol.name}", tuple(goal.at(symbol, value) for value in values))
        elif len(goal.symbols) > 1 or goal.expr.has(Inert):
            others = goal.given(Condition(symbol - lower - 1, NONNEGATIVE))
            yield Plan(f"the least {symbol.name}, and the others", (goal.at(symbol, lower), others), cost=3)


def cases(goal: Goal, split: Split) -> Iterator[Plan]:
    """The cases that a rule has asked for."""
    if not split.expr.free_symbols <= set(goal.context.roles):
        return
    if isinstance(split, SignSplit):
        found = signs(split.expr, goal.context)
        parts = [each for each in (found & split.condition.signs, found - split.condition.signs) if each]
        if len(parts) > 1:
            yield Plan("cases of a sign", tuple(goal.given(Condition(split.expr, each)) for each in parts))
    elif isinstance(split, ResidueSplit) and split.modulus <= MAX_MODULUS:
        values = (split.modulus * split.expr + rest for rest in range(split.modulus))
        yield Plan("cases of a remainder", tuple(goal.at(split.expr, value) for value in values), cost=0)


def by_remainders(goal: Goal) -> Iterator[Plan]:
    for part in outer_atoms(goal.expr, Floor, sp.Pow):
        ratio = part.args[0] if isinstance(part, Floor) else part.exp / 2 if part.base == -1 else None
        if ratio is not None and (split := residue_split(ratio)):
            yield from cases(goal, split)
            return


def by_pieces(goal: Goal) -> Iterator[Plan]:
    """Each piece of an abs, relu, step or delta under its condition; a - |u| is the lesser of a - u and a + u."""
    pieces = outer_atoms(goal.expr, sp.Abs, Relu, Step, Delta)
    for piece in reversed(pieces):
        rest, *weights = powers_of(goal.expr, piece)
        if isinstance(piece, sp.Abs | Relu) and len(weights) == 1 and knows(weights[0], NONPOSITIVE, goal.context):
            both = tuple(goal.about(rest + weights[0] * value) for _, value in cases_of(piece))
            yield Plan("both pieces of a function", both, cost=0)
            break
    if pieces:
        branches = (
            goal.about(substituted(goal.expr, {pieces[0]: value})).given(Condition(when.expr, frozenset({sign})))
            for when, value in cases_of(pieces[0])
            for sign in sorted(when.signs & signs(when.expr, goal.context))
        )
        yield Plan("the pieces of a function", tuple(branches), cost=0)
