"""The pairs of a point cloud within a radius. Floats propose them, exact arithmetic decides."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from finite_robust.ceilings import within
from finite_robust.exact import fraction, over_common_denominator
from finite_robust.kernels.bits import Array
from finite_robust.kernels.combined import from_lists, from_matrix
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import ROW_POINTS

_BLOCK = 2**21
"""Numbers held at once."""
_TREE_DIMENSIONS = 12
"""Above this a k-d tree prunes too little to beat comparing all pairs."""
_MINKOWSKI = {"l1": 1, "l2": 2, "linf": np.inf}
_SCIPY_NAMES = {"l1": "cityblock", "linf": "chebyshev", "hamming": "hamming"}


def cloud_ball(coordinates: Array, metric: str, bound: Fraction) -> Relation:
    """The pairs of rows whose distance (for l2, its square) is at most `bound`."""
    size = len(coordinates)
    found = [np.array([np.arange(size)] * 2, np.int32)]
    edges = size
    for pairs in close_pairs(coordinates, metric, bound):
        edges = within("edges", edges + 2 * pairs.shape[1], "this ball has at least")
        found += [pairs.astype(np.int32), pairs[::-1].astype(np.int32)]
    sources, targets = np.hstack(found)
    if size <= ROW_POINTS:
        return from_lists([targets[sources == x].tolist() for x in range(size)])
    from scipy.sparse import csr_array

    matrix = csr_array((np.ones(edges, np.bool_), (sources, targets)), shape=(size, size))
    return from_matrix(matrix, symmetric=True)


def close_pairs(coordinates: Array, metric: str, bound: Fraction) -> Iterator[Array]:
    """Blocks of columns (i, j), i < j, of the rows that are within the bound of each other."""
    if metric == "hamming":  # only equality matters, and ranks are exact as floats
        coordinates = np.unique(coordinates, return_inverse=True)[1].reshape(coordinates.shape)
    points = coordinates.astype(np.float64)
    # Scaling by a power of 2 is exact, and keeps squares from overflowing.
    exponent = 0 if metric == "hamming" else int(np.frexp(np.abs(points).max())[1])
    points = np.ldexp(points, -exponent)
    dimensions = points.shape[1]
    scaled = bound / Fraction(2) ** (exponent * (2 if metric == "l2" else 1))
    limit = float(min(scaled, Fraction(8 * dimensions)))
    # Each coordinate is below 1, and within `unit` of the number that it stands for.
    unit = float(np.finfo(coordinates.dtype if coordinates.dtype.kind == "f" else np.float64).eps)
    drift = 4 * dimensions * unit
    slack = 16 * dimensions**2 * 2.0**-52  # the rounding of our own sums and products
    slack += drift * (2 * limit**0.5 + drift) if metric == "l2" else drift
    for pairs, distances in _candidates(points, metric, limit + slack):
        keep = distances <= limit + slack
        doubtful = np.flatnonzero(keep & (distances >= limit - slack))
        for start in range(0, len(doubtful), step := max(1, _BLOCK // dimensions)):
            some = doubtful[start : start + step]
            keep[some] = _exactly_within(coordinates, pairs[:, some], metric, bound)
        yield pairs[:, keep]


def _distances(gaps: Array, metric: str) -> Any:
    if metric == "hamming":
        return (gaps != 0).sum(axis=-1)
    if metric == "linf":
        return abs(gaps).max(axis=-1)
    return (abs(gaps) if metric == "l1" else gaps * gaps).sum(axis=-1)


def _candidates(points: Array, metric: str, limit: float) -> Iterator[tuple[Array, Array]]:
    """Blocks of pairs with their distances in floats. No pair within the limit is left out."""
    size, dimensions = points.shape
    if size > ROW_POINTS and dimensions <= _TREE_DIMENSIONS and metric != "hamming":
        yield from _tree_candidates(points, metric, limit)
        return
    norms = np.einsum("ij,ij->i", points, points)
    for low in range(0, size, step := max(1, min(512, _BLOCK // size))):
        block, later = points[low : low + step], points[low:]
        if metric == "l2":
            distances = norms[low : low + step, None] + norms[low:] - 2 * block @ later.T
        elif size <= ROW_POINTS:
            distances = np.array([_distances(later - point, metric) for point in block])
        else:
            from scipy.spatial.distance import cdist

            distances = cdist(block, later, _SCIPY_NAMES[metric])  # type: ignore[call-overload]
            distances *= dimensions if metric == "hamming" else 1
        rows, columns = np.nonzero(np.triu(distances <= limit, 1))
        yield np.array([rows, columns]) + low, distances[rows, columns]


def _tree_candidates(points: Array, metric: str, limit: float) -> Iterator[tuple[Array, Array]]:
    from scipy.spatial import KDTree

    tree, power = KDTree(points), _MINKOWSKI[metric]
    radius = limit**0.5 if metric == "l2" else limit
    if len(points) > 2000:  # count first, so that a refusal comes before the memory is spent
        every = len(points) // 1000
        sampled = tree.query_ball_point(points[::every], radius, power, return_length=True)
        within("edges", int(np.sum(sampled)) * every * 3 // 4, "this ball has roughly")
    pairs = tree.query_pairs(radius, power, output_type="ndarray").T
    for start in range(0, pairs.shape[1], step := _BLOCK // points.shape[1]):
        some = pairs[:, start : start + step]
        yield some, _distances(points[some[0]] - points[some[1]], metric)


def _exactly_within(coordinates: Array, pairs: Array, metric: str, bound: Fraction) -> Any:
    rows, pairs_of_rows = np.unique(pairs, return_inverse=True)
    values, places = np.unique(coordinates[rows], return_inverse=True)
    numerators, common = over_common_denominator(fraction(v, "a coordinate") for v in values)
    small = (2 * max(map(abs, numerators))) ** 2 * coordinates.shape[1] < 2**63
    table = np.array(numerators, np.int64 if small else object)[places.reshape(len(rows), -1)]
    first, second = pairs_of_rows.reshape(2, -1)
    scale = common ** {"hamming": 0, "l2": 2}.get(metric, 1)
    return _distances(table[first] - table[second], metric) <= bound * scale // 1
