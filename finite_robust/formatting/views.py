"""How every object shows itself: it lists lines and tables, written here as HTML or LaTeX."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from fractions import Fraction
from html import escape
from itertools import zip_longest
from textwrap import wrap
from typing import Any, ClassVar

from finite_robust.formatting.latex import latex_text, with_code_points
from finite_robust.formatting.tables import Block, Table, as_text, column_groups, instance_blocks
from finite_robust.formatting.text import in_full, readable
from finite_robust.size_limits import ceiling, within

# What fits on a page of LaTeX's article class, in lines and in characters.
_PAGE_LINES, _PAGE_WIDTH, _CELL_WIDTH, _GUTTER = 40, 68, 31, 3
_MINUS = re.compile(r"(?<![\w'])-(?![^\W\d])")


class Viewable:
    """An object with a view for a terminal, a notebook and a paper. It defines `_view` alone."""

    __slots__ = ()

    def _view(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self._view())

    def _repr_html_(self) -> str:
        return as_html(self._view())

    def to_latex(self) -> str:
        """LaTeX that needs no package. It has every row, or raises `TooLargeError`.

        A table that is too long or too wide for a page is cut into several.
        """
        with in_full(ceiling("rows")):
            return as_latex(self._view())


class Record(Viewable):
    """A dataclass that shows its fields. Its repr has only those that are numbers."""

    __slots__ = ()
    _also: ClassVar[tuple[str, ...]] = ()
    """Properties that belong in the view."""

    def _shown_fields(self: Any) -> dict[str, object]:
        names = (field.name for field in fields(self) if field.repr and field.name[0] != "_")
        return {name: getattr(self, name) for name in names}

    def _view(self) -> list[Block]:
        values = self._shown_fields() | {name: getattr(self, name) for name in self._also}
        present = {name: value for name, value in values.items() if value is not None}
        return [type(self).__name__, *instance_blocks(present)]

    def __repr__(self) -> str:
        numbers = (
            f"{name}={readable(Fraction(value))}"
            for name, value in self._shown_fields().items()
            if isinstance(value, int | Fraction)
        )
        return f"<{type(self).__name__}: {', '.join(numbers)}>"


def as_html(blocks: Iterable[Block]) -> str:
    """For a notebook. The two classes keep MathJax from reading a name's $ as mathematics."""
    parts = []
    for block in blocks:
        table, *lines = ["", block] if isinstance(block, str) else block.written("html")
        parts += [table, *(f'<p style="white-space: pre-wrap">{escape(s)}</p>' for s in lines)]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def as_latex(blocks: Iterable[Block]) -> str:
    """For a paper. A single table is a bare `tabular`."""
    parts: list[str] = []
    for block in blocks:
        parts += map(_paragraph, block.split("\n")) if isinstance(block, str) else _tabulars(block)
    if len(parts) == 1:
        return parts[0]
    return "\\begin{flushleft}\n" + "\n\\par\\smallskip\n".join(parts) + "\n\\end{flushleft}"


def _latex(text: str) -> str:
    return latex_text(_MINUS.sub("−", text))


def _paragraph(line: str) -> str:
    """TeX breaks a line at its spaces, so a word as wide as the page needs places to break."""
    pieces = re.split(rf"(\S{{{_PAGE_WIDTH}}})(?=\S)", with_code_points(line))
    return r"\allowbreak{}".join(map(_latex, filter(None, pieces)))


def _tabulars(table: Table) -> Iterator[str]:
    """TeX breaks no table, and whatever runs off the page is lost. So each of these fits one."""
    from tabulate import tabulate

    within("rows", table.count, "this table has", "fr.table(..., points=...) picks some points.")
    cells = [[_wrapped(cell) for cell in row] for row in table.cells()]
    widths = [max(len(s) for cell in column for s in cell) for column in zip(*cells, strict=True)]
    for group in column_groups(widths, _PAGE_WIDTH, _GUTTER):
        header, *rows = (list(zip_longest(*(r[j] for j in group), fillvalue="")) for r in cells)
        lines = [[*map(_latex, line)] for row in [header[1:], *rows] for line in row]
        names = [f"${s}$" if re.fullmatch("[A-Za-z]", s) else _latex(s) for s in header[0]]
        for start in range(0, len(lines) or 1, _PAGE_LINES):
            page = lines[start : start + _PAGE_LINES] or [[""] * len(names)]
            yield tabulate(page, names, "latex_raw", disable_numparse=True)


def _wrapped(cell: str) -> list[str]:
    cell = with_code_points(cell)
    return wrap(cell, _CELL_WIDTH, break_on_hyphens=False) if cell[_CELL_WIDTH:] else [cell]
