"""The `rng` of `law`: it takes every branch, and explores a collapsed step once for many runs."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any, Concatenate

from finite_robust.chance.captured import Captured, all_same
from finite_robust.chance.chains import MarkovChain, Trace
from finite_robust.chance.choices import Chance, P, R, Step, T, call_with_rng, never
from finite_robust.chance.details import Detail
from finite_robust.chance.exact_draws import Urn
from finite_robust.chance.forks import Fork, Shape, Weighted
from finite_robust.chance.outcomes import identity, is_hashable, raise_again
from finite_robust.chance.purity import no_outside_randomness
from finite_robust.chance.refusals import refuse, walking
from finite_robust.chance.runner import Explored, Function, Runner
from finite_robust.chance.sharing import reaches, sharing, unshared
from finite_robust.chance.step_code import inputs_of, is_timeless
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.progress import Progress


def walk(function: Callable[[Chance], Any]) -> tuple[list[Any], list[int]]:
    """The distinct results of the function, and whole weights in proportion to their chances."""
    with Progress("Law", None, "branches") as progress, no_outside_randomness(function) as watch:
        with suppress(_SharedRecordsRead):
            return _Walker(Runner(progress, watch), keeps_records=False).walk(function)
        return _Walker(Runner(progress, watch), keeps_records=True).walk(function)


class _SharedRecordsRead(BaseException):
    """Only a loop that really runs can give such records, so the law must start again."""


class _Walker(Chance):
    def __init__(self, runner: Runner, keeps_records: bool) -> None:
        self._runner, self._keeps_records = runner, keeps_records
        self._take = runner.take  # type: ignore[method-assign]  # a call less for each choice

    def walk(self, function: Function) -> tuple[list[Any], list[int]]:
        token = walking.set(self._runner)
        try:
            outcomes, weights = self._runner.explore(function, (self,))
            return [result for result, _, _ in outcomes], weights
        finally:
            walking.reset(token)

    def _take(self, shape: Shape) -> Any:
        return self._runner.take(shape)

    def collapse(self, step: Callable[[Chance], T]) -> T:
        return self._result(step, partial(self._merged, step, step))  # type: ignore[no-any-return]

    def _merged(self, step: Function, *reachable: object) -> Weighted:
        """The step as one choice, whose values are its outcomes."""
        runner = self._runner
        before, captured = runner.leaves, Captured(*reachable)
        outcomes, weights = runner.explore(step, (self,), captured)
        runner.caches.require_unchanged(captured)
        values = [(o, is_hashable(o[0]), reaches(o[0], captured.objects)) for o in outcomes]
        return Weighted(values, Urn(weights), cost=runner.leaves - before)

    def _result(self, step: Function, fork: Callable[[], Fork]) -> Any:
        """What the step returns or raises on the branch that this run takes."""
        runner = self._runner
        outcome, immutable, shared = runner.take(("collapse",), fork)
        if runner.in_full or shared:
            return raise_again(runner.repeat(step, (self,), outcome, runner.in_full))
        return raise_again(outcome[0]) if immutable else deepcopy(outcome[0])

    def reusable(self, step: Callable[Concatenate[Chance, P], T]) -> Callable[P, T]:
        # The table is the value of a choice, so the runs that share it agree on all before it.
        table = self._runner.take(("reusable",), lambda: Weighted([{}], Urn([1])))
        return _Reusable(self, step, table)

    def _iterate(
        self, step: Step[T, R], state: T, times: int, until: Callable[[T], object]
    ) -> tuple[T, Trace[R]]:
        runner, ends = self._runner, partial(self._ends, step, state, times, until)
        if (ending := runner.take(("iterate",), ends)) is None:
            return super()._iterate(step, state, times, until)
        chain, steps, end, inputs = ending
        replays = runner.in_full and not (inputs and all_same(inputs, inputs_of(step, state) or []))
        if replays or reaches(chain.states[end], chain.captured.objects):
            for t, move in enumerate(chain.one_history(steps, end)):
                state, _ = raise_again(runner.repeat(step, (self, state, t), move, runner.in_full))
        elif steps:
            state = unshared(raise_again(chain.states[end]))
        return state, Trace(partial(self._retrace, runner.ahead, chain, steps, end))

    def _ends(self, step: Step[T, R], start: T, times: int, until: Callable[[T], object]) -> Fork:
        def on_a_copy(rng: Chance, state: T, t: int) -> Any:
            return call_with_rng(step, rng, unshared(state, captured.objects if t else ()), t)

        def explore(state: T, t: int) -> Explored:
            function = step if is_hashable(state) else on_a_copy
            return runner.explore(function, (self, state, t), captured)

        runner, captured = self._runner, Captured(step, until, start)
        ahead, runner.ahead = runner.ahead, iter(())  # so that `until` can read no earlier trace
        try:
            chain = MarkovChain(explore, is_timeless(step), captured)
            ends, weights = chain.ends(start, times, None if until is never else until)
        finally:
            runner.ahead = ahead
        runner.caches.require_unchanged(captured)
        if self._keeps_records and self._shares_records(chain):
            return Weighted([None], Urn([1]))
        # If all that the step can change was looked at after each call, a replay shows no more in
        # a run that gives the loop the same inputs.
        clean = captured.period == 1 and not captured.changed()
        inputs = inputs_of(step, start) if clean and all(map(is_hashable, chain.states)) else None
        return Weighted([(chain, t, s, inputs) for t, s in ends], Urn(weights))

    def _shares_records(self, chain: MarkovChain) -> bool:
        """Whether a record may be a part of a state, or hold an object of the run around it."""
        if chain.shares_records is None:
            records, local = chain.records(), chain.captured.objects - self._runner.older.objects
            mutable = not is_hashable(records) and not all(map(is_hashable, chain.states))
            chain.shares_records = mutable or not local.isdisjoint(Captured(records).objects)
        return chain.shares_records

    def _retrace(self, run: object, chain: MarkovChain, steps: int, state: int) -> tuple[Any, ...]:
        if self._runner.ahead is not run:
            refuse(
                InvalidInputError(
                    "the rounds of this run were collapsed away: read them in the function or "
                    "step that made the run, before it goes elsewhere"
                )
            )
        if self._shares_records(chain):
            raise _SharedRecordsRead
        records = []
        for t in reversed(range(steps)):
            state, (result, _, _) = self._runner.take(
                ("retrace",), partial(chain.move_in, t, state)
            )
            records.append(unshared(result[1], chain.captured.objects))
        return tuple(reversed(records))

    def detail(self, value: T, name: str = "this value") -> Detail[T]:
        return Detail(name, ())

    def __repr__(self) -> str:
        return "<the rng of fr.law>"


class _Reusable:
    """A step in one run, with the table of its outcomes that many runs share."""

    def __init__(self, walker: _Walker, step: Function, known: dict[Hashable, Any]) -> None:
        self._walker, self._step, self._known = walker, step, known
        self._captured = Captured(step)

    def __call__(self, *args: Any, **named: Any) -> Any:
        self._walker._runner.caches.require_unchanged(self._captured)

        def applied(rng: Chance) -> Any:
            return call_with_rng(self._step, rng, *args, **named)

        def fork() -> Any:
            key = identity((args, named)), sharing((args, named), self._captured.objects)
            # An object that hashes by its address is the same key after a change.
            if key not in self._known or self._known[key][1].changed():
                merged = self._walker._merged(applied, self._step, args, named)
                hashable = filter(is_hashable, [*args, *named.values()])
                choice = Weighted(merged.values, merged.urn)
                self._known[key] = choice, Captured(*hashable), self._captured  # so its ids last
            return self._known[key][0]

        return self._walker._result(applied, fork)
