"""What a variable can hold while a claim is read, and how the values of two branches become one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import EllipsisType, NoneType
from typing import Any, NamedTuple

from finite_robust.bounds.reals import ExactReal
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.solver.front.numbers import (
    Number,
    Symbolic,
    SymbolicPoint,
    Truth,
    as_number,
    described,
    is_label,
    is_number,
    note_labels,
    truth_value,
)
from finite_robust.checking.solver.front.objects import (
    SPACE,
    SymbolicBits,
    SymbolicWeights,
    classifier,
    members,
    perturbation,
    region,
)
from finite_robust.checking.solver.front.trace import (
    Script,
    Unreachable,
    Unsupported,
    current,
    raising,
)
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import FALSE, ONE, TRUE, Term, TooLarge, variable
from finite_robust.core.classifier import Classifier
from finite_robust.core.immutable import Immutable
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.exact import Mass


@dataclass(eq=False, repr=False)
class Cases(Symbolic):
    """One of two values that are too unlike to merge, such as a label and ⊥."""

    what = "a value that depends on a condition"
    condition: Term
    yes: Any
    no: Any

    @property
    def alternatives(self) -> tuple[Any, Any]:
        return self.yes, self.no


@dataclass(eq=False, repr=False)
class Inequality(Symbolic):
    what = "an at_most"
    lhs: Number
    rhs: Number


class Segment(NamedTuple):
    """A stretch of a collection: the element for each value of the variables under the guard."""

    variables: tuple[Term, ...]
    guard: Term
    element: Any
    order: str = "space"
    """Empty, if these elements may come in any order, and mixed with those of the next segment."""
    times: Term | None = ONE
    """How often each element comes. None, if that is not known."""

    @property
    def is_generic(self) -> bool:
        return bool(self.variables) or not self.order

    @property
    def inhabited(self) -> Term:
        return b.exists(self.variables, self.guard)

    def at(self, values: Mapping[Term, Term]) -> Segment:
        if not values and not self.is_generic:
            return self
        guard = b.substitute(self.guard, values)
        times = None if self.times is None else b.substitute(self.times, values)
        variables = tuple(values.get(v, v) for v in self.variables)
        return Segment(variables, guard, substituted(self.element, values), self.order, times)


@dataclass(eq=False, repr=False)
class Indexed(Symbolic):
    """A list, tuple, set, dict or class whose elements depend on the unknowns."""

    what = "a collection"
    kind: str
    parts: Sequence[Segment]
    shown: Term | None = None

    def segments(self) -> Iterator[Segment]:
        """With new variables each time, so that a loop over it can lie inside another."""
        for part in self.parts:
            yield part.at({v: variable(v.sort) for v in part.variables})


VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_ATOMS = {NoneType, EllipsisType, bool, int, float, str, bytes, range, slice}
_ATOMS |= {Fraction, Mass, Decimal, ExactReal, AtMost}


def is_symbolic_object(value: object) -> bool:
    """Whether it is one of the library's objects, on the unknown space."""
    return isinstance(value, Immutable) and getattr(value, "space", value) is SPACE


def is_concrete(value: Any) -> bool:
    """Whether it is plain data all through, on which Python's own operations can be trusted."""
    if type(value) in _ATOMS or isinstance(value, Enum) or is_label(value):
        return True
    if type(value) in (list, tuple, set, frozenset, dict, *VIEWS):
        return all(map(is_concrete, value.items() if type(value) is dict else value))
    return is_ours(value) and isinstance(value, Immutable) and not is_symbolic_object(value)


def is_ours(value: object) -> bool:
    return type(value).__module__.startswith("finite_robust.")


def substituted(value: Any, values: Mapping[Term, Term]) -> Any:
    """A value that was computed for one element, at another."""
    if type(value) in (list, dict, set, tuple, Cases, Indexed):
        current().disown(value)
    if is_concrete(value) or value is SPACE:
        return value

    def term(t: Term) -> Term:
        return b.substitute(t, values)

    def inner(part: Any) -> Any:
        return substituted(part, values)

    match value:
        case Truth():
            return truth_value(term(value.term))
        case SymbolicPoint():
            return SymbolicPoint(term(value.term))
        case Number():
            positive = None if value.positive is None else term(value.positive)
            return Number(term(value.term), value.forms, positive)
        case Region():
            return region(term(members(value).term))
        case Perturbation():
            return perturbation(term(unwrapped(value.relation)))
        case Classifier():
            return classifier({y: term(members(R).term) for y, R in value.by_label.items()})
        case Measure():
            weights = {y: inner(part) for y, part in value.weights.items()}
            return type(value).from_parts(SPACE, weights, inner(value.total))
        case SymbolicWeights():
            size = None if value.size is None else term(value.size)
            return SymbolicWeights(term(value.term), SymbolicBits(term(value.support.term)), size)
        case Cases():
            return merged(term(value.condition), inner(value.yes), inner(value.no))
        case Inequality():
            return Inequality(inner(value.lhs), inner(value.rhs))
        case Indexed():
            shown = None if value.shown is None else term(value.shown)
            return replace(value, parts=[part.at(values) for part in value.segments()], shown=shown)
        case _ if type(value) in (list, tuple):
            return type(value)(map(inner, value))
        case _ if type(value) is dict:
            return {key: inner(part) for key, part in value.items()}
    raise Unsupported(f"it keeps {described(value)} for each element")


def unwrapped(part: Any) -> Term:
    term: Term = part.term
    return term


def merged(condition: Term, yes: Any, no: Any) -> Any:
    """`yes if condition else no`."""
    if condition.op == "constant" or yes is no:
        return no if condition is FALSE else yes
    kinds = {type(yes), type(no)}
    if kinds <= {bool, Truth}:
        x, y = (b.truth(each) if type(each) is bool else each.term for each in (yes, no))
        return truth_value(b.ite(condition, x, y))
    if is_number(yes) and is_number(no) and not kinds & {bool, Truth}:
        m, n = as_number(yes), as_number(no)
        return Number(b.ite(condition, m.term, n.term), m.forms | n.forms)
    if kinds == {SymbolicPoint}:
        return SymbolicPoint(b.ite(condition, yes.term, no.term))
    if kinds == {tuple} and len(yes) == len(no):
        return tuple(merged(condition, *pair) for pair in zip(yes, no, strict=True))
    if kinds == {Inequality}:
        return Inequality(*merged(condition, (yes.lhs, yes.rhs), (no.lhs, no.rhs)))
    if is_symbolic_object(yes) and is_symbolic_object(no):
        if kinds == {Region}:
            return region(b.ite(condition, members(yes).term, members(no).term))
        if kinds == {Perturbation}:
            return perturbation(b.ite(condition, yes.relation.term, no.relation.term))
        if kinds == {Classifier} and yes.by_label.keys() == no.by_label.keys():
            parts = {y: merged(condition, R, no.by_label[y]) for y, R in yes.by_label.items()}
            return classifier({y: members(R).term for y, R in parts.items()})
    return Cases(condition, yes, no)


def branch(condition: Term, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
    """Both sides, each where it applies."""
    trace = current()
    condition = trace.settled(condition)
    if condition.op == "constant":
        return yes() if condition is TRUE else no()
    first, second = trace.reached(condition, yes), trace.reached(b.not_(condition), no)
    if first is not None and second is not None:
        return merged(condition, first[0], second[0])
    if (only := first or second) is None:
        raise Unreachable
    return only[0]


def by_cases(work: Callable[..., Any], *values: Any) -> Any:
    """The work on values that are not `Cases`, by doing it on each case."""
    for i, value in enumerate(values):
        if type(value) is Cases:

            def on(case: Any, i: int = i) -> Callable[[], Any]:
                return lambda: by_cases(work, *values[:i], case, *values[i + 1 :])

            return branch(value.condition, on(value.yes), on(value.no))
    return work(*values)


_MOST_WAYS = 512


def explored(work: Callable[[], Any]) -> Any:
    """Work that has no effects and asks for plain answers: each way through it, merged."""
    trace = current()
    ways: list[tuple[Term, Any]] = []
    failures: list[BaseException] = []
    outer, start = trace.local, trace.frame
    script: Script | None = Script()
    while script is not None:
        if len(ways) + len(failures) > _MOST_WAYS:
            raise Unsupported("it has too many branches to follow")
        trace.local = script
        try:
            value = work()
            ways.append((b.and_(*(frame.guard for frame in trace.frame.beyond(start))), value))
        except Unreachable:
            pass
        except (Exception, Unsupported) as error:
            if trace.frame is start or isinstance(error, RecursionError | TooLarge):
                raise
            # A refusal's message shows the objects, which unknowns do not allow.
            failures.append(error)
            note = raising(error) if isinstance(error, Exception) else "the library may refuse it"
            trace.require(FALSE, note)
        finally:
            trace.local = outer
            trace.leave(start)
        script = script.following()
    if not ways:
        raise next((error for error in failures if isinstance(error, Unsupported)), Unreachable())
    value = ways.pop()[1]
    for condition, earlier in reversed(ways):
        value = merged(condition, earlier, value)
    return value


def decided(value: Any) -> Any:
    """A condition as a bool, a label as an int, and one of several cases, by asking which it is."""
    trace = current()
    if type(value) is Cases:
        return decided(value.yes if trace.decide(value.condition) else value.no)
    if type(value) is Truth:
        return bool(value)
    if type(value) is Number and (values := value.values):
        note_labels(values)
        return next(
            (each for each in values[:-1] if trace.decide(b.eq(value.term, as_number(each).term))),
            values[-1],
        )
    return tuple(map(decided, value)) if type(value) is tuple else value
