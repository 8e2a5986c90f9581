"""Simplices with rational vertices, and the sides of some planes that they lie on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, count
from math import gcd
from operator import neg, or_, sub
from typing import TypeAlias

from finite_robust.learning.bernstein.piecewise import Plane, members, positive

Split: TypeAlias = tuple[int, int, int, int]
"""(i, j, a, b) stands for the point (a·vᵢ + b·vⱼ) / (a + b) on an edge."""


class Vertex:
    """The point `weights / total`. Its `heights` over the planes are scaled by `total` too."""

    __slots__ = ("heights", "level", "over", "total", "under", "weights")

    def __init__(self, weights: list[int], heights: list[int]) -> None:
        self.weights, self.heights, self.total = weights, heights, sum(weights)
        self.over, self.under = positive(heights), positive(map(neg, heights))
        self.level = sum(heights) / self.total
        """A float, which only chooses among edges."""

    def mixed(self, other: Vertex, a: int, b: int) -> Vertex:
        """(a·self + b·other) / (a + b)."""
        a, b = a * other.total, b * self.total
        weights = [a * s + b * t for s, t in zip(self.weights, other.weights, strict=True)]
        heights = [a * s + b * t for s, t in zip(self.heights, other.heights, strict=True)]
        common = gcd(*weights)
        return Vertex([w // common for w in weights], [h // common for h in heights])


class Simplex:
    """A simplex of full dimension. Sets of planes are bit masks.

    No point of it, boundary included, is above a plane outside `touched`. Its whole interior is
    above the planes in `cleared`, and the others in `touched` pass through its interior.
    """

    __slots__ = ("cleared", "crossing", "touched", "vertices")

    def __init__(self, vertices: list[Vertex]) -> None:
        self.vertices = vertices
        self.touched = reduce(or_, [vertex.over for vertex in vertices])
        self.crossing = self.touched & reduce(or_, [vertex.under for vertex in vertices])
        self.cleared = self.touched ^ self.crossing

    @classmethod
    def standard(cls, size: int, planes: Sequence[Plane]) -> Simplex:
        units = ([int(i == j) for j in range(size)] for i in range(size))
        return cls([Vertex(unit, [plane[i] for plane in planes]) for i, unit in enumerate(units)])

    def split(self, i: int, j: int, a: int, b: int) -> list[Simplex]:
        """The two parts: where the new point replaces vᵢ, and where it replaces vⱼ."""
        old = self.vertices
        new = old[i].mixed(old[j], a, b)
        return [Simplex([*old[:n], new, *old[n + 1 :]]) for n in (i, j)]

    def lowest(self, planes: int) -> int:
        """The place of the plane, among these, that the simplex is least above."""
        return min(
            members(planes), key=lambda n: sum([v.heights[n] / v.total for v in self.vertices])
        )

    def implied(self, plane: int, planes: int) -> int:
        """Those of the planes that a point of the simplex is above if it is above this one."""
        vertices = self.vertices
        return sum(
            1 << n
            for n in members(planes)
            if all(v.heights[n] >= v.heights[plane] for v in vertices)
        )

    def cut(self, plane: int) -> Split:
        """Where a crossing plane meets an edge that it separates.

        Each part has one more vertex on the plane, so repeating this ends the crossing. The edge
        joins the vertices that are highest and lowest over all planes, so that few cross the parts.
        """
        vertices = self.vertices
        over = [n for n, vertex in enumerate(vertices) if vertex.heights[plane] > 0]
        under = [n for n, vertex in enumerate(vertices) if vertex.heights[plane] < 0]
        i = max(over, key=lambda n: vertices[n].level)
        j = min(under, key=lambda n: vertices[n].level)
        a = -vertices[j].heights[plane] * vertices[i].total
        b = vertices[i].heights[plane] * vertices[j].total
        common = gcd(a, b)
        return i, j, a // common, b // common

    def approach(self, index: int) -> Iterator[list[int]]:
        """The weights of a vertex, and then of interior points that tend to it.

        Before each of these comes its rounding to a few decimals, which may lie outside.
        """
        vertex = center = self.vertices[index]
        yield vertex.weights
        for mixed, other in enumerate(self.vertices):
            center = center.mixed(other, mixed, 1)
        for digits in count(2):
            near = vertex.mixed(center, 10**digits - 10, 10)
            sums = [part * 10**digits // near.total for part in accumulate(near.weights)]
            yield list(map(sub, sums, [0, *sums]))
            yield near.weights
