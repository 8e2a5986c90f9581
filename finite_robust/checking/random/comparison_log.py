"""A copy of a claim that notes both sides of each comparison, to see how near it is to failing."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from itertools import count
from math import isclose
from numbers import Number
from operator import eq, ge, gt, le, lt, ne
from types import CellType, FunctionType
from typing import Any

from finite_robust.checking.solver.source import syntax_of
from finite_robust.checking.user_code import cells_of, is_user_function, recompiled

Comparison = tuple[int, Callable[[Any, Any], Any], Any, Any]
"""The number of a comparison in the source, its operator, and its two sides."""
_OPERATORS = {"Lt": lt, "LtE": le, "Gt": gt, "GtE": ge, "Eq": eq, "NotEq": ne}
_NOTE, _EXTREME, _CLOSE = "_note_side", "_note_extreme", "_note_close"
_CALLS = {"min": _EXTREME, "max": _EXTREME, "isclose": _CLOSE}
_MOST_RIVALS = 32


class ComparisonLog:
    """`function` does what the original does, and appends each comparison to `log`.

    So do the user's helpers that it calls. A function with no source runs as it is.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.log: list[Comparison] = []
        self._sides: dict[int, Any] = {}
        self._noted: list[tuple[int, Any]] = []
        self._script: Iterator[tuple[int, Any]] | None = None
        self._numbers = count()
        self._copies: dict[FunctionType, FunctionType] = {}
        self.function = self._copy(function) if isinstance(function, FunctionType) else function

    def reset(self) -> None:
        self.log, self._noted = [], []

    def along(self, runs: Iterable[Callable[[], object]]) -> Iterator[list[Comparison]]:
        """The log of each run. The later ones are made to take the same turns as the first.

        Otherwise a premise that is met exactly would hide all that comes after it.
        """
        script = None
        for each in runs:
            self.reset()
            self._script = None if script is None else iter(script)
            try:
                with suppress(Exception):
                    each()
            finally:
                self._script = None
            script = self._noted if script is None else script
            yield self.log

    def _note(self, number: int, after: str, side: Any) -> Any:
        self._sides[number] = side
        if after:
            self.log.append((number, _OPERATORS[after], self._sides[number - 1], side))
        if self._script is None:
            self._noted.append((number, side))
            return side
        same, scripted = next(self._script)
        if same != number:
            raise LookupError("the run has strayed")
        return scripted if isinstance(scripted, Number) else side

    def _extreme(self, number: int, choose: Any, /, *args: Any, **options: Any) -> Any:
        """`min` or `max`, which compares its result with each of the other numbers."""
        if (choose is not min and choose is not max) or "key" in options:
            return choose(*args, **options)
        items = [*args[0]] if len(args) == 1 else [*args]
        best = choose(items, **options)
        if not 1 < len(items) <= _MOST_RIVALS or not isinstance(best, Fraction | float):
            return best
        place = next(i for i, item in enumerate(items) if item is best)
        best = items[self._note(number, "", place)]
        self.log += [(number, le if choose is min else ge, best, item) for item in items]
        return best

    def _close(self, number: int, test: Any, /, *args: Any, **options: Any) -> Any:
        """`math.isclose`: an equation to reach while it fails, and then a range to stay in."""
        answer = test(*args, **options)
        if test is not isclose or len(args) != 2:
            return answer
        (a, b), answer = args, self._note(number, "", answer)
        room = max(options.get("abs_tol", 0), options.get("rel_tol", 0) * abs(float(b)))
        bounds = [(ge, float(b) - room), (le, float(b) + room)] if answer and room else [(eq, b)]
        self.log += [(number, compare, a, bound) for compare, bound in bounds]
        return answer

    def _copy(self, function: FunctionType) -> FunctionType:
        if function not in self._copies:
            self._copies[function] = function  # a recursive call goes to the original
            if syntax := syntax_of(function):
                used = sorted({n.id for n in ast.walk(syntax) if isinstance(n, ast.Name)})
                filled = (item for item in cells_of(function).items() if item[1] != CellType())
                seen = function.__globals__ | {name: cell.cell_contents for name, cell in filled}
                noting = _Noting(self._numbers).visit(deepcopy(syntax))
                names = {_NOTE: self._note, _EXTREME: self._extreme, _CLOSE: self._close}
                names |= {n: self._copy(seen[n]) for n in used if is_user_function(seen.get(n))}
                self._copies[function] = recompiled(function, noting, names)
        return self._copies[function]


class _Noting(ast.NodeTransformer):
    def __init__(self, numbers: count[int]) -> None:
        self._numbers = numbers

    def _noted(self, sides: list[ast.expr], operators: list[str]) -> list[ast.expr]:
        def noted(side: ast.expr, after: str) -> ast.expr:
            arguments = [ast.Constant(next(self._numbers)), ast.Constant(after), side]
            return ast.copy_location(ast.Call(ast.Name(_NOTE, ast.Load()), arguments, []), side)

        return [*map(noted, sides, ["", *operators])]

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        operators = [type(operator).__name__ for operator in node.ops]
        if set(operators) <= _OPERATORS.keys():
            node.left, *node.comparators = self._noted([node.left, *node.comparators], operators)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if name == "at_most" and [isinstance(a, ast.Starred) for a in node.args] == [False, False]:
            node.args = self._noted(node.args, ["LtE"])
        elif name in _CALLS:
            node.args = [ast.Constant(next(self._numbers)), node.func, *node.args]
            node.func = ast.Name(_CALLS[name], ast.Load())
        return node
