"""The members of a class, as users give them."""

from collections.abc import Hashable, Iterable
from itertools import islice
from typing import Any

import numpy as np

from finite_robust.core.answer_table import AnswerTable
from finite_robust.core.arguments import named_items
from finite_robust.core.classifier import Classifier, split_numbers
from finite_robust.core.labels import ABSTAIN, in_order, read_answer
from finite_robust.core.reading.matrices import summed
from finite_robust.core.space import Space
from finite_robust.core.vote import read_classifiers
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels import bit_matrix, bits
from finite_robust.kernels.bit_matrix import BitMatrix, Packed
from finite_robust.kernels.bits import Array
from finite_robust.size_limits import ceiling, within


def check_size(members: int, points: int) -> None:
    """Refuse a dense class that is too large, before it is built."""
    within("hypotheses", members, "this class has")
    bit_matrix.check_entries(members, points)


def read_members(space: Space, given: Any) -> AnswerTable:
    """The rows, repeats included."""
    space.dense_size()
    if hasattr(given, "tocsr"):
        return _from_sparse(space, given)
    if isinstance(given, np.ndarray) and given.dtype.kind in "biuf" and given.ndim > 1:
        return _from_numbers(space, given)
    if hasattr(given, "iterrows"):  # a frame's columns name the points
        given = (row for _, row in given.iterrows())
    return from_classifiers(space, [_member(space, row) for row in _rows(given, space)])


def _rows(given: Any, space: Space) -> list[Any]:
    if isinstance(given, set | frozenset) or named_items(given) is not None:
        raise InvalidInputError(
            f"the members of a class must come as a list, and not as {brief(given)}: "
            "their order is part of the class"
        )
    if isinstance(given, str | bytes) or not np.iterable(given):
        raise InvalidInputError(
            f"a class is a list of members, not {brief(given)}: for one member, write it in [ ]"
        )
    if isinstance(given, Space):  # its points are made on demand, and may be long tuples
        check_size(given._size, space._size)
    most = min(ceiling("hypotheses"), ceiling("entries") / space._size, 2**62)
    rows = list(islice(given, int(most) + 1))
    check_size(len(rows), space._size)
    return rows


def _member(space: Space, row: Any) -> Classifier:
    if isinstance(row, Classifier):
        space.require_same(row._space)
        return row
    if not callable(row) and not np.iterable(row):
        raise InvalidInputError(
            f"each member of a class needs a label for every point, and {brief(row)} is a single "
            "value: for one member, write its labels in [[ ]]"
        )
    return Classifier(space, row)


def from_classifiers(space: Space, members: Iterable[Classifier]) -> AnswerTable:
    size, listed = space._size, list(members)
    if not listed:
        return AnswerTable(0, size, {}, ABSTAIN)
    read_classifiers(listed, "a class", ordered=True)
    labels = in_order({y for h in listed for y in h.by_label})
    bit_matrix.check_entries(len(listed), size * (len(labels) - 1))
    rows = ([h.preimage(y).bits for h in listed] for y in labels)
    stored = {y: Packed(bits.stack(row, size), size) for y, row in zip(labels, rows, strict=True)}
    return compact(len(listed), size, {**stored})


def compact(height: int, width: int, parts: dict[Hashable, BitMatrix]) -> AnswerTable:
    """From the entries of each label. Where nothing abstains, the first label is left implicit."""
    if not parts or sum(part.count() for part in parts.values()) < height * width:
        return AnswerTable(height, width, parts, ABSTAIN)
    first, *others = in_order(parts)
    return AnswerTable(height, width, {y: parts[y] for y in others}, first)


def _check_shape(space: Space, matrix: Any) -> int:
    if matrix.shape[1:] not in space._shapes() or np.ma.is_masked(matrix):
        raise InvalidInputError(
            f"a class on {plural(space._size, 'point')} needs an unmasked matrix with a row per "
            f"member and a column per point, not one of shape {matrix.shape}"
        )
    return within("hypotheses", int(matrix.shape[0]), "this class has")


def _from_numbers(space: Space, matrix: Array) -> AnswerTable:
    shape = height, width = _check_shape(space, matrix), space._size
    check_size(height, width)
    matrix = np.asarray(matrix).reshape(shape)
    if matrix.dtype == np.bool_ or not height:
        return AnswerTable(height, width, {1: bit_matrix.from_mask(matrix != 0)}, 0)
    parts: dict[Hashable, BitMatrix] = {
        y: bit_matrix.from_mask(bits.to_mask(part, matrix.size).reshape(shape))
        for y, part in split_numbers(matrix.ravel()).items()
    }
    return compact(height, width, parts)


def _from_sparse(space: Space, given: Any) -> AnswerTable:
    height = _check_shape(space, given)
    matrix = summed(given)
    stored: dict[Hashable, BitMatrix] = {}
    values = np.unique(matrix.data[matrix.data != 0])
    # Each further label costs a pass over the matrix, and an index for each member.
    work = 32 * (len(values) - 1) * (matrix.nnz + height)
    advice = "Each value is a label: for the pattern of a weighted matrix M, pass M != 0."
    within("entries", work, f"a class with {plural(len(values), 'label')} costs", advice)
    for value in values:
        label = read_answer(value)
        stored[label] = bit_matrix.from_csr(matrix == value)
    return AnswerTable(height, space._size, stored, 0)
