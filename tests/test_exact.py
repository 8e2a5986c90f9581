"""Numbers as users type them, and fractions that are too long to print."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

import finite_robust as fr
from finite_robust.exact import fraction, rate, whole
from tests.instances import refused


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (0.1, "1/10"),
        (1 / 3, "1/3"),
        (0.1 + 0.2, "0.30000000000000004"),
        (0.569282277, "0.569282277"),
        (1e-300, "1e-300"),
        (np.float32(0.1), "1/10"),
        (np.float32(1 / 3), "1/3"),
        (np.float16(0.25), "1/4"),
        (np.uint64(2**64 - 1), 2**64 - 1),
        (Decimal("0.333"), "333/1000"),
        (" −1 / 3 ", "-1/3"),
        ("12.5%", "1/8"),
        ("1e-3", "1/1000"),
    ],
)
def test_numbers_are_read_exactly(value, exact):
    number = fraction(value, "x")
    assert (number, type(number.numerator)) == (Fraction(exact), int)


@given(st.fractions(0, 1, max_denominator=10**6))
def test_a_simple_fraction_survives_being_a_float(number):
    assert fraction(float(number), "x") == number


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_float_is_read_as_a_number_that_rounds_to_it(value):
    assert float(fraction(value, "x")) == value


@pytest.mark.parametrize(
    "value",
    [math.nan, -math.inf, Decimal("NaN"), "1/0", "", "1/2/3", "1e999999999", None, 1j, np.ones(2)],
)
def test_what_is_not_a_number(value):
    with refused("the radius must be a finite number"):
        fraction(value, "the radius")


def test_whole_numbers_and_rates():
    assert [whole(value, "m") for value in (0, 3.0, "4", np.int8(5))] == [0, 3, 4, 5]
    assert (rate(0, "δ", zero=True), rate(1, "β", one=True)) == (0, 1)
    for read, value in [(whole, -1), (whole, 2.5), (whole, True), (rate, 0), (rate, 1)]:
        with refused(f"m must .*, not {value}"):
            read(value, "m")


def test_a_probability_with_thousands_of_digits_prints_approximately_and_stays_exact():
    D = fr.Distribution.from_weights(fr.line(2), [1, 3 * 10**5000 - 1])
    p = D(0)
    assert p == Fraction(1, 3 * 10**5000) == pickle.loads(pickle.dumps(p))
    assert hash(p) == hash(Fraction(1, 3 * 10**5000))
    assert str(p) == repr(p) == f"{p}" == f"{p:>25}".strip() == "≈3.33333333333e-5001"
    assert f"{p:.2e}" == "≈3.33e-5001"
    for result in (1 - p, p * p, Fraction(1, 2) + p, 1 / p, -p, p**2, D):
        assert "≈" in str(result)
    assert str(p / p) == "1"
