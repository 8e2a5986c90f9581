"""`min`, `max` and `next`: picking from a collection, which must not be empty."""

from __future__ import annotations

import operator
from collections.abc import Callable
from enum import Enum
from typing import Any

from finite_robust.checking.solver.front.containers import equal, flattened
from finite_robust.checking.solver.front.families import (
    Once,
    chosen,
    inside,
    segments,
    some,
    truth_of,
    until,
)
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import (
    Number,
    SymbolicPoint,
    Truth,
    as_number,
    compare_numbers,
    truth_value,
)
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    Indexed,
    Segment,
    by_cases,
    is_concrete,
    merged,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import FALSE, MINUS_ONE, ONE, TRUE, Sort, Term

NO_DEFAULT: Any = object()


def first(iterator: Any, default: Any = NO_DEFAULT) -> Any:
    if type(iterator) is not Once:
        raise TypeError("next needs an iterator")
    found = until(iterator, lambda element: True)
    if len(found) == 1 and not found[0].is_generic and found[0].guard is TRUE:
        iterator.used = current().frame is not iterator.frame  # we know just how far it got
    if not all(segment.order for segment in found):
        found = _all_alike(found)
    value = default
    for segment in reversed(found):
        element = segment.element if is_concrete(segment.element) else chosen(segment)
        value = element if value is NO_DEFAULT else merged(segment.inhabited, element, value)
    if default is NO_DEFAULT:
        _require_some(b.or_(*(segment.inhabited for segment in found)), "next")
    return value


def _all_alike(found: list[Segment]) -> list[Segment]:
    """Where the order is not known, the first is known only if there is no other."""
    if all(is_concrete(s.element) and repr(s.element) == repr(found[0].element) for s in found):
        return found
    items = Indexed("list", found)
    differ = some(items, lambda one: some(items, lambda other: b.not_(equal(one, other))))
    kinds = (type(each) for segment in found for each in flattened(segment.element))
    if not all(kind is SymbolicPoint or issubclass(kind, int | Enum) for kind in kinds):  # 1 == 1.0
        raise Unsupported("its answer depends on the order of a set")
    current().require(b.not_(differ), "its answer may depend on the order of a set")
    return [segment._replace(order="any") for segment in found]


def _require_some(inhabited: Term, name: str) -> None:
    note = f"{name} may get no elements"
    if inhabited is FALSE:
        current().fail(note)
    current().require(inhabited, note)


def extreme(
    name: str, *given: Any, key: Callable[[Any], Any] | None = None, default: Any = NO_DEFAULT
) -> Any:
    """`max` or `min`, as `name` says. Of equals, the first wins."""
    if len(given) > 1 and default is not NO_DEFAULT:
        raise TypeError(f"{name} takes a default only with one collection")
    sign, seen, best, best_key = ONE if name == "max" else MINUS_ONE, FALSE, NO_DEFAULT, None
    for segment in segments(given[0] if len(given) == 1 else given):
        if (
            keyed := inside(segment, lambda e: by_cases(as_number, e if key is None else key(e)))
        ) is None:
            continue
        its_key = _best_key(segment, keyed[0], sign)
        if key is not None:
            element = chosen(segment, b.mul(sign, keyed[0].term))
        elif not segment.is_generic:
            element = segment.element
        else:
            is_truth = type(segment.element) in (bool, Truth)
            element = truth_value(truth_of(its_key)) if is_truth else its_key
        if best is NO_DEFAULT:
            best, best_key = element, its_key
        else:
            beats = compare_numbers(
                operator.gt if name == "max" else operator.lt, its_key, best_key
            )
            wins = b.and_(segment.inhabited, b.implies(seen, beats))
            best, best_key = merged(wins, element, best), merged(wins, its_key, best_key)
        seen = b.or_(seen, segment.inhabited)
    if default is not NO_DEFAULT:
        return default if best is NO_DEFAULT else merged(seen, best, default)
    _require_some(seen, name)
    return called(best, "library", name, given) if len(given) > 1 and key is None else best


def _best_key(segment: Segment, key: Number, sign: Term) -> Number:
    """A minimum is the negated maximum of the negated keys."""
    if segment.is_generic:
        compare_numbers(operator.lt, key, key)  # which refuses floats that are compared as rounded
    value, guard = b.mul(sign, key.term), segment.guard
    for v in reversed(segment.variables):
        value, guard = b.bind("maximum", Sort.REAL, v, guard, value), b.exists([v], guard)
    return Number(b.mul(sign, value), key.forms)
