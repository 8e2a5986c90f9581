"""An argument as SMT-LIB problems, each of which any solver should find unsatisfiable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from finite_robust.checking.solver.back.cones import failing_at_a_point
from finite_robust.checking.solver.back.smt import Arithmetic, Encoding, Logic
from finite_robust.checking.solver.logic.obligations import Argument
from finite_robust.checking.solver.logic.terms import Term


def problems(argument: Argument) -> Iterator[str]:
    for fact in argument.facts:
        if fact.reason == "logic":
            yield _problem("These sentences contradict each other.", Logic(), fact.about)
        elif fact.reason == "pointwise":
            fails = failing_at_a_point(fact.inequality)
            yield _problem("An inequality fails at no point.", Logic(), [fails, *fact.about])
    formulas = (fact.formula for fact in argument.facts)
    yield _problem("The premises and the lemmas leave no way to fail.", Arithmetic(), formulas)


def _problem(comment: str, encoding: Encoding, formulas: Iterable[Term]) -> str:
    for formula in formulas:
        encoding.require(formula)
    return "\n".join(["(set-logic ALL)", f"; {comment}", *encoding.finished(), "(check-sat)"])
