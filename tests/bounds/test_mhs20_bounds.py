"""The bounds of MHS20, against scans of their definitions and decimal arithmetic."""

import math
from decimal import Context
from fractions import Fraction
from itertools import count, product

import pytest

from finite_robust import bounds
from tests.instances import refused


def ln(x):
    return Fraction(Context(prec=80).ln(x))


def phi(d, n):
    return sum(math.comb(n, i) for i in range(d + 1))


def test_sauer_counts_the_small_subsets():
    for d, n in product(range(-1, 9), range(9)):
        assert bounds.sauer(vc=d, points=n) == sum(s.bit_count() <= d for s in range(2**n))


@pytest.mark.parametrize("k", [1, 3, 5, 9])
@pytest.mark.parametrize("d", [-1, 0, 1, 2, 3])
def test_the_dimensions_of_majorities_against_a_scan(d, k):
    dual = max((n for n in range(300) if 2**n <= phi(d, n * k)), default=-1)
    primal = max((n for n in range(300) if 2**n <= phi(d, n) ** k), default=-1)
    assert bounds.majority_dual_vc(dual_vc=d, k=k) == dual
    assert bounds.majority_vc(vc=d, k=k) == primal


@pytest.mark.parametrize("m", [1, 2, 17, 7500, 10**30])
def test_the_rounds_of_alpha_boost(m):
    assert bounds.alpha_boost_rounds(m) == max(1, math.ceil(38 * ln(m)))
    T = bounds.alpha_boost_rounds(m, multiplier="paper")
    assert max(1, math.ceil(112 * ln(m))) == T
    step = math.log1p(math.sqrt(2 * math.log(m) / T)) / 2
    assert float(bounds.alpha_boost_step(m)) == pytest.approx(step, rel=1e-12)


@pytest.mark.parametrize("b", [Fraction(2, 5), Fraction(1, 2), Fraction(5, 8), Fraction(9, 10)])
@pytest.mark.parametrize("m", [2, 8, 27])
def test_the_schedule_gives_five_ninths_by_the_certificate(m, b):
    T = bounds.alpha_boost_rounds(m, multiplier=b)
    for rounds in (0, 3, 10, T):
        potential = m * ((1 + 2 * b) / 3) ** rounds
        hits = next(hits for hits in count() if b**hits <= potential)
        assert bounds.alpha_boost_votes(m, rounds=rounds, multiplier=b) == hits
    assert 9 * hits >= 5 * T


def test_a_multiplier_with_no_schedule_is_refused():
    with refused("1/4.*5/9"):
        bounds.alpha_boost_rounds(8, multiplier="1/4")


@pytest.mark.parametrize("rounds", [1, 26, 27, 28, 3**40])
def test_the_tries_are_the_fewest_even_at_a_tie(rounds):
    r = bounds.alpha_boost_tries(rounds=rounds, delta="1/9")
    failures = [bounds.alpha_boost_failure(rounds=rounds, tries=tries) for tries in (r, r - 1)]
    assert failures[0] <= Fraction(1, 9) < failures[1]


@pytest.mark.parametrize("d", [0, 1, 3])
def test_the_sparsification_sizes_against_a_scan(d):
    N = next(N for N in count(8) if 4 * phi(d, 2 * N) * math.exp(-N / 32) <= 0.1)
    assert bounds.sparsification_size_by_dimension(dual_vc=d, epsilon=0.5, delta=0.1) == N
    N = next(N for N in count() if 2 * (d + 1) * math.exp(-2 * N / 100) <= 0.1)
    assert bounds.sparsification_size(patterns=d + 1, epsilon=0.1, delta=0.1) == N


def test_the_compression_bound():
    near, hair = (3 * ln(50) + ln(20)) / 47, Fraction(1, 10**70)
    assert near - hair < bounds.compression_risk(k=3, m=50, delta=0.05) < near + hair
    assert bounds.compression_risk(k=3, m=3, delta=0.05) == 1
    assert bounds.compression_risk(k=0, m=2, delta="1/4") == bounds.ln(2)
    assert bounds.robustify_risk(k=1, m=9, delta="2/3") == bounds.ln(3) / 2


@pytest.mark.parametrize(("b", "T"), [(3, 5), (5, 3), (8, 3), (10, 300)])
def test_the_calls_of_theorem_3_5_at_a_whole_power(b, T):
    calls = [bounds.reduction_calls(u=b**T + step, epsilon=Fraction(2, b)) for step in (-1, 0, 1)]
    assert calls == [T, T, T + 1]


@pytest.mark.parametrize("M", [0, 1, 4, 30])
def test_the_streak_keeps_the_failure_below_delta(M):
    rates = {"mistake_bound": M, "epsilon": "1/10", "delta": "1/20"}
    L = bounds.streak_length(**rates)
    assert (math.ceil(10 * ln(20 * M)) if M else 0) == L
    assert bounds.streak_failure(mistake_bound=M, risk="1/10", streak=L) <= Fraction(1, 20)
    assert bounds.online_sample_size(**rates) == M * L


def test_empty_inputs():
    assert bounds.robustify_calls(inflated=0, tries=3) == 0
    assert (bounds.halving_mistakes(0), bounds.assouad(-1)) == (-1, 0)
