"""The points side by side, with a row for each object, and U as a bipartite graph."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.display.boards import Arrow, Board, Links, row_name, value_names
from finite_robust.display.captions import captioned, round_step
from finite_robust.display.layers import Layer, Spots, amount_text, spots_of
from finite_robust.display.palette import ATTACK, PLAIN, Style, cross, highlight
from finite_robust.display.scene import (
    FAINT,
    GRAY,
    NORMAL,
    SMALL,
    WHITE,
    Box,
    Formula,
    Node,
    Place,
    Polyline,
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
NAMED = 48
"""Up to here each point is named, and has its nodes."""
_WIDEST, _PIXELS = 24.0, 480
_CELL, _BAR, _SPAN, _GAP = 0.72, 1.1, 1.7, 0.3


def strip(board: Board) -> Scene:
    """Data goes on top, then each U, then the other rows, unless the board keeps its order."""
    sheet, notes, arrows = _Sheet(board), list(board.notes), list(board.arrows)
    rows = board.all(Measure) + board.all(Perturbation, Links) + board.all(Classifier, Region)
    first = next(iter(board.all(Classifier)), None)
    coloring, colored = first if board.colored else None, None
    for row in board.rows if board.in_order else rows:
        name, thing = row
        if isinstance(thing, Links):
            sheet.bipartite(name, name, thing)
        elif isinstance(thing, Perturbation):
            if (edges := _edges(thing)) is None:
                notes.append(_left_out(board, name))
                continue
            own = [move for move in arrows if move.U is thing]
            arrows = [move for move in arrows if move.U is not thing]
            sheet.bipartite(name, f"z ∈ {name}(x)", Links(board.space, edges), coloring, own)
            coloring, colored = None, colored or coloring
        elif (
            isinstance(thing, Measure) and sheet.size <= _COLUMNS and (thing.support or board.slots)
        ):
            sheet.masses(name, thing)
        elif row is not colored:
            if row is first and (over := [a for a in arrows if not _has_graph(board, a.U)]):
                sheet.arcs(over)
            sheet.cells(name, thing)
    if not board.rows:
        sheet.cells("", board.space.nothing())
    sheet.axis()
    if board.space.size > _PIXELS:
        notes.append("neighboring points are blended")
    keys = sheet.palette.keys(marks=False, lettered=sheet.pitch > 0.4)
    keys += [ATTACK] * bool(board.arrows) + board.keys()
    return captioned(sheet.scene, board.title, notes, keys)


def _has_graph(board: Board, U: Perturbation | None) -> bool:
    return U is not None and any(V is U for _, V in board.rows) and _edges(U) is not None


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

    def __init__(self, board: Board) -> None:
        self.board, self.size, self.palette = board, board.space.size, board.palette()
        names = board.names
        self.scene: Scene = []
        self.y = 0.0
        step = 1 if self.size <= NAMED else int(round_step(self.size / 8))
        shown = range(0, self.size, step) if step == 1 or not names else sorted(names)
        own = value_names([board.space.point_at(i) for i in shown])
        self.names = {i: names.get(i, name) for i, name in zip(shown, own, strict=True)}
        self.longest = max(text_width(name, SMALL) for name in self.names.values())
        wanted = [1.0, 0.7 * len(board.slots), self.longest + 0.2 if self.longest < 4 else 0]
        if self.size <= NAMED:
            wanted += [self._bars(m, spots_of(m, self.palette))[1] for _, m in board.all(Measure)]
        self.pitch = min(max(wanted), _WIDEST / self.size)
        self.width = self.pitch * self.size

    def x(self, index: float) -> float:
        return (index + 0.5) * self.pitch

    def _name(self, text: str, y: float) -> None:
        self.scene.append(Text((-0.3, y), row_name(text), "right"))

    def _bars(self, measure: Measure, spots: Spots) -> tuple[list[str], float]:
        """The amount over each bar, and the pitch at which they all fit."""
        texts = [amount_text(measure, spots, k) for k in range(len(spots.indices))]
        crowd = max((crowd for _, crowd in self._places(measure, spots)), default=0)
        return texts, crowd * (0.1 + max((text_width(t, SMALL) for t in texts), default=0))

    def masses(self, name: str, measure: Measure) -> None:
        """A bar for each example, standing on its label."""
        spots, board = spots_of(measure, self.palette), self.board
        texts, needed = self._bars(measure, spots)
        size, base = SMALL * min(1, self.pitch / (needed or 1)), self.y - 0.55 - _BAR
        places = self._places(measure, spots)
        across = min(0.6, 0.8 * self.pitch / max((crowd for _, crowd in places), default=1))
        lettered = isinstance(measure, Data) and across > 0.25
        wrong, tallest = board.mistakes.get(name), _BAR
        if wrong is not None:
            peers = (other for row, other in board.all(Measure) if row in board.mistakes)
            tallest *= float(_largest(measure) / max(map(_largest, peers)))
        for (i, style, amount), text, (k, crowd) in zip(spots.each(), texts, places, strict=True):
            x = self.x(i + (k + 0.5) / crowd - 0.5)
            bar = Box(x - across / 2, base, x + across / 2, base + amount * tallest)
            self.scene.append(rectangle(bar, fill=style.fill))
            if size > 0.7 * SMALL:
                self.scene.append(Text((x, bar.top + 0.27), text, size=size))
            if wrong and board.space.point_at(i) in wrong:
                self.scene += cross((x + 0.32 * lettered, base - 0.27 * lettered))
            if lettered and not board.slots:
                self.scene.append(Text((x, base - 0.27), Formula(style.glyph), size=SMALL))
        if size <= 0.7 * SMALL:
            note = f"tallest: {texts[spots.amounts.argmax()]}"
            self.scene.append(Text((0, self.y - 0.2), note, "left", SMALL))
        self.scene.append(Polyline([(0, base), (self.width, base)], GRAY))
        self._mass_nodes(name, measure, base)
        self._name(name, base + _BAR / 2)
        self.y = base - _GAP - 0.35 * lettered

    def _mass_nodes(self, name: str, measure: Measure, base: float) -> None:
        """On a board that can be edited, the places for mass show even where there is none."""
        crowd, start = self._slots(measure) or 1, len(self.scene)
        for k in range(crowd):
            shift = (k + 0.5) / crowd - 0.5
            self._nodes(name, "mass", base + _BAR / 2, (self.pitch / crowd, _BAR), shift, k)
        for node in self.scene[start:] if self.board.slots else ():
            assert isinstance(node, Node)
            self.scene.insert(0, rectangle(node.box, FAINT))
            if isinstance(measure, Data):
                place = (node.box.left + node.box.right) / 2, base - 0.27
                glyph = self.palette[self.board.slots[node.detail]].glyph
                self.scene.append(Text(place, glyph, size=SMALL))

    def _slots(self, measure: Measure) -> int:
        return len(self.board.slots) if isinstance(measure, Data) else 0

    def _places(self, measure: Measure, spots: Spots) -> list[tuple[int, int]]:
        if isinstance(measure, Data) and (crowd := self._slots(measure)):
            return [(self.board.slots.index(measure.labels[k]), crowd) for k in spots.codes]
        return spots.places()

    def _nodes(
        self, row: str, role: Any, y: float, size: Place, shift: float = 0, detail: int = 0
    ) -> None:
        for i in range(self.size if self.size <= NAMED else 0):
            self.scene.append(Node(around((self.x(i + shift), y), *size), row, role, i, detail))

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
            self._nodes(name, "cell", middle, (self.pitch, _CELL))
        self._name(name, middle)
        self.y -= _CELL + _GAP

    def bipartite(
        self,
        name: str,
        caption: str,
        links: Links,
        coloring: tuple[str, Classifier] | None = None,
        arrows: Sequence[Arrow] = (),
    ) -> None:
        """Each x above, joined to each z of U(x) below."""
        radius = min(_CELL / 2, 0.42 * self.pitch)
        upper = self.y - radius
        lower = upper - 2 * radius - _SPAN - self.width / 20
        weight = min(1, 0.4 + self.pitch)

        def ends(x: int, z: int) -> tuple[Place, Place]:
            return (self.x(x), upper - radius), (self.x(z), lower + radius)

        thin = min(0.03, 0.25 / (1 + len(links.edges)) ** 0.5)
        self.scene += [Polyline(ends(*edge), GRAY, width=thin) for edge in links.edges]
        for x, z in links.edges if self.board.slots else ():
            start, end = ends(x, z)
            self.scene.append(Node(Box(*start, *end), name, "edge", x, z))
        styles: list[Style] = [PLAIN] * self.size
        if coloring:
            styles = [style for _, style, _ in spots_of(coloring[1], self.palette).each()]
        for y, role, side in (upper, "x", links.upper), (lower, "z", links.lower):
            self._nodes(name, role, y, (2 * radius, 2 * radius))
            for i, style in enumerate(styles):
                self.scene += style._replace(corners=0).mark((self.x(i), y), radius)
            self._name(f"{coloring[0]}({side})" if coloring else side, y)
        for move in arrows:
            self.scene += arrow(*ends(move.x, move.z), weight=weight, dashed=move.back)
        self._name(caption, (upper + lower) / 2)
        self.y = lower - radius - _GAP

    def arcs(self, arrows: Sequence[Arrow]) -> None:
        """Attacks on the next row. One that moves too little to see points straight down."""
        self.y -= 0.9
        for x, z, _, back in arrows:
            start, end = self.x(x), self.x(z)
            if abs(end - start) < 0.4:
                self.scene += arrow((start, self.y + 0.7), (end, self.y), dashed=back)
            else:
                self.scene += arrow(
                    (start, self.y), (end, self.y), 1.3 / (end - start), dashed=back
                )

    def axis(self) -> None:
        """Names that do not fit side by side read upward."""
        named = {i: name for i, name in self.names.items() if name}
        room = float(min(np.diff(list(named)), default=np.inf)) * self.pitch
        for i, name in named.items():
            x = self.x(i)
            if self.size > NAMED:
                self.scene.append(Polyline([(x, self.y + _GAP), (x, self.y + 0.15)]))
            if self.longest > room:
                self.scene.append(Text((x, self.y + 0.1), name, "right", SMALL, upright=True))
            else:
                size = NORMAL if self.longest < 0.8 * room else SMALL
                self.scene.append(Text((x, self.y - 0.12), name, size=size))
        self._nodes("", "point", self.y - 0.12, (0.9 * self.pitch, 0.55))
        bottom = self.y - (0.45 if self.longest <= room else self.longest)
        half = max(self.pitch / 2, 0.05)
        bands = (
            Box(self.x(i) - half, bottom, self.x(i) + half, 0.1) for i in self.board.highlighted
        )
        self.scene[:0] = map(highlight, bands)


def _largest(measure: Measure) -> Fraction:
    return max(mass for _, mass in measure.items())
