"""Exact reals against decimal arithmetic at 200 digits, and their ties."""

import math
import operator
import pickle
from decimal import Context, Decimal
from fractions import Fraction
from typing import Annotated

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.bounds import ExactReal, exp, ln
from finite_robust.exact import Mass
from tests.instances import refused, seeded

PRECISE = Context(prec=200)
HAIR = Fraction(1, 10**150)


def expression(rng, depth):
    """A value, and a fraction that is very near it."""
    if depth:
        join = rng.choice([operator.add, operator.sub, operator.mul, operator.truediv])
        (x, near_x), (y, near_y) = expression(rng, depth - 1), expression(rng, depth - 1)
        return join(x, y), join(near_x, near_y)
    q = Fraction(rng.randint(2, 999), 1009) * rng.choice([1, 7])
    ours, theirs = rng.choice([(ln, PRECISE.ln), (exp, PRECISE.exp), (Fraction, Decimal)])
    return ours(q), Fraction(theirs(PRECISE.divide(q.numerator, q.denominator)))


@pytest.mark.parametrize("seed", range(100))
def test_comparing_and_rounding_to_150_digits(seed):
    x, near = expression(seeded(seed), seed % 4)
    assert near - HAIR < x < near + HAIR
    assert not x <= near - HAIR
    assert not near + HAIR <= x
    assert x != near + HAIR
    assert (math.floor(x), math.ceil(x)) == (math.floor(near), math.ceil(near))
    assert (round(x), round(x, 40), float(x)) == (round(near), round(near, 40), float(near))
    assert abs(x) >= 0
    copy = pickle.loads(pickle.dumps(x))
    assert (copy, hash(copy)) == (x, hash(x))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (lambda: ln(8) / ln(2), 3),
        (lambda: ln("4/9") / ln("27/8"), Fraction(-2, 3)),
        (lambda: ln(6) - ln(2) - ln(3) + Fraction(1, 2), Fraction(1, 2)),
        (lambda: ln(12**5000) / (2 * ln(2) + ln(3)), 5000),
        (lambda: (2 + 2 * exp(1)) / (1 + exp(1)), 2),
        (lambda: exp(1) * ln(2) - ln(2) * exp(1), 0),
        (lambda: 0 / ln(2) + 0 * exp(2) + ln(1) + exp(0), 1),
    ],
)
def test_a_rational_result_is_a_fraction(value, expected):
    assert (value(), type(value())) == (expected, Mass)


def test_equal_values_are_equal_however_they_were_made():
    assert len({ln(8), 3 * ln(2), ln(16) - ln(2), -ln("1/8")}) == 1
    assert ln(4) <= 2 * ln(2) <= ln(4)
    assert type(ln(6) / ln(2)) is type((1 + ln(8)) / ln(2)) is ExactReal


def test_a_tie_that_is_not_recognized_is_refused():
    with pytest.raises(fr.TooLargeError, match="tie"):
        math.ceil(exp(ln(2)))


def test_values_beyond_a_float():
    tiny = fr.bounds.geometric_tail(10**15)
    assert 0 < tiny < Fraction(1, 10**5000)
    assert 1 - tiny < 1 < 1 + tiny
    assert (math.ceil(tiny), float(tiny)) == (1, 0)
    assert ln(1 + Fraction(1, 10**500)) > 0


def test_other_kinds_of_number():
    assert np.int64(0) < ln(2) < np.float32(0.7)
    assert -math.inf < ln(2) < Decimal("0.7") < math.inf
    assert ln(2) not in (math.nan, "ln 2", None)
    with refused("above 0"):
        ln(1 - exp(1))
    with refused("finite number"):
        exp("e")


def test_printing():
    assert str(1 - ln(2) / 3) == "1 - 1/3·ln(2) ≈ 0.768951"
    assert f"{exp(-1):.3f} {exp(-1):.1%}" == "0.368 36.8%"
    assert repr(ln(10**5000)) == "≈11512.9"


def test_a_claim_with_an_irrational_bound():
    def tail(m: Annotated[int, range(1, 9)]):
        return fr.at_most(Fraction(3, 4) ** m, fr.bounds.geometric_tail(m))

    def too_fast(m: Annotated[int, range(1, 9)]):
        return fr.at_most(exp(-m) + Fraction(3, 4) ** m, fr.bounds.geometric_tail(m))

    verdict = fr.check(tail)
    assert (verdict.outcome, verdict.tightest.rhs) == ("unrefuted", exp("-1/4"))
    assert exp(-2) <= verdict.least_bound < exp(-2) + 1e-18
    assert "3/4 ≤ exp(-1/4) ≈ 0.778801" in repr(verdict)
    assert fr.check(too_fast).counterexample == {"m": 1}


def test_a_tower_of_exponentials_is_refused():
    with pytest.raises(fr.TooLargeError, match="argument of exp"):
        repr(fr.bounds.exp(fr.bounds.exp(10**12)))


@pytest.mark.parametrize("tenth", [0.1, np.float32(0.1), np.float64(0.1)])
def test_a_float_means_what_was_typed(tenth):
    bounds, tiny = fr.bounds, fr.bounds.exp(-100)
    assert Fraction(1, 10) - tiny < tenth < Fraction(1, 10) + tiny
    assert tiny + tenth - tiny == tenth + tiny - tiny == Fraction(1, 10)
    assert "1/10" < tenth + tiny < np.float32("inf")
    for zero in (
        bounds.ln(1),
        bounds.exp(0) - 1,
        bounds.barely_robust_beta(epsilon=1, tau=0.5),
        bounds.compression_risk(k=2, m=1, delta=0.5) - 1,
        bounds.gadget_risk(k=1, m=1),
        bounds.alpha_boost_step(1),
        round(tiny, 2),
    ):
        assert zero + Fraction(1, 10) == tenth


def test_numbers_of_5000_digits_print():
    long = 10**5000 + 1
    for value in (fr.bounds.ln(long), long * fr.bounds.ln(2), fr.bounds.exp(Fraction(1, long))):
        assert len(f"{value} {value!r} {value:.3e}") < 200
    assert str(fr.bounds.uncovered_mass(beta=0.1, rounds=5000)).startswith("≈")
