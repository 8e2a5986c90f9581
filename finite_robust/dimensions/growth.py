"""The growth function."""

from contextlib import suppress
from functools import partial, reduce
from math import comb

from finite_robust.core.arguments import expect
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.labels import ABSTAIN
from finite_robust.dimensions.binary import as_region, point_splits, sayers, start
from finite_robust.dimensions.questions import question
from finite_robust.dimensions.search.incumbent import Incumbent
from finite_robust.dimensions.search.shattering import shatter
from finite_robust.errors import OutOfTimeError
from finite_robust.exact import Number, whole
from finite_robust.formatting.text import show

Column = frozenset[int]
"""The members that give a point each label, as ints. One in none of them has no pattern there."""


@question
def growth_function(H: HypothesisClass, m: int, *, seconds: Number | None = None) -> int:
    """Π_H(m): the most patterns that H shows on at most m points.

    There may be any number of labels. A member shows no pattern on a set where it abstains, so with
    two labels Π_H(m) = 2^m exactly up to `vc_dimension`. The search ends as soon as it meets |H| or
    Sauer's bound, and may otherwise try all C(|X|, m) sets. `seconds` is as in `vc_dimension`.

    >>> [fr.growth_function(fr.intervals(fr.line(5)), m) for m in range(7)]
    [1, 2, 4, 7, 11, 16, 16]
    """
    size, m = len(expect(H, HypothesisClass, "H")), whole(m, "the number of points m")
    name = f"the growth function at {show(m)}"
    with Incumbent(name, seconds, size, partial(as_region, H)) as search:
        if H:
            search.lower = 1
            _most_patterns(H, m, search)
    return search.lower


def _most_patterns(H: HypothesisClass, m: int, search: Incumbent) -> None:
    """Leave the count in `search.lower`, and at most m points that show it in `search.best`."""
    places: dict[Column, int] = {}
    for place, sides in enumerate(search.paced(zip(*sayers(H.table, H.labels), strict=True))):
        if len(column := frozenset(filter(None, sides))) > 1:
            places.setdefault(column, place)
    first = [*places][:m]
    if (count := len(reduce(_cut, first, [(1 << len(H)) - 1]))) > search.lower:
        search.best, search.lower = [places[column] for column in first], count
    if search.lower < len(H):
        _branch(places, len(H), _bounds(H, search, len(first)), search)


def _bounds(H: HypothesisClass, search: Incumbent, m: int) -> list[int]:
    """Bounds on the patterns on 0..m points. Sauer's lemma needs two labels and no ⊥."""
    labels = H.labels
    if len(labels) != 2 or H.table.counts().get(ABSTAIN):
        return [len(labels) ** min(k, len(H).bit_length()) for k in range(m + 1)]
    vc = start(H, "the VC dimension", search.seconds_left(), list)
    vc.upper = min(vc.upper, m)  # a larger one would give the same bounds
    with suppress(OutOfTimeError):
        shatter(point_splits(H, labels, vc), vc)
    if 2**vc.lower > search.lower:
        search.best, search.lower = vc.best, 2**vc.lower
    return [sum(comb(k, i) for i in range(vc.upper + 1)) for k in range(m + 1)]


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
