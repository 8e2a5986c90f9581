"""Tables, whatever they are later written in, and named values laid out as tables."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, Protocol, TypeAlias, TypeGuard, runtime_checkable

from finite_robust.formatting.text import (
    SHOWN,
    brief,
    clipped,
    magnitude,
    name_of,
    readable,
    room,
    show,
)

_MEMBERS = 12
"""At a glance, a class or list of up to this many members gets a column for each."""
_CELL, _SCREEN = 160, 80


@runtime_checkable
class Column(Protocol):
    """An object with something to say about each point of its space."""

    @property
    def space(self) -> Any: ...

    def cell_at(self, point: Hashable) -> str: ...


@dataclass(frozen=True)
class Table:
    """A table of `count` rows, good for one reading. Of a long one, only the first are read."""

    headers: Sequence[str]
    rows: Iterable[Sequence[object]]
    count: int
    tight: bool = False
    """Whether a terminal shows it with no rule, which lets a column be as narrow as its cells."""

    def cells(self) -> list[list[str]]:
        """The headers, and then the rows that there is room for."""
        rows = self.rows if self.count <= room() else islice(self.rows, SHOWN)
        return [list(map(_cell_text, row)) for row in (self.headers, *rows)]

    def written(self, style: str) -> list[str]:
        """The table in one of tabulate's formats, and a line for the rows left out, if any."""
        from tabulate import tabulate

        headers, *rows = self.cells()
        if self.tight and style == "simple":
            return [tabulate([headers, *rows], tablefmt="plain", disable_numparse=True)]
        table = tabulate(rows or [[""] * len(headers)], headers, style, disable_numparse=True)
        return [table.rstrip(), *_more(self.count - len(rows))]


Block: TypeAlias = str | Table
"""A line of text, or a table."""


def column_groups(widths: Sequence[int], most: int, gutter: int) -> list[list[int]]:
    """The columns in groups that fit a width, gutters included. Each repeats the first column."""
    groups = [[0]]
    for column in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[j] + gutter for j in [*groups[-1], column]) > most:
            groups.append([0])
        groups[-1].append(column)
    return groups


def sideways(table: Table) -> list[Block]:
    """The rows as columns, in as many tables as it takes to stay within the width of a screen."""
    columns = table.cells()
    groups = column_groups([max(map(len, cells)) for cells in columns], _SCREEN + 2, gutter=2)
    turned = (zip(*(columns[j] for j in group), strict=True) for group in groups)
    tables = (Table(headers, rows, len(rows), tight=True) for headers, *rows in turned)
    return [*tables, *_more(table.count + 1 - len(columns))]


def _more(left: int) -> list[str]:
    return [f"... {magnitude(left)} more"] if left else []


def _cell_text(cell: object) -> str:
    cell = show(cell) if type(cell) in (int, tuple, list, set, frozenset, dict) else cell
    text = readable(cell) if isinstance(cell, Fraction) else clipped(str(cell), _CELL)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def as_text(blocks: Iterable[Block]) -> str:
    """For a terminal."""
    return "\n".join(b if isinstance(b, str) else "\n".join(b.written("simple")) for b in blocks)


def instance_table(values: Mapping[str, object]) -> str:
    """Named values, for a terminal."""
    return as_text(instance_blocks(values))


def point_table(
    columns: Mapping[str, Callable[[Any], object]],
    points: Iterable[Hashable],
    count: int,
    corner: str = "point",
) -> Table:
    """A row for each of `count` points, and a column for each function of a point."""
    rows = ([name_of(x), *(cell(x) for cell in columns.values())] for x in points)
    return Table([corner, *columns], rows, count)


def instance_blocks(values: Mapping[str, object]) -> list[Block]:
    """Named values: a row per point for those on a space, and a line each for the others."""
    by_space: dict[Any, dict[str, Column]] = {}
    lines = []
    for name, value in flattened(values):
        if isinstance(value, Column):
            by_space.setdefault(value.space, {})[name] = value
        else:
            lines.append(value_line(name, value))
    return [*(point_table(cells_of(found), X, X.size) for X, found in by_space.items()), *lines]


def cells_of(columns: Mapping[str, Column]) -> dict[str, Callable[[Any], object]]:
    """What each column says of a point. A lone label 1, which reads as +, follows its company."""
    labels = {name: getattr(column, "labels", ()) for name, column in columns.items()}
    company = set().union(*labels.values())
    digits = len(company) > 1 and -1 not in company
    return {
        name: partial(_as_digit, column) if digits and labels[name] == (1,) else column.cell_at
        for name, column in columns.items()
    }


def _as_digit(column: Column, point: Hashable) -> str:
    return column.cell_at(point).replace("+", "1", 1)


def value_line(name: str, value: object) -> str:
    """For a value that has no column."""
    if _is_class(value):
        return f"{name} = {value if value else show(value)}"
    return f"{name} = {readable(value) if isinstance(value, Fraction) else brief(value)}"


def _is_class(value: object) -> TypeGuard[Sequence[Column]]:
    return isinstance(value, Sequence) and hasattr(value, "space")


def flattened(values: Mapping[str, object]) -> Iterable[tuple[str, object]]:
    """The values, with each class or list of columns replaced by its members if those are few."""
    for name, value in values.items():
        listed = isinstance(value, list | tuple) and any(isinstance(v, Column) for v in value)
        members: Any = value if listed or _is_class(value) else ()
        if 0 < len(members) <= room(_MEMBERS):
            yield from ((f"{name}[{i}]", member) for i, member in enumerate(members))
        elif listed:
            yield from ((f"{name}[{i}]", member) for i, member in enumerate(members[:_MEMBERS]))
            yield f"len({name})", len(members)
        else:
            yield name, value
