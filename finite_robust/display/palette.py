"""How each label looks. Color never stands alone: lightness, shape and a glyph say the same."""

from __future__ import annotations

import cmath
from collections.abc import Collection, Hashable
from functools import partial
from typing import NamedTuple

from finite_robust.core.labels import ABSTAIN, in_order, label_text
from finite_robust.display.captions import Key
from finite_robust.display.scene import (
    ALARM,
    HIGHLIGHT,
    INK,
    NORMAL,
    WHITE,
    Box,
    Color,
    Disc,
    Formula,
    Place,
    Polyline,
    Scene,
    Text,
    around,
    arrow,
    elided,
    rectangle,
    text_width,
)

BLUE: Color = (20, 75, 140)
ORANGE: Color = (245, 170, 60)
_FILLS = (
    *(BLUE, ORANGE, (20, 145, 115), (250, 235, 150)),
    *((60, 20, 60), (215, 125, 170), (165, 215, 245), (160, 75, 20)),
)
_CORNERS = (0, 4, 3, 5, 6)
_LISTED = 12


class Style(NamedTuple):
    fill: Color
    glyph: str = ""
    corners: int = 0
    """Of its mark. A disc has none."""

    def cell(self, box: Box) -> Scene:
        center = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        room = min(box.right - box.left, box.top - box.bottom)
        return [rectangle(box, INK, self.fill), *self._lettering(center, room)]

    def mark(self, center: Place, radius: float) -> Scene:
        width = min(0.025, radius / 5)
        if not self.corners:
            shape: Disc | Polyline = Disc(center, radius, INK, self.fill, width)
        else:
            # The area is that of the disc, and the base is level.
            angle = 2 * cmath.pi / self.corners
            reach = radius * (angle / cmath.sin(angle)) ** 0.5
            turns = (cmath.exp(1j * angle * (k + 0.5)) for k in range(self.corners))
            places = [complex(*center) - 1j * reach * turn for turn in turns]
            shape = Polyline([(z.real, z.imag) for z in places], INK, self.fill, width)
        return [shape, *self._lettering(center, 2 * radius)]

    def _lettering(self, center: Place, room: float) -> Scene:
        if not self.glyph or room < 0.3:
            return []
        size = min(NORMAL, 0.8 * room / max(1, text_width(self.glyph, 1)))
        red, green, blue = self.fill
        dark = 0.3 * red + 0.6 * green + 0.1 * blue < 128
        return [Text(center, Formula(self.glyph), size=size, color=WHITE if dark else INK)]


PLAIN = Style((235, 235, 235))
MASS = Style((120, 120, 120))
MEMBER = MASS._replace(glyph="∈")
ATTACK = Key(lambda at: arrow((at[0] - 0.4, at[1]), (at[0] + 0.4, at[1])), "attack")
RETURN = Key(
    lambda at: arrow((at[0] + 0.4, at[1]), (at[0] - 0.4, at[1]), dashed=True),
    "x → z ← x′, an edge of U⁻¹(U)",
)
WITNESS = Key(lambda at: [highlight(around(at, 0.5, 0.5))], "the points in question")
MISTAKE = Key(lambda at: cross(at), "missed in that round")


def highlight(box: Box) -> Polyline:
    return rectangle(box, INK, HIGHLIGHT)._replace(dashed=True)


def cross(center: Place) -> Scene:
    left, bottom, right, top = around(center, 0.3, 0.3)
    strokes = [(left, bottom), (right, top)], [(left, top), (right, bottom)]
    return [Polyline(s, ink, width=w) for ink, w in ((WHITE, 0.15), (ALARM, 0.08)) for s in strokes]


def ring(center: Place, radius: float) -> Scene:
    """An attack that needs no move."""
    return [Disc(center, radius, WHITE, width=0.13), Disc(center, radius, ALARM, width=0.07)]


class Palette:
    """The styles of the answers in one picture."""

    def __init__(self, answers: Collection[Hashable]) -> None:
        self._abstains = ABSTAIN in answers
        labels = in_order([answer for answer in answers if answer is not ABSTAIN])
        self._names = {y: _name(y, labels) for y in labels}
        names = list(self._names.values())
        # A lone + keeps the color that it has beside −.
        first = int(labels == (1,))
        self._styles: dict[Hashable, Style] = {
            y: Style(_FILLS[k % len(_FILLS)], glyph, _CORNERS[k % len(_CORNERS)])
            for k, (y, glyph) in enumerate(zip(labels, _glyphs(names), strict=True), first)
        }
        self._styles[ABSTAIN] = Style(WHITE, "⊥")

    def __getitem__(self, answer: Hashable) -> Style:
        return self._styles[answer]

    def keys(self, *, marks: bool, lettered: bool) -> list[Key]:
        """The legend. Where glyphs are `lettered` on the points, it skips those that say it all."""
        meanings = {
            y: f"label {elided(name)}"
            for y, name in list(self._names.items())[:_LISTED]
            if not lettered or name != self[y].glyph
        }
        if self._abstains:
            meanings[ABSTAIN] = "abstains"
        keys = [Key(partial(_swatch, self[y], marks), text) for y, text in meanings.items()]
        if keys and len(self._names) > _LISTED:
            keys.append(Key(lambda _: [], f"of {len(self._names):,} labels; colors repeat"))
        return keys


def _swatch(style: Style, marks: bool, center: Place) -> Scene:
    return style.mark(center, 0.26) if marks else style.cell(around(center, 0.52, 0.52))


def _name(label: Hashable, among: Collection[Hashable]) -> str:
    return "−" if label == -1 else label_text(label, among)


def _glyphs(names: list[str]) -> list[str]:
    """The names if they are short, else their initials, else numbers: the first that differ."""
    for glyphs in (names, [name[:1] for name in names]):
        if len(set(glyphs)) == len(names) and all(0 < text_width(g, 1) < 2.2 for g in glyphs):
            return glyphs
    return [f"#{k}" for k in range(len(names))]
