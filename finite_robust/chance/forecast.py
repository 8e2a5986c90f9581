"""Refusing a tree that is far past the limit at once, and not when the limit is reached."""

from __future__ import annotations

from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

import numpy as np

from finite_robust.chance.forks import Fork
from finite_robust.chance.refusals import ADVICE
from finite_robust.chance.tree import Path, SteeredPath
from finite_robust.size_limits import within

_DESCENTS = 8
_MARGIN = 100
"""An unbiased estimate is this many times too large with probability at most 1/_MARGIN."""
_PERIODS = (6, 12, 60, 420)
"""Multiples of the short periods that a loop may have."""
_MANY = 1024


def looks_large(path: Path, leaves: int) -> bool:
    """Whether there is a sign of trouble. Until then a tree pays for no forecast."""
    leaf = path.turns[-1]
    return leaves >= _MANY or leaf.width + leaf.work > path.limit or leaf.depth >= 2 * _PERIODS[0]


class Forecast:
    """Knuth's estimate of a tree's size. `descend` runs the function along a path to a leaf."""

    def __init__(self, descend: Callable[[Path], None]) -> None:
        self._descend, self._periods = descend, list(_PERIODS)
        self._next_if_wide, self._next_anyway = 1, _MANY

    def see(self, path: Path, leaves: int) -> None:
        """Take note of the path to a leaf, and refuse the tree if it is hopeless."""
        leaf = path.turns[-1]
        wide = leaf.width + leaf.work > path.limit
        if leaves >= (self._next_if_wide if wide else self._next_anyway):
            self._next_if_wide, self._next_anyway = 2 * leaves, max(self._next_anyway, 2 * leaves)
            self._estimate(path, 0, leaves)
            # A vast subtree behind one branch of many escapes descents from the root.
            vast = sum(leaf.width // turn.width > _MARGIN * path.limit for turn in path.turns[1:])
            if vast:
                self._estimate(path, vast, leaves)
        if self._periods and leaf.depth >= 2 * self._periods[0]:
            self._keep_going(path, self._periods.pop(0))

    def _estimate(self, path: Path, fixed: int, seed: int) -> None:
        """Size up the subtree below the first `fixed` choices of the path."""
        source, top, turns = np.random.default_rng(seed), path.turns[fixed], path.turns[1:]
        # Every descent meets the same forks up to the first real choice, and a loop's is dear.
        first = next((i for i in range(fixed, len(turns)) if turns[i].count > 1), len(turns) - 1)
        sizes: list[int] = []
        while len(sizes) < _DESCENTS and sum(sizes) <= _DESCENTS * _MARGIN * path.limit:
            descent = SteeredPath(path, first, lambda fork: fork.any_branch(source))
            descent.extend(path.way[first][0], turns[first].fork)
            self._descend(descent)
            sizes.append((descent.turns[-1].width + descent.turns[-1].work - top.work) // top.width)
        if min(sizes) > path.limit or sum(sizes) > _DESCENTS * _MARGIN * path.limit:
            within("branches", sum(sizes) // len(sizes), "this law has about", ADVICE)

    def _keep_going(self, path: Path, period: int) -> None:
        """Repeat a stretch of a long path. An endless loop then shows at once, not leaf by leaf."""
        start = [turn for turn in path.turns[1:] if turn.depth <= 3 * period // 2]
        stretch = cycle([turn.index for turn in start if turn.count > 1][-period:])

        def steer(fork: Fork) -> Any:
            index = next(stretch) % fork.count() if fork.count() > 1 else 0
            return next(islice(fork.branches()[0], index, None))[0]

        self._descend(SteeredPath(path, len(start), steer))
