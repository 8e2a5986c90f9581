"""One argument of a claim, in a form that can be edited."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from fractions import Fraction
from random import Random
from typing import Any, Self

import numpy as np

from finite_robust.core.space import Space
from finite_robust.exact import Mass

_ROUND_DENOMINATORS = (1, 2, 3, 4, 6, 10, 30, 100, 300, 1000)


class Impossible(Exception):  # noqa: N818
    """The edit would leave no valid object."""


class Rotation:
    """Turns the points in cycles of `order`, and with each turn shifts the labels by `shift`.

    The points that are left over stay in place.
    """

    def __init__(self, size: int, order: int, shift: int) -> None:
        self.size, self.order, self.shift = size, order, shift
        points = np.arange(size)
        moves = points < size - size % order
        self.turns = np.where(moves, points % order, 0)
        """The place of each point in its cycle."""
        self.first = points - self.turns
        """The first point of each point's cycle."""
        turned = (self.first + (self.turns - turns) % order for turns in range(order))
        self.turned: list[list[int]] = [np.where(moves, row, points).tolist() for row in turned]
        """For each number of turns, where each point comes from."""


class DraftPart:
    """A value that no edit touches. The subclasses say what each edit does to their kind."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def on(self, space: Space) -> Any:
        """The argument itself."""
        return self.value

    def take(self, columns: Sequence[int]) -> Self:
        """On these points alone, in this order. A point that is named twice gets a twin."""
        return self

    def padded(self) -> Self:
        """With one more point, which takes no part in anything."""
        return self

    def continued(self, point: int, size: int) -> Self:
        """With a new point like this one. A member or item that singles it out gets a copy.

        So n singletons become n + 1, where a twin would only have doubled a column.
        """
        return self.take([*range(size), point])

    def continued_among(self, items: Sequence[Self], point: int, size: int) -> list[Self]:
        """The same for a list of parts of this kind."""
        return [item.continued(point, size) for item in items]

    def moved(self, source: int, target: int) -> Self:
        """With the edges and the mass of one point handed to another."""
        return self

    def edited(self, rng: Random, point: int | None = None) -> Self:
        """After a small random change, at this point if one is given."""
        return self

    def simpler(self) -> Iterator[Self]:
        """Smaller versions on the same points, the boldest first."""
        return iter(())

    def symmetric(self, rotation: Rotation) -> Self:
        """Changed so that the rotation maps it to itself."""
        return self

    def beside(self, other: Self, rng: Random) -> Self:
        """On the disjoint union of the two spaces."""
        return self


class SpacePart(DraftPart):
    """The space itself."""

    def on(self, space: Space) -> Space:
        return space


class ListedPart(DraftPart):
    """One of the values that the user listed."""

    def __init__(self, options: Sequence[Any], place: int) -> None:
        self._options, self._place, self.value = options, place, options[place]

    def edited(self, rng: Random, point: int | None = None) -> Self:
        return type(self)(self._options, rng.randrange(len(self._options)))

    def simpler(self) -> Iterator[Self]:
        places = {*range(min(self._place, 8)), self._place // 2, max(0, self._place - 1)}
        return (type(self)(self._options, place) for place in sorted(places - {self._place}))


class PointPart(DraftPart):
    """A point, by its index."""

    def __init__(self, index: int, size: int) -> None:
        self._index, self._size = index, size

    def on(self, space: Space) -> Any:
        return space.point_at(self._index)

    def take(self, columns: Sequence[int]) -> Self:
        if self._index not in columns:
            raise Impossible("is that point")
        return type(self)(columns.index(self._index), len(columns))

    def padded(self) -> Self:
        return type(self)(self._index, self._size + 1)

    def continued_among(self, items: Sequence[Self], point: int, size: int) -> list[Self]:
        indices = (x for item in items for x in [item._index, *[size] * (item._index == point)])
        return [type(self)(x, size + 1) for x in indices]

    def moved(self, source: int, target: int) -> Self:
        return type(self)(target, self._size) if self._index == source else self

    def edited(self, rng: Random, point: int | None = None) -> Self:
        return type(self)(rng.randrange(self._size), self._size)

    def beside(self, other: Self, rng: Random) -> Self:
        index = rng.choice([self._index, self._size + other._index])
        return type(self)(index, self._size + other._size)


class RealPart(DraftPart):
    """A real number."""

    def __init__(self, value: Fraction) -> None:
        self.value = Mass(value)

    def edited(self, rng: Random, point: int | None = None) -> Self:
        step = Fraction(rng.choice([-1, 1]), rng.choice([1, 2, 3, 4, 10, 30, 100, 1000]))
        return type(self)((self.value + step).limit_denominator(3000))

    def simpler(self) -> Iterator[Self]:
        for bound in _ROUND_DENOMINATORS:
            if bound < self.value.denominator:
                below = self.value * bound // 1
                yield type(self)(self.value.limit_denominator(bound))
                yield from (type(self)(Fraction(top, bound)) for top in (below, below + 1))
        if abs(self.value) >= 1:
            yield type(self)(Fraction(int(self.value / 2)))


class ListPart(DraftPart):
    """A list or tuple. `lengths` are those that it may have."""

    def __init__(self, items: Sequence[DraftPart], sequence: type, lengths: range) -> None:
        self.items, self._sequence, self._lengths = items, sequence, lengths

    def having(self, items: Sequence[DraftPart]) -> Self:
        if len(items) not in self._lengths:
            raise Impossible("would have another length")
        changed = copy(self)
        changed.items = items
        return changed

    def on(self, space: Space) -> Any:
        return self._sequence([item.on(space) for item in self.items])

    def take(self, columns: Sequence[int]) -> Self:
        return self.having([item.take(columns) for item in self.items])

    def padded(self) -> Self:
        return self.having([item.padded() for item in self.items])

    def continued(self, point: int, size: int) -> Self:
        return self.having(self.items[0].continued_among(self.items, point, size))

    def moved(self, source: int, target: int) -> Self:
        return self.having([item.moved(source, target) for item in self.items])

    def edited(self, rng: Random, point: int | None = None) -> Self:
        items, place = list(self.items), rng.randrange(len(self.items))
        move = rng.randrange(12) if point is None else 11
        if move < 2 and len(self._lengths) > 1:  # one or two more, which keeps a length odd
            for _ in range(1 + move):
                new = rng.choice(items)
                items.insert(rng.randint(0, len(items)), rng.choice([new, new.edited(rng)]))
        elif move < 4 and len(self._lengths) > 1:
            del items[place : place + move - 1]
        elif move == 4:
            items.insert(rng.randrange(len(items)), items.pop(place))
        elif move == 5:
            items[place] = rng.choice(items)
        else:
            items[place] = items[place].edited(rng, point)
        return self.having(items)

    def simpler(self) -> Iterator[Self]:
        items = self.items
        if len(items) - 1 in self._lengths:
            yield from (self.having([*items[:i], *items[i + 1 :]]) for i in range(len(items)))
        if len(items) - 2 in self._lengths:
            for j in range(len(items)):
                for i in range(j):
                    yield self.having([*items[:i], *items[i + 1 : j], *items[j + 1 :]])
        for i, item in enumerate(items):
            yield from (self.having([*items[:i], new, *items[i + 1 :]]) for new in item.simpler())

    def symmetric(self, rotation: Rotation) -> Self:
        """Each item is symmetric; or, if a cycle's length will do, the items are one orbit."""
        if rotation.order in self._lengths and not rotation.shift:
            return self.having([self.items[0].take(columns) for columns in rotation.turned])
        return self.having([item.symmetric(rotation) for item in self.items])

    def beside(self, other: Self, rng: Random) -> Self:
        ours, theirs, start = self.items, other.items, rng.choice([0, 1])
        places = range(max(len(ours), len(theirs)))
        pairs = ((ours[i % len(ours)], theirs[(i + start) % len(theirs)]) for i in places)
        return self.having([one.beside(two, rng) for one, two in pairs])
