import pytest

from proofs_check import check

VARIABLES = {
    "d": "integer >= 2",
    "k": "integer >= 0",
    "i": "integer in [1, d]",
    "j": "integer in [1, d]",
    "x": "gaussian(d)",
}


def refuted(statement):
    result = check(statement, VARIABLES, lanes="exact,precise")
    assert result.verdict == "refuted"
    return result


@pytest.mark.parametrize(
    ("statement", "pattern"),
    [
        ("E(norm(x)^2) == d / 2", "left/right = 2 everywhere"),
        ("(k + 1)^2 == k^2 + 2 * k", "left - right = 1 everywhere"),
        ("k / k == 1", "fails only at k = 0; holds for k ≥ 1"),
        ("d^2 > 3 * d", "fails only at d = 2, 3; holds for d ≥ 4"),
        ("E(x[i] * x[j]) == 0", "fails only where i = j"),
        ("harmonic_dim(2, k) == 2", "fails only at k = 0; holds for k ≥ 1"),
        ("E(norm(x)^2) == d^2", "left/right = 1 / d everywhere"),
        ("d^2 < 400", "holds for d ≤ 19"),
    ],
)
def test_the_pattern_is_named(statement, pattern):
    assert pattern in [hint.text for hint in refuted(statement).hints]


def test_no_pattern_is_claimed_where_there_is_none():
    assert refuted("(-1)^k > 0").hints == ()


def test_the_failing_link_its_values_and_the_derived_side_are_shown():
    text = str(refuted("0 < d < E(norm(x)^4) == d^2"))
    assert "link 3 fails: E(norm(x)^4) == d^2" in text
    assert "false at d = 2\n    left  = 8\n    right = 4" in text
    assert "derived: E(norm(x)^4) == " in text


def test_a_narrow_miss_is_shown_with_its_size():
    assert "left - right = 9.27e-05" in str(refuted("pi <= 3.1415"))
    assert "left - right" not in str(refuted("pi <= 3"))


def test_a_wrong_order_is_explained_in_its_own_terms():
    assert "the error outgrows O(...)" in str(refuted("d^2 == O(d) as d -> oo"))
    assert "left/right tends to 2" in str(refuted("2 * d ~ d as d -> oo"))
