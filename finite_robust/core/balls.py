"""Perturbations from a distance."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from finite_robust.core.arguments import expect
from finite_robust.core.geometry import Cloud, Grid, Line, require_geometry
from finite_robust.core.perturbation import Perturbation, from_relation
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number, fraction
from finite_robust.formatting.progress import Progress
from finite_robust.formatting.signatures import require_arguments
from finite_robust.formatting.text import brief
from finite_robust.kernels.combined import from_lists
from finite_robust.kernels.neighbors import cloud_ball
from finite_robust.kernels.shift_program import GridBall
from finite_robust.kernels.shifts import grid_ball
from finite_robust.size_limits import within

_METRICS = ("l1", "l2", "linf", "hamming")
_PLAIN = {int, float, np.int64, np.float64}
_CHOICES = '"l1", "l2", "linf", "hamming", or a function of two points'


def identity(space: Space) -> Perturbation:
    """U(x) = {x}: no adversary, so that robust risk is natural risk.

    >>> fr.identity(fr.line(3))(1)
    {1}
    """
    return from_relation(expect(space, Space, "the argument"), space._identity())


def ball(
    space: Space, radius: Number, metric: str | Callable[[Any, Any], Number] | None = None
) -> Perturbation:
    """U(x) = {z : the distance from x to z is at most `radius`}, with the boundary decided exactly.

    `metric` is "l1", "l2", "linf" or "hamming"; a line or a cube needs none. A function of two
    points serves on any space, and is called on every pair. On a line, grid or cube a named metric
    stores no edges. Under "l2", the radius `math.sqrt(k)` means √k exactly for a whole k.

    >>> fr.ball(fr.line(5), 1)(2)
    {1, 2, 3}
    >>> fr.ball(fr.point_cloud([0.1, 0.2, 0.3, 0.5]), 0.1, metric="l2")(1)
    {0, 1, 2}
    """
    size = expect(space, Space, "the first argument").dense_size()
    reach = _reach(radius)
    if callable(metric):
        return _by_function(space, reach, metric)
    name, bound = read_ball(space, radius, metric)
    if isinstance(space, Cloud):
        return from_relation(space, cloud_ball(space.coordinates, name, bound))
    shape = space.shape if isinstance(space, Grid) else (size,)
    return from_relation(space, grid_ball(GridBall(shape, name, math.floor(bound))))


def read_ball(space: Space, radius: Number, metric: object) -> tuple[str, Fraction]:
    """The name of a metric, and the bound on its distances. For l2 it is on their squares."""
    name, reach = _metric_name(space, metric), _reach(radius)
    if name == "hamming":
        return name, Fraction(math.floor(reach))
    return name, _squared(radius, reach) if name == "l2" else reach


def _reach(radius: Number) -> Fraction:
    if (reach := fraction(radius, "the radius")) < 0:
        raise InvalidInputError(f"the radius must be at least 0, not {reach}")
    return reach


def _by_function(space: Space, reach: Fraction, metric: Callable[[Any, Any], Any]) -> Perturbation:
    within("edges", space._size**2, "a metric given as a function would be asked about")
    points, rows = list(space), []
    with Progress("distances", len(points), "points") as bar:
        for x in points:
            try:
                distances = [metric(x, z) for z in points]
            except TypeError:
                require_arguments(metric, "the metric", "x", "z")
                raise
            rows.append(_near(distances, reach))
            bar.advance()
    return from_relation(space, from_lists(rows))


def _near(distances: list[Any], reach: Fraction) -> list[int]:
    """Rounding keeps order, so a plain number needs fractions only if it ties with the radius."""
    edge, found = float(min(reach, Fraction(2**53))), []
    for index, distance in enumerate(distances):
        clear = type(distance) in _PLAIN and 0 <= distance < 2**53 and distance != edge
        if distance < edge if clear else _is_within(distance, reach):
            found.append(index)
    return found


def _is_within(distance: Number, reach: Fraction) -> bool:
    if isinstance(distance, float | np.floating | Decimal) and str(distance) in ("inf", "Infinity"):
        return False
    exact = fraction(distance, "a distance")
    if exact < 0:
        raise InvalidInputError(f"a distance must be at least 0, and the metric returned {exact}")
    return exact <= reach


def _metric_name(space: Space, metric: object) -> str:
    if not isinstance(space, Line | Grid):
        raise InvalidInputError(
            f"{brief(space)} has no coordinates: pass a function of two points as metric=, or use "
            "fr.line, fr.grid, fr.cube or fr.point_cloud"
        )
    require_geometry(space)
    if metric is None:
        if type(space) is Line or (isinstance(space, Grid) and space.is_cube):
            return "l1"
        raise InvalidInputError(f"a ball on {brief(space)} needs metric=: {_CHOICES}")
    if not isinstance(metric, str) or metric.lower() not in _METRICS:
        raise InvalidInputError(f"there is no metric {brief(metric)}: use {_CHOICES}")
    return metric.lower()


def _squared(given: Number, reach: Fraction) -> Fraction:
    """The radius squared. The float nearest to √3 is below it, and would lose the boundary."""
    square = reach * reach
    if isinstance(given, float | np.floating) and square < 2**40 and reach.denominator > 10**3:
        nearest = round(square)
        if type(given)(math.sqrt(nearest)) == given:
            return Fraction(nearest)
    return square
