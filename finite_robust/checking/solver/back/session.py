"""Calls to z3. Its work is counted in its own steps, so load on the machine changes no answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from fractions import Fraction
from math import inf
from time import monotonic, process_time
from typing import Any, Self

import z3

from finite_robust.checking.solver.back.smt import Encoding
from finite_robust.checking.solver.logic.terms import Term

STEPS_PER_SECOND = 4_000_000
"""Roughly, on an idle machine."""
_STEPS_PER_CALL = 16_000
"""What our own work around a call costs, in the same unit."""
_SLACK = 2.5
_POLL = 0.05
_DIGITS = 30
_LONGEST_NUMBER = 600


class NoAnswer(Exception):  # noqa: N818
    """z3's `unknown` is never an answer."""


class Undecided(NoAnswer):
    """z3 gave up on one question, and may answer the next."""


class Exhausted(NoAnswer):
    """The budget or the time is used up."""


class Session:
    """One z3 context. z3 would turn Ctrl-C into `unknown`, so it runs beside the main thread."""

    def __init__(self) -> None:
        self.context = z3.Context()
        # The garbage collector frees z3's objects on any thread, even while it is solving.
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())
        self._counted = 0
        self.kept: list[Any] = []
        """z3's search depends on what has been freed, so the garbage collector may free nothing."""
        self.steps_left = self.deadline = self._last_resort = inf

    def __enter__(self) -> Self:
        self._thread = ThreadPoolExecutor(max_workers=1)
        return self

    def __exit__(self, *error: object) -> None:
        self._thread.shutdown()

    def allow(self, seconds_of_work: float, deadline: float = inf) -> None:
        self.steps_left, self.deadline = seconds_of_work * STEPS_PER_SECOND, deadline
        # z3 counts some of its work on products not at all, and processor time must bound that.
        self._last_resort = process_time() + _SLACK * seconds_of_work

    @property
    def _is_over(self) -> bool:
        late = monotonic() >= self.deadline or process_time() >= self._last_resort
        return late or self.steps_left <= 0

    @property
    def work_left(self) -> float:
        return self.steps_left / STEPS_PER_SECOND

    def check(self, solver: Any, seconds_of_work: float, assumptions: Sequence[Any] = ()) -> bool:
        """Whether there is a model."""
        if self._is_over:
            raise Exhausted
        steps = min(seconds_of_work * STEPS_PER_SECOND, self.steps_left, 2**31)
        solver.set("rlimit", int(steps) + 1)
        end = process_time() + 0.5 + _SLACK * steps / STEPS_PER_SECOND
        call = self._thread.submit(solver.check, *assumptions)
        try:
            while not (wait([call], _POLL).done or self._is_over or process_time() > end):
                continue
        finally:
            is_late = not call.done()  # an interrupt spoils even an answer that came just before it
            while not call.done():
                self.context.interrupt()
                wait([call], _POLL)
        counted = self._steps_so_far(solver)
        self.steps_left -= (counted - self._counted) % 2**32 + _STEPS_PER_CALL
        self._counted = counted
        if call.result() == z3.unknown or is_late:
            raise Exhausted if self._is_over else Undecided
        return bool(call.result() == z3.sat)

    def _steps_so_far(self, solver: Any) -> int:
        statistics = solver.statistics()
        known = "rlimit count" in statistics.keys()  # noqa: SIM118
        return int(statistics.get_key_value("rlimit count")) if known else self._counted


class Solver:
    """Terms that are taken to hold, and questions about them."""

    def __init__(self, session: Session, encoding: Encoding) -> None:
        self.session, self.encoding = session, encoding
        self._constants: dict[str, Any] = {}
        self._solver = self._new(z3.SimpleSolver(ctx=session.context))
        session.kept += self._solver, self._constants
        self._sent = 0
        self._answered: Any = None
        self._model: Any = None
        self._assumed: dict[int, Term] = {}
        self.is_rational = True
        """Whether each value read from the model so far was exact."""

    @staticmethod
    def _new(solver: Any) -> Any:
        solver.set("ctrl_c", False)
        return solver

    def add(self, *formulas: Term) -> None:
        for formula in formulas:
            self.encoding.require(formula)

    def _constant(self, name: str, make: Any) -> Any:
        if name not in self._constants:
            self._constants[name] = make(name, self.session.context)
        return self._constants[name]

    def satisfiable(self, assuming: Iterable[Term] = (), patience: float = 1) -> bool:
        """It tries z3's ways in turn, each for a multiple of `patience`."""
        switches = {each: self._constant(self.encoding.switch(each), z3.Bool) for each in assuming}
        self._assumed = {switch.get_id(): term for term, switch in switches.items()}
        lines = self.encoding.finished()
        self._solver.from_string("\n".join(lines[self._sent :]))
        self._sent, self._model, self.is_rational = len(lines), None, True
        for way, work in self._ways():
            try:
                if isinstance(way, bool):
                    # Matching quantifiers to terms is often the fast way, and sometimes never ends.
                    self._answered = self._solver
                    self._solver.set("ematching", way)
                    return self.session.check(self._solver, work * patience, [*switches.values()])
                complete = self._complete(way, switches.values())
                return self.session.check(complete, work * patience)
            except Undecided:
                continue
        raise Undecided

    def attempt(self, assuming: Iterable[Term], patience: float = 1) -> bool | None:
        """The same, with None where z3 gives up on this question and the search can go on."""
        try:
            return self.satisfiable(assuming, patience)
        except Undecided:
            return None

    def _ways(self) -> list[tuple[bool | int, float]]:
        if self.encoding.has_quantifiers:
            return [(True, 0.015), (False, 0.05), (True, 0.2), (False, 1.5)]
        if self.encoding.is_nonlinear:
            return [(True, 0.01), (0, 0.1), (1, 0.1), (2, 0.2), (True, 0.1), (3, 0.3), (0, 1)]
        return [(True, 10)]

    def _complete(self, order: int, switches: Iterable[Any]) -> Any:
        """A solver that decides products, with one of its orders of the variables."""
        tactic = z3.Tactic("qfnra-nlsat", self.session.context)
        options = {"shuffle_vars": True, "seed": order} if order else {}
        self._answered = z3.With(tactic, **options).solver()
        self._answered.add(*self._solver.assertions(), *switches)
        self.session.kept.append(self._answered)
        return self._new(self._answered)

    def supremum(self, number: Term) -> Fraction | None:
        """Of a linear problem, whether or not it is attained."""
        name = self.encoding.watched(number)
        if self.encoding.is_nonlinear:
            return None
        optimizer = z3.Optimize(ctx=self.session.context)
        optimizer.from_string("\n".join(self.encoding.finished()))
        goal = optimizer.maximize(self._constant(name, z3.Real))
        if not self.session.check(optimizer, 1):
            return None
        infinite, finite, _ = (Fraction(each.as_string()) for each in goal.upper_values())
        return None if infinite else finite

    def core(self) -> list[Term]:
        """After a no: those of the assumptions that it needed."""
        if self._answered is not self._solver:
            return list(self._assumed.values())
        needed = {switch.get_id() for switch in self._solver.unsat_core()}
        return [term for key, term in self._assumed.items() if key in needed]

    def _evaluated(self, term: Term, make: Any) -> Any:
        if self._model is None:
            self._model = self._answered.model()
            self.session.kept.append(self._model)
        return self._model.eval(self._constant(self.encoding.watched(term), make), True)

    def holds(self, formula: Term) -> bool:
        """After a yes: the value of a formula that the encoding was told to watch."""
        return bool(z3.is_true(self._evaluated(formula, z3.Bool)))

    def value(self, number: Term) -> Fraction:
        value = self._evaluated(number, z3.Real)
        if z3.is_algebraic_value(value):
            value, self.is_rational = value.approx(_DIGITS), False
        elif not z3.is_rational_value(value):
            raise Undecided
        if len(text := value.as_string()) > _LONGEST_NUMBER:
            raise Undecided
        return Fraction(text)
