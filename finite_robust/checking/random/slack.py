"""How near an instance came to failing, and the pool of the nearest ones."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import isfinite, log2
from random import Random
from typing import Any, NamedTuple

from finite_robust.bounds.reals import ExactReal
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.random.comparison_log import Comparison
from finite_robust.core.region import Region
from finite_robust.exact import Mass

NUMBERS = frozenset({int, float, Fraction, Mass, ExactReal})
_SETS = frozenset({set, frozenset, Region})
_LOOKED_AT = 100
"""So many of the last comparisons are read."""
_RETURNED = -1

Goal = tuple[str | None, int | None]
"""The premise that failed, or None if all were met; and the comparison that is to turn."""


class Gap(NamedTuple):
    """The two sides of a comparison, and how far they are from changing its answer."""

    left: float = 0
    right: float = 0
    size: float = 0
    turns: int = 0
    """How often a premise in a loop was met before it failed."""

    def relative(self) -> float:
        return self.size / scale if (scale := abs(self.left) + abs(self.right)) else 1


class Slack(NamedTuple):
    unmet: str | None
    log: Sequence[Comparison]
    gaps: dict[Goal, Gap]
    """The comparison that decided comes first."""


def slack_of(ending: bool | AtMost | str, log: Sequence[Comparison]) -> Slack:
    """`ending` is what the claim returned, or the name of the premise that failed."""
    unmet = ending if isinstance(ending, str) else None
    gaps: dict[Goal, Gap] = {}
    if isinstance(ending, AtMost) and (gap := _gap(ending.lhs, ending.rhs)):
        gaps[None, _RETURNED] = gap._replace(size=gap.right - gap.left)
    for number, _, left, right in log[: -_LOOKED_AT - 1 : -1]:
        if (gap := _gap(left, right)) and not (gaps and log[-1][2] is left and log[-1][3] is right):
            known = gaps.get((unmet, number))
            if known is None and len(gaps) == 3:
                break
            if known is None or gap.size < known.size:
                gaps[unmet, number] = gap
            if unmet is not None:
                turns = sum(earlier[0] == number for earlier in log[-_LOOKED_AT:])
                gaps[unmet, number] = gap._replace(turns=min(turns, 12))
                break
    return Slack(unmet, log, gaps or {(unmet, None): Gap()})


def _gap(left: Any, right: Any) -> Gap | None:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        try:
            left, right = float(left), float(right)
        except OverflowError:
            return None
        return Gap(left, right, abs(left - right)) if isfinite(left - right) else None
    if type(left) in _SETS and type(right) in _SETS:
        return Gap(len(left), len(right), len(set(left) ^ set(right)))
    return None


def _rounded(number: float) -> int:
    """Twelfths up to 1, and ever coarser steps beyond."""
    return round(12 * number) if abs(number) <= 1 else round(12 + 6 * log2(abs(number)))


class Niches:
    """For each size and each pair of sides, the latest instance with the least gap.

    Many instances are tight for a dull reason, such as 0 ≤ 0. They fill one niche, and no more.
    """

    def __init__(self) -> None:
        self._places: dict[Hashable, int] = {}
        self._entries: list[tuple[Gap, Any]] = []

    def offer(self, size: int, gap: Gap, instance: Any) -> None:
        niche = size, gap.turns, _rounded(gap.left), _rounded(gap.right)
        place = self._places.setdefault(niche, len(self._entries))
        if place == len(self._entries):
            self._entries.append((gap, instance))
        elif gap.size <= self._entries[place][0].size:
            self._entries[place] = gap, instance

    def pick(self, rng: Random, relative: bool) -> tuple[Gap, Any]:
        """The winner of a tournament."""
        rivals = rng.choices(self._entries, k=rng.choice([1, 4, 16, 64]))
        if rng.random() < 0.6:  # ties go to the smaller, which costs less and has room to grow
            rivals.sort(key=lambda entry: entry[1].size)
        return min(rivals, key=lambda entry: entry[0].relative() if relative else entry[0].size)


class Pool:
    def __init__(self) -> None:
        self._niches: dict[Goal, Niches] = {}
        self._progress: dict[Goal, float] = {}

    def __bool__(self) -> bool:
        return bool(self._niches)

    def offer(self, size: int, slack: Slack, instance: Any) -> None:
        for rank, (goal, gap) in enumerate(slack.gaps.items()):
            if goal not in self._niches:
                self._niches[goal] = Niches()
                self._progress[goal] = len({comparison[0] for comparison in slack.log})
            if goal[0] is None:
                self._progress[goal] = 1000 - rank
            self._niches[goal].offer(size, gap, instance)

    def pick(self, rng: Random, relative: bool) -> tuple[Goal, Gap, Any]:
        """An instance for one of the goals, most often for the one that lies furthest on."""
        goals = sorted(self._niches, key=self._progress.__getitem__, reverse=True)
        goal = goals[0] if rng.random() < 0.6 else goals[int(len(goals) * rng.random() ** 2)]
        return goal, *self._niches[goal].pick(rng, relative)
