"""A whole instance, whose points come and go in all its objects at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import permutations
from random import Random
from typing import Any, Literal

from finite_robust.checking.domains import any_set
from finite_robust.checking.drafts.parts import DraftPart, Impossible, ListPart, Rotation
from finite_robust.core.space import Space

_MERGED_POINTS = 16
"""On up to this many points, the shrinker tries to merge each pair."""


@dataclass(frozen=True)
class Draft:
    space: Space
    parts: tuple[DraftPart, ...]
    points: Literal["fixed", "numbered", "named"]
    """Whether points may go; and if so, whether the rest are numbered anew or keep their names."""

    @property
    def size(self) -> int:
        return self.space.size

    def values(self) -> tuple[Any, ...]:
        return tuple([part.on(self.space) for part in self.parts])

    def draft(self) -> Draft:
        return self

    def each(self, edit: Callable[[DraftPart], DraftPart], space: Space | None = None) -> Draft:
        return Draft(space or self.space, tuple(map(edit, self.parts)), self.points)

    def having(self, place: int, part: DraftPart) -> Draft:
        return Draft(self.space, (*self.parts[:place], part, *self.parts[place + 1 :]), self.points)

    def leaves(self) -> list[DraftPart]:
        """The parts, with the items of each list in its place."""
        return [leaf for p in self.parts for leaf in (p.items if isinstance(p, ListPart) else [p])]

    def with_leaves(self, changed: Mapping[int, DraftPart]) -> Draft:
        new = (changed.get(place, leaf) for place, leaf in enumerate(self.leaves()))

        def refilled(part: DraftPart) -> DraftPart:
            if isinstance(part, ListPart):
                return part.having([next(new) for _ in part.items])
            return next(new)

        return self.each(refilled)

    def take(self, columns: Sequence[int]) -> Draft:
        if not columns:
            raise Impossible("would have no point")
        named = self.points == "named"
        space = Space(map(self.space.point_at, columns)) if named else any_set(len(columns))
        return self.each(lambda part: part.take(columns), space)

    def without(self, point: int) -> Draft:
        return self.take([x for x in range(self.size) if x != point])

    def merged(self, point: int, heir: int) -> Draft:
        """Without a point, whose edges and mass go to another."""
        return self.each(lambda part: part.moved(point, heir)).without(point)

    def padded(self, space: Space) -> Draft:
        """On a space with one more point."""
        return self.each(lambda part: part.padded(), space)

    def symmetric(self, rotation: Rotation) -> Draft:
        return self.each(lambda part: part.symmetric(rotation))

    def beside(self, other: Draft, rng: Random) -> Draft:
        """The disjoint union."""
        parts = (one.beside(two, rng) for one, two in zip(self.parts, other.parts, strict=True))
        return replace(self, space=any_set(self.size + other.size), parts=tuple(parts))

    def on_fewer_points(self, merging: bool) -> Iterator[Draft]:
        """Without each point in turn, or with each merged into each other."""
        if self.points == "fixed" or (merging and self.size > _MERGED_POINTS):
            return
        for point, heir in permutations(range(self.size), 2) if merging else ():
            with suppress(Impossible):
                yield self.merged(point, heir)
        for point in () if merging else reversed(range(self.size)):
            with suppress(Impossible):
                yield self.without(point)
