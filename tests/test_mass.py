"""A mass reads the floats that it meets as the constructors do."""

import copy
import math
import operator as op
import pickle
import statistics
from fractions import Fraction

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.exact import Mass

ARITHMETIC = [op.add, op.sub, op.mul, op.truediv, op.mod, op.floordiv, divmod]
COMPARISONS = [op.eq, op.ne, op.lt, op.le, op.gt, op.ge]
TYPED = [
    (0.1, Fraction(1, 10)),
    (1 / 3, Fraction(1, 3)),
    (np.float64(1 / 3), Fraction(1, 3)),
    (np.float32(0.1), Fraction(1, 10)),
    (np.float16(0.1), Fraction(1, 10)),
    (np.int64(2**62), Fraction(2**62)),
    (True, Fraction(1)),
    (Fraction(2, 7), Fraction(2, 7)),
]


@pytest.mark.parametrize("operation", ARITHMETIC + COMPARISONS)
def test_a_float_on_either_side_is_read_as_typed(operation):
    for typed, meant in TYPED:
        for plain in (Fraction(1, 10), Fraction(1, 3), Fraction(7, 3)):
            got = operation(Mass(plain), typed), operation(typed, Mass(plain))
            assert repr(got) == repr((operation(plain, meant), operation(meant, plain)))
            assert Fraction not in map(type, got)


def test_every_result_is_a_mass_again():
    third = fr.uniform(fr.line(3))(0)
    results = [-third, +third, abs(third), third**2, third**-1.0, sum([third] * 2), 0.1 ** Mass(2)]
    results += [round(third, 1), copy.deepcopy(third), pickle.loads(pickle.dumps(third))]
    results += [statistics.mean([third, third]), Fraction(1, 3) ** Mass(2), 3 ** Mass(-1)]
    assert set(map(type, results)) == {Mass}
    assert results == [-1 / 3, 1 / 3, 1 / 3, 1 / 9, 3, 2 / 3, 0.01, 0.3, *[1 / 3] * 3, 1 / 9, 1 / 3]
    assert (Mass(1, 4) ** 0.5, 4 ** Mass(1, 2)) == (0.5, 2.0)


def test_operands_stay_as_they_were():
    plain = Fraction(1, 3)
    assert [plain + Mass(0), plain * Mass(1), plain ** Mass(1)] == [1 / 3] * 3
    assert type(plain) is Fraction


def test_infinity_and_nan():
    for kind in (float, np.float32):
        assert -kind("inf") < Mass(10**400) < kind("inf")
        assert Mass(1, 3) + kind("inf") == math.inf
        assert [holds(Mass(1), kind("nan")) for holds in COMPARISONS] == [0, 1, 0, 0, 0, 0]


def test_arrays_are_read_entry_by_entry():
    tenths = np.array([[0.1, 0.2]], np.float32)
    assert (tenths <= Mass(1, 10)).tolist() == (Mass(1, 5) != tenths).tolist() == [[True, False]]
    assert (1 - tenths * Mass(0)).tolist() == [[1, 1]]


def test_text_compares_as_the_number_that_it_spells():
    assert Mass(1, 3) == "1/3"
    assert "25%" < Mass(1, 3) != "a third"


def test_it_prints_and_hashes_as_a_fraction():
    third = Mass(1, 3)
    assert f"{third} {third!r} {third:>4} {third:.2f}" == "1/3 Fraction(1, 3)  1/3 0.33"
    assert {Fraction(1, 3): "found"}[third] == "found"
    assert third in [0.1, 1 / 3]
    assert str(third**10000) == "≈6.12989172395e-4772"
    assert f"{third**1000:.2e}" == "≈7.56e-478"


def test_a_power_of_two_is_not_read_as_its_rounded_decimal():
    assert all(Mass(3, 2**k) == 3 * 0.5**k for k in range(900))
    assert Mass(2**70) == 2.0**70
    for size in (2, 60):
        weights = [0.5**k for k in range(30, 30 + size)]
        assert fr.Distribution.from_weights(fr.line(size), weights)(size - 1) * (2**size - 1) == 1
