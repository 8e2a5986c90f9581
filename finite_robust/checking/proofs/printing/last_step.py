"""The last step of an argument: which multiples of its lines add up to the goal."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from finite_robust.checking.proofs.exact_check import (
    Case,
    Contradiction,
    Product,
    is_comparison,
    parts,
    slack,
)
from finite_robust.checking.proofs.multipliers import expression
from finite_robust.checking.proofs.printing.letters import AND, PRODUCT
from finite_robust.checking.proofs.printing.numbering import Numbering
from finite_robust.checking.proofs.printing.typesetting import math
from finite_robust.checking.proofs.reasoning import needed
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import ONE, ZERO, Term, number, subterms

_LONGEST = 400


class _CaseSum(NamedTuple):
    case: str
    total: str
    gives: str | None
    """The part of the goal that the sum gives. None if it only rules the case out."""


class LastStep:
    """`goal` is what the sentences call the goal, and `denied` says that it fails."""

    def __init__(self, numbering: Numbering, goal: str, denied: Term) -> None:
        self._numbering, self._goal = numbering, goal
        terms = [*subterms([denied], inside=False)]
        conditions = {t.args[0] for t in terms if t.op == "ite"}
        self.of_the_goal = {t for t in terms if is_comparison(t)} - conditions
        self.has_denominators = False

    def written(self, sums: Sequence[Contradiction] | None, formulas: Sequence[Term]) -> str:
        single = [*dict.fromkeys(each for formula in formulas for each in b.conjuncts(formula))]
        used, goal = self._numbering.cited(needed(single) or single), self._goal
        opening = f"From {used or 'the definitions'}, {goal} follows"
        if sums is None:
            return f"{opening} by nonlinear arithmetic, which z3 decides."
        if not sums:
            return f"{opening} by {'the definitions and ' * bool(used)}logic alone."
        sums = [each for each in sums if not self._is_of_signs(each)] or sums
        lines = [*dict.fromkeys(self._line(each, sums) for each in sums)]
        if sum(len(line.case + line.total) for line in lines) <= _LONGEST:
            return self._in_full(lines)
        products = (each for contradiction in sums for each in contradiction.products)
        is_linear = all(len(each.comparisons) < 2 and each.scale is ONE for each in products)
        cases = f" in each of {len(sums)} cases," * (len(sums) > 1)
        return f"{opening}{cases} by adding {'multiples' if is_linear else 'products'} of these."

    def _in_full(self, lines: Sequence[_CaseSum]) -> str:
        total, goal = lines[0].total, self._goal
        if all(line.total == total and line.gives is not None for line in lines):
            is_alone = total in ("", f"({self._numbering.last})")
            return f"This gives {goal}." if is_alone else f"Then {math(total)} gives {goal}."
        if len(lines) == 1:
            return f"If {goal} failed, {math(total)} would give {math('0 > 0')}."
        sentences: list[str] = []
        for case, total, gives in lines:
            result = math(gives or "0 > 0") + ", which is absurd" * (gives is None)
            opening = f"If {math(case)}, then" if case else "Also," if sentences else "Then"
            sentences.append(f"{opening} {f'{math(total)} gives ' * bool(total)}{result}.")
        return " ".join([*sentences, f"Together, these give {goal}."])

    def _is_of_signs(self, contradiction: Contradiction) -> bool:
        """That a denominator has the sign that the premises give it needs no line of its own."""
        rows = [each for product in contradiction.products for each in product.comparisons]
        is_sign = any(ZERO in row.args and row not in self._numbering.labels for row in rows)
        is_short = len(rows) <= 2 and self.of_the_goal.isdisjoint(rows)
        return self.has_denominators and is_sign and is_short

    def _line(self, contradiction: Contradiction, everything: Sequence[Contradiction]) -> _CaseSum:
        (case, products), numbering = contradiction, self._numbering
        goals = self.of_the_goal.union(*map(parts, self.of_the_goal))
        goals = {t for t in goals if t in case and _literal(t, case) not in numbering.labels}
        ends = [p for p in products if p.scale is ONE and p.comparisons in {(t,) for t in goals}]
        end = ends[0] if len(ends) == 1 else None
        unit = abs((end or products[0]).multiplier)
        summands = (self._summand(each, unit, case) for each in products if each is not end)
        total = " + ".join(sorted(filter(None, summands), key=lambda s: s.rpartition("(")[2]))
        splits = (t for t in case if any(o.case.get(t) is (not case[t]) for o in everything))
        own = (t for t in splits if end is None or {*t.args} != {*end.comparisons[0].args})
        where = " ∧ ".join(numbering.formula(_literal(each, case), AND) for each in own)
        gives = (
            None if end is None else numbering.formula(b.not_(_literal(end.comparisons[0], case)))
        )
        return _CaseSum(where, total, gives)

    def _summand(self, product: Product, unit: Fraction, case: Case) -> str:
        """A factor about parameters alone, such as β ≤ 1, is written as the number 1 − β."""
        rows = sorted(product.comparisons, key=lambda row: not _is_of_parameters(row))
        numbers = [row for row in rows[:-1] if _is_of_parameters(row)]
        factors = [product.scale, *(expression(slack(row, case)) for row in numbers)]
        multiplier = number(abs(product.multiplier) / unit)
        coefficient = b.mul(multiplier, *map(self._numbering.fold, factors))
        written = [self._numbering.show(coefficient, PRODUCT)] * (coefficient is not ONE)
        written += [self._cited(row, case) for row in rows[len(numbers) :]]
        return " · ".join(written) if rows or product.scale is not ONE else ""

    def _cited(self, row: Term, case: Case) -> str:
        equations = [b.eq(*row.args), b.eq(*row.args[::-1])] if case[row] else []
        known = (self._numbering.cited([each]) for each in (_literal(row, case), *equations))
        return next(filter(None, known), "") or f"[{self._numbering.formula(_literal(row, case))}]"


def _is_of_parameters(comparison: Term) -> bool:
    return not any(each.binds for each in subterms([comparison], inside=False))


def _literal(formula: Term, case: Case) -> Term:
    return formula if case[formula] else b.not_(formula)
