"""What the solver hands over: the steps of a proof, or a tidy counterexample."""

from contextlib import suppress
from fractions import Fraction
from itertools import count

import pytest
import z3

import finite_robust as fr
from finite_robust.checking.solver import engine
from finite_robust.checking.solver.proving import NoProof, Prover
from finite_robust.checking.solver.session import Session, Undecided


def more_mass(U: fr.Perturbation, D: fr.Distribution, R: fr.Region):
    fr.assume(U.is_reflexive())
    return D.mass(U.box(R)) <= D.mass(R) <= D.mass(U.diamond(R))


def some_mass(D: fr.Distribution, R: fr.Region, S: fr.Region):
    return bool(R & D.support) == (D.mass(R & S) + D.mass(R - S) > 0)


def a_square(D: fr.Distribution, R: fr.Region):
    return 4 * D.mass(R) * D.mass(~R) <= 1


@pytest.mark.parametrize("claim", [more_mass, some_mass, a_square])
def test_a_proof_goes_on_where_it_was_stopped_and_each_step_stands(claim, monkeypatch):
    """z3 gives up on every fourth question, and the proof needs more answers than three."""
    calls, model, finish = count(1), Session.model, Prover.finish

    def tiring(session, *arguments):
        if not next(calls) % 4:
            raise Undecided
        return model(session, *arguments)

    def persistent(prover, *arguments):
        for _ in range(20):
            with monkeypatch.context() as patch, suppress(Undecided):
                patch.setattr(Session, "model", tiring)
                return finish(prover, *arguments)
        raise NoProof

    monkeypatch.setattr(Prover, "finish", persistent)
    steps = fr.check(claim, engine="solver").to_smtlib().split("(reset)")
    assert "; No masses on those cells" in steps[-1] or "; Nothing takes" in steps[-1]
    for step in steps:
        solver = z3.Solver()
        solver.from_string(step)
        assert solver.check() == z3.unsat
    comments = {line for step in steps for line in step.splitlines() if line.startswith(";")}
    assert {"; Every point lies in one of these cells."} < comments


def test_a_proof_by_logic_alone_says_so():
    def duality(U: fr.Perturbation, R: fr.Region):
        return U.image(U.box(R)) <= R

    assert "; Nothing takes this path." in fr.check(duality).to_smtlib()


def test_edges_are_spared_before_points_of_regions(monkeypatch):
    def f(U: fr.Perturbation, R: fr.Region, S: fr.Region, T: fr.Region):
        return not (U.image(U.space.everything()) or R & S & T)

    monkeypatch.setattr(engine, "_CROSS_CHECK_POINTS", 0)
    U, *regions = fr.check(f, engine="solver").counterexample.values()
    assert (U(0), regions) == (set(), [{0}] * 3)


def test_every_distribution_gets_small_denominators():
    def f(D: fr.Distribution, E: fr.Distribution, R: fr.Region):
        return not (Fraction(1, 8) < D.mass(R) < Fraction(1, 6) and 0 < E.mass(R) < 1)

    D, _, R = fr.check(f).counterexample.values()
    assert D.mass(R) == Fraction(1, 7)
