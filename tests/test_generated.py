"""The lanes against each other, on generated statements.

GENERATED_SCALE multiplies the number of statements, and GENERATED_SEED picks other ones.
"""

import os
import signal
import traceback
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

import pytest
from hypothesis import Phase, given, seed, settings

from numeric.precise import lane as precise
from numeric.sampled import lane as sampled
from proofs_check.running.spot_check import hole
from proofs_check.running.verdicts import disputable_failure, verdict_of
from symbolic import lane as exact
from symbolic.derive import derive
from symbolic.language import tree as t
from symbolic.language.errors import InputError
from symbolic.language.judgement import Proposition
from symbolic.language.point_text import point_text
from symbolic.language.points import Space
from symbolic.language.substitution import free_variables
from symbolic.language.text import to_text
from symbolic.language.written import to_written
from tests.formulas import SCOPE, SUBJECTS, formulas
from tests.strategies import seeded, statements

SCALE = int(os.environ.get("GENERATED_SCALE", "1"))
SEED = int(os.environ.get("GENERATED_SEED", "0"))
CPU_SECONDS = 2
POINTS = 6
ORDINARY = {"largest_integer": 8, "largest_dimension": 4, "largest_real": 10}


class OverLimit(BaseException):
    """No Exception, so that no lane takes it for a fault of its own."""


@contextmanager
def cpu_limit():
    def stop(*_):
        raise OverLimit

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def drawn(strategy, count):
    """All are drawn first, since the numeric lanes run Hypothesis themselves."""
    texts = []

    @seed(SEED)
    @settings(seeded(count), phases=[Phase.generate])
    @given(strategy)
    def collect(text):
        texts.append(text)

    collect()
    return list(dict.fromkeys(texts))


def outcome_of(check, text):
    try:
        with cpu_limit():
            return check(text)
    except OverLimit:
        return "over the limit"
    except InputError:
        return "refused"
    except Exception:
        print(text, traceback.format_exc(limit=-6), sep="\n", flush=True)
        return "faulty"


def run(check, strategy, count, share):
    """A fault does not end the run, so that a long one shows them all."""
    outcomes = Counter(outcome_of(check, text) for text in drawn(strategy, count * SCALE))
    print(dict(outcomes))
    assert not outcomes["faulty"]
    assert outcomes["compared"] >= share * outcomes.total()


def described(failure):
    return f"{failure.kind} at {point_text(failure.point)}: {failure.left}, {failure.right} {failure.detail}"


def assert_no_conflict(proposition, lanes):
    failures = {lane: described(each.failure) for lane, each in lanes.items() if each.failure}
    assert verdict_of(lanes) != "conflict", f"proved, but {failures}"
    for lane in failures.keys() - {"precise"}:
        if failure := disputable_failure(proposition, {lane: lanes[lane]}):
            assert precise.judge_at(proposition, failure.point).outcome != "holds", f"true, but {failures}"


def check_statement(text):
    proposition = SCOPE.proposition(text)
    lanes = {
        "exact": exact.judge(proposition),
        "precise": precise.judge(proposition, SEED),
        "sampled": sampled.judge(proposition, SEED),
    }
    assert_no_conflict(proposition, lanes)
    return "compared" if sum(each.outcome != "abstains" for each in lanes.values()) > 1 else "undecided"


def points_of(proposition):
    """A generic point, the simplest ones, and a spread of others."""
    space = Space(proposition, **ORDINARY)
    edges = list(islice(space.edges(), 60))
    points = chain([space.completed({})], edges[:2], edges[2 :: max(1, len(edges) // (POINTS - 3))])
    return [point for point in islice(points, POINTS) if point is not None]


def check_value(text):
    """The derived value is right wherever the expression has one, and is proved only if it always has."""
    tree = SCOPE.expression(text)
    where = SCOPE.conditions((), tree)
    result = derive(tree, where).result
    equation = Proposition((t.Relation(tree, "==", result),), free_variables(tree, *where), where)
    proof = exact.judge(equation)
    assert_no_conflict(equation, {"exact": proof})
    judgements = [precise.judge_at(equation, point) for point in points_of(equation)]
    judgements.append(sampled.judge(equation, SEED))
    for failure in filter(None, (each.failure for each in judgements)):
        message = f"derived {to_text(to_written(result))}, {described(failure)}"
        assert failure.kind != "false", message
        assert hole(equation, failure) or not has_value(equation, failure.point), message
        assert proof.outcome != "holds" or proof.notes, f"proved and {message}"
    if result == tree:
        return "no rule"
    return "compared" if any(each.outcome == "holds" for each in judgements) else "undecided"


def has_value(equation, point):
    side = equation.links[0].left
    return (
        precise.judge_at(replace(equation, links=(t.Relation(side, "==", side),)), point).outcome == "holds"
    )


def test_no_lane_crashes_or_conflicts_on_any_form_of_the_grammar():
    run(check_statement, statements(depth=2, uniform=True).map(to_text), 30, share=1 / 2)


@pytest.mark.parametrize("kind", ["inequality", "asymptotic"])
def test_no_lane_crashes_or_conflicts_on_plausible_claims(kind):
    run(check_statement, formulas(kind), 10, share=1 / 3)


@pytest.mark.parametrize("subject", SUBJECTS)
def test_derived_values_agree_with_the_numeric_lanes(subject):
    run(check_value, formulas(subject), 8, share=1 / 3)
