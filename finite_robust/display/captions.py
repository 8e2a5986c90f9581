"""The words around a picture: its heading, its key, and its numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from finite_robust.display.scene import (
    LARGE,
    SMALL,
    Box,
    Place,
    Scene,
    Text,
    extent,
    text_width,
    wrapped,
)
from finite_robust.formatting.text import leading_digits

_NARROWEST = 16


class Key(NamedTuple):
    """An entry of the legend."""

    symbol: Callable[[Place], Scene]
    meaning: str


def number(value: Fraction | int) -> str:
    """Exact if that is short, and else marked as approximate."""
    if max(1, abs(value.numerator)) * value.denominator <= 10**6:
        return str(value)
    return f"≈{leading_digits(value.numerator, value.denominator):.3g}"


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20, ..., times any power of ten, that is at least this."""
    power: float = 10 ** math.floor(math.log10(least))
    return next(k * power for k in (1, 2, 5, 10, 20) if k * power >= least)


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def captioned(body: Scene, title: str, notes: Sequence[str], keys: Sequence[Key] = ()) -> Scene:
    """The title and the notes go above the body, and the keys below it."""
    box = extent(body) if body else Box(0, 0, 0, 0)
    width = max(box.right - box.left, _NARROWEST)
    texts = [(title, LARGE), *((note, SMALL) for note in notes)]
    lines = [(line, size) for text, size in texts if text for line in wrapped(text, width, size)]
    scene, y = list(body), box.top + 0.2
    for line, size in reversed(lines):
        scene.append(Text((box.left, y + 0.75 * size), line, "left", size))
        y += 1.5 * size
    x, y = 0.0, box.bottom - 0.6
    for symbol, meaning in keys:
        length = 1.1 + text_width(meaning, SMALL)
        if x and x + length > width:
            x, y = 0, y - 0.7
        scene += symbol((box.left + x + 0.45, y))
        scene.append(Text((box.left + x + 1.05, y), meaning, "left", SMALL))
        x += length + 0.3
    return scene
