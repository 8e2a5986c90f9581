"""The tree of choices: a path down it, and the early refusal of a tree that is too large."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import cycle, islice
from typing import Any

import numpy as np

from finite_robust.chance.forks import Fork
from finite_robust.size_limits import within

ADVICE = (
    "To shrink it, wrap a step such as drawing and learning in rng.collapse, pass distinct=True "
    "where only the distinct examples matter, or lower m."
)
_DESCENTS = 8
_MARGIN = 100
"""An unbiased estimate is this many times too large with probability at most 1/_MARGIN."""
_PERIODS = (6, 12, 60, 420)
"""Multiples of the short periods that a loop may have."""

Steer = Callable[[Fork], Any]


class TreeTurn:
    """One choice on a path, with the branch now taken and the probability of coming this far."""

    __slots__ = (
        *("_branches", "_inherited", "count", "depth", "fork", "index", "shape"),
        *("total", "value", "weight", "width", "work"),
    )

    def __init__(
        self, shape: Hashable, fork: Fork, last: TreeTurn | None, steer: Steer | None
    ) -> None:
        self.shape, self.fork, self.index = shape, fork, -1
        self.count = fork.count()
        if self.count > 2:
            within("branches", self.count, "one choice in this law has", ADVICE)
        width, work = (last.width, last.work) if last else (1, 0)
        self.depth: int = (last.depth if last else 0) + (self.count > 1)
        # Knuth's estimates: the leaves, and those of collapsed steps, if all paths were like this.
        self.width: int = width * self.count
        self.work: int = work + width * fork.cost
        if steer is not None:
            self.value = steer(fork)
            return
        branches, total = fork.branches()
        self._branches = iter(branches)
        self._inherited: int = last.weight if last else 1
        self.total: int = total * last.total if last else total
        self.advance()

    def advance(self) -> bool:
        """Take the next branch, if there is one."""
        for self.value, weight in self._branches:  # noqa: B020
            self.weight: int = self._inherited * weight
            self.index += 1
            return True
        return False


class Lookout:
    """Refuses a hopeless tree early. It waits for a sign of trouble, so small trees pay nothing."""

    def __init__(
        self, descend: Callable[[list[TreeTurn], Steer], list[TreeTurn]], limit: float
    ) -> None:
        self._descend, self._limit = descend, limit
        self.leaves, self._next_if_wide, self._next_anyway = 0, 1, 1024
        self._periods = list(_PERIODS)

    def see(self, path: list[TreeTurn]) -> None:
        """Take note of the path to a leaf."""
        self.leaves += 1
        wide = path[-1].width + path[-1].work > self._limit
        if self.leaves >= (self._next_if_wide if wide else self._next_anyway):
            self._next_if_wide = 2 * self.leaves
            self._next_anyway = max(self._next_anyway, 2 * self.leaves)
            self._estimate(path, 0)
            # A vast subtree behind one branch of many escapes descents from the root.
            vast = [turn for turn in path if path[-1].width // turn.width > _MARGIN * self._limit]
            if vast:
                self._estimate(path, len(vast))
        if self._periods and path[-1].depth >= 2 * self._periods[0]:
            self._keep_going(path, self._periods.pop(0))

    def _estimate(self, path: list[TreeTurn], fixed: int) -> None:
        """Size up the subtree below the first `fixed` choices of the path."""
        source = np.random.default_rng(self.leaves)
        width, work = (path[fixed - 1].width, path[fixed - 1].work) if fixed else (1, 0)
        # Every descent meets the same forks up to the first real choice, and a loop's is dear.
        first = next((i for i in range(fixed, len(path)) if path[i].count > 1), len(path) - 1)
        shared, turn = path[:first], path[first]

        def steer(fork: Fork) -> Any:
            return fork.any_branch(source)

        sizes: list[int] = []
        while len(sizes) < _DESCENTS and sum(sizes) <= _DESCENTS * _MARGIN * self._limit:
            again = TreeTurn(turn.shape, turn.fork, shared[-1] if shared else None, steer)
            end = self._descend([*shared, again], steer)[-1]
            sizes.append((end.width + end.work - work) // width)
        if min(sizes) > self._limit or sum(sizes) > _DESCENTS * _MARGIN * self._limit:
            within("branches", sum(sizes) // len(sizes), "this law has about", ADVICE)

    def _keep_going(self, path: list[TreeTurn], period: int) -> None:
        """Repeat a stretch of a long path. An endless loop then shows at once, not leaf by leaf."""
        start = [turn for turn in path if turn.depth <= 3 * period // 2]
        stretch = cycle([t.index for t in start if t.count > 1][-period:])

        def steer(fork: Fork) -> Any:
            index = next(stretch) % fork.count() if fork.count() > 1 else 0
            return next(islice(fork.branches()[0], index, None))[0]

        self._descend(start, steer)
