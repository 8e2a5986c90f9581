"""Masses, weights and examples as users give them, turned into whole numbers."""

from collections.abc import Hashable, Iterable
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np

from finite_robust.core.arguments import expect, named_items
from finite_robust.core.labels import places_by_answer, read_label
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.kernels import weights
from finite_robust.kernels.weights import Weights
from finite_robust.proportions import read_numbers

_FEW = 128
"""Up to here, examples are read faster one by one than by columns."""


def read_weights(space: Space, given: Any, normalized: bool) -> Weights:
    """From a mapping, whose absent points get 0, or from one number per point."""
    size = space.dense_size()
    if (items := named_items(given)) is not None:
        pairs = list(items)
        points = [point for point, _ in pairs]
        numbers = read_numbers(points, (value for _, value in pairs), normalized)
        places = space.indices_of(points)
        if len(set(places)) < len(places):  # only a Series can repeat a key
            space.by_name(pairs, "a distribution", 0)
        return weights.from_pairs(size, zip(places, numbers, strict=True))
    values = space.per_point(given, "a distribution")
    counts = isinstance(values, np.ndarray) and values.dtype.kind in "biu" and not normalized
    if counts and np.min(values) >= 0 and np.any(values):
        indices = np.flatnonzero(values)
        return weights.from_arrays(size, indices, np.asarray(values)[indices])
    return weights.from_list(read_numbers(space, values, normalized))


def read_example(space: Space, example: Any) -> tuple[int, Hashable]:
    is_pair = isinstance(example, tuple | list) and len(example) == 2
    if not (is_pair or (isinstance(example, np.ndarray) and example.shape == (2,))):
        raise InvalidInputError(f"an example is a pair (point, label), not {brief(example)}")
    return space.index_of(example[0]), read_label(example[1])


def weights_by_label(
    space: Space, examples: list[Any], counts: Iterable[int]
) -> dict[Hashable, Weights]:
    """For each label, the total count at each point."""
    size = expect(space, Space, "the first argument").dense_size()
    many = len(examples) > _FEW and set(map(type, examples)) <= {tuple, list}
    if many and set(map(len, examples)) == {2}:
        return _by_columns(space, examples, list(islice(counts, len(examples))))
    pairs: dict[Hashable, list[tuple[int, int]]] = {}
    for example, count in zip(examples, counts, strict=False):
        index, label = read_example(space, example)
        pairs.setdefault(label, []).append((index, count))
    return {label: weights.from_pairs(size, listed) for label, listed in pairs.items()}


def _by_columns(space: Space, pairs: list[Any], counts: list[int]) -> dict[Hashable, Weights]:
    points, given = (list(map(itemgetter(column), pairs)) for column in (0, 1))
    indices = np.array(space.indices_of(points))
    values = np.array(counts, np.int64 if sum(counts) < 2**63 else object)
    return {
        label: weights.from_repeats(space._size, indices[places], values[places])
        for label, places in places_by_answer(given, read_label).items()
    }


def read_labeled_weights(space: Space, given: Any, normalized: bool) -> dict[Hashable, Weights]:
    items = named_items(given)
    if items is None:
        raise InvalidInputError(
            f"give a mapping from examples (x, y) to numbers, not {brief(given)}; "
            "D.labeled(c) labels a distribution"
        )
    pairs = list(items)
    examples = [example for example, _ in pairs]
    return weights_by_label(
        space, examples, read_numbers(examples, (v for _, v in pairs), normalized)
    )
