"""A scene as a TikZ picture, which needs no TikZ library."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from finite_robust.display.scene import (
    WHITE,
    Box,
    Color,
    Disc,
    Formula,
    Latex,
    Node,
    Place,
    Polyline,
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
_FORMULA = re.compile(r"(?:[A-Za-z][₀-₉]*′?|[0-9 ()\[\],∈+−])+")
_WORDS = re.compile(r"( ?[A-Za-z]{2,}(?: [A-Za-z]{2,})* ?|^[0-9 ]+$)")
_SYMBOLS = str.maketrans({"∈": r"\in ", "−": "-", "′": "'"})


def tikz_of(scene: Scene) -> str:
    box = extent(scene)
    writer = _TikzWriter(
        min(0.75, _WIDEST / (box.right - box.left), _TALLEST / (box.top - box.bottom))
    )
    nodes = [writer.node(item) for item in scene if isinstance(item, Node)]
    shapes: list[str] = []
    for item in scene:
        if not isinstance(item, Text | Node):
            shapes += map(writer.shape, _runs(item) if isinstance(item, Raster) else [item])
        if len(shapes) > _MOST_SHAPES:
            raise TooLargeError(
                f"this picture has more than {_MOST_SHAPES:,} shapes, too many for TeX: "
                'include fr.draw(...).savefig("picture.pdf") instead'
            )
    texts = [writer.text(item) for item in scene if isinstance(item, Text)]
    unit = f"{writer.unit:.4f}cm"
    options = (
        f"x={unit}, y={unit}, line join=round, inner sep=0pt, outer sep=0pt, font=\\normalsize"
    )
    colors = [
        rf"\definecolor{{{name}}}{{RGB}}{{{r},{g},{b}}}"
        for (r, g, b), name in writer.colors.items()
    ]
    lines = [rf"\begin{{tikzpicture}}[{options}]", *colors, *nodes, *shapes, *texts]
    return "\n  ".join(lines) + "\n\\end{tikzpicture}"


def _runs(raster: Raster) -> Iterator[Polyline]:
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


class _TikzWriter:
    """Whatever lies at the middle, top or bottom of a node is placed by the node's name."""

    def __init__(self, unit: float) -> None:
        self.unit = unit
        self.colors: dict[Color, str] = {}
        self._names: set[str] = set()
        self._anchors: dict[str, str] = {}

    def _color(self, color: Color) -> str:
        return self.colors.setdefault(color, f"fr{len(self.colors)}")

    def _at(self, place: Place) -> str:
        return self._anchors.get(_coordinates(place), _coordinates(place))

    def node(self, item: Node) -> str:
        row = re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFKC", item.row))
        side = [item.role] * (item.role in ("x", "z", "point"))
        name = "-".join([*filter(None, [row]), *side, str(item.point)])
        while name in self._names:
            name = f"{name}b"
        self._names.add(name)
        left, bottom, right, top = item.box
        x, middle = (left + right) / 2, (bottom + top) / 2
        for anchor, y in ("center", middle), ("north", top), ("south", bottom):
            if anchor == "center" or item.role in ("x", "z"):
                self._anchors[_coordinates((x, y))] = f"({name}.{anchor})"
        width, height = (right - left) * self.unit, (top - bottom) * self.unit
        size = f"minimum width={width:.3f}cm, minimum height={height:.3f}cm"
        return rf"\node[{size}] ({name}) at {_coordinates((x, middle))} {{}};"

    def shape(self, item: Polyline | Disc) -> str:
        options = [f"fill={self._color(item.fill)}"] if item.fill else []
        if item.stroke:
            width = item.width * self.unit
            options += [f"draw={self._color(item.stroke)}", f"line width={width:.3f}cm"]
        if isinstance(item, Disc):
            outline = f"{self._at(item.center)} circle[radius={item.radius:.3f}]"
        else:
            options += ["dashed"] * item.dashed
            outline = " -- ".join([*map(self._at, item.points), *["cycle"] * bool(item.fill)])
        return rf"\path[{', '.join(options)}] {outline};"

    def text(self, item: Text) -> str:
        scale = item.size * self.unit / _TEN_POINTS
        options = [f"anchor={_ANCHORS[item.align]}", f"scale={scale:.2f}"]
        options += [f"text={self._color(item.color)}", *["rotate=90"] * item.upright]
        return rf"\node[{', '.join(options)}] at {self._at(item.place)} {{{_latex(item.text)}}};"


def _coordinates(place: Place) -> str:
    return f"({round(place[0], 3) + 0:g},{round(place[1], 3) + 0:g})"


def _latex(text: str) -> str:
    """A formula with any character that is not plainly mathematics stays text."""
    if isinstance(text, Latex):
        return text
    if not isinstance(text, Formula) or not _FORMULA.fullmatch(text) or _WORDS.fullmatch(text):
        return latex_text(text)
    pieces = (
        rf"\textrm{{{piece}}}" if k % 2 else _symbols(piece)
        for k, piece in enumerate(_WORDS.split(text))
    )
    return f"${''.join(pieces)}$"


def _symbols(text: str) -> str:
    text = re.sub("[₀-₉]+", lambda digits: f"_{{{unicodedata.normalize('NFKC', digits[0])}}}", text)
    return text.translate(_SYMBOLS)
