from decimal import Decimal
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.decimals import bits_needed, decimal_text, rounded, rounded_down, rounded_up
from symbolic.language.errors import InputError


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.fractions(-1000, 1000, max_denominator=999), st.integers(-300, 300), st.integers(1, 40))
def test_the_decimals_enclose_the_value(fraction, exponent, digits):
    exact = fraction * Fraction(10) ** exponent
    with ctx.workprec(bits_needed(digits)):
        ball = arb(fmpq(exact.numerator, exact.denominator))
        shown, error = map(Fraction, rounded(ball, digits))
        low, high = Fraction(rounded_down(ball, digits)), Fraction(rounded_up(ball, digits))
    unit = abs(exact) / 10 ** (digits - 1)
    assert abs(shown - exact) <= error <= unit
    assert low <= exact <= high <= low + 2 * unit


def test_only_significant_digits_are_shown():
    assert str(rounded(arb(1.23456789, 0.0004), 9)[0]) in ("1.23", "1.235")
    shown, error = rounded(arb(0.001, 0.01), 9)
    assert shown == 0
    assert error >= Decimal("0.011")


def test_small_numbers_have_an_exponent():
    assert [decimal_text(Decimal(text)) for text in ("0.00012", "0.000012", "0")] == [
        "0.00012",
        "1.2e-5",
        "0",
    ]


def test_a_number_beyond_decimals_is_refused():
    with pytest.raises(InputError, match="too large"):
        rounded(arb(10) ** 10**18, 5)
