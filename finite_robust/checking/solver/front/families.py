"""Going through a collection: one generic element stands for all, and a quantifier binds it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import (
    MASS,
    WHOLE,
    Form,
    Number,
    Symbolic,
    SymbolicPoint,
    Truth,
    as_number,
    described,
)
from finite_robust.checking.solver.front.objects import SPACE, members
from finite_robust.checking.solver.front.records import is_record
from finite_robust.checking.solver.front.trace import Kind, Unsupported, current
from finite_robust.checking.solver.front.values import (
    VIEWS,
    Cases,
    Indexed,
    Inequality,
    Segment,
    by_cases,
    is_concrete,
    is_symbolic_object,
    substituted,
    unwrapped,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.terms import FALSE, ONE, TRUE, ZERO, Sort, Term, variable
from finite_robust.core.data import Sample
from finite_robust.core.labels import ABSTAIN, handed_out
from finite_robust.core.measure import Measure
from finite_robust.core.region import Region


class Once(Symbolic):
    """An iterator. Python would find it empty the second time, so it may be used only once."""

    what = "an iterator"

    def __init__(self, source: Iterator[Segment], *, is_made: bool = False) -> None:
        self.is_made = is_made
        """Whether its elements are there already, and no code is left to run."""
        self.source, self.frame, self.used = source, current().frame, False

    def take(self) -> Iterator[Segment]:
        if self.used or current().frame.repeats_in(self.frame):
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
        case Indexed():
            keys = value.kind == "dict"
            return (s._replace(element=s.element[0]) if keys else s for s in value.segments())
        case Cases():
            return iter([*_of_cases(value)])
        case Measure() if is_symbolic_object(value):
            return (s._replace(element=s.element[0]) for s in examples(value, repeated=True))
        case _ if value is SPACE or (type(value) is Region and is_symbolic_object(value)):
            x = variable(Sort.POINT)
            guard = members(value)(x) if type(value) is Region else TRUE
            return iter([Segment((x,), guard, SymbolicPoint(x))])
        case _ if _is_listed(value):
            return listed(iter(value))
    raise Unsupported(f"it iterates over {described(value)}")


def _is_listed(value: object) -> bool:
    """Whether Python itself can count and list its elements, or refuse to."""
    return type(value) in (list, tuple, dict, *VIEWS) or is_concrete(value) or is_row(value)


def is_row(value: object) -> bool:
    return isinstance(value, tuple) and is_record(value)


def _of_cases(cases: Cases) -> Iterator[Segment]:
    trace = current()
    trace.disown(cases)  # Python would read a list as it changes
    for condition, case in (cases.condition, cases.yes), (b.not_(cases.condition), cases.no):
        if type(case) is Once:
            raise Unsupported("which iterator it goes through depends on a condition")
        for part in (trace.reached(condition, lambda case=case: [*segments(case)]) or [[]])[0]:  # type: ignore[misc]
            yield part._replace(guard=b.and_(condition, part.guard))


def examples(measure: Measure, *, repeated: bool = False) -> Iterator[Segment]:
    """The pairs of `items()`. If `repeated`, those of a sample come as often as they occur."""
    parts: Any = measure.weights
    for label, weights in parts.items():
        x = variable(Sort.POINT)
        key = SymbolicPoint(x) if label is None else (SymbolicPoint(x), handed_out(label))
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
    kind: Kind = "each" if segment.is_generic else "guard"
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


def unless_stopped(surely: Term, going: Term) -> Segment:
    """Where a search asks for more. After a stop in no known order, Python may not come there."""
    return Segment((), surely, None, "space" if surely is going else "")


def until(value: Any, stops: Callable[[Any], Any]) -> list[Segment]:
    """The stretches on which a search would stop. It looks no further than Python would."""
    trace, source, found = current(), segments(value), []
    going = surely = TRUE
    while trace.settled(surely) is not FALSE:
        at = unless_stopped(surely, going)
        if not (pulled := inside(at, lambda _: next(source, None))) or not (segment := pulled[0]):
            break
        [stop] = inside(at, lambda _, segment=segment: inside(segment, stops)) or [None]  # type: ignore[misc]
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
            return value.is_nonzero
        case Inequality():
            return b.le(value.lhs.term, value.rhs.term)
        case Cases():
            return truth_of(by_cases(lambda case: Truth(truth_of(case)), value))
        case Indexed():
            return b.or_(*(part.inhabited for part in value.parts))
        case Region() if is_symbolic_object(value):
            return members(value).inhabited()
        case SymbolicPoint():
            raise Unsupported("it takes a point for a condition, and the point 0 is false")
    if is_symbolic_object(value):
        return TRUE
    if _is_listed(value):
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
            start = (
                as_number(start) + segment.element
                if type(start) is float
                else start + segment.element
            )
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
    if _is_listed(value):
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
