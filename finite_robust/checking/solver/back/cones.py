"""What the terms of some sums can be together at one point. A lemma is a cut that they all meet."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from finite_robust.checking.solver.back.grounding import weighs
from finite_robust.checking.solver.back.polynomials import weighted
from finite_robust.checking.solver.back.session import Session, Solver, Undecided
from finite_robust.checking.solver.back.smt import Logic, generic, in_view
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal, possible_values, times
from finite_robust.checking.solver.logic.obligations import Fact
from finite_robust.checking.solver.logic.terms import (
    ONE,
    TRUE,
    ZERO,
    Sort,
    Term,
    is_leaf,
    make,
    number,
    subterms,
)

Inequality = Sequence[tuple[int, Term, Term]]
_FIRST_TRY = 0.1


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
    return TRUE, [weighted(term, _at(x, integral.args[0])) for term, (_, integral) in pairs]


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
        self._point = x = generic(integrals[0].tag.sort)
        self._weights = list(dict.fromkeys(_at(x, each.args[0]) for each in integrals))
        self._is_joint = self.is_round and len(self._weights) > 1
        numbers = (
            term for term in in_view(self._terms) if term.sort is Sort.REAL and is_leaf(term)
        )
        self._looks_around = any(term.loose for term in numbers)
        """Whether a term has numbers of other points, such as |U(z)| for z in U(x)."""
        self._vectors: dict[frozenset[Term], list[list[Fraction]]] = {}

    def vectors(self, given: Iterable[Term]) -> list[list[Fraction]]:
        """Those seen so far where all these conditions hold."""
        needed = frozenset(given)
        return [v for key, some in self._vectors.items() if needed <= key for v in some]

    def test(self, cut: Sequence[int], given: Sequence[Term]) -> Fact | None:
        """The lemma, if the cut holds at every point. Otherwise it notes a vector that fails it."""
        scaled = (b.mul(number(c), term) for c, term in zip(cut, self._terms, strict=True))
        fails = b.lt(b.add(*scaled), ZERO)
        asked = {self._here(sentence): sentence for sentence in given}
        vector = self._vector([fails, *asked])
        if vector is None:
            inequality = [(c, *column) for c, column in zip(cut, self.columns, strict=True) if c]
            return lemma(inequality, [asked[each] for each in self._solver.core() if each in asked])
        if sum(c * value for c, value in zip(cut, vector, strict=True)) >= 0:
            raise Undecided
        self._vectors.setdefault(frozenset(given), []).append(vector)
        return None

    def _here(self, sentence: Term) -> Term:
        """What a sentence about each point's own numbers says here. z3 finds that much easier."""
        if sentence.op != "forall" or sentence.tag.sort is not self._point.sort:
            return sentence
        parts = list(subterms(sentence.args, inside=False))
        is_local = not any(part.op == "forall" for part in parts)
        has_numbers = weighs(sentence) or any(
            part.op == "integral" and part.loose for part in parts
        )
        is_needed = is_local and has_numbers and not self._looks_around
        return _at(self._point, sentence.args[0]) if is_needed else sentence

    def _vector(self, assuming: Sequence[Term]) -> list[Fraction] | None:
        """One made of small numbers is easier to find, and tends to be extreme, which says most."""
        try:
            if not self._solver.satisfiable(assuming, _FIRST_TRY if self.is_round else 1):
                return None
            vector = self._values()
            corner = self._probed(assuming, self._weights, 0, 1) if self._is_joint else None
            return corner or vector
        except Undecided:
            if not self.is_round:
                raise
        leaves = [term for term in subterms(self._terms, inside=False) if is_leaf(term)]
        numbers = [term for term in leaves if term.sort is Sort.REAL]
        if small := self._probed(assuming, numbers, 0, 1, 2, 3, Fraction(1, 2)):
            return small
        return self._values() if self._solver.satisfiable(assuming) else None

    def _probed(
        self, assuming: Sequence[Term], numbers: Sequence[Term], *values: int | Fraction
    ) -> list[Fraction] | None:
        small = (b.or_(*(b.eq(each, number(value)) for value in values)) for each in numbers)
        is_found = self._solver.attempt([b.and_(*small), *assuming], _FIRST_TRY)
        return self._values() if is_found else None

    def _values(self) -> list[Fraction]:
        return [self._solver.value(term) for term in self._terms]


def groups(integrals: Sequence[Term], sentences: Sequence[Term]) -> list[list[Term]]:
    """Sums with different weights share a cone only if something compares the weights."""
    found: list[list[Term]] = []
    for sort in Sort.POINT, Sort.INDEX:
        by_weight: dict[Term, list[Term]] = {}
        for integral in integrals:
            if integral.tag.sort is sort:
                by_weight.setdefault(integral.args[0], []).append(integral)
        together = [each for some in by_weight.values() for each in some]
        bodies = (make("add", Sort.REAL, None, [each.args[1]]) for each in together)
        is_joint = any(map(weighs, [*bodies, *sentences]))
        found += [together] if is_joint and together else by_weight.values()
    return found
