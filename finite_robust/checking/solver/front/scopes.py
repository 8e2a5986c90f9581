"""Variables. An assignment holds where its frame does, so a later reading merges the branches."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from finite_robust.checking.solver.front.collecting import as_dict, as_sequence, as_set
from finite_robust.checking.solver.front.containers import is_hashable
from finite_robust.checking.solver.front.families import segments
from finite_robust.checking.solver.front.numbers import Symbolic
from finite_robust.checking.solver.front.trace import Frame, Unsupported, current
from finite_robust.checking.solver.front.values import Segment, branch
from finite_robust.checking.solver.logic import building as b
from finite_robust.checking.solver.logic.terms import FALSE, TRUE, Term


class Assignment(NamedTuple):
    frame: Frame
    value: Any


@dataclass(eq=False, repr=False)
class Untracked(Symbolic):
    """What a variable holds where the solver does not know its value."""

    why: str
    advice: str = ""


@dataclass(eq=False, repr=False)
class Carried(Untracked):
    """A variable that a loop assigns, at a generic element. It can still take a total."""

    hows: list[str] = field(default_factory=list)
    parts: list[Segment] = field(default_factory=list)
    frame: Frame = field(default_factory=lambda: current().frame)


class Builder(Symbolic):
    """A list, set or dict that has just been made, and has only grown. Reading it ends that."""

    def __init__(self, kind: type, start: Any) -> None:
        self._start = start
        self.kind, self.frame = kind, current().frame
        self.parts: list[Segment] = []
        self.made: list[Any] = []
        self.is_region = False
        """`|=` with a region has turned it into one, which has no `add`."""

    def __bool__(self) -> bool:  # type: ignore[override]
        """It never leaves its variable, so only our own code asks."""
        return True

    def extend(self, items: Any) -> None:
        if any(frame.kind == "round" for frame in current().frame.beyond(self.frame)):
            raise Unsupported(f"a loop with an invariant adds to a {self.kind.__name__}")
        for segment in list(segments(items)):
            if self.made:
                raise Unsupported(f"it reads a {self.kind.__name__} while it adds to it")
            key = segment.element[0] if self.kind is dict else segment.element
            if self.kind is not list and not is_hashable(key):
                raise Unsupported(f"it puts a list or a set into a {self.kind.__name__}")
            current().effects.append((self, len(self.parts)))
            self.parts.append(since(self.frame, segment))

    def value(self) -> Any:
        trace = current()
        if not self.made and not self.parts:
            self.made = [self._start]
        if not self.made:
            self.parts = [*segments(self._start), *self.parts]
            if trace.frame.repeats_in(self.frame):
                raise Unsupported(f"it reads a {self.kind.__name__} while a loop fills it")
            if sum(part.is_generic for part in self.parts) > 1:
                self.parts = [part._replace(order="") for part in self.parts]
            here, trace.frame = trace.frame, self.frame  # it belongs to where it was made
            try:
                make = as_set if self.kind is set else as_dict if self.kind is dict else None
                self.made = [make(self.parts) if make else as_sequence(list, self.parts)]
            finally:
                trace.frame = here
            if self.is_region:
                trace.disown(self.made)
        return self.made[0]


def since(start: Frame, segment: Segment) -> Segment:
    """The segment, once for each way of getting from that frame to the present one."""
    for frame in reversed(current().frame.beyond(start)):
        outer = frame.segment or Segment((), frame.guard, None)
        segment = nested(outer._replace(guard=frame.guard), segment)
    return segment


def nested(outer: Segment, inner: Segment) -> Segment:
    """The inner elements, for each of the outer ones."""
    order = "" if not outer.order or (outer.variables and inner.is_generic) else inner.order
    order = outer.order if outer.variables and order else order
    times = None if outer.times is None or inner.times is None else b.mul(outer.times, inner.times)
    variables = (*outer.variables, *inner.variables)
    return Segment(variables, b.and_(outer.guard, inner.guard), inner.element, order, times)


class Scope:
    def __init__(self, outer: Callable[[str], Any], names: Collection[str]) -> None:
        self._outer, self.names, self.frame = outer, names, current().frame
        self.assignments: dict[str, list[Assignment]] = {}

    def assign(self, name: str, value: Any) -> None:
        self.assignments.setdefault(name, []).append(Assignment(current().frame, value))

    def _holds(self, assignment: Assignment) -> Term:
        """Where the assignment has happened."""
        frames = [f for f in assignment.frame.beyond(current().frame) if f not in self.frame.chain]
        return current().settled(b.and_(*(frame.guard for frame in frames))) if frames else TRUE

    def latest(self, name: str) -> Any:
        """What the variable holds, if that does not depend on a condition. Otherwise None."""
        for assignment in reversed(self.assignments.get(name, [])):
            if not assignment.frame.open <= current().frame.open:
                return None
            if (holds := self._holds(assignment)) is not FALSE:
                return assignment.value if holds is TRUE else None
        return None

    def read(self, name: str) -> Any:
        if name not in self.names:
            return self._outer(name)
        current().read.append((self, name, current().frame))
        return self._read(name, len(self.assignments.get(name, [])))

    def _read(self, name: str, count: int) -> Any:
        """Its value after its first `count` assignments."""
        trace = current()
        for place in reversed(range(count)):
            assignment = self.assignments[name][place]
            if not assignment.frame.open <= trace.frame.open:
                raise Unsupported(f"it reads {name} after the loop that set it")
            if (holds := self._holds(assignment)) is not FALSE:
                return branch(
                    holds,
                    lambda value=assignment.value: _readable(value),  # type: ignore[misc]
                    lambda place=place: self._read(name, place),  # type: ignore[misc]
                )
        return trace.fail(f"{name} may have no value")


def _readable(value: Any) -> Any:
    if isinstance(value, Untracked):
        raise Unsupported(value.why, value.advice)
    return value.value() if type(value) is Builder else value
