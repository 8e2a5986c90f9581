"""An argument cut down to the facts that it needs, with the sums that finish it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from finite_robust.checking.proofs.exact_check import Contradiction
from finite_robust.checking.proofs.ground_solver import GroundSolver
from finite_robust.checking.proofs.multipliers import contradictions
from finite_robust.checking.solver.logic.building import and_, implies, not_
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import Argument, Assumption, Fact, Obligation
from finite_robust.checking.solver.logic.terms import Term


def needed(formulas: Sequence[Term]) -> list[Term] | None:
    """A minimal part that is contradictory, or None if z3 does not find the formulas so."""
    for reading in "logic", "linear", "nonlinear":
        if (ground := GroundSolver(reading, formulas)).contradictory():
            return ground.minimal_core()
    return None


class Reasoning:
    def __init__(self, argument: Argument, earlier: Sequence[Reasoning]) -> None:
        self.obligation: Obligation = argument.obligation
        self._all, self._earlier = argument.facts, earlier

    @cached_property
    def facts(self) -> list[Fact]:
        by_formula = {fact.formula: fact for fact in reversed(self._all)}
        formulas = [*dict.fromkeys(fact.formula for fact in self._all)]
        return [by_formula[formula] for formula in needed(formulas) or formulas]

    @cached_property
    def sums(self) -> list[Contradiction] | None:
        return contradictions([fact.formula for fact in self.facts])

    @property
    def premises(self) -> list[Assumption]:
        return [fact.premise for fact in self.facts if fact.premise is not None]

    @property
    def theorem(self) -> Term:
        """What it shows, in normal form."""
        given = and_(*(normal(premise.formula) for premise in self.premises))
        return implies(given, normal(self.obligation.goal))

    @cached_property
    def basis(self) -> tuple[list[Assumption], list[Reasoning]]:
        """The claim's own premises that it rests on, and the reasonings that show the others."""
        if all(premise.kind != "shown" for premise in self.premises):
            return self.premises, [self]
        own = {normal(p.formula): p for p in self.obligation.premises if p.kind != "shown"}
        defined = [each for each in self._earlier if each.obligation.kind == "defined"]
        theorems = {each.theorem: each for each in [*defined, self]}
        formulas = [not_(normal(self.obligation.goal)), *own, *theorems]
        core = needed(formulas) or formulas
        return [own[f] for f in core if f in own], [theorems[f] for f in core if f in theorems]
