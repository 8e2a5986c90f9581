"""α-Boost, sparsification and α-Boost over RoBoost."""

import math
import pickle
from collections import Counter
from fractions import Fraction

import pytest

import finite_robust as fr
from tests import model
from tests.algorithms import literal
from tests.algorithms.spiteful import spiteful
from tests.frequencies import assert_follows
from tests.instances import answers_of, refused, relation, seeded

X = fr.line(3)
S = fr.Sample(X, enumerate("+++"))
ONE_MISTAKE = [fr.Classifier(X, h) for h in ["-++", "+-+", "++-"]]
WEAK = fr.worst_weak_learner(fr.all_classifiers(X))


def assert_is_literal(run, start, until, rows=None):
    hs = [answers_of(r.hypothesis) for r in run.rounds]
    literally = literal.weights_before(hs, start, run.multiplier, rows)
    for r, h, D in zip(run.rounds, hs, literally, strict=True):
        assert dict(r.weights.items()) == D
        loss = model.risk(h, D) if rows is None else model.robust_risk(h, rows, D)
        assert r.error == loss <= Fraction(1, 3)
    done = [literal.is_done(until, hs[: t + 1], start, rows) for t in range(len(hs))]
    assert done == [False] * (len(hs) - 1) + [until != "schedule"]
    assert answers_of(run.predictor) == model.majority(hs)
    assert (run.stop_reason, run.learner_calls) == (until, len(hs))


@pytest.mark.parametrize("until", ["zero-loss", "margin", "schedule"])
@pytest.mark.parametrize("labels", [(-1, 1), ("cat", "dog", None)])
@pytest.mark.parametrize("kind", ["set", "multiset", "distribution"])
def test_every_round_is_the_literal_one(until, labels, kind):
    rng, space = seeded(until, labels, kind), fr.Space(list("abcdefghi"))
    start = {(x, rng.choice(labels)): 1 if kind == "set" else rng.randint(1, 3) for x in "abdefhi"}
    data = fr.Sample(space, Counter(start).elements())
    if kind == "distribution":
        data = fr.LabeledDistribution.from_weights(space, start)
    run = fr.alpha_boost(spiteful(labels), data, until=until)
    assert len(run.rounds) >= 3
    assert_is_literal(run, start, until)


@pytest.mark.parametrize("size", [63, 64, 65, 4097])
def test_each_representation_of_a_region(size):
    rng, space = seeded(size), fr.line(size)
    start = {(x, rng.choice([-1, 1])): 1 for x in {*rng.sample(range(size), 60), size - 1}}
    c = fr.Classifier(space, lambda x: -1 if (x, -1) in start else 1)
    H = [c, *(fr.Classifier(space, lambda x, k=k: -c(x) if x % 5 == k else c(x)) for k in range(5))]
    run = fr.alpha_boost(
        fr.worst_weak_learner(fr.HypothesisClass(space, H)), fr.Sample(space, start.keys())
    )
    assert len(run.rounds) >= 3
    assert_is_literal(run, start, "zero-loss")


@pytest.mark.parametrize("until", ["zero-loss", "margin"])
@pytest.mark.parametrize("case", [0, 1, 3])
def test_the_robust_loss(until, case):
    rng, space = seeded(case), fr.line(40)
    rows, start = relation(rng, space), {}
    for x in space:
        y = rng.choice([-1, 1])
        if not any(rows[x] & rows[other] for other, label in start if label != y):
            start[x, y] = 1
    U = fr.Perturbation(rows, space=space)
    learner = spiteful((-1, 1), U=U)
    run = fr.alpha_boost(learner, fr.Sample(space, start.keys()), U=U, until=until)
    assert len(run.rounds) >= 2
    assert_is_literal(run, start, until, rows)


def test_a_vote_can_be_robust_though_no_voter_is():
    space = fr.line(6)
    U = fr.Perturbation({0: [0, 1, 2], **{x: [x] for x in range(1, 6)}}, space=space)
    data = fr.LabeledDistribution.from_weights(space, {(0, 1): 1, (5, 1): 100})
    script = fr.scripted([fr.Classifier(space, h) for h in ["-+++++", "+-++++", "++-+++"]])
    assert len(fr.alpha_boost(script, data, U=U).rounds) == 3


@pytest.mark.parametrize("m", [1, 2, 3, 17])
def test_the_papers_constants(m):
    data = fr.Sample(fr.line(m), [(x, "+") for x in range(m)])
    run = fr.alpha_boost(spiteful((-1, 1)), data, until="schedule", multiplier="paper")
    T = max(1, math.ceil(112 * math.log(m)))
    assert len(run.rounds) == T
    assert run.multiplier == pytest.approx(1 / (1 + math.sqrt(2 * math.log(m) / T)), abs=1e-6)
    assert literal.is_done("margin", [answers_of(h) for h in run.votes], list(data))


def test_the_papers_multiplier_keeps_its_guarantee_when_rounded():
    for m in [*range(2, 30), 1000, 10**6, 2**40]:
        data = fr.LabeledDistribution.from_weights(X, {(0, 1): 1, (1, 1): m - 1})
        b = fr.alpha_boost(fr.erm(fr.thresholds(X)), data, multiplier="paper").multiplier
        T = fr.bounds.alpha_boost_rounds(m, multiplier="paper")
        assert 9 * fr.bounds.alpha_boost_votes(m, rounds=T, multiplier=b) >= 5 * T


def test_thousands_of_rounds_keep_the_weights_exact():
    space = fr.line(4)
    hs = [fr.Classifier(space, h) for h in ["-+++", "+-++", "++-+", "++++"]]
    learner = fr.worst_weak_learner(fr.HypothesisClass(space, hs))
    run = fr.alpha_boost(
        learner, fr.Sample(space, enumerate("++++")), until="schedule", rounds=2000
    )
    hits = [sum(r.hypothesis(x) == 1 for r in run.rounds[:-1]) for x in space]
    expected = literal.normalized({(x, 1): Fraction(5, 8) ** k for x, k in enumerate(hits)})
    assert dict(run.rounds[-1].weights.items()) == expected
    assert min(expected.values()) < Fraction(1, 10**60)
    assert len(repr(run.rounds[-1])) < 80
    assert len(repr(run).splitlines()) < 40


def test_rounds_can_be_read_in_any_order_and_are_equal_by_value():
    run, other = (fr.alpha_boost(fr.scripted(hs), S) for hs in (ONE_MISTAKE, ONE_MISTAKE[::-1]))
    forward = [r.weights for r in run.rounds]
    assert [r.weights for r in reversed(run.rounds)] == forward[::-1]
    assert run.rounds[1].hypothesis == other.rounds[1].hypothesis
    assert run.rounds[1] != other.rounds[1]
    swapped = fr.alpha_boost(fr.scripted([ONE_MISTAKE[k] for k in (1, 0, 2)]), S)
    assert run.rounds[2] == swapped.rounds[2]


def test_a_light_example_lengthens_the_schedule():
    data = fr.LabeledDistribution.from_weights(X, {(0, 1): 1, (1, 1): 10**15})
    run = fr.alpha_boost(WEAK, data)
    assert len(run.rounds) > 100
    assert fr.risk(run.predictor, data) == 0


def test_a_run_that_is_cut_short_says_so():
    run = fr.alpha_boost(fr.scripted(ONE_MISTAKE), S, rounds=2)
    assert (run.stop_reason, str(run.predictor)) == ("rounds", "⊥⊥+")


def test_no_examples_need_no_round():
    run = fr.alpha_boost(WEAK, fr.Sample(X, []))
    assert (run.rounds, run.learner_calls, str(run.predictor)) == ((), 0, "⊥⊥⊥")


def test_a_seed_fixes_the_run_and_it_pickles():
    run, again = (fr.alpha_boost(WEAK, S, m=9, rng=1) for _ in range(2))
    assert run == again == pickle.loads(pickle.dumps(run))
    assert all(len(r.sample) == 9 and WEAK(r.sample) == r.hypothesis for r in run.rounds)
    assert run.learner_calls == sum(r.tries for r in run.rounds) > len(run.rounds)


def outcome(rng):
    """With ERM on two draws, which is wrong on each point that it did not see."""
    memorizer = fr.erm(fr.HypothesisClass(X, ["---", "+--", "-+-", "--+", *ONE_MISTAKE]))
    try:
        run = fr.alpha_boost(memorizer, S, m=2, tries=2, rounds=3, rng=rng)
    except fr.BrokenPromiseError:
        return "broken"
    return str(run.predictor), run.learner_calls


def test_seeded_runs_follow_the_law():
    law = fr.law(outcome)
    assert len(law) > 3
    assert_follows(Counter(map(outcome, range(300))), law)


def test_the_law_of_the_tries():
    def moody(data, rng):
        return fr.Classifier(X, "+++" if rng.coin("2/3") else "---")

    def calls(rng):
        try:
            return fr.alpha_boost(moody, S, tries=3, rng=rng).learner_calls
        except fr.BrokenPromiseError:
            return None

    expected = {1: Fraction(2, 3), 2: Fraction(2, 9), 3: Fraction(2, 27), None: Fraction(1, 27)}
    assert dict(fr.law(calls)) == expected


def test_a_learner_that_keeps_missing_a_third():
    calls = []

    def stubborn(data):
        calls.append(data)
        return ONE_MISTAKE[0]

    with pytest.raises(fr.BrokenPromiseError, match=r"1/3.* round 1 .*tries=5.* 4/9"):
        fr.alpha_boost(stubborn, S, tries=5)
    assert len(calls) == 1 + 5 + 3  # the last three look for the cause


@pytest.mark.parametrize("answer", [None, "+++", lambda x: 1, fr.Classifier(fr.line(4), "++++")])
def test_a_learner_that_returns_something_else(answer):
    with pytest.raises(fr.BrokenPromiseError, match=r"must return a Classifier on line\(3\)"):
        fr.alpha_boost(lambda data: answer, S)


def test_data_that_no_vote_fits():
    with pytest.raises(fr.NotRealizableError, match="point 2 has the labels -1 and 1"):
        fr.alpha_boost(WEAK, fr.Sample(X, [(0, "+"), (2, "+"), (2, "-")]))
    with pytest.raises(fr.NotRealizableError, match=r"\(0, -1\) and \(2, 1\) .* to 1"):
        fr.alpha_boost(WEAK, fr.Sample(X, [(0, "-"), (2, "+")]), U=fr.ball(X, 1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"until": "zero"}, "until must be"),
        ({"multiplier": 1}, "multiplier"),
        ({"multiplier": "1/4"}, "from 2/5 up"),
        ({"tries": 0}, "tries"),
        ({"rounds": 1.5}, "rounds"),
        ({"m": 0}, "m must"),
        ({"U": fr.ball(fr.line(4), 1)}, "line"),
        ({"rng": "0"}, "rng"),
    ],
)
def test_refused_options(options, words):
    with refused(words):
        fr.alpha_boost(WEAK, S, **options)


def test_too_many_rounds_are_refused_at_once():
    with pytest.raises(fr.TooLargeError, match="rounds"):
        fr.alpha_boost(WEAK, S, rounds=10**9)


def test_the_law_of_sparsification():
    """One draw never fits, and three do if they all differ. Seven would not shrink the vote."""
    law = fr.law(lambda rng: len(fr.sparsify(ONE_MISTAKE * 2, S, rng=rng)))
    assert dict(law) == {3: 1 - Fraction(7, 9) ** 8, 6: Fraction(7, 9) ** 8}
    sizes = Counter(len(fr.sparsify(ONE_MISTAKE * 2, S, rng=seed)) for seed in range(200))
    assert_follows(sizes, law)


def test_sparsification_draws_a_voter_by_its_copies():
    votes = [fr.Classifier(X, "+++"), *[fr.Classifier(X, "---")] * 2]
    assert fr.law(lambda rng: len(fr.sparsify(votes, S, rng=rng)))[3] == Fraction(2, 3) ** 8


def test_sparsification_on_the_robust_loss():
    middle, votes = fr.Sample(X, [(1, "+")]), ONE_MISTAKE * 20
    assert len(fr.sparsify(iter(votes), middle, rng=0)) == 1
    few = fr.sparsify(votes, middle, U=fr.ball(X, 1), rng=0)
    assert 3 <= len(few) < 60
    assert str(fr.majority(few)) == "+++"
    with refused("at least one"):
        fr.sparsify([], S)


def star(labels):
    """Only the last point moves, and it reaches all. So a hypothesis covers one label at most."""
    space = fr.line(labels + 1)
    U = fr.Perturbation(lambda x: [x] if x < labels else space, space=space)

    def learner(data):
        return fr.Classifier(space, [*range(labels), max(data.items(), key=lambda e: e[1])[0][1]])

    return learner, U, fr.Sample(space, [(x, x) for x in range(labels)])


def test_two_layers_are_alpha_boost_over_roboost():
    learner, U, data = star(10)
    run = fr.two_layer_boost(learner, U, data, beta="1/4")
    hs = [answers_of(h) for h in run.votes]
    weights = literal.weights_before(hs, Counter(data), run.multiplier, {x: U(x) for x in U.space})
    for r, D in zip(run.rounds, weights, strict=True):
        assert dict(r.weights.items()) == D
        assert (
            r.hypothesis == fr.roboost(learner, U, r.weights, beta="1/4", epsilon="1/3").predictor
        )
        assert r.learner_calls == r.inner.learner_calls == math.ceil(4 * math.log(6))
    assert len(run.rounds) >= 3
    assert fr.robust_risk(run.predictor, U, data) == 0


def test_two_layers_on_samples():
    learner, U, data = star(4)
    run = fr.two_layer_boost(learner, U, data, beta="1/4", m=1, rng=0)
    assert len(run.rounds[0].inner.rounds[0].sample) == math.ceil(4 * math.log(2 * 8 * 3))
    assert fr.robust_risk(run.predictor, U, data) == 0


def test_two_layers_name_a_broken_promise():
    _, U, data = star(4)
    never_robust = fr.scripted([fr.Classifier(U.space, range(5))])
    with pytest.raises(fr.BrokenPromiseError, match="on 1/4 of its data, with an error ≤ 1/24"):
        fr.two_layer_boost(never_robust, U, data, beta="1/4")
    with pytest.raises(fr.NotRealizableError, match=r"\(0, 0\) and \(4, 1\)"):
        fr.two_layer_boost(never_robust, U, fr.Sample(U.space, [(0, 0), (4, 1)]), beta="1/4")
