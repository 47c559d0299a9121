"""An integrand as a list of array operations, recorded on a few samples and replayed on many."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numeric.sampled.primitives import Array, guarded, varies
from symbolic.language.tree import Domain

# Gives samples of a law from these coordinates of the sequence, and their weights unless these are 1.
Draw = Callable[[Domain, range], tuple[Array, Array | None]]


class _Step(NamedTuple):
    """Its arguments and its result are places in a list. `spent` are those that no later step reads."""

    function: Callable[..., Array]
    arguments: tuple[int, ...]
    result: int
    spent: tuple[int, ...] = ()


@dataclass(frozen=True)
class Tape:
    """A draw fills its place with the samples, and the next with their weights."""

    constants: list[Array]
    draws: list[tuple[Domain, range, int]]
    steps: list[_Step]
    result: int

    def replay(self, draw: Draw, apply: Callable[..., Array] = guarded) -> Array:
        places = self.constants.copy()
        for law, columns, place in self.draws:
            places[place : place + 2] = draw(law, columns)
        for function, arguments, result, spent in self.steps:
            places[result] = apply(function, *[places[each] for each in arguments])
            for each in spent:
                places[each] = None
        return places[self.result]


class Recorder:
    """Every array that varies with the sample must come from `drawn` or `step`. The rest are constants."""

    def __init__(self) -> None:
        self._constants: list[Array] = []
        self._draws: list[tuple[Domain, range, int]] = []
        self._steps: list[_Step] = []
        self._places: dict[int, int] = {}

    def drawn(self, law: Domain, columns: range, samples: Array, weights: Array) -> None:
        self._draws.append((law, columns, self._new_place(samples)))
        self._new_place(weights)

    def step(self, function: Callable[..., Array], arguments: Sequence[Array], result: Array) -> None:
        if varies(result):
            self._steps.append(_Step(function, tuple(map(self._place, arguments)), self._new_place(result)))

    def tape(self, result: Array) -> Tape:
        """The steps that lead to this result."""
        last = self._place(result)
        needed, steps = {last}, []
        for step in reversed(self._steps):
            if step.result in needed:
                steps.append(step._replace(spent=tuple(set(step.arguments) - needed)))
                needed.update(step.arguments)
        return Tape(self._constants, self._draws, steps[::-1], last)

    def _place(self, array: Array) -> int:
        if varies(array):
            return self._places[id(array)]
        self._constants.append(array)
        return len(self._constants) - 1

    def _new_place(self, array: Array) -> int:
        self._places[id(array)] = len(self._constants)
        self._constants.append(None)
        return len(self._constants) - 1
