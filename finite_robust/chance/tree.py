"""The tree of a function's choices, walked depth first."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from finite_robust.chance.forks import Fork, Shape
from finite_robust.chance.refusals import ADVICE, endless
from finite_robust.size_limits import within

Way: TypeAlias = list[tuple[Shape, Any]]
"""The choices of one run, each with the value that it took."""
Steer: TypeAlias = Callable[[Fork], Any]
_DEPTH = 2000
"""The choices that any one run may make. A chain of d choices takes d²/2 to replay."""


@dataclass(slots=True)
class Turn:
    """One choice on a path. The path up to here has the probability `weight / total`."""

    fork: Any
    count: int
    depth: int
    # Knuth's estimates: the leaves, and those of collapsed steps, if all paths were like this.
    width: int
    work: int
    remaining: Iterable[tuple[Any, int]] = ()
    weight: int = 1
    total: int = 1
    index: int = 0


_ROOT = Turn(None, count=1, depth=0, width=1, work=0)


class Path:
    """A path from the root, which comes first in `turns`. It takes a new choice's first branch."""

    __slots__ = ("limit", "turns", "way")

    def __init__(self, limit: float) -> None:
        self.limit, self.turns = limit, [_ROOT]
        self.way: Way = []

    def extend(self, shape: Shape, fork: Fork) -> Any:
        """Add a choice, and give the value that it takes."""
        last, count = self.turns[-1], fork.count()
        if count > self.limit and count > 2:
            within("branches", count, "one choice in this law has", ADVICE)
        depth, work = last.depth + (count > 1), last.work + last.width * fork.cost
        if len(self.way) >= _DEPTH:
            deepest = max(_DEPTH, int(2 * min(self.limit, 1e300) ** 0.5))
            if depth > deepest or len(self.way) > 32 * deepest:
                raise endless(deepest)
        turn = Turn(fork, count, depth, last.width * count, work)
        value = self._branch(turn, last)
        self.turns.append(turn)
        self.way.append((shape, value))
        return value

    def _branch(self, turn: Turn, last: Turn) -> Any:
        branches, total = turn.fork.branches()
        value, weight = next(branches)
        turn.remaining, turn.weight, turn.total = branches, last.weight * weight, last.total * total
        return value

    def advance(self) -> bool:
        """Go back to the last choice that has a branch left, if there is one, and take that."""
        turns, way = self.turns, self.way
        while way:
            turn = turns[-1]
            for value, weight in turn.remaining:
                turn.weight, turn.index = turns[-2].weight * weight, turn.index + 1
                way[-1] = way[-1][0], value
                return True
            del turns[-1], way[-1]
        return False


class SteeredPath(Path):
    """The first choices of another path. After them, `steer` picks each branch."""

    def __init__(self, start: Path, choices: int, steer: Steer) -> None:
        self.limit, self._steer = start.limit, steer
        self.turns, self.way = start.turns[: choices + 1], start.way[:choices]

    def _branch(self, turn: Turn, last: Turn) -> Any:
        return self._steer(turn.fork)
