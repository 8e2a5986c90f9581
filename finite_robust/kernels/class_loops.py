"""The numba loops on whole classes. Importing this module imports numba, so do it late."""

import numpy as np

from finite_robust.kernels.bits import Array
from finite_robust.kernels.compiled import compiled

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
