"""A scene as a TikZ picture, which needs no TikZ library."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from finite_robust.display.scene import (
    WHITE,
    Box,
    Color,
    Disc,
    Latex,
    Path,
    Place,
    Raster,
    Scene,
    Text,
    extent,
    rectangle,
)
from finite_robust.errors import TooLargeError
from finite_robust.formatting.latex import latex_text

_WIDEST, _TALLEST = 12.0, 18.0
"""The text block of a plain article."""
_TEN_POINTS = 0.3515
_MOST_SHAPES = 8000
_ANCHORS = {"left": "mid west", "center": "mid", "right": "mid east"}


def tikz_of(scene: Scene) -> str:
    box = extent(scene)
    unit = min(0.75, _WIDEST / (box.right - box.left), _TALLEST / (box.top - box.bottom))
    items: list[Path | Disc | Text] = []
    for item in scene:
        items += _runs(item) if isinstance(item, Raster) else [item]
        if len(items) > _MOST_SHAPES:
            raise TooLargeError(
                f"this picture has more than {_MOST_SHAPES:,} shapes, too many for TeX: "
                'include fr.draw(...).savefig("picture.pdf") instead'
            )
    colors: dict[Color, str] = {}
    body = [
        _node(item, unit, colors) if isinstance(item, Text) else _shape(item, unit, colors)
        for item in sorted(items, key=lambda item: isinstance(item, Text))
    ]
    options = f"x={unit:.4f}cm, y={unit:.4f}cm, line join=round, inner sep=0pt, font=\\normalsize"
    defined = [
        rf"\definecolor{{{name}}}{{RGB}}{{{r},{g},{b}}}" for (r, g, b), name in colors.items()
    ]
    return (
        "\n  ".join([rf"\begin{{tikzpicture}}[{options}]", *defined, *body])
        + "\n\\end{tikzpicture}"
    )


def _runs(raster: Raster) -> Iterator[Path]:
    """A rectangle for each run of one color in a row, or in several equal rows."""
    (left, bottom, right, top), pixels = raster
    xs = np.linspace(left, right, pixels.shape[1] + 1)
    ys = np.linspace(top, bottom, pixels.shape[0] + 1)
    for first, last in _stretches(pixels):
        for start, end in _stretches(pixels[first]):
            color: Color = tuple(pixels[first, start].tolist())
            if color != WHITE:
                # The outline hides the seams that a viewer leaves between fills.
                path = rectangle(Box(xs[start], ys[last], xs[end], ys[first]), color, color)
                yield path._replace(width=0.005)


def _stretches(values: np.ndarray) -> Iterator[tuple[int, int]]:
    flat = values.reshape(len(values), -1)
    cuts = (np.flatnonzero((flat[1:] != flat[:-1]).any(axis=1)) + 1).tolist()
    return zip([0, *cuts], [*cuts, len(values)], strict=True)


def _color(color: Color, colors: dict[Color, str]) -> str:
    return colors.setdefault(color, f"fr{len(colors)}")


def _at(place: Place) -> str:
    return f"({round(place[0], 3) + 0:g},{round(place[1], 3) + 0:g})"


def _shape(item: Path | Disc, unit: float, colors: dict[Color, str]) -> str:
    options = [f"fill={_color(item.fill, colors)}"] if item.fill else []
    if item.stroke:
        options += [f"draw={_color(item.stroke, colors)}", f"line width={item.width * unit:.3f}cm"]
    if isinstance(item, Disc):
        outline = f"{_at(item.center)} circle[radius={item.radius:.3f}]"
    else:
        options += ["dashed"] * item.dashed
        outline = " -- ".join([*map(_at, item.points), *["cycle"] * bool(item.fill)])
    return rf"\path[{', '.join(options)}] {outline};"


def _node(item: Text, unit: float, colors: dict[Color, str]) -> str:
    options = [f"anchor={_ANCHORS[item.align]}", f"scale={item.size * unit / _TEN_POINTS:.2f}"]
    options += [f"text={_color(item.color, colors)}", *["rotate=90"] * item.upright]
    text = item.text if isinstance(item.text, Latex) else latex_text(item.text)
    return rf"\node[{', '.join(options)}] at {_at(item.place)} {{{text}}};"
