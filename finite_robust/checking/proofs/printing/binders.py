"""Sets, sums, quantifiers and extremes, each with the range of its variable."""

from __future__ import annotations

from typing import TYPE_CHECKING

from finite_robust.checking.proofs.printing.letters import (
    OR,
    PRODUCT,
    QUANTIFIED,
    RELATION,
    SUM,
    TIGHT,
    Written,
)
from finite_robust.checking.proofs.printing.typesetting import high, low, operator
from finite_robust.checking.proofs.raw_terms import conjunction, meaning, opened
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import (
    ONE,
    TRUE,
    ZERO,
    Sort,
    Term,
    is_weight,
    make,
    subterms,
)

if TYPE_CHECKING:
    from finite_robust.checking.proofs.printing.notation import FormulaPrinter


def binder(show: FormulaPrinter, term: Term) -> Written:
    if term.op == "maximum":
        return extremum(show, term, ONE)
    if term.op == "choice":
        return _choice(show, term)
    if term.op == "integral":
        return binder(show, make("sum", Sort.REAL, term.tag, [b.mul(*term.args[::-1])]))
    write = {"lambda": _function, "sum": _sum, "exists": _exists, "forall": _forall}[term.op]
    with show.opening(term) as (v, [body]):
        return write(show, v, body)


def among(show: FormulaPrinter, v: Term, guard: Term) -> str:
    where, rest = _range(show, v, guard)
    return _in(show, v, where) + f": {show(conjunction(rest))}" * bool(rest)


def _range(show: FormulaPrinter, v: Term, guard: Term) -> tuple[str, list[Term]]:
    """A set that the guard puts v in, if there is one, and the rest of the guard."""
    conditions = [*b.conjuncts(guard)]
    for each in conditions:
        membership = None if show.answer(each) else show.membership(each)
        if membership and membership[0] is v and v not in subterms(each.args[:-1]):
            return membership[1], [other for other in conditions if other is not each]
    return "", conditions


def _in(show: FormulaPrinter, v: Term, where: str) -> str:
    return f"{show(v)} ∈ {where}" if where else show(v) + " ⊆ X" * (v.sort is Sort.SET)


def _function(show: FormulaPrinter, v: Term, body: Term) -> Written:
    if body.sort is not Sort.BOOL:
        return f"{show(v)} ↦ {show(body)}", QUANTIFIED
    if body.op == "constant":
        return "X" if body is TRUE else "∅", TIGHT
    where, rest = _range(show, v, body)
    return (f"{{{show(v)} : {show(body)}}}", TIGHT) if rest else (where, SUM)


def _sum(show: FormulaPrinter, v: Term, body: Term) -> Written:
    guard, value = body.args[:2] if body.op == "ite" and body.args[2] is ZERO else (TRUE, body)
    where, rest = _range(show, v, guard)
    # That a factor of the summand is positive need not be said.
    weights = filter(is_weight, map(normal, value.args if value.op == "mul" else [value]))
    needless = {b.lt(ZERO, weight) for weight in weights}
    summand = b.ite(conjunction(c for c in rest if meaning(c) not in needless), value, ZERO)
    return f"Σ{low(_in(show, v, where))} {show(summand, PRODUCT)}", PRODUCT


def _exists(show: FormulaPrinter, v: Term, body: Term) -> Written:
    where, rest = _range(show, v, body)
    if where and not rest:
        return f"{where} ≠ ∅", RELATION
    return f"∃{among(show, v, body)}", QUANTIFIED


def _forall(show: FormulaPrinter, v: Term, body: Term) -> Written:
    guard, body = body.args if body.op == "implies" else (TRUE, body)
    where, rest = _range(show, v, guard)
    larger, more = _range(show, v, body)
    if where and larger and not rest and not more:
        return f"{where} ⊆ {larger}", RELATION
    said = f"{show(conjunction(rest), OR)} ⇒ {show(body, OR)}" if rest else show(body)
    return f"∀{_in(show, v, where)}: {said}", QUANTIFIED


def extremum(show: FormulaPrinter, term: Term, sign: Term) -> Written:
    """The maximum times the sign, which makes it a minimum if it is −1."""
    with show.opening(term) as (v, [guard, _]):
        key = show(b.mul(sign, opened(term.args[1], v)), PRODUCT)
        word = operator("max" if sign is ONE else "min")
        return f"{word}{low(among(show, v, guard))} {key}", PRODUCT


def _choice(show: FormulaPrinter, term: Term) -> Written:
    if not term.free:
        if normal(term) not in show.names:
            show.pending.append(term)
            starred = [each + high("*") for each in show.letters(term.sort, term)]
            show.new_name(normal(term), starred)
        return show.names[normal(term)], TIGHT
    with show.opening(term) as (v, [guard, key]):
        if key.op == "constant":
            return f"{operator('first')}{{{among(show, v, guard)}}}", TIGHT
        return f"{operator('argmax')}{low(among(show, v, guard))} {show(key, PRODUCT)}", PRODUCT
