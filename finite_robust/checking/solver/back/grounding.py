"""Quantifiers and extremes with masses inside: their witnesses, and their instances."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from finite_robust.checking.solver.back.smt import WITNESS, halves, in_view, varies_with_a_sum
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.obligations import Fact
from finite_robust.checking.solver.logic.terms import (
    ONE,
    TRUE,
    ZERO,
    Binder,
    Sort,
    Term,
    bound,
    is_weight,
    make,
    subterms,
)

_ROUNDS = 4
_MOST_FACTS = 300
_MOST_COMPLEMENTS = 8
Wanted = dict[tuple[Term, bool], None]
Found = Iterator[tuple[Fact, Term, frozenset[Term]]]
"""Facts, each with its part that may hold more quantifiers, and the extremes that it stems from."""


def polarities(formula: Term, skipped: frozenset[Term]) -> Wanted:
    """Each closed part, with True where the formula wants it true or large, else False."""
    found: Wanted = {}

    def visit(term: Term, up: bool) -> None:
        if (term, up) in found or term in skipped:
            return
        found[term, up] = None
        is_scaled = term.op == "mul" and len(term.args) == 2 and term.args[0].op == "constant"
        for place, arg in enumerate(term.args):
            if term.op == "not" or (term.op, place) == ("le", 0):
                visit(arg, not up)
            elif is_scaled:
                visit(arg, up == (term.args[0].tag > 0))
            elif term.op in ("and", "add", "le", "forall") or (
                term.op in ("ite", "maximum") and place
            ):
                visit(arg, up)
            elif not (term.op == "choice" and term.tag.order == WITNESS):
                visit(arg, True)
                visit(arg, False)

    visit(formula, True)
    return {(term, up): None for term, up in found if not term.loose}


def weighs(term: Term) -> bool:
    """Whether it looks at the size of a weight, and not only at whether it is 0."""
    tests = (each for each in in_view([term]) if each.op != "integral")
    return any(
        any(map(is_weight, each.args)) and not (each.op == "le" and each.args[1] is ZERO)
        for each in tests
    )


def _is_wide(term: Term) -> bool:
    return term.tag.sort is Sort.SET or varies_with_a_sum(term) or _has_open_maximum(term)


def _has_open_maximum(term: Term) -> bool:
    return any(each.op == "maximum" and each.loose for each in in_view(term.args))


class Grounding:
    """It gives each fact once. If `thorough`, it also takes quantifiers that logic could handle."""

    def __init__(self, stated: Sequence[Term]) -> None:
        sets = [
            t for t in subterms(stated) if t.sort is Sort.SET and not t.loose and _is_of_points(t)
        ]
        self._sets = dict.fromkeys(normal(term) for term in sets if term.op == "named")
        self._unnamed = dict.fromkeys(map(normal, sets))
        self._done: set[object] = set()
        self._wanted: dict[tuple[Term, bool], frozenset[Term]] = {}
        """Each part with its polarity, and the extremes from whose definitions it stems."""
        self._given: set[Term] = {TRUE}

    def facts(self, formulas: Sequence[Term], *, thorough: bool) -> list[Fact]:
        for formula in formulas:
            self._note(formula, frozenset())
        self._measured(formulas)
        if thorough:
            self._more_sets()
        found: list[Fact] = []
        for _ in range(_ROUNDS):
            for step in self._extrema, self._witnesses, self._instances:
                for fact, live, origins in list(step(thorough)):
                    if fact.formula not in self._given and len(self._given) < _MOST_FACTS:
                        self._given.add(fact.formula)
                        self._note(live, origins)
                        found.append(fact)
        return found

    def _note(self, formula: Term, origins: frozenset[Term]) -> None:
        """A maximum's own definition asks nothing more of it. A member's region is a set to try."""
        for term, up in polarities(formula, origins):
            self._wanted.setdefault((term, up), origins)
        for term in in_view([formula]):
            *given, last = term.args or [term]
            is_unary = term.op == "atom" and last.op == "bound" and not any(t.loose for t in given)
            if is_unary and given and term.sort is Sort.BOOL and last.sort is Sort.POINT:
                member = make("atom", Sort.BOOL, term.tag, [*given, bound(0)])
                self._sets[make("lambda", Sort.SET, Binder(Sort.POINT), [member])] = None

    def _is_new(self, *key: object) -> bool:
        is_new = key not in self._done
        self._done.add(key)
        return is_new

    def _measured(self, formulas: Sequence[Term]) -> None:
        for term in subterms(formulas, inside=False):
            if term.op == "integral" and term.tag.sort is Sort.POINT and is_indicator(term.args[1]):
                condition = TRUE if term.args[1] is ONE else term.args[1].args[0]
                self._sets[make("lambda", Sort.SET, term.tag, [condition])] = None

    def _more_sets(self) -> None:
        """The sets that the library made on its way, and some complements."""
        self._sets |= self._unnamed
        for R in list(self._sets)[:_MOST_COMPLEMENTS]:
            self._sets[normal(b.function(lambda x, R=R: b.not_(b.apply(R, x))))] = None  # type: ignore[misc]

    def _extrema(self, thorough: bool) -> Found:
        for (term, up), origins in self._wanted.items():
            if term.op not in ("maximum", "choice") or term.tag.order == WITNESS:
                continue
            by_logic = term.op == "choice" and term.tag.sort is Sort.POINT and not _is_wide(term)
            if (thorough or not by_logic) and self._is_new(term, up):
                formula = normal(halves(term)[up])
                yield Fact(formula, "extremum", (term,)), formula, origins | {term}

    def _quantifiers(self, up: bool, thorough: bool) -> Iterator[tuple[Term, frozenset[Term]]]:
        for (term, way), origins in self._wanted.items():
            if term.op == "forall" and way == up:
                is_more = term.tag.sort is not Sort.POINT or weighs(term)
                if _is_wide(term) or (thorough and is_more):
                    yield term, origins

    def _witnesses(self, thorough: bool) -> Found:
        for term, origins in self._quantifiers(False, thorough):
            if self._is_new(term):
                sort, [body] = term.tag.sort, term.args
                witness = make("choice", sort, Binder(sort, WITNESS), [b.not_(body), ZERO])
                fails = b.not_(normal(b.instantiate(body, witness)))
                yield Fact(b.or_(term, fails), "witness", (term, witness)), fails, origins

    def _instances(self, thorough: bool) -> Found:
        named = dict.fromkeys(term for term, _ in self._wanted if term.op in ("atom", "choice"))
        for term, origins in self._quantifiers(True, thorough):
            for element in named | self._sets:
                if (
                    element.sort is term.tag.sort
                    and _may_lie_in(element, term)
                    and self._is_new(term, element)
                ):
                    holds = normal(b.instantiate(term.args[0], element))
                    yield Fact(b.implies(term, holds), "instance", (term, element)), holds, origins


def _may_lie_in(element: Term, quantifier: Term) -> bool:
    """A member of one class is of no use to a quantifier over another."""

    def lists(condition: Term) -> set[str]:
        atoms = (each for each in b.conjuncts(condition) if each.op == "atom")
        return {each.tag.name for each in atoms if each.tag.part == "place" and each.uses(0)}

    home = lists(element.args[0]) if element.binds else set()
    wanted = lists(b.not_(quantifier.args[0]))
    return not home or not wanted or bool(home & wanted)


def _is_of_points(term: Term) -> bool:
    meaning = normal(term)
    return meaning.op != "lambda" or meaning.tag.sort is Sort.POINT
