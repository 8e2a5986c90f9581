"""The claims give the values that were worked out by hand on these instances."""

from fractions import Fraction
from itertools import product

import pytest

import finite_robust as fr
from proofs_check import catalog, running
from proofs_check.bmsz22 import cascade_risk, printed_steps, selective_classifier
from proofs_check.mhs20.compression import misled_by_independent_errors

U = fr.Perturbation({0: [0], 1: [0, 1], 2: [2]})
c, h = fr.Classifier(U.space, "000"), fr.Classifier(U.space, "010")


def test_eq_7_needs_a_perturbation_for_each_point():
    X = fr.line(1)
    instance = fr.Perturbation({0: []}), fr.Classifier(X, "1"), fr.Classifier(X, "0"), fr.uniform(X)
    assert selective_classifier.eq_7_for_any_u(*instance) is False
    with pytest.raises(fr.UnmetPremiseError):
        selective_classifier.eq_7(*instance)


def test_every_stage_may_abstain():
    assert printed_steps.some_stage_is_wrong([h], c, fr.Region(U.space, [0, 2]), U) is False
    assert cascade_risk.cascade_errors(U, c, [h]) is True


def test_step_i_counts_a_point_twice():
    step = printed_steps.step_i([h, c], c, fr.Region(U.space, [1, 2]), U)
    assert (step.lhs, step.rhs) == (1, Fraction(1, 2))


def test_eq_11_is_tight():
    U = fr.Perturbation(dict(enumerate([[0], [1, 2], [2], [3], [4], [3, 4, 5]])))
    c, *hs = (fr.Classifier(U.space, labels) for labels in ["000000", "010001", "000011"])
    D = fr.Distribution.from_weights(U.space, [8, 2, 1, 4, 1, 0])
    bound = cascade_risk.eq_11(U, c, hs, D, Fraction(1, 2), Fraction(1, 8))
    assert bound.lhs == bound.rhs == Fraction(7, 16)


@pytest.mark.parametrize(("id", "points"), [("double-radius", 2), ("cascade-errors", 3)])
def test_the_misprints_have_smallest_counterexamples(id, points):
    [statement] = catalog.select([f"bmsz22/{id}/printed"])
    [verdict] = running.run(statement).verdicts
    assert (verdict.points, verdict.smallest) == (points, True)


def test_the_formula_for_independent_errors_is_the_law_of_a_listed_instance():
    X, risk = fr.Space(list(product(range(2), repeat=3))), Fraction(1, 3)
    D = fr.Distribution.from_weights(X, [2 ** (2 - a - b) for _, a, b in X])

    def misleads(drawn):
        return any(not any(x[1 + name] for x in drawn) for name, _, _ in drawn)

    law = fr.law(lambda rng: misleads(D.sample(3, rng)))
    assert law[True] == misled_by_independent_errors(1, 3, risk, names=2)
