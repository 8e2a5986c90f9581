"""The attacks behind a robust risk, kept as indices and named on demand."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, ItemsView, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from finite_robust.core.labels import read_answer
from finite_robust.core.space import Space
from finite_robust.formatting.tables import Block, Table
from finite_robust.formatting.text import listing, name_of, show
from finite_robust.formatting.views import Viewable
from finite_robust.kernels import bits
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Relation


class Attacks(Viewable, Mapping[tuple[Any, Any], Any]):
    """An immutable mapping from each example (x, y) that can be attacked to its attack z."""

    def __init__(
        self, space: Space, labels: Sequence[Hashable], xs: Array, numbers: Array, zs: Array
    ) -> None:
        """`zs[i]` attacks `xs[i]`, whose label is `labels[numbers[i]]`. The xs ascend."""
        self._space, self._labels = space, labels
        self._xs, self._numbers, self._zs = xs, numbers, zs

    def __getitem__(self, example: tuple[Any, Any]) -> Any:
        is_pair = isinstance(example, tuple) and len(example) == 2
        if is_pair and (index := self._space.find_index(example[0])) is not None:
            xs, label = self._xs.data, read_answer(example[1])
            place = bisect_left(xs, index)
            while place < len(xs) and xs[place] == index:
                if self._labels[self._numbers.item(place)] == label:
                    return self._space.point_at(self._zs.item(place))
                place += 1
        raise KeyError(example)

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        labels = map(self._labels.__getitem__, self._numbers.data)
        return zip(self._space.points_at(self._xs), labels, strict=True)

    def items(self) -> ItemsView[tuple[Any, Any], Any]:
        return _Items(self)

    def __len__(self) -> int:
        return len(self._xs)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def _view(self) -> list[Block]:
        rows = ([name_of(x), name_of(y), name_of(z)] for (x, y), z in self.items())
        return [Table(["point", "label", "attack"], rows, len(self))]

    def __repr__(self) -> str:
        entries = (f"{show(example)}: {show(z)}" for example, z in self.items())
        return f"{{{listing(entries, len(self))}}}"


class _Items(ItemsView[tuple[Any, Any], Any]):
    """Reads the attacks in order, with no search for each."""

    _mapping: Attacks

    def __iter__(self) -> Iterator[tuple[tuple[Any, Any], Any]]:
        found = self._mapping
        return zip(found, found._space.points_at(found._zs), strict=True)


def first_escapes(
    relation: Relation, sources: Sequence[Bits], homes: Sequence[Bits]
) -> tuple[Array, Array, Array]:
    """Each x of `sources[i]` whose row leaves `homes[i]`, that i, and the least index outside.

    The homes are disjoint. The answers go by x and then by i. Two homes differ in some binary digit
    of their numbers, so this takes two passes per digit and not one per home.
    """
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
