"""Points and boolean masks, as users give them."""

from collections.abc import Hashable
from operator import eq
from typing import Any

import numpy as np

from finite_robust.core.arguments import named_items, read_collection
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief

FLAGS = frozenset({bool, np.bool_})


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
