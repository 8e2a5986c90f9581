"""The most splits that are shattered: every choice of one side from each has a row in common."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.dimensions.search.splits import (
    Allowance,
    Found,
    Split,
    Splits,
    deepen,
    eligible,
    most_even_first,
)
from finite_robust.kernels.relation import Matrix


def shatter(splits: Splits, search: Incumbent) -> None:
    """Leave the places of a largest shattered set in `search.best`."""
    allowance = Allowance(search, splits, "shatter_loops")

    def plain(size: int) -> Found:
        candidates = splits.sides[: eligible(splits.balances, size)]
        found = _extend([(1 << splits.height) - 1], candidates, size, allowance.spend)
        return None if found is None else [*map(splits.sides.index, found)]

    def compiled(size: int) -> Found:
        from finite_robust.dimensions.search.shatter_loops import shatter_table

        loop = partial(shatter_table, splits.table)
        return search.first_success(loop, eligible(splits.balances, size), size)

    _grow(search, splits.balances, splits.places, partial(allowance.either, plain, compiled))


def shatter_columns(matrix: Matrix, search: Incumbent) -> None:
    """The same for the columns of a sparse matrix, each against its complement.

    The members that hold one point must shatter the others, so they are searched first and alone.
    """
    from finite_robust.dimensions.search.shatter_loops import shatter_sparse

    height = matrix.shape[0]
    by_column = matrix.tocsc()
    counts = np.diff(by_column.indptr)
    balances = np.minimum(counts, height - counts)
    places = most_even_first(balances)
    by_column = by_column[:, places]
    # One type for all, so that the loops are compiled once.
    rows, columns = [
        (M.indptr.astype(np.uint64), M.indices.astype(np.uint32))
        for M in (by_column.tocsr(), by_column)
    ]
    loop, listed = partial(shatter_sparse, rows, columns), memoryview(balances[places].data)

    def attempt(size: int) -> Found:
        return [0] if size == 1 else search.first_success(loop, eligible(listed, size), size)

    _grow(search, listed, memoryview(places.data), attempt)


def _grow(
    search: Incumbent,
    balances: Sequence[int],
    places: Sequence[int],
    attempt: Callable[[int], Found],
) -> None:
    while search.upper and eligible(balances, search.upper) < search.upper:
        search.upper -= 1
    deepen(search, places, attempt)


def _extend(
    cells: list[int], candidates: list[Split], need: int, spend: Callable[[int], None]
) -> list[Split] | None:
    """The first `need` candidates that every cell shatters: `shatter_loops` for small inputs."""
    least = 1 << need - 1
    for cell in sorted(cells, key=int.bit_count):
        spend(len(candidates) + 4)
        candidates = [
            c for c in candidates if (c[0] & cell).bit_count() >= least <= (c[1] & cell).bit_count()
        ]
        if len(candidates) < need:
            return None
    if need == 1:
        return candidates[:1]
    for i in range(need - 1, len(candidates)):
        halves = [cell & side for cell in cells for side in candidates[i]]
        if found := _extend(halves, candidates[:i], need - 1, spend):
            return [candidates[i], *found]
    return None
