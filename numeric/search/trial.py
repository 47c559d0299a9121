"""What a numeric lane tells the search about one point, and how much the search may ask."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from symbolic.language.judgement import Failure, Point


@dataclass(frozen=True)
class Trial:
    """The outcome at one point.

    `outside` means that the point does not meet `where`. `unknown` means that it could not be judged, and
    `doubtful` that what was seen there forbids support: a strict inequality ties, or an average may diverge.
    A failure that is a division by zero sets `divides_by_zero`, since a null set of those is passed over.

    `margins` has an entry per link: by how much an inequality holds, or the distance between the sides
    of `!=`. It is None for an equation. `resolution` bounds the relative error that could go unseen;
    an unknown point has one if noise was all that stood in its way. `vanishes` says that both sides are zero,
    so that a wrong factor would not show.
    """

    outcome: Literal["holds", "fails", "unknown", "doubtful", "outside"]
    failure: Failure | None = None
    reason: str = ""
    divides_by_zero: bool = False
    margins: tuple[float | None, ...] = ()
    resolution: float = 0.0
    vanishes: bool = False
    cost: float = 1.0


Judge: TypeAlias = Callable[[Point], Trial]


@dataclass(frozen=True)
class Plan:
    """How far a search goes. `budget` and `second_look` are in the units of `Trial.cost`."""

    budget: float
    edges: int = 400
    scan: int = 1000
    descent: int = 600
    draws: int = 30
    largest_integer: int = 10**6
    largest_dimension: int = 1000
    largest_real: int = 10**6
    largest_drawn: int = 10**6
    second_look: float = 0
