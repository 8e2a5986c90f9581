"""Plain-text tables."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Protocol, TypeGuard, runtime_checkable

from finite_robust.text import SHOWN, brief, magnitude, show

_MEMBERS = 12
"""A class of up to this many members gets a column for each."""


@runtime_checkable
class Column(Protocol):
    """An object with something to say about each point of its space."""

    @property
    def space(self) -> Any: ...

    def _cell(self, point: Hashable) -> str: ...


def text_table(headers: Sequence[str], rows: Iterable[Sequence[object]], count: int) -> str:
    """A table of `count` rows. Of a long one, only the first rows are read."""
    from tabulate import tabulate

    shown = [[str(cell) for cell in row] for row in islice(rows, SHOWN)]
    table = tabulate(shown, headers, disable_numparse=True)
    return table if count <= SHOWN else f"{table}\n... {magnitude(count - SHOWN)} more"


def instance_table(values: Mapping[str, object]) -> str:
    """Named values: a row per point for those on a space, and a line each for the others."""
    by_space: dict[Any, dict[str, Column]] = {}
    lines = []
    for name, value in _flattened(values):
        if isinstance(value, Column):
            by_space.setdefault(value.space, {})[name] = value
        elif _is_class(value):
            lines.append(f"{name} = {value if value else show(value)}")
        else:
            lines.append(f"{name} = {value if hasattr(value, 'denominator') else brief(value)}")
    tables = [
        text_table(
            ["point", *columns],
            ([show(x), *(column._cell(x) for column in columns.values())] for x in space),
            space.size,
        )
        for space, columns in by_space.items()
    ]
    return "\n".join(tables + lines)


def _is_class(value: object) -> TypeGuard[Sequence[Column]]:
    return isinstance(value, Sequence) and hasattr(value, "space")


def _flattened(values: Mapping[str, object]) -> Iterable[tuple[str, object]]:
    for name, value in values.items():
        if isinstance(value, list | tuple) and any(isinstance(item, Column) for item in value):
            yield from ((f"{name}[{i}]", item) for i, item in enumerate(value))
        elif _is_class(value) and 0 < len(value) <= _MEMBERS:
            yield from ((f"{name}[{i}]", member) for i, member in enumerate(value))
        else:
            yield name, value
