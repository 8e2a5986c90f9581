"""The claims give the values that were worked out by hand on these instances."""

from fractions import Fraction

import pytest

import finite_robust as fr
from proofs_check import catalog, running
from proofs_check.bmsz22 import cascade_risk, selective_classifier

U = fr.Perturbation({0: [0], 1: [0, 1], 2: [2]})
c, h = fr.Classifier(U.space, "000"), fr.Classifier(U.space, "010")


def test_eq_7_needs_a_perturbation_for_each_point():
    X = fr.line(1)
    instance = fr.Perturbation({0: []}), fr.Classifier(X, "1"), fr.Classifier(X, "0"), fr.uniform(X)
    assert selective_classifier.eq_7_for_any_u(*instance) is False
    with pytest.raises(fr.UnmetPremiseError):
        selective_classifier.eq_7(*instance)


def test_every_stage_may_abstain():
    assert cascade_risk.some_stage_is_wrong([h], c, fr.Region(U.space, [0, 2]), U) is False
    assert cascade_risk.cascade_errors(U, c, [h]) is True


def test_step_i_counts_a_point_twice():
    step = cascade_risk.step_i([h, c], c, fr.Region(U.space, [1, 2]), U)
    assert (step.lhs, step.rhs) == (1, Fraction(1, 2))


def test_eq_11_is_tight():
    instance = {name: value for name, [value] in cascade_risk._tight_case().items()}
    bound = cascade_risk.eq_11(**instance, error=Fraction(1, 8))
    assert bound.lhs == bound.rhs == Fraction(7, 16)


@pytest.mark.parametrize(
    ("id", "points"), [("double-radius", 2), ("cascade-errors", 3), ("eq-11-step-i", 3)]
)
def test_the_misprints_have_smallest_counterexamples(id, points):
    [statement] = catalog.select([f"bmsz22/{id}/printed"])
    [verdict] = running.run(statement).verdicts
    assert (verdict.points, verdict.smallest) == (points, True)
