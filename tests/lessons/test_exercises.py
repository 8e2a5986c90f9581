"""Exercises pass right answers, and show a wrong one the instance on which it fails."""

from fractions import Fraction
from itertools import combinations, product

import pytest

import finite_robust as fr
from finite_robust.lessons.evaluation import evaluate
from tests import model
from tests.lessons.own_instances import plain

EXERCISES = {e.title: e for name in fr.demos() for e in fr.demo(name).exercises}


def solved(exercise):
    return evaluate(exercise.solution, exercise.objects).objects["answer"]


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_the_solution_passes_and_the_first_attempt_gets_an_instance(exercise):
    assert repr(exercise.check(solved(exercise))).startswith("Passed: ")
    feedback = exercise.check(exercise.objects["answer"])
    assert (bool(feedback), "raises" in feedback.text) == (False, False)
    assert "<table" in feedback._repr_html_()
    assert len(repr(feedback).splitlines()) < 23


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_nonsense_does_not_pass_and_does_not_raise(exercise):
    for answer in None, 3, "cat", [], [None], {}, [[], [], []], fr.line(2), lambda *args: None:
        assert not exercise.check(answer), answer


def test_the_instance_is_one_on_which_the_answer_fails():
    feedback = EXERCISES["Write the robust risk"].check(lambda h, U, P: fr.risk(h, P))
    h, U, P = map(plain, feedback.instance.values())
    given, right = model.risk(h, P), model.robust_risk(h, U, P)
    assert given < right
    assert feedback.text == f"it gives {given}, and should give {right}."


@pytest.mark.parametrize(
    ("title", "answer", "words"),
    [
        # Wrong only where some U(x) does not hold x, and only on more than four points.
        ("Write V", lambda U, x: U.overlap()(x) | {x}, "should give ∅"),
        ("Write V", lambda U, x: list(U.overlap()(x))[:4], "should give {0, 1, 2, 3, 4}"),
        ("Write V", lambda U: U, "raises TypeError"),
        (
            "Write the robust risk",
            lambda h, U, P: 1 / len(U(0)) * 0 + fr.robust_risk(h, U, P),
            "Zero",
        ),
        (
            "Write the oracle",
            lambda h, U, x, y: fr.mistake_oracle(U)(h, x, y) or None,
            "one of {0}",
        ),
        ("Find the weakest premise", lambda U: True, "for R = ∅ the box is {0}"),
        ("Build a counterexample", {0: [0], 1: [0, 2], 2: [2]}, "'reflexive' is not met"),
        ("Boost by hand", ["-++--+-"] * 3, "not an interval"),
        ("Compress by hand", [(2, 1), (7, 1)], "examples of S"),
        ("Make Halving err", [(3, 1), (4, -1), (5, -1)], "no member agrees with (4, -1)"),
        ("Make Halving err", [(3, 1), (1, 1)], "2 mistakes. The list ends too soon"),
        ("Make Halving err", [(0, 1), (3, 1), (1, 1)], "It is right on (3, 1)"),
        ("Prove a lower bound", [{(0, "+"): 0.5, (1, "-"): 0.5}], "no classifier is robustly"),
    ],
)
def test_a_near_miss_is_told_what_is_wrong(title, answer, words):
    feedback = EXERCISES[title].check(answer)
    assert not feedback
    assert words in feedback.text
    assert feedback.instance


@pytest.mark.parametrize(
    ("title", "answer"),
    [
        ("Write V", lambda U, x: (w for z in U(x) for w in U.inverse()(z))),
        ("Write the oracle", lambda h, U, x, y: max((z for z in U(x) if h(z) != y), default=None)),
        ("Beat the adversary", [-1] * 6 + [1] * 2),
        ("Make Halving err", [[3, "-"], [5, "+"], [4, "-"]]),
        ("Build a counterexample", {"a": ["a"], "b": ["a", "b", "c"], "c": ["c"]}),
    ],
)
def test_another_right_answer_passes(title, answer):
    assert EXERCISES[title].check(answer)


def test_exactly_the_best_answers_pass():
    exercise = EXERCISES["Beat the adversary"]
    U, P = plain(exercise.objects["U"]), plain(exercise.objects["P"])
    for labels in list(product([-1, 1], repeat=8))[::3]:
        best = model.robust_risk(dict(enumerate(labels)), U, P) == Fraction(3, 8)
        assert bool(exercise.check(labels)) == best
    exercise = EXERCISES["Compress by hand"]
    pairs = combinations(exercise.objects["S"], 2)
    assert [L for L in pairs if exercise.check(L)] == [((3, 1), (6, 1))]
