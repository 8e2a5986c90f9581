"""Running a function down every branch of its choices, and each branch twice."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from finite_robust.chance.captured import Captured
from finite_robust.chance.forecast import Forecast, looks_large
from finite_robust.chance.forks import Fork, Shape
from finite_robust.chance.outcomes import Raised, identity, unshared
from finite_robust.chance.purity import Watch
from finite_robust.chance.refusals import ADVICE, endless, impure, refuse, walking
from finite_robust.chance.sharing import Outside, copied, mutable_parts, shared_identity
from finite_robust.chance.tree import Path, Way
from finite_robust.errors import FiniteRobustError, InvalidInputError, TooLargeError
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief
from finite_robust.size_limits import ceiling, within

Outcome: TypeAlias = tuple[Any, Any, Way]
"""A result, its `identity`, and for a collapsed step the choices of one way to reach it."""
Explored: TypeAlias = tuple[list[Outcome], list[int]]
"""The distinct outcomes, and whole weights in proportion to their chances."""
Function: TypeAlias = Callable[..., Any]

_EARLY_LOOK = 64
"""A long law looks for outside randomness at this leaf, and not only at its end."""
_FIRST, _IN_FULL_EVERY = 32, 16
"""The first leaves get the dearer checks, and later ones only now and then."""


class Runner:
    """It calls `function(*arguments)`, whose first argument is an `rng` that asks `take`.

    Collapsed steps make runs nest. `ahead`, `in_full` and `_path` are those of the innermost.
    """

    def __init__(self, progress: Progress, watch: Watch) -> None:
        self.ahead: Iterator[tuple[Shape, Any]] = iter(())
        """The choices that the run has yet to repeat."""
        self.in_full = False
        """Whether collapsed steps really run, so that any side effect of theirs shows."""
        self._path: Path | None = None
        """Where further choices go. A second run may make none."""
        self.depth = self.leaves = 0
        self.fault: FiniteRobustError | None = None
        self.last_calls: dict[object, Any] = {}
        self._progress, self._watch, self._limit = progress, watch, ceiling("branches")
        self.caches = watch.caches
        self.older = watch.older
        """What was there before the law began, and so is the same in all runs."""

    def explore(
        self,
        function: Function,
        arguments: tuple[Any, ...],
        captured: Captured | None = None,
        outside: Outside = (),
    ) -> Explored:
        """Run the function twice down each path. A step must leave what it `captured` alone."""
        path, forecast, leaves, outermost = Path(self._limit), None, 0, not self.depth
        places: dict[Hashable, int] = {}
        outcomes: list[Outcome] = []
        by_total: dict[int, dict[int, int]] = {}  # adding fractions would take a gcd per leaf
        sizes = self.caches.sizes()
        while True:
            result, key = self._run(function, arguments, path.way, path)
            if captured and not self.leaves % captured.period:
                self.caches.require_unchanged(captured)
            mutable = not outermost and mutable_parts(result)
            name = shared_identity(key, result, outside) if mutable else key
            if (place := places.setdefault(name, len(outcomes))) == len(outcomes):
                kept = copied(result, outside) if mutable else result
                outcomes.append(
                    (unshared(kept), key, []) if outermost else (kept, key, [*path.way])
                )
            in_full = outermost and (leaves < _FIRST or not leaves % _IN_FULL_EVERY)
            self.repeat(function, arguments, outcome := (result, key, path.way), in_full)
            if (0 < leaves < _FIRST or leaves.bit_count() == 1) and self.caches.sizes() != sizes:
                # An entry that is missed, as after a flag said "filled", was no draw.
                with self.caches.cut_to(sizes), suppress(KeyError, AttributeError):
                    self.repeat(function, arguments, outcome, False)
            if outermost:
                self.caches.require_kept()
            leaf, leaves = path.turns[-1], leaves + 1
            weights = by_total.setdefault(leaf.total, {})
            weights[place] = weights.get(place, 0) + leaf.weight
            if forecast or looks_large(path, leaves):
                forecast = forecast or Forecast(partial(self._descend, function, arguments))
                forecast.see(path, leaves)
            if not path.advance():
                return outcomes, _over_one_total(by_total, len(outcomes))
            self._count_leaf()

    def repeat(
        self, function: Function, arguments: tuple[Any, ...], outcome: Outcome, in_full: bool
    ) -> Any:
        """Run the function again with the same choices, which must give the same result."""
        result, key, way = outcome
        again, same = self._run(function, arguments, way, None, in_full)
        if same != key:
            impure(f"gave {brief(result)} and then {brief(again)}")
        return again

    def take(self, shape: Shape, fork: Callable[[], Fork] | None = None) -> Any:
        """The value of the run's next choice. Give `fork` if the shape is only a name."""
        if walking.get() is not self:
            self.fault = InvalidInputError(
                "this rng works only in the function that fr.law handed it to, and not after it, "
                "in another thread or inside another fr.law: make the choice beforehand"
            )
            refuse(self.fault)
        for known, value in self.ahead:
            if known != shape:
                impure("made another choice, or one with other weights, the second time")
            return value
        if self._path is None:
            impure("made more choices the second time")
        try:
            return self._path.extend(shape, fork() if fork else shape[0](*shape[1:]))
        except TooLargeError as error:
            refuse(error)

    def _run(
        self,
        function: Function,
        arguments: tuple[Any, ...],
        way: Way,
        path: Path | None,
        in_full: bool = False,
    ) -> tuple[Any, Hashable]:
        outer = self.ahead, self._path, self.in_full
        self.ahead = ahead = iter(way)
        self._path, self.in_full = path, in_full
        self.depth += 1
        try:
            result = function(*arguments)
            key = identity(result)  # within the run, since it reads any trace in the result
        except RecursionError as error:
            if self.depth + len(way) < 32:
                raise
            self.fault = self.fault or endless()
            raise self.fault from error
        except Exception as error:
            if isinstance(error, TypeError):
                self._require_signature(function, arguments)
            if self.depth == 1 and self.fault in (None, error):
                raise
            result = key = Raised(error)
        finally:
            self.ahead, self._path, self.in_full = outer
            self.depth -= 1
        if self.fault is not None:
            raise self.fault
        for _ in ahead:
            impure("made fewer choices the second time")
        return result, key

    def _require_signature(self, function: Function, arguments: tuple[Any, ...]) -> None:
        try:
            require_arguments(function, "a function of rng", "rng", *("..." for _ in arguments[1:]))
        except InvalidInputError as error:
            refuse(error)

    def _descend(self, function: Function, arguments: tuple[Any, ...], path: Path) -> None:
        leaves = self.leaves
        self._run(function, arguments, path.way, path)
        self.leaves = leaves

    def _count_leaf(self) -> None:
        self.leaves += 1
        self._progress.advance()
        if self.leaves >= self._limit:
            within("branches", self.leaves + 1, "this law has at least", ADVICE)
        if self.leaves == _EARLY_LOOK and not self.depth:
            self._watch.check()


def _over_one_total(by_total: dict[int, dict[int, int]], count: int) -> list[int]:
    if len(by_total) == 1:
        return [*by_total.popitem()[1].values()]
    common, merged = math.lcm(*by_total), [0] * count
    for total, weights in by_total.items():
        scale = common // total
        for place, weight in weights.items():
            merged[place] += weight * scale
    return merged
