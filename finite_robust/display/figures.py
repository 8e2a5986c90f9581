"""A scene as a matplotlib figure."""

from __future__ import annotations

import io
from itertools import groupby
from typing import Any

import matplotlib.figure
import matplotlib.path
import matplotlib.text
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import findfont, get_font
from matplotlib.mathtext import MathTextParser

from finite_robust.display.scene import (
    WHITE,
    Box,
    Color,
    Disc,
    Latex,
    Node,
    Polyline,
    Raster,
    Scene,
    Text,
    extent,
    rectangle,
)
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief

_INCH, _MARGIN = 2.54, 0.3
_FONT = "DejaVu Sans"


class Figure(matplotlib.figure.Figure):
    """pyplot does not hold it, so it needs no screen, no closing, and a notebook shows it once."""

    def show(self, warn: bool = True) -> None:
        """Open it in a window, as `pyplot.show` does."""
        from matplotlib import pyplot

        # Before matplotlib 3.11, pyplot takes only a figure that it has asked for itself.
        pyplot.close(self)
        pyplot.figure(FigureClass=lambda **_: self)  # type: ignore[arg-type]
        pyplot.show()

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


class _Zoom(Artist):
    """Drawn first, it scales type and lines to the room that the axes have by then."""

    zorder = -1

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self._ax = ax
        self.texts: list[tuple[matplotlib.text.Text, float]] = []
        self.lines: list[tuple[PathCollection, list[float]]] = []

    def draw(self, renderer: Any) -> None:
        self.fit()

    def fit(self) -> None:
        points = self._ax.bbox.width / self._ax.viewLim.width * 72 / self._ax.figure.dpi
        for text, size in self.texts:
            text.set_fontsize(max(1, size * points))
        for shapes, widths in self.lines:
            shapes.set_linewidth([width * points for width in widths])


def figure_of(scene: Scene, ax: Axes | None) -> matplotlib.figure.Figure:
    box = extent(scene)
    left, bottom = box.left - _MARGIN, box.bottom - _MARGIN
    right, top = box.right + _MARGIN, box.top + _MARGIN
    if ax is None:
        size = (right - left) / _INCH, (top - bottom) / _INCH
        own = Figure(size, dpi=120)
        own.set_layout_engine("none")
        ax = own.add_axes((0, 0, 1, 1))
    elif not isinstance(ax, Axes):
        raise InvalidInputError(f"ax must be one matplotlib Axes, not {brief(ax)}")
    zoom = _Zoom(ax)
    # The ground keeps the ink legible under a dark style.
    _add([rectangle(Box(left, bottom, right, top), None, WHITE), *scene], ax, zoom)
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", anchor="N")
    ax.set_axis_off()
    ax.add_artist(zoom)
    zoom.fit()
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def _add(scene: Scene, ax: Axes, zoom: _Zoom) -> None:
    """Shapes go in as few collections as their order allows, and all type lies above them."""
    for item in scene:
        if isinstance(item, Text):
            zoom.texts.append((_text(item, ax), item.size))
    drawn = (item for item in scene if not isinstance(item, Text | Node))
    for _, group in groupby(drawn, key=lambda item: isinstance(item, Raster) and id(item)):
        items: list[Any] = list(group)
        if isinstance(items[0], Raster):
            (left, bottom, right, top), pixels = items[0]
            edges = left, right, bottom, top
            ax.imshow(pixels, extent=edges, origin="upper", interpolation="nearest", zorder=1)
        else:
            ax.add_collection(shapes := _shapes(items), autolim=False)
            zoom.lines.append((shapes, [item.width for item in items]))


def _shapes(items: list[Polyline | Disc]) -> PathCollection:
    return PathCollection(
        list(map(_outline, items)),
        facecolors=[_rgba(item.fill) for item in items],
        edgecolors=[_rgba(item.stroke) for item in items],
        linestyles=["--" if isinstance(item, Polyline) and item.dashed else "-" for item in items],
        joinstyle="round",
        zorder=1,
    )


def _outline(item: Polyline | Disc) -> matplotlib.path.Path:
    if isinstance(item, Disc):
        return matplotlib.path.Path.circle(item.center, item.radius)
    points = [*item.points, item.points[0]] if item.fill else item.points
    return matplotlib.path.Path(np.array(points), closed=bool(item.fill))


def _rgba(color: Color | None) -> tuple[float, float, float, float]:
    return (color[0] / 255, color[1] / 255, color[2] / 255, 1) if color else (0, 0, 0, 0)


def _text(item: Text, ax: Axes) -> matplotlib.text.Text:
    line = _spelled(item.text)
    return ax.text(
        *item.place,
        _typeset(line) if isinstance(item.text, Latex) else line,
        parse_math=isinstance(item.text, Latex),
        usetex=False,
        family=_FONT,
        color=_rgba(item.color),
        horizontalalignment=item.align,
        verticalalignment="center_baseline",
        rotation=90 * item.upright,
        rotation_mode="anchor",
        in_layout=False,
    )


def _typeset(name: str) -> str:
    """Fail now, and not when the figure is shown."""
    try:
        MathTextParser("path").parse(name)
    except ValueError as error:
        raise InvalidInputError(
            f"matplotlib cannot typeset the name {brief(name)}: {str(error).splitlines()[-1]}. "
            "It knows the common commands of math mode; fr.to_tikz takes any LaTeX"
        ) from None
    return name


def _spelled(text: str) -> str:
    """One line, with the code point of each character that the font lacks."""
    font = get_font(findfont(_FONT))
    line = text.replace("\n", "↩")
    return "".join(c if font.get_char_index(ord(c)) else f"[U+{ord(c):04X}]" for c in line)
