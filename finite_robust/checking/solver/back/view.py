"""Which parts of the facts bear on what happens at a single point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from finite_robust.checking.solver.back.polynomials import is_comparison
from finite_robust.checking.solver.back.smt import in_view, is_settled_by_instances, skeleton
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import named_point, normal
from finite_robust.checking.solver.logic.terms import (
    ONE,
    ZERO,
    Sort,
    Term,
    is_leaf,
    is_weight,
    subterms,
)


def _is_number(term: Term) -> bool:
    return term.sort is Sort.REAL and is_leaf(term)


class View:
    def __init__(self, formulas: Sequence[Term], *, with_signs: bool) -> None:
        top = list(subterms(formulas, inside=False))
        self.integrals = [term for term in top if term.op == "integral"]
        plain = [
            term
            for term in top
            if term.sort is Sort.BOOL
            and is_leaf(term)
            and not (term.binds and is_settled_by_instances(term))
        ]
        bodies = (arg for term in (*self.integrals, *plain) if term.binds for arg in term.args)
        numbers = list(filter(_is_number, in_view(bodies)))
        self._patterns = {skeleton(term)[0] for term in numbers}
        self.factors = [term for term in numbers if not term.loose and not is_weight(term)]
        """The numbers that occur inside a sum or a sentence, and are the same at every point."""
        signs = [
            each for f in self.factors for each in (b.le(ZERO, f), b.le(f, ZERO), b.le(f, ONE))
        ]
        closed = (
            term
            for term in in_view(
                [*(each.args[1] for each in self.integrals), *self._at_named_points()]
            )
            if term.sort is Sort.BOOL and not term.loose and (is_leaf(term) or is_comparison(term))
        )
        self.fixed = list(dict.fromkeys([*(signs if with_signs else ()), *closed]))
        """A lemma may need to know these, though the facts do not."""
        self.sentences = dict.fromkeys([*plain, *filter(self._bears, top), *self.fixed])
        """The closed formulas that a lemma may rest on."""

    def _at_named_points(self) -> Iterator[Term]:
        """A point's own mass counts towards a sum, or does not, as the sum's condition says."""
        for alone in self.integrals:
            body = alone.args[1]
            point = named_point(body.args[:1]) if body.op == "ite" else None
            for integral in self.integrals:
                if point is not None and integral.args[0] is alone.args[0]:
                    yield normal(b.instantiate(integral.args[1], point))

    def _is_inner(self, number: Term) -> bool:
        return is_weight(number) or skeleton(number)[0] in self._patterns

    def _bears(self, term: Term) -> bool:
        """Whether it speaks only of numbers that single points see too."""
        if is_comparison(term):
            numbers = list(filter(_is_number, subterms(term.args, inside=False)))
            outer = [each for each in numbers if not self._is_inner(each)]
            return not numbers or (len(outer) < len(numbers) and not any(t.binds for t in outer))
        if term.op == "forall" and term.tag.sort is Sort.INDEX:
            return all(self._is_inner(t) for t in in_view(term.args) if t.op == "integral")
        return False
