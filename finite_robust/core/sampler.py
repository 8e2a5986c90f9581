"""Drawing from weights that are split by label."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Mapping
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any

import numpy as np

from finite_robust.chance.choices import Chance
from finite_robust.chance.exact_draws import Array, Urn
from finite_robust.core.labels import in_order
from finite_robust.kernels import bits, weights
from finite_robust.kernels.bits import FEW
from finite_robust.kernels.weights import Weights


def _part(size: int, indices: Array, places: tuple[int, ...], counts: tuple[int, ...]) -> Weights:
    return weights.from_pairs(size, zip(map(indices.item, places), counts, strict=True))


class Sampler:
    """The support laid out by label and then by point, so that equal measures draw alike."""

    def __init__(self, size: int, parts: Mapping[Hashable, Weights]) -> None:
        self._size = size
        self._labels = in_order([label for label, part in parts.items() if part.support])
        # The urn comes first and the indices are narrow, to save memory on millions of points.
        self.urn = Urn(np.concatenate([parts[label].values() for label in self._labels]))
        narrow = np.min_scalar_type(size)
        indices = [bits.to_indices(parts[y].support, size).astype(narrow) for y in self._labels]
        self._ends = list(accumulate(map(len, indices)))
        self._indices = np.concatenate(indices)
        # The samples of a law share their parts of one label, and each is drawn twice.
        self._part = lru_cache(maxsize=4096)(partial(_part, size, self._indices))

    def one(self, chance: Chance) -> tuple[int, Hashable]:
        """The index and the label of one draw."""
        return self._entry(chance.place(self.urn))

    def _entry(self, place: int) -> tuple[int, Hashable]:
        return self._indices.item(place), self._labels[bisect_right(self._ends, place)]

    def parts(self, places: Any, counts: Any) -> dict[Hashable, Weights]:
        """A tally of the urn as weights, for each label that it meets."""
        if len(places) <= FEW:
            if isinstance(places, np.ndarray):
                places, counts = tuple(places.tolist()), tuple(counts.tolist())
            parts, start = {}, 0
            while start < len(places):
                which = bisect_right(self._ends, places[start])
                end = bisect_left(places, self._ends[which], start)
                parts[self._labels[which]] = self._part(places[start:end], counts[start:end])
                start = end
            return parts
        cuts = np.searchsorted(places, self._ends[:-1])
        drawn = self._indices[np.asarray(places)].astype(np.intp)
        indices, counts = np.split(drawn, cuts), np.split(counts, cuts)
        return {
            label: weights.from_arrays(self._size, at, times)
            for label, at, times in zip(self._labels, indices, counts, strict=True)
            if len(at)
        }
