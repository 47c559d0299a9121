"""Derivations as a worker of the exact lane hands them back: in types that need no SymPy to be read."""

from dataclasses import dataclass

from symbolic.language.judgement import Step
from symbolic.language.tree import Node, Variable


@dataclass(frozen=True)
class Outcome:
    result: Node
    closed: bool
    stuck: str = ""
    steps: tuple[Step, ...] = ()
    remainder: Node | None = None


def derive(tree: Node, where: tuple[Node, ...]) -> Outcome:
    from symbolic.derive import derive

    found = derive(tree, where)
    return Outcome(found.result, found.closed, found.stuck, tuple(found.steps))


def expand(tree: Node, variable: Variable, at: Node, where: tuple[Node, ...]) -> Outcome:
    from symbolic.derive import expand

    found = expand(tree, variable, at, where)
    return Outcome(found.result, found.closed, found.stuck, tuple(found.steps), found.remainder)
