"""Terms as Lean sees them: nothing here simplifies, so Lean can follow each change by unfolding.

Besides the solver's operations there are "or", "implies", "exists", "lt", "sub" and "div", which
read better, "call" of a `Definition`, "field" of a bundle, and a leaf that is `Given`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import (
    MINUS_ONE,
    TRUE,
    Binder,
    Sort,
    Term,
    bound,
    make,
    subterms,
)


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[Term, ...] = field(repr=False)
    body: Term = field(repr=False)


@dataclass(frozen=True)
class Given:
    """What a statement or a definition speaks of: a name, with its type in Lean."""

    name: str
    type: str
    value: Term | None = field(default=None, repr=False)
    """For an argument of the claim, what it is in the solver's atoms."""


class Field(NamedTuple):
    """One part of a classifier or a measure."""

    place: int
    name: str


def formula(op: str, *args: Term) -> Term:
    return make(op, Sort.BOOL, None, args)


def real(op: str, *args: Term) -> Term:
    return make(op, Sort.REAL, None, args)


def implies(a: Term, b: Term) -> Term:
    return formula("implies", a, b)


def equal(a: Term, b: Term) -> Term:
    return formula("iff" if a.sort is Sort.BOOL else "eq", a, b)


def le(a: Term, b: Term) -> Term:
    return formula("le", a, b)


def negation(a: Term) -> Term:
    return formula("not", a)


def conjunction(parts: Iterable[Term]) -> Term:
    listed = [*parts] or [TRUE]
    return formula("and", *listed) if listed[1:] else listed[0]


def every(like: Term, body: Term) -> Term:
    """A `forall` over the sort that `like` binds."""
    return make("forall", Sort.BOOL, Binder(like.tag.sort), [body])


def function(like: Term, body: Term) -> Term:
    return make("lambda", Sort.SET if body.sort is Sort.BOOL else Sort.WEIGHTS, like.tag, [body])


def summand(total: Term) -> Term:
    """Of a sum or an integral."""
    return real("mul", *total.args) if total.op == "integral" else total.args[0]


def mapped(term: Term, change: Callable[[Term, int], Term | None]) -> Term:
    """Replace, from the top, each subterm for which `change`, given its depth, has a term."""
    done: dict[tuple[Term, int], Term] = {}

    def visit(t: Term, depth: int) -> Term:
        if (t, depth) not in done:
            if (new := change(t, depth)) is None:
                new = make(t.op, t.sort, t.tag, [visit(arg, depth + t.binds) for arg in t.args])
            done[t, depth] = new
        return done[t, depth]

    return visit(term, 0)


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """Neither the keys nor the values have loose bound variables."""
    return mapped(term, lambda t, _: values.get(t))


def opened(body: Term, value: Term) -> Term:
    """The body of a binder that has no loose bound variable, at a value."""
    return mapped(
        body, lambda t, n: t if not t.loose else value if t.op == "bound" and t.tag == n else None
    )


def closed(body: Term, v: Term) -> Term:
    return mapped(body, lambda t, n: t if v not in t.free else bound(n, v.sort) if t is v else None)


def inside(binder: Term, change: Callable[[Term], Term]) -> list[Term]:
    """The binder's bodies, each changed while its bound variable is a free one."""
    v = unused(binder)
    return [closed(change(opened(body, v)), v) for body in binder.args]


def unused(binder: Term, *others: Term) -> Term:
    """A variable of the binder's sort. It is always the same one, so that lemmas can be reused."""
    taken = binder.free.union(*(other.free for other in others))
    candidates = (make("variable", binder.tag.sort, -i) for i in range(1, len(taken) + 2))
    return next(v for v in candidates if v not in taken)


def unfolded(term: Term) -> Term:
    """With each definition written out, and each function that is applied reduced."""
    done: dict[Term, Term] = {}

    def visit(t: Term) -> Term:
        if t not in done:
            args = inside(t, visit) if t.binds else [*map(visit, t.args)]
            if t.op == "call":
                values = dict(zip(t.tag.parameters, args, strict=True))
                done[t] = visit(replaced(t.tag.body, values))
            elif t.op == "apply" and args[0].op == "lambda":
                done[t] = visit(opened(args[0].args[0], args[1]))
            elif t.op == "given":
                done[t] = t.tag.value
            elif t.op == "field" and args[0].op == "bundle":
                done[t] = args[0].args[t.tag.place]
            else:
                done[t] = make(t.op, t.sort, t.tag, args)
        return done[t]

    return visit(term)


def skeleton(term: Term, *, deep: bool = False) -> Term:
    """In the solver's operations alone. Unless `deep`, binders, inverses and powers stay."""

    def change(t: Term, _: int) -> Term | None:
        if (t.binds or t.op in ("inverse", "power")) and not deep:
            return t
        if t.op not in ("or", "implies", "exists", "lt", "sub", "div"):
            return None
        a, *rest = (skeleton(arg, deep=deep) for arg in t.args)
        match t.op:
            case "or":
                return negation(conjunction(map(negation, [a, *rest])))
            case "implies":
                return negation(conjunction([a, negation(*rest)]))
            case "exists":
                return negation(every(t, negation(a)))
            case "lt":
                return negation(formula("le", *rest, a))
            case "sub":
                return real("add", a, real("mul", MINUS_ONE, *rest))
        return real("mul", a, real("inverse", *(rest if deep else t.args[1:])))

    return mapped(term, change)


def meaning(term: Term) -> Term:
    """The normal form of an unfolded term."""
    return normal(skeleton(term, deep=True))


def outside_binders(terms: Iterable[Term]) -> Iterator[Term]:
    """Each subterm once, down to the outermost binders."""
    return subterms(terms, stop=lambda term: term.binds)
