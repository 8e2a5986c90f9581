"""Drawing from weights that are split by label."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Mapping
from itertools import accumulate

import numpy as np

from finite_robust.chance.choices import Chance
from finite_robust.chance.exact_draws import Urn
from finite_robust.core.labels import in_order
from finite_robust.kernels import bits, weights
from finite_robust.kernels.weights import Weights

_FEW = 48
"""Up to here a Python loop beats numpy."""


class Sampler:
    """The support laid out by label and then by point, so that equal measures draw alike."""

    def __init__(self, size: int, parts: Mapping[Hashable, Weights]) -> None:
        self._size = size
        self._labels = in_order([label for label, part in parts.items() if part.support])
        # The urn comes first and the indices are narrow, to save memory on millions of points.
        self._urn = Urn(np.concatenate([parts[label].values() for label in self._labels]))
        narrow = np.min_scalar_type(size)
        indices = [bits.to_indices(parts[y].support, size).astype(narrow) for y in self._labels]
        self._ends = list(accumulate(map(len, indices)))
        self._indices = np.concatenate(indices)

    def one(self, chance: Chance) -> tuple[int, Hashable]:
        """The index and the label of one draw."""
        return self._entry(chance.place(self._urn))

    def _entry(self, place: int) -> tuple[int, Hashable]:
        return self._indices.item(place), self._labels[bisect_right(self._ends, place)]

    def many(self, chance: Chance, m: int, distinct: bool) -> dict[Hashable, Weights]:
        """How often m draws meet each index, for each label that they meet."""
        places, counts = chance.tally(self._urn, m, distinct)
        if len(places) <= _FEW:
            pairs: dict[Hashable, list[tuple[int, int]]] = {}
            for place, count in zip(places, counts, strict=True):
                index, label = self._entry(place)
                pairs.setdefault(label, []).append((index, int(count)))
            return {y: weights.from_pairs(self._size, listed) for y, listed in pairs.items()}
        cuts = np.searchsorted(places, self._ends[:-1])
        drawn = self._indices[np.asarray(places)].astype(np.intp)
        indices, counts = np.split(drawn, cuts), np.split(counts, cuts)
        return {
            label: weights.from_arrays(self._size, at, times)
            for label, at, times in zip(self._labels, indices, counts, strict=True)
            if len(at)
        }
