"""Instances of the theorems in Laws.lean about finite sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from finite_robust.checking.proofs import raw_terms as raw
from finite_robust.checking.proofs.lean.syntax import LeanLaw, Use, in_body
from finite_robust.checking.proofs.raw_terms import equal, every, function, implies, le, summand
from finite_robust.checking.solver.logic.building import and_, conjuncts, indicator, ite, lt, not_
from finite_robust.checking.solver.logic.normal_form import (
    named_point,
    normal,
    pieces,
)
from finite_robust.checking.solver.logic.terms import ONE, ZERO, Sort, Term, bound, make


class _Sum(NamedTuple):
    """Σ summand = value."""

    summand: Term
    value: Term
    proof: Use


def nonnegative(weight: Term) -> LeanLaw:
    return LeanLaw(le(ZERO, weight), Use(weight.tag, weight.args))


def signs(total: Term) -> Iterator[LeanLaw]:
    """If all its terms have one sign, an integral has that sign and bounds each of them."""
    f, whole, zero = summand(total), _whole(total), _zero(total)
    for theorem, order in ("term_le_sum", 1), ("sum_le_term", -1):
        signed, bounded = (every(total, le(*sides[::order])) for sides in ((ZERO, f), (f, total)))
        yield LeanLaw(implies(signed, bounded), Use(theorem, (function(total, f),)))
    for low, high in (zero, whole), (whole, zero):
        termwise, in_all = every(total, le(low.summand, high.summand)), le(low.value, high.value)
        yield LeanLaw(implies(termwise, in_all), Use("sum_le", (low.proof, high.proof)))


def difference(a: Term, b: Term) -> LeanLaw:
    """|A| + |B ∖ A| = |B| + |A ∖ B|, for two integrals of indicators with one weight."""

    def with_rest(own: Term, other: Term) -> _Sum:
        mine, theirs = (lt(ZERO, each.args[1]) for each in (own, other))
        rest = normal(indicator(and_(theirs, not_(mine))))
        return _plus(_whole(own), _whole(make("integral", Sort.REAL, own.tag, [own.args[0], rest])))

    return _same_total(a, with_rest(a, b), with_rest(b, a))


def split(total: Term) -> LeanLaw:
    """That a sum is the combination of integrals that its normal form makes of it."""
    parts = []
    for outer, condition, inner in pieces(raw.meaning(summand(total))):
        value = normal(make("sum", Sort.REAL, total.tag, [ite(condition, inner, ZERO)]))
        if (t := named_point(conjuncts(condition))) is not None:
            only_there = raw.real("ite", equal(bound(0), t), value, ZERO)
            parts.append(_scaled(outer, _Sum(only_there, value, Use("sum_point", (t, value)))))
        elif value is not ZERO:
            parts.append(_whole(value) if outer is ONE else _scaled(outer, _whole(value)))
    return _same_total(total, _whole(total), reduce(_plus, parts) if parts else _zero(total))


def summed(inequality: Sequence[tuple[Term, Term]], conditions: Term) -> LeanLaw:
    """Σ factor · integral ≥ 0, because the summands add up so at each point."""
    binder = inequality[0][1]
    weight = binder.args[0]
    if weight is ONE or any(integral.args[0] is not weight for _, integral in inequality):
        total = reduce(_plus, (_scaled(factor, _whole(each)) for factor, each in inequality))
        holds, theorem, weighs = le(ZERO, total.summand), "sum_nonneg", []
    else:
        parts = []
        for factor, each in inequality:
            alone = _scaled(ONE, _whole(each)._replace(summand=each.args[1]), "weighted_mul")
            parts.append(_scaled(factor, alone, "weighted_mul"))
        total = reduce(partial(_plus, theorem="weighted_add"), parts)
        holds = implies(raw.formula("lt", ZERO, weight), le(ZERO, total.summand))
        theorem, weighs = "weighted_nonneg", [Use(weight.tag, weight.args[:-1])]
    proof = Use(theorem, (*weighs, total.proof, in_body(binder, implies(conditions, holds))))
    return LeanLaw(implies(conditions, le(ZERO, total.value)), proof)


def _whole(total: Term) -> _Sum:
    return _Sum(summand(total), total, Use("sum_itself", (function(total, summand(total)),)))


def _zero(binder: Term) -> _Sum:
    return _Sum(ZERO, ZERO, Use("sum_zero", (function(binder, ZERO),)))


def _scaled(factor: Term, a: _Sum, theorem: str = "sum_mul") -> _Sum:
    term, value = (raw.real("mul", factor, each) for each in a[:2])
    return _Sum(term, value, Use(theorem, (factor, a.proof)))


def _plus(a: _Sum, b: _Sum, theorem: str = "sum_add") -> _Sum:
    term, value = (raw.real("add", x, y) for x, y in zip(a[:2], b[:2], strict=True))
    return _Sum(term, value, Use(theorem, (a.proof, b.proof)))


def _same_total(binder: Term, a: _Sum, b: _Sum) -> LeanLaw:
    same = in_body(binder, equal(a.summand, b.summand))
    return LeanLaw(equal(a.value, b.value), Use("sum_eq", (a.proof, b.proof, same)))
