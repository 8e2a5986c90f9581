"""What a term means: no notation, no lambda that is applied, and each sum split into integrals."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from finite_robust.checking.solver.logic.building import (
    add,
    and_,
    apply,
    conjuncts,
    eq,
    instantiate,
    ite,
    le,
    lt,
    mul,
    not_,
    rebuild,
    shift,
)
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
)

_MOST_VALUES = 64
_MOST_PIECES = 256


def normal(term: Term) -> Term:
    """An equal term. Its numbers are polynomials in parameters, integrals, maxima and inverses."""
    if term.normal is None:
        term.normal = _normalized(term)
    return term.normal


def _normalized(term: Term) -> Term:
    if term.op == "named":
        return normal(term.args[0])
    args = [normal(arg) for arg in term.args]
    match term.op:
        case "apply":
            return _applied(*args)
        case "forall":
            return _forall(term.tag, *args)
        case "sum" | "integral":
            return _integrals(term.tag, mul(*args))
        case "eq" if args[0].sort is Sort.REAL:
            return compared(eq, *args)
        case "le":
            return compared(le, *args)
        case "mul" if len(args) == 2 and all(map(_is_table, args)):
            return times(*args)
        case "power" if args[1].op == "constant" and 0 <= args[1].tag <= _MOST_VALUES:
            return mul(*[args[0]] * int(args[1].tag))
    return rebuild(term, args)


def _applied(function: Term, point: Term) -> Term:
    if function.op == "ite":
        condition, a, b = function.args
        return ite(condition, _applied(a, point), _applied(b, point))
    if function.op == "lambda":
        return normal(instantiate(function.args[0], point))
    return apply(function, point)


def named_point(conditions: tuple[Term, ...]) -> Term | None:
    """The t of a condition x = t, where x is the nearest bound variable."""
    for condition in conditions:
        if condition.op == "eq" and condition.args[0].sort is Sort.POINT:
            for x, t in condition.args, condition.args[::-1]:
                if x is bound(0) and not t.uses(0):
                    return shift(t, -1)
    return None


def _forall(binder: Binder, body: Term) -> Term:
    if not body.uses(0):
        return shift(body, -1)
    if (point := named_point(conjuncts(not_(body)))) is not None:
        return normal(instantiate(body, point))
    return make("forall", Sort.BOOL, binder, [body])


def _is_table(term: Term) -> bool:
    """Whether it is a short chain of conditions with a constant at each end, as a label is."""
    for _ in range(_MOST_VALUES):
        if term.op != "ite":
            return term.op == "constant"
        _, a, b = term.args
        if "constant" not in (a.op, b.op):
            return False
        term = b if a.op == "constant" else a
    return False


def compared(relation: Callable[[Term, Term], Term], a: Term, b: Term) -> Term:
    """A comparison of labels is a matter of logic, and needs no arithmetic."""
    if _is_table(a) and _is_table(b):
        if a.op == "ite":
            return ite(a.args[0], *(compared(relation, branch, b) for branch in a.args[1:]))
        if b.op == "ite":
            return ite(b.args[0], *(compared(relation, a, branch) for branch in b.args[1:]))
    return relation(a, b)


def times(a: Term, b: Term) -> Term:
    """a · b, taken inside the branches of a, so that a product with an indicator stays linear."""
    if a.op == "ite":
        return ite(a.args[0], *(times(branch, b) for branch in a.args[1:]))
    return times(b, a) if b.op == "ite" and _is_table(b) else mul(a, b)


def possible_values(term: Term) -> list[Fraction] | None:
    """A few constants among which a number in normal form surely is, if there are such."""
    if term.op == "constant":
        return [term.tag]
    if term.op not in ("ite", "add", "mul"):
        return None
    parts = []
    for arg in term.args[term.op == "ite" :]:
        if (values := possible_values(arg)) is None:
            return None
        parts.append(values)
    found = parts[0]
    for values in parts[1:]:
        combine = sum if term.op == "add" else prod
        pairs = [*found, *values] if term.op == "ite" else map(combine, product(found, values))
        if len(found := sorted({Fraction(value) for value in pairs})) > _MOST_VALUES:
            return None
    return found


class Piece(NamedTuple):
    """outer · inner where the condition holds. Only `outer` is the same at every point."""

    outer: Term
    condition: Term
    inner: Term


def pieces(term: Term) -> list[Piece]:
    if not term.uses(0):
        return [] if term is ZERO else [Piece(term, TRUE, ONE)]
    if term.op == "add":
        return [piece for arg in term.args for piece in pieces(arg)]
    if term.op == "ite":
        condition, a, b = term.args
        branches = (condition, a), (not_(condition), b)
        return [
            Piece(p.outer, and_(c, p.condition), p.inner) for c, t in branches for p in pieces(t)
        ]
    if term.op == "mul" and prod(map(len, factors := [*map(pieces, term.args)])) <= _MOST_PIECES:
        columns = (zip(*chosen, strict=True) for chosen in product(*factors))
        return [Piece(mul(*outer), and_(*both), mul(*inner)) for outer, both, inner in columns]
    return [Piece(ONE, TRUE, term)]


def _integrals(binder: Binder, body: Term) -> Term:
    """Σ body, as a combination of integrals with at most one weight taken out of each."""
    parts = []
    for outer, condition, inner in pieces(body):
        factors = list(inner.args if inner.op == "mul" else [inner])
        conditions = conjuncts(condition)
        if (point := named_point(conditions)) is not None:
            parts.append(normal(instantiate(ite(condition, mul(outer, inner), ZERO), point)))
            continue
        here = (f for f in factors if is_weight(f) and f.args[-1] is bound(0))
        weight = next((f for f in here if not any(index.uses(0) for index in f.args[:-1])), ONE)
        if weight is not ONE:
            factors.remove(weight)
        condition = and_(*(each for each in conditions if each is not lt(ZERO, weight)))
        if (integrand := ite(condition, mul(*factors), ZERO)) is not ZERO:
            parts.append(
                mul(shift(outer, -1), make("integral", Sort.REAL, binder, [weight, integrand]))
            )
    return add(*parts)


def is_indicator(integrand: Term) -> bool:
    return integrand is ONE or (integrand.op == "ite" and integrand.args[1:] == (ONE, ZERO))
