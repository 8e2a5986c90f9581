"""The bounds of BMSZ22, against decimal arithmetic and the events that they count."""

import math
from decimal import Context
from fractions import Fraction
from itertools import product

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


@given(st.integers(1, 99), st.integers(1, 99), st.integers(1, 999), st.integers(0, 60))
def test_the_constants_of_theorem_1_do_what_its_proof_needs(b, e, d, own):
    beta, epsilon, delta = Fraction(b, 100), Fraction(e, 100), Fraction(d, 1000)
    rates = {"beta": beta, "epsilon": epsilon}
    T = fr.bounds.roboost_rounds(**rates)
    error = fr.bounds.roboost_learner_error(**rates)
    assert fr.bounds.cascade_risk(beta=beta, error=error, rounds=T) <= epsilon
    share = fr.bounds.roboost_learner_failure(**rates, delta=delta)
    assert 2 * T * share == delta
    m = fr.bounds.roboost_sample_size(**rates, delta=delta)
    assert fr.bounds.geometric_tail(m) <= share < fr.bounds.geometric_tail(m - 1)
    assert fr.bounds.roboost_sample_size(**rates, delta=delta, m=own) == max(m, own)
    budget = fr.bounds.roboost_budget(m=max(m, own), epsilon=epsilon)
    assert (budget - 1) * epsilon < 4 * max(m, own) <= budget * epsilon
    assert fr.bounds.roboost_draws(**rates, delta=delta, m=own) == T * budget


def test_the_cascade_risk_is_the_sum_over_the_rounds():
    beta, error = Fraction(2, 7), Fraction(1, 9)
    for T in range(6):
        total = sum((1 - beta) ** t * error for t in range(T)) + (1 - beta) ** T
        assert fr.bounds.cascade_risk(beta=beta, error=error, rounds=T) == total


def test_the_printed_abort_counts_the_runs_of_misses():
    runs = list(product(range(2), repeat=10))  # two examples, with ⌊4/ε⌋ = 5 draws each
    aborted = sum(not any(run[:5]) or not any(run[5:]) for run in runs)
    found = fr.bounds.per_example_abort(uncovered="1/2", m=2, epsilon="3/4")
    assert found == Fraction(aborted, len(runs))


def test_the_gadget_risk_is_half_the_unseen_share():
    for m in range(5):
        unseen = sum(3 - len(set(sample)) for sample in product(range(3), repeat=m))
        assert fr.bounds.gadget_risk(k=3, m=m) == Fraction(unseen, 2 * 3 * 3**m)


@given(st.integers(1, 49), st.integers(1, 999))
def test_the_vote_is_the_least_that_hoeffding_allows(t, d):
    tau, delta = Fraction(t, 100), Fraction(d, 1000)
    n = fr.bounds.label_vote_size(tau=tau, delta=delta)
    assert fr.bounds.exp(-2 * n * tau**2) <= delta < fr.bounds.exp(-2 * (n - 1) * tau**2)


def test_a_power_too_long_to_write_is_refused_and_a_long_one_prints():
    with pytest.raises(fr.TooLargeError, match="bits"):
        fr.bounds.uncovered_mass(beta="1/3", rounds=10**12)
    assert fr.bounds.uncovered_mass(beta=1, rounds=10**12) == 0
    assert str(fr.bounds.cascade_risk(beta="1/3", error="1/9", rounds=20000)).startswith("≈0.3333")
