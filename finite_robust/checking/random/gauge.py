"""A copy of a claim that notes both sides of each comparison, to show how near it came to failing."""

from __future__ import annotations

import ast
import sysconfig
from collections.abc import Callable
from copy import deepcopy
from itertools import count
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

from finite_robust.checking.solver.source import syntax_of

Comparison = tuple[int, Any, Any]
"""The number of a comparison in the source, and its two sides."""
_NOTE = "_note_side"
_INSTALLED = (
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    str(Path(__file__).parents[2]),
)


def is_installed(filename: str) -> bool:
    """Whether a file belongs to Python, to an installed package or to this library."""
    return filename.startswith(_INSTALLED) or "site-packages" in filename


class Gauge:
    """`function` does what the original does, and appends each comparison to `log`.

    So do the user's helpers that it calls. A function with no source runs as it is.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.log: list[Comparison] = []
        self._sides: dict[int, Any] = {}
        self._numbers = count()
        self._copies: dict[FunctionType, FunctionType] = {}
        self.function = self._copy(function) if isinstance(function, FunctionType) else function

    def _note(self, number: int, is_first: bool, side: Any) -> Any:
        self._sides[number] = side
        if not is_first:
            self.log.append((number, self._sides[number - 1], side))
        return side

    def _copy(self, function: FunctionType) -> FunctionType:
        if function not in self._copies:
            self._copies[function] = function  # a recursive call goes to the original
            syntax = syntax_of(function)
            if syntax and not any(
                isinstance(n, ast.Global | ast.Nonlocal) for n in ast.walk(syntax)
            ):
                self._copies[function] = self._rebuilt(function, deepcopy(syntax))
        return self._copies[function]

    def _rebuilt(
        self, function: FunctionType, syntax: ast.FunctionDef | ast.Lambda
    ) -> FunctionType:
        old = function.__code__
        used = {node.id for node in ast.walk(syntax) if isinstance(node, ast.Name)}
        code = _compiled(_Noting(self._numbers).visit(syntax), old)
        names = {**function.__globals__, _NOTE: self._note}
        names |= {n: self._copy(names[n]) for n in sorted(used) if _is_helper(names.get(n))}
        cells = dict(zip(old.co_freevars, function.__closure__ or (), strict=True))
        closure = tuple(self._cell(cells[name]) for name in code.co_freevars)
        copy = FunctionType(code, names, function.__name__, function.__defaults__, closure)
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy

    def _cell(self, cell: CellType) -> CellType:
        is_helper = cell != CellType() and _is_helper(cell.cell_contents)
        return CellType(self._copy(cell.cell_contents)) if is_helper else cell


def _is_helper(value: object) -> bool:
    return isinstance(value, FunctionType) and not is_installed(value.__code__.co_filename)


class _Noting(ast.NodeTransformer):
    def __init__(self, numbers: count[int]) -> None:
        self._numbers = numbers

    def _noted(self, sides: list[ast.expr]) -> list[ast.expr]:
        def noted(side: ast.expr) -> ast.expr:
            about = ast.Constant(next(self._numbers)), ast.Constant(side is sides[0])
            return ast.copy_location(
                ast.Call(ast.Name(_NOTE, ast.Load()), [*about, side], []), side
            )

        return [*map(noted, sides)]

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if not any(isinstance(op, ast.Is | ast.IsNot | ast.In | ast.NotIn) for op in node.ops):
            node.left, *node.comparators = self._noted([node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if name == "at_most" and not any(isinstance(side, ast.Starred) for side in node.args):
            node.args = self._noted(node.args)
        return node


def _compiled(syntax: ast.FunctionDef | ast.Lambda, old: CodeType) -> CodeType:
    """The code of a definition, inside a function whose arguments are its free variables."""
    module: Any = ast.parse(f"def outer({', '.join(old.co_freevars)}): pass")
    if isinstance(syntax, ast.FunctionDef):
        syntax.name = f"{syntax.name} (gauged)"  # or its own name would become a free variable
    module.body[0].body = [ast.Expr(syntax) if isinstance(syntax, ast.Lambda) else syntax]
    code = compile(ast.fix_missing_locations(module), old.co_filename, "exec", dont_inherit=True)
    for _ in "outer", "inner":  # a lambda among the defaults comes before the definition
        code = [c for c in code.co_consts if isinstance(c, CodeType)][-1]
    return code
