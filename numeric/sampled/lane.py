"""The sampled lane: Monte Carlo on real vectors, with the standard error as its tolerance."""

import math
from dataclasses import dataclass, replace

from numeric.precise import Divergent, DivisionByZero, NoValue, Undefined
from numeric.precise.comparison import Comparer
from numeric.sampled.derivative import NoRule
from numeric.sampled.estimator import Estimator, Workspace, centre, holds_average, standard_error
from numeric.sampled.evaluator import signalling
from numeric.sampled.screening import Suspect
from numeric.sampled.sobol import Sample
from numeric.search.search import search
from numeric.search.trial import Plan, Trial
from symbolic.language import tree as t
from symbolic.language.judgement import Failure, Judgement, Point, Proposition

PLAN = Plan(
    budget=300_000, edges=200, scan=12, descent=120, draws=8, largest_integer=64, largest_dimension=64
)
# In standard errors: sides within the first agree; beyond the second, a fresh sample refutes.
AGREEMENT, CONFIRMATION = 5, 7
COARSEST, WANTED = 0.1, 0.01
# Larger samples have a budget of their own, of which more is spent while no point has been resolved.
REFINING, STRUGGLING = 150_000, 1_500_000
GROWTH, MOST_BLOCKS = 4, 64
USUAL_WIDTH, LARGEST_WIDTH = 34, 300


def judge(proposition: Proposition, seed: int) -> Judgement:
    if not any(map(holds_average, proposition.links)):
        return Judgement("abstains", "there is no average to sample")
    points = _Points(proposition, seed)
    judgement = search(proposition, points.judge, PLAN, seed, _describe)
    if judgement.outcome == "holds" and points.unseen and not points.seen:
        return Judgement("abstains", "the sides are lost in the noise wherever they are not zero")
    return judgement


@dataclass(frozen=True)
class _Reading:
    """One link on one sample. `unit` is what its error is measured against."""

    operator: t.Operator
    left: tuple[float, float]
    right: tuple[float, float]
    error: float
    unit: float
    is_zero: bool
    has_heavy_term: bool

    @property
    def gap(self) -> float:
        return self.right[0] - self.left[0]

    @property
    def margin(self) -> float:
        """Negative where the link is violated."""
        signs = {"==": -abs(self.gap), "!=": abs(self.gap), "<": self.gap, "<=": self.gap}
        return signs.get(self.operator, -self.gap)

    @property
    def noise(self) -> float:
        """The largest relative violation that could hide behind this reading."""
        return (AGREEMENT * self.error - min(self.margin, 0)) / self.unit if self.unit else math.inf

    @property
    def is_clear(self) -> bool:
        return self.margin > AGREEMENT * self.error

    @property
    def is_violated(self) -> bool:
        return self.margin < -AGREEMENT * self.error


class _Points:
    """`seen` and `unseen` say whether a point with a side that is not zero was resolved, and was not."""

    def __init__(self, proposition: Proposition, seed: int) -> None:
        self.proposition = proposition
        self.seen = self.unseen = False
        self._sample, self._fresh = Sample(seed), Sample(seed, stream=1)
        self._workspace = Workspace(LARGEST_WIDTH)
        self._comparer = Comparer(digits=20)
        self._refined = 0.0
        sides = [side for link in proposition.links for side in (link.left, link.right)]
        self._plain_sides = [side for side in sides if not holds_average(side)]
        nodes = [node for link in proposition.links for node in t.walk(link)]
        # A limit is extrapolated, and a derivative is taken by rules that may divide where it does not.
        self._may_refute = not any(isinstance(node, t.Limit) for node in nodes)
        self._knows_domain = self._may_refute and not any(isinstance(node, t.Derivative) for node in nodes)

    def judge(self, point: Point) -> Trial:
        before = self._workspace.cost - self._refined
        trial = self._excluded(point) or self._links(point)
        if trial.outcome == "holds":
            self._workspace.widest = min(self._workspace.widest, USUAL_WIDTH)
        return replace(trial, cost=self._workspace.cost - self._refined - before + 300)

    def _excluded(self, point: Point) -> Trial | None:
        for condition in self.proposition.where:
            finding = self._comparer.judge(condition, point)
            self._workspace.cost += finding.work
            if finding.outcome == "fails":
                return Trial("outside")
            if finding.outcome != "holds" or finding.digits < math.inf:
                return Trial("unknown", reason="a condition cannot be decided")
        return None

    def _links(self, point: Point) -> Trial:
        trials = []
        for index, link in enumerate(self.proposition.links):
            trials.append(self._sampled(index, point) if holds_average(link) else self._plain(index, point))
            if trials[-1].outcome == "fails":
                return trials[-1]
        if open_links := [trial for trial in trials if trial.outcome != "holds"]:
            return min(open_links, key=lambda trial: trial.outcome != "doubtful")
        margins = tuple(margin for trial in trials for margin in trial.margins)
        return Trial("holds", margins=margins, resolution=max(trial.resolution for trial in trials))

    def _plain(self, index: int, point: Point) -> Trial:
        found = self._comparer.judge(self.proposition.links[index], point)
        self._workspace.cost += found.work
        if found.outcome == "fails":
            failure = Failure(found.kind, point, index, found.left, found.right, found.reason)
            return Trial("fails", failure, divides_by_zero=found.divides_by_zero)
        if found.outcome == "holds":
            return Trial("holds", margins=(found.margin,))
        return Trial("doubtful" if found.outcome == "tie" else "unknown", reason=found.reason)

    def _sampled(self, index: int, point: Point) -> Trial:
        try:
            with signalling():
                return self._weighed(index, point)
        except (Undefined, Divergent) as error:
            if not self._knows_domain:
                return Trial("unknown", reason=str(error))
            failure = Failure("divergent" if isinstance(error, Divergent) else "undefined", point, index)
            divides = isinstance(error, DivisionByZero)
            return Trial("fails", replace(failure, detail=str(error)), divides_by_zero=divides)
        except (NoRule, NoValue) as error:
            return Trial("doubtful" if isinstance(error, Suspect) else "unknown", reason=str(error))
        except FloatingPointError:
            return Trial("unknown", reason="a value is beyond the range of floats")

    def _weighed(self, index: int, point: Point) -> Trial:
        blocks = 1
        reading = self._read(index, point, self._sample, blocks)
        while not reading.is_violated and self._is_worth_refining(reading, blocks):
            before = self._workspace.cost
            blocks *= GROWTH
            try:
                reading = self._read(index, point, self._sample, blocks)
            finally:
                self._refined += self._workspace.cost - before
        if reading.is_violated:
            return self._confirmed(index, point, reading, blocks)
        return self._agreed(reading)

    def _is_worth_refining(self, reading: _Reading, blocks: int) -> bool:
        attainable = reading.noise * (blocks / MOST_BLOCKS) ** 0.8
        if reading.is_clear or attainable > COARSEST or blocks == MOST_BLOCKS:
            return False
        if not self.seen and not reading.is_zero and reading.noise > COARSEST:
            return self._refined < STRUGGLING
        return reading.noise > WANTED and blocks < MOST_BLOCKS / GROWTH and self._refined < REFINING

    def _confirmed(self, index: int, point: Point, first: _Reading, blocks: int) -> Trial:
        if first.has_heavy_term:
            return Trial("unknown", reason="the sides disagree, but a term of the integrand has a heavy tail")
        for larger in (2 * blocks, 2 * GROWTH * blocks):
            second = self._read(index, point, self._fresh, larger)
            if not second.is_violated:
                return self._agreed(second)
            if (
                self._may_refute
                and second.margin < -CONFIRMATION * second.error
                and first.gap * second.gap > 0
            ):
                return Trial(
                    "fails", Failure("false", point, index, _text(*second.left), _text(*second.right))
                )
        return Trial("doubtful", reason="the sides disagree, but not clearly enough to refute")

    def _agreed(self, reading: _Reading) -> Trial:
        margins = (None if reading.operator == "==" else reading.margin,)
        counts = reading.is_clear or reading.noise < COARSEST
        if counts and not reading.is_clear and reading.operator in ("<", ">", "!="):
            return Trial("doubtful", reason="the sides of a strict relation cannot be told apart")
        if not reading.is_zero:
            self.seen, self.unseen = self.seen or counts, self.unseen or not counts
        if not counts:
            return Trial("unknown", reason="five standard errors are more than a tenth of the larger side")
        unseen_error = 0.0 if reading.is_clear else reading.noise
        return Trial("holds", margins=margins, resolution=unseen_error)

    def _read(self, index: int, point: Point, sample: Sample, blocks: int) -> _Reading:
        link = self.proposition.links[index]
        estimator = Estimator(self._workspace, sample, blocks, link)
        frame = estimator.frame(point)
        left, right = estimator.value(link.left, frame), estimator.value(link.right, frame)
        error = math.hypot(standard_error(right - left), *(1e-13 * centre(side) for side in (left, right)))
        if not math.isfinite(error):
            raise NoRule("a side has no value within the error of its averages")
        sides = [(centre(side), standard_error(side)) for side in (left, right)]
        unit = max(0, *(abs(value) - 3 * spread for value, spread in sides))
        is_zero = unit <= 2 * AGREEMENT * error and any(
            abs(centre(value)) <= standard_error(value)
            for value in (estimator.value(side, frame) for side in self._plain_sides)
        )
        if is_zero:
            unit = error / estimator.coarseness if estimator.coarseness else 0.0
        return _Reading(link.operator, sides[0], sides[1], error, unit, is_zero, estimator.has_heavy_term)


def _text(value: float, error: float) -> str:
    if error <= 1e-11 * abs(value):
        return f"{value:.10g}"
    digits = max(2, math.ceil(math.log10(abs(value) / error)) + 1) if value else 1
    return f"{value:.{digits}g} ± {error:.1g}"


def _describe(resolutions: list[float]) -> str:
    """The worst resolution is the one that may be relied on."""
    worst, best = max(resolutions), min(filter(None, resolutions), default=0.0)
    if not worst:
        return "each by over five standard errors"
    return f"±{_percent(worst)} %" + (f" (±{_percent(best)} % at best)" if best < worst / 3 else "")


def _percent(share: float) -> str:
    step = 10 ** math.floor(math.log10(100 * share))
    return f"{math.ceil(100 * share / step) * step:.12f}".rstrip("0").rstrip(".")
