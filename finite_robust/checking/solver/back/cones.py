"""What the terms of some sums can be together at one point. A lemma is a cut that they all meet."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from finite_robust.checking.solver.back.grounding import weighs
from finite_robust.checking.solver.back.session import Session, Solver, Undecided
from finite_robust.checking.solver.back.smt import Logic, generic
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.arguments import Fact
from finite_robust.checking.solver.logic.normal_form import normal, possible_values, times
from finite_robust.checking.solver.logic.terms import (
    ONE,
    TRUE,
    ZERO,
    Sort,
    Term,
    make,
    number,
)

Inequality = Sequence[tuple[int, Term, Term]]


def _at(x: Term, part: Term) -> Term:
    return normal(b.instantiate(part, x))


def _terms_at_a_point(columns: Sequence[tuple[Term, Term]]) -> tuple[Term, list[Term]]:
    """Where the point lies, and each θ · w(x) · f(x). One weight for all is divided out."""
    x = generic(columns[0][1].tag.sort)
    weights = {_at(x, integral.args[0]) for _, integral in columns}
    terms = [times(_at(x, integral.args[1]), factor) for factor, integral in columns]
    if len(weights) == 1:
        return b.lt(ZERO, weights.pop()), terms
    pairs = zip(terms, columns, strict=True)
    return TRUE, [times(term, _at(x, integral.args[0])) for term, (_, integral) in pairs]


def failing_at_a_point(inequality: Inequality) -> Term:
    """That a lemma fails at the generic point. With the lemma's conditions, this has no model."""
    where, terms = _terms_at_a_point([(factor, integral) for _, factor, integral in inequality])
    scaled = (b.mul(number(c), term) for (c, _, _), term in zip(inequality, terms, strict=True))
    return b.and_(where, b.lt(b.add(*scaled), ZERO))


def lemma(inequality: Inequality, given: Sequence[Term] = ()) -> Fact:
    total = b.add(*(b.mul(number(c), factor, integral) for c, factor, integral in inequality))
    formula = b.implies(b.and_(*given), b.le(ZERO, total))
    return Fact(formula, "pointwise", tuple(given), inequality=tuple(inequality))


class Cone:
    def __init__(
        self, session: Session, integrals: Sequence[Term], factors: Sequence[Term]
    ) -> None:
        self.columns = [(factor, integral) for factor in (ONE, *factors) for integral in integrals]
        where, self._terms = _terms_at_a_point(self.columns)
        self.is_round = any(possible_values(term) is None for term in self._terms)
        self._solver = Solver(session, Logic())
        self._solver.add(where)
        for term in self._terms:
            self._solver.encoding.watched(term)
        x = generic(integrals[0].tag.sort)
        self._weights = list(dict.fromkeys(_at(x, each.args[0]) for each in integrals))
        self._vectors: dict[frozenset[Term], list[list[Fraction]]] = {}

    def vectors(self, given: Iterable[Term]) -> list[list[Fraction]]:
        """Those seen so far where all these conditions hold."""
        needed = frozenset(given)
        return [v for key, some in self._vectors.items() if needed <= key for v in some]

    def test(self, cut: Sequence[int], given: Sequence[Term]) -> Fact | None:
        """The lemma, if the cut holds at every point. Otherwise it notes a vector that fails it."""
        solver = self._solver
        fails = b.lt(
            b.add(*(b.mul(number(c), t) for c, t in zip(cut, self._terms, strict=True))), ZERO
        )
        if not solver.satisfiable([fails, *given]):
            inequality = [(c, *column) for c, column in zip(cut, self.columns, strict=True) if c]
            return lemma(inequality, [each for each in solver.core() if each is not fails])
        vector = [solver.value(term) for term in self._terms]
        if self.is_round and len(self._weights) > 1:
            vector = self._at_a_corner([fails, *given]) or vector
        if sum(c * value for c, value in zip(cut, vector, strict=True)) >= 0:
            raise Undecided
        self._vectors.setdefault(frozenset(given), []).append(vector)
        return None

    def _at_a_corner(self, assuming: Sequence[Term]) -> list[Fraction] | None:
        """A vector with weights 0 and 1 tends to be an extreme one, which says the most."""
        corner = b.and_(*(b.or_(b.eq(w, ZERO), b.eq(w, ONE)) for w in self._weights))
        if not self._solver.satisfiable([corner, *assuming]):
            return None
        return [self._solver.value(term) for term in self._terms]


def groups(integrals: Sequence[Term], sentences: Sequence[Term]) -> list[list[Term]]:
    """Sums with different weights share a cone only if something compares the weights."""
    found: list[list[Term]] = []
    for sort in Sort.POINT, Sort.INDEX:
        by_weight: dict[Term, list[Term]] = {}
        for integral in integrals:
            if integral.tag.sort is sort:
                by_weight.setdefault(integral.args[0], []).append(integral)
        bodies = (
            make("add", Sort.REAL, None, [each.args[1]])
            for some in by_weight.values()
            for each in some
        )
        is_joint = any(map(weighs, [*bodies, *sentences]))
        together = [each for some in by_weight.values() for each in some]
        found += [together] if is_joint and together else by_weight.values()
    return found
