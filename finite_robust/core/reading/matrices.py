"""A relation from a dense matrix, a scipy sparse one or a pandas frame."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from finite_robust.core.arguments import read_sequence
from finite_robust.core.geometry import line
from finite_robust.core.space import Space, as_space
from finite_robust.errors import InvalidInputError
from finite_robust.exact import fraction
from finite_robust.formatting.text import brief, plural
from finite_robust.kernels import combined
from finite_robust.kernels.bits import Array
from finite_robust.kernels.relation import Relation


def read_matrix(matrix: Any, points: Iterable[Hashable] | None) -> tuple[Space, Relation]:
    space = None if points is None else as_space(points)
    if hasattr(matrix, "columns") and hasattr(matrix, "index"):
        space, matrix = _aligned(matrix, space)
    sparse = hasattr(matrix, "tocsr")
    if not sparse:
        matrix = _as_array(matrix)
    size = _side(matrix.shape)
    if space is None:
        space = line(size)
    if space.dense_size() != size:
        raise InvalidInputError(
            f"the matrix has {plural(size, 'row')}, and {brief(space)} has "
            f"{plural(space.size, 'point')}"
        )
    return space, _from_sparse(matrix) if sparse else combined.from_dense(_positive(matrix))


def _side(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1] or not shape[0]:
        raise InvalidInputError(
            f"the matrix must be square, with a row and a column per point, not of shape {shape}"
        )
    return shape[0]


def _as_array(matrix: Any) -> Array:
    if np.ma.is_masked(matrix):
        raise InvalidInputError("the matrix has masked entries: fill them with 0 or 1")
    rows = matrix if hasattr(matrix, "__array__") else read_sequence(matrix, "the matrix")
    try:
        return np.asarray(rows)
    except ValueError:
        raise InvalidInputError("the rows of the matrix must have one length") from None


def _positive(entries: Array) -> Array:
    """Which entries are edges. A negative one might mean either, so it is refused."""
    if entries.dtype == np.bool_:
        return entries
    if entries.dtype.kind not in "iuf":
        exact = [fraction(entry, "each entry of the matrix") for entry in entries.flat]
        entries = np.array(exact, object).reshape(entries.shape)
    if not (least := entries.min(initial=0)) >= 0:
        raise InvalidInputError(
            f"the matrix has the entry {least}: write 0 for no edge and a positive number for one"
        )
    return entries != 0  # type: ignore[no-any-return]


def summed(given: Any, *, pattern: bool = False) -> Any:
    """A CSR array in which repeated entries are added up with no wrap-around.

    With `pattern`, only the sign of each sum matters. It must not be written to.
    """
    from scipy.sparse import csr_array

    if given.format == "coo":  # whose own conversion adds in the type of the entries
        return csr_array((_widened(given.data, pattern), given.coords), given.shape)
    matrix = given.tocsr()
    if is_canonical(matrix):
        return matrix
    arrays = _widened(matrix.data, pattern), matrix.indices, matrix.indptr
    matrix = csr_array(arrays, matrix.shape, copy=True)
    matrix.sum_duplicates()
    return matrix


def _widened(entries: Array, pattern: bool) -> Array:
    if entries.dtype.kind not in "iu":
        return entries
    if pattern and entries.min(initial=0) >= 0:
        return entries != 0  # type: ignore[no-any-return]
    if np.abs(entries.astype(np.float64)).sum() >= 2**62:
        raise InvalidInputError(
            "the sparse matrix may repeat entries, and they are too large to add up in 64 bits: "
            "pass a CSR matrix that lists each entry once"
        )
    return entries.astype(np.int64)


def _from_sparse(given: Any) -> Relation:
    matrix = summed(given, pattern=True)
    if np.count_nonzero(_positive(matrix.data)) < len(matrix.data):
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    return combined.from_canonical(matrix.indptr, matrix.indices)


def is_canonical(matrix: Any) -> bool:
    """Whether each row ascends. It is faster than scipy's own test, whose flag may be stale."""
    starts, columns = matrix.indptr, matrix.indices
    # scipy does not check these, and neither do the compiled loops.
    beyond = columns.view(f"u{columns.itemsize}").max(initial=0) >= matrix.shape[1]
    falling = np.count_nonzero(starts[1:] < starts[:-1])  # several times faster than `any`
    if beyond or falling or starts[0] or starts[-1] > len(columns):
        raise InvalidInputError("the sparse matrix has indices outside its shape or its entries")
    rising = np.ones(len(columns) + 1, np.bool_)
    np.greater(columns[1:], columns[:-1], out=rising[1:-1])
    rising[starts.astype(np.intp)] = True
    return bool(starts[-1] == len(columns) and np.count_nonzero(rising) == len(rising))


def _aligned(frame: Any, space: Space | None) -> tuple[Space, Array]:
    """The frame's entries, with rows and columns in the order of the space."""
    size = _side(frame.shape)
    rows, columns = list(frame.index), list(frame.columns)
    named = Space(rows)
    if not all(column in named for column in columns):
        # Unnamed columns follow the index. A CSV file turns the names in its header into text.
        by_text = {str(row): row for row in rows}
        if columns == list(range(size)):
            columns = rows
        elif len(by_text) == size and set(columns) == set(by_text):
            columns = [by_text[column] for column in columns]
        else:
            raise InvalidInputError(
                f"the frame's columns {brief(columns)} do not name the points of its index "
                f"{brief(rows)}"
            )
    space = space or named
    row_order, column_order = (
        space.by_name(zip(names, range(size), strict=True), "the frame", ...)
        for names in (rows, columns)
    )
    return space, frame.to_numpy()[np.ix_(row_order, column_order)]
