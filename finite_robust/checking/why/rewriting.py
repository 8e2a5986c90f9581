"""A copy of a function that reports the value of each expression, as pytest rewrites an assert.

The expression `e` becomes `__tracer__.end(__tracer__.begin(k), e)`, where k numbers its site. So
each is still evaluated once, and in the same order.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Literal

from finite_robust.checking.user_code import recompiled

TRACER = "__tracer__"
_NO_VALUE = ast.Starred | ast.Slice
_LEFT_ALONE = ast.JoinedStr | ast.pattern | ast.arguments | ast.ClassDef | ast.AsyncFunctionDef


@dataclass
class Site:
    """An expression as it was typed, and what its statement does with it."""

    node: ast.expr
    loops: tuple[Site, ...]
    role: Literal["", "return", "case"] = ""
    target: ast.expr | None = None
    """What it is assigned to, or the variable of the loop that runs over it."""
    guard: ast.expr | None = None
    """Of a `return True` or `return False`: the condition that led to it."""


def rewritten(
    function: FunctionType, syntax: ast.FunctionDef | ast.Lambda, tracer: object, sites: list[Site]
) -> FunctionType:
    """The function, with its own globals, closure and defaults. Its sites are added to `sites`."""
    copy = deepcopy(syntax)
    rewriter = _Rewriter(dict(zip(ast.walk(copy), ast.walk(syntax), strict=True)), sites)
    if isinstance(copy, ast.Lambda):
        rewriter.visit(copy)
    else:
        copy.body = [*map(rewriter.visit, copy.body)]
    return recompiled(function, copy, {TRACER: tracer})


def _tell(method: str, *arguments: ast.expr | int) -> ast.Call:
    function = ast.Attribute(ast.Name(TRACER, ast.Load()), method, ast.Load())
    return ast.Call(function, [ast.Constant(a) if isinstance(a, int) else a for a in arguments], [])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, typed: dict[ast.AST, Any], sites: list[Site]) -> None:
        self._typed, self._sites = typed, sites
        self._loops: tuple[Site, ...] = ()
        self._guard: ast.expr | None = None

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, _LEFT_ALONE):
            return node
        read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and read and not isinstance(node, _NO_VALUE | ast.Lambda):
            return self._noted(node)
        return super().visit(node)

    def _noted(self, node: ast.expr, **purpose: Any) -> ast.expr:
        number = len(self._sites)
        self._sites.append(Site(self._typed[node], self._loops, **purpose))
        inside = node if isinstance(node, _LEFT_ALONE) else super().visit(node)
        return ast.copy_location(_tell("end", _tell("begin", number), inside), node)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        outer = self._loops, self._guard
        yield
        self._loops, self._guard = outer

    def _enter(self, loop: ast.For | ast.comprehension) -> None:
        number = len(self._sites)
        loop.iter = _tell("each", number, self._noted(loop.iter, target=self._typed[loop.target]))
        self._loops += (self._sites[number],)

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        node.func = ast.copy_location(_tell("callee", node.func), node)
        return node

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> ast.stmt:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if node.value is not None:
            node.value = self._noted(node.value, target=self._typed[target])
        return node

    visit_AnnAssign = visit_Assign

    def visit_Return(self, node: ast.Return) -> ast.Return:
        if node.value is not None:
            guard = self._guard if isinstance(node.value, ast.Constant) else None
            node.value = self._noted(node.value, role="return", guard=guard)
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        self._guard = self._typed[node.test]
        with self._scope():
            node.test = self.visit(node.test)
            node.body = [*map(self.visit, node.body)]
        with self._scope():
            node.orelse = [*map(self.visit, node.orelse)]
        return node

    def visit_For(self, node: ast.For) -> ast.For:
        with self._scope():
            self._enter(node)
            node.body = [*map(self.visit, node.body)]
        node.orelse = [*map(self.visit, node.orelse)]
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.Lambda:
        with self._scope():
            self._loops = ()
            node.body = self._noted(node.body, role="return")
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        # A generator stops in the middle of an expression, and the parts would not nest.
        if not any(isinstance(inside, ast.Yield | ast.YieldFrom) for inside in ast.walk(node)):
            with self._scope():
                self._loops, self._guard = (), None
                node.body = [*map(self.visit, node.body)]
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> ast.expr:
        with self._scope():
            self._loops = ()
            for loop in node.generators:
                self._enter(loop)
                loop.ifs = [self._noted(condition, role="case") for condition in loop.ifs]
            node.elt = self._noted(node.elt, role="case")
        return node

    visit_ListComp = visit_SetComp = visit_GeneratorExp
