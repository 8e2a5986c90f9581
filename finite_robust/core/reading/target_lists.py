"""A relation from the list of targets of each point."""

from collections.abc import Hashable, Iterable, Set
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from finite_robust.core.arguments import at_each, named_items, read_collection
from finite_robust.core.reading.points import FLAGS
from finite_robust.core.space import Space, as_space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, sort_key
from finite_robust.kernels import bits
from finite_robust.kernels.combined import from_lengths, from_lists
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import ROW_POINTS
from finite_robust.size_limits import within

_PLAIN = {list, tuple, set, frozenset, range}


def read_targets(
    targets: Any, points: Iterable[Hashable] | None, missing: str | None
) -> tuple[Space, Relation]:
    if missing is not None and not (isinstance(missing, str) and missing in ("self", "empty")):
        raise InvalidInputError(f'missing must be "self" or "empty", not {brief(missing)}')
    space = None if points is None else as_space(points)
    if space is not None:
        space.dense_size()
    items = named_items(targets)
    if items is None and callable(targets) and space is not None:
        items = zip(space, at_each(targets, space, "a perturbation"), strict=True)
    if items is None or isinstance(targets, Set):  # G.edges is a mapping too, to its attributes
        raise InvalidInputError(
            "a perturbation needs a mapping from each point to its targets, or a function with "
            f"space=, not {brief(targets)}. For graphs and matrices, use Perturbation.from_graph, "
            "from_bipartite or from_matrix"
        )
    keys, given = [], []
    for x, row in items:
        keys.append(x)
        given.append(row)
    if len(keys) > ROW_POINTS and set(map(type, given)) <= _PLAIN:
        lengths = list(map(len, given))
        within("edges", sum(lengths), "this perturbation has")
        with suppress(InvalidInputError):  # row by row, new points are placed and faults are named
            listed, flat = Space(keys), list(chain.from_iterable(given))
            if FLAGS.isdisjoint(map(type, flat)) and (space is None or list(space) == keys):
                chosen = space or listed
                return chosen, from_lengths(lengths, chosen.indices_of(flat))
    entries = [(x, row, _read_row(x, row)) for x, row in zip(keys, given, strict=True)]
    return _row_by_row(entries, space, missing)


def _row_by_row(
    entries: list[tuple[Any, Any, list[Any]]], space: Space | None, missing: str | None
) -> tuple[Space, Relation]:
    if space is None:
        space = _points_of(entries, missing)
    rows = space.by_name(
        zip(map(itemgetter(0), entries), entries, strict=True), "the perturbation", None
    )
    for index, entry in enumerate(rows):
        if entry is not None:
            rows[index] = _indices(space, *entry)
        elif missing is None:
            raise _no_entry(space.point_at(index))
        else:
            rows[index] = [index] if missing == "self" else []
    return space, from_lists(rows)


def _read_row(point: Hashable, row: Any) -> list[Any]:
    return row if type(row) is list else read_collection(row, f"the targets of {brief(point)}")


def _indices(space: Space, point: Hashable, given: Any, row: list[Any]) -> list[int]:
    if _may_be_mask(space, given, row):
        members = space.bits_of(given if hasattr(given, "__len__") else row)
        return list(bits.indices(members, space._size))
    try:
        return space.indices_of(row)
    except InvalidInputError:
        space._refuse_single_point(given, f"the targets of {brief(point)}")
        raise


def _may_be_mask(space: Space, given: Any, row: list[Any]) -> bool:
    """True and False would pass for the points 1 and 0, so `Space` must say what they mean."""
    if type(given) is np.ndarray and given.size == space._size:
        return True
    return bool(row) and type(given[row[0]] if type(given) is dict else row[0]) in FLAGS


def _points_of(entries: list[tuple[Any, Any, list[Any]]], missing: str | None) -> Space:
    """The keys, and then the other targets as they appear."""
    keys = Space([x for x, _, _ in entries])
    others: list[Any] = []
    for x, given, row in entries:
        new = [z for z in row if keys.find_index(z) is None]
        if not new or (_may_be_mask(keys, given, row) and keys._is_mask(given)):
            continue
        if isinstance(given, tuple):
            keys._refuse_single_point(given, f"the targets of {brief(x)}")
        if missing is None:
            raise _no_entry(min(new, key=sort_key))
        if isinstance(given, set | frozenset):
            raise InvalidInputError(
                f"{brief(min(new, key=sort_key))} first appears in a set, which gives it no place "
                "in the order of the points: use a list, or give space="
            )
        others += new
    if not others:
        return keys
    with suppress(TypeError):  # Space names the unhashable one
        others = list(dict.fromkeys(others))
    return Space([*keys, *others])


def _no_entry(point: Hashable) -> InvalidInputError:
    return InvalidInputError(
        f"U({brief(point)}) is not given: add it, or pass "
        'missing="self" (it cannot be moved) or missing="empty" (it has no perturbation)'
    )
