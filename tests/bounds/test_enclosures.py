"""An interval must hold its number, or a comparison could come out wrong."""

import math
from decimal import Context
from fractions import Fraction

import pytest
from mpmath import libmp

import finite_robust as fr
from finite_robust.bounds import enclosures, exp, ln
from finite_robust.exact import Mass
from tests.instances import refused, seeded

PRECISE = Context(prec=100)


def ends(interval):
    return [Fraction(*libmp.to_rational(end)) for end in interval]


@pytest.mark.parametrize("bits", [8, 64])
def test_an_interval_holds_its_number(bits):
    rng = seeded(bits)
    for _ in range(50):
        q = Fraction(rng.randint(1, 3000), 1009)
        low, high = ends(around := enclosures.around(q, bits))
        assert low <= q <= high
        for name in ("ln", "exp"):
            true = getattr(PRECISE, name)(PRECISE.divide(q.numerator, q.denominator))
            low, high = ends(enclosures.apply(name, around, bits=bits))
            assert low <= Fraction(true) <= high


@pytest.mark.parametrize("name", ["ln", "exp"])
def test_it_still_does_if_mpmath_rounds_to_the_wrong_side(name, monkeypatch):
    true = Fraction(getattr(PRECISE, name)(3))
    below, _ = enclosures.around(true, 64)
    monkeypatch.setitem(enclosures._OPERATIONS, name, lambda x, bits: (below, below))
    low, high = ends(enclosures.apply(name, enclosures.around(Fraction(3), 64), bits=64))
    assert low < true < high


def test_only_disjoint_intervals_have_an_order():
    spans = [(a, b) for a in range(4) for b in range(a, 4)]
    for a, b in spans:
        for c, d in spans:
            left, right = (tuple(map(libmp.from_int, span)) for span in [(a, b), (c, d)])
            assert enclosures.order(left, right) == (1 if a > d else -1 if b < c else 0)


def test_a_rational_gap_has_its_sign_however_small():
    hair = Fraction(1, 10**40)
    assert ln(2) - hair < ln(2) < ln(2) + hair
    assert ln(2) + hair > ln(2) > ln(2) - hair


def test_the_precision_goes_up_to_what_the_refusal_names():
    assert 1 + exp(-45_000) > 1  # e^−45,000 is about 2^−64,921
    with pytest.raises(fr.TooLargeError, match=r"65,536 bits .* sign of exp\(ln\(2\)\) - 2:"):
        assert exp(ln(2)) == 2


def test_they_behave_like_pythons_numbers():
    assert (round(exp(1)), type(round(exp(1)))) == (3, int)
    assert (0 * ln(2), type(0 * ln(2))) == (0, Mass)
    assert exp(ln(2)) - 1
    assert f"{exp(1):.2E} {exp(1):.2F} {exp(1):.2G}" == "2.72E+0 2.72 2.7"
    assert f"{exp(1)}" == "exp(1) ≈ 2.71828"
    assert -math.inf < -exp(1)
    with refused("argument of ln must be above 0"):
        ln(0)
    with refused("argument of exp"):
        exp("e")


@pytest.mark.parametrize(
    ("value", "formula"),
    [
        (lambda: 1 - ln(2), "1 - ln(2)"),
        (lambda: exp(ln(3) + 1), "exp(ln(3) + 1)"),
        (lambda: (1 + ln(3)) / ln(2), "(ln(3) + 1)/ln(2)"),
        (lambda: ln(2) / (3 * exp(1)), "ln(2)/(3·exp(1))"),
        (lambda: exp(ln(10**70)), ""),
    ],
)
def test_the_formula_reads_as_the_number_was_made(value, formula):
    assert repr(value()).partition("≈")[0].strip() == formula
