"""Round counts are decided exactly."""

import math
from decimal import Context
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

import finite_robust as fr
from tests.instances import refused

PRECISE = Context(prec=200)


@given(st.integers(1, 1000), st.integers(1, 999))
def test_roboost_rounds_against_decimal_arithmetic(b, e):
    expected = math.ceil(Fraction(PRECISE.ln(PRECISE.divide(2000, e))) * 1000 / b)
    assert fr.bounds.roboost_rounds(beta=b / 1000, epsilon=e / 1000) == expected


@pytest.mark.parametrize("T", [1, 3, 40])
def test_no_float_decides_a_near_tie(T):
    tie, hair = 2 / Fraction(PRECISE.exp(T)), Fraction(1, 10**100)
    assert fr.bounds.roboost_rounds(beta=1, epsilon=tie + hair) == T
    assert fr.bounds.roboost_rounds(beta=1, epsilon=tie - hair) == T + 1


def test_a_count_past_the_precision_of_a_float_is_right_to_the_last_digit():
    T = fr.bounds.roboost_rounds(beta="1e-40", epsilon=0.5)
    assert (T, type(T)) == (math.ceil(Fraction(PRECISE.ln(4)) * 10**40), int)


@pytest.mark.parametrize(("beta", "epsilon"), [(0, 0.1), (1.1, 0.1), (0.5, 0), (0.5, 1), (-1, 0.1)])
def test_rates_out_of_range(beta, epsilon):
    with refused("must lie in"):
        fr.bounds.roboost_rounds(beta=beta, epsilon=epsilon)
