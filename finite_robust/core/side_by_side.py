"""Several objects on one space, as one table."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeGuard

from finite_robust.core.arguments import at_each, named_items, plain
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution
from finite_robust.core.hypothesis_class import HypothesisClass
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.tables import (
    Block,
    Column,
    as_text,
    cells_of,
    flattened,
    point_table,
    sideways,
    value_line,
)
from finite_robust.formatting.text import SHOWN, in_full
from finite_robust.formatting.views import Viewable, as_html, as_latex
from finite_robust.size_limits import ceiling, limits, within

_LETTERS: dict[type, str] = {
    Perturbation: "U",
    Classifier: "h",
    Region: "R",
    HypothesisClass: "H",
    Distribution: "D",
    LabeledDistribution: "P",
    Sample: "S",
    list: "list",
    tuple: "list",
}
_CUT = "table(..., points=...) picks the rows, and `with fr.limits(rows=...)` allows more."


@dataclass(frozen=True, repr=False, eq=False)
class SideBySide(Viewable):
    """What `fr.table` returns. Print it, show it in a notebook, or call `to_latex()`."""

    _columns: dict[str, Callable[[Any], object]]
    _lines: tuple[str, ...]
    _points: Iterable[Hashable]
    _count: int
    _most: float
    """The limit on rows when it was made: a notebook shows it after a `with` block has ended."""
    _turned: bool = False

    @property
    def T(self) -> "SideBySide":
        """The same table on its side, with a column for each point."""
        return replace(self, _turned=not self._turned)

    def _view(self) -> list[Block]:
        upright = point_table(self._columns, self._points, self._count)
        return [*(sideways(upright) if self._turned else [upright]), *self._lines]

    def _written(self, write: Callable[[list[Block]], str]) -> str:
        most = max(self._most, ceiling("rows"))
        if self._count > max(most, SHOWN):
            return write([*self._view(), _CUT])
        with in_full(most):
            return write(self._view())

    def __repr__(self) -> str:
        return self._written(as_text)

    def _repr_html_(self) -> str:
        return self._written(as_html)

    def to_latex(self) -> str:
        """LaTeX that needs no package. It has every row, or raises `TooLargeError`."""
        with limits(rows=max(self._most, ceiling("rows"))), in_full(ceiling("rows")):
            return as_latex(self._view())


def table(*objects: object, points: Iterable[Hashable] | None = None, **named: Any) -> SideBySide:
    """A row for each point, or for each of `points`, and a column for each object.

    A class or a list of objects gets a column per member. A function or a dict of points is one;
    any other value is a line below. What `load` or `find` returns may be given whole. Past the
    limit on `rows`, the table shows its first rows and says so, and `to_latex()` raises. Its
    `.T` has a column for each point.

    >>> X = fr.line(3)
    >>> U, h = fr.ball(X, 1), fr.Classifier(X, "-++")
    >>> fr.table(U=U, h=h, Rob=fr.robust_region(h, U), D=fr.uniform(X))
    point    U          h    Rob    D
    -------  ---------  ---  -----  ---
    0        {0, 1}     -           1/3
    1        {0, 1, 2}  +           1/3
    2        {1, 2}     +    ∈      1/3
    """
    given = _lettered(objects, named) | named
    for name, value in given.items():
        if isinstance(value, HypothesisClass | list | tuple):
            within("rows", len(value), f"with a column for each member, {name} counts as")
    with in_full(ceiling("rows")):
        values = dict(flattened(given))
        space = _one_space(values.values())
        ours = cells_of({name: v for name, v in values.items() if isinstance(v, Column)})
        cells = {name: ours.get(name) or _cells(name, v, space) for name, v in values.items()}
        lines = tuple(value_line(name, values[name]) for name in cells if cells[name] is None)
    columns = {name: cell for name, cell in cells.items() if cell is not None}
    rows = space if points is None else _rows(space, points)
    count = space.size if points is None else len(rows)
    return SideBySide(columns, lines, rows, count, ceiling("rows"))


def _rows(space: Space, points: Iterable[Hashable]) -> Region | list[Hashable]:
    """A list keeps its order. A set or a mask takes that of the space."""
    region = Region(space, points)
    if isinstance(points, list | tuple | range) and not all(type(plain(x)) is bool for x in points):
        return list(dict.fromkeys(space.point_at(space.index_of(point)) for point in points))
    return region


def _lettered(objects: Iterable[object], taken: Mapping[str, object]) -> dict[str, object]:
    """The papers' letters for the objects that came with no name."""
    named: dict[str, object] = {}
    for given in objects:
        letter = "X" if isinstance(given, Space) else _LETTERS.get(type(given), "value")
        for name, value in given.items() if _is_instance(given) else [(letter, given)]:
            while name in named or name in taken:
                name += "′"
            named[name] = value
    return named


def _is_instance(value: object) -> TypeGuard[dict[str, object]]:
    """Whether this is a dict of named objects, as `load` and `find` return."""
    if not isinstance(value, dict) or not all(isinstance(name, str) for name in value):
        return False
    return any(isinstance(item, Column | HypothesisClass) for item in value.values())


def _one_space(values: Iterable[object]) -> Space:
    placed = (v for v in values if isinstance(v, Space | Column | HypothesisClass))
    spaces: list[Space] = [v if isinstance(v, Space) else v.space for v in placed]
    if not spaces:
        raise InvalidInputError(
            "a table needs an object on a space, as in fr.table(U=U, h=h). A run, a law or a "
            "verdict is a table already: print it, or call its to_latex()"
        )
    for space in spaces:
        spaces[0].require_same(space)
    return spaces[0]


def _cells(name: str, value: object, space: Space) -> Callable[[Any], object] | None:
    """What a mapping or a function says of each point. Any other value makes no column."""
    if (items := named_items(value)) is not None:
        entries = dict(items)
        if all(point in space for point in entries):
            return partial(_entry, name, entries.get)
    return partial(_entry, name, value) if callable(value) else None


def _entry(name: str, function: Callable[[Any], object], point: Hashable) -> object:
    [value] = at_each(function, [point], f"the column {name}")
    if isinstance(value, Region):
        return value.names()
    return "" if value is None else value
