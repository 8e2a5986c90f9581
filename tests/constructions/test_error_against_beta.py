"""The learner that shows that β/2 cannot be passed, and the second gadget."""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest

import finite_robust as fr
from finite_robust.constructions import (
    barely_is_not_enough,
    constant_guesser,
    constant_guesser_failure,
    second_gadget,
)
from tests.instances import refused


@pytest.mark.parametrize(("k", "m"), [(1, 0), (3, 0), (3, 2), (4, 1), (2, 3)])
@pytest.mark.parametrize("guess", [0, "3/5", 1])
def test_the_closed_form_is_the_law_of_the_learner(k, m, guess):
    gadget, learner = barely_is_not_enough(k), constant_guesser(guess)
    P, V = gadget.distributions[1], gadget.U.overlap()

    def numbers(rng):
        h = learner(P.sample(m, rng=rng), rng=rng)
        return P.mass(fr.robust_region(h, V)), fr.risk(h, P)

    law = fr.law(numbers)
    for beta, epsilon in product(map(Fraction, ["0", "1/2", "1"]), map(Fraction, ["0", "1/3"])):
        failure = sum(p for (mass, error), p in law.items() if mass < beta or error > epsilon)
        assert (
            constant_guesser_failure(k=k, m=m, guess=guess, beta=beta, epsilon=epsilon) == failure
        )


@pytest.mark.parametrize(("k", "m"), [(2, 20), (3, 12)])
def test_definition_1_on_all_distributions(k, m):
    gadget, beta, tau = barely_is_not_enough(k), Fraction(1, 4), Fraction(1, 4)

    def worst(guess):
        rates = {"beta": beta, "epsilon": beta / 2 + tau, "tolerance": "1/100"}
        learner = constant_guesser(guess)
        return fr.worst_case_failure(learner, gadget.U, gadget.concepts, m=m, **rates)

    assert 0 < worst(beta + tau).upper <= 5 / (4 * math.e * m * tau**2) < 1


@pytest.mark.parametrize("k", [10, 100, 1000])
def test_definition_1_on_large_gadgets(k):
    beta, tau, m = Fraction(2, 5), Fraction(1, 8), 100
    rates = {"k": k, "m": m, "beta": beta, "epsilon": beta / 2 + tau}
    assert constant_guesser_failure(guess=beta + tau, **rates) <= 5 / (4 * math.e * m * tau**2) < 1


def test_an_error_below_half_of_beta_fails_on_a_large_gadget():
    for guess in ("2/5", "1/2", "3/5"):
        assert constant_guesser_failure(k=1000, m=5, guess=guess, beta="1/2", epsilon="1/5") > 0.99


@pytest.mark.parametrize(("k", "m"), [(1, 0), (1, 1), (2, 0), (2, 1), (2, 2)])
def test_the_best_trade_on_the_second_gadget(k, m):
    gadget = second_gadget(k)
    U, Ps = gadget.U, gadget.distributions
    for c, P in zip(gadget.concepts, Ps, strict=True):
        assert fr.uniform(U.space, fr.robust_region(c, U)).labeled(c) == P
    scores = {
        tuple(P.mass(fr.robust_region(h, U.overlap())) - fr.risk(h, P) for P in Ps)
        for h in fr.all_classifiers(U.space)
    }
    truths = defaultdict(list)
    for j, P in enumerate(Ps):
        for S in product(P, repeat=m):
            truths[S].append(j)
    best = sum(max(sum(score[j] for j in js) for score in scores) for js in truths.values())
    assert best / (2**k * k**m) == 1 - (1 - Fraction(1, k)) ** m / 2
    assert fr.bayes_robust_risk(U, Ps, 0) == 0


def test_refusals():
    with refused("space of barely_is_not_enough"):
        constant_guesser("1/2")(second_gadget(3).distributions[0], rng=0)
    with pytest.raises(fr.TooLargeError, match="largest that fits"):
        constant_guesser_failure(k=10**7, m=1, guess="1/2", beta="1/2", epsilon="1/3")
