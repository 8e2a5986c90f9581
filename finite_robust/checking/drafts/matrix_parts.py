"""The objects on a space as matrices, with a column per point."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import Any, Self

import numpy as np

from finite_robust.checking.drafts.parts import DraftPart, Impossible, Rotation
from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.classifier import from_disjoint
from finite_robust.core.hypothesis_class import HypothesisClass, from_table
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation, from_relation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.kernels import bit_matrix, bits, combined
from finite_robust.kernels.bits import Array
from finite_robust.kernels.rows import Rows

MOST_MEMBERS = 256
_POWERS = 1 << np.arange(62)


def _runs(count: int) -> Iterator[slice]:
    """All of 0..count−1, then its halves, its quarters and so on, down to each number alone."""
    width = count
    while width:
        yield from (slice(start, start + width) for start in range(0, count, width))
        width //= 2


def _region(space: Space, flags: Array) -> Region:
    few = len(flags) <= len(_POWERS)
    return space.region_of(int(flags @ _POWERS[: len(flags)]) if few else bits.from_mask(flags))


def transitive_closure(matrix: Array) -> Array:
    while ((longer := matrix | matrix @ matrix) != matrix).any():
        matrix = longer
    return matrix


def distinct(rows: Array) -> Array:
    """Each row in its first place only."""
    first: dict[bytes, int] = {}
    for place, row in enumerate(rows):
        first.setdefault(row.tobytes(), place)
    return rows if len(first) == len(rows) else rows[list(first.values())]


def _continued(rows: Array, point: int) -> Array:
    """A new column has the usual answer at the point. Each exception is followed by its mirror."""
    usual = np.bincount(rows[:, point], minlength=1).argmax()
    grown = np.pad(rows, [(0, 0), (0, 1)], constant_values=usual)
    exceptions = np.flatnonzero(rows[:, point] != usual)
    mirrors = grown[exceptions]
    mirrors[:, [point, -1]] = mirrors[:, [-1, point]]
    return np.insert(grown, exceptions + 1, mirrors, 0)


class Matrix(DraftPart):
    """`names` says what the numbers or the rows stand for."""

    def __init__(self, matrix: Array, names: Sequence[Hashable] = (), value: Any = None) -> None:
        self.matrix, self.names, self.value = matrix, names, value

    def having(self, matrix: Array) -> Self:
        return type(self)(matrix, self.names)

    def on(self, space: Space) -> Any:
        if self.value is None or self.value.space is not space:
            self.value = self._build(space)
        return self.value

    def _build(self, space: Space) -> Any:
        raise NotImplementedError

    def take(self, columns: Sequence[int]) -> Self:
        return self.having(self.matrix[:, columns])

    def padded(self) -> Self:
        return self.having(np.hstack([self.matrix, np.zeros_like(self.matrix[:, :1])]))

    def simpler(self) -> Iterator[Self]:
        """With some entries set to 0."""
        rows, columns = self.matrix.nonzero()
        for run in _runs(len(rows)):
            matrix = self.matrix.copy()
            matrix[rows[run], columns[run]] = 0
            yield self.having(matrix)

    def beside(self, other: Self, rng: Random) -> Self:
        return self.having(np.hstack([self.matrix, other.matrix]))

    def _column(self, rng: Random, point: int | None) -> int:
        return rng.randrange(self.matrix.shape[1]) if point is None else point


class Edges(Matrix):
    """A perturbation. Edits mostly keep it reflexive, symmetric or transitive, if it is."""

    def _build(self, space: Space) -> Perturbation:
        if space.size <= len(_POWERS):
            return from_relation(space, Rows((self.matrix @ _POWERS[: space.size]).tolist()))
        rows = [row.nonzero()[0].tolist() for row in self.matrix]
        return from_relation(space, combined.from_lists(rows))

    def take(self, columns: Sequence[int]) -> Self:
        return self.having(self.matrix[columns][:, columns])

    def padded(self) -> Self:
        return self.beside(self.having(np.ones((1, 1), np.bool_)), None)

    def moved(self, source: int, target: int) -> Self:
        matrix = self.matrix.copy()
        matrix[target] |= matrix[source]
        matrix[:, target] |= matrix[:, source]
        return self.having(matrix)

    def edited(self, rng: Random, point: int | None = None) -> Self:
        old, size = self.matrix, len(self.matrix)
        matrix, x, z = old.copy(), self._column(rng, point), rng.randrange(size)
        if x == z and size > 1 and rng.random() < 0.7:
            z = (x + rng.randrange(1, size)) % size
        if rng.random() < 0.5:
            x, z = z, x
        move = rng.randrange(8)
        if move == 0:  # x becomes a twin of z
            return self.take([z if y == x else y for y in range(size)])
        if move == 1:  # x keeps one neighbor at most
            matrix[x] = matrix[:, x] = False
            matrix[x, x], matrix[x, z] = old[x, x], rng.random() < 0.5 or (x == z and old[x, x])
        elif move == 2 and old[x].any():  # one of its edges goes elsewhere
            gone = rng.choice(old[x].nonzero()[0].tolist())
            matrix[x, gone], matrix[x, z] = gone == x, True
        else:
            matrix[x, z] ^= True
        if rng.random() < 0.85 and (old == old.T).all():
            matrix = old ^ ((matrix ^ old) | (matrix ^ old).T)
        if rng.random() < 0.6 and not (old @ old > old).any():
            matrix = transitive_closure(matrix)
        return self.having(matrix)

    def simpler(self) -> Iterator[Self]:
        yield from super().simpler()
        for x, z in zip(*np.triu(self.matrix & self.matrix.T, 1).nonzero(), strict=True):
            matrix = self.matrix.copy()
            matrix[x, z] = matrix[z, x] = False
            yield self.having(matrix)

    def symmetric(self, rotation: Rotation) -> Self:
        kept, turned = self.matrix & (rotation.turns == 0)[:, None], np.array(rotation.turned)
        matrix = kept[turned[:, :, None], turned[:, None, :]].any(0)
        return self.having(matrix | matrix.T if (self.matrix == self.matrix.T).all() else matrix)

    def beside(self, other: Self, rng: Random | None) -> Self:
        size = len(self.matrix)
        matrix = np.zeros((size + len(other.matrix),) * 2, np.bool_)
        matrix[:size, :size], matrix[size:, size:] = self.matrix, other.matrix
        return self.having(matrix)


class Answers(Matrix):
    """A classifier: one row, which gives each point the place of its answer among the `names`."""

    def _build(self, space: Space) -> Any:
        row, labels = self.matrix[0], enumerate(self.names)
        regions = {y: _region(space, row == code) for code, y in labels if y is not ABSTAIN}
        return from_disjoint(space, regions)

    def edited(self, rng: Random, point: int | None = None) -> Self:
        matrix, count = self.matrix.copy(), len(self.names)
        row, x = rng.randrange(len(matrix)), self._column(rng, point)
        matrix[row, x] = (matrix[row, x] + rng.randrange(1, max(2, count))) % count
        return self.having(matrix)

    def continued_among(self, items: Sequence[Self], point: int, size: int) -> list[Self]:
        rows = _continued(np.vstack([item.matrix for item in items]), point)
        return [self.having(row[None]) for row in rows]

    def _shifted(self, matrix: Array, shift: int | Array) -> Array:
        count = len(self.names) - (ABSTAIN in self.names)  # ⊥ is last, and stays
        return np.where(matrix < count, (matrix + shift) % count, matrix)

    def symmetric(self, rotation: Rotation) -> Self:
        first = self.matrix[:, rotation.first]
        return self.having(self._shifted(first, rotation.turns * rotation.shift))


class Membership(Answers):
    """A region. Its answers are False and True."""

    def _build(self, space: Space) -> Region:
        return _region(space, self.matrix[0] == 1)


class Members(Answers):
    """A class: a row for each member."""

    def having(self, matrix: Array) -> Self:
        if len(matrix) > max(MOST_MEMBERS, len(self.matrix)):
            raise Impossible("would have too many members")
        return super().having(distinct(matrix))

    def _build(self, space: Space) -> HypothesisClass:
        first, *others = self.names
        stored = {y: bit_matrix.from_mask(self.matrix == code) for code, y in enumerate(others, 1)}
        return from_table(space, AnswerTable(len(self.matrix), space.size, dict(stored), first))

    def edited(self, rng: Random, point: int | None = None) -> Self:
        matrix, count, move = self.matrix, len(self.names), rng.randrange(8)
        if not len(matrix):
            return self.having(np.array([rng.choices(range(count), k=matrix.shape[1])]))
        place, x = rng.randrange(len(matrix)), self._column(rng, point)
        row = self.having(matrix[[place]])
        if move < 2 and point is None:
            return self.having(np.delete(matrix, place, 0))
        if move < 5:  # a neighbor of a member joins
            new = super(Members, row).edited(rng, point).matrix
            return self.having(np.insert(matrix, rng.randint(0, len(matrix)), new, 0))
        if move == 5:
            matrix = matrix.copy()
            matrix[:, x] = rng.choices(range(count), k=len(matrix))
            return self.having(matrix)
        return super().edited(rng, point)

    def continued(self, point: int, size: int) -> Self:
        return self.having(_continued(self.matrix, point))

    def continued_among(self, items: Sequence[Self], point: int, size: int) -> list[Self]:
        return [item.continued(point, size) for item in items]

    def simpler(self) -> Iterator[Self]:
        yield from (self.having(np.delete(self.matrix, run, 0)) for run in _runs(len(self.matrix)))
        if np.count_nonzero(self.matrix) <= MOST_MEMBERS:
            yield from super().simpler()

    def symmetric(self, rotation: Rotation) -> Self:
        """The orbits that it holds in full, and those of a few members that have none of theirs."""
        rows, turns = self.matrix, range(rotation.order)
        orbits = np.stack(
            [self._shifted(rows[:, rotation.turned[t]], t * rotation.shift) for t in turns], 1
        )
        members = {row.tobytes() for row in rows}
        images = [{row.tobytes() for row in orbit} for orbit in orbits]
        whole = [i for i, orbit in enumerate(images) if orbit <= members]
        new = [i for i, orbit in enumerate(images) if len(orbit & members) == 1 < len(orbit)]
        kept = whole + new[: 1 + len(rows) % 3] or [*range(min(1, len(rows)))]
        return self.having(orbits[kept].reshape(-1, rotation.size))

    def beside(self, other: Self, rng: Random) -> Self:
        """The product, or each member with the first answer on the other space."""
        ours, theirs = self.matrix, other.matrix
        if len(ours) * len(theirs) <= MOST_MEMBERS and rng.random() < 0.7:
            return self.having(products(ours, theirs))
        left = np.pad(ours, [(0, 0), (0, theirs.shape[1])])
        return self.having(np.vstack([left, np.pad(theirs, [(0, 0), (ours.shape[1], 0)])]))


def products(ours: Array, theirs: Array) -> Array:
    """Each of our rows, followed by each of theirs."""
    return np.hstack([np.repeat(ours, len(theirs), 0), np.tile(theirs, (len(ours), 1))])
