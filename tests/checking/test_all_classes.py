"""The SAT search over all classes, held against a listing of them."""

from itertools import product
from math import comb

import pytest

import finite_robust as fr
from finite_robust.checking.claims import as_claim
from finite_robust.checking.sat.all_classes import AllClasses
from finite_robust.checking.tally import Tally

vc = fr.vc_dimension


def searched(function, points, **over):
    claim = as_claim(function, {})
    tally = Tally(claim, claim.domains(over))
    search = AllClasses(tally)
    search.search(points, float("inf"), float("inf"))
    return search, tally


def sauer(H: fr.HypothesisClass):
    return fr.at_most(len(H), sum(comb(len(H.space), i) for i in range(vc(H) + 1)))


def union(H: fr.HypothesisClass, G: fr.HypothesisClass):
    return vc(H | G) <= vc(H) + vc(G) + 1


def robust(U: fr.Perturbation, H: fr.HypothesisClass):
    return fr.robust_shattering_dimension(H, U) <= vc(H)


@pytest.mark.parametrize("true", [sauer, union, robust])
def test_true_claims_are_covered_on_5_points(true):
    verdict = fr.check(true, points=5)
    assert (verdict.outcome, verdict.points, verdict.engine) == ("unrefuted", 5, "solver")


def test_a_counterexample_on_5_points_is_a_smallest_one():
    def f(H: fr.HypothesisClass, G: fr.HypothesisClass):
        fr.assume(vc(H) >= 2 and vc(G) >= 2)
        return vc(H | G) <= vc(H) + vc(G)

    verdict = fr.check(f)
    assert (verdict.points, verdict.smallest) == (5, True)


QUESTIONS = {
    "dual": lambda H: (fr.dual_vc_dimension(H), len(H)),
    "online": lambda H: (fr.littlestone_dimension(H), vc(H)),
    "growth": lambda H: (fr.growth_function(H, 2), len(H)),
    "votes": lambda H: (vc(H.majorities(2)), len(H.majorities(3))),
    "part": lambda H: (len(H.restrict([1, 2])), vc(H)),
    "member": lambda H: (fr.Classifier(H.space, "+-+") in H, len(H - fr.thresholds(H.space))),
    "path": lambda H: (fr.robust_shattering_dimension(H, PATH), len(H & fr.intervals(H.space))),
}
PATH = fr.Perturbation({0: [0], 1: [0, 1], 2: [2]}, space=fr.line(3))


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_solver_finds_exactly_the_answers_that_occur(name):
    ask, X = QUESTIONS[name], fr.line(3)
    every = list(fr.all_classifiers(X))
    masks = product([False, True], repeat=8)
    occur = {
        ask(fr.HypothesisClass(X, [h for h, is_in in zip(every, m, strict=True) if is_in]))
        for m in masks
    }

    def among(allowed):
        def f(H: fr.HypothesisClass):
            return len(H.space) < 3 or ask(H) in allowed

        return f

    assert searched(among(occur), 3)[0].covered == 3
    for answer in sorted(occur)[:: 1 + len(occur) // 5]:
        _, tally = searched(among(occur - {answer}), 3)
        assert ask(*tally.counterexample) == answer


def test_the_perturbation_is_an_unknown_too():
    def f(U: fr.Perturbation, H: fr.HypothesisClass):
        fr.assume(U.is_symmetric() and not U.is_reflexive())
        return fr.robust_shattering_dimension(H, U) < 3

    search, tally = searched(f, 4)
    assert (search.covered, tally.points_of(tally.counterexample)) == (2, 3)


@pytest.mark.parametrize(
    "look",
    [list, str, hash, lambda H: H and H[0], lambda H: H.labels, lambda H: H.map(lambda h: h)],
)
def test_a_look_inside_a_class_ends_the_search(look):
    def f(H: fr.HypothesisClass):
        look(H)
        return True

    search, _ = searched(f, 3)
    assert (search.covered, search.finished) == (0, True)
