"""The permutations of some elements that keep two families of sets, written as bit masks."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeAlias, TypeVar

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.learning.bernstein.piecewise import members

T = TypeVar("T", bound=Hashable)
Permutation: TypeAlias = tuple[int, ...]

_EFFORT = 3 * 10**7
"""The search stops after about so many operations. Whatever it has found by then is of use."""
_OVERHEAD = 1000


def permuted(mask: int, permutation: Permutation) -> int:
    return sum(1 << permutation[n] for n in members(mask))


def orbit(
    start: T, moves: Iterable[Permutation], act: Callable[[T, Permutation], T]
) -> Iterator[T]:
    """All that repeated moves reach."""
    found, seen = [start], {start}
    for item in found:
        yield item
        for move in moves:
            if (image := act(item, move)) not in seen:
                seen.add(image)
                found.append(image)


def symmetries(size: int, families: Sequence[Sequence[int]]) -> list[Permutation]:
    """Generators of the permutations that map each family onto itself.

    For each i from the last, and each j that is not yet in its orbit, it looks for one that fixes
    the elements before i and takes i to j.
    """
    search, found = _Backtracking(size, families), list[Permutation]()
    reach = partial(orbit, moves=found, act=lambda n, move: move[n])
    for i in reversed(range(size)):
        for j in range(i + 1, size):
            if j not in reach(i) and (permutation := search.complete(i, j)):
                found.append(permutation)
    return found


class _Backtracking:
    """A partial map may go on while the sets show the same patterns on its two sides."""

    def __init__(self, size: int, families: Sequence[Sequence[int]]) -> None:
        sets = [mask for family in families for mask in family]
        self._holds = np.array([[mask >> n & 1 for mask in sets] for n in range(size)])
        self._effort = _EFFORT
        # For each n, the sets numbered by their family and their pattern on the first n elements.
        self._patterns = [np.repeat(np.arange(len(families)), [*map(len, families)])]
        self._numbering: list[tuple[Array, Array]] = []
        for column in self._holds:
            longer = 2 * self._patterns[-1] + column
            counts = np.bincount(longer, minlength=2 * len(sets) + 4)
            self._numbering.append((counts, np.cumsum(counts > 0) - 1))
            self._patterns.append(self._numbering[-1][1][longer])

    def complete(self, i: int, j: int) -> Permutation | None:
        return self._extend(tuple(range(i)), self._patterns[i], [j])

    def _extend(self, images: Permutation, patterns: Array, tried: list[int]) -> Permutation | None:
        if len(images) == len(self._holds):
            return images
        counts, numbers = self._numbering[len(images)]
        for image in tried:
            self._effort -= _OVERHEAD + len(patterns)
            if self._effort < 0:
                break
            longer = 2 * patterns + self._holds[image]
            if np.array_equal(np.bincount(longer, minlength=len(counts)), counts):
                free = sorted({*range(len(self._holds))} - {*images, image})
                if whole := self._extend((*images, image), numbers[longer], free):
                    return whole
        return None
