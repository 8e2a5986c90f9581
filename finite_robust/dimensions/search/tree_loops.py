"""The numba loops that look for a mistake tree. Importing this module imports numba.

`table` is `Splits.table`, and only its first `counts[d]` splits can be the root of a tree of depth
d. Each node tries its most even split first. A *task* is a choice of the root; see
`Incumbent.first_success` for `taken` and `control`.
"""

from typing import Any

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.kernels.compiled import compiled

_1 = np.uint64(1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BITS = 20
_REMEMBERED = 2**24
"""The entries of a thread's memory. When they are used up it forgets everything."""
_FAILED = -1
_LOW_BITS = np.uint64(0x0101010101010101)
_signed: Any = np.int64  # numba makes a float of a signed plus an unsigned integer


@compiled
def _select(table: Array, rows: Array, side: int, out: Array) -> Any:
    """Copy the rows that are on this side, in order, and count them."""
    words, shift, count = table[side >> 6], np.uint64(side & 63), np.uint64(0)
    for row in rows:
        out[count] = row
        count += words[row] >> shift & _1
    return _signed(count)


@compiled
def _count_sides(words: Array, rows: Array, sizes: Array) -> None:
    """Count the rows on each of 64 sides, in bytes at first. `sizes[64:]` is room for those."""
    sizes[:] = 0
    for low in range(0, len(rows), 255):
        for i in range(np.uint64(low), np.uint64(min(low + 255, len(rows)))):
            word = words[rows[i]]
            for bit in range(8):
                sizes[64 + bit] += word >> np.uint64(bit) & _LOW_BITS
        for byte in range(8):
            for bit in range(8):
                sizes[8 * byte + bit] += sizes[64 + bit] >> np.uint64(8 * byte) & np.uint64(255)
        sizes[64:] = 0


@compiled
def _list_options(
    table: Array, rows: Array, depth: int, splits: int, sizes: Array, out: Array
) -> int:
    """List the splits that are even enough. The larger an entry, the sooner it is to be tried."""
    count = 0
    for w in range((splits + 31) >> 5):
        _count_sides(table[w], rows, sizes)
        for j in range(32):
            balance = _signed(min(sizes[2 * j], sizes[2 * j + 1]))
            out[count] = balance << 32 | 0xFFFFFFFF - (32 * w + j)
            count += balance >= 1 << depth - 1
    return count


@compiled
def _take_best(options: Array) -> Any:
    """The split of the largest entry, whose place the last entry takes."""
    best = options.argmax()
    split, options[best] = 0xFFFFFFFF - (options[best] & 0xFFFFFFFF), options[-1]
    return split


@compiled
def _first_split(table: Array, rows: Array) -> int:
    """The first split with one of the rows on each side."""
    for w in range(len(table)):
        met = np.uint64(0)
        for row in rows:
            met |= table[w, row]
        met &= met >> _1 & np.uint64(0x5555555555555555)
        if met:
            j = 0
            while not met >> np.uint64(2 * j) & _1:
                j += 1
            return 32 * w + j
    return _FAILED


@compiled
def _slot(rows: Array, depth: int, slots: Array) -> Any:
    mixed = np.uint64(depth)
    for row in rows:
        mixed = (mixed + row) * _MIXER
    return _signed(mixed >> np.uint64(32)) & len(slots) - 1


@compiled
def _remember(rows: Array, depth: int, tree: Array, slots: Array, memory: Array) -> None:
    """Append the depth, the number of rows, the rows and the tree. `memory[0]` is where."""
    length = 1 if tree[0] == _FAILED else (1 << depth) - 1
    if memory[0] + 2 + len(rows) + length > len(memory):
        slots[:], memory[0] = 0, 1
    at = memory[0]
    slots[_slot(rows, depth, slots)], memory[at], memory[at + 1] = at, depth, len(rows)
    for i in range(len(rows)):
        memory[at + 2 + i] = rows[i]
    for i in range(length):
        memory[at + 2 + len(rows) + i] = tree[i]
    memory[0] = at + 2 + len(rows) + length


@compiled
def _recall(rows: Array, depth: int, tree: Array, slots: Array, memory: Array) -> bool:
    """Write out the tree of exactly these rows, if it is remembered."""
    at = slots[_slot(rows, depth, slots)]
    if not at or memory[at] != depth or memory[at + 1] != len(rows):
        return False
    for i in range(len(rows)):
        if memory[at + 2 + i] != rows[i]:
            return False
    at += 2 + len(rows)
    for i in range(1 if memory[at] == _FAILED else (1 << depth) - 1):
        tree[i] = memory[at + i]
    return True


@compiled
def _complete(
    table: Array, counts: Array, task: int, control: Array, tree: Array, slots: Array, memory: Array
) -> bool:
    """Fill `tree` below the root `task`, if it can be done. One node of each depth is open."""
    top, sizes = len(counts) - 1, np.empty(72, np.uint64)
    rows = np.empty((top + 1, table.shape[1]), np.uint32)
    options = np.empty((top, 32 * len(table) + 1), np.int64)
    # Of each open node: how many rows it has, its place in the tree, how many options are left, how
    # many sides of its split have a subtree (or that it needs another split), and the latest side.
    heights, places, untried, done, sides = np.zeros((5, top + 1), np.int64)
    heights[top], tree[0], depth = table.shape[1], task, top
    for row in range(heights[top]):
        rows[top, row] = row
    while task < min(control[0], control[1]):
        mine, here = rows[depth, : heights[depth]], tree[places[depth] :]
        if done[depth] == _FAILED:
            if untried[depth]:
                here[0], done[depth] = _take_best(options[depth, : untried[depth]]), 0
                untried[depth] -= 1
            else:
                here[0] = _FAILED
        if done[depth] == _FAILED or done[depth] == 2:
            if depth == top:
                return bool(done[top] == 2)
            _remember(mine, depth, here, slots, memory)
            depth += 1
        else:
            below, side = depth - 1, 1 - sides[depth] if done[depth] else 0
            heights[below] = _select(table, mine, 2 * here[0] + side, rows[below])
            if not done[depth] and 2 * heights[below] > len(mine):  # the smaller side goes first
                side, heights[below] = 1, _select(table, mine, 2 * here[0] + 1, rows[below])
            sides[depth], places[below] = side, places[depth] + (1 << below if side else 1)
            mine, here = rows[below, : heights[below]], tree[places[below] :]
            if below == 1:
                here[0] = _first_split(table, mine)
            elif not _recall(mine, below, here, slots, memory):
                untried[below] = _list_options(
                    table, mine, below, counts[below], sizes, options[below]
                )
                depth, done[below] = below, _FAILED
                continue
        done[depth] = _FAILED if here[0] == _FAILED else done[depth] + 1
    return False


@compiled
def tree_of_table(table: Array, counts: Array, taken: Array, control: Array, tree: Array) -> int:
    """The first of this thread's tasks that succeeds, or −1. The depth is 2 or more."""
    slots = np.zeros(1 << min(_SLOT_BITS, len(counts) + 6), np.int32)
    memory = np.empty(_REMEMBERED + 2 * table.shape[1], np.int32)
    memory[0] = 1
    for task in range(len(taken)):
        if task < min(control[0], control[1]) and not taken[task]:
            taken[task] = True
            if _complete(table, counts, task, control, tree, slots, memory):
                return task
    return -1
