"""What a run or an error says of a learner that falls short."""

import pytest

import finite_robust as fr

X = fr.line(8)
U, c = fr.ball(X, 1), fr.Classifier(X, "----++++")
P = fr.uniform(X, [0, 1, 6, 7]).labeled(c)
PLUS, LEFT, RIGHT = (fr.Classifier(X, h) for h in ["++++++++", "--++++++", "------++"])
RATES = {"beta": "1/2", "epsilon": "1/10"}


def first_line(run):
    return repr(run).splitlines()[0]


@pytest.mark.parametrize(
    ("script", "options", "words"),
    [
        ([PLUS], RATES, "in round 0: error 1/2 > βε/2 = 1/40"),
        ([PLUS], RATES | {"m": 5, "rng": 0}, "in round 0: error 1/2 > βε/2 = 1/40"),
        ([LEFT, LEFT, RIGHT], RATES, "in round 1: robust mass 0 < β = 1/2"),
        ([LEFT, RIGHT], {"beta": "3/4", "rounds": 2}, "in round 0: robust mass 1/2 < β = 3/4"),
    ],
)
def test_roboost_names_the_round_and_the_numbers(script, options, words):
    run = fr.roboost(fr.scripted(script), U, P, **options)
    assert run.broken_promise == words
    assert first_line(run).endswith(f"but the learner broke its promise {words}")


def test_a_promise_that_is_just_kept():
    run = fr.roboost(fr.scripted([LEFT, RIGHT]), U, P, **RATES)
    assert (run.broken_promise, first_line(run)) == (
        None,
        "RoBoost: 2 rounds, nothing left uncovered",
    )


def test_one_answer_in_every_round_is_pointed_out():
    assert "one answer in every round" in first_line(fr.roboost(lambda _: LEFT, U, P, **RATES))


def test_uroboost_checks_its_labeler_and_its_rounds():
    def run(*script):
        return first_line(fr.uroboost(fr.scripted(script), U, P, P.marginal(), **RATES))

    assert run(PLUS).endswith("on the labeled data: error 1/2 > βε/2 = 1/40")
    assert run(c, PLUS).endswith("in round 0: error 1/2 > βε/2 = 1/40")


def test_two_layers_report_their_inner_run_though_the_vote_fits():
    run = fr.two_layer_boost(fr.scripted([LEFT, RIGHT]), U, P, beta=1)
    assert run.stop_reason == "zero-loss"
    assert "in the RoBoost of round 0, in round 0: robust mass 1/2 < β = 1" in first_line(run)


NOISY = fr.Sample(X, enumerate("++-++-++"))
INTERVALS = fr.HypothesisClass(
    X, [*fr.intervals(X), *(["+" * k + "-" + "+" * (7 - k) for k in (2, 5)])]
)


def counting(H):
    return lambda data: min(H, key=lambda h: sum(h(x) != y for x, y in data))


def advice(algorithm, *arguments, **options):
    with pytest.raises(fr.BrokenPromiseError) as error:
        algorithm(*arguments, **options)
    return str(error.value)


@pytest.mark.parametrize("algorithm", [fr.alpha_boost, fr.zero_robust_loss])
def test_a_learner_that_ignores_its_weights_is_told_so(algorithm):
    rest = (NOISY,) if algorithm is fr.alpha_boost else (fr.identity(X), NOISY)
    said = advice(algorithm, counting(INTERVALS), *rest)
    assert "It ignores its weights" in said
    assert "stronger" not in said
    assert not fr.risk(algorithm(counting(INTERVALS), *rest, m=99, rng=0).predictor, NOISY)


def test_a_weak_class_is_not_blamed_on_the_weights_though_its_answer_never_changes():
    said = advice(fr.alpha_boost, fr.erm(fr.thresholds(X)), NOISY)
    assert "round 1" in said
    assert said.endswith("Use a stronger learner")


def test_a_learner_that_reads_the_original_sample():
    said = advice(fr.alpha_boost, lambda data: fr.erm(INTERVALS)(NOISY), NOISY)
    assert "Either it ignores its weights or it has no better answer" in said


def test_a_slip_in_an_answer_is_located():
    said = advice(
        fr.roboost, lambda _: fr.Classifier(X, lambda x: (x > 3) - (x < 3)), U, P, **RATES
    )
    assert "answered 0 at the points {3}" in said
