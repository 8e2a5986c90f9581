"""The solver engine from outside: its verdicts, its counterexamples, and where it gives up."""

import threading
import time
from fractions import Fraction
from math import inf
from typing import Annotated

import pytest
import z3

import finite_robust as fr
from finite_robust.checking.solver import engine
from finite_robust.checking.solver.back.session import NoAnswer, Session, Undecided
from finite_robust.checking.solver.front import numbers
from finite_robust.checking.solver.logic.building import lt
from finite_robust.checking.tally import Tally
from tests.solver.random_claims import given


def accurate(U: fr.Perturbation, h: fr.Classifier, c: fr.Classifier, D: fr.Distribution):
    fr.assume(U.is_reflexive(), "reflexive")
    return fr.at_most(fr.risk(h, D.labeled(c)), fr.robust_risk(h, U, D.labeled(c)))


def test_unknown_is_never_a_proof(monkeypatch):
    def undecided(*arguments):
        raise Undecided

    monkeypatch.setattr(engine, "prove", undecided)
    verdict = fr.check(accurate, points=5)
    assert (verdict.outcome, verdict.points, verdict.engine) == ("unrefuted", 5, "solver")
    monkeypatch.setattr(z3.Solver, "check", lambda *arguments: z3.unknown)
    assert fr.check(accurate, engine="solver").outcome == "inconclusive"
    assert fr.check(accurate, points=2).outcome == "sampled"


def test_what_fails_only_on_infinite_spaces_is_not_proved():
    def has_a_top(U: fr.Perturbation):
        X = U.space
        fr.assume(U @ U <= U and not (U & fr.identity(X)).diamond(X.everything()), "a strict order")
        return bool(U.box(X.nothing()))

    verdict = fr.check(has_a_top, points=4, engine="solver")
    assert (verdict.outcome, verdict.points) == ("unrefuted", 4)


def test_masses_and_emptiness_bear_on_each_other():
    def support(D: fr.Distribution, R: fr.Region):
        return bool(R & D.support) == (D.mass(R) > 0)

    def not_both(U: fr.Perturbation, D: fr.Distribution, R: fr.Region):
        X = U.space
        fr.assume(U @ U.inverse() @ U <= fr.identity(X) and U.is_reflexive())
        return D.mass(U.diamond(R)) == D.mass(R)

    assert fr.check(support).outcome == fr.check(not_both).outcome == "proved"


def test_a_counterexample_needs_no_grid_and_is_tidy():
    def f(U: fr.Perturbation, D: fr.Distribution, R: fr.Region):
        return not Fraction(1, 8) < D.mass(R - U.box(R)) < Fraction(1, 6)

    verdict = fr.check(f, engine="solver")
    U, D, R = verdict.counterexample.values()
    assert (verdict.points, verdict.smallest, U.to_matrix().nnz) == (2, True, 1)
    assert D.mass(R) == Fraction(1, 7)


def test_products_of_masses():
    def chain_rule(D: fr.Distribution, A: fr.Region, B: fr.Region):
        return D.mass(A) * given(D, A).mass(B) == D.mass(A & B)

    def variance(D: fr.Distribution, A: fr.Region, bound: Annotated[Fraction, [Fraction(1, 4)]]):
        return D.mass(A) * (1 - D.mass(A)) <= bound

    def irrational(D: fr.Distribution, A: fr.Region):
        return D.mass(A) ** 2 != Fraction(1, 2)

    assert fr.check(chain_rule).outcome == fr.check(variance).outcome == "proved"
    assert "bound in {1/4}" in fr.check(variance).scope
    assert fr.check(variance, over={"bound": [Fraction(1, 5)]}).outcome == "refuted"
    assert fr.check(irrational, points=2, examples=5).outcome == "sampled"


def test_an_error_on_a_large_instance_is_found_and_raised():
    def f(U: fr.Perturbation, R: fr.Region, D: fr.Distribution):
        near, far = U.image(R) - R, U.image(U.image(R)) - U.image(R) - R
        return not (near and far) or D.given(far).mass(far) == 1

    with pytest.raises(fr.InvalidInputError, match="mass 0") as caught:
        fr.check(f, engine="solver")
    assert len(caught.value.instance["U"].space) == 3


def test_premises_that_need_many_points_get_their_witness():
    def f(U: fr.Perturbation, R: fr.Region):
        seen = R
        for _ in range(4):
            fr.assume(U.image(seen) - seen, "it keeps growing")
            seen |= U.image(seen)
        return seen > R

    assert (fr.check(f).outcome, fr.check(f, points=3).outcome) == ("proved", "vacuous")


def test_edges_are_spared_before_points_of_regions():
    def f(U: fr.Perturbation, R: fr.Region, S: fr.Region, T: fr.Region):
        return not (U.image(U.space.everything()) or R & S & T)

    U, *regions = fr.check(f, engine="solver").counterexample.values()
    assert (U(0), regions) == (set(), [{0}] * 3)


def test_every_distribution_gets_small_denominators():
    def f(D: fr.Distribution, E: fr.Distribution, R: fr.Region):
        return not (Fraction(1, 8) < D.mass(R) < Fraction(1, 6) and 0 < E.mass(R) < 1)

    D, _, R = fr.check(f, engine="solver").counterexample.values()
    assert D.mass(R) == Fraction(1, 7)


@pytest.mark.parametrize("labels", [2, 3, 4])
def test_the_search_has_every_class_on_one_point_and_no_member_twice(labels):
    @fr.claim(labels=labels)
    def f(H: fr.HypothesisClass, most):
        return len(H.space) > 1 or len(H) <= most

    def outcome(most):
        return fr.check(f, over={"most": [most]}, engine="solver", points=1).outcome

    assert (outcome(labels - 1), outcome(labels)) == ("refuted", "unrefuted")


def solving(f):
    claim = fr.claim(f)
    return engine.Solving(Tally(claim, claim.domains(None)))


@pytest.mark.parametrize(("least", "is_met"), [(0, True), (4, True), (13, False)])
def test_a_proof_looks_for_an_instance_within_its_premises(least, is_met):
    def f(R: fr.Region):
        fr.assume(len(R) >= least)
        return R <= R

    search = solving(f)
    search.prove(inf)
    assert (bool(search.proof), search.impossible) == (True, False)
    assert bool(search.tally.met) == is_met


def test_premises_are_shown_to_be_impossible():
    def f(R: fr.Region):
        fr.assume(len(R) < 0)
        return False

    search = solving(f)
    search.prove(inf)
    assert search.impossible


def test_a_reading_that_python_contradicts_is_not_trusted(monkeypatch):
    def f(R: fr.Region):
        return len(R) <= 2 or len(R) >= 3

    search = solving(f)
    search.search(3, inf)
    assert (search.covered, search.finished) == (3, False)
    monkeypatch.setitem(numbers._TERMS, numbers.operator.ge, lambda x, y: lt(y, x))
    search = solving(f)
    search.search(3, inf)
    assert (search.covered, search.finished) == (0, True)
    assert "not do the same on concrete objects" in search.obstacle


def test_an_answer_that_meets_an_interrupt_is_no_answer():
    """z3 then says sat, but has no model to give."""

    class Slow(z3.Solver):
        def check(self):
            answer = super().check()
            interrupted.wait(10)
            return answer

    interrupted = threading.Event()
    with Session() as session:
        session.context.interrupt = interrupted.set
        session.allow(1, deadline=time.monotonic() + 0.2)
        with pytest.raises(NoAnswer):
            session.check(Slow(ctx=session.context), 1)
