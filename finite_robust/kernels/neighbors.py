"""The pairs of a point cloud within a radius. Floats propose them, exact arithmetic decides."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from finite_robust.exact import fraction
from finite_robust.formatting.progress import Progress
from finite_robust.kernels.bits import Array
from finite_robust.kernels.combined import from_lists, from_matrix
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import ROW_POINTS
from finite_robust.proportions import over_common_denominator
from finite_robust.size_limits import within

_BLOCK = 2**21
"""Numbers held at once."""
_CACHED = 2**14
"""Numbers that stay in the processor's cache, and whose copy needs no new memory."""
_TREE_DIMENSIONS = 12
"""Above this a k-d tree prunes too little to beat comparing all pairs."""
_MINKOWSKI = {"l1": 1, "l2": 2, "linf": np.inf}
_SCIPY_NAMES = {"l1": "cityblock", "linf": "chebyshev", "hamming": "hamming"}
Sides: TypeAlias = tuple[Array, Array] | None
"""Two disjoint lists of rows, to be paired with each other. None pairs all rows, as i < j."""
_Found: TypeAlias = tuple[Array, Array]
"""Columns (i, j) that may be within the bound, and the places of those that are in doubt."""


def cloud_ball(coordinates: Array, metric: str, bound: Fraction, sides: Sides = None) -> Relation:
    """The pairs of rows whose distance (for l2, its square) is at most `bound`.

    With `sides`, a row is joined only to itself, and from the first side to the second.
    """
    size = len(coordinates)
    found = [np.empty((2, 0), np.int32)]
    edges = size
    for pairs in _close_pairs(coordinates, metric, bound, sides):
        both_ways = [pairs] if sides else [pairs, pairs[::-1]]
        edges = within("edges", edges + len(both_ways) * pairs.shape[1], "this ball has at least")
        found += [way.astype(np.int32, copy=False) for way in both_ways]
    sources, targets = np.hstack(found)
    if size <= ROW_POINTS:
        return from_lists([[x, *targets[sources == x].tolist()] for x in range(size)])
    from scipy.sparse import coo_array, eye_array

    matrix = coo_array((np.ones(len(sources), np.bool_), (sources, targets)), shape=(size, size))
    # Rows that were found in order need no sorting, if the diagonal is added afterward.
    loops = eye_array(size, dtype=np.bool_, format="csr")
    return from_matrix(matrix.tocsr() + loops, symmetric=not sides)


def _close_pairs(coordinates: Array, metric: str, bound: Fraction, sides: Sides) -> Iterator[Array]:
    """Blocks of columns (i, j). A fast search proposes, then come plain sums, and then integers."""
    if metric == "hamming":  # only equality matters, and ranks are exact as floats
        coordinates = np.unique(coordinates, return_inverse=True)[1].reshape(coordinates.shape)
    points, low, high = _in_floats(coordinates, metric, bound)
    step = max(1, _BLOCK // points.shape[1])
    for pairs, doubtful in _candidates(points, metric, low, high, sides):
        keep = np.ones(pairs.shape[1], np.bool_)
        for start in range(0, len(doubtful), step):
            some = doubtful[start : start + step]
            distances = _distances(points[pairs[0, some]] - points[pairs[1, some]], metric)
            keep[some] = distances < low
            if len(some := some[(low <= distances) & (distances <= high)]):
                keep[some] = _exactly_within(coordinates, pairs[:, some], metric, bound)
        yield pairs if keep.all() else pairs.compress(keep, axis=1)


def _in_floats(coordinates: Array, metric: str, bound: Fraction) -> tuple[Array, float, float]:
    """The points, and the range of their distances in floats that leaves the bound undecided."""
    points = coordinates.astype(np.float64, copy=False)
    dimensions, power = points.shape[1], 2 if metric == "l2" else 1
    exponent = 0 if metric == "hamming" else int(np.frexp(max(points.max(), -points.min()))[1])
    if abs(exponent) > 20:  # scaling by a power of 2 is exact, and keeps squares within range
        points, bound = np.ldexp(points, -exponent), bound / Fraction(2) ** (exponent * power)
        exponent = 0
    top = 2.0**exponent
    limit = float(min(bound, 8 * dimensions * top**power))
    # Each coordinate is below `top`, and within `unit` of the number that it stands for.
    unit = float(np.finfo(coordinates.dtype if coordinates.dtype.kind == "f" else np.float64).eps)
    drift = 4 * dimensions * unit * top
    slack = 16 * dimensions**2 * 2.0**-52 * top**power  # the rounding of our own sums and products
    slack += drift * (2 * limit**0.5 + drift) if metric == "l2" else drift
    return points, limit - slack, limit + slack


def _distances(gaps: Array, metric: str) -> Any:
    if metric == "hamming":
        return (gaps != 0).sum(axis=-1)
    if metric == "linf":
        return abs(gaps).max(axis=-1)
    return (abs(gaps) if metric == "l1" else gaps * gaps).sum(axis=-1)


def _candidates(
    points: Array, metric: str, low: float, high: float, sides: Sides
) -> Iterator[_Found]:
    """No pair up to `high` is left out, and each one from `low` on is in doubt."""
    size, dimensions = points.shape
    if size > ROW_POINTS and dimensions <= _TREE_DIMENSIONS and metric != "hamming":
        pairs = _tree_pairs(points, metric, high**0.5 if metric == "l2" else high, sides)
        if pairs is not None:
            yield pairs, np.arange(pairs.shape[1])
            return
    left, right = sides or (np.arange(size),) * 2
    compare = (_by_products if metric == "l2" else _by_sums)(points, metric, low, high, sides)
    with Progress("distances", len(left), "points") as bar:
        for start in range(0, len(left), step := max(1, min(512, _BLOCK // len(right)))):
            rows, columns = slice(start, start + step), slice(0 if sides else start, None)
            possible, sure = compare(rows, columns)
            places = np.flatnonzero(possible if sides else np.triu(possible, 1))
            i, j = np.divmod(places.astype(np.int32), np.int32(possible.shape[1]))
            ends = left[rows].astype(np.int32).take(i), right[columns].astype(np.int32).take(j)
            yield np.array(ends), np.flatnonzero(~sure.take(places))
            bar.advance(step)


_Compare: TypeAlias = Callable[[slice, slice], tuple[Array, Array]]
"""For rows of the two sides, the pairs that may be within the bound, and those that surely are."""


def _split(values: Array, sides: Sides) -> tuple[Array, Array]:
    return (values[sides[0]], values[sides[1]]) if sides else (values, values)


def _by_sums(points: Array, metric: str, low: float, high: float, sides: Sides) -> _Compare:
    left, right = _split(points, sides)

    def compare(rows: slice, columns: slice) -> tuple[Array, Array]:
        if len(points) <= ROW_POINTS:
            distances = np.array([_distances(right[columns] - x, metric) for x in left[rows]])
        else:
            from scipy.spatial.distance import cdist

            distances = cdist(left[rows], right[columns], _SCIPY_NAMES[metric])  # type: ignore[call-overload]
            distances *= points.shape[1] if metric == "hamming" else 1
        return distances <= high, distances < low

    return compare


def _by_products(points: Array, metric: str, low: float, high: float, sides: Sides) -> _Compare:
    """|x−z|² = |x|² + |z|² − 2⟨x, z⟩ by one matrix product, in single precision where that decides.

    In any order of summation, it is off by less than `error` times |x|² + |z|².
    """
    center = points[:: len(points) // 64 + 1].mean(axis=0)  # short vectors have small errors

    @cache
    def centered(precision: type) -> tuple[Array, ...]:
        order = np.concatenate(sides) if sides else np.arange(len(points))
        moved: Array = np.empty((len(order), points.shape[1]), precision)
        for top in range(0, len(order), step := _CACHED // points.shape[1] + 1):
            np.subtract(points[order[top : top + step]], center, out=moved[top : top + step])
        halves = np.einsum("ij,ij->i", moved, moved) / 2
        left, right = (slice(len(sides[0])), slice(len(sides[0]), None)) if sides else (..., ...)
        return moved[left], moved[right], halves[left], halves[right]

    def compare(rows: slice, columns: slice) -> tuple[Array, Array]:
        for precision in (np.float32, np.float64) if points.shape[1] < 2**16 else (np.float64,):
            left, right, first, second = centered(precision)
            error = 1.1 * (points.shape[1] + 8) * float(np.finfo(precision).eps)
            products = left[rows] @ right[columns].T
            possible, sure = (
                products - (first[rows, None] * scale - bound / 2 / scale)
                >= second[columns] * scale
                for scale, bound in ((1 - error, high), (1 + error, low))
            )
            if np.count_nonzero(possible) - np.count_nonzero(sure) <= possible.size // 100:
                break
        return possible, sure

    return compare


def _tree_pairs(points: Array, metric: str, radius: float, sides: Sides) -> Array | None:
    """None if so many pairs are close that comparing them all is faster."""
    from scipy.spatial import KDTree

    left, right = _split(points, sides)
    tree, power = KDTree(right), _MINKOWSKI[metric]
    if len(left) > 2000:  # count first, so that a refusal comes before the memory is spent
        every = len(left) // 1000
        sampled = tree.query_ball_point(left[::every], radius, power, return_length=True)
        within("edges", int(np.sum(sampled)) * every * 3 // 4, "this ball has roughly")
        if np.mean(sampled) > len(right) / 8:
            return None
    if not sides:
        return tree.query_pairs(radius, power, output_type="ndarray").T.astype(np.int32)
    found = KDTree(left).sparse_distance_matrix(tree, radius, power, output_type="ndarray")
    return np.array([sides[0][found["i"]], sides[1][found["j"]]])


def _exactly_within(coordinates: Array, pairs: Array, metric: str, bound: Fraction) -> Any:
    rows, pairs_of_rows = np.unique(pairs, return_inverse=True)
    values, places = np.unique(coordinates[rows], return_inverse=True)
    numerators, common = over_common_denominator(fraction(v, "a coordinate") for v in values)
    small = (2 * max(map(abs, numerators))) ** 2 * coordinates.shape[1] < 2**63
    table = np.array(numerators, np.int64 if small else object)[places.reshape(len(rows), -1)]
    first, second = pairs_of_rows.reshape(2, -1)
    scale = common ** {"hamming": 0, "l2": 2}.get(metric, 1)
    return _distances(table[first] - table[second], metric) <= bound * scale // 1
