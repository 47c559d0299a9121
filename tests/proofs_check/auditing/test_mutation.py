import pytest

from proofs_check.auditing.mutation import mutants
from proofs_check.claims.building import make_claim, with_variables
from proofs_check.claims.sources import load_scope

VARIABLES = {
    "n": "integer >= 0",
    "t": "real",
    "f": "function",
    "g": "normal(0, 3)",
    "unused": "uniform(0, 1)",
    "u, v": "normal_pair(1 / 2)",
}
FILE = with_variables(load_scope(None), VARIABLES)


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
        ("n^2 == n + O(n^3) as n -> oo", "order", {"n^2 == n + O(n^3 / n) as n -> oo"}),
        ("sin(t) == O(t) as t -> 0", "order", {"sin(t) == O(t * (t - 0)) as t -> 0"}),
        ("n ~ n as n -> oo", "coefficient", {"n ~ 2 * n as n -> oo"}),
        ("f''(t) == f(t)", "prime", {"f'(t) == f(t)"}),
        (
            "iterate(f, n, t) == at(t, t, 0)",
            "bound",
            {"iterate(f, n + 1, t) == at(t, t, 0)", "iterate(f, n, t) == at(t, t, 1)"},
        ),
        (
            "cases(even(n): t, else: n) > t",
            "case",
            {"cases(else: n) > t", "cases(even(n): n, else: t) > t", "cases(odd(n): t, else: n) > t"},
        ),
        ("P(g > t) < Var(g)", "statistic", {"P(g < t) < Var(g)", "P(g > t) < E(g^2)"}),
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


def test_only_the_laws_that_a_claim_uses_are_changed():
    claim = make_claim(FILE, "c", "E(g^2) > E(u * v)")
    found = [each.declared for each in mutants(claim, 0, 99) if each.kind == "law"]
    assert sorted(found, key=list) == [{"g": "normal(0, 2 * 3)"}, {"u, v": "normal_pair(-(1 / 2))"}]
