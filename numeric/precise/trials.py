"""A finding of the precise comparison, in the terms of the search. Both numeric lanes ask it."""

import math
from collections.abc import Iterable

from numeric.precise.comparison import Finding
from numeric.search.trial import Trial
from symbolic.language.judgement import Failure, Point


def exclusion(conditions: Iterable[Finding]) -> Trial | None:
    """A witness must meet the conditions for certain, so one that holds to some digits is not enough."""
    for finding in conditions:
        if finding.outcome == "fails":
            return Trial("outside")
        if finding.outcome != "holds" or finding.digits < math.inf:
            return Trial("unknown", reason="a condition cannot be decided")
    return None


def trial_of(finding: Finding, point: Point, link: int) -> Trial:
    if finding.outcome == "fails":
        failure = Failure(finding.kind, point, link, finding.left, finding.right, finding.reason)
        return Trial("fails", failure, divides_by_zero=finding.divides_by_zero)
    if finding.outcome == "holds":
        return Trial("holds", margins=(finding.margin,))
    return Trial("doubtful" if finding.outcome == "tie" else "unknown", reason=finding.reason)
