"""The slips that people make, put into a statement as it was written."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import TypeAlias

from proofs_check.claims.building import restated
from proofs_check.claims.model import Claim
from symbolic.language import tree as t
from symbolic.language.errors import InputError
from symbolic.language.text import to_text

# The slips that may be made at one node.
Rule: TypeAlias = Callable[[t.Node], Iterator[t.Node]]


@dataclass(frozen=True)
class Mutant:
    original: Claim
    kind: str
    claim: Claim


def mutants(claim: Claim, seed: int, per_kind: int) -> Iterator[Mutant]:
    """Up to `per_kind` of each kind, at places that the seed chooses."""
    written = claim.scope.parse_statement(claim.statement)
    changes = {
        kind: [(each, claim.where) for each in _variants(written, rule)] for kind, rule in RULES.items()
    }
    changes["where"] = [(written, claim.where[:i] + claim.where[i + 1 :]) for i in range(len(claim.where))]
    seen = {(to_text(written), claim.where)}

    def well_formed(kind: str) -> Iterator[Mutant]:
        random.Random(f"{seed} {claim.id} {kind}").shuffle(changes[kind])
        for statement, where in ((to_text(tree), where) for tree, where in changes[kind]):
            if (statement, where) not in seen:
                seen.add((statement, where))
                try:
                    yield Mutant(claim, kind, restated(claim, statement, where))
                except InputError:
                    continue

    for kind in changes:
        yield from islice(well_formed(kind), per_kind)


def _variants(node: t.Node, rule: Rule) -> Iterator[t.Node]:
    """Every tree that differs from this one by one slip. A remainder O(...) is left as it is."""
    yield from rule(node)
    if _is_remainder(node):
        return
    for position, child in enumerate(t.children(node)):
        for changed in _variants(child, rule):
            yield _with_child(node, position, changed)


def _with_child(node: t.Node, position: int, new: t.Node) -> t.Node:
    positions = count()
    return t.map_children(node, lambda child: new if next(positions) == position else child)


def _plus(node: t.Node, step: int) -> t.Node:
    if isinstance(node, t.Number) and node.value + step >= 0:
        return t.Number(node.value + step)
    return t.Add(
        (*(node.terms if isinstance(node, t.Add) else (node,)), t.ONE if step > 0 else t.Negative(t.ONE))
    )


def _coefficient(node: t.Node) -> Iterator[t.Node]:
    """A number in a product or a sum grows by one; a whole side is doubled, or if it is 0 becomes 1."""
    if isinstance(node, t.Multiply | t.Reciprocal | t.Add | t.Negative):
        for position, child in enumerate(t.children(node)):
            if isinstance(child, t.Number):
                yield _with_child(node, position, _plus(child, 1))
    elif isinstance(node, t.Chain):
        last = node.sides[-1]
        changed = _plus(last, 1) if isinstance(last, t.Number) else t.Multiply((t.number(2), last))
        yield replace(node, sides=(*node.sides[:-1], changed))


def _exponent(node: t.Node) -> Iterator[t.Node]:
    if isinstance(node, t.Power):
        yield replace(node, exponent=_plus(node.exponent, 1))


def _sign(node: t.Node) -> Iterator[t.Node]:
    """A minus is lost, a plus becomes a minus, or the last side of an equation is negated."""
    match node:
        case t.Negative(operand) if not _is_remainder(operand):
            yield operand
        case t.Add(terms):
            for position, term in enumerate(terms):
                if position and not isinstance(term, t.Negative) and not _is_remainder(term):
                    yield _with_child(node, position, t.Negative(term))
        case t.Chain((*others, last), (*_, "==")) if last != t.ZERO and not isinstance(last, t.Negative):
            yield replace(node, sides=(*others, t.Negative(last)))


def _is_remainder(node: t.Node) -> bool:
    return isinstance(node, t.Call) and node.function == "O"


def _bound(node: t.Node) -> Iterator[t.Node]:
    if isinstance(node, t.Call) and node.function in ("sum", "prod", "integral"):
        for position, bound in list(enumerate(node.arguments))[2:]:
            if t.Name("oo") not in t.walk(bound):
                yield from (_with_child(node, position, _plus(bound, step)) for step in (1, -1))


RULES: dict[str, Rule] = {"coefficient": _coefficient, "exponent": _exponent, "sign": _sign, "bound": _bound}
