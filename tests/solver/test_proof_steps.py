"""What a proof rests on: steps that z3 finds unsatisfiable, and facts that always hold."""

from functools import cache

import pytest
import z3

import finite_robust as fr
from finite_robust.checking.solver.back import axioms
from finite_robust.checking.solver.logic.building import le
from finite_robust.checking.solver.logic.obligations import Fact
from finite_robust.checking.solver.logic.terms import ONE
from tests.solver import algebra, lemmas, more_lemmas
from tests.solver.verdicts import false_facts

SOME = [algebra.more_mass, algebra.some_mass, algebra.a_square, algebra.duality]
SOME += [lemmas.trades, lemmas.neyman_pearson, lemmas.concentration, lemmas.domain_adaptation]
SOME += [lemmas.prob_robust_markov, more_lemmas.two_point_bound, more_lemmas.union_bound]


@cache
def proof_of(f):
    return fr.check(f, engine="solver").proof


def answer(problem):
    solver = z3.Solver()
    solver.from_string(problem)
    return solver.check()


@pytest.mark.parametrize("f", SOME)
def test_the_export_is_unsatisfiable_step_by_step(f):
    steps = proof_of(f).to_smtlib().split("(reset)")
    assert [answer(step) for step in steps] == [z3.unsat] * len(steps)


def test_the_last_step_needs_the_lemmas():
    *pointwise, last = proof_of(algebra.more_mass).to_smtlib().split("(reset)")
    assert any("fails at no point" in step for step in pointwise)
    lines = last.splitlines()
    asserted = [line for line in lines if line.startswith("(assert")]
    assert answer("\n".join(line for line in lines if line not in asserted[-2:])) == z3.sat


@pytest.mark.parametrize("f", SOME)
def test_each_fact_holds_on_concrete_instances(f):
    assert false_facts(f, proof_of(f)) == set()


def test_that_comparison_catches_a_wrong_law(monkeypatch):
    honest = axioms.of_supports

    def of_supports(formulas):
        yield from honest(formulas)
        yield from (Fact(le(ONE, s), "support") for s in axioms.leaves(formulas, "integral")[-1:])

    monkeypatch.setattr(axioms, "of_supports", of_supports)
    f = algebra.some_mass
    assert false_facts(f, proof_of.__wrapped__(f)) == {"support"}
