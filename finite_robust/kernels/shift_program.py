"""A metric ball on a grid as a short program of shifts along the axes.

A distance is a sum of costs, one per axis, and the ball is what a budget can pay for. So the ball
on the axes from i on is a union, over how far one moves along axis i, of the balls on the later
axes with what is left of the budget.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import isqrt
from typing import NamedTuple


@dataclass(frozen=True)
class GridBall:
    """The points within a radius. `bound` is that radius (for l2, its square), rounded down."""

    shape: tuple[int, ...]
    metric: str
    bound: int

    def cost(self, gap: int) -> int:
        """What it costs to differ by `gap` along one axis."""
        if self.metric == "linf":
            return 0 if gap <= self.bound else self.bound + 1
        return {"hamming": min(gap, 1), "l1": gap, "l2": gap * gap}[self.metric]

    def near(self, at: int, length: int, budget: int) -> range:
        """The places on an axis of this length that the budget reaches from `at`."""
        gap = isqrt(budget) if self.metric == "l2" else budget
        if self.metric == "hamming" and budget:
            gap = length
        return range(max(0, at - gap), min(length, at + gap + 1))

    def then(self, other: GridBall) -> GridBall | None:
        """The ball that two moves in a row reach, where it is sure to be one.

        Under l1, linf and hamming a shortest path stays on the grid and passes every whole
        distance, so radii add. Under l2 they do not.
        """
        if (self.shape, self.metric) != (other.shape, other.metric) or self.metric == "l2":
            return None
        return GridBall(self.shape, self.metric, self.bound + other.bound)

    def choices(self, axis: int, budget: int) -> Iterator[tuple[int, int]]:
        """Pairs (gap, budget left for the later axes), longest gap first.

        A gap stands for the shorter ones too, down to the next pair's.
        """
        gaps = range(self.shape[axis])
        useful = sum(self.cost(length - 1) for length in self.shape[axis + 1 :])
        left = -1
        while left < min(useful, budget):
            gap = bisect_right(gaps, budget - left - 1, key=self.cost) - 1
            left = min(budget - self.cost(gap), useful)
            yield gap, left


class Shift(NamedTuple):
    """out = source, moved by 0 or ±gap along the axis, together with extra."""

    out: int
    source: int
    extra: int
    axis: int
    gap: int


def shift_program(ball: GridBall) -> list[Shift]:
    """Shifts that turn the set in register 0 into its ball, in the last one's `out`."""
    values: dict[tuple[int, int, int, int], int] = {}

    def widen(source: int, axis: int, distance: int, extra: int | None) -> int:
        covered = 0
        while covered < distance:
            gap = min(covered + 1, distance - covered)  # a longer jump would leave holes
            covered += gap
            joined = extra if extra is not None and covered == distance else source
            source = values.setdefault((source, joined, axis, gap), len(values) + 1)
        return source

    @cache
    def build(axis: int, budget: int) -> int:
        if axis == len(ball.shape):
            return 0
        (reach, left), *nearer = ball.choices(axis, budget)
        value = build(axis + 1, left)
        for gap, left in nearer:  # Horner's scheme: what joins later moves less far
            value, reach = widen(value, axis, reach - gap, build(axis + 1, left)), gap
        return widen(value, axis, reach, None)

    return _in_registers(list(values) if build(0, ball.bound) else [])


def _in_registers(steps: list[tuple[int, int, int, int]]) -> list[Shift]:
    """Step i makes the value i+1. A register is used again once its value is dead."""
    last_use = {value: i for i, step in enumerate(steps) for value in step[:2]}
    register, free, count = {0: 0}, list[int](), 1
    program = []
    for i, (source, extra, axis, gap) in enumerate(steps):
        if not free:
            free.append(count)
            count += 1
        register[i + 1] = free.pop()
        program.append(Shift(register[i + 1], register[source], register[extra], axis, gap))
        free += [register[value] for value in {source, extra} if last_use[value] == i]
    return program
