"""The numba loops on whole classes. Importing this module imports numba, so do it late."""

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.kernels.compiled import compiled

_1, _2, _3, _4 = (np.uint64(k) for k in range(1, 5))
_ONES = ~np.uint64(0)
_LANES = 16
"""Tiles of 64 × 64 bits that are transposed side by side, so that the compiler vectorizes."""


@compiled
def _swap(tile: Array, gap: int, mask: np.uint64) -> None:
    shift, span = np.uint64(gap), gap * _LANES
    for start in range(0, 64 * _LANES, 2 * span):
        upper, lower = tile[start : start + span], tile[start + span : start + 2 * span]
        for i in range(span):
            moved = (upper[i] >> shift ^ lower[i]) & mask
            upper[i] ^= moved << shift
            lower[i] ^= moved


@compiled
def transpose(words: Array, width: int) -> Array:
    """The transpose of a bit-packed matrix with `width` columns."""
    height, count = words.shape
    out = np.empty((width, (height + 63) >> 6), np.uint64)
    tile = np.zeros((64, _LANES), np.uint64)
    for low in range(0, out.shape[1], _LANES):
        lanes = min(_LANES, out.shape[1] - low)
        for word in range(count):
            for lane in range(lanes):
                top = (low + lane) << 6
                for i in range(64):
                    tile[i, lane] = words[top + i, word] if top + i < height else np.uint64(0)
            gap, mask = 32, np.uint64(0xFFFFFFFF)
            while gap:
                _swap(tile.ravel(), gap, mask)
                gap >>= 1
                mask ^= mask << np.uint64(gap)
            for i in range(min(64, width - (word << 6))):
                for lane in range(lanes):
                    out[(word << 6) + i, low + lane] = tile[i, lane]
    return out


@compiled
def _add(a: np.uint64, b: np.uint64, c: np.uint64) -> tuple[np.uint64, np.uint64]:
    """64 full adders: the sums and the carries."""
    odd = a ^ b
    return odd ^ c, a & b | odd & c


@compiled
def _add_rows(words: Array, rows: Array, digits: Array, carry: Array) -> None:
    """Add rows of bits to counters. `digits[k]` holds the binary digit k of every counter."""
    ones, twos, fours = digits[0], digits[1], digits[2]
    done = 0
    while done < len(rows):
        if done + 8 <= len(rows):  # Harley and Seal: eight rows for one run of carries
            r = rows[done : done + 8]
            for i in range(len(carry)):
                one, a = _add(ones[i], words[r[0], i], words[r[1], i])
                one, b = _add(one, words[r[2], i], words[r[3], i])
                two, c = _add(twos[i], a, b)
                one, a = _add(one, words[r[4], i], words[r[5], i])
                ones[i], b = _add(one, words[r[6], i], words[r[7], i])
                twos[i], d = _add(two, a, b)
                fours[i], carry[i] = _add(fours[i], c, d)
            done, digit = done + 8, 3
        else:
            for i in range(len(carry)):
                carry[i] = words[rows[done], i]
            done, digit = done + 1, 0
        while done >> digit:
            for i in range(len(carry)):
                digits[digit, i], carry[i] = (
                    digits[digit, i] ^ carry[i],
                    digits[digit, i] & carry[i],
                )
            digit += 1


@compiled
def count_columns(words: Array, rows: Array, starts: Array) -> Array:
    """For each group `rows[starts[g]:starts[g + 1]]`, how many of its rows have each column."""
    width = words.shape[1]
    counts = np.zeros((len(starts) - 1, width, 64), np.int64)
    digits, carry = np.zeros((64, width), np.uint64), np.empty(width, np.uint64)
    for group in range(len(counts)):
        some = rows[starts[group] : starts[group + 1]]
        _add_rows(words, some, digits, carry)
        digit = 0
        while len(some) >> digit:
            for i in range(width):
                word, digits[digit, i] = digits[digit, i], 0
                for bit in range(64):
                    counts[group, i, bit] += (
                        np.int64(word >> np.uint64(bit) & np.uint64(1)) << digit
                    )
            digit += 1
    return counts.reshape(len(counts), 64 * width)


@compiled
def meet_word_rows(runs: Array, order: Array, targets: Array, words: Array, out: Array) -> None:
    """`compiled.meet_rows` with a row of words for each index."""
    width = np.uint64(words.shape[1])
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
