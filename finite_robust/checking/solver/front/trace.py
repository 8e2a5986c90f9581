"""One run of a claim on unknowns: where it is, what it has assumed, and what is left to prove.

Code runs inside frames. A frame says "for every such element" or "where this holds", so both sides
of an `if` run, and a loop's body runs once. Only what cannot be merged splits the run in two.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, NoReturn, TypeVar

from finite_robust.checking.solver.logic.building import and_, conjuncts, forall, implies, not_
from finite_robust.checking.solver.logic.normal_form import normal
from finite_robust.checking.solver.logic.obligations import (
    Assumption,
    Induction,
    Obligation,
    Unknown,
)
from finite_robust.checking.solver.logic.terms import FALSE, TRUE, Term, TooLarge
from finite_robust.core.labels import CLAIM_LABELS

T = TypeVar("T")
Kind = Literal["guard", "loop", "round", "each"]
"""A condition; an element of a loop; a step of an induction; an element that may never come."""

_MOST_STEPS = 200_000
_MOST_DECISIONS = 40


class Unsupported(BaseException):
    """The claim does something outside the whitelist. No `except Exception` may swallow this."""

    def __init__(self, what: str, advice: str = "") -> None:
        self.what, self.advice = what, advice


class Unreachable(BaseException):
    """This branch ends here, since a premise or an obligation says that nothing gets so far."""


class Frame:
    def __init__(
        self, parent: Frame | None, variables: Sequence[Term], guard: Term, kind: Kind
    ) -> None:
        self.parent, self.variables, self.guard, self.kind = parent, variables, guard, kind
        self.assumed: list[Assumption] = []
        self.segment: Any = None
        """For a loop, the stretch of the collection that it is at."""
        self.chain: tuple[Frame, ...] = (*parent.chain, self) if parent else (self,)
        self.known: Term = and_(parent.known, normal(guard)) if parent else TRUE
        self.open: frozenset[Term] = frozenset([*variables, *(parent.open if parent else ())])

    def beyond(self, other: Frame) -> list[Frame]:
        """The frames around this one that are not around the other."""
        return [frame for frame in self.chain if frame not in other.chain]

    def repeats_in(self, other: Frame) -> bool:
        """Whether Python may come here any number of times for each time that it comes there."""
        return any(frame.kind != "guard" for frame in self.beyond(other))


class Script:
    """The answers to a run's questions. It starts with given ones, and then says yes."""

    def __init__(self, answers: Sequence[bool] = ()) -> None:
        self.answers, self.asked = list(answers), 0

    def answer(self) -> bool:
        if self.asked == _MOST_DECISIONS:
            raise Unsupported("it has too many branches to follow")
        if self.asked == len(self.answers):
            self.answers.append(True)
        self.asked += 1
        return self.answers[self.asked - 1]

    def following(self) -> Script | None:
        """The script of the next run, until every way has been taken."""
        last = max((i for i, answer in enumerate(self.answers) if answer), default=None)
        return None if last is None else Script([*self.answers[:last], False])


class ClaimTrace:
    def __init__(self, script: Script, labels: Sequence[int], dropped: str | None) -> None:
        self.script, self.labels, self.dropped = script, labels, dropped
        self.frame = self.root = Frame(None, (), TRUE, "guard")
        self.local: Script | None = None
        """While it is set, a question splits only the call that asks it."""
        self.is_late: Callable[[], bool] = lambda: False
        self.by_induction = True
        """Whether invariants are used. With them, a model is a state and need be no instance."""
        self.obligations: list[Obligation] = []
        self.unknowns: dict[str, Unknown] = {}
        self.inductions: list[Induction] = []
        self.premise_names: dict[str, None] = {}
        self.effects: list[tuple[Any, int]] = []
        """What an early exit from a loop would cut short: a place in a total, or a premise."""
        self.read: list[tuple[object, str, Frame]] = []
        """Each reading of a variable, with its scope and its frame."""
        self._habits: set[str] = set()
        self.changed: list[int] = []
        self.place = ""
        self._decided = TRUE
        self._steps = 0
        self._owned: dict[int, tuple[object, Frame]] = {}

    def step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS or self.is_late():
            raise Unsupported("it takes too many steps")

    def enter(self, guard: Term, variables: Sequence[Term] = (), kind: Kind = "guard") -> None:
        self.frame = Frame(self.frame, variables, guard, kind)

    def leave(self, to: Frame) -> None:
        """What was assumed inside holds outside for every element that gets there."""
        while self.frame is not to:
            inner = self.frame
            assert inner.parent is not None
            self.frame = inner.parent
            for premise in inner.assumed:
                formula = forall(inner.variables, implies(inner.guard, premise.formula))
                self.frame.assumed.append(premise._replace(formula=formula))

    @contextmanager
    def under(
        self, guard: Term, variables: Sequence[Term] = (), kind: Kind = "guard"
    ) -> Iterator[None]:
        outer, labels = self.frame, CLAIM_LABELS.get()
        if guard is not TRUE or kind != "guard":
            self.enter(guard, variables, kind)
        try:
            yield
        except Unsupported:  # Python may get to the cause before it gets to the other elements
            self.frame = outer
            raise
        finally:
            if self.frame is not outer and labels and CLAIM_LABELS.get() is None:
                CLAIM_LABELS.set(labels)  # the library has lifted its check on all branches
                self.note("other labels")
            self.leave(outer)

    def reached(
        self,
        guard: Term,
        work: Callable[[], T],
        variables: Sequence[Term] = (),
        kind: Kind = "guard",
    ) -> tuple[T] | None:
        """The work's result where the guard holds, or None if it has none there."""
        if self.settled(guard) is FALSE:
            return None
        with self.under(guard, variables, kind):
            try:
                return (work(),)
            except Unreachable:
                return None
            except (RecursionError, TooLarge):
                raise Unsupported("its formulas grow too large") from None
            except Exception as error:
                self.require(FALSE, raising(error))
                return None

    def settled(self, condition: Term) -> Term:
        """The condition, less what the frames and the decisions already say."""
        known, meaning = and_(self._decided, self.frame.known), normal(condition)
        if and_(known, meaning) is FALSE:
            return FALSE
        if and_(known, not_(meaning)) is FALSE:
            return TRUE
        return and_(*(c for c in conjuncts(condition) if normal(c) not in conjuncts(known)))

    def decide(self, condition: Term) -> bool:
        """A plain True or False, for code that needs one. Another run gets the other answer."""
        condition = self.settled(condition)
        if condition.op == "constant":
            return condition is TRUE
        if self.local is not None:
            answer = self.local.answer()
            self.enter(condition if answer else not_(condition))
            return answer
        if condition.free:
            raise Unsupported(
                "it takes a different course for each element",
                "say it with all, any, sum, min, max or a comprehension",
            )
        if any(frame.kind == "round" for frame in self.frame.chain):
            raise Unsupported("a round of its induction takes one of several courses")
        answer = self.script.answer()
        case = condition if answer else not_(condition)
        self._decided = and_(self._decided, normal(case))
        self.root.assumed.append(Assumption(case, "case"))
        return answer

    def assume(self, condition: Term, name: str) -> None:
        if any(frame.kind == "each" for frame in self.frame.chain):
            raise Unsupported("it has a premise inside a comprehension", "use assume(all(...))")
        self.premise_names[name] = None
        if name != self.dropped:
            self.effects.append((None, 0))
            self.frame.assumed.append(Assumption(condition, "assumed", name))
            if self.settled(condition) is FALSE:
                raise Unreachable

    def require(self, condition: Term, note: str) -> None:
        """Python would raise unless the condition holds. Only earlier premises may show that."""
        if (condition := self.settled(condition)) is not TRUE:
            self.oblige(condition, "defined", f"{note} ({self.place})")
            if not self.frame.open:
                self.frame.assumed.append(Assumption(condition, "shown", note))

    def fail(self, note: str) -> NoReturn:
        self.require(FALSE, note)
        raise Unreachable

    def oblige(self, goal: Term, kind: Any, note: str = "") -> None:
        premises: list[Assumption] = []
        for frame in reversed(self.frame.chain):
            case = [Assumption(frame.guard, "case")] if frame.guard is not TRUE else []
            if frame.open:
                given = and_(*(premise.formula for premise in [*case, *frame.assumed]))
                goal = forall(frame.variables, implies(given, goal))
            else:
                premises[:0] = [*case, *frame.assumed]
        self.obligations.append(Obligation(tuple(premises), goal, kind, note))

    def own(self, container: T) -> T:
        """Note a list, set or dict that the claim itself has just made, and so may change."""
        if not isinstance(container, int | float | str | tuple | frozenset):
            self._owned[id(container)] = container, self.frame
        return container

    def disown(self, value: Any) -> None:
        """It now stands for many, or has been copied, so a change could not be followed."""
        self._owned.pop(id(value), None)
        if hasattr(type(value), "alternatives"):
            self.disown(value.alternatives)
        if type(value) in (list, tuple, dict, set):
            for part in value.values() if type(value) is dict else value:
                self.disown(part)

    def note(self, habit: Literal["text", "other labels"]) -> None:
        """A label equals "+" only until the claim builds an object with labels of its own."""
        self._habits.add(habit)
        if "text" in self._habits and (len(self._habits) > 1 or CLAIM_LABELS.get() is None):
            raise Unsupported("it has labels of its own, and compares with text", "write 1 for '+'")

    def containers(self) -> set[int]:
        return set(self._owned)

    def change(self, container: object, *, may_be_skipped: bool = False) -> None:
        """Make sure that a change happens once on this run or, if it may be, not at all."""
        kind = getattr(container, "kind", type(container).__name__)
        if id(container) not in self._owned:
            raise Unsupported(f"it changes a {kind} that it did not make, or has copied")
        if self.frame.repeats_in(home := self._owned[id(container)][1]):
            raise Unsupported(f"it changes a {kind} for each element", "use a comprehension")
        if may_be_skipped:
            return
        here, self.frame = self.frame, self.root  # the frames would take their own guards as known
        try:
            happens = self.decide(and_(*(frame.guard for frame in here.beyond(home))))
        finally:
            self.frame = here
        if not happens:
            raise Unreachable
        self.changed.append(id(container))


def raising(error: Exception) -> str:
    try:
        return f"it may raise {type(error).__name__}: {error}"
    except Unsupported:  # the message shows an unknown
        return f"it may raise {type(error).__name__}"


TRACE: ContextVar[ClaimTrace] = ContextVar("trace")
current = TRACE.get
