"""RoBoost on samples, and its variants."""

import pickle
from collections import Counter
from fractions import Fraction

import pytest

import finite_robust as fr
from tests import instances, model
from tests.frequencies import assert_follows
from tests.instances import answers, answers_of, classifier, refused, seeded

X = fr.line(4)
U = fr.Perturbation({0: [0], 1: [1], 2: [2], 3: X})
c = fr.Classifier(X, "0120")
P = fr.Distribution.from_weights(X, [5, 2, 1, 0]).labeled(c)
HS = [fr.Classifier(X, f"012{y}") for y in range(3)]


def rarest(S):
    return HS[min(S.labels, key=lambda y: S.count((y, y)))]


def printed_algorithm(rng, m, rounds, budget, each):
    """Algorithm 1 line by line, with one draw at a time."""
    hs = []

    def rejection_sampling(rng):
        S, left = [], budget
        while len(S) < m and left:
            (x, y), left = rng.choice(P), left - 1
            if all(any(fr.selective(h, U)(z) is fr.ABSTAIN for z in U(x)) for h in hs):
                S, left = [*S, (x, y)], budget if each else left
        return rarest(fr.Sample(X, S)) if len(S) == m else None

    while len(hs) < rounds and (h := rng.collapse(rejection_sampling)):
        hs.append(h)
    return tuple(hs), fr.cascade(hs, U)


@pytest.mark.parametrize(("budget", "draws"), [(4, 4), ("per-example", 4), ("pooled", 9)])
def test_the_law_is_that_of_the_printed_loop_and_of_seeded_runs(budget, draws):
    def boost(rng):
        run = fr.roboost(rarest, U, P, rounds=2, epsilon="9/10", m=2, budget=budget, rng=rng)
        assert run.learner_calls == len(run.rounds)
        return tuple(r.hypothesis for r in run.rounds), run.predictor

    law = fr.law(boost)
    assert law == fr.law(lambda rng: printed_algorithm(rng, 2, 2, draws, budget == "per-example"))
    assert_follows(Counter(map(boost, range(400))), law)


@pytest.mark.parametrize(("m", "expected"), [(38, 0.1641), (100, 0.3812), (1000, 0.9918)])
@pytest.mark.parametrize("falls_back", [False, True])
def test_the_abort_rule(m, expected, falls_back):
    rows = [[0], [1, 2], [2, 3], [2, 3]] if falls_back else [[0], [1], [1, 2]]
    U = fr.Perturbation(dict(enumerate(rows)))
    h = fr.Classifier(U.space, "1100"[: len(rows)])
    ones = fr.Classifier(U.space, lambda x: 1)
    P = fr.Distribution(U.space, {0: "7/8", 1: "1/8"}).labeled(ones)

    def fails(rng, budget):
        options = {"beta": "1/2", "epsilon": "1/10", "m": m, "budget": budget, "rng": rng}
        g = fr.roboost(lambda S: h if S.mass([0]) >= 0.75 else ones, U, P, **options).predictor
        if falls_back:
            g = fr.Classifier(U.space, lambda z: h(z) if g(z) is fr.ABSTAIN else g(z))
        return fr.robust_risk(g, U, P) > Fraction(1, 10)

    assert round(float(fr.law(lambda rng: fails(rng, "per-example"))[True]), 4) == expected
    assert 0 < fr.law(lambda rng: fails(rng, "pooled"))[True] < Fraction(1, 100)


def test_a_seeded_run_keeps_its_samples_and_counts_its_draws():
    run = fr.roboost(rarest, U, P, beta="1/2", epsilon="1/10", delta="1/100", rng=0)
    assert (run.m, run.stop_reason, run.rounds[0].draws) == (29, "covered", 29)
    assert all(len(r.sample) == 29 and r.sample.support <= r.data.support for r in run.rounds)
    assert run.draws == sum(r.draws for r in run.rounds) > 3 * 29
    assert {run, pickle.loads(pickle.dumps(run))} == {run}
    assert fr.roboost(rarest, U, P, beta="1/2", epsilon="1/10", delta="1/100", m=50).m == 50
    aborted = fr.roboost(fr.scripted(HS), U, P, rounds=3, m=50, budget=60, rng=0)
    assert (aborted.stop_reason, aborted.learner_calls, aborted.draws) == ("budget", 1, 110)
    assert "when the draws ran out" in repr(aborted)


@pytest.mark.parametrize(
    "read", [lambda run: run.draws, lambda run: run.rounds[0].draws, lambda r: r.rounds[0].sample]
)
def test_samples_and_draws_are_collapsed_away(read):
    with refused("collapsed away"):
        fr.law(lambda rng: read(fr.roboost(rarest, U, P, rounds=2, m=2, rng=rng)))


def test_a_whole_run_may_be_the_result():
    law = fr.law(lambda rng: fr.roboost(rarest, U, P, rounds=2, m=1, rng=rng))
    pairs = law.map(lambda run: tuple(r.hypothesis for r in run.rounds))
    assert (len(law), pairs[HS[1], HS[2]]) == (6, Fraction(2, 8) * Fraction(1, 6))
    assert pickle.loads(pickle.dumps(law)) == law


def test_histories_are_merged_unless_they_are_read():
    def calls(rng):
        return fr.roboost(lambda data, rng: rng.choice(HS), U, P, rounds=30, rng=rng).learner_calls

    with fr.limits(branches=2000):
        law = fr.law(calls)
    assert (law[3], law[30]) == (Fraction(2, 9), Fraction(3 * 2**29 - 3, 3**29))


def test_no_rng_is_needed_only_where_nothing_is_random():
    assert len(fr.law(lambda rng: fr.roboost(fr.scripted(HS), U, P, rounds=2))) == 1
    with refused("rng=None"):
        fr.law(lambda rng: fr.roboost(rarest, U, P, rounds=1, m=1))
    with refused("rng=None"):
        fr.law(lambda rng: fr.roboost(lambda data, rng: rng.choice(HS), U, P, rounds=1))


def test_a_learner_that_asks_for_the_round_gets_it_under_law():
    script = fr.scripted([HS[0], HS[0], HS[1], HS[2]])
    law = fr.law(lambda rng: fr.roboost(script, U, P, rounds=9, m=1, rng=rng).learner_calls)
    assert law == {4: 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"m": 0}, "at least 1"),
        ({"delta": 0.1}, "needs beta= and epsilon="),
        ({"beta": 0.5, "epsilon": 0.5, "delta": 2}, "delta must lie"),
        ({"m": 3, "budget": "each"}, '"pooled", "per-example" or a number'),
        ({"m": 3, "budget": 2}, "at least 3"),
        ({"m": 3, "budget": "per-example"}, "needs epsilon="),
        ({"budget": "per-example", "epsilon": 0.1}, "needs m="),
    ],
)
def test_bad_options(options, message):
    with refused(message):
        fr.roboost(rarest, U, P, rounds=2, **options)


def test_uroboost_is_roboost_on_the_labels_of_its_first_answer():
    labeler = fr.Classifier(X, "0110")
    run = fr.uroboost(fr.scripted([labeler, *HS]), U, P, iter([0, 2, 2, 1]), rounds=5)
    pseudo = fr.Distribution.from_weights(X, [1, 1, 2, 0]).labeled(labeler)
    plain = fr.roboost(fr.scripted(HS), U, pseudo, rounds=5)
    assert (run.labeler, run.rounds, run.learner_calls) == (labeler, plain.rounds, 4)
    assert run.rounds[0].error == Fraction(1, 2)
    law = fr.law(lambda rng: fr.uroboost(rarest, U, P, [0], rounds=1, m=1, rng=rng).labeler)
    assert law == dict(zip(HS, [Fraction(n, 8) for n in (5, 2, 1)], strict=True))


@pytest.mark.parametrize("size", [5, 70])
def test_a_granular_run_matches_the_model(size):
    rng = seeded(size)
    Us = [instances.perturbation(rng, size, instances.KINDS[0])[0]]
    space = Us[0].space
    for _ in range(2):
        kept = {x: [z for z in Us[-1](x) if rng.random() < 0.6] for x in space}
        Us.append(fr.Perturbation(kept, space=space))
    rows = list(map(instances.rows_of, Us))
    hs = [answers(rng, rows[0], (0, 1, 2), abstains=True) for _ in Us]
    script = [classifier(space, h) for h in hs]
    data = fr.uniform(space).labeled(fr.Classifier(space, lambda x: 1))
    run = fr.granular_roboost(fr.scripted(script), Us, data)
    uncovered = set(space)
    for r, h, U_t in zip(run.rounds, hs, rows, strict=True):
        uncovered -= model.robust_region(h, model.overlap(U_t))
        assert (r.uncovered, answers_of(r.selective)) == (uncovered, model.selective(h, U_t))
    assert run.predictor == fr.granular_cascade(script, Us)
    for z in space:
        said = [r.selective(z) for r in run.rounds if r.selective(z) is not fr.ABSTAIN]
        assert run.predictor(z) == [*said, fr.ABSTAIN][0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fr.uroboost(rarest, U, P, P, rounds=1), "marginal"),
        (lambda: fr.uroboost(rarest, U, P.marginal(), P, rounds=1), "labeled data"),
        (lambda: fr.uroboost(rarest, U, P, [], rounds=1), "at least one point"),
        (lambda: fr.uroboost(rarest, U, P, [9], rounds=1), "9"),
        (lambda: fr.granular_cascade(HS, [U]), "3 classifiers and 1 perturbation"),
        (lambda: fr.granular_cascade(HS[:2], [fr.identity(X), U]), "largest first"),
        (lambda: fr.granular_cascade([U], HS[:1]), "must be a Classifier"),
        (lambda: fr.granular_roboost(rarest, U, P), "collection"),
        (lambda: fr.granular_roboost(rarest, [], P), "at least one"),
    ],
)
def test_bad_input_to_the_variants(call, message):
    with refused(message):
        call()


def test_a_labeler_that_abstains_is_named():
    with pytest.raises(fr.BrokenPromiseError, match="abstains at 1"):
        fr.uroboost(fr.scripted([fr.Classifier(X, "0⊥20")]), U, P, [0, 1], rounds=1)
