"""The numba loops that look for a shattered set. Importing this module imports numba.

`table` is `Splits.table`. The k splits chosen so far cut its rows into 2^k *cells*. For `need`
more, each side of a candidate must keep 2^(need−1) rows of every cell, and one pass over a cell
counts that for 32 candidates at a time. `live` has both bits of each candidate that is left.

A set is found from its last split down, so the answer is the first in colexicographic order.
A *task* is a choice of that last split; see `Incumbent.first_success` for `taken` and `control`.
"""

from typing import Any

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.kernels.compiled import compiled

Lists = tuple[Array, Array]
"""The rows or the columns of a sparse matrix: where each starts, and their sorted entries."""
_0, _1, _3, _32 = (np.uint64(k) for k in (0, 1, 3, 32))
_FIRST_SIDES = np.uint64(0x5555555555555555)
_LOW_HALF = np.uint64(0xFFFFFFFF)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_WORTH_MERGING = 16
_signed: Any = np.int64  # numba makes a float of a signed plus an unsigned integer


@compiled
def _ones(word: np.uint64) -> int:
    count = 0
    while word:  # LLVM turns this loop into one instruction
        word &= word - _1
        count += 1
    return count


@compiled
def _sort(values: Array) -> None:
    """Shell's sort. Numba's own allocates, and takes seconds to compile."""
    gap = len(values)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 12 else 1
        for i in range(gap, len(values)):
            moved = values[i]
            while i >= gap and values[i - gap] > moved:
                values[i] = values[i - gap]
                i -= gap
            values[i] = moved


@compiled
def _sift(table: Array, rows: Array, low: int, high: int, need: int, live: Array) -> int:
    """Drop the live splits that are too lopsided on `rows[low:high]`, and count the others.

    There are 64 binary counters side by side, set to overflow at 2^(need−1) or else at 32.
    """
    count = 0
    for w in range(np.uint64(len(live))):
        wanted, enough = live[w], _0
        if not wanted:
            continue
        ones, twos, fours = _0, ~_0 if need <= 2 else _0, ~_0 if need <= 3 else _0
        eights, sixteens = ~_0 if need <= 4 else _0, ~_0 if need <= 5 else _0
        for i in range(np.uint64(low), np.uint64(high)):
            carry = table[w, rows[i]]
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, carry = fours ^ carry, fours & carry
            eights, carry = eights ^ carry, eights & carry
            sixteens, enough = sixteens ^ carry, enough | sixteens & carry
            if enough & wanted == wanted:
                break
        kept = wanted & enough & (enough >> _1) & _FIRST_SIDES
        live[w] = kept * _3
        count += _ones(kept)
    return count


@compiled
def _merge(table: Array, rows: Array, low: int, high: int, live: Array, slots: Array) -> int:
    """Keep one of the rows that agree on the live splits. Returns the new end of the cell."""
    bits = 2
    while 1 << bits < 2 * (high - low):
        bits += 1
    slots[: 1 << bits] = len(rows)
    end = low
    for i in range(np.uint64(low), np.uint64(high)):
        row, mixed = rows[i], _0
        for w in range(np.uint64(len(live))):
            if live[w]:
                mixed = (mixed ^ mixed >> _32 ^ table[w, row] & live[w]) * _MIXER
        # A collision evicts the older row. That may keep a repeat, which is harmless.
        slot = mixed >> np.uint64(64 - bits)
        other, slots[slot] = slots[slot], row
        same = other != len(rows)
        for w in range(np.uint64(len(live))):
            if not same:
                break
            same = not (table[w, row] ^ table[w, other]) & live[w]
        rows[end] = row
        end += not same
    return end


@compiled
def _finish(table: Array, split: int, cells: Array, rows: Array, live: Array) -> bool:
    """`_descend` where one more split is needed. Then the halves need not be written out."""
    at, shift = np.uint64(split >> 5), np.uint64(2 * (split & 31))
    for cell in cells:
        low, left = cell & _LOW_HALF, _0
        for w in range(np.uint64(len(live))):
            wanted, first, second = live[w], _0, _0
            if not wanted:
                continue
            for i in range(low, low + (cell >> _32)):
                word, sides = table[w, rows[i]], table[at, rows[i]] >> shift
                first |= word * (sides & _1)
                second |= word * (sides >> _1 & _1)
                if first & second & wanted == wanted:
                    break
            both = wanted & first & second
            live[w] = (both & both >> _1 & _FIRST_SIDES) * _3
            left |= live[w]
        if not left:
            return False
    return True


@compiled
def _descend(
    table: Array, split: int, need: int, cells: Array, rows: Array, out: Array, live: Array
) -> bool:
    """Cut each cell by the split, for as long as enough candidates survive.

    A cell is its size and its start in `rows`, in one word. `cells` is the parents, followed by
    room for the halves, whose rows go to `out`.
    """
    w, shift, count = np.uint64(split >> 5), np.uint64(2 * (split & 31)), len(cells) // 3
    for cell in range(count):
        low = cells[cell] & _LOW_HALF
        high = low + (cells[cell] >> _32)
        left, right = low, high
        for i in range(low, high):
            row = rows[i]
            sides = table[w, row] >> shift
            out[left] = out[right - _1] = row
            left += sides & _1
            right -= sides >> _1 & _1
        first, second = (left - low) << _32 | low, (high - right) << _32 | right
        cells[count + 2 * cell], cells[count + 2 * cell + 1] = first, second
        for half in (min(first, second), max(first, second)):
            start = _signed(half & _LOW_HALF)
            if _sift(table, out, start, start + _signed(half >> _32), need, live) < need:
                return False
    return True


@compiled
def _tidy(table: Array, need: int, cells: Array, rows: Array, live: Array, slots: Array) -> bool:
    """Put the smallest cells first, and say whether enough candidates survive merging the first.

    Most branches end in that cell. Merging the others too costs more than it saves.
    """
    _sort(cells)
    low, size = _signed(cells[0] & _LOW_HALF), _signed(cells[0] >> _32)
    if size < _WORTH_MERGING:
        return True
    high = _merge(table, rows, low, low + size, live, slots)
    cells[0] = (high - low) << 32 | low
    return _sift(table, rows, low, high, need, live) >= need


@compiled
def _explore(table: Array, begin: int, end: int, task: int, control: Array, chosen: Array) -> bool:
    """Fill `chosen` with a shattered set whose last split is in range(begin, end), if any."""
    size, (words, height) = len(chosen), table.shape
    if height < 1 << size:
        return False
    rows, slots = np.empty((size, height), np.uint32), np.empty(4 * height, np.uint32)
    cells = np.empty(1 << size, np.uint64)
    live = np.empty((size, words), np.uint64)
    for row in range(height):
        rows[0, row] = row
    live[0], cells[1], chosen[0], depth = ~_0, height << 32, begin - 1, 0
    while depth >= 0 and task < min(control[0], control[1]):
        split, stop = chosen[depth] + 1, chosen[depth - 1] if depth else end
        while split < stop:
            rest = live[depth, split >> 5] >> np.uint64(2 * (split & 31))
            if rest:
                split += _ones((rest - _1) & ~rest) >> 1
                break
            split = (split | 31) + 1
        if split >= stop:
            depth -= 1
            continue
        chosen[depth], need = split, size - depth - 1
        if not need:
            return True
        below, count = live[depth + 1, : (split >> 5) + 1], 0
        for w in range(len(below)):
            below[w] = live[depth, w]
            if w == split >> 5:
                below[w] &= (_1 << np.uint64(2 * (split & 31))) - _1
            count += _ones(below[w])
        if count < 2 * need:
            continue
        family, halves = cells[1 << depth : 4 << depth], cells[2 << depth : 4 << depth]
        if need == 1:
            alive = _finish(table, split, family[: 1 << depth], rows[depth], below)
        else:
            alive = _descend(
                table, split, need, family, rows[depth], rows[depth + 1], below
            ) and _tidy(table, need, halves, rows[depth + 1], below, slots)
        if alive:
            depth += 1
            chosen[depth] = -1
    return False


@compiled
def shatter_table(table: Array, taken: Array, control: Array, chosen: Array) -> int:
    """The first of this thread's tasks that succeeds, or −1."""
    for task in range(len(taken)):
        if task < min(control[0], control[1]) and not taken[task]:
            taken[task] = True
            if _explore(table, task, task + 1, task, control, chosen):
                return task
    return -1


@compiled
def _local_table(columns: Lists, splits: Array, among: Array, height: int, places: Array) -> Array:
    """The table of some columns, on the rows that hold one of `among`. `places` is left all −1.

    If those are fewer than `height`, one more row stands for the others.
    """
    (starts, members), count = columns, 0
    for split in among:
        for row in members[starts[split] : starts[split + 1]]:
            if places[row] < 0:
                places[row] = count
                count += 1
    table = np.full(((len(splits) + 31) >> 5, min(count + 1, height)), _FIRST_SIDES << _1)
    for j, split in enumerate(splits):
        for row in members[starts[split] : starts[split + 1]]:
            if places[row] >= 0:
                table[j >> 5, places[row]] ^= _3 << np.uint64(2 * (j & 31))
    for split in among:
        for row in members[starts[split] : starts[split + 1]]:
            places[row] = -1
    return table


@compiled
def _partners(mine: Array, rows: Lists, task: int, least: int, shared: Array, out: Array) -> int:
    """List the earlier columns with `least` of the rows `mine` on each side, most even first."""
    (starts, entries), met, count = rows, 0, 0
    for row in mine:
        for edge in range(starts[row], starts[row + _1]):
            column = entries[edge]
            if column >= task:
                break
            out[met] = column
            met += not shared[column]
            shared[column] += 1
    for column in out[:met]:
        out[count] = abs(2 * shared[column] - len(mine)) << 32 | column
        count += least <= shared[column] <= len(mine) - least
        shared[column] = 0
    _sort(out[:count])
    for i in range(count):
        out[i] &= 0xFFFFFFFF
    return count


@compiled
def shatter_sparse(rows: Lists, columns: Lists, taken: Array, control: Array, chosen: Array) -> int:
    """`shatter_table` for two or more columns of a sparse matrix.

    The rows that hold the last column must shatter the others. They are few, so they are searched
    alone first, and the rest of the rows are read only if that succeeds.
    """
    size, height, (starts, members) = len(chosen), len(rows[0]) - 1, columns
    shared, splits = np.zeros(len(taken), np.int64), np.empty(len(taken), np.int64)
    places = np.full(height, -1)
    for task in range(len(taken)):
        if task >= min(control[0], control[1]) or taken[task]:
            continue
        taken[task] = True
        mine = members[starts[task] : starts[task + 1]]
        count = _partners(mine, rows, task, 1 << size - 2, shared, splits)
        if count < size - 1:
            continue
        splits[count] = task
        table = _local_table(columns, splits[:count], splits[count : count + 1], len(mine), places)
        if _explore(table, size - 2, count, task, control, chosen[1:]):
            _sort(splits[:count])  # for the same answer as that of `shatter_table`
            table = _local_table(columns, splits[: count + 1], splits[: count + 1], height, places)
            if _explore(table, count, count + 1, task, control, chosen):
                for i in range(size):
                    chosen[i] = splits[chosen[i]]
                return task
    return -1
