"""The classes of the textbooks. Their labels are ±1."""

from __future__ import annotations

from collections.abc import Hashable
from math import prod

import numpy as np

from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.arguments import expect
from finite_robust.core.geometry import Cloud, Grid, Line, require_geometry
from finite_robust.core.hypothesis_class import HypothesisClass, from_table
from finite_robust.core.labels import standard_labels
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.reading.members import check_size
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction
from finite_robust.formatting.text import brief
from finite_robust.kernels import bit_matrix, bits
from finite_robust.kernels.bit_matrix import BitMatrix, Packed
from finite_robust.kernels.bits import Array
from finite_robust.kernels.rows import Rows
from finite_robust.size_limits import within

_MAX_EXPONENT = 4096
"""Past here, the limit is told of fewer members than there are."""


def _signs(positive: BitMatrix) -> AnswerTable:
    return AnswerTable(positive.height, positive.width, {1: positive}, -1)


def _checked_size(space: Space) -> int:
    """On a line or a grid, every family has a member for each point at least."""
    size = expect(space, Space, "the first argument").dense_size()
    if isinstance(space, Line | Grid) and not isinstance(space, Cloud):
        within("hypotheses", size, "this class has at least")
        within("entries", size * size, "as a table of members × points, this class has at least")
    return size


def _ranks(space: Space) -> list[Array]:
    """For each axis, the rank of each point's coordinate among the distinct ones."""
    size = _checked_size(space)
    if isinstance(space, Cloud):
        return [np.unique(axis, return_inverse=True)[1] for axis in space.coordinates.T]
    if isinstance(space, Grid):
        lengths = space.shape
        return [np.arange(size) // prod(lengths[i + 1 :]) % n for i, n in enumerate(lengths)]
    if not isinstance(space, Line) and all(isinstance(x, tuple) for x in space):
        if len(set(map(len, space))) > 1:
            raise InvalidInputError(f"the points of {brief(space)} differ in their lengths")
        axes = ([fraction(v, "a coordinate") for v in axis] for axis in zip(*space, strict=True))
        return [np.unique(np.array(axis, object), return_inverse=True)[1] for axis in axes]
    return [np.arange(size)]


def _one_axis(space: Space) -> Array:
    """The order for thresholds and intervals."""
    if not isinstance(space, Cloud | Grid):
        return np.arange(_checked_size(space))
    first, *others = _ranks(space)
    if others:
        raise InvalidInputError(
            f"{brief(space)} has {len(others) + 1} axes, and thresholds and intervals need one: "
            "use fr.rectangles, or fr.Space(X) to go by the order of the points"
        )
    return first


def _rays(ranks: Array) -> Packed:
    """Row t is the points of rank t or more, up to the empty row."""
    count = int(ranks.max()) + 2
    check_size(count, len(ranks))
    rays = bit_matrix.zeros(count, len(ranks))
    for rows in bit_matrix.blocks(count, 8 * len(ranks)):
        rays.words[rows] = bits.pack(ranks >= np.arange(rows.start, rows.stop)[:, None])
    return rays


def thresholds(space: Space) -> HypothesisClass:
    """+ from some point on, in the order of the space. All + comes first, and all − last.

    A point cloud on one axis goes by its coordinates.

    >>> print(fr.thresholds(fr.line(3)))
    {+++, -++, --+, ---}
    """
    return from_table(space, _signs(_rays(_one_axis(space))))


def _narrowed(boxes: Array, rays: Array) -> Array:
    """An empty row, and then each box cut by each interval between two rays."""
    spans, count = len(rays) * (len(rays) - 1) // 2, rays.shape[1]
    table = np.zeros((1 + len(boxes) * spans, count), np.uint64)
    cuts, done = table[1:].reshape(len(boxes), spans, count), 0
    for low in range(len(rays) - 1):
        ends = rays[low] ^ rays[low + 1 :]
        np.bitwise_and(boxes[:, None], ends, out=cuts[:, done : done + len(ends)])
        done += len(ends)
    return table


def _boxes(space: Space, axes: list[Array]) -> AnswerTable:
    """The empty set, and then every product of an interval of ranks on each axis."""
    lengths = [int(ranks.max()) + 1 for ranks in axes]
    check_size(1 + prod(n * (n + 1) // 2 for n in lengths), space._size)
    words = bits.to_words(space.full_bits, space._size)[None]
    table = np.concatenate([words ^ words, words])
    for ranks in axes:
        table = _narrowed(table[1:], _rays(ranks).words)
    return _signs(Packed(table, space._size))


def intervals(space: Space) -> HypothesisClass:
    """+ on a run of points, ordered as in `thresholds`. The empty run is first; then by their ends.

    >>> print(fr.intervals(fr.line(3)))
    {---, +--, ++-, +++, -+-, -++, --+}
    """
    return from_table(space, _boxes(space, [_one_axis(space)]))


def rectangles(space: Space) -> HypothesisClass:
    """+ on a box with sides along the axes, in any dimension. The empty box is first.

    The space is a grid, a cube, a point cloud, or one whose points are tuples of numbers. Any
    other has one axis, its order.

    >>> len(fr.rectangles(fr.grid(3, 3))), len(fr.rectangles(fr.point_cloud([[0, 0], [1, 1]])))
    (37, 4)
    """
    require_geometry(space)
    table = _boxes(space, _ranks(space))
    return from_table(space, table if isinstance(space, Grid) else table.distinct())


def _monotone(space: Space, operation: np.ufunc, start: bool) -> HypothesisClass:
    """Member i combines the variables whose bits are set in i."""
    size = expect(space, Space, "the first argument")._size
    if whole_cube := isinstance(space, Grid) and set(space.shape) == {2}:
        variables = np.array(_ranks(space))
    else:
        rows = space.coordinates.tolist() if isinstance(space, Cloud) else space
        for x in rows:
            if not isinstance(x, tuple | list) or not set(x) <= {0, 1}:
                raise InvalidInputError(f"{brief(x)} is not a tuple of 0s and 1s: use fr.cube(n)")
        _ranks(space)  # refuses mixed lengths
        variables = np.array(list(rows)).T
        check_size(2 ** len(variables), size)
    matrix = bit_matrix.zeros(2 ** len(variables), size)
    matrix.words[0] = bits.pack(np.full(size, start))
    for i, variable in enumerate(bits.pack(variables != 0)):
        operation(matrix.words[: 1 << i], variable, out=matrix.words[1 << i : 2 << i])
    return from_table(space, _signs(matrix) if whole_cube else _signs(matrix).distinct())


def monotone_disjunctions(space: Space) -> HypothesisClass:
    """+ where some chosen coordinate is 1, on a cube or a part of it. Choosing none gives all −.

    >>> print(fr.monotone_disjunctions(fr.cube(2)))
    {----, --++, -+-+, -+++}
    """
    return _monotone(space, np.bitwise_or, False)


def monotone_conjunctions(space: Space) -> HypothesisClass:
    """+ where every chosen coordinate is 1, on a cube or a part of it. Choosing none gives all +.

    >>> print(fr.monotone_conjunctions(fr.cube(2)))
    {++++, --++, -+-+, ---+}
    """
    return _monotone(space, np.bitwise_and, True)


def all_classifiers(space: Space, labels: int = 2) -> HypothesisClass:
    """Every classifier that never abstains, in lexicographic order. k > 2 labels are 0..k−1.

    >>> print(fr.all_classifiers(fr.line(2)), len(fr.all_classifiers(fr.line(2), labels=3)))
    {--, -+, +-, ++} 9
    """
    size, names = expect(space, Space, "the first argument")._size, standard_labels(labels)
    k = len(names)
    count = k**size if size <= _MAX_EXPONENT else k**_MAX_EXPONENT + 1
    check_size(count, size * (k - 1))
    stored: dict[Hashable, BitMatrix] = {}
    for digit in range(1, k):
        words = np.zeros(1, np.uint64)
        for point in range(size):  # within any memory, the points fit into one word
            words = (words[:, None] | (np.arange(k) == digit).astype(np.uint64) << point).ravel()
        stored[names[digit]] = Packed(words[:, None], size)
    return from_table(space, AnswerTable(count, size, stored, names[0]))


def neighborhoods(U: Perturbation) -> HypothesisClass:
    """For each point x, the classifier that is + on U(x). A sparse U gives a sparse class.

    For a graph's closed neighborhoods, use `Perturbation.from_graph(G, reflexive=True)`.

    >>> print(fr.neighborhoods(fr.ball(fr.line(4), 1)))
    {++--, +++-, -+++, --++}
    """
    relation = expect(U, Perturbation, "U").relation
    within("hypotheses", relation.size, "before repeats are dropped, this class has")
    if isinstance(relation, Rows):
        rows: BitMatrix = Packed(bits.stack(relation.rows, relation.size), relation.size)
    else:
        rows = bit_matrix.from_csr(relation.matrix())
    return from_table(U._space, _signs(rows).distinct())
