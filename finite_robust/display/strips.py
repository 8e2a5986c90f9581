"""The points side by side, with a row for each object, and U as a bipartite graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.display.boards import Board, value_names
from finite_robust.display.captions import captioned, round_step
from finite_robust.display.layers import Layer, Spots, amount_text, spots_of
from finite_robust.display.palette import ATTACK, PLAIN, Style
from finite_robust.display.scene import (
    FAINT,
    GRAY,
    NORMAL,
    SMALL,
    WHITE,
    Box,
    Path,
    Place,
    Raster,
    Scene,
    Text,
    around,
    arrow,
    rectangle,
    text_width,
)
from finite_robust.errors import TooLargeError
from finite_robust.formatting.text import magnitude

_COLUMNS = 128
"""Up to here each point has a column of its own, and U is drawn."""
_EDGES = 2500
_NAMED = 48
_WIDEST, _PIXELS = 24.0, 480
_CELL, _BAR, _SPAN, _GAP = 0.72, 1.1, 1.7, 0.3


def strip(board: Board, names: Mapping[int, str]) -> Scene:
    """Data goes on top, then each U, then the other rows in their order."""
    sheet, notes = _Sheet(board, names), list(board.notes)
    for name, measure in board.all(Measure):
        add = sheet.masses if sheet.size <= _COLUMNS and measure.support else sheet.cells
        add(name, measure)
    rest = board.all(Classifier, Region)
    first = next(iter(board.all(Classifier)), None)
    arrows = board.arrows
    for name, U in board.all(Perturbation):
        edges = _edges(U)
        if edges is None:
            notes.append(_left_out(board, name))
            continue
        sheet.bipartite(name, edges, first, arrows)
        rest = [row for row in rest if row is not first]
        first, arrows = None, ()
    for row in rest:
        if row is first and arrows:
            sheet.arcs(arrows)
        sheet.cells(*row)
    if not board.rows:
        sheet.cells("", board.space.nothing())
    sheet.axis()
    if board.space.size > _PIXELS:
        notes.append("neighboring points are blended")
    keys = sheet.palette.keys(marks=False, lettered=sheet.pitch > 0.4)
    return captioned(sheet.scene, board.title, notes, keys + [ATTACK] * bool(board.arrows))


def _edges(U: Perturbation) -> list[tuple[int, int]] | None:
    if U.space.size > _COLUMNS:
        return None
    pairs = np.argwhere([U(x).to_array() for x in U.space])
    return [(x, z) for x, z in pairs.tolist()] if len(pairs) <= _EDGES else None


def _left_out(board: Board, name: str) -> str:
    if len(board.all(Perturbation)) == len(board.rows):
        raise TooLargeError(
            f"a bipartite graph is legible up to {_COLUMNS} points and {_EDGES:,} edges, and "
            f"{name}, on {magnitude(board.space.size)} points, has more: draw it with a "
            "classifier, or draw one U(x)"
        )
    return f"{name} is too large to draw as a graph"


class _Sheet:
    """Rows are added from the top down. `y` is where the next one starts."""

    def __init__(self, board: Board, names: Mapping[int, str]) -> None:
        self.size, self.palette = board.space.size, board.palette()
        self.scene: Scene = []
        self.y = 0.0
        step = 1 if self.size <= _NAMED else int(round_step(self.size / 8))
        shown = range(0, self.size, step) if step == 1 or not names else sorted(names)
        own = value_names([board.space.point_at(i) for i in shown])
        self.names = {i: names.get(i, name) for i, name in zip(shown, own, strict=True)}
        self.longest = max(text_width(name, SMALL) for name in self.names.values())
        wanted = [1.0, self.longest + 0.2 if self.longest < 4 else 0]
        if self.size <= _NAMED:
            wanted += [self._bars(m, spots_of(m, self.palette))[1] for _, m in board.all(Measure)]
        self.pitch = min(max(wanted), _WIDEST / self.size)
        self.width = self.pitch * self.size

    def x(self, index: float) -> float:
        return (index + 0.5) * self.pitch

    def _name(self, text: str, y: float) -> None:
        self.scene.append(Text((-0.3, y), text, "right"))

    def _bars(self, measure: Measure, spots: Spots) -> tuple[list[str], float]:
        """The amount over each bar, and the pitch at which they all fit."""
        texts = [amount_text(measure, spots, k) for k in range(len(spots.indices))]
        crowd = max(Counter(spots.indices.tolist()).values(), default=0)
        return texts, crowd * (0.1 + max((text_width(t, SMALL) for t in texts), default=0))

    def masses(self, name: str, measure: Measure) -> None:
        """A bar for each example, standing on its label."""
        spots = spots_of(measure, self.palette)
        texts, needed = self._bars(measure, spots)
        size = SMALL * min(1, self.pitch / needed)
        base, crowds = self.y - 0.55 - _BAR, Counter(spots.indices.tolist())
        across, placed = min(0.6, 0.8 * self.pitch / max(crowds.values())), Counter[int]()
        lettered = isinstance(measure, Data) and across > 0.25
        for (i, style, amount), text in zip(spots.each(), texts, strict=True):
            x = self.x(i + (placed[i] + 0.5) / crowds[i] - 0.5)
            placed[i] += 1
            bar = Box(x - across / 2, base, x + across / 2, base + amount * _BAR)
            self.scene.append(rectangle(bar, fill=style.fill))
            if size > 0.7 * SMALL:
                self.scene.append(Text((x, bar.top + 0.27), text, size=size))
            if lettered:
                self.scene.append(Text((x, base - 0.27), style.glyph, size=SMALL))
        if size <= 0.7 * SMALL:
            tallest = f"tallest: {texts[spots.amounts.argmax()]}"
            self.scene.append(Text((0, self.y - 0.2), tallest, "left", SMALL))
        self.scene.append(Path([(0, base), (self.width, base)], GRAY))
        self._name(name, base + _BAR / 2)
        self.y = base - _GAP - 0.35 * lettered

    def cells(self, name: str, layer: Layer) -> None:
        spots, middle = spots_of(layer, self.palette), self.y - _CELL / 2
        band = Box(0, self.y - _CELL, self.width, self.y)
        if self.size > _COLUMNS:
            count = min(self.size, _PIXELS)
            pixels = spots.blended(np.arange(self.size) * count // self.size, count)
            self.scene += [Raster(band, pixels[None]), rectangle(band)]
        else:
            boxes = [around((self.x(i), middle), self.pitch, _CELL) for i in range(self.size)]
            self.scene += [rectangle(box, FAINT, WHITE) for box in boxes]
            for i, style, _ in spots.each():
                self.scene += style.cell(boxes[i])
        self._name(name, middle)
        self.y -= _CELL + _GAP

    def bipartite(
        self,
        name: str,
        edges: Sequence[tuple[int, int]],
        coloring: tuple[str, Classifier] | None,
        arrows: Sequence[tuple[int, int]],
    ) -> None:
        """Each x above, joined to each z of U(x) below."""
        radius = min(_CELL / 2, 0.42 * self.pitch)
        upper = self.y - radius
        lower = upper - 2 * radius - _SPAN - self.width / 20
        weight = min(1, 0.4 + self.pitch)

        def ends(x: int, z: int) -> tuple[Place, Place]:
            return (self.x(x), upper - radius), (self.x(z), lower + radius)

        thin = min(0.03, 0.25 / (1 + len(edges)) ** 0.5)
        self.scene += [Path(ends(*edge), GRAY, width=thin) for edge in edges]
        styles: list[Style] = [PLAIN] * self.size
        if coloring:
            styles = [style for _, style, _ in spots_of(coloring[1], self.palette).each()]
        for y, side in (upper, "x"), (lower, "z"):
            for i, style in enumerate(styles):
                self.scene += style._replace(corners=0).mark((self.x(i), y), radius)
            self._name(f"{coloring[0]}({side})" if coloring else side, y)
        for move in arrows:
            self.scene += arrow(*ends(*move), weight=weight)
        self._name(f"z ∈ {name}(x)", (upper + lower) / 2)
        self.y = lower - radius - _GAP

    def arcs(self, arrows: Sequence[tuple[int, int]]) -> None:
        """Attacks on the next row. One that moves too little to see points straight down."""
        self.y -= 0.9
        for x, z in arrows:
            start, end = self.x(x), self.x(z)
            if abs(end - start) < 0.4:
                self.scene += arrow((start, self.y + 0.7), (end, self.y))
            else:
                self.scene += arrow((start, self.y), (end, self.y), bend=1.3 / (end - start))

    def axis(self) -> None:
        """Names that do not fit side by side read upward."""
        room = float(min(np.diff(list(self.names)), default=np.inf)) * self.pitch
        for i, name in self.names.items():
            x = self.x(i)
            if self.size > _NAMED:
                self.scene.append(Path([(x, self.y + _GAP), (x, self.y + 0.15)]))
            if self.longest > room:
                self.scene.append(Text((x, self.y + 0.1), name, "right", SMALL, upright=True))
            else:
                size = NORMAL if self.longest < 0.8 * room else SMALL
                self.scene.append(Text((x, self.y - 0.12), name, size=size))
