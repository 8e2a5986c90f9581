"""Subsets of a space, and their algebra."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import reduce
from operator import and_, or_, sub
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from finite_robust.core.arguments import read_collection, wrong_kind
from finite_robust.core.immutable import Immutable, read_only
from finite_robust.formatting.tables import Block
from finite_robust.formatting.text import listing, magnitude, name_of, plural, show
from finite_robust.formatting.views import Viewable
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits

if TYPE_CHECKING:
    from finite_robust.core.space import Space

A_SPACE = "a Space, such as fr.Space([...]), fr.line(n) or U.space"
_HASHED_AT_ONCE = 2**20


class Region(Immutable, Set[Any]):
    """A subset of a space, with `~` and all the operators and methods of a frozenset.

    It iterates and prints in the space's order. It equals any set, list or space with just its
    points, but no region of another space. `points` may also be a boolean mask.

    >>> R = fr.Region(fr.line(5), [3, 1])
    >>> R, ~R, R | {0}, R == {1, 3}
    ({1, 3}, {0, 2, 4}, {0, 1, 3}, True)
    """

    __slots__ = ("_bits", "_hashed", "_space")
    __array_ufunc__ = None  # so that `mask & region` comes to us, not to numpy
    __pandas_priority__ = 5000  # and not to pandas
    _instead: ClassVar = {
        "add append []=": "R.with_point(x)",
        "remove discard pop del": "R.without_point(x)",
        "update extend": "R | points",
        "difference_update": "R - points",
        "intersection_update": "R & points",
        "symmetric_difference_update": "R ^ points",
        "clear": "R.space.nothing()",
    }
    bits: Bits = read_only("bits")
    _bits: Bits
    _hashed: int
    _space: Space
    space: Space = read_only("space")

    def __init__(self, space: Space, points: Iterable[Hashable] = ()) -> None:
        if not hasattr(space, "bits_of"):
            raise wrong_kind(space, A_SPACE, "the first argument")
        self._space, self._bits = space, space.bits_of(points)

    def to_array(self) -> Array:
        """A boolean mask, in the order of the space."""
        return bits.to_mask(self._bits, self._space._size)

    def __and__(self, other: Iterable[Hashable]) -> Region:
        return new_region(self._space, self._bits & self._space.bits_of(other))

    def __or__(self, other: Iterable[Hashable]) -> Region:
        return new_region(self._space, self._bits | self._space.bits_of(other))

    def __xor__(self, other: Iterable[Hashable]) -> Region:
        return new_region(self._space, self._bits ^ self._space.bits_of(other))

    def __sub__(self, other: Iterable[Hashable]) -> Region:
        return new_region(self._space, self._bits ^ (self._bits & self._space.bits_of(other)))

    def __rsub__(self, other: Iterable[Hashable]) -> Region:
        return ~self & other

    def __invert__(self) -> Region:
        return new_region(self._space, self._bits ^ self._space.full_bits)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def union(self, *others: Iterable[Hashable]) -> Region:
        """The points in this region or in any of the others."""
        return reduce(or_, others, self)

    def intersection(self, *others: Iterable[Hashable]) -> Region:
        """The points in this region and in all the others."""
        return reduce(and_, others, self)

    def difference(self, *others: Iterable[Hashable]) -> Region:
        """The points in this region and in none of the others."""
        return reduce(sub, others, self)

    def symmetric_difference(self, other: Iterable[Hashable]) -> Region:
        """The points in exactly one of the two."""
        return self ^ other

    def issubset(self, other: Iterable[Hashable]) -> bool:
        """`self <= other`."""
        return self <= other

    def issuperset(self, other: Iterable[Hashable]) -> bool:
        """`self >= other`."""
        return self >= other

    def isdisjoint(self, other: Iterable[Hashable]) -> bool:
        """Whether the two share no point."""
        if type(other) is not Region and isinstance(other, Set):
            return not any(point in self for point in other)
        return not self & other

    def copy(self) -> Region:
        """The region itself, which never changes."""
        return self

    def with_point(self, point: Hashable) -> Region:
        """The same with this point of the space."""
        return self | self._space.singleton(point)

    def without_point(self, point: Hashable) -> Region:
        """The same without this point of the space."""
        return self - self._space.singleton(point)

    def __eq__(self, other: object) -> bool:
        space = self._space
        if type(other) is Region:
            return (other._space is space or other._space == space) and self._bits == other.bits
        if other is space:
            return self._bits == space.full_bits
        points = other if isinstance(other, Set) else self._points_in(other)
        if points is None:
            return NotImplemented
        if type(points) is Region:
            return self == points
        if not points:  # with no counting, which the solver could not follow
            return not self
        return len(self) == len(points) and all(map(points.__contains__, self))

    def _points_in(self, other: Any) -> Set[Any] | None:
        """What a list, a tuple, a mask or a space means beside `==`. None for other values."""
        is_ours = isinstance(other, Viewable) and not hasattr(other, "bits_of")
        if is_ours or isinstance(other, str | bytes) or not np.iterable(other):
            return None
        if isinstance(other, Mapping) and other:  # but {} is how many write the empty set
            return None
        if not hasattr(other, "__len__"):
            other = list(other)
        if not len(other):
            return frozenset()
        self._space._refuse_single_point(other, "what a region is compared with")
        listed = read_collection(other, "what a region is compared with")
        if not self._space._is_mask(other):
            with suppress(TypeError):  # `Region` names what is unhashable
                return frozenset(listed)
        return Region(self._space, other)

    def _as_set(self, other: Iterable[Hashable]) -> Set[Any]:
        """A set may hold points of no space. Anything else is read as a region."""
        return (
            other if type(other) is Region or isinstance(other, Set) else Region(self._space, other)
        )

    def __le__(self, other: Iterable[Hashable]) -> bool:
        if type(other) is not Region and isinstance(other, Set):
            return super().__le__(other)
        return self._bits & self._space.bits_of(other) == self._bits

    def __ge__(self, other: Iterable[Hashable]) -> bool:
        other = self._as_set(other)
        return other <= self if type(other) is Region else super().__ge__(other)

    def __lt__(self, other: Iterable[Hashable]) -> bool:
        other = self._as_set(other)
        return self <= other and self != other

    def __gt__(self, other: Iterable[Hashable]) -> bool:
        other = self._as_set(other)
        return self >= other and self != other

    def __hash__(self) -> int:
        if not hasattr(self, "_hashed"):
            # `Set._hash` gives the same number more slowly, and holds no points in memory.
            self._hashed = hash(frozenset(self)) if len(self) <= _HASHED_AT_ONCE else self._hash()
        return self._hashed

    def __bool__(self) -> bool:
        return bool(self._bits)

    def __len__(self) -> int:
        return self._bits.bit_count()

    def __contains__(self, point: object) -> bool:
        index = self._space.find_index(point)
        return index is not None and bits.has(self._bits, index)

    def __iter__(self) -> Iterator[Any]:
        space = self._space
        if space._size <= bits.INT_POINTS:
            return map(space.point_at, bits.indices(self._bits, space._size))
        return space.points_at(bits.to_indices(self._bits, space._size))

    def __reduce__(self) -> tuple[Any, ...]:
        return new_region, (self._space, self._bits)

    def __repr__(self) -> str:
        return f"{{{listing(map(show, self), len(self))}}}" if self else "set()"

    def names(self) -> str:
        return f"{{{listing(map(name_of, self), len(self))}}}" if self else "∅"

    def _view(self) -> list[Block]:
        return [f"{magnitude(len(self))} of {plural(self._space._size, 'point')}: {self.names()}"]

    def cell_at(self, point: Hashable) -> str:
        return "∈" if point in self else ""


def new_region(space: Space, members: Bits) -> Region:
    """A region from bits that are known to fit the space."""
    region = object.__new__(Region)
    region._space = space
    region._bits = members
    return region


def union(regions: Iterable[Region], space: Space) -> Region:
    """The points that lie in any of these regions of the space."""
    return new_region(space, reduce(or_, [R._bits for R in regions] or [space.empty_bits]))
