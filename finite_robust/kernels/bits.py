"""Sets of indices as bits: one Python int on a small space, machine words on a large one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from finite_robust.kernels.interface import Bits as Bits

Array: TypeAlias = NDArray[Any]

INT_POINTS = 4096
"""Up to here an int is faster than an array, whose every operation costs a microsecond."""
FEW = 48
"""Up to here a Python loop beats numpy."""
BLOCK = 4096
"""Indices are turned into Python objects this many at a time, so that a glance stays cheap."""
_WORD = np.dtype("<u8")


@cache
def loops() -> ModuleType:
    """The numba loops, imported on first use."""
    return import_module("finite_robust.kernels.set_loops")


class Words:
    """A long bitset with the operators of an int. Bits past the space's end are 0."""

    __slots__ = ("array",)

    def __init__(self, array: Array) -> None:
        self.array = array

    def __and__(self, other: Words) -> Words:
        return Words(self.array & other.array)

    def __or__(self, other: Words) -> Words:
        return Words(self.array | other.array)

    def __xor__(self, other: Words) -> Words:
        return Words(self.array ^ other.array)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Words) and np.array_equal(self.array, other.array)

    def __hash__(self) -> int:
        return hash(self.array.tobytes())

    def __bool__(self) -> bool:
        return bool(np.count_nonzero(self.array))  # several times faster than `any`

    def bit_count(self) -> int:
        return int(np.bitwise_count(self.array).sum())


def word_count(size: int) -> int:
    return (size + 63) >> 6


def to_words(bits: Any, size: int) -> Array:
    """The bits as 64-bit words. The result must not be written to."""
    if size > INT_POINTS:
        return bits.array  # type: ignore[no-any-return]
    return np.frombuffer(bits.to_bytes(8 * word_count(size), "little"), _WORD)


def from_words(words: Array, size: int) -> Bits:
    return Words(words) if size > INT_POINTS else int.from_bytes(words.tobytes(), "little")


def stack(sets: Sequence[Any], size: int) -> Array:
    """One row of words per set."""
    if size > INT_POINTS:
        return np.array([bits.array for bits in sets])
    count = word_count(size)
    joined = bytearray().join([bits.to_bytes(8 * count, "little") for bits in sets])
    return np.ndarray((len(sets), count), _WORD, joined)


def unstack(rows: Array, size: int) -> list[Bits]:
    if size > INT_POINTS:  # indexing is several times faster than iterating over a short array
        return [Words(rows[j]) for j in range(len(rows))]
    octets, step = rows.tobytes(), 8 * rows.shape[1]
    return [int.from_bytes(octets[i : i + step], "little") for i in range(0, len(octets), step)]


def empty(size: int) -> Bits:
    return Words(np.zeros(word_count(size), _WORD)) if size > INT_POINTS else 0


def full(size: int) -> Bits:
    if size <= INT_POINTS:
        return (1 << size) - 1
    words = ~np.zeros(word_count(size), _WORD)
    words[-1] >>= -size % 64
    return Words(words)


def pack(mask: Array) -> Array:
    """Booleans as 64-bit words, along the last axis."""
    packed = np.packbits(mask, axis=-1, bitorder="little")
    padded = np.zeros((*mask.shape[:-1], 8 * word_count(mask.shape[-1])), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(_WORD)


def from_mask(mask: Array) -> Bits:
    return from_words(pack(mask), len(mask))


def to_mask(bits: Bits, size: int) -> Array:
    return np.unpackbits(to_words(bits, size).view(np.uint8), count=size, bitorder="little").view(
        np.bool_
    )


def from_indices(indices: Sequence[int] | Array, size: int) -> Bits:
    if size <= INT_POINTS and isinstance(indices, list | tuple):
        bits = 0
        for index in indices:
            bits |= 1 << index
        return bits
    some = np.asarray(indices, np.intp)
    if size > INT_POINTS * (1 + len(some)):  # so few that a byte a point would dominate
        words = np.zeros(word_count(size), _WORD)
        np.bitwise_or.at(words.view(np.uint8), some >> 3, (1 << (some & 7)).astype(np.uint8))
        return Words(words)
    mask = np.zeros(size, np.bool_)
    mask[some] = True
    return from_mask(mask)


def to_indices(bits: Bits, size: int) -> Array:
    return np.flatnonzero(to_mask(bits, size))


def indices(bits: Any, size: int) -> Iterable[int]:
    """The set indices in ascending order, as Python ints."""
    if size > INT_POINTS or bits.bit_count() > 32:
        return memoryview(to_indices(bits, size).data)
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found


def has(bits: Any, index: int) -> bool:
    if type(bits) is int:
        return bool(bits >> index & 1)
    return bool(bits.array.item(index >> 6) >> (index & 63) & 1)


def holds(bits: Bits, some: Array, size: int) -> Array:
    """`has` for each of many indices."""
    if 16 * len(some) > size:
        return to_mask(bits, size)[some]
    octets = to_words(bits, size).view(np.uint8)[some >> 3]
    return np.asarray(octets >> (some & 7) & 1, np.bool_)
