"""Proofs of inequalities: a bounded search over rules that reduce a goal to simpler ones."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from itertools import tee

import sympy as sp

from symbolic.algebra.normal_form import normal
from symbolic.core.context import Context, Record
from symbolic.core.heads import Cosine, Expr, Length, outer_atoms
from symbolic.core.stops import NONNEGATIVE, POSITIVE, ZERO, Condition, Split, Stuck
from symbolic.signs import binders, boxes, cases, envelopes, factors, induction, monotone, univariate
from symbolic.signs.goals import Goal, Plan, region
from symbolic.signs.lines import lines
from symbolic.signs.queries import knows

DEPTHS = (1, 2, 3, 5, 8)
MAX_GOALS = 150
MAX_NESTING = 40

Proof = list[Record]


def prove_sign(condition: Condition, context: Context) -> None:
    """Shows that the expression has one of the signs wherever it is defined in the context, or raises Stuck."""
    expr, wanted = condition.expr, condition.signs
    if knows(expr, wanted, context) or (ZERO <= wanted and normal(expr, context) == 0):
        return
    stated = _stated(expr, context)
    for side in sorted(wanted - ZERO):
        goal = stated.about(side * stated.expr, strict=0 not in wanted)
        search = _Search()
        for depth in DEPTHS:
            if (proof := search.prove(goal, depth)) is not None:
                context.records.extend(dict.fromkeys(proof))
                return
    raise Stuck("no rule gives the sign of this", expr)


def _stated(expr: Expr, context: Context) -> Goal:
    """In scalar symbols alone, with the facts that bear on them."""
    expr = expr.xreplace(context.values)
    facts = [Condition(fact.expr.xreplace(context.values), fact.signs) for fact in context.facts]
    names = {}
    for atom in outer_atoms(sp.Tuple(expr, *(fact.expr for fact in facts)), Length, Cosine):
        names[atom] = name = sp.Dummy("length" if isinstance(atom, Length) else "cosine", real=True)
        gaps = [(name, POSITIVE)] if isinstance(atom, Length) else [(1 + name, NONNEGATIVE), (1 - name, NONNEGATIVE)]
        facts = [*(Condition(*gap) for gap in gaps), *facts]
    expr, facts = expr.xreplace(names), [replace(fact, expr=fact.expr.xreplace(names)) for fact in facts]
    used = set(expr.free_symbols)
    for _ in facts:
        used.update(*(fact.expr.free_symbols for fact in facts if fact.expr.free_symbols & used))
    symbols = [each for each in dict.fromkeys([*context.roles, *names.values(), *sp.ordered(used)]) if each in used]
    root = Context()
    root.memo["regions"] = {}
    return Goal(expr, False, region(root, symbols, (fact for fact in facts if fact.expr.free_symbols & used)))


class _Search:
    """Depth first. A goal's plans are made once, when they are first needed."""

    def __init__(self) -> None:
        self._goals: dict[Goal, Goal] = {}
        self._plans: dict[Goal, Iterator[tuple[Plan, Proof]]] = {}
        self._proofs: dict[Goal, Proof] = {}
        self._failed: dict[Goal, int] = {}
        self._open: set[Goal] = set()

    def prove(self, goal: Goal, depth: int) -> Proof | None:
        goal = self._goals.setdefault(goal, goal)
        if goal in self._proofs:
            return self._proofs[goal]
        if self._failed.get(goal, -1) >= depth or goal in self._open or len(self._open) > MAX_NESTING:
            return None
        if not goal.plausible:
            return None
        if goal.evident:
            return []
        if goal not in self._plans:
            if len(self._plans) >= MAX_GOALS:
                return None
            self._plans[goal] = tee(_plans(goal), 1)[0]
        self._open.add(goal)
        for plan, cited in copy(self._plans[goal]):
            if plan.cost > 0 == depth:
                break
            if plan.cost <= depth and (proof := self._follow(plan, depth - plan.cost)) is not None:
                self._proofs[goal] = [Record(plan.rule, theorem=plan.theorem), *cited, *proof]
                break
        self._open.remove(goal)
        self._failed[goal] = depth
        return self._proofs.get(goal)

    def _follow(self, plan: Plan, depth: int) -> Proof | None:
        if not all(self._goals.setdefault(goal, goal).plausible for goal in plan.goals):
            return None
        steps: Proof = []
        for goal in plan.goals:
            if (proof := self.prove(goal, depth)) is None:
                return None
            steps += proof
        return steps


def _plans(goal: Goal) -> Iterator[tuple[Plan, Proof]]:
    """Each with the theorems that were used in making it."""
    records = goal.context.records
    try:
        goal = factors.tidied(goal)
    except (Stuck, Split):
        return
    if goal.evident:
        yield Plan("the signs of the factors of the normal form", cost=0), []
        return
    splits: list[Split] = []
    for rule in _rules(goal):
        cited: Proof = []
        try:
            while True:
                length = len(records)
                if (plan := next(rule, None)) is None:
                    break
                cited += [Record(each.rule, theorem=each.theorem) for each in records[length:] if each.theorem]
                yield plan, cited
        except Split as split:
            splits.append(split)
        except Stuck:
            continue
    for split in splits[:2]:
        yield from ((plan, []) for plan in cases.cases(goal, split))


def _rules(goal: Goal) -> Iterator[Iterator[Plan]]:
    """The cheap and the decisive come first."""
    yield from (rule(goal) for rule in (cases.by_equality, factors.by_factors, cases.by_remainders, cases.by_pieces))
    yield from (rule(goal) for rule in (univariate.by_germs_and_balls, boxes.by_boxes))
    yield from (rule(goal) for rule in (factors.by_logarithms, factors.by_means, binders.by_terms, induction.by_invariant))
    moves = [line for symbol in goal.symbols for line in lines(goal, symbol)]
    shapes = [(line, form) for line in moves for form in monotone.forms(goal, line.symbol)]
    yield from (monotone.by_slope(line, form) for line, form in shapes)
    yield from (induction.by_steps(line, form[0]) for line, form in shapes if form[1] == 1)
    yield from (monotone.by_turning_points(line, form) for line, form in shapes)
    yield from (rule(goal) for rule in (factors.by_squaring, envelopes.by_envelopes, cases.by_values))
