"""Points, and one value for each of them, as users give them."""

from __future__ import annotations

from collections.abc import Hashable, ItemsView
from operator import eq
from typing import TYPE_CHECKING, Any

import numpy as np

from finite_robust.core.arguments import at_each, named_items, read_collection, read_sequence
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, magnitude, plural
from finite_robust.formatting.views import Viewable
from finite_robust.kernels.bits import Array

if TYPE_CHECKING:
    from finite_robust.core.space import Space

FLAGS = frozenset({bool, np.bool_})


def per_point(space: Space, values: Any, name: str) -> list[Any] | Array:
    """One value per point, from a mapping, a function or a sequence in the space's order."""
    size = space.dense_size()
    if (items := named_items(values)) is not None:
        return space.by_name(items, name, ...)
    if type(values).__name__ == "NodeDataView":  # networkx's G.nodes(data="label")
        return space.by_name(values, name, ...)
    if callable(values) and not hasattr(values, "marginal"):  # P(x, y) needs a label too
        return at_each(values, space, name)
    # Each of these can be iterated over, but gives points, examples or pairs.
    if isinstance(values, Viewable | ItemsView) or hasattr(values, "adjacency"):
        raise InvalidInputError(f"{name} needs a value for each point, not {brief(values)}")
    if isinstance(values, np.ndarray) or hasattr(values, "to_numpy"):
        if np.ma.is_masked(values) or np.shape(values) not in space._shapes():
            raise InvalidInputError(
                f"{name} needs one value for each of the {plural(size, 'point')}: an unmasked "
                f"array of shape {space._shapes()[-1]}, not {np.shape(values)}"
            )
        return np.asarray(values).ravel()
    listed = read_sequence(values, name)
    if len(listed) != size:
        raise InvalidInputError(
            f"{name} needs one value for each of the {plural(size, 'point')} of "
            f"{brief(space)}, and has {magnitude(len(listed))}"
        )
    return listed


def all_flags(given: Any) -> bool:
    """Whether it has values, and all of them are booleans."""
    if type(given) not in (list, set, tuple, frozenset):
        if (items := named_items(given)) is not None:
            given = [value for _, value in items]
        elif isinstance(given, range):
            return False
        else:
            given = read_collection(given, "a set of points")
    return bool(given) and all(map(FLAGS.__contains__, map(type, given)))


def check_points(points: list[Any]) -> None:
    if not points:
        raise InvalidInputError("a space needs at least one point")
    try:
        if len(set(points)) == len(points) and all(map(eq, points, points)):
            return
    except TypeError:
        pass
    seen: dict[Hashable, Any] = {}
    for point in points:
        try:
            repeated = point in seen
            seen.setdefault(point, point)
            sound = bool(point == point)
        except TypeError:
            sound = False
        if not sound:
            raise InvalidInputError(
                f"{brief(point)} cannot be a point: a point is hashable and equals itself. "
                "Use a tuple for a list, and a frozenset for a set"
            )
        if repeated:
            raise InvalidInputError(
                f"the points {brief(seen[point])} and {brief(point)} are equal: list each once"
            )
