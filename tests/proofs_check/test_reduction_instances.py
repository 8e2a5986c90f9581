"""The learners and the shortcuts of these statements are what the statements say they are."""

import math
from fractions import Fraction

import pytest

import finite_robust as fr
from proofs_check.bmsz22 import two_layers, worst_cases
from proofs_check.classic.online_bounds import most_mistakes
from proofs_check.mhs20 import sparse_votes
from tests.instances import seeded


@pytest.mark.parametrize(("T", "N"), [(2, 9), (3, 6), (4, 8), (5, 5)])
@pytest.mark.parametrize("epsilon", [Fraction(1, 4), Fraction(1, 3), Fraction(1, 2)])
def test_the_count_for_thresholds_is_the_law_of_the_draws(T, N, epsilon):
    voters = list(fr.thresholds(fr.line(T - 1)))
    assert sparse_votes.drift_of_thresholds(T, N, epsilon) == sparse_votes.drift(voters, N, epsilon)


@pytest.mark.parametrize("seed", range(20))
def test_the_careless_learner_keeps_its_promise_on_any_weights(seed):
    rng, (U, S) = seeded(seed), two_layers.tiles((1,) * 5)
    examples = rng.sample(list(S), rng.randint(1, 5))
    P = fr.LabeledDistribution.from_weights(S.space, {e: rng.choice([1, 2, 20]) for e in examples})

    def misses(rng):
        h = two_layers.EXACT.learner()(P, rng)
        return 2 * P.mass(fr.robust_region(h, U.overlap())) < 1 or 12 * fr.risk(h, P) > 1

    assert fr.law(misses)[True] == (Fraction(1, 24) if len(P.labels) == 2 else 0)


@pytest.mark.parametrize(("fewer", "keeps"), [(0, True), (1, False)])
def test_the_sampled_learner_only_just_keeps_its_promise(fewer, keeps):
    """It fails most where a mass is just above the error 1/18, or just below β = 1/3."""
    barely, (U, S) = two_layers.SAMPLED, two_layers.tiles((1, 1))

    def failure(light):
        P = fr.LabeledDistribution.from_weights(S.space, {(1, 1): light, (4, -1): 9000 - light})
        law = fr.law(lambda rng: barely.learner()(P.sample(barely.m - fewer, rng), rng))
        return law.probability(
            lambda h: 3 * P.mass(fr.robust_region(h, U.overlap())) < 1 or 18 * fr.risk(h, P) > 1
        )

    assert two_layers.required(barely.beta) == (Fraction(1, 18), Fraction(1, 36))
    assert (36 * max(map(failure, [501, 2999, 4500, 6001, 8499])) <= 1) == keeps


def test_on_samples_the_outer_layer_may_need_several_rounds():
    U, S = two_layers.tiles((1, 2))
    barely = two_layers.SAMPLED
    law = fr.law(
        lambda rng: getattr(two_layers.boosted(barely, U, S, tries=1, rng=rng), "learner_calls", 0)
    )
    assert max(law) > 2 * 2  # a cascade that loses nothing takes two calls
    assert len(two_layers.boosted(barely, U, S, rng=0).rounds[0].inner.rounds[0].sample) == 63


@pytest.mark.parametrize("copies", [(1, 10, 5, 1, 1), (1, 7, 4)])
def test_the_outer_layer_needs_several_rounds(copies):
    run = two_layers.boosted(
        two_layers.EXACT._replace(failure=Fraction(0)), *two_layers.tiles(copies), rng=0
    )
    assert len(run.rounds) >= 3
    assert all(len(r.inner.rounds) == 2 for r in run.rounds)


def test_a_learner_that_never_learns_has_no_mistake_bound():
    class Stubborn:
        predictor = fr.Classifier(fr.line(1), "-")

        def update(self, x, y):
            return self

    assert most_mistakes(Stubborn(), frozenset(fr.all_classifiers(fr.line(1)))) == math.inf


@pytest.mark.parametrize("seed", range(20))
def test_the_stingy_learner_keeps_its_promise_on_any_weights(seed):
    rng, beta, error = seeded(seed), Fraction(1, 3), Fraction(1, 8)
    U, P = worst_cases.pairs([1, *rng.choices([0, 1, 2, 9], k=7)])
    h = worst_cases.stingy(beta, error)(P, fr.chance_from(0))
    assert P.mass(fr.robust_region(h, U.overlap())) >= beta
    assert fr.risk(h, P) <= error
