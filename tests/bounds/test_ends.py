"""Each bound at the ends of its domain, where the value is plain to see, and one step outside."""

from fractions import Fraction

import pytest

import finite_robust as fr
from finite_robust import bounds
from tests.instances import refused

HALF = Fraction(1, 2)


def test_rates_of_0_and_1():
    assert bounds.roboost_learner_error(beta=1, epsilon=HALF) == Fraction(1, 4)
    for p in (0, 1):
        assert bounds.per_example_abort(uncovered=p, m=3, epsilon=HALF) == 1 - p
        assert bounds.streak_failure(mistake_bound=3, risk=p, streak=2) == 1 - p
        assert bounds.cascade_risk(beta=1, error=p, rounds=3) == p
        assert bounds.barely_robust_beta(epsilon=p) == Fraction(1 - p, 2)
        assert bounds.weak_robust_risk(beta=1, error=p) == p
        assert bounds.weak_robust_risk(beta=p, error=0) == 1 - p


@pytest.mark.parametrize(
    ("bound", "others", "name", "least", "value"),
    [
        (bounds.two_layer_calls, {"beta": 1, "m": 1}, "tries", 1, 2),
        (bounds.barely_robust_beta, {"epsilon": HALF}, "labels", 1, HALF),
        (bounds.gadget_risk, {"m": 1}, "k", 1, 0),
        (bounds.sauer, {"points": 3}, "vc", -1, 0),
        (bounds.assouad, {}, "vc", -1, 0),
        (bounds.majority_dual_vc, {"k": 3}, "dual_vc", -1, -1),
        (bounds.majority_dual_vc, {"dual_vc": 2}, "k", 1, 2),
        (bounds.majority_vc, {"k": 3}, "vc", -1, -1),
        (bounds.majority_vc, {"vc": 2}, "k", 1, 2),
        (bounds.alpha_boost_rounds, {}, "m", 1, 1),
        (bounds.alpha_boost_step, {}, "m", 1, 0),
        (bounds.alpha_boost_votes, {"rounds": 1}, "m", 1, 1),
        (bounds.alpha_boost_failure, {"rounds": 1}, "tries", 1, Fraction(1, 3)),
        (bounds.alpha_boost_tries, {"delta": "1/9"}, "rounds", 1, 2),
        (bounds.sparsification_size, {"epsilon": HALF, "delta": HALF}, "patterns", 1, 3),
        (bounds.robustify_calls, {"inflated": 1}, "tries", 1, 1),
        (bounds.reduction_calls, {"epsilon": HALF}, "u", 1, 0),
        (bounds.reduction_sample_size, {}, "u", 1, 0),
        (bounds.mistake_oracle_calls, {}, "u", 1, 0),
    ],
)
def test_the_least_count(bound, others, name, least, value):
    assert bound(**others, **{name: least}) == value
    with refused(f"^{name} must be a whole number of at least {least}, "):
        bound(**others, **{name: least - 1})


def test_the_longest_number_has_a_mebibit():
    assert bounds.sauer(vc=2**20, points=2**20) == 1 << 2**20
    with pytest.raises(fr.TooLargeError, match="bits"):
        bounds.sauer(vc=2**20 + 1, points=2**20 + 1)


def test_a_dimension_whose_search_could_not_end_is_refused_at_once():
    with pytest.raises(fr.TooLargeError, match="bits"):
        bounds.majority_vc(vc=2**15 + 1, k=3)


@pytest.mark.parametrize("sign", [-1, 1])
def test_the_argument_of_exp_has_a_limit(sign):
    assert (bounds.exp(sign * 10**99) > 1) == (sign > 0)
    with pytest.raises(fr.TooLargeError, match="argument of exp"):
        assert bounds.exp(sign * 10**101) > 1
