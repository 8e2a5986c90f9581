"""Checking an argument again, with nothing of the search that found it."""

from __future__ import annotations

from finite_robust.checking.proofs.exact_check import refutes
from finite_robust.checking.proofs.lean.fact_lemmas import hints
from finite_robust.checking.proofs.lean.instantiation import needed_laws
from finite_robust.checking.proofs.reasoning import Reasoning
from finite_robust.checking.solver.back.cones import failing_at_a_point, lemma
from finite_robust.checking.solver.back.session import Session, Solver, Undecided
from finite_robust.checking.solver.back.smt import Arithmetic, Encoding, Logic
from finite_robust.checking.solver.logic.building import and_, not_
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import Fact, Obligation
from finite_robust.checking.solver.logic.terms import Term
from finite_robust.errors import UndecidedError

_PATIENCE = 5


def is_right(reasoning: Reasoning, session: Session) -> bool:
    if not all(_holds(fact, reasoning.obligation, session) for fact in reasoning.facts):
        return False
    formulas = [fact.formula for fact in reasoning.facts]
    if reasoning.sums is None:
        return _contradictory(session, Arithmetic(), *formulas)
    return refutes(reasoning.sums, formulas)


def _holds(fact: Fact, obligation: Obligation, session: Session) -> bool:
    match fact.reason:
        case "premise":
            return any(fact.formula is normal(each.formula) for each in obligation.premises)
        case "denial":
            return fact.formula is not_(normal(obligation.goal))
        case "logic":
            is_stated = fact.formula is not_(and_(*fact.about))
            return is_stated and _contradictory(session, Logic(), *fact.about)
        case "pointwise":
            is_stated = fact.formula is lemma(fact.inequality, fact.about).formula
            return is_stated and _contradictory(
                session, Logic(), failing_at_a_point(fact.inequality), *fact.about
            )
    return needed_laws(fact.formula, hints(fact)) is not None


def _contradictory(session: Session, encoding: Encoding, *formulas: Term) -> bool:
    solver = Solver(session, encoding)
    solver.add(*formulas)
    try:
        return not solver.satisfiable(patience=_PATIENCE)
    except Undecided:
        raise UndecidedError("z3 gave no answer on a step of this proof") from None
