"""Curves across rounds, and the bars of a law."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from heapq import nlargest
from itertools import pairwise
from numbers import Rational
from typing import Any, NamedTuple

from finite_robust.chance.laws import Law
from finite_robust.core.classifier import Classifier
from finite_robust.core.measure import Measure
from finite_robust.display.boards import value_names
from finite_robust.display.captions import Key, captioned, number, round_step
from finite_robust.display.palette import BLUE, ORANGE, Style
from finite_robust.display.scene import (
    FAINT,
    INK,
    SMALL,
    Box,
    Place,
    Polyline,
    Scene,
    Text,
    rectangle,
)
from finite_robust.exact import fraction
from finite_robust.formatting.text import plural

_WIDTH, _HEIGHT = 13.0, 6.5
_BARS, _BINS = 16, 100
_STYLES = Style(BLUE), Style(ORANGE, corners=4)


class Chart(NamedTuple):
    """Up to two curves and a bound. Each has a value for each of `rounds`."""

    title: str
    notes: Sequence[str]
    rounds: Sequence[int]
    curves: Mapping[str, Sequence[float]]
    bound: tuple[str, Sequence[float]] | None = None


def curves(chart: Chart) -> Scene:
    series = [*chart.curves.values(), *([chart.bound[1]] if chart.bound else [])]
    scene, top = _axes(max(map(max, series)) or 1, "round")
    count = chart.rounds[-1] + 1
    for t in range(0, count, int(round_step(max(1, count / 10)))):
        scene += _tick((t + 0.5) / count * _WIDTH, str(t))

    def places(values: Sequence[float]) -> list[Place]:
        pairs = zip(chart.rounds, values, strict=True)
        return [((t + 0.5) / count * _WIDTH, value / top * _HEIGHT) for t, value in pairs]

    keys = []
    if chart.bound:
        scene += _bound(places(chart.bound[1]))
        keys.append(Key(lambda at: _bound([at]), chart.bound[0]))
    radius = 0.13 if len(chart.rounds) <= 30 else 0.07
    # The first curve lies on top, and the second has larger marks, so both show where they agree.
    for k, (name, values) in reversed(list(enumerate(chart.curves.items()))):
        scene += _curve(_STYLES[k], radius * (1 + 0.5 * k), places(values))
        keys.insert(0, Key(partial(_sample, _STYLES[k]), name))
    return captioned(scene, chart.title, chart.notes, keys)


def _bound(places: list[Place]) -> Scene:
    if len(places) == 1:
        places = [(places[0][0] + dx, places[0][1]) for dx in (-0.45, 0.45)]
    return [Polyline(places, INK, width=0.06, dashed=True)]


def _curve(style: Style, radius: float, places: list[Place]) -> Scene:
    marks = (item for place in places for item in style.mark(place, radius))
    return [Polyline(places, style.fill, width=0.07), *marks]


def _sample(style: Style, at: Place) -> Scene:
    x, y = at
    return [Polyline([(x - 0.4, y), (x + 0.4, y)], style.fill, width=0.07), *style.mark(at, 0.14)]


def _axes(highest: float, name: str) -> tuple[Scene, float]:
    """The frame of a chart, and the value at its top."""
    step = round_step(highest / 5)
    count = math.ceil(highest / step - 1e-9)
    scene: Scene = []
    for k in range(count + 1):
        y = k / count * _HEIGHT
        scene.append(Polyline([(0, y), (_WIDTH, y)], FAINT))
        scene.append(Text((-0.2, y), f"{k * step:g}", "right", SMALL))
    scene += [Polyline([(0, _HEIGHT), (0, 0), (_WIDTH, 0)]), Text((_WIDTH / 2, -1.05), name)]
    return scene, count * step


def _tick(x: float, text: str) -> Scene:
    return [Polyline([(x, 0), (x, -0.12)]), Text((x, -0.45), text, size=SMALL)]


def bars(law: Law[Any], title: str) -> Scene:
    """A labeled bar for each result. Many numbers get a histogram, and many others are cut."""
    items = list(law.items())
    if len(items) > _BARS and all(_is_number(result) for result, _ in items):
        return _histogram([(fraction(x, "a result"), p) for x, p in items], title)
    kept = range(len(items))
    if len(items) > _BARS:
        kept = sorted(nlargest(_BARS - 1, kept, key=lambda k: items[k][1]))  # type: ignore[assignment]
    names = value_names([_readable(items[k][0]) for k in kept], longest=56)
    masses = [items[k][1] for k in kept]
    if len(kept) < len(items):
        names.append(f"({plural(len(items) - len(kept), 'other')})")
        masses.append(Fraction(1) - sum(masses))
    scene: Scene = [Text((-0.25, 0.8), "result", "right"), Text((0.1, 0.8), "probability", "left")]
    for k, (name, p) in enumerate(zip(names, masses, strict=True)):
        y, length = -0.75 * k, 9 * float(p / max(masses))
        scene.append(rectangle(Box(0, y - 0.27, length, y + 0.27), fill=BLUE))
        scene += [Text((-0.25, y), name, "right"), Text((length + 0.2, y), number(p), "left")]
    return captioned(scene, title, [])


def _is_number(result: object) -> bool:
    return isinstance(result, Rational) or (isinstance(result, float) and math.isfinite(result))


def _readable(result: Any) -> Any:
    if isinstance(result, Fraction):
        short = abs(result.numerator) * result.denominator < 10**24
        return str(result) if short else number(result)
    return str(result) if isinstance(result, Classifier | Measure) else result


def _histogram(items: list[tuple[Fraction, Fraction]], title: str) -> Scene:
    """Results too close to tell apart share a bar."""
    low, high = min(x for x, _ in items), max(x for x, _ in items)
    shares = [(float((x - low) / (high - low)), float(p)) for x, p in items]
    places = sorted(share for share, _ in shares)
    gap = max(min(b - a for a, b in pairwise(places)), 1 / _BINS)
    heights: dict[int, float] = {}
    for share, p in shares:
        heights[round(share / gap)] = heights.get(round(share / gap), 0) + p
    scene, top = _axes(max(heights.values()), "result")
    pitch = _WIDTH / (1 / gap + 2)
    for k, p in heights.items():
        bar = Box((k + 0.6) * pitch, 0, (k + 1.4) * pitch, p / top * _HEIGHT)
        scene.append(rectangle(bar, None, BLUE))
    for quarter in range(5):
        near = min(items, key=lambda item: abs(item[0] - low - (high - low) * quarter / 4))[0]
        if abs((share := float((near - low) / (high - low))) - quarter / 4) < 0.06:
            scene += _tick((share / gap + 1) * pitch, number(near))
    merged = f", in {plural(len(heights), 'bar')}" if len(heights) < len(items) else ""
    return captioned(scene, title, [f"the probability of {plural(len(items), 'result')}{merged}"])
