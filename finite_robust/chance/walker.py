"""The `rng` that takes every branch, by running a function again for each."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from copy import deepcopy
from functools import partial
from typing import Any, Concatenate

from finite_robust.chance.calls import (
    Call,
    CallResult,
    Raised,
    Taken,
    endless,
    impure,
    raise_again,
    side_effect,
)
from finite_robust.chance.captured import Captured
from finite_robust.chance.chains import MarkovChain, Trace, is_timeless
from finite_robust.chance.choices import Chance, P, R, Step, T, call_with_rng, checked_step, never
from finite_robust.chance.details import Detail, refuse, walking
from finite_robust.chance.exact_draws import Urn
from finite_robust.chance.forks import Fork, Weighted
from finite_robust.chance.outcomes import identity, is_hashable, unshared
from finite_robust.chance.purity import Watch, no_outside_randomness
from finite_robust.chance.tree import ADVICE, Lookout, Steer, TreeTurn
from finite_robust.errors import FiniteRobustError, InvalidInputError, TooLargeError
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.text import brief, magnitude
from finite_robust.size_limits import ceiling, within

_DEPTH = 2000
"""The choices that any one run may make. A chain of d choices takes d²/2 to replay."""
_EARLY_LOOK = 64
"""A long law looks for outside randomness at this leaf, and not only at its end."""
_IN_FULL_FIRST, _IN_FULL_EVERY = 32, 16
"""The leaves whose repeat also runs the collapsed steps."""


def walk(function: Callable[[Chance], Any]) -> tuple[list[Any], list[int]]:
    """The distinct results of the function, and whole weights in proportion to their chances."""
    with Progress("Law", None, "branches") as progress, no_outside_randomness(function) as watch:
        walker = _Walker(progress, watch)
        token = walking.set(walker)
        try:
            outcomes, weights = walker.explore(partial(call_with_rng, function))
            return [outcome.result for outcome in outcomes], weights
        finally:
            walking.reset(token)


class _Walker(Chance):
    def __init__(self, progress: Progress, watch: Watch) -> None:
        self.fault: FiniteRobustError | None = None
        self.last_calls: dict[object, Any] = {}
        self._progress, self._watch, self._limit = progress, watch, ceiling("branches")
        self._deepest = max(_DEPTH, 2 * math.sqrt(min(self._limit, 1e300)))
        self._runs: list[Call] = []
        self._leaves = 0
        self._caches: dict[int, tuple[str, dict[Any, Any], int]] = {}

    @property
    def depth(self) -> int:
        return len(self._runs)

    def explore(
        self, function: Callable[[Chance], Any], captured: Captured | None = None
    ) -> tuple[list[CallResult], list[int]]:
        """Run the function twice down each path. A step must leave what it `captured` alone."""
        path: list[TreeTurn] = []
        lookout = Lookout(partial(self._descend, function), self._limit)
        places: dict[Hashable, int] = {}
        outcomes: list[CallResult] = []
        by_total: dict[int, dict[int, int]] = {}  # adding fractions would take a gcd per leaf
        while True:
            result, key = self._call(function, Call(path))
            number = lookout.leaves
            if captured and captured.holders and not self._leaves % captured.period:
                self.require_unchanged(captured)
            in_full = not self._runs and (number < _IN_FULL_FIRST or not number % _IN_FULL_EVERY)
            if (place := places.setdefault(key, len(outcomes))) == len(outcomes):
                way = [Taken(turn.shape, turn.value) for turn in path] if self._runs else []
                outcomes.append(CallResult(unshared(result), key, way))
            self._repeat(function, Call(path, True, in_full), result, key)
            if self._caches and not self._runs:
                self._require_caches_kept()
            if not path:
                return outcomes, [1]
            weights = by_total.setdefault(path[-1].total, {})
            weights[place] = weights.get(place, 0) + path[-1].weight
            lookout.see(path)
            while not path[-1].advance():
                path.pop()
                if not path:
                    return outcomes, _over_one_total(by_total, len(outcomes))
            self._count_leaf()

    def _count_leaf(self) -> None:
        self._leaves += 1
        self._progress.advance()
        if self._leaves >= self._limit:
            within("branches", self._leaves + 1, "this law has at least", ADVICE)
        if self._leaves == _EARLY_LOOK and not self._runs:
            self._watch.check()

    def require_unchanged(self, captured: Captured) -> None:
        if not captured.changed():
            return
        if name := captured.changed(self._watch.caches):
            side_effect(name)
        self._caches |= captured.grown()

    def _require_caches_kept(self) -> None:
        """A step may fill a dict that is older than the law. If that is emptied, it is no cache."""
        for name, cache, size in self._caches.values():
            if len(cache) < size:
                side_effect(name)

    def _repeat(self, function: Callable[[Chance], Any], run: Call, result: Any, key: Any) -> Any:
        again, same = self._call(function, run)
        if same != key:
            impure(f"gave {brief(result)} and then {brief(again)}")
        return again

    def _run_in_full(self, step: Callable[[Chance], Any], outcome: CallResult) -> Any:
        return self._repeat(step, Call(outcome.way, True, True), outcome.result, outcome.key)

    def _descend(
        self, function: Callable[[Chance], Any], start: list[TreeTurn], steer: Steer
    ) -> list[TreeTurn]:
        leaves = self._leaves
        self._call(function, Call(start, steer=steer))
        self._leaves = leaves
        return start

    def _call(self, function: Callable[[Chance], Any], run: Call) -> tuple[Any, Hashable]:
        self._runs.append(run)
        try:
            result = function(self)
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
            impure("made another choice, or one with other weights, the second time")
        run.position += 1
        return turn.value

    def _extend(self, run: Call, shape: Hashable, fork: Callable[[], Fork]) -> None:
        if run.repeat:
            impure("made more choices the second time")
        run.choosing = True
        try:
            turn = TreeTurn(shape, fork(), run.path[-1] if run.path else None, run.steer)
        except TooLargeError as error:
            refuse(error)
        finally:
            run.choosing = False
        if turn.depth > self._deepest or len(run.path) > 32 * self._deepest:
            refuse(endless(f"made over {magnitude(int(self._deepest))} choices"))
        run.path.append(turn)

    def merged(self, step: Callable[[Chance], Any], *arguments: object) -> Weighted:
        """The step as one choice, whose values are its outcomes."""
        before, captured = self._leaves, Captured(step, *arguments)
        outcomes, weights = self.explore(step, captured)
        self.require_unchanged(captured)
        values = [(outcome, is_hashable(outcome.result)) for outcome in outcomes]
        return Weighted(values, Urn(weights), cost=self._leaves - before)

    def result(self, step: Callable[[Chance], Any], fork: Callable[[], Fork]) -> Any:
        """What the step returns or raises on the branch that this run takes."""
        outcome, immutable = self._take("collapse", fork)
        if self._runs[-1].in_full:
            return raise_again(self._run_in_full(step, outcome))
        return raise_again(outcome.result) if immutable else deepcopy(outcome.result)

    def collapse(self, step: Callable[[Chance], T]) -> T:
        called = partial(call_with_rng, step)
        return self.result(called, partial(self.merged, called, step))  # type: ignore[no-any-return]

    def reusable(self, step: Callable[Concatenate[Chance, P], T]) -> Callable[P, T]:
        # The table is the value of a choice, so the runs that share it agree on all before it.
        return _Reusable(self, step, self._take("reusable", lambda: Weighted([{}], Urn([1]))))

    def _iterate(
        self, step: Step[T, R], state: T, times: int, until: Callable[[T], object]
    ) -> tuple[T, Trace[R]]:
        chain, steps, end = self._take("iterate", partial(self._ends, step, state, times, until))
        if self._runs[-1].in_full:
            for t, outcome in enumerate(chain.one_history(steps, end)):
                move = partial(checked_step, step, state, t)
                state, _ = raise_again(self._run_in_full(move, outcome))
        elif steps:
            state = unshared(raise_again(chain.states[end]))
        return state, Trace(partial(self._retrace, self._runs[-1], chain, steps, end))

    def _ends(self, step: Step[T, R], start: T, times: int, until: Callable[[T], object]) -> Fork:
        def explore(state: T, t: int) -> tuple[list[CallResult], list[int]]:
            if is_hashable(state):
                return self.explore(partial(checked_step, step, state, t), captured)
            return self.explore(lambda rng: checked_step(step, deepcopy(state), t, rng), captured)

        captured = Captured(step, until, start)
        chain = MarkovChain(explore, is_timeless(step))
        ends = chain.ends(start, times, None if until is never else until)
        self.require_unchanged(captured)
        return ends

    def _retrace(self, owner: Call, chain: MarkovChain, steps: int, state: int) -> tuple[Any, ...]:
        if not self._runs or self._runs[-1] is not owner or owner.choosing:
            refuse(
                InvalidInputError(
                    "the rounds of this run were collapsed away: read them in the function or "
                    "step that made the run, before it goes elsewhere"
                )
            )
        records = []
        for t in reversed(range(steps)):
            state, outcome = self._take("retrace", partial(chain.way_in, t, state))
            records.append(unshared(outcome.result[1]))
        return tuple(reversed(records))

    def detail(self, value: T, name: str = "this value") -> Detail[T]:
        return Detail(name, ())

    def __repr__(self) -> str:
        return "<the rng of fr.law>"


class _Reusable:
    """A step in one run, with the table of its outcomes that many runs share."""

    def __init__(
        self, walker: _Walker, step: Callable[..., Any], known: dict[Hashable, Any]
    ) -> None:
        self._walker, self._step, self._known = walker, step, known
        self._captured = Captured(step)

    def __call__(self, *args: Any, **named: Any) -> Any:
        self._walker.require_unchanged(self._captured)

        def applied(rng: Chance) -> Any:
            return call_with_rng(self._step, rng, *args, **named)

        def fork() -> Any:
            key = identity((args, named))
            # An object that hashes by its address is the same key after a change.
            if key not in self._known or self._known[key][1].changed():
                merged = self._walker.merged(applied, self._step, args, named)
                hashable = filter(is_hashable, [*args, *named.values()])
                self._known[key] = Weighted(merged.values, merged.urn), Captured(*hashable)
            return self._known[key][0]

        return self._walker.result(applied, fork)


def _over_one_total(by_total: dict[int, dict[int, int]], count: int) -> list[int]:
    if len(by_total) == 1:
        return [*next(iter(by_total.values())).values()]
    common, merged = math.lcm(*by_total), [0] * count
    for total, weights in by_total.items():
        scale = common // total
        for place, weight in weights.items():
            merged[place] += weight * scale
    return merged
