"""Python's tools for iteration, on collections that may be unknown."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

import finite_robust as fr
from finite_robust.checking.solver.front import containers, families, operators
from finite_robust.checking.solver.front.collecting import as_sequence
from finite_robust.checking.solver.front.families import (
    Once,
    elements,
    inside,
    mapped,
    segments,
    truth_of,
)
from finite_robust.checking.solver.front.known_sets import is_known
from finite_robust.checking.solver.front.numbers import SymbolicPoint, as_number
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    Indexed,
    Segment,
    by_cases,
    explored,
    is_concrete,
    is_symbolic_object,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import ONE, TRUE, Sort, variable


def to_list(value: Any = ()) -> Any:
    return as_sequence(list, segments(value))


def sorted_(value: Any, *, key: Any = None, reverse: Any = False) -> Any:
    value = to_list(value)
    if key is None and type(value) is Indexed and _sorts_one_way(value):
        value = [part.element for part in value.parts]
    items = list(elements(value))
    keys = [by_cases(_sortable, item if key is None else key(item)) for item in items]
    places = explored(
        lambda: tuple(sorted(range(len(items)), key=keys.__getitem__, reverse=reverse))
    )
    return current().own([operators.subscript(items, place) for place in places])


def _sorts_one_way(items: Indexed) -> bool:
    """Whether the order in which they come cannot show, as no two are equal."""
    is_listed = is_known(items) and all(part.times is ONE for part in items.parts)
    return is_listed and len({part.element for part in items.parts}) == len(items.parts)


def _sortable(key: Any) -> Any:
    return key if is_concrete(key) else as_number(key)


def map_(function: Any, *values: Any) -> Once:
    if len(values) == 1:
        return Once(mapped(segments(values[0]), as_function(function)))
    rows = families.listed(zip(*map(elements, values), strict=False))
    return Once(mapped(rows, lambda row: as_function(function)(*row)))


def filter_(test: Any, value: Any) -> Once:
    def kept(source: Iterator[Segment]) -> Iterator[Segment]:
        for segment in source:
            passes = inside(
                segment, lambda e: truth_of(e if test is None else as_function(test)(e))
            )
            if passes is not None:
                yield segment._replace(guard=b.and_(segment.guard, passes[0]))

    return Once(kept(segments(value)))


def as_function(function: Any) -> Callable[..., Any]:
    from finite_robust.checking.solver.front.whitelist import call

    return partial(call, function)


def product(*values: Any, repeat: Any = 1) -> Any:
    """`itertools.product`, where some collection is unknown."""
    lists = [to_list(value) for value in values] * repeat
    if Indexed not in map(type, lists):
        return Once(families.listed(itertools.product(*lists)))

    def joined(parts: Sequence[Segment]) -> Segment:
        variables = tuple(v for part in parts for v in part.variables)
        guard, element = b.and_(*(part.guard for part in parts)), tuple(p.element for p in parts)
        counts = [part.times for part in parts if part.times is not None]
        return Segment(
            variables, guard, element, "", b.mul(*counts) if len(counts) == len(parts) else None
        )

    return Once(map(joined, itertools.product(*(list(segments(each)) for each in lists))))


def two_of(value: Any, count: Any, *, in_order: bool) -> Any:
    """`combinations` or `permutations` of two of some points."""
    items = to_list(value)
    if type(items) is not Indexed or not any(part.is_generic for part in items.parts):
        pick = itertools.combinations if in_order else itertools.permutations
        return Once(families.listed(pick(elements(items), count)))
    [part, *others] = items.parts
    if (
        count != 2
        or others
        or len(part.variables) != 1
        or part.times is not ONE
        or (in_order and not part.order)
    ):
        raise Unsupported("it takes combinations of an unknown collection", "use two loops")
    if part.variables[0].sort is Sort.SET:
        raise Unsupported("it takes combinations of all sets", "use two loops")
    [pair] = segments(product(items, items))
    (u, v), w = pair.variables, variable(part.variables[0].sort)
    earlier = families.chosen(
        Segment((w,), b.or_(b.eq(w, u), b.eq(w, v)), SymbolicPoint(w), part.order or "any")
    )
    guard = b.and_(pair.guard, b.not_(b.eq(u, v)), b.eq(earlier.term, u) if in_order else TRUE)
    return Once(iter([pair._replace(guard=guard)]))


def zip_(*values: Any, strict: Any = False) -> Any:
    """Unknown collections line up if they come from one, or are lists that the claim was given."""
    if not any(type(value) is Indexed or is_symbolic_object(value) for value in values):
        return NotImplemented
    if any(type(value) is Once and not value.is_made for value in values):
        return NotImplemented  # Python runs it later, or never
    current().disown(values)  # Python would read them as they change
    lists = [to_list(value) for value in values]
    if not all(
        type(each) is Indexed and len(each.parts) == 1 and len(each.parts[0].variables) == 1
        for each in lists
    ):
        return Once(families.listed(zip(*map(elements, lists), strict=strict)))
    v = variable(lists[0].parts[0].variables[0].sort)
    parts = [each.parts[0].at({each.parts[0].variables[0]: v}) for each in lists]
    guards = list(dict.fromkeys(normal(part.guard) for part in parts))
    are_given = all(guard.op == "atom" and guard.tag.part == "place" for guard in guards)
    alike = {
        (part.order, part.times, each.parts[0].variables[0].sort)
        for part, each in zip(parts, lists, strict=True)
    }
    if (
        len(alike) > 1
        or not parts[0].order
        or parts[0].times is not ONE
        or not (len(guards) == 1 or are_given)
    ):
        raise Unsupported("it zips collections that may not line up", "use one comprehension")
    if strict:
        same = b.and_(*(b.iff(guards[0], guard) for guard in guards))
        current().require(b.forall([v], same), "zip may get lists of different lengths")
    row = parts[0]._replace(guard=b.and_(*guards), element=tuple(part.element for part in parts))
    return Once(iter([row]), is_made=True)


def reduce_(function: Any, values: Any, *start: Any) -> Any:
    """Of unknown length, it can only join regions."""
    joins = getattr(function, "function", None)
    if joins is not operator.or_ and joins is not operator.and_:
        return reduce(as_function(function), elements(values), *start)
    items = to_list(values)
    if type(items) is not Indexed or not any(part.is_generic for part in items.parts):
        return reduce(function, elements(items), *start)
    if any(type(R) is not fr.Region for R in (*start, *(part.element for part in items.parts))):
        raise Unsupported("it reduces an unknown collection", "use sum, min, max, or a loop")
    if not start:
        current().require(truth_of(items), "reduce may get no elements")
    return reduce(joins, start, containers.joined(items, joins is operator.or_))
