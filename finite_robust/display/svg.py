"""A scene as SVG, for a widget. A node that can be clicked says which it is."""

from __future__ import annotations

import base64
import io
import json
from collections.abc import Mapping
from html import escape

from finite_robust.display.scene import (
    Color,
    Disc,
    Node,
    Place,
    Polyline,
    Raster,
    Scene,
    Text,
    extent,
)

_PIXELS, _MARGIN = 40, 0.3
"""Pixels to a centimeter, and centimeters around the picture."""
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def svg_of(scene: Scene, buttons: Mapping[Node, str] = {}) -> str:
    """`buttons` has a description for each node that can be clicked."""
    box = extent(scene)
    left, top = _at((box.left - _MARGIN, box.top + _MARGIN))
    right, bottom = _at((box.right + _MARGIN, box.bottom - _MARGIN))
    size = f"{right - left:.0f} {bottom - top:.0f}"
    drawn = sorted(
        (item for item in scene if not isinstance(item, Node)),
        key=lambda item: isinstance(item, Text),
    )
    edges_first = sorted(buttons, key=lambda node: node.role != "edge")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {size}" '
        f'width="{right - left:.0f}" font-family="DejaVu Sans, Verdana, sans-serif" '
        f'stroke-linejoin="round" style="background: white; max-width: 100%">'
        f"{''.join(map(_element, drawn))}"
        f"{''.join(_button(node, buttons[node]) for node in edges_first)}</svg>"
    )


def _at(place: Place) -> Place:
    return round(place[0] * _PIXELS, 1), round(-place[1] * _PIXELS, 1)


def _paint(color: Color | None) -> str:
    return f"rgb{color}" if color else "none"


def _frame(item: Node | Raster) -> str:
    (left, bottom), (right, top) = _at(item.box[:2]), _at(item.box[2:])
    return f'x="{left}" y="{top}" width="{right - left:.1f}" height="{bottom - top:.1f}"'


def _element(item: Polyline | Disc | Text | Raster) -> str:
    if isinstance(item, Raster):
        from matplotlib.image import imsave

        imsave(image := io.BytesIO(), item.pixels, format="png")
        return (
            f'<image {_frame(item)} preserveAspectRatio="none" style="image-rendering: pixelated" '
            f'href="data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"/>'
        )
    if isinstance(item, Text):
        x, y = _at(item.place)
        return (
            f'<text transform="translate({x} {y}) rotate({-90 * item.upright})" dy="0.35em" '
            f'font-size="{item.size * _PIXELS:.1f}" text-anchor="{_ANCHORS[item.align]}" '
            f'fill="{_paint(item.color)}">{escape(item.text)}</text>'
        )
    ink = f'stroke="{_paint(item.stroke)}" stroke-width="{item.width * _PIXELS:.1f}"'
    ink += f' fill="{_paint(item.fill)}"'
    if isinstance(item, Disc):
        x, y = _at(item.center)
        return f'<circle cx="{x}" cy="{y}" r="{item.radius * _PIXELS:.1f}" {ink}/>'
    points = " ".join(f"{x},{y}" for x, y in map(_at, item.points))
    ink += ' stroke-dasharray="6 4"' * item.dashed
    return f'<{"polygon" if item.fill else "polyline"} points="{points}" {ink}/>'


def _button(node: Node, said: str) -> str:
    shape, place = "rect", _frame(node)
    if node.role == "edge":
        (x, y), (right, down) = _at(node.box[:2]), _at(node.box[2:])
        shape, place = (
            "polygon",
            f'points="{x - 4},{y} {x + 4},{y} {right + 4},{down} {right - 4},{down}"',
        )
    return (
        f'<{shape} {place} data-node="{escape(json.dumps(node[1:]))}" role="button" tabindex="0" '
        f'fill="transparent">'
        f"<title>{escape(said)}</title></{shape}>"
    )
