"""The agnostic reduction, against the best member found by brute force."""

import pickle
from itertools import combinations

import pytest

import finite_robust as fr
from finite_robust.algorithms.heaviest_subsets import lightest_hitting_sets
from tests import instances, model
from tests.algorithms.spiteful import spiteful
from tests.instances import answers_of, refused, seeded

X = fr.line(12)
H, U = fr.thresholds(X), fr.ball(X, 1)
S = fr.Sample(X, [(0, "-"), (1, "+"), (3, "-"), (4, "-"), (8, "+"), (9, "+"), (11, "-")])
REVERSED = fr.Sample(X, zip([0, 1, 2, 6, 7, 11], "+++--+", strict=True))


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("case", range(30))
def test_it_does_as_well_as_the_best_member(case, named):
    rng, labels = seeded("agnostic", case), (-1, 1) if case % 3 else (0, 1, 2)
    W, rows = instances.perturbation(rng, 9, ["listed", "ball"][case % 2])
    C = fr.HypothesisClass(W.space, [rng.choices(labels, k=9) for _ in range(10)])
    data = fr.Sample(W.space, [(rng.randrange(9), rng.choice(labels)) for _ in range(10)])
    learner = fr.erm(C) if case % 4 else fr.worst_weak_learner(C)
    run = fr.agnostic_robustify(learner, W, data, among=C if named else None, rng=0)
    P = dict(data.items())
    best = min(model.robust_risk(answers_of(h), rows, P) for h in C)
    assert run.robust_risk == model.robust_risk(answers_of(run.predictor), rows, P) <= best
    assert len(run.dropped) <= 10 * best
    assert all(min(fr.robust_risks(C, W, failure.examples)) for failure in run.failures)
    again = [fr.zero_robust_loss(learner, W, L, rng=run.seed).predictor for L in run.compression]
    assert not again or fr.majority(again) == run.predictor


@pytest.mark.parametrize("case", range(20))
def test_each_hitting_set_is_a_lightest_one(case):
    rng, sets = seeded(case), []
    weights = [rng.randint(1, 9) for _ in range(8)]
    everything = [set(some) for n in range(9) for some in combinations(range(8), n)]
    for _, found in zip(range(10), lightest_hitting_sets(sets, weights), strict=False):
        hitting = [some for some in everything if all(some & each for each in sets)]
        assert found in hitting
        assert sum(weights[i] for i in found) == min(sum(weights[i] for i in s) for s in hitting)
        rest = sorted(set(range(8)) - found)
        sets.append(frozenset(rng.sample(rest, min(len(rest), rng.randint(2, 3))) or [0]))


def test_a_spurious_failure_is_never_silent():
    def moody(data):
        return fr.Classifier(X, "+" * 12) if (0, -1) in data else fr.erm(H)(data)

    clean = fr.Sample(X, [(0, "-"), (1, "-"), (9, "+")])
    with pytest.raises(fr.BrokenPromiseError, match="1/3"):
        fr.agnostic_robustify(moody, U, clean, among=H, rng=0)
    run = fr.agnostic_robustify(moody, U, clean, rng=0)
    assert run.robust_risk > 0
    assert "failed on 2 sets" in repr(run).splitlines()[0]
    assert {str(failure.examples) for failure in run.failures} == {"[(0, -1)]", "[(1, -1)]"}


def test_few_tries_do_not_make_an_unlucky_learner_drop_examples():
    def unlucky(data, rng):
        return fr.erm(H)(data) if rng.coin("2/3") else fr.Classifier(X, "⊥" * 12)

    one = fr.Sample(X, [(9, "+")])
    for seed in range(8):
        assert not fr.agnostic_robustify(unlucky, U, one, tries=1, seed=seed, rng=0).failures


def test_other_faults_are_not_taken_for_noise():
    with pytest.raises(fr.BrokenPromiseError, match="returned None"):
        fr.agnostic_robustify(lambda data: None, U, S, rng=0)
    with pytest.raises(ZeroDivisionError):
        fr.agnostic_robustify(lambda data: 1 / 0, U, S, rng=0)
    with pytest.raises(fr.BrokenPromiseError, match="m0 above 1"):
        fr.agnostic_robustify(
            spiteful((-1, 1), 0), U, fr.Sample(X, enumerate("+" * 12)), m0=1, rng=0
        )


def test_every_call_is_counted_and_a_run_pickles():
    calls = []
    run = fr.agnostic_robustify(lambda data: calls.append(0) or fr.erm(H)(data), U, REVERSED, rng=0)
    assert len(calls) == run.learner_calls > run.robustified.learner_calls
    assert pickle.loads(pickle.dumps(run)) == run


def test_under_law():
    Y = fr.line(2)
    data, learner = fr.Sample(Y, [(0, "+"), (0, "+"), (1, "-")]), fr.erm(fr.thresholds(Y))

    def predictor(rng):
        try:
            run = fr.agnostic_robustify(learner, fr.identity(Y), data, m0=2, tries=2, rng=rng)
        except fr.BrokenPromiseError:
            return None
        return str(run.predictor)

    assert fr.law(predictor) == {"++": fr.law(lambda rng: rng.coin("3/4"))[True], None: 0.25}


def test_robustify_points_here():
    for data in (S, fr.Sample(X, [(1, "+"), (9, "-")])):
        with pytest.raises(fr.FiniteRobustError, match=r"use fr\.agnostic_robustify"):
            fr.robustify(fr.erm(H), U, data, rng=0)


def test_refusals():
    with refused("Perturbation"):
        fr.agnostic_robustify(fr.erm(H), fr.sampling_oracle(U), S)
    pairs = list(map(frozenset, combinations(range(12), 2)))
    with fr.limits(branches=20), pytest.raises(fr.TooLargeError, match="among="):
        next(lightest_hitting_sets(pairs, [1] * 12))
