"""The numba loops on whole classes. Importing this module imports numba, so do it late."""

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.kernels.compiled import compiled
from finite_robust.kernels.set_loops import SPREAD

_1, _2, _3, _4 = (np.uint64(k) for k in range(1, 5))
_ONES = ~np.uint64(0)
_LANES = 16
"""Tiles of 64 × 64 bits that are transposed side by side, so that the compiler vectorizes."""


@compiled
def _swap(tile: Array, gap: int, mask: np.uint64) -> None:
    """Exchange the blocks of `gap` × `gap` bits that lie across the diagonal from each other."""
    shift, span = np.uint64(gap), np.uint64(gap * _LANES)
    for start in range(np.uint64(0), np.uint64(64 * _LANES), _2 * span):
        for i in range(start, start + span):
            moved = (tile[i] >> shift ^ tile[i + span]) & mask
            tile[i] ^= moved << shift
            tile[i + span] ^= moved


@compiled
def transpose(words: Array, out: Array) -> None:
    """Write the transpose of a bit-packed matrix. `out` has a row for each of its columns."""
    height, count = words.shape
    tile = np.zeros((64, _LANES), np.uint64)
    flat = tile.ravel()
    for first in range(0, count, _LANES):
        lanes = np.uint64(min(_LANES, count - first))
        for word in range(out.shape[1]):
            tile[height - (word << 6) :] = 0
            for i in range(min(64, height - (word << 6))):
                for lane in range(lanes):
                    tile[i, lane] = words[(word << 6) + i, np.uint64(first) + lane]
            _swap(flat, 32, np.uint64(0x00000000FFFFFFFF))
            _swap(flat, 16, np.uint64(0x0000FFFF0000FFFF))
            _swap(flat, 8, np.uint64(0x00FF00FF00FF00FF))
            _swap(flat, 4, np.uint64(0x0F0F0F0F0F0F0F0F))
            _swap(flat, 2, np.uint64(0x3333333333333333))
            _swap(flat, 1, np.uint64(0x5555555555555555))
            for lane in range(np.int64(lanes)):
                top = (first + lane) << 6
                for i in range(np.uint64(min(64, len(out) - top))):
                    out[np.uint64(top) + i, word] = tile[i, lane]


@compiled
def _add(a: np.uint64, b: np.uint64, c: np.uint64) -> tuple[np.uint64, np.uint64]:
    """64 full adders: the sums and the carries."""
    odd = a ^ b
    return odd ^ c, a & b | odd & c


@compiled
def _add_rows(words: Array, rows: Array, digits: Array, carry: Array) -> None:
    """Add rows of bits to counters. `digits[k]` holds the binary digit k of every counter."""
    # Unsigned indices and no slices: that halves the time of the inner loops.
    width, order, done = np.uint64(len(carry)), rows.astype(np.uint64), 0
    while done < len(rows):
        if done + 8 <= len(rows):  # Harley and Seal: eight rows for one run of carries
            p, q, r, s = order[done], order[done + 1], order[done + 2], order[done + 3]
            t, u, v, w = order[done + 4], order[done + 5], order[done + 6], order[done + 7]
            for i in range(width):
                one, a = _add(digits[0, i], words[p, i], words[q, i])
                one, b = _add(one, words[r, i], words[s, i])
                two, c = _add(digits[1, i], a, b)
                one, a = _add(one, words[t, i], words[u, i])
                digits[0, i], b = _add(one, words[v, i], words[w, i])
                digits[1, i], d = _add(two, a, b)
                digits[2, i], carry[i] = _add(digits[2, i], c, d)
            done, digit = done + 8, 3
        else:
            for i in range(len(carry)):
                carry[i] = words[rows[done], i]
            done, digit = done + 1, 0
        while done >> digit:
            k = np.uint64(digit)
            for i in range(width):
                digits[k, i], carry[i] = digits[k, i] ^ carry[i], digits[k, i] & carry[i]
            digit += 1


@compiled
def count_columns(words: Array, rows: Array, starts: Array, counts: Array) -> None:
    """Add to `counts[g]` how many of `rows[starts[g]:starts[g + 1]]` have each column."""
    width = words.shape[1]
    digits, carry = np.zeros((64, width), np.uint64), np.empty(width, np.uint64)
    octets = digits.view(np.uint8)
    for group in range(len(counts)):
        some, out = rows[starts[group] : starts[group + 1]], counts[group]
        _add_rows(words, some, digits, carry)
        # Eight digits at a time become a byte for each counter.
        low = 0
        while len(some) >> low:
            spread = np.zeros(8 * width, np.uint64)
            for digit in range(low, low + 8):
                if len(some) >> digit:
                    for i in range(len(spread)):
                        spread[i] |= SPREAD[octets[digit, i]] << np.uint64(digit - low)
                    digits[digit] = 0
            values = spread.view(np.uint8)
            for i in range(len(out)):
                out[i] += np.uint32(values[i]) << np.uint32(low)
            low += 8


@compiled
def meet_word_rows(runs: Array, places: Array, targets: Array, words: Array, out: Array) -> None:
    """For each x, the AND of the rows of `words` at the targets of x in a `Sparse`."""
    width, order = np.uint64(words.shape[1]), np.empty_like(places)
    for x, place in enumerate(places):
        order[place] = x
    for run in range(len(runs)):
        degree, low, high, start = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        for place in range(low, high):
            x, end = order[place], start + degree
            for i in range(width):
                out[x, i] = _ONES
            for edge in range(start, end, _4):  # four edges a turn; a repeat does no harm
                a, b = targets[edge], targets[min(edge + _1, end - _1)]
                c, d = targets[min(edge + _2, end - _1)], targets[min(edge + _3, end - _1)]
                for i in range(width):
                    out[x, i] &= words[a, i] & words[b, i] & words[c, i] & words[d, i]
            start = end


@compiled
def meet_shifted(source: Array, extra: Array, distance: int, out: Array) -> None:
    """A step of a shift program, with AND. Each row moves by ±`distance` within itself."""
    size, gap, start = np.uint64(source.shape[1]), np.uint64(distance), np.uint64(0)
    near, far = min(gap, size - gap), max(gap, size - gap)
    for row in range(len(source)):
        for low, high in ((start, near), (near, far), (far, size)):
            down, up = gap if low >= gap else start, gap if low + gap < size else start
            for i in range(low, high):
                moved = source[row, i - down] & source[row, i + up]
                out[row, i] = source[row, i] & extra[row, i] & moved
