from dataclasses import replace

import pytest

from finite_robust.checking.solver.back.cones import lemma
from finite_robust.checking.solver.logic.building import not_
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import Fact
from tests.proofs import lemmas
from tests.proofs.lemmas import proof_of


@pytest.mark.parametrize("claim", lemmas.ALL)
def test_a_proof_stands_and_its_arithmetic_needs_no_solver(claim):
    proof = proof_of(claim)
    assert proof.verify() is True
    assert all(reasoning.sums is not None for reasoning in proof._reasonings)


def with_facts(proof, change):
    *earlier, last = proof.arguments
    return replace(proof, arguments=(*earlier, last._replace(facts=tuple(change(last.facts)))))


@pytest.mark.parametrize("reason", ["premise", "pointwise", "denial"])
def test_a_missing_fact_is_noticed(reason):
    proof = proof_of(lemmas.union_bound)
    assert not with_facts(proof, lambda facts: (f for f in facts if f.reason != reason)).verify()


def test_a_false_inequality_at_a_point_is_noticed():
    def stronger(fact):
        return lemma([(c * 2 if c < 0 else c, *rest) for c, *rest in fact.inequality], fact.about)

    def change(facts):
        return (stronger(f) if f.reason == "pointwise" else f for f in facts)

    assert not with_facts(proof_of(lemmas.union_bound), change).verify()


@pytest.mark.parametrize("reason", ["premise", "logic", "pointwise", "support", "extremum"])
def test_the_goal_cannot_pass_for_a_fact(reason):
    proof = proof_of(lemmas.smaller)
    goal = normal(proof.arguments[-1].obligation.goal)
    facts = [Fact(goal, reason, (not_(goal),) * (reason == "logic")), Fact(not_(goal), "denial")]
    assert not with_facts(proof, lambda _: facts).verify()
