"""Check, in exact fractions, that some formulas contradict each other by arithmetic alone.

This file searches for nothing and calls no solver. It reads each term that is not arithmetic or
logic as an unknown, so what it accepts holds whatever those terms mean.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from finite_robust.checking.solver.logic.terms import ONE, Sort, Term, make

Monomial = tuple[Term, ...]
Polynomial = dict[Monomial, Fraction]
Case = Mapping[Term, bool]
"""The truth values of some formulas."""


class Product(NamedTuple):
    """multiplier · scale · the slack of each comparison. It is never negative in its case.

    The scale is 1 or a square, unless one of the comparisons is an equation.
    """

    multiplier: Fraction
    comparisons: tuple[Term, ...]
    scale: Term = ONE


class Contradiction(NamedTuple):
    """In this case the products add up to zero, though one of them is positive."""

    case: Case
    products: tuple[Product, ...]


class OpenCondition(Exception):  # noqa: N818
    """A number depends on a condition that the case leaves open."""


def refutes(contradictions: Sequence[Contradiction], formulas: Iterable[Term]) -> bool:
    """Whether each contradiction is right, and the formulas allow no other case."""
    excluded = [_negated(_all_of(each.case)) for each in contradictions]
    return all(map(adds_up, contradictions)) and _impossible([*formulas, *excluded], {})


def adds_up(contradiction: Contradiction) -> bool:
    case, products = contradiction
    try:
        total = added(value(product, case) for product in products)
    except (OpenCondition, KeyError):
        return False
    signs = [_least_sign(product, case) for product in products]
    return not total and -1 not in signs and 1 in signs


def _least_sign(product: Product, case: Case) -> int:
    multiplier, comparisons, scale = product
    if not all(is_comparison(c) and (c.op == "le" or case[c]) for c in comparisons):
        return -1
    if any(c.op == "eq" for c in comparisons):
        return 0
    is_square = scale.op == "mul" and scale.args == (scale.args[0],) * 2
    if multiplier <= 0 or not (scale is ONE or is_square):
        return -1
    return int(scale is ONE and not any(case[c] for c in comparisons))


# Polynomials


def is_comparison(term: Term) -> bool:
    return term.op in ("le", "eq") and term.args[0].sort is Sort.REAL


def value(product: Product, case: Case) -> Polynomial:
    factors = [polynomial(product.scale, case), *(slack(c, case) for c in product.comparisons)]
    return reduce(times, factors, {(): product.multiplier})


def slack(comparison: Term, case: Case) -> Polynomial:
    """b − a where a ≤ b or a = b holds, and a − b where it fails."""
    a, b = comparison.args if case[comparison] else comparison.args[::-1]
    return added([polynomial(b, case), times({(): Fraction(-1)}, polynomial(a, case))])


def polynomial(term: Term, case: Case) -> Polynomial:
    match term.op:
        case "constant":
            return {(): term.tag} if term.tag else {}
        case "add":
            return added(polynomial(arg, case) for arg in term.args)
        case "mul":
            return reduce(times, (polynomial(arg, case) for arg in term.args))
        case "ite":
            if (holds := truth(term.args[0], case)) is None:
                raise OpenCondition
            return polynomial(term.args[1 if holds else 2], case)
    return {(term,): Fraction(1)}


def added(parts: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for part in parts:
        for monomial, coefficient in part.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    return added(
        {tuple(sorted(m + n, key=lambda term: term.digest)): a * b}
        for m, a in p.items()
        for n, b in q.items()
    )


# Cases


def parts(formula: Term) -> tuple[Term, ...]:
    """The formulas that logic builds it from. An equation of numbers is two inequalities."""
    if formula.op == "eq" and is_comparison(formula):
        return tuple(make("le", Sort.BOOL, None, s) for s in (formula.args, formula.args[::-1]))
    return formula.args if formula.op in ("not", "and", "iff", "ite") else ()


def truth(formula: Term, case: Case) -> bool | None:
    """None where the case leaves it open."""
    if formula in case or not parts(formula):
        return formula.tag if formula.op == "constant" else case.get(formula)
    values = [truth(part, case) for part in parts(formula)]
    if formula.op in ("and", "eq") and False in values:
        return False
    if formula.op == "ite" and values[0] is not None:
        return values[1 if values[0] else 2]
    if None in values:
        return None
    return {"not": not values[0], "iff": values[0] == values[-1]}.get(formula.op, True)


def _negated(formula: Term) -> Term:
    return make("not", Sort.BOOL, None, [formula])


def _all_of(case: Case) -> Term:
    literals = [formula if holds else _negated(formula) for formula, holds in case.items()]
    return make("and", Sort.BOOL, None, [*literals, make("constant", Sort.BOOL, True)])


def _open_parts(formula: Term, case: Case) -> list[Term]:
    if truth(formula, case) is not None:
        return []
    return [each for part in parts(formula) for each in _open_parts(part, case)] or [formula]


def _impossible(formulas: Sequence[Term], case: Case) -> bool:
    """Whether some formula is false, however the case is completed."""
    values = [truth(formula, case) for formula in formulas]
    undecided = [formula for formula, holds in zip(formulas, values, strict=True) if holds is None]
    if False in values or not undecided:
        return False in values
    split = min((_open_parts(formula, case) for formula in undecided), key=len)[0]
    return all(_impossible(undecided, {**case, split: holds}) for holds in (True, False))
