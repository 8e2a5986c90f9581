"""The claim as it was stated: its unknowns, its conclusions and its loops."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from finite_robust.checking.proofs import raw_terms as raw
from finite_robust.checking.solver.front.naming import term_of
from finite_robust.checking.solver.front.trace import TRACE, ClaimTrace, Script
from finite_robust.checking.solver.front.unknowns import symbolic
from finite_robust.checking.solver.front.values import Indexed
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import compared
from finite_robust.checking.solver.logic.obligations import (
    Assumption,
    Induction,
    Obligation,
    Unknown,
)
from finite_robust.checking.solver.logic.terms import (
    MINUS_ONE,
    TRUE,
    Binder,
    Notation,
    Sort,
    Term,
    bound,
    make,
    named,
)


def stated(unknown: Unknown) -> Term:
    """The term for an unknown. For a class or a list, that of a member at some index."""
    token = TRACE.set(ClaimTrace(Script(), (), None))
    try:
        value = symbolic(unknown)
    finally:
        TRACE.reset(token)
    term = term_of(value.parts[0].element if type(value) is Indexed else value)
    assert term is not None
    return term


def bare(term: Term) -> Term:
    """Without the names around it."""
    while term.op == "named":
        term = term.args[0]
    return term


def parts_of(whole: Term) -> dict[Any, Term]:
    """A classifier's region, or a measure's weights, for each label."""
    bundle = bare(whole)
    return dict(zip(bundle.tag, bundle.args[bundle.sort is Sort.MEASURE :], strict=True))


def coefficient(term: Term) -> Fraction:
    first = term.args[0] if term.op == "mul" else term
    return first.tag if first.op == "constant" else Fraction(1)


def unnamed(term: Term) -> Term:
    return term.args[0] if term.op == "named" and term.tag.kind == "variable" else term


def reduced(term: Term) -> Term:
    """With each unnamed function that is applied written out. What has a name stays as it is."""

    def change(t: Term, _: int) -> Term | None:
        if t.op == "named" or not t.args:
            return t
        args = [raw.mapped(arg, change) for arg in t.args]
        if t.op == "apply" and args[0].op == "lambda":
            return reduced(b.instantiate(args[0].args[0], args[1]))
        if t.op == "lambda" and (function := applied_to_its_variable(args[0])) is not None:
            return function
        if t.op == "ite" and t.sort in (Sort.SET, Sort.RELATION):
            condition, *branches = (b.shift(arg, 1) for arg in args)
            body = b.ite(condition, *(b.apply(each, bound(0)) for each in branches))
            return reduced(make("lambda", t.sort, Binder(Sort.POINT), [body]))
        if t.op == "eq" and "constant" in (args[0].op, args[1].op) and args[0].sort is Sort.REAL:
            return compared(b.eq, *args)
        return b.rebuild(t, args)

    return raw.mapped(term, change)


def applied_to_its_variable(body: Term) -> Term | None:
    """The f of x ↦ f(x)."""
    is_applied = body.op == "apply" and body.args[1] is bound(0, body.args[1].sort)
    return b.shift(body.args[0], -1) if is_applied and not body.args[0].uses(0) else None


def kept_whole(meaning: Term, arguments: Sequence[Term]) -> Term:
    """The meaning of a call, in which `reduced` will leave the arguments as they are."""
    parts = (part for each in arguments for part in (each.args if each.op == "bundle" else [each]))
    whole = (part for part in parts if part.op in ("lambda", "ite") and reduced(part).op == part.op)
    functions = (part for part in whole if part.args[0].op != "constant")
    return raw.replaced(
        meaning, {part: named(Notation("variable", ""), part) for part in functions}
    )


def readable(term: Term) -> Term:
    """With ∨, →, ∃, <, − and / where the solver spells them out."""
    if term.op == "not":
        return _denied(term.args[0])
    if term.op == "add":
        total, *rest = term.args
        for each in rest:
            if each.op == "mul" and coefficient(each) < 0:
                total = raw.real("sub", total, b.mul(MINUS_ONE, each))
            else:
                total = raw.real("add", total, each)
        return total
    if term.op == "mul" and term.args[-1].op == "inverse":
        return raw.real("div", b.mul(*term.args[:-1]), term.args[-1].args[0])
    return term


def _denied(term: Term) -> Term:
    match term.op:
        case "not":
            return term.args[0]
        case "le" | "lt":
            return raw.formula("lt" if term.op == "le" else "le", *term.args[::-1])
        case "forall" | "exists":
            op = "exists" if term.op == "forall" else "forall"
            return make(op, Sort.BOOL, term.tag, [_denied(term.args[0])])
        case "or":
            return raw.conjunction(map(_denied, term.args))
        case "implies":
            given = term.args[0].args if term.args[0].op == "and" else term.args[:1]
            return raw.conjunction([*given, _denied(term.args[1])])
        case "and" if all(each.op in ("not", "exists", "or", "implies") for each in term.args):
            return raw.formula("or", *map(_denied, term.args))
        case "and":
            return raw.formula("implies", raw.conjunction(term.args[:-1]), _denied(term.args[-1]))
    return raw.negation(term)


class ProvedLoop(NamedTuple):
    induction: Induction
    entry: Obligation
    step: Obligation
    result: Assumption
    """The invariant at the end, as what follows the loop knows it."""


def _invariants(obligation: Obligation) -> list[Assumption]:
    return [premise for premise in obligation.premises if premise.kind == "invariant"]


def loops(
    conclusion: Obligation, obligations: Sequence[Obligation], inductions: Sequence[Induction]
) -> list[ProvedLoop]:
    """Those that lead up to a conclusion. The obligations come in the order of the code."""
    earlier = obligations[: obligations.index(conclusion)][::-1]
    steps = [each for each in obligations if each.kind == "step"]
    found = []
    for count, result in enumerate(_invariants(conclusion)):
        entry = next(o for o in earlier if o.kind == "entry" and len(_invariants(o)) == count)
        step = next(o for o in earlier if o.kind == "step" and len(_invariants(o)) == count + 1)
        invariant, known = _invariants(step)[-1].formula, {*step.premises}
        candidates = [*inductions[steps.index(step) :], *inductions]
        own = next(i for i in candidates if i.invariant is invariant and {*i.premises} <= known)
        found.append(ProvedLoop(own, entry, step, result))
    return found


def is_the_space(term: Term) -> bool:
    return term.op == "lambda" and term.args[0] is TRUE
