"""The `rng` of `law`: it takes every branch, and explores a collapsed step once for many runs."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, Concatenate

from finite_robust.chance.captured import Captured
from finite_robust.chance.chains import Trace
from finite_robust.chance.choices import Chance, P, R, Step, T, call_with_rng
from finite_robust.chance.details import Detail
from finite_robust.chance.exact_draws import Urn
from finite_robust.chance.forks import Fork, Shape, Weighted
from finite_robust.chance.loops import Loop, SharedRecordsError
from finite_robust.chance.outcomes import identity, is_hashable, raise_again
from finite_robust.chance.purity import no_outside_randomness
from finite_robust.chance.refusals import walking
from finite_robust.chance.runner import Function, Runner
from finite_robust.chance.sharing import copied, is_shared, mutable_parts, shared_identity
from finite_robust.formatting.progress import Progress

_UNMERGED = Weighted([None], Urn([1]))
"""In place of a loop's endings: it runs round by round."""


def walk(function: Callable[[Chance], Any]) -> tuple[list[Any], list[int]]:
    """The distinct results of the function, and whole weights in proportion to their chances."""
    with Progress("Law", None, "branches") as progress, no_outside_randomness(function) as watch:
        with suppress(SharedRecordsError):
            return _Walker(Runner(progress, watch), unmerges=False).walk(function)
        return _Walker(Runner(progress, watch), unmerges=True).walk(function)


class _Walker(Chance):
    """If it `unmerges`, a loop whose records are shared keeps its runs apart."""

    def __init__(self, runner: Runner, unmerges: bool) -> None:
        self._runner, self._unmerges = runner, unmerges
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
        outcomes, weights = runner.explore(step, (self,), captured, captured.objects)
        runner.caches.require_unchanged(captured)
        values = [
            (o, bool(mutable_parts(o[0])), is_shared(o[0], captured.objects)) for o in outcomes
        ]
        return Weighted(values, Urn(weights), cost=runner.leaves - before)

    def _result(self, step: Function, fork: Callable[[], Fork]) -> Any:
        """What the step returns or raises on the branch that this run takes."""
        runner = self._runner
        outcome, mutable, shared = runner.take(("collapse",), fork)
        if runner.in_full or shared:
            return raise_again(runner.repeat(step, (self,), outcome, runner.in_full))
        return copied(outcome[0], ()) if mutable else raise_again(outcome[0])

    def reusable(self, step: Callable[Concatenate[Chance, P], T]) -> Callable[P, T]:
        # The table is the value of a choice, so the runs that share it agree on all before it.
        table = self._runner.take(("reusable",), lambda: Weighted([{}], Urn([1])))
        return _Reusable(self, step, table)

    def _iterate(
        self, step: Step[T, R], state: T, times: int, until: Callable[[T], object]
    ) -> tuple[T, Trace[R]]:
        loop = Loop(self._runner, self, step, state, until)

        def fork() -> Weighted:
            endings = loop.endings(times)
            return _UNMERGED if self._unmerges and loop.shares_records else endings

        if ending := self._runner.take(("iterate",), fork):
            return loop.follow(*ending)
        return super()._iterate(step, state, times, until)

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
            key = shared_identity(identity(given := (args, named)), given, self._captured.objects)
            # An object that hashes by its address is the same key after a change.
            if key not in self._known or self._known[key][1].changed():
                merged = self._walker._merged(applied, self._step, args, named)
                hashable = filter(is_hashable, [*args, *named.values()])
                choice = Weighted(merged.values, merged.urn)
                self._known[key] = choice, Captured(*hashable), self._captured  # so its ids last
            return self._known[key][0]

        return self._walker._result(applied, fork)
