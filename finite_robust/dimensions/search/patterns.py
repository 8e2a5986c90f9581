"""The most patterns that the rows show on a few columns."""

from collections.abc import Callable, Sequence
from functools import reduce

from finite_robust.dimensions.search.incumbent import Incumbent

Column = frozenset[int]
"""The rows that give it each label, as ints. A row in none of them has no pattern there."""


def most_patterns(
    given: Sequence[Column],
    height: int,
    size: int,
    bounds: Callable[[int], list[int]],
    search: Incumbent,
) -> None:
    """Leave the count in `search.lower`, and at most `size` columns that show it in `search.best`.

    `bounds(n)[k]` bounds the patterns on any k ≤ n columns. It is asked only if a first try fails.
    """
    places: dict[Column, int] = {}
    for place, column in enumerate(given):
        if len(column) > 1:
            places.setdefault(column, place)
    first = [*places][:size]
    if (count := len(reduce(_cut, first, [(1 << height) - 1]))) > search.lower:
        search.best, search.lower = [places[column] for column in first], count
    if search.lower < height:
        _branch(places, height, bounds(len(first)), search)


def _cut(cells: list[int], column: Column) -> list[int]:
    """A cell is the rows that show one pattern."""
    return [part for cell in cells for side in column if (part := cell & side)]


def _branch(places: dict[Column, int], height: int, bounds: list[int], search: Incumbent) -> None:
    columns, size = [*places], len(bounds) - 1
    search.upper = min(height, bounds[size])
    # Without gaps a further column loses no pattern, so only sets of the full size matter.
    total = all(sum(column).bit_count() == height for column in columns)
    stack: list[tuple[list[int], tuple[int, ...], int]] = [([(1 << height) - 1], (), 0)]
    with search.progress(None, "sets") as bar:
        while stack and search.lower < search.upper:
            search.check()
            bar.advance()
            cells, chosen, following = stack.pop()
            need = size - len(chosen)
            if following + (need if total else 1) > len(columns):
                continue
            stack.append((cells, chosen, following + 1))
            cells, chosen = _cut(cells, columns[following]), (*chosen, places[columns[following]])
            if len(cells) > search.lower:
                search.best, search.lower = chosen, len(cells)
            most = bounds[need - 1]
            if need > 1 and sum([min(cell.bit_count(), most) for cell in cells]) > search.lower:
                stack.append((cells, chosen, following + 1))
