"""Claims in, results out: each lane of each claim is one call to a worker."""

import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from loky import cpu_count

from proofs_check.claims.model import Claim
from proofs_check.claims.schema import suggestion
from proofs_check.results import LANES, Lane, Result
from proofs_check.running.verdicts import disputable_failure, is_expected, simplest_failure, verdict_of
from proofs_check.running.workers import MODULES, Stopped, shared_workers, stop_shared_workers
from symbolic.language.errors import InputError
from symbolic.language.judgement import Judgement, Point, Proposition

MOST_DEFAULT_JOBS = 8
LONGEST_TIMEOUT = 10**6


@dataclass(frozen=True)
class Settings:
    lanes: tuple[Lane, ...]
    seed: int
    timeout: float
    jobs: int
    require_proof: bool


def settings(
    lanes: str | Iterable[str], seed: int, timeout: float, jobs: int | None = None, require: str | None = None
) -> Settings:
    """The options as a user gives them, checked."""
    names = [name.strip() for name in (lanes.split(",") if isinstance(lanes, str) else lanes)]
    for name in names or [""]:
        if name not in LANES:
            raise InputError(
                f"unknown lane `{name}`", suggestion(name, LANES, f"The lanes are {', '.join(LANES)}.")
            )
    if not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT} seconds, not {timeout}")
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"the seed must be an integer >= 0, not {seed}")
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    if require not in (None, "proved"):
        raise InputError(f"only `proved` can be required, not `{require}`")
    chosen = tuple(lane for lane in LANES if lane in names)
    return Settings(chosen, seed, timeout, jobs or min(cpu_count(), MOST_DEFAULT_JOBS), require is not None)


class Runner:
    """Keeps `jobs` workers busy. Use it in a `with`: an exception there, such as Ctrl-C, kills them all."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._workers = shared_workers()
        self._calls = ThreadPoolExecutor(settings.jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:
            stop_shared_workers()
        self._calls.shutdown(cancel_futures=True)

    def within(self, seconds: float) -> Self:
        """The same workers, under a time limit that is no longer than this."""
        hurried = copy(self)
        hurried.settings = replace(self.settings, timeout=min(seconds, self.settings.timeout))
        return hurried

    def call(self, lane: Lane, function: str, *arguments: Any) -> Any:
        """The value of "module:name" in a worker of the lane. Raises Stopped."""
        return self._calls.submit(self._call, lane, function, *arguments).result()

    def judge(self, proposition: Proposition, lanes: Sequence[Lane]) -> dict[Lane, Judgement]:
        answers = self._calls.map(lambda lane: self._judge(lane, proposition), lanes)
        return dict(zip(lanes, answers, strict=True))

    def judge_at(self, proposition: Proposition, point: Point) -> Judgement:
        """The precise lane's answer at one point."""
        if "precise" not in self.settings.lanes:
            return Judgement("abstains", "it is switched off")
        try:
            return cast(Judgement, self.call("precise", f"{MODULES['precise']}:judge_at", proposition, point))
        except Stopped as stopped:
            return Judgement("abstains", str(stopped))

    def examine(self, claim: Claim) -> Result:
        start = time.perf_counter()
        lanes = self.judge(claim.proposition, self.settings.lanes)
        verdict = "conflict" if self._witness_is_contradicted(claim, lanes) else verdict_of(lanes)
        return Result(
            claim,
            verdict,
            is_expected(claim, verdict, self.settings.require_proof),
            lanes,
            simplest_failure(lanes),
            seed=self.settings.seed,
            seconds=time.perf_counter() - start,
        )

    def _witness_is_contradicted(self, claim: Claim, lanes: dict[Lane, Judgement]) -> bool:
        """Whether the precise lane finds the claim true at the point where another lane alone failed it."""
        failure = disputable_failure(claim.proposition, lanes)
        return failure is not None and self.judge_at(claim.proposition, failure.point).outcome == "holds"

    def _call(self, lane: Lane, function: str, *arguments: Any) -> Any:
        return self._workers.call(MODULES[lane], function, arguments, self.settings.timeout)

    def _judge(self, lane: Lane, proposition: Proposition) -> Judgement:
        seed = () if lane == "exact" else (self.settings.seed,)
        try:
            return cast(Judgement, self._call(lane, f"{MODULES[lane]}:judge", proposition, *seed))
        except Stopped as stopped:
            return Judgement("abstains", str(stopped))
