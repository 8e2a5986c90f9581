"""RoBoost on exact distributions."""

import dataclasses
from fractions import Fraction

import pytest

import finite_robust as fr
from tests import instances, model
from tests.instances import KINDS, answers, answers_of, classifier, masses, refused, seeded

X = fr.line(8)
U, c = fr.ball(X, 1), fr.Classifier(X, "----++++")
h1, h2 = fr.Classifier(X, "--++++++"), fr.Classifier(X, "------++")
P = fr.uniform(X, [0, 1, 6, 7]).labeled(c)


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1, 2)], ids=len)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [1, 9, 65, 129])
def test_every_round_matches_the_model(size, kind, labels):
    rng = seeded(size, kind, labels)
    U, rows = instances.perturbation(rng, size, kind)
    pool = [answers(rng, rows, labels, abstains=i % 2) for i in range(6)]
    P = masses(rng, pool[0], labels, rng.choice([9, 2**70]))

    def choose(data, t):
        return min(pool[t:], key=lambda h: model.risk(h, data))

    def learner(data, round):
        return classifier(U.space, choose(dict(data.items()), round))

    predictor, history = model.roboost(choose, rows, P, 4)
    run = fr.roboost(learner, U, fr.LabeledDistribution(U.space, P), rounds=4)
    plain = {"data": lambda D: dict(D.items()), "hypothesis": answers_of, "selective": answers_of}
    assert [
        {name: plain.get(name, lambda v: v)(getattr(r, name)) for name in history[0]}
        for r in run.rounds
    ] == history
    assert answers_of(run.predictor) == predictor
    assert run.learner_calls == len(history)
    assert run.stop_reason == ("rounds" if history[-1]["uncovered_mass"] else "covered")


def test_a_sample_reads_like_its_distribution():
    run = fr.roboost(fr.scripted([h1, h2]), U, fr.Sample(X, 2 * list(P)), rounds=5)
    assert run.predictor == fr.roboost(fr.scripted([h1, h2]), U, P, rounds=5).predictor
    assert run.rounds[1].data == fr.Sample(X, 2 * [(0, -1), (1, -1)])


def test_a_round_that_falls_short_is_recorded_and_the_run_goes_on():
    run = fr.roboost(fr.scripted([h1]), U, P, beta="1/2", epsilon="1/10")
    assert [r.robust_mass for r in run.rounds] == [Fraction(1, 2), 0, 0, 0, 0, 0]
    assert repr(run).startswith("RoBoost: 6 rounds, 1/2 left uncovered")


def test_a_thousand_rounds_stay_exact_and_print():
    n = 1001
    X = fr.line(n)
    weights = [2 ** (16 * (n - x)) for x in X]
    P = fr.Distribution.from_weights(X, weights).labeled(fr.Classifier(X, "+" * n))
    script = fr.scripted(fr.Classifier.from_regions({1: fr.Region(X, [t])}) for t in X)
    run = fr.roboost(script, fr.identity(X), P, rounds=n - 1)
    assert run.rounds[-1].uncovered_mass == Fraction(weights[-1], sum(weights))
    assert repr(run).startswith("RoBoost: 1,000 rounds, ≈")
    assert repr(run).endswith("... 968 more")


def test_a_run_is_frozen():
    run = fr.roboost(fr.scripted([h1]), U, P, rounds=1)
    for part, name in [(run, "predictor"), (run.rounds[0], "error")]:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(part, name, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "both beta= and epsilon="),
        ({"beta": 0.5}, "both beta= and epsilon="),
        ({"beta": 0, "epsilon": 0.1}, r"beta must lie in \(0, 1\], not 0"),
        ({"beta": 1.5, "rounds": 2}, "beta must lie in .* not 3/2"),
        ({"beta": 0.5, "epsilon": 1}, r"epsilon must lie in \(0, 1\), not 1"),
        ({"epsilon": float("nan"), "rounds": 2}, "epsilon must be a finite number"),
        ({"rounds": 0}, "at least 1, not 0"),
        ({"rounds": 2.5}, "whole number"),
        ({"rounds": True}, "whole number"),
    ],
)
def test_parameters_out_of_range(options, message):
    with refused(message):
        fr.roboost(fr.scripted([h1]), U, P, **options)


def test_a_run_that_could_not_finish_is_refused():
    with pytest.raises(fr.TooLargeError, match="2,995,732,274 rounds"):
        fr.roboost(fr.scripted([h1]), U, P, beta=1e-9, epsilon=0.1)
