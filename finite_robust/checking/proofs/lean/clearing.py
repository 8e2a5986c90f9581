"""Why a comparison with divisions says the same when its denominators are multiplied out."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import product

from finite_robust.checking.proofs.exact_check import Polynomial, added, is_comparison, times
from finite_robust.checking.proofs.lean.law_instances import ByAlgebra, LeanLaw, Use
from finite_robust.checking.proofs.raw_terms import conjunction, formula, real
from finite_robust.checking.solver.logic.building import conjuncts, not_
from finite_robust.checking.solver.logic.obligations import Fact
from finite_robust.checking.solver.logic.terms import ZERO, Term, subterms

Ratio = tuple[Polynomial, Polynomial]
_ONE: Polynomial = {(): Fraction(1)}
_HIGHEST_POWER, _MOST_DIVISORS = 3, 5


def clearing(fact: Fact) -> Iterator[LeanLaw]:
    """The slack, times some divisors, is a polynomial of the fact, with a known sign."""
    [comparison] = fact.about
    conditions = [
        c
        for c in conjuncts(not_(fact.formula))
        if c.op == "not"
        and c.args[0].op == "eq"
        and c.args[0].args[1] is ZERO
        and c.args[0] is not comparison
    ]
    divisors = [condition.args[0].args[0] for condition in conditions][:_MOST_DIVISORS]
    results = (
        t
        for t in subterms([fact.formula], inside=False)
        if is_comparison(t) and t is not comparison
    )
    tops = {side: _ratio(side) for t in results for side in t.args} | {ZERO: _ratio(ZERO)}
    slack = real("sub", *comparison.args[::-1])
    for powers in sorted(product(range(_HIGHEST_POWER + 1), repeat=len(divisors)), key=sum):
        steps = [slack]
        for divisor, power in zip(divisors, powers, strict=True):
            for _ in range(power):
                steps.append(real("mul", steps[-1], divisor))
        over, under = _ratio(steps[-1])
        for top, (numerator, denominator) in tops.items():
            if times(over, denominator) == times(numerator, under):
                identity = formula(
                    "implies", conjunction(conditions), formula("eq", steps[-1], top)
                )
                yield LeanLaw(identity, Use("id", (ByAlgebra(identity),)))
                yield from map(_signs, steps[1:])
                return


def _signs(scaled: Term) -> LeanLaw:
    a, factor = scaled.args
    rules = []
    for way in 1, -1:
        same = (
            formula(
                "iff",
                formula("le", *(ZERO, a)[::side]),
                formula("le", *(ZERO, scaled)[:: side * way]),
            )
            for side in (1, -1)
        )
        rules.append(formula("implies", formula("lt", *(ZERO, factor)[::way]), conjunction(same)))
    return LeanLaw(conjunction(rules), Use("signs_of_product", (a, factor)))


def _ratio(term: Term) -> Ratio:
    """As one polynomial over another, wherever no divisor is 0."""
    if term.op == "constant":
        return added([{(): term.tag}]), _ONE
    if term.op not in ("add", "sub", "mul", "inverse"):
        return {(term,): Fraction(1)}, _ONE
    first, *rest = map(_ratio, term.args)
    if term.op == "inverse":
        return first[1], first[0]
    if term.op == "sub":
        return _plus(first, (times({(): Fraction(-1)}, rest[0][0]), rest[0][1]))
    return reduce(_plus if term.op == "add" else _times, rest, first)


def _plus(a: Ratio, b: Ratio) -> Ratio:
    return added([times(a[0], b[1]), times(b[0], a[1])]), times(a[1], b[1])


def _times(a: Ratio, b: Ratio) -> Ratio:
    return times(a[0], b[0]), times(a[1], b[1])
