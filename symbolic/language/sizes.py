"""How large a formula may be. Past a limit, input is refused before any lane sees it."""

import math
import sys
from fractions import Fraction

from symbolic.language.errors import InputError
from symbolic.language.tree import Node, Variable, children

MAX_CHARACTERS = 50_000
MAX_DEPTH = 100
MAX_DIGITS = 2_000
MAX_NODES = 50_000
MAX_POWER_DIGITS = 100_000

# Reading or printing one level of a tree takes up to 20 of Python's frames.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 30 * MAX_DEPTH))


class SizeError(InputError):
    """It concerns the whole formula, not the definition in which the limit happens to be passed."""


def too_deep(place: int | None = None) -> InputError:
    return SizeError(
        f"nested more than {MAX_DEPTH} deep, which is the limit",
        "Expanded definitions count too. Flatten the formula, or use iterate(f, L, t) for a repeated map.",
        place=place,
    )


def too_large() -> InputError:
    return SizeError(
        f"expands to more than {MAX_NODES:,} operations, which is the limit",
        "Look for definitions that each use the one before more than once; iterate(f, L, t) does not expand.",
    )


def measure(tree: Node) -> tuple[int, int]:
    """Size and depth. Shared subtrees count each time that they occur, but are visited once."""
    kept: tuple[int, int] | None = tree.__dict__.get("_measure")
    if kept is None:
        below = [] if isinstance(tree, Variable) else [measure(child) for child in children(tree)]
        kept = 1 + sum(size for size, _ in below), 1 + max((depth for _, depth in below), default=0)
        tree.__dict__["_measure"] = kept
    return kept


def check_size(tree: Node) -> None:
    size, depth = measure(tree)
    if size > MAX_NODES:
        raise too_large()
    if depth > MAX_DEPTH:
        raise too_deep()


def check_power(base: Fraction, exponent: Fraction) -> None:
    digits = math.log10(max(abs(base.numerator), base.denominator))
    if digits and abs(exponent) > MAX_POWER_DIGITS / digits:
        raise InputError(
            f"a power is too large: it has more than {MAX_POWER_DIGITS:,} digits, which is the limit",
            "Compare logarithms instead.",
        )
