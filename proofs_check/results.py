"""What `check`, `verify` and `derive` return."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from proofs_check.claims.model import Claim, ClaimFile
from symbolic.language.judgement import Failure, Judgement, Step
from symbolic.language.scope import Scope
from symbolic.language.tree import Node

Lane: TypeAlias = Literal["exact", "precise", "sampled"]
Verdict: TypeAlias = Literal["conflict", "refuted", "proved", "supported", "undecided"]

LANES: tuple[Lane, ...] = ("exact", "precise", "sampled")
VERDICTS: tuple[Verdict, ...] = ("proved", "supported", "refuted", "undecided", "conflict")


@dataclass(frozen=True)
class Hint:
    """A pattern behind a refutation. It was checked as `statement` under `where`, with this verdict."""

    text: str
    statement: str
    where: tuple[str, ...]
    verdict: Verdict


@dataclass(frozen=True)
class Result:
    """The verdict on one claim. `failure` is the simplest that a lane found."""

    claim: Claim
    verdict: Verdict
    expected: bool
    lanes: Mapping[Lane, Judgement]
    failure: Failure | None = None
    hints: tuple[Hint, ...] = ()
    seed: int = 0
    seconds: float = 0.0

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.lanes["exact"].steps if "exact" in self.lanes else ()

    @property
    def theorems(self) -> tuple[str, ...]:
        """The trusted results that the derivation cites."""
        return tuple(dict.fromkeys(step.theorem for step in self.steps if step.theorem))


@dataclass(frozen=True)
class Report:
    """The results of a run, in the order of the files. An interrupted run has those that were finished."""

    files: tuple[ClaimFile, ...]
    results: tuple[Result, ...]
    seed: int = 0
    interrupted: bool = False


@dataclass(frozen=True)
class Derivation:
    """`expression` equals `result`; both are text in the claim language."""

    expression: str
    result: str
    left: Node = field(repr=False)
    right: Node = field(repr=False)
    closed: bool = True
    stuck: str = ""
    steps: tuple[Step, ...] = ()
    where: tuple[str, ...] = ()
    symbols: Mapping[str, str] = field(default_factory=dict, repr=False)
