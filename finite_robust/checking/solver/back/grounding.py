"""Quantifiers and extremes with masses inside: their witnesses, and their instances."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from finite_robust.checking.solver.back.smt import WITNESS, halves, varies_with_a_sum
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.arguments import Fact
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.terms import (
    ONE,
    TRUE,
    ZERO,
    Binder,
    Sort,
    Term,
    is_leaf,
    is_weight,
    make,
    subterms,
)

_ROUNDS = 4
_MOST_FACTS = 300
Wanted = dict[tuple[Term, bool], None]
Found = Iterator[tuple[Fact, Term]]
"""Facts, each with its part that may hold more quantifiers."""


def polarities(formulas: Iterable[Term]) -> Wanted:
    """Each leaf, with True where the formulas want it true or large, and False where small."""
    found: Wanted = {}

    def visit(term: Term, up: bool) -> None:
        if (term, up) in found:
            return
        found[term, up] = None
        if is_leaf(term):
            return
        is_scaled = term.op == "mul" and len(term.args) == 2 and term.args[0].op == "constant"
        for place, arg in enumerate(term.args):
            if (
                term.op == "not"
                or (term.op, place) == ("le", 0)
                or (is_scaled and term.args[0].tag < 0)
            ):
                visit(arg, not up)
            elif term.op in ("and", "add", "le") or is_scaled or (term.op == "ite" and place):
                visit(arg, up)
            else:
                visit(arg, True)
                visit(arg, False)

    for formula in formulas:
        visit(formula, True)
    return found


def weighs(term: Term) -> bool:
    """Whether it looks at the size of a weight, and not only at whether it is 0."""
    tests = (each for each in subterms([term]) if each.op != "integral")
    return any(
        any(map(is_weight, each.args)) and not (each.op == "le" and each.args[1] is ZERO)
        for each in tests
    )


def _is_wide(term: Term) -> bool:
    return term.tag.sort is Sort.SET or varies_with_a_sum(term) or _has_open_maximum(term)


def _has_open_maximum(term: Term) -> bool:
    return any(each.op == "maximum" and each.loose for each in subterms(term.args))


class Grounding:
    """It gives each fact once. If `thorough`, it also takes quantifiers that logic could handle."""

    def __init__(self, stated: Sequence[Term]) -> None:
        closed = (t for t in subterms(stated) if t.op == "named" and not t.loose and not t.free)
        self._sets = dict.fromkeys(
            normal(t) for t in closed if t.sort is Sort.SET and _is_of_points(t)
        )
        self._done: set[object] = set()
        self._live: list[Term] = []
        """The formulas in which to look for quantifiers."""
        self._given: set[Term] = {TRUE}

    def facts(self, formulas: Sequence[Term], *, thorough: bool) -> list[Fact]:
        self._live = list(dict.fromkeys([*self._live, *formulas]))
        if thorough:
            self._more_sets(formulas)
        found: list[Fact] = []
        for _ in range(_ROUNDS):
            count = len(found)
            for step in self._extrema, self._witnesses, self._instances:
                for fact, live in step(polarities(self._live), thorough):
                    if fact.formula not in self._given and len(self._given) < _MOST_FACTS:
                        self._given.add(fact.formula)
                        self._live.append(live)
                        found.append(fact)
            if len(found) == count:
                break
        return found

    def _is_new(self, *key: object) -> bool:
        is_new = key not in self._done
        self._done.add(key)
        return is_new

    def _more_sets(self, formulas: Sequence[Term]) -> None:
        """The sets that are measured, and the complements of all."""
        for term in subterms(formulas, inside=False):
            if term.op == "integral" and term.tag.sort is Sort.POINT and is_indicator(term.args[1]):
                condition = TRUE if term.args[1] is ONE else term.args[1].args[0]
                self._sets[make("lambda", Sort.SET, term.tag, [condition])] = None
        for R in list(self._sets):
            self._sets[normal(b.function(lambda x, R=R: b.not_(b.apply(R, x))))] = None  # type: ignore[misc]

    def _extrema(self, wanted: Wanted, thorough: bool) -> Found:
        for term in list(subterms(self._live)):
            if term.op not in ("maximum", "choice") or term.loose or term.tag.order == WITNESS:
                continue
            if (
                term.op == "choice"
                and term.tag.sort is Sort.POINT
                and not (thorough or _is_wide(term))
            ):
                continue
            ways = [up for up in (False, True) if (term, up) in wanted and term.op == "maximum"]
            for up in ways or (False, True):
                if self._is_new(term, up):
                    formula = normal(halves(term)[up])
                    yield Fact(formula, "extremum", (term,)), formula

    def _quantifiers(self, wanted: Wanted, up: bool, thorough: bool) -> list[Term]:
        found = (term for term, way in wanted if term.op == "forall" and way == up)
        if not thorough:
            return [term for term in found if _is_wide(term)]
        return [t for t in found if t.tag.sort is not Sort.POINT or _is_wide(t) or weighs(t)]

    def _witnesses(self, wanted: Wanted, thorough: bool) -> Found:
        for term in self._quantifiers(wanted, False, thorough):
            if self._is_new(term):
                sort, [body] = term.tag.sort, term.args
                witness = make("choice", sort, Binder(sort, WITNESS), [b.not_(body), ZERO])
                fails = b.not_(normal(b.instantiate(body, witness)))
                yield Fact(b.or_(term, fails), "witness", (term, witness)), fails

    def _instances(self, wanted: Wanted, thorough: bool) -> Found:
        named = (t for t in subterms(self._live) if t.op in ("atom", "choice") and not t.loose)
        elements = [*named, *self._sets]
        for term in self._quantifiers(wanted, True, thorough):
            for element in elements:
                if element.sort is term.tag.sort and self._is_new(term, element):
                    holds = normal(b.instantiate(term.args[0], element))
                    yield Fact(b.implies(term, holds), "instance", (term, element)), holds


def _is_of_points(term: Term) -> bool:
    meaning = normal(term)
    return meaning.op != "lambda" or meaning.tag.sort is Sort.POINT
