"""The vote of selective classifiers, against its literal loop and its bound."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import finite_robust as fr
from tests import instances, model
from tests.algorithms import literal
from tests.frequencies import assert_follows
from tests.instances import answers, answers_of, classifier, masses, refused, seeded

X = fr.line(8)
U, c = fr.ball(X, 1), fr.Classifier(X, "----++++")
P = fr.uniform(X, [0, 1, 6, 7]).labeled(c)
RATES = {"beta": "3/4", "error": "1/4"}
WORST = fr.worst_barely_robust_learner(fr.all_classifiers(X), U, beta="3/4", epsilon="1/4")


def literal_vote(voters, x):
    counts = Counter(G[x] for G in voters if G[x] is not model.ABSTAIN)
    return next((y for y in counts if 2 * counts[y] > counts.total()), model.ABSTAIN)


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1, 2)], ids=len)
@pytest.mark.parametrize("kind", ["listed", "ball"])
@pytest.mark.parametrize("size", [9, 70])
def test_every_round_is_the_literal_one(size, kind, labels):
    rng, gamma = seeded(size, kind, labels), Fraction(1, 3)
    W, rows = instances.perturbation(rng, size, kind)
    hs = [answers(rng, rows, labels, abstains=t % 2) for t in range(7)]
    start = masses(rng, hs[0], labels, 9)
    script, data = [classifier(W.space, h) for h in hs], fr.LabeledDistribution(W.space, start)
    run = fr.selective_boost(fr.scripted(script), W, data, beta="2/3", error="1/6", rounds=7)
    D, voters = start, []
    for r, h in zip(run.rounds, hs, strict=True):
        robust = model.robust_region(h, model.overlap(rows))
        voters.append(model.selective(h, rows))
        assert answers_of(r.selective) == voters[-1]
        vote = {x: literal_vote(voters, x) for x in rows}
        assert (dict(r.weights.items()), answers_of(r.vote)) == (D, vote)
        assert r.robust_mass == sum(p for (x, _), p in D.items() if x in robust)
        assert (r.error, r.robust_risk) == (model.risk(h, D), model.robust_risk(vote, rows, start))
        score = {(x, y): int(x in robust) if h[x] == y else -1 for x, y in D}
        D = literal.normalized({e: p * (1 - gamma * score[e]) for e, p in D.items()})
    assert run.predictor == run.rounds[-1].vote


@pytest.mark.parametrize(("beta", "error"), [("1/2", "1/5"), ("7/10", "1/3"), ("1/4", "1/10")])
def test_the_bound_against_a_learner_that_scores_as_little_as_it_may(beta, error):
    space = fr.line(6)
    W = fr.Perturbation({x: [x] for x in range(5)} | {5: [0, 1, 5]}, space=space)
    data = fr.Distribution.from_weights(space, [5, 4, 3, 2, 1, 0]).labeled(
        fr.Classifier(space, "+-+-++")
    )
    pool = [(h, fr.robust_region(h, W.overlap())) for h in fr.all_classifiers(space)]

    def hostile(D):
        def score(h, R):
            return D.probability({y: h.region(y) & R for y in D.labels}) - fr.risk(h, D)

        allowed = [(h, R) for h, R in pool if D.mass(R) >= beta and fr.risk(h, D) <= error]
        return min(allowed, key=lambda pair: score(*pair))[0]

    run = fr.selective_boost(hostile, W, data, beta=beta, error=error, epsilon="1/100")
    assert (run.stop_reason, run.broken_promise) == ("zero-loss", None)
    assert len(run.rounds) > 2
    for t, r in enumerate(run.rounds, 1):
        assert r.robust_risk**2 <= (1 - run.gamma**2) ** t


def pointwise_step(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, wrong_too=False):
    """A score of +1 is a right vote on all of U(x), and a score of 0 is never a wrong one."""
    G, right = fr.selective(h, U), ~fr.disagreement(h, c)
    right = U.space.everything() if wrong_too else right
    robust = fr.robust_region(h, U.overlap())
    return all(
        c.region(y) & right & robust <= U.box(G.region(y))
        and c.region(y) & right <= U.box(G.region(y) | G.region(fr.ABSTAIN))
        for y in (-1, 1)
    )


def test_the_prover_proves_the_pointwise_step():
    def true(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier):
        return pointwise_step(U, h, c)

    def false(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier):
        return pointwise_step(U, h, c, wrong_too=True)

    assert (fr.check(true).outcome, fr.check(false).outcome) == ("proved", "refuted")


def test_the_schedule_and_a_broken_promise():
    run = fr.selective_boost(lambda D: fr.Classifier(X, "+" * 8), U, P, epsilon="1/10", **RATES)
    assert (len(run.rounds), run.stop_reason) == (74, "rounds")  # ⌈32 ln 10⌉
    assert "in round 0: error 1/2 > the allowed error = 1/4" in repr(run).splitlines()[0]


def test_a_sample_reads_like_its_distribution_and_a_run_pickles():
    run = fr.selective_boost(WORST, U, fr.Sample(X, 2 * list(P)), epsilon="1/10", **RATES)
    assert run.predictor == fr.selective_boost(WORST, U, P, epsilon="1/10", **RATES).predictor
    assert pickle.loads(pickle.dumps(run)) == run


def test_seeded_runs_on_draws_follow_the_law():
    def outcome(rng):
        run = fr.selective_boost(fr.erm(fr.thresholds(X)), U, P, rounds=3, m=2, rng=rng, **RATES)
        return str(run.predictor), run.learner_calls

    law = fr.law(outcome)
    assert len(law) > 3
    assert_follows(Counter(map(outcome, range(200))), law)
    assert len(fr.selective_boost(WORST, U, P, rounds=1, m=9, rng=0, **RATES).rounds[0].sample) == 9


@pytest.mark.parametrize("labels", ["----++++", "--++++++", "⊥" * 8])
def test_the_largest_gamma(labels):
    learner = fr.scripted([fr.Classifier(X, labels)])
    run = fr.selective_boost(learner, U, P, beta=1, error=0, rounds=3)
    assert len(run.rounds) == (3 if run.broken_promise else 1)
    assert (run.broken_promise is None) == (labels == "----++++")


def test_refused_options():
    for error, epsilon in product(["3/8", "1/2"], ["1/10", None]):
        with refused("below β/2 = 3/8"):
            fr.selective_boost(WORST, U, P, beta="3/4", error=error, epsilon=epsilon)
    with refused("epsilon=, or the number of rounds="):
        fr.selective_boost(WORST, U, P, **RATES)
    with pytest.raises(fr.TooLargeError, match="rounds"):
        fr.selective_boost(WORST, U, P, beta="1/2", error=0.249999, epsilon=0.1)
