"""The objects on one space, put together from JSON nodes and checked as their constructors do."""

from collections.abc import Callable, Hashable
from functools import reduce
from math import prod
from operator import add
from typing import Any

import numpy as np

from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.hypothesis_class import HypothesisClass, from_table
from finite_robust.core.labels import read_answer, read_label
from finite_robust.core.measure import Measure
from finite_robust.core.perturbation import from_relation
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels import bit_matrix, bits, combined, weights
from finite_robust.kernels.bit_matrix import BitMatrix, Packed
from finite_robust.kernels.bits import Array, Bits
from finite_robust.kernels.relation import Relation
from finite_robust.kernels.rows import ROW_POINTS, Rows
from finite_robust.kernels.shift_program import GridBall
from finite_robust.kernels.shifts import grid_ball
from finite_robust.kernels.weights import Weights
from finite_robust.size_limits import within
from finite_robust.storage.json_nodes import keyed, listed, once_each, read_count, tagged
from finite_robust.storage.packing import read_array, read_bits, read_sparse

KINDS = {
    "Region": ("points",),
    "Perturbation": ("relation",),
    "Classifier": ("labels",),
    "HypothesisClass": ("members", "labels", "elsewhere"),
    "Distribution": ("total", "points", "weights"),
    "LabeledDistribution": ("total", "labels"),
    "Sample": ("total", "labels"),
}
"""The keys of each kind of object, beside "space"."""
_METRICS = ("l1", "l2", "linf", "hamming")
_MOST_AXES = 64


class Assembler:
    def __init__(self, space: Space, key: Callable[[object], Hashable]) -> None:
        self._space, self._size, self._key = space, space.dense_size(), key

    def build(self, kind: str, parts: list[Any]) -> object:
        """The object whose keys in `KINDS` have these values."""
        if kind == "Region":
            return self._space.region_of(self._set(*parts))
        if kind == "Perturbation":
            return from_relation(self._space, self._relation(*parts))
        if kind == "Classifier":
            return self._classifier(*parts)
        if kind == "HypothesisClass":
            return self._class(*parts)
        total, *rest = parts
        if kind == "Distribution":
            return self._measure(Distribution, total, {None: self._weights(*rest)})
        by_label = self._labeled_sets(rest[0], "weights")
        weighted = {y: self._weights(*part) for y, part in by_label.items()}
        return self._measure(Sample if kind == "Sample" else LabeledDistribution, total, weighted)

    def _indices(self, node: object) -> list[int]:
        points = once_each(map(self._key, listed(node, "a set of points")), "the point")
        return self._space.indices_of(points)

    def _set(self, node: object) -> Bits:
        if isinstance(node, dict):
            return read_bits(keyed(node, "bits")[0], 1, self._size).row(0)
        return bits.from_indices(self._indices(node), self._size)

    def _by_label(
        self, node: object, read: Callable[[Any], Hashable], *keys: str
    ) -> dict[Hashable, list[Any]]:
        entries = [keyed(entry, "label", *keys) for entry in listed(node, "the labels")]
        labels = once_each((read(self._key(entry[0])) for entry in entries), "the label")
        return {y: entry[1:] for y, entry in zip(labels, entries, strict=True)}

    def _labeled_sets(self, node: object, *keys: str) -> dict[Hashable, list[Any]]:
        """For an object that keeps a set of points for each label."""
        parts = self._by_label(node, read_label, "points", *keys)
        what = f"{plural(len(parts), 'label')} on {plural(self._size, 'point')} make"
        within("entries", len(parts) * self._size, what)
        return parts

    def _classifier(self, labels: object) -> Classifier:
        parts = self._labeled_sets(labels)
        regions = {y: self._space.region_of(self._set(*part)) for y, part in parts.items()}
        return Classifier.from_regions(regions) if regions else from_disjoint(self._space, {})

    def _relation(self, node: object) -> Relation:
        tag, body = tagged(node, ("targets", "bits", "sparse", "ball", "chain", "union"))
        if tag == "targets":
            pairs = [listed(pair, "a point with its targets", 2) for pair in listed(body, tag)]
            rows = ((self._key(x), self._indices(targets)) for x, targets in pairs)
            return combined.from_lists(self._space.by_name(rows, "the perturbation", ...))
        if tag == "bits":
            matrix = read_bits(body, self._size, self._size)
            within("edges", matrix.count(), "this perturbation has")
            if self._size > ROW_POINTS:
                return combined.from_matrix(matrix.csr())
            return Rows(bits.unstack(matrix.words, self._size))
        if tag == "sparse":
            return combined.from_matrix(read_sparse(body, self._size, self._size))
        if tag == "ball":
            return grid_ball(self._ball(*keyed(body, "sides", "metric", "bound")))
        parts = [self._relation(part) for part in listed(body, f"a {tag}")]
        if not parts:
            raise InvalidInputError(f"a {tag} needs at least one relation")
        if self._size <= ROW_POINTS:
            return reduce(combined.then if tag == "chain" else combined.either, parts)
        # Made as it was saved, it equals the original without a look at the edges.
        return combined.Chain(parts) if tag == "chain" else combined.Union(parts)

    def _ball(self, sides: object, metric: Any, bound: object) -> GridBall:
        shape = tuple(read_count(side, "a side", 1) for side in listed(sides, "the sides"))
        if not 0 < len(shape) <= _MOST_AXES or prod(shape) != self._size:
            raise InvalidInputError(
                f"a ball with the sides {brief(sides)} does not fit {plural(self._size, 'point')}"
            )
        if metric not in _METRICS:
            raise InvalidInputError(f"the metric {brief(metric)} is not one of {_METRICS}")
        return GridBall(shape, metric, read_count(bound, "a ball's bound"))

    def _class(self, members: object, labels: object, elsewhere: object) -> HypothesisClass:
        height = within("hypotheses", read_count(members, "members"), "this class has")
        parts = self._by_label(labels, read_answer, "rows")
        rest = once_each([*parts, read_answer(self._key(elsewhere))], "the label")[-1]
        stored: dict[Hashable, BitMatrix] = {}
        for y, [rows] in parts.items():
            stored[y] = self._matrix(rows, height)
            dense = sum(isinstance(matrix, Packed) for matrix in stored.values())
            bit_matrix.check_entries(height, dense * self._size)
        if not _disjoint(list(stored.values())):
            raise InvalidInputError("a member of the class gives one point two labels")
        table = AnswerTable(height, self._size, stored, rest)
        if table.distinct().height < height:
            raise InvalidInputError("a member of the class occurs twice")
        return from_table(self._space, table)

    def _matrix(self, node: object, height: int) -> BitMatrix:
        if isinstance(node, dict):
            tag, body = tagged(node, ("bits", "sparse"))
            if tag == "bits":
                return read_bits(body, height, self._size)
            return bit_matrix.from_csr(read_sparse(body, height, self._size))
        rows = listed(node, "a label's rows, one for each member,", height)
        matrix = bit_matrix.zeros(height, self._size)
        for words, row in zip(matrix.words, rows, strict=True):
            words[:] = bits.to_words(bits.from_indices(self._indices(row), self._size), self._size)
        return matrix

    def _weights(self, points: object, node: object) -> Weights:
        if isinstance(points, dict):
            indices = bits.to_indices(self._set(points), self._size)
            return weights.from_arrays(self._size, indices, _positive(node, len(indices)))
        named = self._indices(points)
        values = _positive(node, len(named)).tolist()
        return weights.from_pairs(self._size, zip(named, values, strict=True))

    def _measure(self, kind: type[Measure], total: object, parts: dict[Any, Weights]) -> Measure:
        expected = read_count(total, "the total", 0 if kind is Sample else 1)
        measure = kind.from_parts(self._space, parts)
        if measure.total != expected:
            raise InvalidInputError(
                f"the weights sum to {brief(measure.total)}, not to the total {brief(expected)}"
            )
        return measure


def _positive(node: object, count: int) -> Array:
    """A weight for each of `count` points."""
    if not isinstance(node, dict):
        return _exact(listed(node, "the weights, one for each point,", count))
    tag, body = tagged(node, ("array", "coded"))
    if tag == "array":
        values = read_array(body, count).astype(np.int64)
        read_count(int(values.min(initial=1)), "a weight", 1)
        return values
    distinct, packed = keyed(body, "values", "codes")
    table, codes = _exact(listed(distinct, "the values")), read_array(packed, count)
    if count and not 0 <= int(codes.min()) <= int(codes.max()) < len(table):
        raise InvalidInputError(f"a code names none of the {plural(len(table), 'value')}")
    return table[codes]


def _exact(nodes: list[Any]) -> Array:
    return np.array([read_count(weight, "a weight", 1) for weight in nodes], object)


def _disjoint(matrices: list[BitMatrix]) -> bool:
    if len(matrices) < 2:
        return True
    if all(isinstance(matrix, Packed) for matrix in matrices):
        words = reduce(np.bitwise_or, (matrix.packed().words for matrix in matrices))
        covered = Packed(words, matrices[0].width).count()
    else:
        covered = reduce(add, (matrix.csr() for matrix in matrices)).nnz
    return covered == sum(matrix.count() for matrix in matrices)
