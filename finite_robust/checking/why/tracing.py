"""Run a claim from its source, and keep the values of its expressions and those of its helpers."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterable, Iterator
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from finite_robust.checking.claims import Claim
from finite_robust.checking.solver.source import syntax_of
from finite_robust.checking.user_code import is_user_function
from finite_robust.checking.why.rewriting import TRACER, Site, rewritten
from finite_robust.checking.why.traced_parts import LoopTurn, TracedPart, same, snapshot

_CASES = 12
"""Of each element or condition of a comprehension, so many true and so many false are kept."""
_UNKNOWN = "?"


def truth(value: object) -> bool | None:
    """None for an array, or whatever else has no truth value."""
    try:
        return bool(value)
    except Exception:
        return None


class Tracer:
    """What the rewritten code reports to. `stack` holds the parts that are being evaluated."""

    def __init__(self) -> None:
        self.stack = [TracedPart(ast.Constant(None))]
        self._sites: list[Site] = []
        self._copies: dict[FunctionType, FunctionType] = {}
        self._turns: dict[ast.expr, LoopTurn] = {}
        self._variables: dict[str, TracedPart] = {}

    def begin(self, number: int) -> tuple[Site, int]:
        site = self._sites[number]
        turns = tuple(self._turns[loop.node] for loop in site.loops)
        self.stack.append(TracedPart(site.node, turns=turns))
        return site, len(self.stack) - 1

    def end(self, begun: tuple[Site, int], value: Any) -> Any:
        site, depth = begun
        outer, part = self.stack[depth - 1 : depth + 1]
        del self.stack[depth:]
        part.value, outer.inner[site.node] = snapshot(value), part
        if part.function:
            _bind(part)
        elif isinstance(site.node, ast.Name):
            known = self._variables.get(site.node.id)
            part.origin = known if known is not None and same(known.value, value) else None
        if isinstance(site.target, ast.Name):
            self._variables[site.target.id] = part
        if site.guard is not None:
            part.origin = outer.inner.get(site.guard)
        if site.role == "return" and not outer.function:
            outer.origin = part
        elif site.role == "case" and self._has_room(outer, part):
            outer.cases.append(part)
        return tuple(value) if _is_set_of_floats(part, outer) else value

    def _has_room(self, outer: TracedPart, case: TracedPart) -> bool:
        alike = (c for c in outer.cases if c.node is case.node)
        return sum(truth(c.value) == truth(case.value) for c in alike) < _CASES

    def each(self, number: int, items: Iterable[Any]) -> Iterator[Any]:
        site = self._sites[number]
        assert site.target is not None
        target, source = site.target, self.stack[-1].inner[site.node]

        def turn(item: Any) -> Any:
            self._turns[site.node] = LoopTurn(target, item, source)
            return item

        return map(turn, items)

    def callee(self, function: Any) -> Any:
        """What to call in place of a function: its rewritten copy, if it is the user's own."""
        if isinstance(function, Claim):
            return function.having(function=self.traced(function.function))
        if isinstance(function, partial) or is_user_function(function):
            return self.traced(function)
        named = isinstance(function, FunctionType | MethodType | BuiltinFunctionType | type)
        name = function.__qualname__ if named else f"{type(function).__name__}.__call__"
        home = getattr(function if named else type(function), "__module__", None) or ""
        known = home.partition(".")[0] in ("finite_robust", "builtins", "fractions")
        self.stack[-1].function = name if known else _UNKNOWN
        return function

    def traced(self, function: Any) -> Any:
        if isinstance(function, partial):
            return partial(self.traced(function.func), *function.args, **function.keywords)
        if not isinstance(function, FunctionType) or TRACER in function.__code__.co_freevars:
            return function
        if function not in self._copies:
            syntax = None if inspect.isgeneratorfunction(function) else syntax_of(function)
            copy = function if syntax is None else rewritten(function, syntax, self, self._sites)
            self._copies[function] = copy
        return self._copies[function]


def _is_set_of_floats(part: TracedPart, outer: TracedPart) -> bool:
    """As in `risk in {0, 1/3}`, which `check` searches as a tuple."""
    match outer.node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Set() as members]):
            return members is part.node and float in map(type, part.value)
    return False


def _bind(call: TracedPart) -> None:
    """List the arguments of a call in order, whether they were given by name or by place."""
    node, inner = call.node, call.inner
    assert isinstance(node, ast.Call)
    if not all(a in inner for a in node.args) or not all(k.arg for k in node.keywords):
        call.function = _UNKNOWN  # which argument is which cannot be told
        return
    called, arguments = inner[node.func], [inner[argument] for argument in node.args]
    if node.keywords and isinstance(called.value, FunctionType | MethodType):
        named = {k.arg or "": inner[k.value] for k in node.keywords if k.value in inner}
        arguments = [*inspect.signature(called.value).bind_partial(*arguments, **named).args]
    if call.function.endswith(".__call__"):
        arguments.insert(0, called)
    elif isinstance(called.value, MethodType):
        owner = called.source.operands[:1] or [TracedPart(called.node, called.value.__self__)]
        arguments.insert(0, owner[0])
    call.arguments = arguments
