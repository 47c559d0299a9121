import pytest

from proofs_check.auditing.mutation import mutants
from proofs_check.claims.building import make_claim, with_variables
from proofs_check.claims.sources import load_scope

FILE = with_variables(load_scope(None), {"n": "integer >= 0", "t": "real"})


def slips(statement, kind, where=(), seed=0, per_kind=99):
    claim = make_claim(FILE, "c", statement, where)
    return [each.claim for each in mutants(claim, seed, per_kind) if each.kind == kind]


@pytest.mark.parametrize(
    ("statement", "kind", "expected"),
    [
        ("t^2 / 2 == n", "coefficient", {"t^2 / 3 == n", "t^2 / 2 == 2 * n"}),
        ("t == 0", "coefficient", {"t == 1"}),
        ("t^2 == t^n", "exponent", {"t^3 == t^n", "t^2 == t^(n + 1)"}),
        ("t - 1 == n + t", "sign", {"t + 1 == n + t", "t - 1 == n - t", "t - 1 == -(n + t)"}),
        ("t == 0", "sign", set()),
        ("sum(t^l, l, 1, oo) < n", "bound", {"sum(t^l, l, 0, oo) < n", "sum(t^l, l, 2, oo) < n"}),
        ("n^2 == n + O(n^3) as n -> oo", "exponent", {"n^3 == n + O(n^3) as n -> oo"}),
    ],
)
def test_every_slip_of_a_kind(statement, kind, expected):
    assert {claim.statement for claim in slips(statement, kind)} == expected


def test_one_condition_is_dropped_at_a_time():
    found = slips("n > t", "where", where=["n > 1", "t < 1"])
    assert {claim.where for claim in found} == {("n > 1",), ("t < 1",)}


def test_the_seed_chooses_the_place():
    def chosen(seed):
        (claim,) = slips("t^2 + t^4 + t^6 + t^8 >= 0", "exponent", seed=seed, per_kind=1)
        return claim.statement

    assert chosen(1) == chosen(1)
    assert len({chosen(seed) for seed in range(8)}) > 1
