"""The numba loops of the relations. Importing this module imports numba, so do it late."""

import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

from finite_robust.kernels.bits import Array

Loop = TypeVar("Loop", bound=Callable[..., Any])


class _Checksummed(CompileResultCacheImpl):  # type: ignore[misc]
    """zlib refuses damaged machine code, which would otherwise be run."""

    def reduce(self, compiled_loop: Any) -> bytes:
        return zlib.compress(dumps(super().reduce(compiled_loop)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(FunctionCache):  # type: ignore[misc]
    """A cache that fails, being damaged, full or read-only, costs a compilation and no more."""

    _impl_class = _Checksummed

    @contextmanager
    def _guard_against_spurious_io_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # unpickling damaged bytes may raise anything
            with suppress(OSError):
                self.flush()


def compiled(loop: Loop) -> Loop:
    """Compile on first use. A loop may call only loops of its own file, or the cache goes stale."""
    dispatcher: Any = numba.njit(nogil=True)(loop)
    with suppress(RuntimeError, OSError):  # there is nowhere to keep a cache
        dispatcher._cache = _Cache(loop)
    return cast(Loop, dispatcher)


# Unsigned indices spare numba its test for negative ones.
_1, _2, _3, _4, _8 = (np.uint64(k) for k in (1, 2, 3, 4, 8))
_LOW_BITS = np.uint64(0x0101010101010101)
_GATHER = np.uint64(0x0102040810204080)  # moves the low bit of each byte into the top byte
SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.uint64)


@compiled
def to_lanes(sets: Array) -> Array:
    """One byte per index, whose bit j says whether the index is in the j-th of up to 8 sets."""
    octets = sets.view(np.uint8)
    lanes = np.zeros(octets.shape[1], np.uint64)
    for j in range(len(sets)):
        for i in range(len(lanes)):
            lanes[i] |= SPREAD[octets[j, i]] << np.uint64(j)
    return lanes.view(np.uint8)


@compiled
def from_lanes(lanes: Array, count: int) -> Array:
    """The inverse of `to_lanes`: one row of words for each of `count` sets."""
    blocks = lanes.view(np.uint64)
    sets = np.empty((count, len(blocks)), np.uint8)
    for j in range(count):
        for i in range(len(blocks)):
            sets[j, i] = (((blocks[i] >> np.uint64(j)) & _LOW_BITS) * _GATHER) >> np.uint64(56)
    return sets.view(np.uint64)


@compiled
def sort_by_degree(degrees: Array, places: Array, order: Array, runs: Array) -> int:
    """Put the rows in a stable order of degree, and count the runs of equal degree.

    A run is (degree, its first place in that order, the place after its last, its first edge).
    `places` is zeros, one for each degree up to the largest.
    """
    for degree in degrees:
        places[degree] += _1
    run, place, edge = 0, np.uint64(0), np.uint64(0)
    for degree in range(np.uint64(len(places))):
        count, places[degree] = places[degree], place
        if count:
            runs[run, 0], runs[run, 1] = degree, place
            runs[run, 2], runs[run, 3] = place + count, edge
            run, place, edge = run + 1, place + count, edge + degree * count
    for x, degree in enumerate(degrees):
        order[places[degree]] = x
        places[degree] += _1
    return run


@compiled
def gather_rows(starts: Array, targets: Array, order: Array, out: Array) -> None:
    """Write out the targets of a CSR matrix with its rows in this order."""
    filled = np.uint64(0)
    for x in order:
        for edge in range(starts[x], starts[x + _1]):
            out[filled] = targets[edge]
            filled += _1


@compiled
def meet_rows(runs: Array, order: Array, targets: Array, lanes: Array, out: Array) -> None:
    """out[x] = the AND of lanes[z] over the row x, for each row of the runs."""
    for run in range(len(runs)):
        degree, low, high, start = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        # The first one to four edges of a row leave a multiple of four. A repeat does no harm.
        last = (degree - _1) & _3
        second, third = min(_1, last), min(_2, last)
        if not degree:
            for place in range(low, high):
                out[order[place]] = lanes[0] | ~lanes[0]
        elif degree <= _2:
            for place in range(low, high):
                out[order[place]] = lanes[targets[start]] & lanes[targets[start + last]]
                start += degree
        elif degree <= _4:
            for place in range(low, high):
                meet = lanes[targets[start]] & lanes[targets[start + _1]]
                out[order[place]] = meet & lanes[targets[start + _2]] & lanes[targets[start + last]]
                start += degree
        else:
            for place in range(low, high):
                meet = lanes[targets[start]] & lanes[targets[start + second]]
                meet &= lanes[targets[start + third]] & lanes[targets[start + last]]
                edge, start = start + last + _1, start + degree
                while edge + _4 < start and meet:
                    for k in range(_8):
                        meet &= lanes[targets[edge + k]]
                    edge += _8
                if edge < start:
                    for k in range(_4):
                        meet &= lanes[targets[edge + k]]
                out[order[place]] = meet


@compiled
def box_in_place(sets: Array, steps: tuple[tuple[Array, Array, Array], ...]) -> None:
    """Replace up to 8 sets by their boxes under each (runs, order, targets) in turn."""
    lanes = to_lanes(sets)
    for runs, order, targets in steps:
        out = np.zeros_like(lanes)
        meet_rows(runs, order, targets, lanes, out)
        lanes = out
    boxes = from_lanes(lanes, len(sets))
    for j in range(len(sets)):  # an assignment of slices takes numba seconds to compile
        for i in range(sets.shape[1]):
            sets[j, i] = boxes[j, i]


@compiled
def mark_rows(runs: Array, order: Array, targets: Array, sources: Array, out: Array) -> None:
    """Set `out` at every target of the rows of the runs that are in the mask `sources`."""
    for run in range(len(runs)):
        degree, low, high, start = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        for place in range(low, high):
            if sources[order[place]]:
                for edge in range(start, start + degree):
                    out[targets[edge]] = True
            start += degree


@compiled
def run_shifts(program: Array, movable: Array, registers: Array, margin: int) -> None:
    """Run rows (out, source, extra, move, distance) of a shift program on 64-bit words.

    Registers and masks have `margin` zero words at both ends, so no shift leaves its array.
    """
    size = registers.shape[1] - 2 * margin
    for out, source, extra, move, distance in program:
        words, near = distance >> 6, np.uint64(distance & 63)
        far = np.uint64(63) - near  # a shift by 64 is undefined, so shift by 1 and then by this
        result, other = registers[out, margin:], registers[extra, margin:]
        here, mask = registers[source, margin:], movable[move, margin:]
        above = registers[source, margin + words :]
        below, below_mask = (
            registers[source, margin - words - 1 :],
            movable[move, margin - words - 1 :],
        )
        for i in range(np.uint64(size)):
            down = above[i] >> near | (above[i + _1] << _1) << far
            up = (below[i + _1] & below_mask[i + _1]) << near | (
                (below[i] & below_mask[i]) >> _1
            ) >> far
            result[i] = here[i] | other[i] | up | down & mask[i]
