"""Spaces whose points have coordinates. Their points are made on demand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import product
from math import prod
from numbers import Number
from operator import itemgetter
from typing import Any

import numpy as np

from finite_robust.core.arguments import plain, read_sequence
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError, TooLargeError
from finite_robust.exact import fraction, whole
from finite_robust.formatting.text import SHOWN, magnitude, plural, show
from finite_robust.kernels.bits import FEW, Array

_MAX_AXES = 10**4
_LONG_SIDE = 2**20


def _position(value: object, length: int) -> int | None:
    """The i in 0..length−1 that a dict would take `value` for."""
    if type(value) is int:
        return value if 0 <= value < length else None
    number = plain(value)
    try:
        inside = isinstance(number, Number) and 0 <= number.real < length  # type: ignore[attr-defined]
    except ArithmeticError:  # a Decimal NaN
        return None
    return int(number.real) if inside and number == int(number.real) else None


def _are_positions(values: list[Any], length: int) -> bool:
    """Whether they are plain ints in 0..length−1, with no Python call for each."""
    return set(map(type, values)) == {int} and min(values) >= 0 and max(values) < length


class Line(Space):
    has_distances = True
    """False on a line that stands for any finite set, as in a claim."""

    def __init__(self, size: int) -> None:
        self._start(size)

    def __iter__(self) -> Iterator[int]:
        return iter(range(self._size))

    def __reduce__(self) -> tuple[Any, ...]:
        return line, (self._size,)

    def __repr__(self) -> str:
        return f"line({show(self._size)})"

    def _matches(self, other: Any) -> bool:
        return True

    def point_at(self, index: int) -> int:
        return index

    def find_index(self, point: object) -> int | None:
        return _position(point, self._size)

    def _names(self, indices: Array) -> Iterable[int]:
        return indices.tolist()  # type: ignore[no-any-return]

    def indices_of(self, points: list[Any]) -> list[int]:
        return points if _are_positions(points, self._size) else super().indices_of(points)


class Grid(Space):
    def __init__(self, shape: tuple[int, ...], is_cube: bool) -> None:
        self.shape = shape
        self.is_cube = is_cube
        self._start(prod(shape))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        if max(self.shape) > _LONG_SIDE:  # product would list each side first
            return map(self.point_at, range(self._size))
        return product(*map(range, self.shape))

    def __reduce__(self) -> tuple[Any, ...]:
        return (cube, (len(self.shape),)) if self.is_cube else (grid, self.shape)

    def __repr__(self) -> str:
        sides = ", ".join(map(show, self.shape))
        return f"cube({len(self.shape)})" if self.is_cube else f"grid({sides})"

    def _matches(self, other: Any) -> bool:
        return bool(self.shape == other.shape)

    def _shapes(self) -> tuple[tuple[int, ...], ...]:
        return (self._size,), self.shape

    def point_at(self, index: int) -> tuple[int, ...]:
        digits = []
        for length in reversed(self.shape):
            index, digit = divmod(index, length)
            digits.append(digit)
        return tuple(reversed(digits))

    def _names(self, indices: Array) -> Iterable[tuple[int, ...]]:
        strides = (prod(self.shape[axis + 1 :]) for axis in range(len(self.shape)))
        indices = indices.astype(np.intp, copy=False)
        axes = zip(strides, self.shape, strict=True)
        return zip(*((indices // stride % length).tolist() for stride, length in axes), strict=True)

    def find_index(self, point: object) -> int | None:
        if not isinstance(point, tuple) or len(point) != len(self.shape):
            return None
        index = 0
        for value, length in zip(point, self.shape, strict=True):
            if (digit := _position(value, length)) is None:
                return None
            index = index * length + digit
        return index

    def indices_of(self, points: list[Any]) -> list[int]:
        many = len(points) > FEW and self._size < 2**63 and set(map(type, points)) == {tuple}
        if not many or set(map(len, points)) != {len(self.shape)}:
            return super().indices_of(points)
        indices = np.zeros(len(points), np.int64)
        for axis, length in enumerate(self.shape):
            digits = list(map(itemgetter(axis), points))
            if not _are_positions(digits, length):
                return super().indices_of(points)
            indices = indices * length + digits
        return indices.tolist()


class Cloud(Line):
    def __init__(self, coordinates: Array) -> None:
        self.coordinates = coordinates
        coordinates.flags.writeable = False
        self._start(len(coordinates))

    def __reduce__(self) -> tuple[Any, ...]:
        return point_cloud, (self.coordinates,)

    def __repr__(self) -> str:
        if self.coordinates.size > 2 * SHOWN:
            dimensions = plural(self.coordinates.shape[1], "dimension")
            return f"<point_cloud of {plural(self._size, 'point')} in {dimensions}>"
        return f"point_cloud({self.rows()})"

    def rows(self) -> list[list[Any]]:
        """The coordinates as plain numbers or text, which read back the same."""
        if self.coordinates.size > 2 * SHOWN and self.coordinates.dtype in (np.int64, np.float64):
            return self.coordinates.tolist()  # type: ignore[no-any-return]
        return [[_as_typed(value) for value in row] for row in self.coordinates]

    def _is_names(self) -> bool:
        return False

    def _matches(self, other: Any) -> bool:
        """Coordinates compare as the exact numbers that they stand for."""
        mine, theirs = self.coordinates, other.coordinates
        if mine.dtype == theirs.dtype or mine.shape != theirs.shape:
            return np.array_equal(mine, theirs)
        pairs = zip(mine.flat, theirs.flat, strict=True)
        return all(fraction(a, "a coordinate") == fraction(b, "a coordinate") for a, b in pairs)


def _as_typed(value: object) -> object:
    exact = fraction(value, "a coordinate")
    if exact.denominator == 1:
        return exact.numerator
    if exact == float(exact):
        return float(exact)
    return "/".join(str(Decimal(term)) for term in exact.as_integer_ratio())  # of any length


# Sharing the object makes the test for "the same space" one comparison.
_line = lru_cache(maxsize=64)(Line)
_grid = lru_cache(maxsize=64)(Grid)


def require_geometry(space: Space) -> None:
    """Refuse to use the distances or the axes of a line that stands for any finite set."""
    if isinstance(space, Line) and not space.has_distances:
        raise InvalidInputError(
            "a claim ranges over every finite set, which has no distances or axes: list the "
            'spaces, as in over={"X": [fr.line(4), fr.grid(2, 2)]}'
        )


def line(n: int) -> Space:
    """The points 0..n−1.

    >>> list(fr.line(3))
    [0, 1, 2]
    """
    return _line(whole(n, "the number of points", least=1))


def grid(*sides: int) -> Space:
    """The tuples of whole coordinates below `sides`, in lexicographic order.

    >>> list(fr.grid(2, 2))
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    """
    if not sides:
        raise InvalidInputError("a grid needs its sides, as in grid(3, 4)")
    return _grid(
        tuple(whole(side, "each side, as in grid(3, 4),", least=1) for side in sides), False
    )


def cube(n: int) -> Space:
    """The cube {0,1}ⁿ, as tuples in lexicographic order.

    >>> (0, 1, 1) in fr.cube(3), fr.cube(64).size
    (True, 18446744073709551616)
    """
    axes = whole(n, "the dimension of a cube", least=1)
    if axes > _MAX_AXES:
        raise TooLargeError(f"a cube has at most {_MAX_AXES:,} dimensions, not {magnitude(axes)}")
    return _grid((2,) * axes, True)


def _rows_of(coordinates: Any) -> Any:
    if isinstance(coordinates, Mapping):
        raise InvalidInputError(
            "the coordinates are one row per point, not a mapping: pass its .values(), or keep the "
            "names in a Space and give fr.ball a function of two points as its metric"
        )
    if isinstance(coordinates, np.ma.MaskedArray) and np.any(coordinates.mask):
        raise InvalidInputError("the coordinates have masked entries: fill them in")
    if hasattr(coordinates, "itertuples") and len(set(coordinates.dtypes)) > 1:
        # One type for the whole frame would round its long integers.
        return list(zip(*(column.to_numpy() for _, column in coordinates.items()), strict=True))
    if hasattr(coordinates, "__array__"):
        return coordinates
    return read_sequence(coordinates, "the coordinates")


def point_cloud(coordinates: Any) -> Space:
    """The points 0..n−1, placed at the rows of `coordinates`. A flat list lies on one axis.

    The coordinates are part of the value, so two clouds of one size are different spaces.

    >>> fr.point_cloud([[0, 0], [0.5, "1/3"]])
    point_cloud([[0, 0], [0.5, 0.3333333333333333]])
    """
    rows = _rows_of(coordinates)
    try:
        array = np.array(rows)
    except ValueError:
        raise InvalidInputError("every point needs the same number of coordinates") from None
    if array.ndim not in (1, 2) or not array.size:
        raise InvalidInputError(
            f"the coordinates must be one row of numbers per point, not of shape {array.shape}"
        )
    # From a list, numpy rounds long integers if a float stands beside them.
    ceiling = 2.0**53 if isinstance(rows, list) else np.inf
    numeric = array.dtype.kind in "biuf"
    if not (numeric and -ceiling < float(array.min()) and float(array.max()) < ceiling):
        values = np.array(rows, object)
        exact = [fraction(value, "a coordinate") for value in values.flat]
        if max(map(abs, exact)) > np.finfo(np.float64).max.item():
            raise InvalidInputError("a coordinate must be within the range of a float, ±1.8e308")
        array = np.array(exact, object).reshape(values.shape)
    return Cloud(array.reshape(len(array), -1))
