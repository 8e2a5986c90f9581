"""Facts that hold on every finite space, about the sums and powers in some formulas."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from finite_robust.checking.solver.back.cones import lemma
from finite_robust.checking.solver.back.smt import has_terms, is_settled_by_instances
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import is_indicator, normal
from finite_robust.checking.solver.logic.obligations import Fact
from finite_robust.checking.solver.logic.terms import (
    ONE,
    ZERO,
    Binder,
    Sort,
    Term,
    bound,
    is_weight,
    make,
    subterms,
)


def leaves(formulas: Iterable[Term], op: str) -> list[Term]:
    return [term for term in subterms(formulas, inside=False) if term.op == op]


def of_powers(formulas: Collection[Term]) -> Iterator[Fact]:
    powers = leaves(formulas, "power")
    for power in powers:
        base, exponent = power.args
        laws = [
            b.implies(b.le(ZERO, base), b.le(ZERO, power)),
            b.implies(b.eq(exponent, ZERO), b.eq(power, ONE)),
        ]
        laws.append(b.implies(b.and_(b.le(ZERO, base), b.le(base, ONE)), b.le(power, ONE)))
        for other in powers:
            if other.args[0] is base and other is not power:
                is_next = b.eq(other.args[1], b.add(exponent, ONE))
                laws.append(b.implies(is_next, b.eq(other, b.mul(base, power))))
        yield Fact(b.implies(b.le(ZERO, exponent), b.and_(*laws)), "power", (power,))


def of_supports(formulas: Collection[Term]) -> Iterator[Fact]:
    for integral in leaves(formulas, "integral"):
        if is_indicator(integral.args[1]):
            is_large = b.le(ONE, integral) if integral.args[0] is ONE else b.lt(ZERO, integral)
            formula = b.ite(has_terms(integral), is_large, b.eq(integral, ZERO))
            yield Fact(formula, "support", (integral,))


def of_points(formulas: Collection[Term]) -> Iterator[Fact]:
    for weight in filter(is_weight, leaves(formulas, "atom")):
        *index, point = weight.args
        parts = (
            make("atom", Sort.REAL, weight.tag, [*index, bound(0)]),
            b.indicator(b.eq(bound(0), point)),
        )
        mass = make("integral", Sort.REAL, Binder(Sort.POINT), parts)
        yield Fact(b.eq(weight, mass), "point", (weight,))


def of_failures(formulas: Collection[Term]) -> Iterator[Fact]:
    """The points at which a sentence fails are a region too, and have a mass."""
    kinds = {(each.tag, each.args[0]): None for each in leaves(formulas, "integral")}
    for sentence in leaves(formulas, "forall"):
        for binder, weight in kinds:
            if sentence.tag == binder and not is_settled_by_instances(sentence):
                fails = b.indicator(b.not_(sentence.args[0]))
                mass = normal(make("integral", Sort.REAL, binder, [weight, fails]))
                if mass.op == "integral":
                    yield lemma([(1, ONE, mass)])
