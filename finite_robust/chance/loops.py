"""One call of `rng.iterate` under `law`: where it ends is one choice, and its records are more."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from finite_robust.chance.captured import Captured, all_same
from finite_robust.chance.chains import MarkovChain, Trace, state_and_record
from finite_robust.chance.choices import Chance, Step, call_with_rng, never
from finite_robust.chance.exact_draws import Urn
from finite_robust.chance.forks import Weighted
from finite_robust.chance.outcomes import Raised, identity, raise_again
from finite_robust.chance.refusals import refuse
from finite_robust.chance.runner import Explored, Runner
from finite_robust.chance.sharing import copied, is_shared, mutable_parts, overlap, shared_identity
from finite_robust.chance.step_code import inputs_of, is_timeless
from finite_robust.errors import FiniteRobustError, InvalidInputError


class SharedRecordsError(FiniteRobustError):
    """Only a loop whose runs are not merged can give such records, so the law starts again."""


class Loop:
    """A loop as one run called it. The first of the runs that share it explores it for all.

    The caller may still hold the mutable parts of the start, so the states carry those along.
    """

    def __init__(
        self,
        runner: Runner,
        rng: Chance,
        step: Step[Any, Any],
        start: Any,
        until: Callable[[Any], object],
    ) -> None:
        self._runner, self._rng, self._given = runner, rng, (step, until, start)
        self._parts = parts = tuple(mutable_parts(start))
        self._start = (parts, start) if parts else start
        self._step = partial(_carrying, step) if parts else step
        self._until = None if until is never else (lambda s: until(s[1])) if parts else until

    def endings(self, times: int) -> Weighted:
        """Each is this loop, the steps made, the last state's number, and if it needs a replay."""
        runner, (step, until, start) = self._runner, self._given
        self._captured = captured = Captured(step, until, start)
        self._outside = Captured(step, until).objects if self._parts else captured.objects
        self._chain = chain = MarkovChain(self._explore, is_timeless(step), self._outside)
        ahead, runner.ahead = runner.ahead, iter(())  # so that `until` can read no earlier trace
        try:
            ends, weights = chain.ends(self._start, times, self._until)
        finally:
            runner.ahead = ahead
        runner.caches.require_unchanged(captured)
        # If all that the step can change was looked at after each call, a replay shows no more in
        # a run that gives the loop the same inputs.
        clean = captured.period == 1 and not (captured.changed() or mutable_parts((*chain.states,)))
        self._inputs = inputs_of(step, start) if clean else None
        values = [(self, t, s, self._is_shared(chain.states[s])) for t, s in ends]
        return Weighted(values, Urn(weights))

    def _explore(self, state: Any, t: int) -> Explored:
        function = self._on_a_copy if mutable_parts(state) else self._step
        return self._runner.explore(function, (self._rng, state, t), self._captured, self._outside)

    def _on_a_copy(self, rng: Chance, state: Any, t: int) -> Any:
        return call_with_rng(self._step, rng, copied(state, self._outside), t)

    def _is_shared(self, end: Any) -> bool:
        """Whether it holds an object of the caller's, or the way to it changed the start."""
        if not self._parts:
            return is_shared(end, self._outside)
        if type(end) is Raised or is_shared(end, self._outside):
            return True
        before, after = (shared_identity(identity(p), p, ()) for p in (self._parts, end[0]))
        return before != after or overlap(*end)

    def follow(self, explored: Loop, steps: int, end: int, shared: bool) -> tuple[Any, Trace[Any]]:
        """What `iterate` returns at one of the `endings`."""
        runner, chain, state = self._runner, explored._chain, self._start
        if shared or (runner.in_full and not self._has_inputs(explored._inputs)):
            for t, move in enumerate(chain.one_history(steps, end)):
                result = runner.repeat(self._step, (self._rng, state, t), move, runner.in_full)
                state, _ = raise_again(result)
        elif steps:
            state = copied(raise_again(chain.states[end]), ())
        trace = Trace(partial(explored._retrace, runner.ahead, steps, end))
        return state[1] if self._parts else state, trace

    def _has_inputs(self, inputs: list[Any] | None) -> bool:
        step, _, start = self._given
        return bool(inputs and all_same(inputs, inputs_of(step, start) or []))

    @cached_property
    def shares_records(self) -> bool:
        """Whether a record may be a part of a state, or hold an object of the run around it."""
        results, local = self._chain.results(), self._outside - self._runner.older.objects
        records = tuple(record for _, record in results)
        return any(overlap(*each) for each in results) or bool(local & Captured(records).objects)

    def _retrace(self, run: object, steps: int, state: int) -> tuple[Any, ...]:
        if self._runner.ahead is not run:
            refuse(
                InvalidInputError(
                    "the rounds of this run were collapsed away: read them in the function or "
                    "step that made the run, before it goes elsewhere"
                )
            )
        if self.shares_records:
            refuse(SharedRecordsError())
        records = []
        for t in reversed(range(steps)):
            fork = partial(self._chain.move_in, t, state)
            state, (result, _, _) = self._runner.take(("retrace",), fork)
            records.append(copied(result[1], self._outside))
        return tuple(reversed(records))


def _carrying(step: Step[Any, Any], rng: Chance, held: tuple[Any, Any], t: int) -> tuple[Any, Any]:
    state, record = state_and_record(call_with_rng(step, rng, held[1], t))
    return (held[0], state), record
