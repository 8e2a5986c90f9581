"""The first edge by which a point leaves a set, for many disjoint sets at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import Rows


def first_escapes(
    relation: Relation, sources: Sequence[Bits], homes: Sequence[Bits]
) -> tuple[Array, Array, Array]:
    """Each x of `sources[i]` whose row leaves `homes[i]`, that i, and the least index outside.

    The homes are disjoint. The answers go by x and then by i. Two homes differ in some binary digit
    of their numbers, so this takes two passes per digit and not one per home.
    """
    if isinstance(relation, Rows):
        return _row_by_row(relation, sources, homes)
    size, count = relation.size, len(homes)
    members = [bits.to_indices(inside, size) for inside in sources]
    xs = np.concatenate([np.empty(0, np.intp), *members])
    numbers = np.repeat(np.arange(count), [len(some) for some in members])
    home_of = np.full(size, count, np.min_scalar_type(count))
    for number, home in enumerate(homes):
        home_of[bits.to_mask(home, size)] = number
    places = np.arange(size, dtype=np.min_scalar_type(size))
    first = np.full(len(xs), size, places.dtype)
    for digit in (1 << k for k in range(count.bit_length())):
        for value in (0, digit):
            asking, outside = np.flatnonzero(numbers & digit == value), home_of & digit != value
            if len(asking) and outside.any():
                least = relation.fold(np.where(outside, places, size), np.minimum)
                first[asking] = np.minimum(first[asking], least[xs[asking]])
    order = np.argsort(xs, kind="stable")
    order = order[first[order] < size]
    return xs[order], numbers[order], first[order]


def _row_by_row(
    relation: Rows, sources: Sequence[Any], homes: Sequence[Any]
) -> tuple[Array, Array, Array]:
    found = [
        (x, number, (outside & -outside).bit_length() - 1)
        for number, home in enumerate(homes)
        for x in bits.indices(sources[number], relation.size)
        if (outside := relation.rows[x] & ~home)
    ]
    table = np.array(sorted(found), np.intp).reshape(-1, 3)
    return table[:, 0], table[:, 1], table[:, 2]
