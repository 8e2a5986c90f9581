"""Going through a collection: one generic element stands for all, and a quantifier binds it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from finite_robust.checking.solver.front.notation import called
from finite_robust.checking.solver.front.numbers import (
    MASS,
    WHOLE,
    Form,
    Number,
    Point,
    Symbolic,
    Truth,
    as_number,
    compare_numbers,
    described,
    is_number,
)
from finite_robust.checking.solver.front.objects import FIXED_SPACE, SPACE, members, region
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import (
    VIEWS,
    Cases,
    Family,
    Inequality,
    Segment,
    by_cases,
    decided,
    is_concrete,
    is_symbolic_object,
    substituted,
    unwrapped,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import FALSE, ONE, TRUE, ZERO, Sort, Term, variable
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Sample
from finite_robust.core.labels import ABSTAIN, handed_out
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region


class Once(Symbolic):
    """An iterator. Python would find it empty the second time, so it may be used only once."""

    what = "an iterator"

    def __init__(self, source: Iterator[Segment], *, is_made: bool = False) -> None:
        self.is_made = is_made
        """Whether its elements are there already, and no code is left to run."""
        self.source, self.frame, self.used = source, current().frame, False

    def take(self) -> Iterator[Segment]:
        if self.used or any(f.kind != "guard" for f in current().frame.beyond(self.frame)):
            raise Unsupported("it uses an iterator more than once", "make a list of it first")
        self.used = True
        return self.source


def listed(elements: Iterable[Any]) -> Iterator[Segment]:
    for element in elements:
        current().step()
        yield Segment((), TRUE, element)


def segments(value: Any) -> Iterator[Segment]:
    """What iterating over the value gives."""
    match value:
        case Once():
            return value.take()
        case Family():
            keys = value.kind == "dict"
            return (s._replace(element=s.element[0]) if keys else s for s in value.segments())
        case Cases():
            return _of_cases(value)
        case Measure() if is_symbolic_object(value):
            return (s._replace(element=s.element[0]) for s in examples(value, repeated=True))
        case _ if value is SPACE or (type(value) is Region and is_symbolic_object(value)):
            x = variable(Sort.POINT)
            return iter([Segment((x,), TRUE if value is SPACE else members(value)(x), Point(x))])
        case _ if type(value) in (list, tuple, dict, *VIEWS) or is_concrete(value) or is_row(value):
            return listed(iter(value))
    raise Unsupported(f"it iterates over {described(value)}")


def is_row(value: object) -> bool:
    """Whether it is a named tuple that iterates as a tuple does."""
    return isinstance(value, tuple) and type(value).__iter__ is tuple.__iter__


def _of_cases(cases: Cases) -> Iterator[Segment]:
    trace = current()
    for condition, case in (cases.condition, cases.yes), (b.not_(cases.condition), cases.no):
        for part in (trace.reached(condition, lambda case=case: [*segments(case)]) or [[]])[0]:  # type: ignore[misc]
            yield part._replace(guard=b.and_(condition, part.guard))


def examples(measure: Measure, *, repeated: bool = False) -> Iterator[Segment]:
    """The pairs of `items()`. If `repeated`, those of a sample come as often as they occur."""
    parts: Any = measure.weights
    for label, weights in parts.items():
        x = variable(Sort.POINT)
        key = Point(x) if label is None else (Point(x), handed_out(label))
        counts = repeated and isinstance(measure, Sample)
        times = b.mul(weights.size, weights(x)) if counts else ONE
        mass = called(share(measure, weights(x)), "library", "weight", [measure, key])
        yield Segment(
            (x,), weights.support(x), (key, mass), "space" if label is None else "", times
        )


def share(measure: Measure, weight: Term) -> Number:
    """A measure that exists has some mass."""
    return Number(b.mul(weight, b.inverse(unwrapped(measure.total))), MASS)


def inside(segment: Segment, work: Callable[[Any], Any]) -> tuple[Any] | None:
    """The work on a segment's element, or None if no element gets through it."""
    kind: Any = "each" if segment.is_generic else "guard"
    return current().reached(segment.guard, lambda: work(segment.element), segment.variables, kind)


def mapped(source: Iterable[Segment], work: Callable[[Any], Any]) -> Iterator[Segment]:
    for segment in source:
        if (result := inside(segment, work)) is not None:
            yield segment._replace(element=result[0])


def elements(value: Any) -> Iterator[Any]:
    """The elements one by one, for Python's own functions. There must be a fixed number."""
    source = segments(value)

    def each() -> Iterator[Any]:
        for segment in source:
            if segment.is_generic:
                raise Unsupported(
                    "it needs the elements of an unknown collection one by one",
                    "use all, any, sum, min, max or a comprehension. A list needs `length=`, "
                    "or a loop that starts with fr.invariant",
                )
            if current().decide(segment.guard):
                yield segment.element

    return each()


def until(value: Any, stops: Callable[[Any], Any]) -> list[Segment]:
    """The stretches on which a search would stop. It looks no further than Python would."""
    trace, source, found = current(), segments(value), []
    going = surely = TRUE
    while trace.settled(going) is not FALSE:
        with trace.under(surely, (), "guard" if surely is going else "each"):
            if (segment := next(source, None)) is None:
                break
            stop = inside(segment, stops)
        if stop is not None:
            found.append(segment._replace(guard=b.and_(segment.guard, truth_of(stop[0]))))
            going = b.and_(going, b.not_(found[-1].inhabited))
        surely = going if segment.order else surely
    return found


def some(value: Any, test: Callable[[Any], Term]) -> Term:
    return b.or_(*(found.inhabited for found in until(value, lambda each: Truth(test(each)))))


def truth_of(value: Any) -> Term:
    """`bool(value)`."""
    match value:
        case Truth():
            return value.term
        case Number():
            return compare_numbers(operator.ne, value, 0)
        case Inequality():
            return b.le(value.lhs.term, value.rhs.term)
        case Cases():
            return truth_of(by_cases(lambda case: Truth(truth_of(case)), value))
        case Family():
            return b.or_(*(part.inhabited for part in value.parts))
        case Region() if is_symbolic_object(value):
            return members(value).inhabited()
        case Point():
            raise Unsupported("it takes a point for a condition, and the point 0 is false")
    if is_symbolic_object(value):
        return TRUE
    if type(value) in (list, tuple, dict) or is_concrete(value):
        return b.truth(bool(value))
    raise Unsupported(f"it takes {described(value)} for a condition")


def total(source: Iterable[Segment], start: Any = 0) -> Any:
    """`sum`, for numbers."""
    for segment in source:
        if (
            not segment.is_generic
            and segment.guard is TRUE
            and is_concrete((start, segment.element))
        ):
            start = start + segment.element
        elif (summand := inside(segment, lambda e: by_cases(_summand, e))) is not None:
            start = start + _sum_of(segment, as_number(summand[0]))
    return start


def _summand(value: Any) -> Number:
    if value is None or value is ABSTAIN:
        raise TypeError(f"{value!r} is not a number")
    return as_number(value)


def _sum_of(segment: Segment, summand: Number) -> Number:
    if segment.times is None or any(v.sort is Sort.SET for v in segment.variables):
        raise Unsupported("it counts or sums over a collection whose size it cannot follow")
    forms = summand.forms
    if segment.is_generic:
        if any(form.type is float and form.value != 0 for form in forms):
            raise Unsupported("it sums floats, which Python rounds", "use Fraction")
        forms = frozenset(form if form.value == 0 else Form(form.type) for form in forms)
        if Form(float, 0.0) in forms and not forms <= {Form(float, 0.0), Form(int, 0), *MASS}:
            raise Unsupported("it sums floats, which Python rounds", "use Fraction")
    if normal(segment.inhabited) is not TRUE:
        forms |= {Form(int, 0)}
    body = b.ite(segment.guard, b.mul(segment.times, summand.term), ZERO)
    return Number(b.sum_over(segment.variables, body), forms)


def length(value: Any) -> Any:
    if type(value) in (list, tuple, dict, *VIEWS) or is_concrete(value):
        return len(value)
    if type(value) is Once:
        raise TypeError("an iterator has no len()")
    count = as_number(total(part._replace(element=1) for part in segments(value)))
    forms = count.forms if count.values else WHOLE
    return called(Number(count.term, forms, truth_of(value)), "library", "len", [value])


def chosen(segment: Segment, key: Term = ZERO) -> Any:
    """The first element with the largest key."""
    if not segment.order or len(segment.variables) > 1:
        raise Unsupported(
            "its answer depends on an order that the solver does not follow",
            "go through one region or one list, or use any(...) or all(...)",
        )
    choices = {
        v: b.bind("choice", v.sort, v, segment.guard, key, order=segment.order)
        for v in segment.variables
    }
    return substituted(segment.element, choices)


def contains(container: Any, item: Any) -> Term:
    if type(item) is Point and (container is SPACE or type(container) is Region):
        return TRUE if container is SPACE else members(container)(item.term)
    if type(container) is Family and container.kind == "class" and type(item) is not Classifier:
        raise Unsupported(f"it asks whether {described(item)} is in a class")
    if is_symbolic_object(container) and not (
        type(item) is Point or isinstance(container, Measure)
    ):
        raise Unsupported(f"it asks whether {described(item)} is a point")
    if type(container) is str:
        raise Unsupported("it looks for an unknown in a string")
    hashes = type(container) in (set, frozenset, dict) or is_set(container)
    if hashes and not _is_hashable(item):
        raise Unsupported(f"it looks for {described(item)} in a set")
    found = until(container, lambda element: Truth(equal(element, item)))
    return b.or_(*(_at_the_point(part, item) for part in found))


def _is_hashable(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_hashable, value))
    if type(value) is Cases:
        return _is_hashable(value.yes) and _is_hashable(value.no)
    return type(value) not in (list, set, dict, Family)


def _at_the_point(found: Segment, item: Any) -> Term:
    """∃x (x = t ∧ φ(x)) reads better as φ(t)."""
    if type(item) is type(found.element) is Point and found.variables == (found.element.term,):
        return b.substitute(found.guard, {found.element.term: item.term})
    return found.inhabited


def is_set(value: object) -> bool:
    kind = value.kind if type(value) is Family else None
    return kind == "set" or type(value) in (set, frozenset, Region)


def subset(part: Any, whole: Any) -> Term:
    return b.not_(some(part, lambda element: b.not_(contains(whole, element))))


def equal(x: Any, y: Any) -> Term:
    """`x == y`."""
    if Cases in (type(x), type(y)):
        return truth_of(by_cases(lambda x, y: Truth(equal(x, y)), x, y))
    if is_concrete((x, y)):
        return b.truth(bool(x == y))
    if any(each is None or each is ABSTAIN for each in (x, y)):
        other = y if x is None or x is ABSTAIN else x
        if type(other) in (Number, Truth, Point, Family, tuple, list) or is_symbolic_object(other):
            return FALSE
    if {type(x), type(y)} <= {bool, Truth}:
        return b.iff(truth_of(x), truth_of(y))
    if all(is_number(each) or type(each) in (float, str) for each in (x, y)):
        return compare_numbers(operator.eq, x, y)
    if type(x) is type(y) is Point:
        return b.eq(x.term, y.term)
    if type(x) is type(y) and type(x) in (tuple, list):
        return b.and_(*map(equal, x, y)) if len(x) == len(y) else FALSE
    is_a_set = (
        is_set(each) or each is SPACE or (is_concrete(each) and each in ([], ())) for each in (x, y)
    )
    if Region in (type(x), type(y)) and all(is_a_set):
        return truth_of(called(as_region(x) == as_region(y), "library", "==", [x, y]))
    if is_set(x) and is_set(y):
        return b.and_(subset(x, y), subset(y, x))
    if type(x) is type(y) and is_symbolic_object(x) and is_symbolic_object(y):
        return truth_of(called(Truth(_equal_objects(x, y)), "library", "==", [x, y]))
    raise Unsupported(f"it compares {described(x)} with {described(y)}")


def _spells_a_region(value: Any) -> bool:
    listing = type(value) is Family and value.kind in ("list", "tuple")
    return is_set(value) or value is SPACE or listing or type(value) in (list, tuple)


def _equal_objects(x: Any, y: Any) -> Term:
    if type(x) is Perturbation:
        return truth_of(x == y)
    if type(x) is Classifier:
        parts = (
            [h.by_label.get(label, SPACE.nothing()) for h in (x, y)]
            for label in {**x.by_label, **y.by_label}
        )
        return b.and_(*(truth_of(R == S) for R, S in parts))
    if x is SPACE:
        return TRUE

    def agree(label: Any, z: Term) -> Term:
        p, q = (m.weights[label](z) if label in m.weights else ZERO for m in (x, y))
        return b.eq(b.mul(p, y.total.term), b.mul(q, x.total.term))

    z = variable(Sort.POINT)
    same = b.forall([z], b.and_(*(agree(label, z) for label in {**x.weights, **y.weights})))
    return b.and_(same, equal(length(x), length(y))) if type(x) is Sample else same


def as_region(points: Any) -> Region:
    """The region that the library reads a collection of points as."""
    if type(points) is Region:
        members(points)
        return points
    if points is SPACE:
        return SPACE.everything()
    if type(points) is Cases:
        merged: Region = by_cases(as_region, points)
        return merged
    if not (_spells_a_region(points) or type(points) is Once):
        raise Unsupported(f"it takes {described(points)} for a set of points")
    parts = list(segments(points))
    if any(type(part.element) is not Point for part in parts):
        raise Unsupported(
            FIXED_SPACE if is_concrete(points) else "it takes other things for points"
        )
    return region(b.function(lambda x: contains(Family("list", parts), Point(x))))


def joined(sets: Any, is_union: bool) -> Region:
    """The union, or the intersection, of a collection of sets of points."""
    parts = Family("list", list(mapped(segments(sets), as_region)))

    def holds(x: Term) -> Term:
        decisive = some(parts, lambda R: b.iff(members(R)(x), b.truth(is_union)))
        return b.iff(decisive, b.truth(is_union))

    return region(b.function(holds))


def as_set(source: Iterable[Segment]) -> Any:
    """`set(...)`. Points, labels and tuples of those come once each, and so can be counted."""
    family = Family("list", parts := list(source))
    if all(
        not part.is_generic and part.guard is TRUE and is_concrete(part.element) for part in parts
    ):
        return current().own({part.element for part in parts})
    if not all(_is_hashable(part.element) for part in parts):
        raise Unsupported("it puts a list or a set into a set")
    try:
        patterns = dict.fromkeys(each for part in parts for each in _patterns(part.element))
    except Unsupported:
        return Family("set", [part._replace(order="", times=None) for part in parts])
    distinct = []
    for pattern in patterns:
        variables: list[Term] = []
        element = _filled(pattern, variables)
        alike = Family("list", [s for s in family.segments() if pattern in _patterns(s.element)])
        distinct.append(Segment(tuple(variables), contains(alike, element), element, ""))
    return Family("set", distinct)


def _patterns(value: Any) -> Sequence[Any]:
    """The values that it can have, with the class `Point` in place of each point."""
    if type(value) is tuple:
        return list(product(*map(_patterns, value)))
    if type(value) is Cases:
        return [*_patterns(value.yes), *_patterns(value.no)]
    if type(value) is Number and value.values:
        return value.values
    if type(value) in (Point, Truth):
        return [Point] if type(value) is Point else [False, True]
    if isinstance(value, int) or value is ABSTAIN or value is None:
        return [value]
    raise Unsupported("it has too many values")


def _filled(pattern: Any, variables: list[Term]) -> Any:
    if pattern is Point:
        variables.append(variable(Sort.POINT))
        return Point(variables[-1])
    return (
        tuple(_filled(part, variables) for part in pattern) if type(pattern) is tuple else pattern
    )


def as_sequence(kind: type, source: Iterable[Segment]) -> Any:
    """`list(...)` or `tuple(...)`."""
    parts = list(source)
    if all(not part.is_generic and part.guard is TRUE for part in parts):
        return current().own(kind(part.element for part in parts))
    family = Family(kind.__name__, parts)
    return Family(family.kind, list(family.segments()))  # now, to refuse what cannot be kept


def as_dict(source: Iterable[Segment]) -> Any:
    """`dict(...)`. Where there is a key for each point, no key may come twice."""
    parts = list(mapped(source, lambda pair: tuple(unpacked(pair, 2))))
    if not any(part.is_generic for part in parts):
        return current().own(
            {decided(key): value for key, value in elements(Family("list", parts))}
        )
    shapes = [_patterns(part.element[0]) for part in parts]
    for part, shape in zip(parts, shapes, strict=True):
        points = [each.term for each in flattened(part.element[0]) if type(each) is Point]
        if len(shape) > 1 or shapes.count(shape) > 1 or set(points) != set(part.variables):
            raise Unsupported("a key of its dict may come twice", "use the points as the keys")
    return Family("dict", list(Family("dict", [p._replace(times=ONE) for p in parts]).segments()))


def flattened(value: Any) -> list[Any]:
    return [each for part in value for each in flattened(part)] if type(value) is tuple else [value]


def unpacked(value: Any, count: int) -> Sequence[Any]:
    def parts(case: Any) -> tuple[Any, ...]:
        if len(items := tuple(elements(case))) != count:
            raise ValueError(f"{len(items)} values cannot be unpacked into {count}")
        return items

    result: tuple[Any, ...] = by_cases(parts, value)
    return result
