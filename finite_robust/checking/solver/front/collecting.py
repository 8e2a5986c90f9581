"""The sets, lists and dicts that are made of unknown collections."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

from finite_robust.checking.solver.front.containers import contains, flattened, is_hashable
from finite_robust.checking.solver.front.families import (
    elements,
    mapped,
)
from finite_robust.checking.solver.front.known_sets import known_set
from finite_robust.checking.solver.front.numbers import (
    Number,
    SymbolicPoint,
    Truth,
    as_number,
    described,
    is_number,
    note_labels,
)
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    Cases,
    Indexed,
    Segment,
    by_cases,
    decided,
    is_concrete,
)
from finite_robust.checking.solver.logic.terms import FALSE, ONE, TRUE, Sort, Term, variable
from finite_robust.core.labels import ABSTAIN


def as_set(source: Iterable[Segment], *, one_by_one: bool = False) -> Any:
    """`set(...)`. Points, labels and tuples of those come once each, and so can be counted."""
    family = Indexed("list", parts := list(source))
    present = [part for part in parts if part.guard is not FALSE]
    if all(not p.variables and p.guard is TRUE and is_concrete(p.element) for p in present):
        values, in_order = [p.element for p in present], all(p.order for p in present)
        if in_order or len(set(values)) == len(values):  # of two equals, the first stays
            return known_set(values, one_by_one=one_by_one and in_order)
    if not all(is_hashable(part.element) for part in parts):
        raise Unsupported("it puts a list or a set into a set")
    _require_conditions_apart([part.element for part in parts])
    try:
        patterns = dict.fromkeys(_told_apart([part.element for part in parts]))
    except Unsupported:
        pairs = zip(parts, _of_any_type([part.element for part in parts]), strict=True)
        return Indexed("set", [p._replace(element=e, order="", times=None) for p, e in pairs])
    distinct = []
    for pattern in patterns:
        variables: list[Term] = []
        element = _filled(pattern, variables)
        alike = Indexed("list", [s for s in family.segments() if pattern in _patterns(s.element)])
        distinct.append(Segment(tuple(variables), contains(alike, element), element, ""))
    return current().own(Indexed("set", distinct))


def of_either_type(parts: Sequence[Segment], others: Iterable[Segment]) -> list[Segment]:
    """For an intersection, which may take its elements from the other set."""
    values = [part.element for part in (*parts, *others)]
    _require_conditions_apart(values)
    note_labels(flattened(tuple(values)))
    return [p._replace(element=e) for p, e in zip(parts, _of_any_type(values), strict=False)]


def _require_conditions_apart(values: Iterable[Any]) -> None:
    """Of True and 1 a set keeps one, and only that one passes for a condition."""

    def places(value: Any, place: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], bool]]:
        if type(value) is Cases:
            yield from (each for case in value.alternatives for each in places(case, place))
        elif type(value) is tuple:
            yield from (each for i, item in enumerate(value) for each in places(item, (*place, i)))
        elif is_number(value) or type(value) is SymbolicPoint:
            yield place, type(value) in (bool, Truth)

    found = {each for value in values for each in places(value, ())}
    if len(found) > len(dict(found)):
        raise Unsupported("its set mixes conditions with numbers", "write int(...) for a condition")


def _of_any_type(values: Sequence[Any]) -> Sequence[Any]:
    """Of two equal numbers, such as 1 and a mass, a set keeps only one, with its type."""
    if all(type(value) is tuple and len(value) == len(values[0]) > 0 for value in values):
        return list(zip(*map(_of_any_type, zip(*values, strict=True)), strict=True))
    forms = frozenset(form for each in values if is_number(each) for form in as_number(each).forms)
    is_mixed = len({form.type for form in forms}) > 1
    return [Number(as_number(v).term, forms) if is_mixed and is_number(v) else v for v in values]


def _told_apart(values: Sequence[Any]) -> list[Any]:
    """All their patterns. A point may be any number, so none may stand where another has one."""

    def may_meet(p: Any, q: Any) -> bool:
        if type(p) is type(q) is tuple:
            return len(p) == len(q) and any(map(may_meet, p, q))
        return (p is SymbolicPoint) != (q is SymbolicPoint) and not any(
            each is None or each is ABSTAIN for each in (p, q)
        )

    patterns = [each for value in values for each in _patterns(value)]
    if any(may_meet(*pair) for pair in combinations(dict.fromkeys(patterns), 2)):
        raise Unsupported("its keys mix points with other values")
    note_labels(flattened(tuple(patterns)))
    return patterns


def _patterns(value: Any) -> Sequence[Any]:
    """The values that it can have, with the class `SymbolicPoint` in place of each point."""
    if type(value) is tuple:
        return list(product(*map(_patterns, value)))
    if type(value) is Cases:
        return [*_patterns(value.yes), *_patterns(value.no)]
    if type(value) is Number and value.values:
        return value.values
    if type(value) in (SymbolicPoint, Truth):
        return [SymbolicPoint] if type(value) is SymbolicPoint else [False, True]
    if isinstance(value, int) or value is ABSTAIN or value is None:
        return [value]
    raise Unsupported(f"it takes {described(value)} for a key", "use the points as the keys")


def _filled(pattern: Any, variables: list[Term]) -> Any:
    if pattern is SymbolicPoint:
        variables.append(variable(Sort.POINT))
        return SymbolicPoint(variables[-1])
    return (
        tuple(_filled(part, variables) for part in pattern) if type(pattern) is tuple else pattern
    )


def as_sequence(kind: type, source: Iterable[Segment]) -> Any:
    """`list(...)` or `tuple(...)`."""
    parts = list(source)
    if all(not part.is_generic and part.guard is TRUE for part in parts):
        return current().own(kind(part.element for part in parts))
    current().disown([part.element for part in parts])
    family = Indexed(kind.__name__, parts)
    return Indexed(family.kind, list(family.segments()))  # now, to refuse what cannot be kept


def as_dict(source: Iterable[Segment]) -> Any:
    """`dict(...)`. Where there is a key for each point, no key may come twice."""
    parts = list(mapped(source, lambda pair: tuple(unpacked(pair, 2))))
    if not any(part.is_generic for part in parts):
        return current().own(
            {decided(key): value for key, value in elements(Indexed("list", parts))}
        )
    current().disown([part.element for part in parts])
    shapes = _told_apart([part.element[0] for part in parts])
    for part in parts:
        points = {each.term for each in flattened(part.element[0]) if type(each) is SymbolicPoint}
        if not len(parts) == len(shapes) == len(set(shapes)) or points != set(part.variables):
            raise Unsupported("a key of its dict may come twice", "use the points as the keys")
    return Indexed("dict", list(Indexed("dict", [p._replace(times=ONE) for p in parts]).segments()))


def unpacked(value: Any, count: int) -> Sequence[Any]:
    def parts(case: Any) -> tuple[Any, ...]:
        if len(items := tuple(elements(case))) != count:
            raise ValueError(f"{len(items)} values cannot be unpacked into {count}")
        return items

    result: tuple[Any, ...] = by_cases(parts, value)
    return result
