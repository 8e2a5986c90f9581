"""U⁻¹(U) as a network, whose paths lead from the examples of one label to their rivals.

A small ball on a grid gets an arc for each conflict. Any other network has layers, and far fewer
arcs: a chain keeps its middle points as nodes, and a ball keeps the shifts that make it, so a
radius r on a square grid costs about log r arcs a point under linf, and not r².
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise, product
from math import prod
from typing import TypeAlias

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array
from finite_robust.kernels.combined import Chain, Union, then
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import Rows
from finite_robust.kernels.shift_program import GridBall, shift_program
from finite_robust.kernels.shifts import Shifts
from finite_robust.size_limits import ceiling, within

_FIRST, _LAST = 0, 1
_SHORT, _FEW_OFFSETS = 8, 1100
"""Up to here the cut is faster with an arc for each conflict than with layers."""


@dataclass(frozen=True)
class _GridStep:
    """Each point goes `gap` along an axis of a grid, if it can. Sets are boolean masks."""

    shape: tuple[int, ...]
    axis: int
    gap: int

    def _shifted(self, mask: Array, gap: int) -> Array:
        if not gap:
            return mask
        old = mask.reshape(prod(self.shape[: self.axis]), self.shape[self.axis], -1)
        new = np.zeros_like(old)
        ahead, behind = slice(abs(gap), None), slice(None, -abs(gap))
        new[:, ahead if gap > 0 else behind] = old[:, behind if gap > 0 else ahead]
        return new.ravel()

    def image(self, sources: Array) -> Array:
        return self._shifted(sources, self.gap)

    def preimage(self, targets: Array) -> Array:
        return self._shifted(targets, -self.gap)

    def edges(self, sources: Array, targets: Array) -> tuple[Array, Array]:
        tails = np.flatnonzero(sources & self.preimage(targets))
        return tails, tails + self.gap * prod(self.shape[self.axis + 1 :])


@dataclass(frozen=True)
class _StoredStep:
    """The same for a relation that stores its edges."""

    relation: Relation

    def image(self, sources: Array) -> Array:
        return bits.to_mask(self.relation.image(bits.from_mask(sources)), len(sources))

    def preimage(self, targets: Array) -> Array:
        return ~bits.to_mask(self.relation.boxes([bits.from_mask(~targets)])[0], len(targets))

    def edges(self, sources: Array, targets: Array) -> tuple[Array, Array]:
        rows, size = np.flatnonzero(sources), len(sources)
        if isinstance(self.relation, Rows):  # with no scipy
            table = [bits.to_mask(self.relation.row(x), size) for x in rows.tolist()]
            places, heads = np.nonzero(np.array(table, np.bool_).reshape(-1, size) & targets)
            return rows[places], heads
        matrix = self.relation.matrix()[rows]
        wanted = targets.take(matrix.indices)
        return np.repeat(rows, np.diff(matrix.indptr))[wanted], matrix.indices[wanted]


_Step: TypeAlias = _GridStep | _StoredStep
_Link: TypeAlias = tuple[int, _Step, int]
"""A layer, a step, and the layer where it ends."""


def _links(relation: Relation, start: int, end: int, fresh: Iterator[int]) -> Iterator[_Link]:
    """The links into a layer come before those out of it."""
    if isinstance(relation, Union):
        for part in relation.parts:
            yield from _links(part, start, end, fresh)
    elif isinstance(relation, Chain):
        layers = [start, *(next(fresh) for _ in relation.steps[1:]), end]
        for step, (before, after) in zip(relation.steps, pairwise(layers), strict=True):
            yield from _links(step, before, after, fresh)
    elif isinstance(relation, Shifts):
        yield from _ball_links(relation.ball, start, end, fresh)
    else:
        yield start, _StoredStep(relation), end


def _ball_links(ball: GridBall, start: int, end: int, fresh: Iterator[int]) -> Iterator[_Link]:
    program, layers, stay = shift_program(ball), {0: start}, _GridStep(ball.shape, 0, 0)
    if not program:
        yield start, stay, end
    for number, (out, source, extra, axis, gap) in enumerate(program, 1):
        layer = end if number == len(program) else next(fresh)
        for move in (0, gap, -gap):
            yield layers[source], _GridStep(ball.shape, axis, move), layer
        if extra != source:
            yield layers[extra], stay, layer
        layers[out] = layer


def _on_a_path(links: list[_Link], sources: Array, targets: Array) -> dict[int, Array]:
    """For each layer, the points on some path from a source to a target."""
    useful: dict[int, Array] = defaultdict(lambda: np.zeros_like(sources), {_LAST: targets})
    for start, step, end in reversed(links):
        useful[start] |= step.preimage(useful[end])
    live: dict[int, Array] = defaultdict(lambda: np.zeros_like(sources), {_FIRST: sources})
    for start, step, end in links:
        live[end] |= step.image(live[start]) & useful[end]
    return live


def _require_room(arcs: int) -> None:
    within("edges", 2 * arcs, "the network of conflicts, stored both ways, has about")


def _offsets(ball: GridBall) -> Array | None:
    """The steps between the centers of two balls that meet, unless there may be many."""
    reach = [ball.near(0, length, ball.bound)[-1] for length in ball.shape]
    if max(reach) > _SHORT or prod(4 * gap + 1 for gap in reach) > _FEW_OFFSETS:
        return None
    box = product(*(range(-gap, gap + 1) for gap in reach))
    moves = np.array([move for move in box if sum(map(ball.cost, map(abs, move))) <= ball.bound])
    steps = (moves[:, None] - moves).reshape(-1, len(reach))
    return np.array(sorted({*map(tuple, steps.tolist())}))


def _direct(
    shape: tuple[int, ...], offsets: Array, sources: Array, targets: Array
) -> tuple[int, Array, Array]:
    """One arc for each conflict. A margin around the grid makes each offset one flat number."""
    margin = [(gap, gap) for gap in offsets.max(axis=0).tolist()]
    padded = np.pad(sources.reshape(shape), margin)
    starts, ends = np.flatnonzero(padded), np.flatnonzero(np.pad(targets.reshape(shape), margin))
    numbers = np.zeros(padded.size, np.int32)  # the first node is no target
    numbers[ends] = np.arange(len(starts), len(starts) + len(ends))
    met = numbers.take(starts[:, None] + offsets @ np.array(padded.strides, np.intp)).ravel()
    arcs = np.flatnonzero(met != 0)
    return len(starts) + len(ends), (arcs // len(offsets)).astype(np.int32), met.take(arcs)


def conflict_network(
    relation: Relation, sources: Array, targets: Array
) -> tuple[int, Array, Array]:
    """The number of nodes, and the tails and heads of arcs, for two masks.

    The first nodes are the sources in order, and the next are the targets. A path leads from a
    source to a target exactly if their rows meet.
    """
    offsets = _offsets(relation.ball) if isinstance(relation, Shifts) else None
    if offsets is not None and np.count_nonzero(sources) * len(offsets) <= ceiling("edges"):
        return _direct(relation.ball.shape, offsets, sources, targets)  # type: ignore[attr-defined]
    links = list(_links(then(relation, relation.inverse()), _FIRST, _LAST, count(2)))
    within("entries", len(links) * len(sources), "the layers of the network of conflicts have")
    live = _on_a_path(links, sources, targets)
    live[_LAST] = targets
    sizes = {layer: int(np.count_nonzero(live[layer])) for layer in (_FIRST, _LAST, *live)}
    nodes = sum(sizes.values())
    _require_room(nodes)
    firsts = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))

    def numbered(layer: int, points: Array) -> Array:
        table = np.empty(len(sources), np.int32)
        table[live[layer]] = np.arange(firsts[layer], firsts[layer] + sizes[layer])
        return table.take(points)

    tails, heads, arcs = [], [], 0
    for start, step, end in links:
        before, after = step.edges(live[start], live[end])
        _require_room(arcs := arcs + len(before))
        tails.append(numbered(start, before))
        heads.append(numbered(end, after))
    return nodes, np.concatenate(tails), np.concatenate(heads)
