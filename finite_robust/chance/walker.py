"""The `rng` that takes every branch, by running a function again for each."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from copy import deepcopy
from functools import partial
from typing import Any, Concatenate

from finite_robust.chance.calls import Call, Outcome, Raised, Taken, endless, impure, raise_again
from finite_robust.chance.chains import Moves, Node, Trace, last_nodes
from finite_robust.chance.choices import Chance, P, R, Step, T, call_with_rng, never
from finite_robust.chance.details import Detail, refuse, walking
from finite_robust.chance.exact_draws import Urn
from finite_robust.chance.forks import Fork, Weighted
from finite_robust.chance.outcomes import identity, is_hashable, unshared
from finite_robust.chance.paths import ADVICE, Lookout, Steer, Turn
from finite_robust.chance.purity import no_outside_randomness
from finite_robust.errors import (
    FiniteRobustError,
    InvalidInputError,
    TooLargeError,
)
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief, magnitude
from finite_robust.size_limits import ceiling, within

_DEPTH = 2000
"""The choices that any one run may make. A chain of d choices takes d²/2 to replay."""
_IN_FULL_FIRST, _IN_FULL_EVERY = 32, 16
"""The leaves whose repeat also runs the collapsed steps."""


def walk(function: Callable[[Chance], Any]) -> tuple[list[Any], list[int]]:
    """The distinct results of the function, and whole weights in proportion to their chances."""
    with Progress("Law", None, "branches") as progress, no_outside_randomness(function):
        walker = _Walker(progress)
        token = walking.set(walker)
        try:
            outcomes, weights = walker.explore(function)
            return [outcome.result for outcome in outcomes], weights
        finally:
            walking.reset(token)


class _Walker(Chance):
    def __init__(self, progress: Progress) -> None:
        self.fault: FiniteRobustError | None = None
        self._progress, self._limit = progress, ceiling("branches")
        self._deepest = max(_DEPTH, 2 * math.sqrt(min(self._limit, 1e300)))
        self._runs: list[Call] = []
        self._leaves = 0

    @property
    def depth(self) -> int:
        return len(self._runs)

    def explore(self, function: Callable[[Chance], Any]) -> tuple[list[Outcome], list[int]]:
        path: list[Turn] = []
        lookout = Lookout(partial(self._descend, function))
        places: dict[Hashable, int] = {}
        results: list[Outcome] = []
        by_total: dict[int, dict[int, int]] = {}  # adding fractions would take a gcd per leaf
        while True:
            result, key = self._leaf(function, path, lookout.leaves)
            if not path:
                return [Outcome(result, key, ())], [1]
            if (place := places.setdefault(key, len(results))) == len(results):
                way = tuple(Taken(turn.shape, turn.value) for turn in path) if self._runs else ()
                results.append(Outcome(unshared(result), key, way))
            weights = by_total.setdefault(path[-1].total, {})
            weights[place] = weights.get(place, 0) + path[-1].weight
            lookout.see(path)
            while path and not path[-1].advance():
                path.pop()
            if not path:
                return results, _over_one_total(by_total, len(results))
            self._leaves += 1
            self._progress.advance()
            if self._leaves >= self._limit:
                within("branches", self._leaves + 1, "this law has at least", ADVICE)

    def _leaf(
        self, function: Callable[[Chance], Any], path: list[Turn], number: int
    ) -> tuple[Any, Hashable]:
        in_full = not self._runs and (number < _IN_FULL_FIRST or not number % _IN_FULL_EVERY)
        result, key = self._call(function, run := Call(path))
        self._repeat(function, Call(path, first=run, in_full=in_full), result, key)
        return result, key

    def _repeat(self, function: Callable[[Chance], Any], run: Call, result: Any, key: Any) -> None:
        again, same = self._call(function, run)
        if same != key:
            impure(f"gave {brief(result)} and then {brief(again)}")

    def _run_in_full(self, step: Callable[[Chance], Any], outcome: Outcome) -> None:
        run = Call(list(outcome.way), first=self._runs[-1].first, in_full=True)
        self._repeat(step, run, outcome.result, outcome.key)

    def _descend(
        self, function: Callable[[Chance], Any], start: list[Turn], steer: Steer
    ) -> list[Turn]:
        leaves = self._leaves
        self._call(function, Call(start, steer))
        self._leaves = leaves
        return start

    def _call(self, function: Callable[[Chance], Any], run: Call) -> tuple[Any, Hashable]:
        self._runs.append(run)
        try:
            result = call_with_rng(function, self)
            key = identity(result)  # within the run, since it reads any trace in the result
        except RecursionError as error:
            if sum(1 + outer.position for outer in self._runs) < 32:
                raise
            self.fault = self.fault or endless("recursed without end")
            raise self.fault from error
        except Exception as error:
            if len(self._runs) == 1 and self.fault in (None, error):
                raise
            result = key = Raised(error)
        finally:
            self._runs.pop()
        if self.fault is not None:
            raise self.fault
        if run.position < len(run.path):
            impure("made fewer choices the second time")
        return result, key

    def _take(self, shape: Hashable, fork: Callable[[], Fork]) -> Any:
        if walking.get() is not self:
            self.fault = InvalidInputError(
                "this rng works only in the function that fr.law handed it to, and not after it, "
                "in another thread or inside another fr.law: make the choice beforehand"
            )
            refuse(self.fault)
        run = self._runs[-1]
        if run.position == len(run.path):
            self._extend(run, shape, fork)
        turn = run.path[run.position]
        if turn.shape != shape:
            impure("made another choice the second time")
        run.position += 1
        return turn.value

    def _extend(self, run: Call, shape: Hashable, fork: Callable[[], Fork]) -> None:
        if run.first is not None:
            impure("made more choices the second time")
        run.choosing = True
        try:
            turn = Turn(shape, fork(), run.path[-1] if run.path else None, run.steer)
        except TooLargeError as error:
            refuse(error)
        finally:
            run.choosing = False
        if turn.depth > self._deepest or len(run.path) > 32 * self._deepest:
            refuse(endless(f"made over {magnitude(int(self._deepest))} choices"))
        run.path.append(turn)

    def _merged(self, step: Callable[[Chance], Any]) -> Weighted:
        before = self._leaves
        outcomes, weights = self.explore(step)
        values = [(outcome, is_hashable(outcome.result)) for outcome in outcomes]
        return Weighted(values, Urn(weights), cost=self._leaves - before)

    def _result(self, step: Callable[[Chance], Any], fork: Callable[[Any], Fork]) -> Any:
        outcome, immutable = self._take("collapse", partial(fork, step))
        if self._runs[-1].in_full:
            self._run_in_full(step, outcome)
        raise_again(outcome.result)
        return outcome.result if immutable else deepcopy(outcome.result)

    def collapse(self, step: Callable[[Chance], T]) -> T:
        return self._result(step, self._merged)  # type: ignore[no-any-return]

    def reusable(self, step: Callable[Concatenate[Chance, P], T]) -> Callable[P, T]:
        # The table is the value of a choice, so the runs that share it agree on all before it.
        known: dict[Hashable, Fork] = self._take("reusable", lambda: Weighted([{}], Urn([1])))

        def fork(arguments: object, applied: Callable[[Chance], T]) -> Fork:
            if (key := identity(arguments)) not in known:
                merged = self._merged(applied)
                known[key] = Weighted(merged.values, merged.urn)
            return known[key]

        return lambda *args, **named: self._result(
            lambda rng: call_with_rng(step, rng, *args, **named), partial(fork, (args, named))
        )

    def _iterate(
        self, step: Step[T, R], state: T, times: int, until: Callable[[T], object]
    ) -> tuple[T, Trace[R]]:
        def move(state: T, t: int, rng: Chance) -> tuple[T, R]:
            return step(rng, unshared(state), t)

        def moves(state: T, t: int) -> Moves:
            outcomes, weights = self.explore(partial(move, state, t))
            states = (o.result if isinstance(o.result, Raised) else o.result[0] for o in outcomes)
            return list(zip(states, outcomes, strict=True)), weights

        def done(state: T) -> object:
            return isinstance(state, Raised) or until(state)

        end = self._take("iterate", partial(last_nodes, moves, state, times, done, until is never))
        if self._runs[-1].in_full:
            for t, (node, outcome) in enumerate(end.first_history()):
                self._run_in_full(partial(move, node.state, t), outcome)
        raise_again(end.state)
        return unshared(end.state), Trace(partial(self._retrace, self._runs[-1], end))

    def _retrace(self, owner: Call, node: Node) -> tuple[Any, ...]:
        if not self._runs or self._runs[-1] is not owner or owner.choosing:
            refuse(
                InvalidInputError(
                    "the rounds of this run were collapsed away: read them in the function or "
                    "step that made the run, before it goes elsewhere"
                )
            )
        records = []
        while node.ways:
            node, outcome = self._take("retrace", node.way_in)
            records.append(unshared(outcome.result[1]))
        return tuple(reversed(records))

    def detail(self, value: T, name: str = "this value") -> Detail[T]:
        return Detail(name, ())

    def __repr__(self) -> str:
        return "<the rng of fr.law>"


def _over_one_total(by_total: dict[int, dict[int, int]], count: int) -> list[int]:
    common, merged = math.lcm(*by_total), [0] * count
    for total, weights in by_total.items():
        scale = common // total
        for place, weight in weights.items():
            merged[place] += weight * scale
    return merged
