"""Making terms, with the simplifications that need no search; binding and substituting."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import prod

from finite_robust.checking.solver.logic.terms import (
    FALSE,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Sort,
    Term,
    bound,
    make,
    number,
    variable,
)

# Logic


def truth(value: bool) -> Term:
    return TRUE if value else FALSE


def not_(a: Term) -> Term:
    if a.op == "constant":
        return truth(not a.tag)
    return a.args[0] if a.op == "not" else make("not", Sort.BOOL, None, [a])


def conjuncts(a: Term) -> tuple[Term, ...]:
    return a.args if a.op == "and" else () if a is TRUE else (a,)


def and_(*parts: Term) -> Term:
    known = {each: None for part in parts for each in conjuncts(part)}
    denied = {each.args[0] for each in known if each.op == "not"}
    if FALSE in known or not denied.isdisjoint(known):
        return FALSE
    for each in known:
        if each.op == "not" and each.args[0].op == "and":  # a clause, which the rest may settle
            clause = each.args[0].args
            if any(a in denied or (a.op == "not" and a.args[0] in known) for a in clause):
                return and_(*(other for other in known if other is not each))
            if len(rest := [a for a in clause if a not in known]) < len(clause):
                return and_(*(not_(and_(*rest)) if other is each else other for other in known))
    return make("and", Sort.BOOL, None, [*known]) if len(known) > 1 else next(iter(known), TRUE)


def or_(*parts: Term) -> Term:
    return not_(and_(*map(not_, parts)))


def implies(a: Term, b: Term) -> Term:
    return not_(and_(a, not_(b)))


def iff(a: Term, b: Term) -> Term:
    if a is b:
        return TRUE
    for one, other in (a, b), (b, a):
        if one.op == "constant":
            return other if one.tag else not_(other)
    # The algebra writes A − B and A ⊆ B with "xor", which hides from z3 which way they go.
    if shared := [each for each in conjuncts(a) if each in conjuncts(b)]:
        p, q = (and_(*(each for each in conjuncts(side) if each not in shared)) for side in (a, b))
        return implies(and_(*shared), iff(p, q))
    if and_(a, b) is FALSE:
        return and_(not_(a), not_(b))
    if and_(not_(a), not_(b)) is FALSE:
        return and_(a, b)
    if and_(a, not_(b)) is FALSE or and_(b, not_(a)) is FALSE:
        return and_(implies(a, b), implies(b, a))
    for one, other in (a, b), (b, a):
        if one.op == "not":
            return not_(iff(one.args[0], other))
    return make("iff", Sort.BOOL, None, _in_order(a, b))


def _in_order(a: Term, b: Term) -> list[Term]:
    return sorted([a, b], key=lambda term: (term.op == "constant", term.digest))


def ite(condition: Term, a: Term, b: Term) -> Term:
    if condition.op == "constant" or a is b:
        return b if condition is FALSE else a
    if a.sort is not Sort.BOOL:
        if condition.op == "not" and b is not ZERO:
            return ite(condition.args[0], b, a)
        return make("ite", a.sort, None, [condition, a, b])
    if a is not_(b):
        return iff(condition, a)
    if a is TRUE or b is TRUE:
        return or_(condition, b) if a is TRUE else implies(condition, a)
    return or_(and_(condition, a), and_(not_(condition), b))


def eq(a: Term, b: Term) -> Term:
    if a is b or a.op == b.op == "constant":
        return truth(a is b)
    return make("eq", Sort.BOOL, None, [a, b] if a.sort is Sort.REAL else _in_order(a, b))


# Arithmetic


def le(a: Term, b: Term) -> Term:
    if a is b or a.op == b.op == "constant":
        return truth(a is b or a.tag <= b.tag)
    return make("le", Sort.BOOL, None, [a, b])


def lt(a: Term, b: Term) -> Term:
    return not_(le(b, a))


def _flattened(op: str, parts: Iterable[Term]) -> tuple[list[Fraction], list[Term]]:
    flat = [each for part in parts for each in (part.args if part.op == op else [part])]
    return [t.tag for t in flat if t.op == "constant"], [t for t in flat if t.op != "constant"]


def add(*parts: Term) -> Term:
    constants, rest = _flattened("add", parts)
    if (total := sum(constants)) or not rest:
        rest.insert(0 if parts and parts[0].op == "constant" else len(rest), number(total))
    return rest[0] if len(rest) == 1 else make("add", Sort.REAL, None, rest)


def mul(*parts: Term) -> Term:
    constants, rest = _flattened("mul", parts)
    if not (scale := prod(constants)):
        return ZERO
    if scale != 1 or not rest:
        rest.insert(0, number(scale))
    return rest[0] if len(rest) == 1 else make("mul", Sort.REAL, None, rest)


def minus(a: Term, b: Term = ZERO) -> Term:
    """a − b."""
    return add(a, mul(MINUS_ONE, b))


def inverse(a: Term) -> Term:
    if a.op == "constant" and a.tag:
        return number(1 / a.tag)
    return make("inverse", Sort.REAL, None, [a])


def indicator(condition: Term) -> Term:
    return ite(condition, ONE, ZERO)


# Functions and binders

_APPLIED = {Sort.SET: Sort.BOOL, Sort.RELATION: Sort.SET, Sort.WEIGHTS: Sort.REAL}
_ABSTRACTED = {result: function for function, result in _APPLIED.items()}


def apply(function: Term, point: Term) -> Term:
    return make("apply", _APPLIED[function.sort], None, [function, point])


def function(body: Callable[[Term], Term]) -> Term:
    """x ↦ body(x): a set, a relation or weights, as the body is a condition, a set or a number."""
    x = variable(Sort.POINT)
    value = body(x)
    return bind("lambda", _ABSTRACTED[value.sort], x, value)


def bind(op: str, sort: Sort, v: Term, *bodies: Term, order: str = "") -> Term:
    def close(_: Term, depth: int) -> Term:
        return bound(depth, v.sort)

    closed = [_rewrite(body, lambda term, _: v in term.free, close) for body in bodies]
    return make(op, sort, Binder(v.sort, order), closed)


def forall(variables: Sequence[Term], body: Term) -> Term:
    for v in reversed(variables):
        body = bind("forall", Sort.BOOL, v, body) if v in body.free else body
    return body


def exists(variables: Sequence[Term], body: Term) -> Term:
    return not_(forall(variables, not_(body)))


def everywhere(body: Callable[[Term], Term]) -> Term:
    x = variable(Sort.POINT)
    return forall([x], body(x))


def sum_over(variables: Sequence[Term], body: Term) -> Term:
    for v in reversed(variables):
        body = bind("sum", Sort.REAL, v, body) if body is not ZERO else body
    return body


# Substitution


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace variables by terms that have no loose bound variable."""
    return _rewrite(term, lambda t, _: not t.free.isdisjoint(values), lambda t, _: values[t])


def instantiate(body: Term, value: Term) -> Term:
    """A binder's body at a value."""

    def replaced(term: Term, depth: int) -> Term:
        return shift(value, depth) if term.tag == depth else bound(term.tag - 1, term.sort)

    return _rewrite(body, _reaches_out, replaced)


def shift(term: Term, by: int) -> Term:
    """The same term under `by` more binders, or fewer."""
    return _rewrite(term, _reaches_out, lambda t, _: bound(t.tag + by, t.sort)) if by else term


def _reaches_out(term: Term, depth: int) -> bool:
    return any(index >= depth for index, _ in term.loose)


def _rewrite(
    term: Term, touched: Callable[[Term, int], bool], leaf: Callable[[Term, int], Term]
) -> Term:
    done: dict[tuple[Term, int], Term] = {}

    def visit(t: Term, depth: int) -> Term:
        if not touched(t, depth):
            return t
        if not t.args:
            return leaf(t, depth)
        if (t, depth) not in done:
            done[t, depth] = rebuild(t, [visit(arg, depth + t.binds) for arg in t.args])
        return done[t, depth]

    return visit(term, 0)


_BUILDERS: dict[str, Callable[..., Term]] = {
    **{"not": not_, "and": and_, "iff": iff, "ite": ite, "eq": eq, "le": le},
    **{"add": add, "mul": mul, "inverse": inverse},
}


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    """The same operation on other arguments."""
    builder = _BUILDERS.get(term.op)
    return builder(*args) if builder else make(term.op, term.sort, term.tag, args)
