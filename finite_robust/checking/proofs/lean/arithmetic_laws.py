"""Instances of the theorems in Laws.lean about products, quotients and powers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import accumulate, product

from finite_robust.checking.proofs import exact_check, raw_terms as raw
from finite_robust.checking.proofs.exact_check import Case, Polynomial, Product, added, times
from finite_robust.checking.proofs.lean.syntax import ByAlgebra, LeanLaw, Use
from finite_robust.checking.proofs.multipliers import expression
from finite_robust.checking.proofs.raw_terms import conjunction, equal, implies, le, real
from finite_robust.checking.solver.logic.building import conjuncts, not_
from finite_robust.checking.solver.logic.obligations import Fact
from finite_robust.checking.solver.logic.terms import MINUS_ONE, ONE, ZERO, Term, number, subterms

_HIGHEST_POWER, _MOST_DIVISORS = 3, 5
_mul = partial(real, "mul")


def of_inverse(inverse: Term) -> LeanLaw:
    [a] = inverse.args
    cancels = raw.formula("or", equal(a, ZERO), equal(_mul(a, inverse), ONE))
    return LeanLaw(cancels, Use("inverse_cancels", (a,)))


def of_power(power: Term, others: Iterable[Term]) -> Iterator[LeanLaw]:
    """Its bounds, and its steps to the other powers of its base."""
    a, n = power.args
    bounds = conjunction([le(ZERO, power), implies(le(a, ONE), le(power, ONE))])
    laws = [implies(equal(n, ZERO), equal(power, ONE)), implies(le(ZERO, a), bounds)]
    yield LeanLaw(conjunction(laws), Use("power_bounds", power.args))
    if n.op == "constant" and n.tag >= 1:
        yield _next_power(real("power", a, number(n.tag - 1)), power)
    for other in others:
        if other.args[0] is a:
            yield from (_next_power(power, other), _next_power(other, power))


def _next_power(a: Term, b: Term) -> LeanLaw:
    (base, n), m = a.args, b.args[1]
    is_next = conjunction([le(ZERO, n), equal(m, real("add", n, ONE))])
    return LeanLaw(implies(is_next, equal(b, _mul(base, a))), Use("power_next", (base, n, m)))


def products(found: Iterable[Product], case: Case) -> Iterator[LeanLaw]:
    """The signs of the products that linear arithmetic does not know."""
    for _, comparisons, scale in found:
        factors = [expression(exact_check.slack(each, case)) for each in comparisons]
        if any(each.op == "eq" for each in comparisons):
            by = expression(exact_check.polynomial(scale, case))
            zero, scaled = (equal(t, ZERO) for t in (*factors, _mul(*factors, by)))
            if scale is not ONE:
                yield LeanLaw(implies(zero, scaled), Use("zero_times", (*factors, by)))
            continue
        if scale is not ONE:
            root = expression(exact_check.polynomial(scale.args[0], case))
            factors.append(_mul(root, root))
            yield LeanLaw(le(ZERO, factors[-1]), Use("square_nonneg", (root,)))
        is_strict = scale is ONE and not any(case[each] for each in comparisons)
        op, theorem = ("lt", "positive_times") if is_strict else ("le", "nonneg_times")
        for a, b in zip(accumulate(factors, _mul), factors[1:], strict=False):
            *given, both = (raw.formula(op, ZERO, t) for t in (a, b, _mul(a, b)))
            yield LeanLaw(implies(conjunction(given), both), Use(theorem, (a, b)))


def clearing(fact: Fact) -> Iterator[LeanLaw]:
    """The slack, times some divisors, is a polynomial of the fact, with a known sign.

    `verify` takes this identity on trust, so it is found without the prover's own fractions.
    """
    [comparison] = fact.about
    denied = (c.args[0] for c in conjuncts(not_(fact.formula)) if c.op == "not")
    zeros = [c for c in denied if c.op == "eq" and c.args[1] is ZERO and c is not comparison]
    divisors = [zero.args[0] for zero in zeros][:_MOST_DIVISORS]
    results = filter(exact_check.is_comparison, subterms([fact.formula], inside=False))
    sides = (side for t in results if t is not comparison for side in t.args)
    tops = {side: _ratio(side) for side in (*sides, ZERO)}
    slack = real("sub", *comparison.args[::-1])
    for powers in sorted(product(range(_HIGHEST_POWER + 1), repeat=len(divisors)), key=sum):
        factors = (d for d, power in zip(divisors, powers, strict=True) for _ in range(power))
        steps = [*accumulate(factors, _mul, initial=slack)]
        over, under = _ratio(steps[-1])
        for top, (numerator, denominator) in tops.items():
            if times(over, denominator) == times(numerator, under):
                identity = implies(conjunction(map(not_, zeros)), equal(steps[-1], top))
                yield LeanLaw(identity, Use("id", (ByAlgebra(identity),)))
                yield from map(_signs, steps[1:])
                return


def _signs(scaled: Term) -> LeanLaw:
    (a, factor), rules = scaled.args, []
    for way in 1, -1:
        same = (equal(le(*(ZERO, a)[::s]), le(*(ZERO, scaled)[:: s * way])) for s in (1, -1))
        rules.append(implies(raw.formula("lt", *(ZERO, factor)[::way]), conjunction(same)))
    return LeanLaw(conjunction(rules), Use("signs_of_product", (a, factor)))


def _ratio(term: Term) -> tuple[Polynomial, Polynomial]:
    """As one polynomial over another, wherever no divisor is 0."""
    if term.op == "sub":
        return _ratio(real("add", term.args[0], _mul(MINUS_ONE, term.args[1])))
    if term.op == "inverse":
        return _ratio(term.args[0])[::-1]
    if term.op not in ("add", "mul"):
        alone: Polynomial = {(term,): Fraction(1)}
        return added([{(): term.tag} if term.op == "constant" else alone]), {(): Fraction(1)}
    (top, under), *rest = map(_ratio, term.args)
    for p, q in rest:
        top = added([times(top, q), times(p, under)]) if term.op == "add" else times(top, p)
        under = times(under, q)
    return top, under
