"""The instances of the theorems in Laws.lean that say what a quantifier, sum or maximum means."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate
from typing import NamedTuple

from finite_robust.checking.proofs.exact_check import Case, Product, polynomial, slack
from finite_robust.checking.proofs.multipliers import expression
from finite_robust.checking.proofs.raw_terms import (
    closed,
    conjunction,
    every,
    formula,
    function,
    meaning,
    negation,
    opened,
    real,
    replaced,
    summand,
    unfolded,
    unused,
)
from finite_robust.checking.solver.back.smt import WITNESS
from finite_robust.checking.solver.logic.building import and_, conjuncts, indicator, ite, lt, not_
from finite_robust.checking.solver.logic.normal_form import (
    is_indicator,
    named_point,
    normal,
    pieces,
)
from finite_robust.checking.solver.logic.terms import (
    ONE,
    ZERO,
    Binder,
    Sort,
    Symbol,
    Term,
    bound,
    make,
    number,
    variable,
)

_CONGRUENCES = {"not": "not_congr", "and": "and_congr", "iff": "iff_congr", "forall": "same_forall"}


class Use(NamedTuple):
    """A Lean proof: a theorem and its arguments."""

    theorem: str | Symbol
    """For the symbol of a weight, the hypothesis that it is never negative."""
    arguments: tuple[Term | Use | Everywhere | ByAlgebra | Extremum, ...] = ()


class Everywhere(NamedTuple):
    """A proof, still to be found, that the formula holds whatever the variable is."""

    variable: Term | None
    formula: Term


class ByAlgebra(NamedTuple):
    """An identity of fractions, which Lean finds a proof of by itself."""

    formula: Term


class Extremum(NamedTuple):
    """The operation of a maximum or a choice, without its guard and key."""

    of: Term


class LeanLaw(NamedTuple):
    formula: Term
    proof: Use
    introduces: Term | None = None
    """If given, the proof shows that the formula holds for some value of this."""


def _everywhere(binder: Term, body: Term) -> Everywhere:
    x = unused(binder, body)
    return Everywhere(x, opened(body, x))


def instance(forall: Term, element: Term) -> LeanLaw:
    [body] = forall.args
    here = opened(body, element)
    here = unfolded(here) if element.op == "lambda" else here
    proof = Use("instance_at", (function(forall, body), element))
    return LeanLaw(formula("implies", forall, here), proof)


def witness(forall: Term, element: Term) -> LeanLaw:
    [body] = forall.args
    proof = Use("witness", (function(forall, body),))
    return LeanLaw(formula("implies", opened(body, element), forall), proof, element)


def nonnegative(weight: Term) -> LeanLaw:
    return LeanLaw(formula("le", ZERO, weight), Use(weight.tag, weight.args))


def toward_normal_form(binder: Term) -> LeanLaw | None:
    """That the term equals one nearer to its normal form, unless it is in normal form."""
    target = meaning(binder) if binder.binds else real(binder.op, *map(meaning, binder.args))
    if target is binder:
        return None
    if not binder.binds:
        same = Everywhere(None, conjunction(_equal(arg, meaning(arg)) for arg in binder.args))
        return LeanLaw(_equal(binder, target), Use(f"same_{binder.op}", (same,)))
    if binder.op in ("sum", "integral"):
        return _split(binder)
    if binder.op in ("maximum", "choice"):
        return congruence(binder, target)
    [body] = binder.args
    p, inner = function(binder, body), meaning(body)
    if binder.op == "exists":
        denied = negation(every(binder, negation(body)))
        return LeanLaw(formula("iff", binder, denied), Use("exists_iff", (p,)))
    if not inner.uses(0):
        same = _everywhere(binder, formula("iff", body, inner))
        return LeanLaw(formula("iff", binder, inner), Use("forall_constant", (p, inner, same)))
    if (t := named_point(conjuncts(not_(inner)))) is not None:
        elsewhere = formula("implies", negation(formula("eq", bound(0), t)), body)
        proof = Use("forall_point", (p, t, _everywhere(binder, elsewhere)))
        return LeanLaw(formula("iff", binder, opened(body, t)), proof)
    return congruence(binder, target)


def normal_factors(product: Term) -> LeanLaw:
    """That a product stays the same when each factor is put in normal form."""
    first, *rest = (Everywhere(None, _equal(each, meaning(each))) for each in product.args)
    proof = reduce(
        lambda a, b: Use("same_product", (a, b)), rest[1:], Use("same_product", (first, rest[0]))
    )
    return LeanLaw(_equal(product, real("mul", *map(meaning, product.args))), proof)


def congruence(a: Term, b: Term, *, assumed: bool = True) -> LeanLaw:
    """Binders with equal bodies are equal. Unless that is `assumed`, it is the law's condition."""
    own: tuple[Extremum, ...] = ()
    if a.op in ("sum", "integral"):
        theorem, pairs = "same_sum", [(summand(a), summand(b))]
    else:
        theorem, pairs = "same_forall", [*zip(a.args, b.args, strict=True)]
    if a.op in ("maximum", "choice"):
        theorem, own = "same_extremum", (Extremum(a),)
    same = conjunction(_equal(*pair) for pair in pairs)
    arguments: tuple[Term | Extremum, ...] = (
        *own,
        *(function(a, body) for pair in pairs for body in pair),
    )
    if assumed:
        return LeanLaw(_equal(a, b), Use(theorem, (*arguments, _everywhere(a, same))))
    return LeanLaw(formula("implies", every(a, same), _equal(a, b)), Use(theorem, arguments))


def rewriting(whole: Term, a: Term, b: Term) -> LeanLaw:
    """That a term stays the same when a binder in it is replaced by one with equal bodies."""
    hole = variable(a.sort)
    context = make("lambda", Sort.SET, Binder(a.sort), [closed(replaced(whole, {a: hole}), hole)])
    proof = Use("congrArg", (context, congruence(a, b).proof))
    proof = Use("Iff.of_eq", (proof,)) if whole.sort is Sort.BOOL else proof
    return LeanLaw(_equal(whole, replaced(whole, {a: b})), proof)


def by_parts(a: Term, b: Term) -> Use | None:
    """That two formulas of one shape are equivalent, because their parts are."""
    if a.op != b.op or len(a.args) != len(b.args):
        return None
    if a.op in ("iff", "eq") and a.args == b.args[::-1]:
        return Use("Iff.comm" if a.op == "iff" else "eq_comm")
    pairs = [*zip(a.args, b.args, strict=True)]
    if a.op not in _CONGRUENCES or any(meaning(x) is not meaning(y) for x, y in pairs):
        return None
    if a.binds:
        return congruence(a, b).proof if a.tag == b.tag else None
    *proofs, proof = (Everywhere(None, _equal(*pair)) for pair in pairs)
    if not proofs:
        return Use(_CONGRUENCES[a.op], (proof,))
    return reduce(lambda rest, first: Use(_CONGRUENCES[a.op], (first, rest)), proofs[::-1], proof)  # type: ignore[arg-type, return-value]


def _equal(a: Term, b: Term) -> Term:
    return formula("iff" if a.sort is Sort.BOOL else "eq", a, b)


def properties(binder: Term) -> list[LeanLaw]:
    """What holds of a maximum, a choice or an integral in normal form."""
    if binder.op == "integral":
        return _signs(binder)
    if binder.op == "inverse":
        [a] = binder.args
        cancels = formula("or", formula("eq", a, ZERO), formula("eq", real("mul", a, binder), ONE))
        return [LeanLaw(cancels, Use("inverse_cancels", (a,)))]
    if binder.op == "power":
        a = binder.args[0]
        first = formula("implies", formula("eq", binder.args[1], ZERO), formula("eq", binder, ONE))
        small = formula("implies", formula("le", a, ONE), formula("le", binder, ONE))
        signed = formula(
            "implies", formula("le", ZERO, a), conjunction([formula("le", ZERO, binder), small])
        )
        found = [LeanLaw(conjunction([first, signed]), Use("power_bounds", binder.args))]
        if (n := binder.args[1]).op == "constant" and n.tag >= 1:
            found.append(next_power(real("power", a, number(n.tag - 1)), binder))
        return found
    guard, key = binder.args
    if binder.op == "maximum":
        best = make("choice", binder.tag.sort, Binder(binder.tag.sort, WITNESS), binder.args)
        return [LeanLaw(formula("eq", binder, opened(key, best)), Use("Eq.refl", (binder,)))]
    is_best = conjunction([opened(guard, binder), formula("le", key, opened(key, binder))])
    arguments = Extremum(binder), function(binder, guard), function(binder, key), Use("rfl")
    return [
        LeanLaw(every(binder, formula("implies", guard, is_best)), Use("argmax_spec", arguments))
    ]


def next_power(a: Term, b: Term) -> LeanLaw:
    (base, n), m = a.args, b.args[1]
    is_next = conjunction([formula("le", ZERO, n), formula("eq", m, real("add", n, ONE))])
    grows = formula("eq", b, real("mul", base, a))
    return LeanLaw(formula("implies", is_next, grows), Use("power_next", (base, n, m)))


def difference(a: Term, b: Term) -> LeanLaw:
    """|A| + |B ∖ A| = |B| + |A ∖ B|, for two integrals of indicators with one weight."""

    def with_rest(own: Term, other: Term) -> _Sum:
        mine, theirs = (lt(ZERO, each.args[1]) for each in (own, other))
        rest = normal(indicator(and_(theirs, not_(mine))))
        return _plus(_whole(own), _whole(make("integral", Sort.REAL, own.tag, [own.args[0], rest])))

    return _same_total(a, with_rest(a, b), with_rest(b, a))


def _signs(total: Term) -> list[LeanLaw]:
    f = summand(total)
    laws = []
    for theorem, order in ("term_le_sum", 1), ("sum_le_term", -1):
        signed, bounded = (
            every(total, formula("le", *s[::order])) for s in ((ZERO, f), (f, total))
        )
        laws.append(
            LeanLaw(formula("implies", signed, bounded), Use(theorem, (function(total, f),)))
        )
    whole, zero = _whole(total), _zero(total)
    for low, high in (zero, whole), (whole, zero):
        termwise = every(total, formula("le", low.summand, high.summand))
        conclusion = formula("le", low.value, high.value)
        laws.append(
            LeanLaw(
                formula("implies", termwise, conclusion), Use("sum_le", (low.proof, high.proof))
            )
        )
    return laws


def products(found: Iterable[Product], case: Case) -> Iterator[LeanLaw]:
    """The signs of the products that linear arithmetic does not know."""
    for _, comparisons, scale in found:
        factors = [expression(slack(each, case)) for each in comparisons]
        if any(each.op == "eq" for each in comparisons):
            by = expression(polynomial(scale, case))
            zero, product = (formula("eq", t, ZERO) for t in (*factors, real("mul", *factors, by)))
            if scale is not ONE:
                yield LeanLaw(formula("implies", zero, product), Use("zero_times", (*factors, by)))
            continue
        if scale is not ONE:
            root = expression(polynomial(scale.args[0], case))
            factors.append(real("mul", root, root))
            yield LeanLaw(formula("le", ZERO, factors[-1]), Use("square_nonneg", (root,)))
        is_strict = scale is ONE and not any(case[each] for each in comparisons)
        op, theorem = ("lt", "positive_times") if is_strict else ("le", "nonneg_times")
        for a, b in zip(accumulate(factors, partial(real, "mul")), factors[1:], strict=False):
            first, second, both = (formula(op, ZERO, t) for t in (a, b, real("mul", a, b)))
            yield LeanLaw(
                formula("implies", conjunction([first, second]), both), Use(theorem, (a, b))
            )


class _Sum(NamedTuple):
    """Σ summand = value."""

    summand: Term
    value: Term
    proof: Use


def _whole(total: Term) -> _Sum:
    return _Sum(summand(total), total, Use("sum_itself", (function(total, summand(total)),)))


def _where(mass: Term) -> _Sum:
    """With the summand as a claim writes it."""
    weight, condition = mass.args[0], mass.args[1].args[0]
    proof = Use("sum_where", (function(mass, weight), function(mass, condition)))
    return _Sum(real("ite", condition, weight, ZERO), mass, proof)


def _zero(binder: Term) -> _Sum:
    return _Sum(ZERO, ZERO, Use("sum_zero", (function(binder, ZERO),)))


def _scaled(factor: Term, a: _Sum, theorem: str = "sum_mul") -> _Sum:
    summand, value = (real("mul", factor, each) for each in a[:2])
    return _Sum(summand, value, Use(theorem, (factor, a.proof)))


def _plus(a: _Sum, b: _Sum, theorem: str = "sum_add") -> _Sum:
    summand, value = (real("add", x, y) for x, y in zip(a[:2], b[:2], strict=True))
    return _Sum(summand, value, Use(theorem, (a.proof, b.proof)))


def _total(binder: Term, parts: Sequence[_Sum]) -> _Sum:
    return reduce(_plus, parts) if parts else _zero(binder)


def _split(total: Term) -> LeanLaw:
    parts = []
    for outer, condition, inner in pieces(meaning(summand(total))):
        value = normal(make("sum", Sort.REAL, total.tag, [ite(condition, inner, ZERO)]))
        if (t := named_point(conjuncts(condition))) is not None:
            only_there = real("ite", formula("eq", bound(0), t), value, ZERO)
            parts.append(_scaled(outer, _Sum(only_there, value, Use("sum_point", (t, value)))))
        elif value is not ZERO:
            whole = (
                _where(value)
                if value.op == "integral"
                and value.args[1].op == "ite"
                and is_indicator(value.args[1])
                else _whole(value)
            )
            parts.append(whole if outer is ONE else _scaled(outer, whole))
    return _same_total(total, _whole(total), _total(total, parts))


def _same_total(binder: Term, a: _Sum, b: _Sum) -> LeanLaw:
    same = _everywhere(binder, formula("eq", a.summand, b.summand))
    return LeanLaw(formula("eq", a.value, b.value), Use("sum_eq", (a.proof, b.proof, same)))


def summed(inequality: Sequence[tuple[Term, Term]], conditions: Term) -> LeanLaw:
    """Σ factor · integral ≥ 0, because the summands add up so at each point."""
    binder = inequality[0][1]
    weight = binder.args[0]
    if weight is ONE or any(integral.args[0] is not weight for _, integral in inequality):
        total = _total(binder, [_scaled(factor, _whole(each)) for factor, each in inequality])
        holds, theorem, signs = formula("le", ZERO, total.summand), "sum_nonneg", []
    else:
        parts = []
        for factor, each in inequality:
            alone = _scaled(ONE, _whole(each)._replace(summand=each.args[1]), "weighted_mul")
            parts.append(_scaled(factor, alone, "weighted_mul"))
        total = reduce(partial(_plus, theorem="weighted_add"), parts)
        holds = formula("implies", formula("lt", ZERO, weight), formula("le", ZERO, total.summand))
        theorem, signs = "weighted_nonneg", [Use(weight.tag, weight.args[:-1])]
    pointwise = _everywhere(binder, formula("implies", conditions, holds))
    proof = Use(theorem, (*signs, total.proof, pointwise))
    return LeanLaw(formula("implies", conditions, formula("le", ZERO, total.value)), proof)
