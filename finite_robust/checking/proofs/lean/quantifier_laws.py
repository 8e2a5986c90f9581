"""Instances of the theorems in Laws.lean about quantifiers and maxima, and about equal binders."""

from __future__ import annotations

from finite_robust.checking.proofs import raw_terms as raw
from finite_robust.checking.proofs.lean import sum_laws
from finite_robust.checking.proofs.lean.syntax import Everywhere, Extremum, LeanLaw, Use, in_body
from finite_robust.checking.proofs.raw_terms import equal, function, implies, meaning, opened
from finite_robust.checking.solver.back.smt import WITNESS
from finite_robust.checking.solver.logic.building import conjuncts, not_
from finite_robust.checking.solver.logic.normal_form import named_point
from finite_robust.checking.solver.logic.terms import Binder, Sort, Term, bound, make, variable


def instance(forall: Term, element: Term) -> LeanLaw:
    [body] = forall.args
    here = opened(body, element)
    here = raw.unfolded(here) if element.op == "lambda" else here
    return LeanLaw(implies(forall, here), Use("instance_at", (function(forall, body), element)))


def witness(forall: Term, element: Term) -> LeanLaw:
    [body] = forall.args
    proof = Use("witness", (function(forall, body),))
    return LeanLaw(implies(opened(body, element), forall), proof, element)


def of_extremum(binder: Term) -> LeanLaw:
    """What defines a maximum or a choice in normal form."""
    guard, key = binder.args
    if binder.op == "maximum":
        best = make("choice", binder.tag.sort, Binder(binder.tag.sort, WITNESS), binder.args)
        return LeanLaw(equal(binder, opened(key, best)), Use("Eq.refl", (binder,)))
    is_best = raw.conjunction([opened(guard, binder), raw.le(key, opened(key, binder))])
    arguments = Extremum(binder), function(binder, guard), function(binder, key), Use("rfl")
    return LeanLaw(raw.every(binder, implies(guard, is_best)), Use("argmax_spec", arguments))


def toward_normal_form(term: Term) -> LeanLaw | None:
    """That a binder, inverse or power equals one nearer to its normal form, unless it is that."""
    target = meaning(term) if term.binds else raw.real(term.op, *map(meaning, term.args))
    if target is term:
        return None
    if not term.binds:
        same = Everywhere(None, raw.conjunction(equal(arg, meaning(arg)) for arg in term.args))
        return LeanLaw(equal(term, target), Use(f"same_{term.op}", (same,)))
    if term.op in ("sum", "integral"):
        return sum_laws.split(term)
    if term.op in ("maximum", "choice"):
        return congruence(term, target)
    [body] = term.args
    p, inner = function(term, body), meaning(body)
    if term.op == "exists":
        denied = raw.negation(raw.every(term, raw.negation(body)))
        return LeanLaw(equal(term, denied), Use("exists_iff", (p,)))
    if not inner.uses(0):
        same = in_body(term, equal(body, inner))
        return LeanLaw(equal(term, inner), Use("forall_constant", (p, inner, same)))
    if (t := named_point(conjuncts(not_(inner)))) is not None:
        elsewhere = in_body(term, implies(raw.negation(equal(bound(0), t)), body))
        return LeanLaw(equal(term, opened(body, t)), Use("forall_point", (p, t, elsewhere)))
    return congruence(term, target)


def congruence(a: Term, b: Term, *, assumed: bool = True) -> LeanLaw:
    """Binders with equal bodies are equal. Unless that is `assumed`, it is the law's condition."""
    theorem, pairs = "same_forall", [*zip(a.args, b.args, strict=False)]
    own: tuple[Term | Extremum, ...] = ()
    if a.op in ("sum", "integral"):
        theorem, pairs = "same_sum", [(raw.summand(a), raw.summand(b))]
    elif a.op in ("maximum", "choice"):
        theorem, own = "same_extremum", (Extremum(a),)
    same = raw.conjunction(equal(*pair) for pair in pairs)
    own += tuple(function(a, body) for pair in pairs for body in pair)
    if assumed:
        return LeanLaw(equal(a, b), Use(theorem, (*own, in_body(a, same))))
    return LeanLaw(implies(raw.every(a, same), equal(a, b)), Use(theorem, own))


def rewriting(whole: Term, a: Term, b: Term) -> LeanLaw:
    """That a term stays the same when a binder in it is replaced by one with equal bodies."""
    hole = variable(a.sort)
    body = raw.closed(raw.replaced(whole, {a: hole}), hole)
    context = make("lambda", Sort.SET, Binder(a.sort), [body])
    proof = Use("congrArg", (context, congruence(a, b).proof))
    proof = Use("Iff.of_eq", (proof,)) if whole.sort is Sort.BOOL else proof
    return LeanLaw(equal(whole, raw.replaced(whole, {a: b})), proof)
