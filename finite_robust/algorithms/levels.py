"""Weights that are constant on a few regions, and draws from them that name no other point."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from finite_robust.chance.choices import Chance
from finite_robust.core.region import Region
from finite_robust.kernels import bits

Levels: TypeAlias = tuple[tuple[Region, int], ...]
"""Disjoint regions, each with its weight."""
Part: TypeAlias = Region | list[int]
"""A region, or its indices where that is cheaper."""


def draw(levels: Sequence[tuple[Part, Any]], count: int, rng: Chance) -> Iterator[tuple[int, int]]:
    """Independent draws, as (level, index): first a level by its mass, then one of its points."""
    sizes = [len(part) for part, _ in levels]
    masses = [size * weight for size, (_, weight) in zip(sizes, levels, strict=True)]
    for k, times in Counter(rng.multiset(range(len(levels)), count, masses)).items():
        ranks = [rng.choice(range(sizes[k])) for _ in range(times)]
        yield from ((k, index) for index in _ranked(levels[k][0], ranks))


def _ranked(part: Part, ranks: Sequence[int]) -> list[int]:
    """The indices at these places in the part. Of a region it unpacks one word for each."""
    if isinstance(part, list):
        return [part[rank] for rank in ranks]
    words = bits.to_words(part.bits, part.space.size)
    ends = np.bitwise_count(words).cumsum(dtype=np.int64)
    places = zip(ends.searchsorted(ranks, "right").tolist(), ranks, strict=True)
    return [64 * k + [*bits.indices(words.item(k), 64)][rank - ends.item(k)] for k, rank in places]
