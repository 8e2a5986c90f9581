"""A grid or a point cloud, with a panel for each object."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np

from finite_robust.core.classifier import Classifier
from finite_robust.core.geometry import Cloud, Grid
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.display.boards import Arrow, Board, row_name
from finite_robust.display.captions import Key, captioned, round_step
from finite_robust.display.layers import Layer, Spots, amount_text, spots_of
from finite_robust.display.palette import ATTACK, PLAIN, Palette, cross, ring
from finite_robust.display.scene import (
    FAINT,
    GRAY,
    HIGHLIGHT,
    SMALL,
    WHITE,
    Box,
    Disc,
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
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels.bits import Array

_SIDE, _PIXELS = 7.5, 250
_MARKS = 1500
_NUMBERED, _NODES = 16, 64


def is_plane(space: Space) -> bool:
    return isinstance(space, Cloud) or (isinstance(space, Grid) and len(space.shape) == 2)


def plane(board: Board) -> Scene:
    """The panels go in reading order. Attacks are marked on the first classifier's."""
    space, palette, notes = board.space, board.palette(), list(board.notes)
    frame = _Panel(board, palette)
    rows = board.all(Classifier, Region, Measure, Perturbation) or [("", space.nothing())]
    target = next(iter(board.all(Classifier)), rows[0])
    most = 1 if frame.height < frame.width / 4 else 2 if len(rows) == 4 else 3
    titles = [frame.title(*row) for row in rows]
    across = max(frame.width + 1.3, *(text_width(title) + 0.5 for title in titles))
    down = frame.height + (1.7 if frame.shape else 1.3)
    scene: Scene = []
    for k, row in enumerate(rows):
        frame.corner = k % most * across, -(k // most) * down
        scene += frame.panel(titles[k], *row, board.arrows if row is target else ())
    if isinstance(space, Cloud) and (axes := space.coordinates.shape[1]) > 2:
        notes.append(f"the first 2 of {plural(axes, 'coordinate')}")
    if (max(frame.shape) > _PIXELS) if frame.shape else (space.size > _MARKS):
        notes.append("neighboring points are blended")
    keys = palette.keys(marks=not frame.shape, lettered=frame.radius > 0.2)
    if any(move.x != move.z for move in board.arrows):
        keys.append(ATTACK)
    if any(move.x == move.z for move in board.arrows):
        keys.append(Key(lambda at: ring(at, 0.22), "attack with z = x"))
    return captioned(scene, board.title, notes, keys + board.keys())


class _Panel:
    """Where the points lie in a panel. A grid reads as its array does: (i, j) is in row i."""

    def __init__(self, board: Board, palette: Palette) -> None:
        self.space = space = board.space
        self.board, self.palette, self.names = board, palette, dict(board.names)
        self.corner: Place = 0, 0
        self.shape = space.shape if isinstance(space, Grid) else ()
        if isinstance(space, Cloud):
            self._place_cloud(space.coordinates)
        else:
            rows, columns = self.shape
            pitch = min(1.1, _SIDE * (2 if columns > 4 * rows else 1) / max(rows, columns))
            self.width, self.height = max(columns * pitch, 0.8), max(rows * pitch, 0.8)
            down, right = np.divmod(np.arange(space.size), columns)
            self.xs = (right + 0.5) * (self.width / columns)
            self.ys = (down + 0.5) * (self.height / rows)
            self.radius = 0.45 * pitch

    def _place_cloud(self, coordinates: Array) -> None:
        flat = np.zeros((len(coordinates), 2))
        flat[:, : coordinates.shape[1]] = coordinates[:, :2]
        flat = flat / 2 - flat.min(axis=0) / 2  # halved, so that no difference overflows
        spans = flat.max(axis=0)
        flat = flat / (spans.max() or 1) * (_SIDE * (2 if spans[1] < spans[0] / 8 else 0.85))
        self.xs, self.ys = flat[:, 0] + 0.7, flat[:, 1].max() - flat[:, 1] + 0.7
        self.width, self.height = float(self.xs.max()) + 0.7, float(self.ys.max()) + 0.7
        self.radius = max(0.05, min(0.26, 1.2 / math.sqrt(len(flat))))
        if len(flat) <= _NUMBERED:
            self.names = {i: self.names.get(i, str(i)) for i in range(len(flat))}

    def at(self, index: int) -> Place:
        return self.corner[0] + float(self.xs[index]), self.corner[1] - float(self.ys[index])

    def _middle(self) -> int:
        return int(np.hypot(self.xs - self.width / 2, self.ys - self.height / 2).argmin())

    def title(self, name: str, thing: Layer | Perturbation) -> str:
        if isinstance(thing, Perturbation):
            return f"{name}(x) at x = {brief(self.space.point_at(self._middle()))}"
        if isinstance(thing, Measure) and thing.support:
            spots = spots_of(thing, self.palette)
            return f"{name} (largest: {amount_text(thing, spots, int(spots.amounts.argmax()))})"
        return row_name(name)

    def panel(
        self, title: str, name: str, thing: Layer | Perturbation, arrows: Sequence[Arrow]
    ) -> Scene:
        left, top = self.corner
        box = Box(left, top - self.height, left + self.width, top)
        if isinstance(thing, Perturbation):
            x = self._middle()
            scene = self._layer(thing(self.space.point_at(x)), box)
            scene += PLAIN._replace(glyph="x").mark(self.at(x), 0.8 * self.radius)
        else:
            scene = self._layer(thing, box)
        scene += [rectangle(box, GRAY), Text((left, top + 0.5), title, "left"), *self._ticks(box)]
        side = max(2.2 * self.radius, 0.2)
        for i in self.board.highlighted:
            frame = around(self.at(i), side, side)
            scene += [
                rectangle(frame, HIGHLIGHT)._replace(width=0.14),
                rectangle(frame)._replace(dashed=True),
            ]
        for point in islice(self.board.mistakes.get(name, ()), _MARKS):
            scene += cross(self.at(self.space.index_of(point)))
        for i in range(self.space.size if self.space.size <= _NODES else 0):
            scene.append(Node(around(self.at(i), side, side), name, "cell", i))
        for move in arrows:
            scene += self._attack(move.x, move.z, move.back)
        return scene + self._names()

    def _layer(self, layer: Layer, box: Box) -> Scene:
        spots, weighed = spots_of(layer, self.palette), isinstance(layer, Measure)
        small = self.space.size <= (_MARKS // 2 if self.shape else _MARKS)
        if not small and not (weighed and len(spots.indices) <= _MARKS // 5):
            return [self._raster(spots, box)]
        scene: Scene = []
        if small and not isinstance(layer, Classifier):
            scene += map(self._blank, range(self.space.size))
        if weighed:
            return scene + self._masses(spots)
        for i, style, _ in spots.each():
            scene += (
                style.cell(self._cell(i)) if self.shape else style.mark(self.at(i), self.radius)
            )
        return scene

    def _cell(self, index: int) -> Box:
        return around(self.at(index), self.width / self.shape[1], self.height / self.shape[0])

    def _blank(self, index: int) -> Polyline | Disc:
        if self.shape:
            return rectangle(self._cell(index), FAINT, WHITE)
        return Disc(self.at(index), 0.6 * self.radius, GRAY, WHITE, 0.015)

    def _masses(self, spots: Spots) -> Scene:
        """Areas are in proportion to mass, down to a dot. The labels of a point share its room."""
        places, points = spots.places(), len(np.unique(spots.indices))
        room = max(0.9 * self.radius, min(0.16, 1.2 / math.sqrt(1 + points)))
        radius = room / max((crowd for _, crowd in places), default=1)
        scene: Scene = []
        for (i, style, amount), (k, crowd) in zip(spots.each(), places, strict=True):
            x, y = self.at(i)
            x += radius * (2 * k + 1 - crowd)
            scene += style.mark((x, y), max(radius * math.sqrt(amount), 0.04))
        return scene

    def _raster(self, spots: Spots, box: Box) -> Raster:
        if self.shape:
            # Each pixel holds whole points, and all but the last hold equally many.
            steps = [-(-side // _PIXELS) for side in self.shape]
            rows, columns = (-(-side // step) for side, step in zip(self.shape, steps, strict=True))
            down, right = np.divmod(np.arange(self.space.size), self.shape[1])
            pixel = down // steps[0] * columns + right // steps[1]
        else:
            rows, columns = math.ceil(self.height * 12), math.ceil(self.width * 12)
            down, right = self.ys * (rows / self.height), self.xs * (columns / self.width)
            pixel = down.astype(np.intp) * columns + right.astype(np.intp)
        pixels = spots.blended(pixel, rows * columns, WHITE if self.shape else PLAIN.fill)
        return Raster(box, pixels.reshape(rows, columns, 3))

    def _ticks(self, box: Box) -> Scene:
        if not self.shape:
            return []
        rows, columns = self.shape
        scene: Scene = []
        gap = text_width(str(columns - 1), SMALL) + 0.25
        for j in range(0, columns, int(round_step(max(1, gap * columns / self.width)))):
            scene.append(Text((self.at(j)[0], box.bottom - 0.3), str(j), size=SMALL))
        for i in range(0, rows, int(round_step(max(1, 0.6 * rows / self.height)))):
            scene.append(Text((box.left - 0.12, self.at(i * columns)[1]), str(i), "right", SMALL))
        return scene

    def _attack(self, x: int, z: int, back: bool) -> Scene:
        start, end = complex(*self.at(x)), complex(*self.at(z))
        if x == z:
            return ring(self.at(x), max(self.radius * (0.8 if self.shape else 1.35), 0.12))
        # Between close points it keeps its direction and its tip, and grows long enough to see.
        way = (end - start) / abs(end - start) if end != start else 1
        inset = min((0.4 if self.shape else 1) * self.radius, abs(end - start) / 4) * way
        tip = end - inset
        tail = tip - max(abs(tip - start - inset), 0.4) * way
        weight = min(1, 0.7 + self.radius)
        return arrow((tail.real, tail.imag), (tip.real, tip.imag), 0.35, weight, back)

    def _names(self) -> Scene:
        scene: Scene = []
        for i, name in self.names.items():
            x, y = self.at(i)
            place = x, y + self.radius + (0.02 if self.shape else 0.3)
            if self.shape:
                scene.append(rectangle(around(place, text_width(name, SMALL), 0.46), FAINT, WHITE))
            scene.append(Text(place, name, size=SMALL))
        return scene
