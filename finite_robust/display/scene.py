"""What a picture is made of. Lengths are centimeters, y points up, and later items lie on top."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from finite_robust.kernels.bits import Array

Color: TypeAlias = tuple[int, int, int]
Place: TypeAlias = tuple[float, float]

INK: Color = (25, 25, 25)
GRAY: Color = (125, 125, 125)
FAINT: Color = (205, 205, 205)
WHITE: Color = (255, 255, 255)
ALARM: Color = (190, 20, 45)
HIGHLIGHT: Color = (255, 238, 160)

NORMAL, SMALL, LARGE = 0.46, 0.39, 0.54
"""Font sizes: 13, 11 and 15 points."""
LONGEST = 36
_SCRIPT = r"[_^](?:\{[^{}]*\}|.)"


class Latex(str):
    """Text that is typeset as LaTeX. Any other text is shown as it is."""


class Formula(str):
    """The name of an object or a point. TikZ sets its single letters as mathematics."""


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Polyline(NamedTuple):
    """A polygon if it is filled, and else a line."""

    points: Sequence[Place]
    stroke: Color | None = INK
    fill: Color | None = None
    width: float = 0.025
    dashed: bool = False


class Disc(NamedTuple):
    center: Place
    radius: float
    stroke: Color | None = INK
    fill: Color | None = None
    width: float = 0.025


class Text(NamedTuple):
    """One line, centered vertically on its place. `upright` turns it to read upward."""

    place: Place
    text: str
    align: Literal["left", "center", "right"] = "center"
    size: float = NORMAL
    color: Color = INK
    upright: bool = False


class Raster(NamedTuple):
    box: Box
    pixels: Array
    """Rows from the top × columns × RGB."""


class Node(NamedTuple):
    """What a row shows at a point. It has no ink: TikZ names it, and a widget takes its clicks."""

    box: Box
    """Of an edge: its two ends."""
    row: str
    role: Literal["cell", "mass", "x", "z", "edge", "point"]
    point: int
    detail: int = 0
    """The place of a mass's label among the labels, or the point at which an edge ends."""


Item: TypeAlias = Polyline | Disc | Text | Raster | Node
Scene: TypeAlias = list[Item]


def rectangle(box: Box, stroke: Color | None = INK, fill: Color | None = None) -> Polyline:
    left, bottom, right, top = box
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    return Polyline(corners if fill else [*corners, corners[0]], stroke, fill)


def around(center: Place, across: float, up: float) -> Box:
    """The box of this width and height."""
    x, y = center
    return Box(x - across / 2, y - up / 2, x + across / 2, y + up / 2)


def arrow(
    start: Place, end: Place, bend: float = 0, weight: float = 1, dashed: bool = False
) -> Scene:
    """An attack. A white rim sets it off from any background."""
    a, b = complex(*start), complex(*end)
    control = (a + b) / 2 + 1j * bend * (b - a)
    ahead = (b - control) / abs(b - control) * min(0.3 * weight, 0.6 * abs(b - a))
    neck, t = b - 0.8 * ahead, np.linspace(0, 1, 9 if bend else 2)
    curve = (1 - t) ** 2 * a + 2 * t * (1 - t) * control + t**2 * neck
    shaft = [(z.real, z.imag) for z in curve.tolist()]
    head = [(z.real, z.imag) for z in (b, b - ahead * (1 + 0.45j), b - ahead * (1 - 0.45j))]
    return [
        Polyline(shaft, WHITE, width=0.13 * weight),
        Polyline(head, WHITE, WHITE, width=0.06 * weight),
        Polyline(shaft, ALARM, width=0.07 * weight, dashed=dashed),
        Polyline(head, None, ALARM),
    ]


def elided(text: str, longest: int = LONGEST) -> str:
    """A long name without its middle: names tend to differ at an end."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"


def text_width(text: str, size: float = NORMAL) -> float:
    """An estimate from above, since the two renderers have different fonts."""
    if isinstance(text, Latex):
        plain = re.sub(r"\\[A-Za-z]+|\\.", "x", re.sub(r"\\mathrm|\$", "", text))
        # A subscript and a superscript are small, and stand one above the other.
        stacks = [re.findall(_SCRIPT, stack) for stack in re.findall(f"(?:{_SCRIPT})+", plain)]
        scripts = (
            max(text_width(s[1:].strip("{}"), 0.8 * size) for s in stack) for stack in stacks
        )
        return sum(scripts) + text_width(re.sub(f"{_SCRIPT}|[{{}}]", "", plain), size)
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in " !'(),-./:;I[\\]fijlrt|" or "₀" <= character <= "ₜ":
        return 0.42
    if character.isascii():
        return 1 if character in "%@MWmw" else 0.65 if character.islower() else 0.72
    # A character that the font lacks is spelled out as its code point.
    return 5.6 if unicodedata.east_asian_width(character) == "W" else 0.8


def wrapped(text: str, width: float, size: float) -> list[str]:
    """Lines of about this width."""
    if text_width(text, size) <= width:
        return [text]
    return textwrap.wrap(text, max(1, int(len(text) * width / text_width(text, size))))


def extent(scene: Scene) -> Box:
    """The box that holds everything."""
    xs, ys = zip(*(corner for item in scene for corner in _corners(item)), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def moved(scene: Scene, right: float, up: float) -> Scene:
    def at(place: Place) -> Place:
        return place[0] + right, place[1] + up

    def shifted(item: Item) -> Item:
        if isinstance(item, Polyline):
            return item._replace(points=[*map(at, item.points)])
        if isinstance(item, Disc):
            return item._replace(center=at(item.center))
        if isinstance(item, Text):
            return item._replace(place=at(item.place))
        return item._replace(box=Box(*at(item.box[:2]), *at(item.box[2:])))

    return [*map(shifted, scene)]


def _corners(item: Item) -> Sequence[Place]:
    if isinstance(item, Polyline):
        return item.points
    if isinstance(item, Disc):
        box = around(item.center, 2 * item.radius, 2 * item.radius)
    elif isinstance(item, Raster | Node):
        box = item.box
    else:
        (x, y), length = item.place, text_width(item.text, item.size)
        shift = {"left": 0.5, "center": 0, "right": -0.5}[item.align] * length
        if item.upright:
            box = around((x, y + shift), 1.2 * item.size, length)
        else:
            box = around((x + shift, y), length, 1.2 * item.size)
    return [(box.left, box.bottom), (box.right, box.top)]
