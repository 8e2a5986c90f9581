"""A metric ball on a line, grid or cube. It stores no edges: it shifts whole bitsets."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from math import prod
from typing import Any, cast

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits, loops
from finite_robust.kernels.relation import Matrix, Relation
from finite_robust.kernels.rows import ROW_POINTS, Rows
from finite_robust.kernels.shift_program import GridBall, shift_program
from finite_robust.size_limits import within

_SLICE = 2**24
"""Words per call of the loop, so that Python sees Ctrl-C in time."""
_FEW_WORDS = 2**12
"""Up to here `fold` needs no numba."""


@lru_cache(maxsize=16)
def grid_ball(ball: GridBall) -> Relation:
    shifts = Shifts(ball)
    return shifts if shifts.size > ROW_POINTS else Rows(map(shifts.row, range(shifts.size)))


class Shifts(Relation):
    def __init__(self, ball: GridBall) -> None:
        self.size = prod(ball.shape)
        self.ball = ball
        self._full = bits.full(self.size)
        self._program = shift_program(ball)
        self._registers = 1 + max((shift.out for shift in self._program), default=0)
        self._result = self._program[-1].out if self._program else 0
        moves = list(dict.fromkeys((shift.axis, shift.gap) for shift in self._program))
        held = (self._registers + 2 * len(moves)) * self.size
        within(
            "entries", held, "the shifts of this ball would hold", "A smaller radius needs fewer."
        )
        self._movable = [self._can_move(*move) for move in moves]
        self._steps = [
            (out, source, extra, moves.index((axis, gap)), gap * prod(ball.shape[axis + 1 :]))
            for out, source, extra, axis, gap in self._program
        ]
        if self.size > bits.INT_POINTS and moves:
            steps, count = np.array(self._steps), max(1, 64 * _SLICE // self.size)
            self._slices = np.split(steps, range(count, len(steps), count))
            self._margin = int(steps[:, -1].max()) // 64 + 1
            self._masks = np.pad(bits.stack(self._movable, self.size), [(0,), (self._margin,)])

    def _can_move(self, axis: int, gap: int) -> Bits:
        """The points that stay on the grid when they move up the axis by `gap`."""
        mask = np.zeros(self.ball.shape, np.bool_)
        np.moveaxis(mask, axis, 0)[:-gap] = True
        return bits.from_mask(mask.ravel())

    def __reduce__(self) -> tuple[Any, ...]:
        return grid_ball, (self.ball,)

    def short_row(self, index: int, most: int) -> Sequence[int] | None:
        ball, stride = self.ball, self.size
        found = [(0, ball.bound)]  # the index on the axes so far, and the budget that is left
        for length in ball.shape[:-1]:
            stride //= length
            at, index = divmod(index, stride)
            longer = (
                (start + to * stride, left - ball.cost(abs(to - at)))
                for start, left in found
                for to in ball.near(at, length, left)
            )
            if len(found := list(islice(longer, most + 1))) > most:
                return None
        row: list[int] = []
        for start, left in found:
            near = ball.near(index, ball.shape[-1], left)
            if len(row) + len(near) > most:
                return None
            row += range(start + near.start, start + near.stop)
        return row

    def boxes(self, sets: Sequence[Bits]) -> list[Bits]:
        return self._images(sets, self._full)

    def image(self, sources: Bits) -> Bits:
        return self._images([sources], bits.empty(self.size))[0]

    def _images(self, sets: Sequence[Any], flip: Any) -> list[Bits]:
        """The image of each set, with `flip` toggled before and after."""
        if self.size <= bits.INT_POINTS or not self._steps:
            return [self._run_on_int(sources ^ flip) ^ flip for sources in sets]
        registers = np.zeros((self._registers, self._masks.shape[1]), np.uint64)
        inner = registers[:, self._margin : -self._margin]
        found: list[Bits] = []
        for sources in sets:
            np.bitwise_xor(sources.array, flip.array, out=inner[0])
            for steps in self._slices:
                loops().run_shifts(steps, self._masks, registers, self._margin)
            found.append(bits.Words(inner[self._result] ^ flip.array))
        return found

    def _run_on_int(self, sources: int) -> Any:
        registers: list[Any] = [sources] * self._registers
        for out, source, extra, move, distance in self._steps:
            here, mask = registers[source], self._movable[move]
            moved = (here & mask) << distance | here >> distance & mask
            registers[out] = here | registers[extra] | moved
        return registers[self._result]

    def fold(self, values: Array, operation: np.ufunc) -> Array:
        if operation is np.bitwise_and and values.ndim == 2 and values.size > _FEW_WORDS:
            return self._meet_words(np.ascontiguousarray(values))
        registers = [values.reshape(self.ball.shape + values.shape[1:])] * self._registers
        for out, source, extra, axis, gap in self._program:
            registers[out] = operation(registers[source], registers[extra])
            old, new = (np.moveaxis(registers[r], axis, 0) for r in (source, out))
            operation(new[gap:], old[:-gap], out=new[gap:])
            operation(new[:-gap], old[gap:], out=new[:-gap])
        return registers[self._result].reshape(values.shape)

    def _meet_words(self, words: Array) -> Array:
        from finite_robust.kernels.class_loops import meet_shifted

        registers, shape = [words] * self._registers, self.ball.shape
        spare = np.empty_like(words)
        for out, source, extra, axis, gap in self._program:
            along, stride = (prod(shape[:axis]), -1), prod(shape[axis + 1 :]) * words.shape[1]
            first, second = registers[source].reshape(along), registers[extra].reshape(along)
            meet_shifted(first, second, gap * stride, spare.reshape(along))
            registers[out], spare = spare, registers[out]
            if spare is words:
                spare = np.empty_like(words)
        return registers[self._result]

    def inverse(self) -> Shifts:
        return self

    def is_reflexive(self) -> bool:
        return True

    def recipe(self) -> Hashable:
        return self.ball

    def surely_covers(self, other: Relation) -> bool:
        if not isinstance(other, Shifts) or (other._steps and other.ball.shape != self.ball.shape):
            return False
        # A ball is a set of gaps along the axes, and from the corner every gap stays on the grid.
        theirs = other.row(0)
        return bool(theirs & self.row(0) == theirs)

    def matrix(self) -> Matrix:
        from scipy.sparse import csr_array, diags_array, kron

        shape = self.ball.shape

        def bands(axis: int, budget: int) -> list[tuple[range, int]]:
            choices = [*self.ball.choices(axis, budget), (-1, 0)]
            return [
                (range(low + 1, high + 1), left) for (high, left), (low, _) in pairwise(choices)
            ]

        @cache
        def count(axis: int, budget: int) -> int:
            if axis == len(shape):
                return 1
            return sum(
                _pairs(shape[axis], gaps) * count(axis + 1, left)
                for gaps, left in bands(axis, budget)
            )

        @cache
        def build(axis: int, budget: int) -> Any:
            if axis == len(shape):
                return csr_array([[True]])
            total: Any = None
            for gaps, left in bands(axis, budget):
                offsets = sorted({*gaps, *(-gap for gap in gaps)})
                diagonals: Any = [
                    np.ones(shape[axis] - abs(offset), np.bool_) for offset in offsets
                ]
                band = diags_array(diagonals, offsets=offsets, dtype=np.bool_)
                block = kron(band, build(axis + 1, left), format="coo").tocsr()
                total = block if total is None else total + block
            return total

        advice = "Boxes, robust regions and risks work without listing the edges."
        within("edges", count(0, self.ball.bound), "this ball has", advice)
        matrix = build(0, self.ball.bound)
        matrix.sum_duplicates()
        return cast(Matrix, matrix)


def _pairs(length: int, gaps: range) -> int:
    """The ordered pairs on a line of this length whose distance is in `gaps`."""
    both_ways = len(gaps) * (2 * length - gaps[0] - gaps[-1])
    return both_ways - length if 0 in gaps else both_ways
