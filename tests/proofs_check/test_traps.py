"""The whole product on statements that are built to mislead it."""

from pathlib import Path

from proofs_check.claims.sources import load
from proofs_check.running.batch import examine_all
from proofs_check.running.settings import settings

TRAPS = load(Path(__file__).parents[1] / "data" / "traps.toml").claims


def test_no_trap_gets_a_wrong_verdict_and_few_get_none():
    results = examine_all(TRAPS, settings("exact,precise,sampled", 0, 60, jobs=1), explain=False).values()
    missed = {result.claim.id: result.verdict for result in results if not result.expected}
    assert len(results) == len(TRAPS)
    assert set(missed.values()) <= {"undecided"}, missed
    assert len(missed) <= len(TRAPS) / 10, missed
