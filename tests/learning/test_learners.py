"""Learners as an algorithm calls them."""

import functools
from functools import partial

import pytest

import finite_robust as fr
from finite_robust.learning.learners import BlackBox
from tests.instances import refused

X = fr.line(4)
U, g, h = fr.ball(X, 1), fr.Classifier(X, "-+-+"), fr.Classifier(X, "--++")
P = fr.uniform(X).labeled(h)


def hypotheses(learner):
    return [r.hypothesis for r in fr.roboost(learner, U, P, rounds=3).rounds]


def test_a_script_keeps_no_state_and_repeats_its_last_entry():
    learner = fr.scripted(iter([g, h]))
    assert hypotheses(learner) == hypotheses(learner) == [g, h, h]
    assert learner(P) == g


@pytest.mark.parametrize(
    ("script", "message"),
    [([], "at least one"), (h, r"write it in \[ ]"), ({g, h}, "order"), (["--++"], "a Classifier")],
)
def test_a_malformed_script(script, message):
    with refused(message):
        fr.scripted(script)


@pytest.mark.parametrize(
    ("learner", "expected"),
    [
        (lambda data: g, [g, g, g]),
        (lambda data, round: [g, h, g][round], [g, h, g]),
        (lambda data, *, round=2: [g, h, g][round], [g, h, g]),
        (functools.partial(lambda pool, data, round: pool[round], [h, g, g]), [h, g, g]),
        ({P: g}.__getitem__, [g, g, g]),
    ],
)
def test_the_round_is_handed_to_a_learner_that_asks(learner, expected):
    assert hypotheses(learner) == expected


@pytest.mark.parametrize("learner", [h, U, P, [h], None])
def test_what_is_not_a_learner(learner):
    with refused("a learner is a function"):
        hypotheses(learner)


@pytest.mark.parametrize("learner", [lambda: h, lambda data, U: h, lambda round, data: h])
def test_a_learner_with_the_wrong_parameters(learner):
    with refused(r"the learner is called as f\(data"):
        hypotheses(learner)


@pytest.mark.parametrize("answer", [None, "--++", fr.Classifier(fr.line(2), "-+")])
def test_a_learner_that_returns_something_else(answer):
    with pytest.raises(fr.BrokenPromiseError, match=r"must return a Classifier on line\(4\)"):
        hypotheses(lambda data: answer)


def test_an_error_inside_a_learner_is_left_alone():
    with pytest.raises(TypeError, match="unsupported operand"):
        hypotheses(lambda data: data + 1)


def test_a_seed_that_the_user_has_fixed_is_kept():
    X = fr.line(1)
    c = fr.Classifier(X, "+")

    def guess(S, rng):
        return fr.Classifier(X, fr.chance_from(rng).choice("+-"))

    def failure(learner):
        return fr.worst_case_failure(learner, fr.identity(X), [c], m=1, epsilon=0).lower

    assert failure(guess) == 0.5
    assert failure(partial(guess, rng=0)) == (guess(None, 0) != c)


S = fr.Sample(X, [(0, "-"), (3, "+")])


@pytest.mark.parametrize("learner", [lambda S: 1 / 0, lambda S: fr.Classifier(X, "+")])
def test_a_learner_that_raises_is_shown_its_sample(learner):
    with pytest.raises((ZeroDivisionError, fr.InvalidInputError)) as error:
        BlackBox(learner)(S)
    assert error.value.__notes__ == ["The learner raised this on the sample [(0, -1), (3, 1)]."]


def test_a_missing_return_is_shown_its_sample():
    with pytest.raises(fr.BrokenPromiseError, match=r"None on the sample \[\(0, -1\).*a return"):
        BlackBox(lambda S: None)(S)


@pytest.mark.parametrize("slip", [None, 0])
def test_a_slip_is_told_where_unless_it_is_a_label(slip):
    answer = fr.Classifier(X, [-1, slip, slip, 1])
    with pytest.raises(fr.BrokenPromiseError, match=rf"answered {slip} at the points \{{1, 2}} on"):
        BlackBox(lambda S: answer, S.labels)(S)
    assert BlackBox(lambda S: answer, answer.labels)(S) == answer
    assert BlackBox(fr.scripted([answer]), S.labels)(S) == answer


def test_an_annotation_may_name_what_only_a_type_checker_imports():
    def learner(data, round):
        return [g, h, g][round]

    # From Python 3.14 on, this is how `data: OnlyForCheckers` is kept until someone asks.
    def annotate(format):
        if format > 2:
            raise NotImplementedError
        return {"data": OnlyForCheckers}  # noqa: F821

    learner.__annotate__ = annotate
    assert hypotheses(learner) == [g, h, g]
