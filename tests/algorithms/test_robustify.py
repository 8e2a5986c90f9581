"""Algorithm 1 of MHS20, with U itself and with its sampling oracle."""

import pickle
from collections import Counter
from fractions import Fraction
from functools import partial

import pytest

import finite_robust as fr
from tests import model
from tests.algorithms import literal
from tests.algorithms.spiteful import spiteful
from tests.frequencies import assert_follows
from tests.instances import KINDS, answers_of, perturbation, refused, seeded

X = fr.line(40)
U = fr.ball(X, 2)
S = fr.Sample(X, [(x, 1 if 12 <= x <= 27 else -1) for x in [1, 6, 9, 14, 20, 25, 30, 37]])
WEAK = fr.worst_weak_learner(fr.intervals(X))


def realizable(rng, rows, labels, count):
    """Examples that share no perturbation across labels. Some are repeated."""
    examples = []
    for x in rng.choices(list(rows), k=count):
        y = rng.choice(labels)
        if not any(rows[x] & rows[other] for other, label in examples if label != y):
            examples.append((x, y))
    return examples


@pytest.mark.parametrize("size", [1, 12, 65, 300])
@pytest.mark.parametrize("kind", KINDS[:5])
def test_inflation_and_projection_are_literal(size, kind):
    rng = seeded(size, kind)
    W, rows = perturbation(rng, size, kind)
    examples = sorted((rng.randrange(min(size, 30)), rng.choice("abc")) for _ in range(20))
    data, inflated = fr.Sample(W.space, examples), sorted(literal.inflate(rows, examples))
    assert list(fr.inflate(W, data)) == inflated
    drawn = rng.choices(inflated, k=rng.choice([15, 200])) if inflated else []
    origins = [next(e for e in examples if e[1] == y and z in rows[e[0]]) for z, y in drawn]
    assert list(fr.project(W, data, fr.Sample(W.space, drawn))) == sorted(origins)


def test_only_a_perturbation_can_be_projected():
    with refused(r"\(3, 1\) is not a perturbation"):
        fr.project(U, S, fr.Sample(X, [(3, "+")]))


@pytest.mark.parametrize("labels", [(-1, 1), ("cat", "dog", "eel")])
@pytest.mark.parametrize(("kind", "oracle"), [("listed", False), ("ball", False), ("chain", True)])
def test_every_round_is_the_literal_one(labels, kind, oracle):
    rng = seeded(labels, kind)
    W, rows = perturbation(rng, 64, kind)
    examples = realizable(rng, rows, labels, 40)
    given, options = (fr.sampling_oracle(W), {"m": 150}) if oracle else (W, {})
    learner = spiteful(labels, Fraction(1, 6))
    run = fr.robustify(learner, given, fr.Sample(W.space, examples), seed=5, rng=0, **options)

    start = dict.fromkeys(literal.inflate(rows, examples), 1)
    hs = [answers_of(r.hypothesis) for r in run.rounds]
    weights = literal.weights_before(hs, start, Fraction(5, 8))
    for r, h, D in zip(run.rounds, hs, weights, strict=True):
        assert r.error == model.risk(h, D) <= Fraction(1, 3)
        assert set(r.projected) <= set(examples)
        assert len(r.projected) == 4 * 2 ** (r.tries - 1)
        assert all(literal.is_right(h, e, rows) for e in r.projected)
        if oracle:
            masses = Counter()
            for (z, label), p in D.items():
                masses[min((x, y) for x, y in examples if y == label and z in rows[x])] += p
            assert dict(r.weights.items()) == masses
        else:
            assert dict(r.weights.items()) == D
            assert set(r.sample) <= literal.inflate(rows, r.projected)
    assert len(hs) >= 3
    vote = model.majority([hs[t] for t in run.kept])
    assert answers_of(run.predictor) == vote
    assert all(literal.is_right(vote, e, rows) for e in examples)
    again = [fr.zero_robust_loss(learner, given, L, rng=5, **options) for L in run.compression]
    assert fr.majority(inner.predictor for inner in again) == run.predictor


@pytest.mark.parametrize("options", [{}, {"m": 30}, {"until": "margin", "multiplier": "1/2"}])
def test_the_compression_set_rebuilds_the_predictor(options):
    run = fr.robustify(WEAK, U, S, m0=5, seed=3, rng=1, **options)
    blocks = pickle.loads(pickle.dumps([list(L) for L in run.compression]))
    inner = [fr.zero_robust_loss(WEAK, U, fr.Sample(X, L), rng=3, **options) for L in blocks]
    assert fr.majority(each.predictor for each in inner) == run.predictor
    assert inner == [run.rounds[t].inner for t in run.kept]
    assert run.compression_size == 5 * len(blocks) < 5 * len(run.rounds)


def test_every_call_is_counted():
    calls = []
    run = fr.robustify(lambda data: calls.append(data) or WEAK(data), U, S, m=30, rng=0)
    assert len(calls) == run.learner_calls == sum(r.learner_calls for r in run.rounds)
    assert any(r.tries > 1 for r in run.rounds)
    assert {len(data) for data in calls} == {30}


def test_the_whole_schedule_holds_for_both_loops():
    space = fr.line(3)
    data, learner = fr.Sample(space, [(0, "+")]), fr.erm(fr.thresholds(space))
    run = fr.robustify(learner, fr.ball(space, 1), data, until="schedule", rng=0)
    assert (len(run.rounds), len(run.kept), run.learner_calls) == (27, 1, 27**2)
    inner = fr.zero_robust_loss(
        learner, fr.ball(space, 1), data, until="schedule", multiplier="paper"
    )
    assert inner.learner_calls == 78


def test_a_distribution_is_its_support():
    P = fr.LabeledDistribution.from_weights(X, {e: 2**k for k, e in enumerate(S)})
    assert fr.robustify(WEAK, U, P, rng=0) == fr.robustify(WEAK, U, S, rng=0)


@pytest.mark.parametrize("oracle", [False, True])
@pytest.mark.parametrize("data", [S, fr.Sample(X, [])])
def test_an_empty_inflated_set_needs_no_round(oracle, data):
    nowhere = fr.Perturbation(lambda x: [], space=X)
    run = fr.robustify(WEAK, fr.sampling_oracle(nowhere) if oracle else nowhere, data, m=5)
    assert (run.rounds, run.compression, run.learner_calls) == ((), (), 0)


def test_a_run_prints_briefly_and_pickles():
    run = fr.robustify(WEAK, U, S, rng=0)
    assert pickle.loads(pickle.dumps(run)) == run
    assert f"compression set: {run.compression_size} examples" in repr(run)
    assert max(len(repr(r)) for r in run.rounds) < 80


@pytest.mark.parametrize("oracle", [False, True])
def test_seeded_runs_follow_the_law(oracle):
    space = fr.line(3)
    data, learner = fr.Sample(space, enumerate("+++")), spiteful((-1, 1), 0)
    W = fr.sampling_oracle(fr.identity(space)) if oracle else fr.identity(space)

    def outcome(rng):
        """A round passes if it draws two examples that include each one that is too heavy."""
        try:
            run = fr.robustify(learner, W, data, m=20 if oracle else None, m0=3, tries=1, rng=rng)
        except fr.BrokenPromiseError:
            return None
        return len(run.rounds), len(run.kept)

    law = fr.law(outcome)
    assert law[1, 1] == Fraction(2, 9)
    assert len(law) >= 3
    assert_follows(Counter(map(outcome, range(80))), law)


def test_the_oracle_and_u_itself_give_one_law():
    W = fr.Perturbation({0: [0, 1], 1: [1], 2: [1, 2]})
    data = fr.Sample(W.space, enumerate("+++"))
    learner = fr.worst_weak_learner(fr.all_classifiers(W.space), error=0)

    def outcome(given, rng):
        try:
            run = fr.robustify(learner, given, data, m=20, m0=2, tries=1, rng=rng)
        except fr.BrokenPromiseError:
            return None
        return run.rounds[0].error, run.rounds[0].projected, len(run.rounds) > 1

    explicit, implicit = (fr.law(partial(outcome, each)) for each in (W, fr.sampling_oracle(W)))
    assert len(explicit) > 3
    assert dict(implicit) == dict(explicit)


@pytest.mark.parametrize("algorithm", [fr.robustify, fr.zero_robust_loss])
@pytest.mark.parametrize("W", [U, fr.sampling_oracle(U)])
class TestBrokenPromises:
    def test_data_that_is_not_robustly_realizable(self, algorithm, W):
        data = fr.Sample(X, [(1, -1), (10, -1), (14, 1), (20, 1), (37, -1)])
        with pytest.raises(fr.NotRealizableError, match=r"\(10, -1\) and \(14, 1\) .* to 12"):
            algorithm(lambda data: pytest.fail("no round should start"), W, data, m=40)

    def test_a_learner_that_keeps_missing_a_third(self, algorithm, W):
        with pytest.raises(fr.BrokenPromiseError, match=r"the learner must reach .* 1/3"):
            algorithm(fr.erm(fr.thresholds(X)), W, S, m=40, rng=0)

    def test_a_learner_that_returns_something_else(self, algorithm, W):
        with pytest.raises(fr.BrokenPromiseError, match="returned None"):
            algorithm(lambda data: None, W, S, m=40, rng=0)

    def test_data_on_another_space(self, algorithm, W):
        with refused(r"line\(41\)"):
            algorithm(WEAK, W, fr.Sample(fr.line(41), S), m=40)


def test_blocks_that_are_too_small():
    with pytest.raises(fr.BrokenPromiseError, match="m0 above 1"):
        fr.robustify(WEAK, U, S, m0=1, rng=0)


@pytest.mark.parametrize("options", [{"m0": 0}, {"m": 0.5}, {"seed": -1}, {"until": None}])
def test_refused_options(options):
    with refused(next(iter(options))):
        fr.robustify(WEAK, U, S, **options)


def test_swapped_arguments():
    with refused("learner, U, data"):
        fr.robustify(WEAK, S, U)


def test_a_label_that_the_data_lacks_cannot_be_projected():
    with refused(r"\(3, 1\) is not a perturbation"):
        fr.project(U, fr.Sample(X, [(3, "-")]), fr.Sample(X, [(3, "+")]))


@pytest.mark.parametrize("W", [U, fr.sampling_oracle(U)])
def test_a_random_learner_gets_the_seed_and_each_round_keeps_its_sample(W):
    samples = []

    def learner(sample, rng):
        samples.append((sample, rng.choice(range(10**9))))
        return WEAK(sample)

    run, again = (fr.zero_robust_loss(learner, W, S, m=40, rng=0) for _ in range(2))
    assert samples[: run.learner_calls] == samples[run.learner_calls :]
    assert all(len(r.sample) == 40 and WEAK(r.sample) == r.hypothesis for r in again.rounds)


def test_the_predictor_is_the_vote_of_the_rounds_that_are_kept():
    """Off the data the rounds disagree, so the whole vote would be another classifier."""

    def learner(data, round):
        return fr.Classifier(X, [1 if x in (0, 1, round + 2) else -1 for x in X])

    data = fr.Sample(X, enumerate("++"))
    run = fr.zero_robust_loss(learner, fr.identity(X), data, until="schedule", rng=0)
    assert len(run.votes) == 1 < len(run.rounds)
    assert run.predictor == run.votes[0]


def test_the_defaults_and_the_least_sizes():
    one, learner = fr.Sample(X, [(20, "+")]), fr.scripted([fr.Classifier(X, "+" * 40)])
    run = fr.robustify(learner, U, one, m=1, m0=1)
    assert (run.seed, run.compression) == (0, (one,))
    assert repr(run).endswith("1 example in 1 block")
    with refused("m="):
        fr.zero_robust_loss(learner, fr.sampling_oracle(U), one)
    with refused("m must be .* at least 1"):
        fr.zero_robust_loss(learner, fr.sampling_oracle(U), one, m=0)


@pytest.mark.parametrize(("m0", "advice"), [(None, "Raise tries="), (1, "an m0 above 1")])
def test_the_advice_after_a_failed_round(m0, advice):
    spread = fr.Sample(X, [(x, "+") for x in X])
    with pytest.raises(fr.BrokenPromiseError, match=advice):
        fr.robustify(spiteful((-1, 1), 0), fr.identity(X), spread, m0=m0, tries=1, rng=0)
