"""What names stand for while a formula is resolved."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeAlias

from symbolic.language.definitions import Definitions
from symbolic.language.prelude import PRELUDE
from symbolic.language.tree import Functions, Node, Sphere, Variable, Vectors
from symbolic.language.vectors import Vector

PRELUDE_DEFINITIONS = Definitions(PRELUDE)


@dataclass(frozen=True)
class Callee:
    """A function as a value: a name in a table of definitions, or a variable that stands for any."""

    target: str | Variable
    definitions: Definitions
    primes: int = 0


Value: TypeAlias = Node | Vector | Callee


@dataclass(frozen=True)
class Environment:
    """`local` holds the parameters and binders' variables. `parameters` is None outside definitions."""

    definitions: Definitions
    local: Mapping[str, Value] = field(default_factory=dict)
    parameters: frozenset[str] | None = None

    def binding(self, name: str, value: Value) -> Environment:
        parameters = None if self.parameters is None else self.parameters - {name}
        return replace(self, local={**self.local, name: value}, parameters=parameters)


def value_of(variable: Variable, definitions: Definitions) -> Value:
    if isinstance(variable.domain, Vectors | Sphere):
        return Vector.of(variable, variable.domain.dimension)
    return Callee(variable, definitions) if isinstance(variable.domain, Functions) else variable


@lru_cache(maxsize=4096)
def spelled_out(name: str) -> str:
    """ρ as rho and μ0 as mu0, so that either spelling finds the other's declaration."""
    return "".join(_spelled_letter(letter) for letter in name)


def _spelled_letter(letter: str) -> str:
    words = unicodedata.name(letter, "").split()
    if words[:1] != ["GREEK"]:
        return letter
    word = words[-1].replace("LAMDA", "LAMBDA")
    return word.capitalize() if "CAPITAL" in words else word.lower()


def find(name: str, names: Iterable[str]) -> str | None:
    names = list(names)
    if name in names:
        return name
    return next((other for other in names if spelled_out(other) == spelled_out(name)), None)
