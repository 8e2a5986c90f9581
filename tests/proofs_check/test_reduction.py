"""The values that the statements on Algorithm 1 quote."""

from fractions import Fraction

import finite_robust as fr
from proofs_check.mhs20.two_stage_draws import drawn


def test_a_shared_perturbation_is_drawn_twice_as_often():
    U = fr.Perturbation({0: [0, 1], 1: [1]})
    law = drawn(U, fr.Sample(U.space, enumerate("++")), ())
    assert law == {(0, 1): Fraction(1, 3), (1, 1): Fraction(2, 3)}


def test_the_printed_totals():
    X = fr.line(3)
    law = drawn(fr.identity(X), fr.Sample(X, enumerate("-+")), ("-++",), printed=True)
    assert law == {(0, -1): Fraction(4, 9), (1, 1): Fraction(5, 9)}
