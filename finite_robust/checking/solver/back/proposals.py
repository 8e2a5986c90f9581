"""Values that arithmetic proposes, and the literals that they rest on."""

from __future__ import annotations

from collections.abc import Container, Iterable
from fractions import Fraction
from functools import cache
from math import prod

from finite_robust.checking.solver.back.polynomials import divides, is_comparison
from finite_robust.checking.solver.back.session import Solver
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import TRUE, Sort, Term, is_leaf, subterms


class Model:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self.holds, self.value = cache(self._holds), cache(self._value)

    def _holds(self, formula: Term) -> bool:
        match formula.op:
            case "constant":
                return formula is TRUE
            case "not":
                return not self.holds(formula.args[0])
            case "and":
                return all(map(self.holds, formula.args))
            case "iff":
                return self.holds(formula.args[0]) == self.holds(formula.args[1])
        return self._solver.holds(formula)

    def _value(self, term: Term) -> Fraction:
        match term.op:
            case "constant":
                return Fraction(term.tag)
            case "add" | "mul":
                return Fraction((sum if term.op == "add" else prod)(map(self.value, term.args)))
            case "ite":
                return self.value(term.args[1 if self.holds(term.args[0]) else 2])
        return self._solver.value(term)

    def reasons(self, formulas: Iterable[Term], costly: Container[Term]) -> list[Term]:
        """Literals that hold and make the formulas hold. It avoids the costly where it can."""
        found: dict[Term, None] = {}
        seen: set[Term] = set()

        def cost(formula: Term) -> tuple[bool, int]:
            return formula not in seen, sum(t in costly for t in subterms([formula], inside=False))

        def visit(term: Term) -> None:
            if term in seen:
                return
            seen.add(term)
            if term.sort is Sort.BOOL and (is_leaf(term) or is_comparison(term)):
                found[term if self.holds(term) else b.not_(term)] = None
            if is_leaf(term) or (is_comparison(term) and divides(term)):
                return
            if term.op == "and" and not self.holds(term):
                visit(min((arg for arg in term.args if not self.holds(arg)), key=cost))
            elif term.op == "ite":
                visit(term.args[0])
                visit(term.args[1 if self.holds(term.args[0]) else 2])
            else:
                for arg in term.args:
                    visit(arg)

        for formula in formulas:
            visit(formula)
        return list(found)
