"""A finite, ordered set of points."""

from __future__ import annotations

from collections.abc import Callable, Hashable, ItemsView, Iterable, Iterator, Sequence, Set
from functools import cached_property, partial
from itertools import chain
from operator import eq
from typing import Any, ClassVar

import numpy as np

from finite_robust.core.arguments import at_each, named_items, plain, read_collection, read_sequence
from finite_robust.core.immutable import Immutable
from finite_robust.core.reading.points import all_flags, check_points
from finite_robust.core.region import A_SPACE, Region, new_region
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.tables import Block
from finite_robust.formatting.text import brief, listing, magnitude, name_of, plural, show
from finite_robust.formatting.views import Viewable
from finite_robust.kernels import bits, combined
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.shift_program import GridBall
from finite_robust.kernels.shifts import grid_ball
from finite_robust.size_limits import within


class Space(Immutable):
    """Any hashable points, in the order given. The order is part of the value.

    >>> X = fr.Space(["cat", "dog", (1, 2)])
    >>> len(X), "dog" in X, X.everything()
    (3, True, {'cat', 'dog', (1, 2)})
    """

    _described = A_SPACE
    _instead: ClassVar = {
        "add append add_point add_node []=": "X.with_point(x)",
        "remove discard pop remove_point remove_node drop_point del": "X.without_point(x)",
    }
    relations: Any = combined
    """Makes and combines the relations on this space. The solver's space brings its own."""
    _size: int
    region_of: Callable[[Bits], Region]

    def __init__(self, points: Iterable[Hashable]) -> None:
        listed = read_sequence(points, "the points of a space")
        kinds = set(map(type, listed))
        if kinds == {tuple}:
            kinds = set(map(type, chain.from_iterable(listed)))
        if any(issubclass(kind, np.generic) for kind in kinds):
            listed = list(map(plain, listed))
        check_points(listed)
        self._points = tuple(listed)
        self._start(len(listed))

    def _start(self, size: int) -> None:
        self._size = size
        self.region_of = partial(new_region, self)

    @property
    def size(self) -> int:
        """The number of points. Unlike `len`, it may pass 2⁶³."""
        return self._size

    def everything(self) -> Region:
        """The region of all points."""
        return self.region_of(self.full_bits)

    def nothing(self) -> Region:
        """The empty region."""
        return self.region_of(self.empty_bits)

    def with_point(self, point: Hashable) -> Space:
        """The same points, and this one last if it is new. Coordinates and distances are not kept.

        >>> fr.line(2).with_point("z"), fr.line(3).without_point(1)
        (Space([0, 1, 'z']), Space([0, 2]))
        """
        return self if point in self else Space([*self.everything(), point])

    def without_point(self, point: Hashable) -> Space:
        """The other points, in their order. Coordinates and distances are not kept."""
        return Space(~self.singleton(point))

    def singleton(self, point: object) -> Region:
        return self.region_of(bits.from_indices([self.index_of(point)], self.dense_size()))

    def __len__(self) -> int:
        return self._size if self._size < 2**63 else self.dense_size()

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Any]:
        return iter(self._points)

    def __contains__(self, point: object) -> bool:
        return self.find_index(point) is not None

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if isinstance(other, Region):
            return other == self
        if isinstance(other, list | tuple | range):
            return self._is_listed_by(other)
        if not isinstance(other, Space):
            return self.everything() == other if isinstance(other, Set) else NotImplemented
        if self._size != other._size:
            return False
        if type(self) is type(other):
            return self._matches(other)
        return self._is_names() and other._is_names() and all(map(eq, self, other))

    def _is_listed_by(self, points: Sequence[Any]) -> bool:
        if len(points) == self._size and all(map(eq, self, points)):
            return True
        if len(points) >= self._size and self.everything() == list(points):
            raise InvalidInputError(
                f"{brief(points)} has the points of {brief(self)}, but not once each in its order: "
                "compare with set(...) to ignore the order, or with fr.Space(...) to heed it"
            )
        return False

    def __hash__(self) -> int:
        return hash((self._size, self.point_at(0), self.point_at(self._size - 1)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Space, (self._points,)

    def __repr__(self) -> str:
        return f"Space([{listing(map(show, self), self._size)}])"

    def _view(self) -> list[Block]:
        return [f"{plural(self._size, 'point')}: {listing(map(name_of, self), self._size)}"]

    def _matches(self, other: Any) -> bool:
        """Whether it equals a space of its own class and size."""
        return bool(self._points == other._points)

    def _is_names(self) -> bool:
        """Whether the points are all that there is to the value."""
        return True

    def point_at(self, index: int) -> Any:
        return self._points[index]

    def _names(self, indices: Array) -> Iterable[Any]:
        """The points at many indices."""
        return map(self.point_at, indices.tolist())

    def points_at(self, indices: Array) -> Iterator[Any]:
        """The same in blocks, so that a look at the first points does not name them all."""
        blocks = (indices[i : i + bits.BLOCK] for i in range(0, len(indices), bits.BLOCK))
        return chain.from_iterable(map(self._names, blocks))

    @cached_property
    def _indices(self) -> dict[Hashable, int]:
        # Built on demand: it outweighs the edges of a sparse graph.
        return dict(zip(self._points, range(self._size), strict=True))

    def find_index(self, point: object) -> int | None:
        try:
            return self._indices.get(point)
        except TypeError:  # unhashable
            return None

    def index_of(self, point: object) -> int:
        index = self.find_index(point)
        if index is None:
            hint = "; write it as a tuple" if isinstance(point, list | np.ndarray) else ""
            raise InvalidInputError(f"{brief(point)} is not a point of {brief(self)}{hint}")
        return index

    def indices_of(self, points: list[Any]) -> list[int]:
        if type(self) is Space:
            try:
                return list(map(self._indices.__getitem__, points))
            except (KeyError, TypeError):
                pass  # `index_of` names the point
        return list(map(self.index_of, points))

    def dense_size(self) -> int:
        """The size, which is about to be spent in memory."""
        return within("points", self._size, "this space has")

    @cached_property
    def full_bits(self) -> Bits:
        return bits.full(self.dense_size())

    @cached_property
    def empty_bits(self) -> Bits:
        return bits.empty(self.dense_size())

    def _identity(self) -> Relation:
        return grid_ball(GridBall((self.dense_size(),), "l1", 0))

    def require_same(self, other: Space) -> None:
        """Refuse an object on any other space: nothing is ever matched by position."""
        if other is not self and other != self:
            raise InvalidInputError(
                f"the objects are on different spaces, {brief(self)} and {brief(other)}. "
                "Build them all on one space, such as U.space; the order of the points counts"
            )

    def bits_of(self, points: Any) -> Bits:
        """A region of this space, a collection of its points, or a boolean mask, as bits."""
        if type(points) is Region:
            if points._space is not self:
                self.require_same(points._space)
            return points._bits
        if points is self:
            return self.full_bits  # type: ignore[no-any-return]
        size = self.dense_size()
        if not hasattr(points, "__len__"):  # it may be good for one reading only
            points = read_collection(points, "a set of points")
        if self._is_mask(points):
            return bits.from_mask(np.asarray(self.per_point(points, "a boolean mask"), np.bool_))
        try:
            indices = self.indices_of(read_collection(points, "a set of points"))
        except InvalidInputError:
            self._refuse_single_point(points, "a set of points")
            raise
        return bits.from_indices(indices, size)

    def _is_mask(self, given: Any) -> bool:
        """Whether it says True or False of each point, as opposed to listing points."""
        if hasattr(given, "to_frame"):  # a Series of 0s and 1s is as unclear as an array
            given = given.to_numpy()
        if isinstance(given, np.ndarray) and given.dtype.kind != "O":
            counts = given.dtype.kind in "iuf" and given.shape in self._shapes()
            if counts and self._size > 2 and given.max() <= 1 and np.isin(given, (0, 1)).all():
                raise InvalidInputError(
                    "an array with a 0 or 1 for each point might be a mask or a list of points: "
                    "write array == 1 for the mask, or array.tolist() for the points"
                )
            flags = given.dtype == np.bool_ and given.size > 0
        else:
            flags = not isinstance(given, Space) and all_flags(given)
        return flags and not any(
            type(self.point_at(i)) is bool for i in map(self.find_index, (0, 1)) if i is not None
        )

    def _refuse_single_point(self, given: object, name: str) -> None:
        """Explain why a tuple that is itself a point failed as a collection of points."""
        if isinstance(given, tuple | frozenset) and given in self:
            raise InvalidInputError(
                f"{name} must be a collection, not the single point {brief(given)}: "
                f"write [{brief(given)}]"
            ) from None

    def _shapes(self) -> tuple[tuple[int, ...], ...]:
        """The shapes of an array with one entry per point."""
        return ((self._size,),)

    def per_point(self, values: Any, name: str) -> list[Any] | Array:
        """One value per point, from a mapping, a function or a sequence in the space's order."""
        size = self.dense_size()
        if (items := named_items(values)) is not None:
            return self.by_name(items, name, ...)
        if type(values).__name__ == "NodeDataView":  # networkx's G.nodes(data="label")
            return self.by_name(values, name, ...)
        if callable(values) and not hasattr(values, "marginal"):  # P(x, y) needs a label too
            return at_each(values, self, name)
        # Each of these can be iterated over, but gives points, examples or pairs.
        if isinstance(values, Viewable | ItemsView) or hasattr(values, "adjacency"):
            raise InvalidInputError(f"{name} needs a value for each point, not {brief(values)}")
        if isinstance(values, np.ndarray) or hasattr(values, "to_numpy"):
            if np.ma.is_masked(values) or np.shape(values) not in self._shapes():
                raise InvalidInputError(
                    f"{name} needs one value for each of the {plural(size, 'point')}: an unmasked "
                    f"array of shape {self._shapes()[-1]}, not {np.shape(values)}"
                )
            return np.asarray(values).ravel()
        listed = read_sequence(values, name)
        if len(listed) != size:
            raise InvalidInputError(
                f"{name} needs one value for each of the {plural(size, 'point')} of "
                f"{brief(self)}, and has {magnitude(len(listed))}"
            )
        return listed

    def by_name(self, items: Iterable[tuple[Any, Any]], name: str, default: object) -> list[Any]:
        given: dict[int, Any] = {}
        for point, value in items:
            index = self.index_of(point)
            if index in given:
                raise InvalidInputError(f"{name} lists the point {brief(point)} twice")
            given[index] = value
        if default is ... and len(given) < self._size:
            absent = next(i for i in range(self._size) if i not in given)
            raise InvalidInputError(f"{name} has no value for {brief(self.point_at(absent))}")
        return [given.get(index, default) for index in range(self._size)]


def as_space(space: Iterable[Hashable]) -> Space:
    """For `space=`, which also takes a plain list of points."""
    return space if isinstance(space, Space) else Space(space)
