"""Comparisons as polynomials: free of division, and on the branch that a model takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from finite_robust.checking.solver.logic import building as b, normal_form
from finite_robust.checking.solver.logic.obligations import Fact
from finite_robust.checking.solver.logic.terms import ONE, ZERO, Sort, Term, TooLarge, subterms

Polynomial: TypeAlias = dict[tuple[Term, ...], Fraction]
"""The nonzero coefficient of each product of leaves."""
Holds: TypeAlias = Callable[[Term], bool]
_MOST_CLEARED = 2000
_MOST_MONOMIALS = 5000


def is_comparison(term: Term) -> bool:
    return term.op in ("le", "eq") and term.args[0].sort is Sort.REAL


def divides(comparison: Term) -> bool:
    return has_a_quotient(comparison.args)


def has_a_quotient(numbers: Iterable[Term]) -> bool:
    """In a value, and not only in a condition."""
    parts = subterms(numbers, inside=False, stop=lambda term: term.sort is Sort.BOOL)
    return any(term.op == "inverse" for term in parts)


def weighted(body: Term, weight: Term) -> Term:
    """weight · body. Where there is no weight, the body may divide by zero."""
    may_divide = any(term.op == "inverse" for term in subterms([body], inside=False))
    return normal_form.times(b.ite(b.lt(ZERO, weight), body, ZERO) if may_divide else body, weight)


def clearing(formulas: Iterable[Term], done: set[Term]) -> list[Fact]:
    """For each new comparison that divides, what it says where no denominator is 0."""
    facts: list[Fact] = []
    for term in subterms(formulas, inside=False):
        if is_comparison(term) and term not in done and divides(term):
            done.add(term)
            if len(done) > _MOST_CLEARED:
                raise TooLarge
            defined, meaning = cleared(term)
            facts.append(Fact(b.implies(defined, b.iff(term, meaning)), "cleared", (term,)))
    return facts + (clearing([fact.formula for fact in facts], done) if facts else [])


def cleared(comparison: Term) -> tuple[Term, Term]:
    """Where the comparison is defined, and what it says there."""
    if (choice := _dividing_choice(comparison.args)) is not None:
        condition = choice.args[0]
        sides = [_replaced(comparison, choice, branch) for branch in choice.args[1:]]
        return b.truth(True), b.ite(condition, *sides)
    divisors: dict[Term, None] = {}
    top, under = _ratio(b.minus(comparison.args[1], comparison.args[0]), divisors)
    defined = b.and_(*(b.not_(b.eq(each, ZERO)) for each in divisors))
    if comparison.op == "eq":
        return defined, b.eq(top, ZERO)
    is_positive = b.truth(True)
    for factor, power in under.items():
        is_positive = b.iff(is_positive, b.le(ZERO, factor)) if power % 2 else is_positive
    return defined, b.ite(is_positive, b.le(ZERO, top), b.le(top, ZERO))


def _dividing_choice(terms: Iterable[Term]) -> Term | None:
    """An `ite` with a division in a branch."""
    for term in terms:
        if term.op == "ite" and has_a_quotient(term.args[1:]):
            return term
        if (
            term.op in ("add", "mul", "inverse")
            and (found := _dividing_choice(term.args)) is not None
        ):
            return found
    return None


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term is old:
        return new
    if term.op == "ite" and term.args[0] is old.args[0]:
        return _replaced(term.args[1 if new is old.args[1] else 2], old, new)
    goes_on = term.op in ("le", "eq", "add", "mul", "inverse")
    return b.rebuild(term, [_replaced(arg, old, new) for arg in term.args]) if goes_on else term


def _ratio(term: Term, divisors: dict[Term, None]) -> tuple[Term, Counter[Term]]:
    """A numerator, and the factors of the denominator. It notes all that is divided by."""
    if term.op == "inverse":
        top, under = _ratio(term.args[0], divisors)
        factors = Counter(top.args if top.op == "mul" else [top])
        divisors |= dict.fromkeys(factors)
        return b.mul(*under.elements()), factors
    if term.op not in ("add", "mul"):
        return term, Counter()
    parts = [_ratio(arg, divisors) for arg in term.args]
    common = Counter[Term]()
    for _, under in parts:
        common = common + under if term.op == "mul" else common | under
    if term.op == "add":
        return b.add(*(b.mul(top, *(common - under).elements()) for top, under in parts)), common
    factors = Counter(f for top, _ in parts for f in (top.args if top.op == "mul" else [top]))
    return b.mul(*(factors - common).elements()), common - factors


def plus(p: Polynomial, q: Polynomial, scale: Fraction | int = 1) -> Polynomial:
    return {m: c for m in p | q if (c := p.get(m, 0) + scale * q.get(m, Fraction(0)))}


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > _MOST_MONOMIALS:
        raise TooLarge
    product: Polynomial = {}
    for left, x in p.items():
        for right, y in q.items():
            monomial = tuple(sorted(left + right, key=lambda leaf: leaf.digest))
            product[monomial] = product.get(monomial, 0) + x * y
    return plus(product, {})


def polynomial(term: Term, holds: Holds) -> Polynomial:
    if term.op == "constant":
        return {(): term.tag} if term.tag else {}
    if term.op == "ite":
        return polynomial(term.args[1 if holds(term.args[0]) else 2], holds)
    if term.op not in ("add", "mul"):
        return {(term,): Fraction(1)}
    result = polynomial(ZERO if term.op == "add" else ONE, holds)
    for arg in term.args:
        result = (plus if term.op == "add" else times)(result, polynomial(arg, holds))
    return result


class Row(NamedTuple):
    """The polynomial, compared with 0."""

    polynomial: Polynomial
    sign: Literal[">=", ">", "="]


def rows(literals: Iterable[Term], holds: Holds, value: Callable[[Term], Fraction]) -> list[Row]:
    """The comparisons among the literals, on the branch of a model."""
    found = []
    for literal in literals:
        comparison = literal.args[0] if literal.op == "not" else literal
        if not is_comparison(comparison) or divides(comparison):
            continue
        small, large = comparison.args
        if literal is not comparison and (comparison.op == "le" or value(large) < value(small)):
            small, large = large, small
        sign: Literal[">=", ">", "="] = (
            ">" if literal is not comparison else ">=" if literal.op == "le" else "="
        )
        found.append(Row(plus(polynomial(large, holds), polynomial(small, holds), -1), sign))
    return found
