"""Splits, which all the dimensions are about, and the choice between Python and compiled loops.

A *split* is a pair of disjoint sets of rows, each an int. For a point, they are the members of a
class that give it the one label and the other. A member that abstains there is on neither side.
"""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from operator import neg

import numpy as np

from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.kernels import bits
from finite_robust.kernels.bit_matrix import SMALL, Packed, blocks
from finite_robust.kernels.bits import Array

Split = tuple[int, int]
Found = Sequence[int] | None
_GLANCE, _LECTURE = 1_000, 2_000_000
"""Steps in plain Python: as long as starting a thread takes, and as long as loading numba."""


def most_even_first(balances: Array) -> Array:
    """The places in that order. Among equals come the first 64, and then the others shuffled.

    Neighbors in a structured class are alike, so a shattered set would come late in their order.
    """
    ties = np.arange(len(balances))
    ties[64:] += ties[64:] * 0x9E3779B1 % 2**32 << 6
    return np.lexsort((ties, -balances))


class Splits:
    """The distinct splits with a row on each side, the most even first.

    `places` says where each stood in the input, and `balances` is the size of its smaller side.
    """

    def __init__(self, given: Iterable[Split], height: int) -> None:
        sides = list(given)
        balances = [min(a.bit_count(), b.bit_count()) for a, b in sides]
        distinct: dict[tuple[int, ...], int] = {}
        for place in most_even_first(np.array(balances, np.int64)).tolist():
            if balances[place]:
                low, high = sorted(sides[place])
                # An int hashes modulo 2⁶¹ − 1, under which runs of ones collide by the thousand.
                distinct.setdefault((low, high, low.bit_length(), balances[place]), place)
        self.height, self.places = height, list(distinct.values())
        self.balances = [balances[place] for place in self.places]
        self.sides = [sides[place] for place in self.places]

    @cached_property
    def table(self) -> Array:
        """Bit b of `table[w, r]` is set if the row r is on side b % 2 of split 32w + b // 2."""
        length, count = 8 * bits.word_count(self.height), bits.word_count(2 * len(self.sides))
        table = np.empty((count, self.height), np.uint64)
        for part in blocks(count, 16 * self.height):  # in parts, so that there is no second copy
            sides = chain.from_iterable(self.sides[32 * part.start : 32 * part.stop])
            octets = bytearray().join([side.to_bytes(length, "little") for side in sides])
            words = np.frombuffer(octets, np.uint64).reshape(-1, length // 8)
            table[part] = Packed(words, self.height).transpose().words.T
        return table


def eligible(balances: Sequence[int], size: int) -> int:
    """How many splits have the 2^(size−1) rows on each side that a witness of this size needs."""
    return bisect_right(balances, -(1 << size - 1), key=neg)


def deepen(search: Incumbent, places: Sequence[int], attempt: Callable[[int], Found]) -> None:
    """Raise the lower bound by one at a time, until an attempt finds no ranks of splits."""
    while search.lower < search.upper:
        found = attempt(search.lower + 1)
        if found is None:
            search.upper = search.lower
        else:
            search.best, search.lower = [places[rank] for rank in found], search.lower + 1


class _TooSlowError(Exception):
    """Plain Python has used up its steps."""


class Allowance:
    """The steps that plain Python may take before the loops of `module` take over.

    Both forms of a search give the same witness, so only the time depends on this.
    """

    def __init__(self, search: Incumbent, splits: Splits, module: str) -> None:
        small = splits.height * len(splits.sides) <= SMALL // 4
        loaded = f"{__package__}.{module}" in sys.modules
        self._left = _LECTURE if small and not loaded else _GLANCE // (1 + (splits.height >> 10))
        self._search = search

    def spend(self, steps: int) -> None:
        self._search.check()
        self._left -= steps
        if self._left < 0:
            raise _TooSlowError

    def either(
        self, plain: Callable[[int], Found], compiled: Callable[[int], Found], size: int
    ) -> Found:
        try:
            return plain(size)
        except _TooSlowError:
            pass
        return compiled(size)
