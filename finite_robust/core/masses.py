"""Masses and weights as users give them, turned into whole numbers."""

from typing import Any

import numpy as np

from finite_robust.core.arguments import named_items
from finite_robust.core.space import Space
from finite_robust.exact import read_numbers
from finite_robust.kernels import weights
from finite_robust.kernels.weights import Weights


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
    values = space._per_point(given, "a distribution")
    counts = isinstance(values, np.ndarray) and values.dtype.kind in "biu" and not normalized
    if counts and np.min(values) >= 0 and np.any(values):
        indices = np.flatnonzero(values)
        return weights.from_arrays(size, indices, np.asarray(values)[indices])
    return weights.from_list(read_numbers(space, values, normalized))
