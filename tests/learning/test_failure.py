"""Definitions 1 and 2, against sums over ordered samples and against closed forms."""

import pickle
import random
from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import count, product
from math import prod

import numpy as np
import pytest

import finite_robust as fr
from finite_robust.learning.bernstein.branch_and_bound import SupremumSearch
from tests import instances, model
from tests.instances import refused, seeded

TOLERANCE = Fraction(1, 10000)


def memorize(S):
    return fr.Classifier(S.space, lambda x: +1 if (x, +1) in S else -1)


def all_positive(size):
    X = fr.line(size)
    return fr.identity(X), [fr.Classifier(X, "+" * size)]


def fails(h, U, P, epsilon, beta):
    if beta is None:
        return model.robust_risk(h, U, P) > epsilon
    robust = model.mass(P, model.robust_region(h, model.overlap(U)))
    return not (robust >= beta and model.risk(h, P) <= epsilon)


def literal_failure(outputs, U, P, m, epsilon, beta):
    """`outputs` takes a sorted sample to equally likely predictors."""
    samples = Counter(tuple(sorted(draws)) for draws in product(P, repeat=m))
    return sum(
        Fraction(orders, len(outputs(S))) * prod(P[example] for example in S)
        for S, orders in samples.items()
        for h in outputs(S)
        if fails(h, U, P, epsilon, beta)
    )


def random_instance(seed):
    """A learner that is mostly right near what it has seen, and otherwise guesses or abstains."""
    rng = seeded(seed)
    X, labels = fr.line(rng.randint(2, 4)), rng.choice([(-1, 1), (0, 1, 2)])
    U = {x: {z for z in X if rng.random() < (0.9 if z == x else 0.1)} for x in X}
    concepts = [{x: rng.choice(labels) for x in X} for _ in range(rng.randint(1, 2))]
    concepts[0] |= dict.fromkeys(U[0], concepts[0][0])  # so that something is realizable
    width = rng.choice([1, 1, 3])

    @cache
    def outputs(S):
        own = seeded(seed, S)
        known = {z: y for x, y in S for z in {x} | model.overlap(U)[x] | U[x]}
        guesses = [*labels, model.ABSTAIN]
        return [{x: known.get(x, own.choice(guesses)) for x in X} for _ in range(width)]

    def plain(S):
        return instances.classifier(X, outputs(tuple(S))[0])

    def randomized(S, rng):
        return instances.classifier(X, outputs(tuple(S))[rng.choice(range(width))])

    return X, U, concepts, outputs, plain if width == 1 else randomized


@pytest.mark.parametrize("seed", range(60))
def test_the_bounds_hold_on_and_beside_the_planes(seed):
    X, U, concepts, outputs, learner = random_instance(seed)
    rng = seeded("goal", seed)
    m, epsilon = rng.randint(1, 4), Fraction(rng.choice([0, 1, 2, 2, 3, 4]), 6)
    beta = rng.choice([None, Fraction(rng.randint(1, 6), 6)])
    listed = [instances.classifier(X, c) for c in concepts]
    worst = fr.worst_case_failure(
        learner, fr.Perturbation(U, space=X), listed, m=m, epsilon=epsilon, beta=beta
    )
    witness = dict(worst.witness.items())
    assert model.robust_risk(instances.answers_of(worst.concept), U, witness) == 0
    assert worst.lower == literal_failure(outputs, U, witness, m, epsilon, beta)
    assert worst.lower <= worst.upper <= min(1, worst.lower + TOLERANCE)
    for c in concepts:
        support = sorted(model.robust_region(c, U))
        grid = [w for w in product(range(7), repeat=len(support)) if sum(w) == 6]
        nudged = [[1000 * w + rng.randint(0, 3) for w in weights] for weights in grid]
        for weights in rng.sample(grid + nudged, min(40, 2 * len(grid))):
            P = {
                (x, c[x]): Fraction(w, sum(weights)) for x, w in zip(support, weights, strict=True)
            }
            assert literal_failure(outputs, U, P, m, epsilon, beta) <= worst.upper


def test_lower_is_the_law_of_failure_at_the_witness():
    T = fr.thresholds(fr.line(5))
    U = fr.ball(T.space, 1)

    def gibbs(S, rng):
        return rng.choice([h for h in T if fr.robust_risk(h, U, S) == 0])

    worst = fr.worst_case_failure(gibbs, U, list(T)[2:4], m=3, epsilon="1/5")
    P = worst.witness
    law = fr.law(lambda rng: fr.robust_risk(gibbs(P.sample(3, rng=rng), rng), U, P))
    assert 0 < worst.lower == law.probability(lambda risk: risk > Fraction(1, 5))


@pytest.mark.parametrize(("m", "epsilon"), [(1, "1/3"), (7, "1/10"), (60, "1/50"), (300, "1/99")])
def test_memorizing_two_points(m, epsilon):
    e = Fraction(epsilon)
    worst = fr.worst_case_failure(memorize, *all_positive(2), m=m, epsilon=e)
    # While both masses exceed ε, either point may be missed: p^m + (1 − p)^m, which is convex.
    supremum = (1 - e) ** m + e**m
    assert supremum - TOLERANCE <= worst.lower <= supremum <= worst.upper


@pytest.mark.parametrize("size", [2, 3, 6])
def test_a_threshold_is_missed_with_the_classical_probability(size):
    T = fr.thresholds(fr.line(size))
    worst = fr.worst_case_failure(fr.erm(T), fr.identity(T.space), T, m=3, epsilon="1/4")
    assert worst.lower < Fraction(3, 4) ** 3 <= worst.upper <= worst.lower + TOLERANCE


def test_a_risk_of_exactly_epsilon_is_no_failure():
    # At (1/2, 1/2) each output has a risk of exactly 1/2, and elsewhere only one of them fails.
    worst = fr.worst_case_failure(memorize, *all_positive(2), m=1, epsilon="1/2")
    assert worst.lower < worst.upper == Fraction(1, 2)
    worst = fr.worst_case_failure(memorize, *all_positive(3), m=1, epsilon="2/3")
    assert worst.lower < worst.upper == Fraction(2, 3)


def test_a_robust_mass_of_exactly_beta_is_no_failure():
    U = fr.Perturbation({0: [0], 1: [1], 2: [0, 2], 3: [1, 3]})
    c = fr.Classifier(U.space, "++⊥⊥")

    def learner(S):
        return fr.Classifier(U.space, "+++-" if (0, 1) in S else "++-+")

    worst = fr.worst_case_failure(learner, U, [c], m=1, epsilon=0, beta="1/2")
    assert worst.lower < worst.upper == Fraction(1, 2)
    assert fr.worst_case_failure(learner, U, [c], m=1, epsilon=0, beta="0.51").lower == 1
    assert fr.worst_case_failure(learner, U, [c], m=1, epsilon=0).upper == 0


def wrong_on(times):
    """Wrong everywhere if point 0 is drawn so many times: a binomial term, whatever the rest."""
    return lambda S: fr.Classifier(S.space, lambda x: -1 if S.count((0, 1)) == times else 1)


@pytest.mark.parametrize("size", [2, 4])
@pytest.mark.parametrize("tolerance", [TOLERANCE, Fraction(1, 10**20)])
def test_a_maximum_along_a_ridge_in_the_interior(size, tolerance):
    worst = fr.worst_case_failure(
        wrong_on(1), *all_positive(size), m=7, epsilon="1/2", tolerance=tolerance
    )
    assert worst.lower <= Fraction(6, 7) ** 6 <= worst.upper <= worst.lower + tolerance


def test_points_that_differ_only_in_the_risk_are_not_merged():
    U, concepts = all_positive(3)
    worst = fr.worst_case_failure(
        fr.scripted([fr.Classifier(U.space, "++-")]), U, concepts, m=2, epsilon=0.5
    )
    assert worst.lower == 1
    assert worst.witness.mass([2]) > 0.5


def test_sample_complexity_decides_a_tie_at_a_corner():
    T = fr.thresholds(fr.line(2))
    for m in (2, 100):
        delta = Fraction(9, 10) ** m
        for allowed, least in [(delta, m), (delta * (1 - Fraction(1, 10**11)), m + 1)]:
            options = {"epsilon": "1/10", "delta": allowed, "up_to": m + 1}
            assert fr.sample_complexity(fr.erm(T), fr.identity(T.space), T, **options) == least


def test_a_tie_in_the_interior_raises_with_both_bounds():
    with pytest.raises(fr.OutOfTimeError, match="m=3 is undecided.*may equal δ.*up to 5") as error:
        fr.sample_complexity(wrong_on(1), *all_positive(2), epsilon="1/2", delta="4/9", up_to=5)
    assert error.value.lower <= Fraction(4, 9) < error.value.upper
    p = error.value.witness.mass([0])
    assert error.value.lower == 3 * p * (1 - p) ** 2


def test_sample_complexity_is_past_the_last_size_that_fails():
    def bad_at_five(S):
        return fr.Classifier(S.space, "--" if len(S) == 5 else "++")

    def least(up_to):
        return fr.sample_complexity(
            bad_at_five, *all_positive(2), epsilon=0.1, delta=0.1, up_to=up_to
        )

    assert [least(4), least(5), least(6), least(9)] == [1, None, 6, 6]


def test_a_delta_below_the_rounding():
    options = {"epsilon": "1/2", "delta": "1e-20", "up_to": 70}
    assert fr.sample_complexity(memorize, *all_positive(2), **options) == 67  # 2⁻⁶⁷ < δ < 2⁻⁶⁶


def test_concepts_without_a_realizable_distribution():
    X = fr.line(2)
    U, fragile, flat = fr.ball(X, 1), fr.Classifier(X, "-+"), fr.Classifier(X, "++")
    options = {"m": 2, "epsilon": "1/4"}
    both = fr.worst_case_failure(memorize, U, iter([fragile, flat, flat]), **options)
    assert both == fr.worst_case_failure(memorize, U, [flat], **options)
    assert both.concept == flat
    with pytest.raises(fr.NotRealizableError, match="no concept is robust"):
        fr.worst_case_failure(memorize, U, [fragile], **options)


def test_no_draws_one_point_and_a_round():
    assert fr.worst_case_failure(memorize, *all_positive(3), m=0, epsilon=0.5).lower == 1
    assert fr.worst_case_failure(memorize, *all_positive(1), m=4, epsilon=0).upper == 0
    U, [c] = all_positive(2)
    script = [c, fr.Classifier(c.space, "--")]
    assert fr.worst_case_failure(lambda S, round: script[round], U, [c], m=2, epsilon=0).upper == 0


def test_the_result_is_a_value():
    worst = fr.worst_case_failure(memorize, *all_positive(3), m=1, epsilon="2/3")
    assert {pickle.loads(pickle.dumps(worst))} == {worst}
    assert "and 0.666667, on {(0, 1): " in repr(worst)


def test_time_runs_out_with_what_is_known(monkeypatch):
    with pytest.raises(fr.OutOfTimeError, match="every sample") as error:
        fr.worst_case_failure(memorize, *all_positive(3), m=2, epsilon=0.3, seconds=0)
    assert (error.value.lower, error.value.upper) == (0, 1)
    monkeypatch.setattr(
        SupremumSearch, "run", lambda self, deadline, run=SupremumSearch.run: run(self, 0)
    )
    with pytest.raises(fr.OutOfTimeError, match="between 0 and 1: time ran out") as error:
        fr.worst_case_failure(memorize, *all_positive(3), m=2, epsilon=0.3)
    assert isinstance(error.value.witness, fr.LabeledDistribution)


def test_an_interrupt_says_what_is_known(monkeypatch):
    def interrupt(self, deadline):
        raise KeyboardInterrupt

    monkeypatch.setattr(SupremumSearch, "run", interrupt)
    with pytest.raises(KeyboardInterrupt, match="At m=2.*between 0 and 1"):
        fr.worst_case_failure(memorize, *all_positive(3), m=2, epsilon=0.3)


@pytest.mark.parametrize(("size", "m"), [(20, 20), (2, 10**5), (200, 1), (10**5, 10**9)])
def test_what_is_out_of_reach_is_refused_before_the_learner_runs(size, m):
    with pytest.raises(fr.TooLargeError, match="branches"):
        fr.worst_case_failure(lambda S: 1 / 0, *all_positive(size), m=m, epsilon=0.1)


def test_the_limit_can_be_changed():
    with fr.limits(branches=20), pytest.raises(fr.TooLargeError, match="21 branches"):
        fr.worst_case_failure(memorize, *all_positive(3), m=5, epsilon=0.1)


def test_a_learner_with_a_memory_is_caught():
    calls = count()

    def fickle(S):
        return fr.Classifier(S.space, "+-"[next(calls) % 2] * 2)

    with pytest.raises(fr.BrokenPromiseError, match="two answers"):
        fr.worst_case_failure(fickle, *all_positive(2), m=2, epsilon=0.1)


def test_bad_arguments_are_named():
    U, [c] = all_positive(2)
    good = {"learner": memorize, "U": U, "concepts": [c], "m": 2, "epsilon": 0.1}
    zeros = {"learner": fr.scripted([fr.Classifier(c.space, "01")])}
    zeros["concepts"] = [fr.Classifier(c.space, "-+")]
    for change, match in [
        ({"learner": U, "U": memorize}, "a learner is a function"),
        ({"U": [c], "concepts": U}, "U must be"),
        ({"concepts": c}, r"write it in \[ \]"),
        ({"concepts": "++"}, "not the string"),
        ({"concepts": []}, "no concepts"),
        ({"concepts": ["++"]}, "each concept"),
        ({"concepts": all_positive(3)[1]}, "line"),
        ({"m": 1.5}, "m must be"),
        ({"epsilon": 1}, "epsilon must"),
        ({"beta": 0}, "beta must"),
        ({"tolerance": 0}, "tolerance must"),
        ({"seconds": -1}, "seconds must"),
        (zeros, "negative label"),
        (zeros | {"beta": 0.5}, "negative label"),
    ]:
        with refused(match):
            fr.worst_case_failure(**good | change)
    for delta, up_to, match in [(1, 3, "delta must"), (0.1, 0, "up_to must")]:
        with refused(match):
            fr.sample_complexity(memorize, U, [c], epsilon=0.1, delta=delta, up_to=up_to)


def test_a_search_that_fills_its_memory_gives_up_with_true_bounds(monkeypatch):
    H = fr.thresholds(fr.line(3))
    bound = partial(fr.worst_case_failure, fr.erm(H), fr.identity(H.space), H, m=4, epsilon="1/4")
    worst = bound()
    monkeypatch.setattr("finite_robust.learning.bernstein.branch_and_bound._STACK_PER_BRANCH", 0)
    with pytest.raises(fr.OutOfTimeError, match="filled its memory") as error:
        bound()
    assert error.value.lower <= worst.upper
    assert worst.lower <= error.value.upper


def test_too_many_concepts_are_refused_before_any_is_read():
    H = fr.all_classifiers(fr.line(8))
    with fr.limits(branches=100), pytest.raises(fr.TooLargeError, match="at least 256"):
        fr.worst_case_failure(fr.erm(H), fr.identity(H.space), H, m=0, epsilon=0)


@pytest.mark.parametrize(
    "draw",
    [
        random.random,
        np.random.random,
        lambda: np.random.default_rng().random(),
        lambda: random.Random().random(),
        np.random.default_rng(0).random,
    ],
)
def test_outside_randomness_is_refused_even_where_it_changes_nothing(draw):
    def lucky(S):
        return fr.Classifier(S.space, "--" if draw() < 1e-12 else "++")

    for learner in (lucky, lambda S, rng: lucky(S)):
        with pytest.raises(fr.BrokenPromiseError, match="cannot follow the draws"):
            fr.worst_case_failure(learner, *all_positive(2), m=2, epsilon=0.1)
        with pytest.raises(fr.BrokenPromiseError, match="cannot follow the draws"):
            fr.sample_complexity(learner, *all_positive(2), epsilon=0.1, delta=0.1, up_to=2)


def test_a_slip_is_told_where():
    U, c = fr.identity(fr.line(3)), fr.Classifier(fr.line(3), "-++")
    with pytest.raises(fr.BrokenPromiseError, match=r"answered 0 at the points \{1}"):
        fr.worst_case_failure(lambda S: fr.Classifier(S.space, "-0+"), U, [c], m=1, epsilon=0)


def test_erm_on_intervals_against_every_distribution_beside_a_grid():
    H, m, epsilon = fr.intervals(fr.line(5)), 3, Fraction(1, 3)
    learner, U, c = cache(fr.erm(H)), fr.identity(H.space), fr.Classifier(H.space, "--+++")
    worst = fr.worst_case_failure(learner, U, [c], m=m, epsilon=epsilon)
    draws = np.array(list(product(range(5), repeat=m)))
    answers = [learner(fr.Sample(H.space, [(x, c(x)) for x in S])) for S in draws.tolist()]
    wrong = np.array([h.to_array() != c.to_array() for h in answers])
    grid = np.array([w for w in product(range(13), repeat=4) if sum(w) <= 12])
    grid = np.column_stack([grid, 12 - grid.sum(axis=1)])
    nudges = np.random.default_rng(0).integers(0, 9, (8, 1, 5))
    masses = (10**6 * grid + nudges).reshape(-1, 5)
    masses = masses / masses.sum(axis=1, keepdims=True)
    failures = (masses[:, draws].prod(axis=2) * (masses @ wrong.T > 1 / 3 + 1e-12)).sum(axis=1)
    assert float(worst.lower) - 0.02 < failures.max() <= float(worst.upper) + 1e-9
