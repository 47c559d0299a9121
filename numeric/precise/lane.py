"""The precise lane: a proposition, judged to many digits at the points that the search picks."""

import math
from dataclasses import replace

from numeric.precise.comparison import Comparer, Finding
from numeric.search.search import search
from numeric.search.trial import Plan, Trial
from symbolic.language import tree as t
from symbolic.language.judgement import Failure, Judgement, Point, Proposition

# All in units of work, of about a microsecond. Choosing a point and recording it costs `_OVERHEAD`.
PLAN = Plan(budget=400_000)
_OVERHEAD = 150
# A point may take the first amount until one has held. From then on it may take a multiple of what that one
# took, or the second amount, so that a few hard points do not use up the search.
_FIRST_POINT, _LATER_POINT, _MULTIPLE = 3_000_000, 60_000, 3


def judge(proposition: Proposition, seed: int) -> Judgement:
    return search(proposition, _Points(proposition).judge, PLAN, seed, _describe)


def judge_at(proposition: Proposition, point: Point) -> Judgement:
    """At one point, such as another lane's witness."""
    trial = _Points(proposition).judge(point)
    if trial.outcome == "holds":
        return Judgement("holds", coverage=_describe([trial.resolution]))
    if trial.outcome == "fails":
        return Judgement("fails", failure=trial.failure)
    return Judgement("abstains", trial.reason or "the point does not meet the conditions")


class _Points:
    def __init__(self, proposition: Proposition) -> None:
        self._proposition = proposition
        self._comparer = Comparer()
        self._dearest: float | None = None
        self._work = 0.0

    def judge(self, point: Point) -> Trial:
        self._work = 0
        trial = self._excluded(point) or self._links(point)
        if trial.outcome == "holds":
            self._dearest = max(self._dearest or 0, self._work)
        return replace(trial, cost=self._work + _OVERHEAD)

    def _find(self, condition: t.Node, point: Point) -> Finding:
        later = _FIRST_POINT if self._dearest is None else max(_LATER_POINT, _MULTIPLE * self._dearest)
        self._comparer.budget = min(_FIRST_POINT, later)
        finding = self._comparer.judge(condition, point)
        self._work += finding.work
        return finding

    def _excluded(self, point: Point) -> Trial | None:
        """A witness must meet the conditions for certain, so one that holds to some digits is not enough."""
        for condition in self._proposition.where:
            finding = self._find(condition, point)
            if finding.outcome == "fails":
                return Trial("outside")
            if finding.outcome != "holds" or finding.digits < math.inf:
                return Trial("unknown", reason="a condition cannot be decided")
        return None

    def _links(self, point: Point) -> Trial:
        findings = []
        for index, link in enumerate(self._proposition.links):
            found = self._find(link, point)
            if found.outcome == "fails":
                failure = Failure(found.kind, point, index, found.left, found.right, found.reason)
                return Trial("fails", failure, divides_by_zero=found.divides_by_zero)
            findings.append(found)
        for outcome in ("tie", "unknown"):
            for found in findings:
                if found.outcome == outcome:
                    return Trial("doubtful" if outcome == "tie" else "unknown", reason=found.reason)
        resolution = 10.0 ** -min(found.digits for found in findings)
        return Trial("holds", margins=tuple(found.margin for found in findings), resolution=resolution)


def _describe(resolutions: list[float]) -> str:
    """The worst resolution is the one that may be relied on."""
    digits = sorted(math.floor(0.01 - math.log10(each)) for each in resolutions if each)
    if not digits:
        return "decided exactly or by enclosures"
    if digits[0] < 1:
        return "by extrapolation"
    usual = digits[len(digits) // 2]
    return f"{digits[0]} digits" + (f" ({usual} at most points)" if usual > digits[0] + 5 else "")
