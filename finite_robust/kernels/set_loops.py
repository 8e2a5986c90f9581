"""The numba loops on sets of points. Importing this module imports numba, so do it late."""

from typing import TypeAlias

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.kernels.compiled import compiled

Arrays: TypeAlias = tuple[Array, Array, Array]
"""The runs, places and targets of a `Sparse`."""

# Unsigned indices spare numba its test for negative ones.
_1, _2, _3, _4, _6, _8, _63 = (np.uint64(k) for k in (1, 2, 3, 4, 6, 8, 63))
_FEW = 32
"""A set has few points if the space has this many times more."""
_LOW_BITS = np.uint64(0x0101010101010101)
_GATHER = np.uint64(0x0102040810204080)  # moves the low bit of each byte into the top byte
SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.uint64)


@compiled
def _to_lanes(sets: Array) -> Array:
    """One byte per index, whose bit j says whether the index is in the j-th of up to 8 sets."""
    octets = sets.view(np.uint8)
    lanes = np.zeros(octets.shape[1], np.uint64)
    for j in range(len(sets)):
        for i in range(len(lanes)):
            lanes[i] |= SPREAD[octets[j, i]] << np.uint64(j)
    return lanes.view(np.uint8)


@compiled
def _from_lanes(lanes: Array, sets: Array) -> None:
    """The inverse of `_to_lanes`, written over the sets."""
    blocks, octets = lanes.view(np.uint64), sets.view(np.uint8)
    for j in range(len(sets)):
        for i in range(len(blocks)):
            octets[j, i] = (((blocks[i] >> np.uint64(j)) & _LOW_BITS) * _GATHER) >> np.uint64(56)


@compiled
def sort_by_degree(starts: Array, targets: Array) -> Arrays:
    """The rows of a CSR matrix in a stable order of degree."""
    places, order = np.empty_like(starts[1:]), np.empty_like(starts[1:])
    largest = 0
    for x in range(len(places)):
        places[x] = starts[x + 1] - starts[x]
        largest = max(largest, places[x])
    cursors, distinct = np.zeros(largest + 1, np.uint64), 0
    for degree in places:
        distinct += not cursors[degree]
        cursors[degree] += _1
    runs = np.empty((distinct, 4), np.uint64)
    run, place, edge = 0, np.uint64(0), np.uint64(0)
    for degree in range(np.uint64(len(cursors))):
        count, cursors[degree] = cursors[degree], place
        if count:
            runs[run, 0], runs[run, 1] = degree, place
            runs[run, 2], runs[run, 3] = place + count, edge
            run, place, edge = run + 1, place + count, edge + degree * count
    for x, degree in enumerate(places):
        places[x], order[cursors[degree]] = cursors[degree], x
        cursors[degree] += _1
    return runs, places, gather_rows(starts, targets, order)


@compiled
def gather_rows(starts: Array, targets: Array, order: Array) -> Array:
    """The targets of a CSR matrix with its rows in this order."""
    out, filled = np.empty_like(targets), np.uint64(0)
    for x in order:
        for edge in range(starts[x], starts[x + _1]):
            out[filled] = targets[edge]
            filled += _1
    return out


@compiled
def span(runs: Array, place: int) -> tuple[np.uint64, np.uint64]:
    """Where the row at this place starts and ends among the targets."""
    run, count = np.uint64(0), np.uint64(len(runs))
    while count > _1:
        half = count >> _1
        run, count = run + half * np.uint64(runs[run + half, 1] <= place), count - half
    start = runs[run, 3] + (np.uint64(place) - runs[run, 1]) * runs[run, 0]
    return start, start + runs[run, 0]


@compiled
def _meet_rows(rows: Arrays, lanes: Array) -> Array:
    """For each x, the AND of lanes[z] over the row x. Entries past the last point come out 0."""
    runs, places, targets = rows
    met = np.empty_like(lanes)
    for run in range(len(runs)):
        degree, low, high, start = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        # The first one to four edges of a row leave a multiple of four. A repeat does no harm.
        last = (degree - _1) & _3
        second, third = min(_1, last), min(_2, last)
        if not degree:
            met[low:high] = 255
        elif degree <= _2:
            for place in range(low, high):
                met[place] = lanes[targets[start]] & lanes[targets[start + last]]
                start += degree
        elif degree <= _4:
            for place in range(low, high):
                meet = lanes[targets[start]] & lanes[targets[start + _1]]
                met[place] = meet & lanes[targets[start + _2]] & lanes[targets[start + last]]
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
                met[place] = meet
    out = np.zeros_like(lanes)
    for x in range(len(places)):
        out[x] = met[places[x]]
    return out


@compiled
def _ones(word: np.uint64) -> np.uint64:
    """The number of set bits. The compiler knows this loop, and makes it one instruction."""
    count = np.uint64(0)
    while word:
        word, count = word & (word - _1), count + _1
    return count


@compiled
def weigh(digits: Array, support: Array, inside: Array) -> np.uint64:
    """The weight of the indices in both sets. Row k of `digits` holds their binary digit k."""
    total = np.uint64(0)
    for k in range(len(digits)):
        for i in range(len(inside)):
            total += _ones(digits[k, i] & support[i] & inside[i]) << np.uint64(k)
    return total


@compiled
def count_shared(left: Array, right: Array) -> np.uint64:
    """The number of indices in both sets."""
    total = np.uint64(0)
    for i in range(len(left)):
        total += _ones(left[i] & right[i])
    return total


@compiled
def _members(words: Array, flip: np.uint64, count: np.int64) -> Array:
    """The first `count` indices of a set, or with `flip` of its complement."""
    found, i, word = np.empty(count, np.uint64), 0, words[0] ^ flip
    for k in range(count):
        while not word:
            i, word = i + 1, words[i + 1] ^ flip
        found[k], word = np.uint64(64 * i) + _ones(~word & (word - _1)), word & (word - _1)
    return found


@compiled
def _box_from_few(inside: Array, rows: Arrays, columns: Arrays, out: Array) -> bool:
    """The box of a set with few points, or few outside it, from the edges into those alone.

    It gives up, and says False, where a pass over all the edges is faster.
    """
    (runs, places, _), (back_runs, back_places, sources) = rows, columns
    size, count = len(places), np.int64(count_shared(inside, inside))
    few, budget = min(count, size - count), np.int64(len(sources) // 4)
    if few * _FEW > size:
        return False
    is_small = few == count
    out[:] = flip = np.uint64(0) if is_small else ~np.uint64(0)
    out[-1] >>= np.uint64(-size % 64)
    # A row with k edges into the set has no others if its place is below ends[k].
    hits, ends = np.zeros(size if is_small and few else 0, np.uint32), np.zeros(few + 1, np.uint64)
    for run in range(len(runs)):
        if runs[run, 0] <= few:
            ends[runs[run, 0]] = runs[run, 2]
    for x in range(size if is_small and ends[0] else 0):
        out[x >> 6] |= np.uint64(places[x] < ends[0]) << np.uint64(x & 63)
    for z in _members(inside, flip, few):
        first, last = span(back_runs, back_places[z])
        budget -= np.int64(last - first)
        if budget < 0:
            return False
        for edge in range(first, last):
            x = sources[edge]
            if is_small:
                hits[x] += 1
                out[x >> _6] |= np.uint64(places[x] < ends[hits[x]]) << (x & _63)
            else:
                out[x >> _6] &= ~(_1 << (x & _63))
    return True


@compiled
def box_in_place(sets: Array, steps: tuple[Arrays, ...]) -> None:
    """Replace up to 8 sets by their boxes under each step: its rows, and then its columns.

    Columns that have no runs are not known.
    """
    done, out = 0, np.empty_like(sets)
    while done < len(steps) and len(steps[done + 1][0]):
        j = 0
        while j < len(sets) and _box_from_few(sets[j], steps[done], steps[done + 1], out[j]):
            j += 1
        if j < len(sets):
            break
        for j in range(len(sets)):  # an assignment of slices takes numba seconds to compile
            for i in range(sets.shape[1]):
                sets[j, i] = out[j, i]
        done += 2
    if done < len(steps):
        lanes = _to_lanes(sets)
        for step in range(done, len(steps), 2):
            lanes = _meet_rows(steps[step], lanes)
        _from_lanes(lanes, sets)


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
