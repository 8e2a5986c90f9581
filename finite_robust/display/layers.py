"""A classifier, region or measure, reduced to what is drawn at each point."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, Sample
from finite_robust.core.measure import Measure
from finite_robust.core.region import Region
from finite_robust.display.captions import number
from finite_robust.display.palette import MASS, MEMBER, Palette, Style
from finite_robust.display.scene import WHITE, Color
from finite_robust.exact import ratio
from finite_robust.kernels.bits import Array
from finite_robust.kernels.weights import Weights

Layer: TypeAlias = Classifier | Region | Measure
_PALEST = 0.3


class Spots(NamedTuple):
    """Spot k is at the point `indices[k]`, looks like `styles[codes[k]]`, and has `amounts[k]`."""

    indices: Array
    codes: Array
    amounts: Array
    styles: list[Style]

    def each(self) -> Iterator[tuple[int, Style, float]]:
        styles = map(self.styles.__getitem__, self.codes.tolist())
        return zip(self.indices.tolist(), styles, self.amounts.tolist(), strict=True)

    def places(self) -> list[tuple[int, int]]:
        """Each spot is the k-th of so many at its point."""
        indices, turns = self.indices.tolist(), defaultdict[int, Iterator[int]](itertools.count)
        crowds = Counter(indices)
        return [(next(turns[i]), crowds[i]) for i in indices]

    def blended(self, pixel: Array, count: int, ground: Color = WHITE) -> Array:
        """The color of each of `count` pixels, when point i of the space falls on `pixel[i]`.

        A pixel shows the mean amount of its points. Any amount at all darkens it clearly, so that
        no point is lost. One with points and no amount has the color `ground`.
        """
        crowds, pixel = np.bincount(pixel, minlength=count), pixel[self.indices]
        totals = np.bincount(pixel, self.amounts, count)
        fills = np.array([style.fill for style in self.styles], np.uint8).reshape(-1, 3)
        sums = [np.bincount(pixel, self.amounts * c[self.codes], count) for c in fills.T]
        hit = totals > 0
        colors = np.stack(sums, axis=1)[hit] / totals[hit, None]
        means = (totals[hit] / crowds[hit])[:, None]
        strength = _PALEST + (1 - _PALEST) * means / means.max(initial=0)
        pixels = np.where(crowds[:, None] > 0, ground, WHITE).astype(np.float64)
        pixels[hit] += strength * (colors - pixels[hit])
        return pixels.round().astype(np.uint8)


def spots_of(layer: Layer, palette: Palette) -> Spots:
    """The amounts of a measure are relative to its largest; all others are 1."""
    if isinstance(layer, Classifier):
        answers, codes = layer.codes()
        styles = [palette[y] if layer.region(y) else MEMBER for y in answers]
        return Spots(np.arange(len(codes)), codes, np.ones(len(codes)), styles)
    if isinstance(layer, Region):
        indices = np.flatnonzero(layer.to_array())
        return Spots(indices, np.zeros(len(indices), np.uint8), np.ones(len(indices)), [MEMBER])
    parts = _parts(layer)
    styles = [palette[y] for y in layer.labels] if isinstance(layer, Data) else [MASS]
    found = [_masses(part, layer.total) for part in parts] or [(np.zeros(0, np.intp), np.zeros(0))]
    indices, amounts = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    codes = np.repeat(np.arange(len(found)), [len(some) for some, _ in found])
    return Spots(indices, codes, amounts / amounts.max(initial=0), styles)


def amount_text(measure: Measure, spots: Spots, k: int) -> str:
    """The exact mass of a spot, or its count in a sample."""
    weight = _parts(measure)[spots.codes[k]].at(int(spots.indices[k]))
    return (
        f"×{number(weight)}"
        if isinstance(measure, Sample)
        else number(ratio(weight, measure.total))
    )


def _parts(measure: Measure) -> list[Weights]:
    return [measure.weights[y] for y in (measure.labels if isinstance(measure, Data) else [None])]


def _masses(part: Weights, total: int) -> tuple[Array, Array]:
    weights, indices, starts = part.levels()
    # A mass below the range of floats is still drawn.
    shares = np.repeat([max(weight / total, 1e-300) for weight in weights], np.diff(starts))
    masses = np.bincount(indices, shares)
    return np.flatnonzero(masses), masses[masses > 0]
