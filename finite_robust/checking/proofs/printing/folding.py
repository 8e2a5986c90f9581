"""From the prover's normal forms back to the terms that the claim has names for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from finite_robust.checking.proofs.raw_terms import closed, conjunction, unused
from finite_robust.checking.proofs.stated_claim import coefficient, parts_of
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.terms import (
    FALSE,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    Notation,
    Sort,
    Term,
    is_weight,
    make,
    named,
    number,
    subterms,
    variable,
)

_EVERYTHING = b.function(lambda _: TRUE)
_MOST_TERMS = 6000
_ELEMENTS = Sort.POINT, Sort.INDEX, Sort.SET


class Folding:
    """It puts a stated term only where that term has the very same normal form."""

    def __init__(self, stated: Iterable[Term], facts: Iterable[Term]) -> None:
        self._known: dict[Term, Term] = {}
        self._seen: set[Term] = set()
        self._functions: list[Term] = []
        """Binders, sets and relations: all that can be taken at an element."""
        self._elements: list[Term] = []
        self._done: dict[Term, Term] = {}
        for term in stated:
            self._learn(term)
        for term in subterms(facts):
            if term.sort in _ELEMENTS and term.op in ("atom", "choice") and not term.loose:
                self.consider(term)

    def consider(self, element: Term) -> None:
        if element not in self._elements:
            self._elements.append(element)
            self._seen.add(element)
            for function in [*self._functions]:
                self._take(function, element)

    def _take(self, function: Term, element: Term) -> None:
        if function.binds and function.tag.sort is element.sort:
            for body in function.args:
                self._learn(b.instantiate(body, element))
        elif not function.binds and element.sort is Sort.POINT:
            self._learn(b.apply(function, element))

    def _learn(self, term: Term) -> None:
        if term in self._seen or len(self._seen) > _MOST_TERMS:
            return
        self._seen.add(term)
        for event in self._errors(term):
            self._learn(event)
        meaning = normal(term)
        inner = term.args[0] if term.op == "apply" else term
        is_named = inner.op == "named" or (inner.op == "apply" and inner is not term)
        if meaning.args and (is_named or term.binds or term.op in ("le", "eq", "not")):
            self._known.setdefault(meaning, term)
        of_points = meaning.op != "lambda" or meaning.tag.sort is Sort.POINT
        if term.binds or (is_named and of_points and term.sort in (Sort.SET, Sort.RELATION)):
            self._functions.append(term)
            for element in [*self._elements]:
                self._take(term, element)
        for part in _parts(term):
            self._learn(part)

    def _errors(self, risk: Term) -> Iterator[Term]:
        """Where a risk counts a point, if a classifier gives the true labels."""
        if risk.tag not in (("library", "risk"), ("library", "robust_risk")):
            return
        _, h, *U, data = risk.args
        for c in (t.args[2] for t in subterms([data]) if t.tag == ("library", "labeled")):
            own, x, z, errors = parts_of(h), variable(Sort.POINT), variable(Sort.POINT), []
            for y, part in parts_of(c).items():
                right = b.apply(own[y], z if U else x) if y in own else FALSE
                if U:
                    right = b.forall([z], b.implies(b.apply(b.apply(U[0], x), z), right))
                errors.append(b.and_(b.apply(part, x), b.not_(right)))
            event = _library("attacked" if U else "differs", b.or_(*errors), h, c, x, *U)
            yield b.bind("lambda", Sort.SET, x, event)

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._folded(term)
        return self._done[term]

    def _folded(self, term: Term) -> Term:
        inner = term.args[0] if term.op == "not" else term
        if inner.op == "atom" or (term.op == "choice" and not term.free) or not term.args:
            return term
        if term.op == "maximum" and coefficient(term.args[1]) < 0:
            if (least := self._known.get(b.mul(MINUS_ONE, term))) is None:
                least = b.mul(MINUS_ONE, self._known.get(term, self.inside(term)))
            return b.mul(MINUS_ONE, named(Notation("variable", ""), least))
        is_mass = term.op == "integral" and term.args[0] is not ONE and is_indicator(term.args[1])
        if is_mass and self._known.get(term, term).op == "sum":
            return self.inside(term)
        if term in self._known:
            return self._known[term]
        if term.sort is Sort.BOOL and b.not_(term) in self._known:
            return b.not_(self._known[b.not_(term)])
        if term.op == "and":
            return conjunction(self._covered(term.args))
        if term.op in ("le", "eq") and term.args[0].sort is Sort.REAL:
            return self._balanced(term)
        is_number = term.op in ("add", "mul", "integral", "maximum")
        total = self._gathered(_summands(term)) if is_number else None
        return self.inside(term) if total is None else total

    def inside(self, term: Term) -> Term:
        if not term.binds:
            return b.rebuild(term, [*map(self, term.args)])
        v = unused(term)
        self.consider(v)
        bodies = [self(normal(b.instantiate(body, v))) for body in term.args]
        if term.op == "integral":
            return self._integral(term, v, *bodies)
        return make(term.op, term.sort, term.tag, [closed(body, v) for body in bodies])

    def _integral(self, term: Term, x: Term, weight: Term, body: Term) -> Term:
        is_guarded = body.op == "ite" and body.args[2] is ZERO
        condition, value = body.args[:2] if is_guarded else (TRUE, body)
        regions = [_region_of(each, x) for each in b.conjuncts(condition)] or [_EVERYTHING]
        is_plain = is_weight(weight) and weight.tag.label is None and len(weight.args) == 1
        if is_plain and value is ONE and None not in regions:
            whole, *rest = (each for each in regions if each is not None)
            for each in rest:
                whole = _library("&", whole, whole, each)
            measure = named(Notation("argument", weight.tag.name), ONE)
            return _library("mass", term, measure, whole)
        summand = b.ite(condition, b.mul(value, weight), ZERO)
        return make("sum", Sort.REAL, term.tag, [closed(summand, x)])

    def _covered(self, conjuncts: Sequence[Term]) -> list[Term]:
        """The conjuncts, with those that make up a known condition taken together."""
        left, found = [*conjuncts], []
        conditions = (meaning for meaning in self._known if meaning.sort is Sort.BOOL)
        wholes = (each for meaning in conditions for each in (meaning, b.not_(meaning)))
        for whole in sorted((w for w in wholes if w.op == "and"), key=lambda w: -len(w.args)):
            if {*whole.args} <= {*left}:
                found.append((conjuncts.index(whole.args[0]), self(whole)))
                left = [each for each in left if each not in whole.args]
        found += [(conjuncts.index(each), self(each)) for each in left]
        return [each for _, each in sorted(found, key=lambda pair: pair[0])]

    def _balanced(self, comparison: Term) -> Term:
        """With each summand on the side where it is positive."""
        left, right = (_summands(self(side)) for side in comparison.args)

        def side(own: Sequence[Term], other: Sequence[Term]) -> Term:
            moved = (b.mul(MINUS_ONE, t) for t in other if coefficient(t) < 0)
            return b.add(*(t for t in own if coefficient(t) >= 0), *moved)

        return make(comparison.op, Sort.BOOL, None, [side(left, right), side(right, left)])

    def _gathered(self, terms: Sequence[Term]) -> Term | None:
        """The sum, with summands that make up a multiple of a known number taken together."""
        numbers = [m for m in self._known if m.op in ("add", "mul")]
        for whole in sorted(numbers, key=lambda m: len(m.args) if m.op == "add" else 0):
            pieces = _summands(whole)
            if not all(any(f.binds for f in _factors(piece)) for piece in pieces):
                continue
            for first in terms:
                if (scale := _quotient(first, pieces[0])) is None:
                    continue
                found = [next((s for s in terms if _quotient(s, p) is scale), None) for p in pieces]
                if None not in found:
                    rest = b.add(*(s for s in terms if s not in found))
                    return b.add(b.mul(self(scale), self._known[whole]), self(rest))
        return None


def _parts(term: Term) -> Iterator[Term]:
    """What a reader sees of it, and the regions of a classifier."""
    if term.op == "named":
        yield from term.args[term.tag.kind in ("library", "argument") :]
        if term.sort is Sort.CLASSIFIER:
            for y, part in parts_of(term).items():
                if isinstance(y, int):
                    yield _library("region", part, term, number(y))
    elif not term.binds:
        yield from term.args


def _region_of(condition: Term, x: Term) -> Term | None:
    if condition.op == "not" and (inner := _region_of(condition.args[0], x)) is not None:
        return _library("~", inner, inner)
    if condition.op == "atom" and condition.tag.part == "member" and condition.args == (x,):
        return named(Notation("argument", condition.tag.name), _EVERYTHING)
    is_member = condition.op == "apply" and condition.args[1] is x
    return condition.args[0] if is_member and x not in condition.args[0].free else None


def _library(operation: str, meaning: Term, *shown: Term) -> Term:
    return named(Notation("library", operation), meaning, *shown)


def _summands(term: Term) -> Sequence[Term]:
    return term.args if term.op == "add" else [term]


def _factors(term: Term) -> list[Term]:
    return [each for each in (term.args if term.op == "mul" else [term]) if each.op != "constant"]


def _quotient(a: Term, divisor: Term) -> Term | None:
    rest = _factors(a)
    for factor in _factors(divisor):
        if factor not in rest:
            return None
        rest.remove(factor)
    return b.mul(number(coefficient(a) / coefficient(divisor)), *rest)
