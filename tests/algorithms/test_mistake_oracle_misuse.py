"""What a user is told when a rule, an oracle or an online learner is not what it must be."""

from dataclasses import dataclass
from types import SimpleNamespace

import pytest

import finite_robust as fr
from tests.instances import refused

X = fr.line(6)
U, NEGATIVE = fr.ball(X, 1), fr.Classifier(X, "------")
S = fr.Sample(X, [(x, "+") for x in X])


def learn(learner, data=S, **options):
    options = {"mistake_bound": 3, "streak": 9, "rng": 0} | options
    return fr.learn_with_mistake_oracle(learner, fr.mistake_oracle(U, max), data, **options)


@dataclass(frozen=True)
class Counting:
    """It never learns, remembers only how often it was told, and gives up after `patience`."""

    patience: int = 99
    predictor: fr.Classifier = NEGATIVE

    def update(self, x, y):
        if not self.patience:
            raise fr.NotRealizableError("no member is left")
        return Counting(self.patience - 1)


@dataclass(frozen=True)
class Improving:
    left: int

    @property
    def predictor(self):
        return NEGATIVE if self.left else fr.Classifier(X, "++++++")

    def update(self, x, y):
        return Improving(self.left - 1)


def test_rules_that_are_none():
    with refused("choose must be"):
        fr.mistake_oracle(U, NEGATIVE)
    with refused(r"the rule .*f\(mistakes\)"):
        fr.mistake_oracle(U, lambda: 0)(NEGATIVE, 0, "+")
    with pytest.raises(fr.BrokenPromiseError, match=r"one of the mistakes \{0, 1\}"):
        fr.mistake_oracle(U, lambda mistakes: 5)(NEGATIVE, 0, "+")
    with refused("negative label"):
        fr.mistake_oracle(U)(NEGATIVE, 0, 0)


def test_a_rules_first_parameter_gets_the_mistakes_whatever_its_name():
    assert fr.mistake_oracle(U, lambda x: max(x))(NEGATIVE, 2, "+") == 3


def test_an_oracle_prints_as_it_was_made():
    W = fr.identity(fr.line(1))
    assert repr(fr.mistake_oracle(W)) == f"mistake_oracle({W!r}, 'first')"


def test_a_rules_own_type_error_is_not_blamed_on_its_signature():
    with pytest.raises(TypeError, match="len"):
        fr.mistake_oracle(U, lambda mistakes, x: len(x))(NEGATIVE, 2, "+")


def test_learners_that_are_none():
    with refused("an online learner has"):
        learn(SimpleNamespace(predictor=NEGATIVE))
    with refused(r"the online learner's update .*f\(x, y\)"):
        learn(SimpleNamespace(predictor=NEGATIVE, update=lambda x: None))


def test_the_mistake_that_is_blamed_is_the_last():
    attacks = []

    def oracle(h, x, y):
        attacks.append(len(attacks))
        return attacks[-1]

    options = {"mistake_bound": 4, "streak": 9, "rng": 0}
    with pytest.raises(fr.NotRealizableError, match=r"cannot fit 2, .*: no member is left"):
        fr.learn_with_mistake_oracle(Counting(2), oracle, S, **options)
    assert attacks == [0, 1, 2]


def test_a_learner_that_gives_up_is_an_outcome_of_a_law():
    def gives_up(rng):
        with pytest.raises(fr.NotRealizableError):
            learn(Counting(1), rng=rng)
        return True

    assert fr.law(gives_up) == {True: 1}


def test_a_law_merges_equal_learners_whatever_they_saw():
    """There are 5^12 lists of attacks, and one learner after each number of them."""

    def updates(rng):
        return learn(Improving(12), mistake_bound=12, rng=rng).learner_calls

    with fr.limits(branches=5000):
        assert fr.law(updates) == {12: 1}


def test_a_run_says_that_it_used_up_its_mistakes():
    assert "3 updates, all that the mistake bound allows" in repr(learn(Improving(3)))


def test_a_run_takes_one_round_more_than_its_mistakes():
    with fr.limits(rounds=4):
        assert len(learn(Improving(3), streak=2).rounds) == 4
        with pytest.raises(fr.TooLargeError, match="with this mistake bound"):
            learn(Improving(3), mistake_bound=4, streak=2)
