"""A user's function, read from its source, or from its instructions where there is no source."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from functools import lru_cache
from inspect import Parameter
from types import FunctionType
from typing import Any

from finite_robust.checking.solver.front.calls import Function
from finite_robust.checking.solver.front.expressions import Expressions, assigned_names
from finite_robust.checking.solver.front.notation import called
from finite_robust.checking.solver.front.scopes import Scope
from finite_robust.checking.solver.front.statements import Statements
from finite_robust.checking.solver.front.trace import Unreachable, Unsupported, current
from finite_robust.checking.solver.front.values import merged
from finite_robust.checking.solver.logic.terms import FALSE
from finite_robust.checking.solver.source import Definition, syntax_of


class Read(Function):
    def __init__(
        self, node: Definition, signature: inspect.Signature, outer: Callable[[str], Any], name: str
    ) -> None:
        self._node, self.__signature__, self._outer, self._name = node, signature, outer, name

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        trace, node = current(), self._node
        given = self.__signature__.bind(*arguments, **named)
        given.apply_defaults()
        code = Statements(self._name, Scope(self._outer, {*given.arguments, *_locals_of(node)}))
        for name, value in given.arguments.items():
            code.scope.assign(name, value)
        place = trace.place
        value = code.value(node.body) if isinstance(node, ast.Lambda) else _returned(code, node)
        trace.place = place
        if isinstance(node, ast.Lambda) or not place:
            return value
        return called(value, "function", node.name, given.arguments.values())


@lru_cache(maxsize=1024)
def _locals_of(node: Definition) -> dict[str, None]:
    if any(
        isinstance(part, ast.Yield | ast.YieldFrom | ast.Nonlocal | ast.Global)
        for part in ast.walk(node)
    ):
        raise Unsupported(f"{getattr(node, 'name', 'a lambda')} uses yield, nonlocal or global")
    return assigned_names(node.body if isinstance(node.body, list) else [node.body])


def _returned(code: Statements, node: ast.FunctionDef) -> Any:
    flow = code.block(node.body)
    if current().settled(flow.falls) is not FALSE:
        value, exits = None, list(flow.exits)
    elif flow.exits:
        value, exits = flow.exits[-1].value, list(flow.exits[:-1])
    else:
        raise Unreachable
    for each in reversed(exits):
        value = merged(each.condition, each.value, value)
    return value


def defined(node: Definition, code: Expressions) -> Read:
    """The function that a `def` or a `lambda` makes, inside code that is being read."""
    args = node.args
    defaults = [*map(code.value, args.defaults)]
    by_name = {
        a.arg: code.value(d) for a, d in zip(args.kwonlyargs, args.kw_defaults, strict=True) if d
    }
    name = getattr(node, "name", code.name)
    return Read(node, _signature(node, defaults, by_name), code.scope.read, name)


def _signature(node: Definition, defaults: Any, by_name: dict[str, Any]) -> inspect.Signature:
    args = node.args
    ordered = [each.arg for each in (*args.posonlyargs, *args.args)]
    by_name = by_name | dict(zip(reversed(ordered), reversed(defaults), strict=False))
    groups = (
        (Parameter.POSITIONAL_ONLY, args.posonlyargs),
        (Parameter.POSITIONAL_OR_KEYWORD, args.args),
        (Parameter.VAR_POSITIONAL, [args.vararg] if args.vararg else []),
        (Parameter.KEYWORD_ONLY, args.kwonlyargs),
        (Parameter.VAR_KEYWORD, [args.kwarg] if args.kwarg else []),
    )
    return inspect.Signature(
        [
            Parameter(each.arg, kind, default=by_name.get(each.arg, Parameter.empty))
            for kind, group in groups
            for each in group
        ]
    )


def read_function(function: FunctionType) -> Function:
    node = syntax_of(function)
    if node is None:
        from finite_robust.checking.solver.front.bytecode import Disassembled

        return Disassembled.of(function)
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))

    def outer(name: str) -> Any:
        return cells[name].cell_contents if name in cells else global_value(function, name)

    signature = _signature(node, function.__defaults__ or (), function.__kwdefaults__ or {})
    return Read(node, signature, outer, function.__code__.co_name)


def global_value(function: FunctionType, name: str) -> Any:
    for names in function.__globals__, function.__builtins__:
        if name in names:
            return names[name]
    raise NameError(f"name {name!r} is not defined")
