"""A user's function, read from its source, or from its instructions where there is no source."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Iterator
from functools import lru_cache
from inspect import Parameter
from types import FunctionType
from typing import Any

from finite_robust.checking.solver.front.bytecode import Disassembled, global_value
from finite_robust.checking.solver.front.expressions import Expressions, assigned_names
from finite_robust.checking.solver.front.families import Once, segments
from finite_robust.checking.solver.front.naming import called
from finite_robust.checking.solver.front.numbers import Number, SymbolicPoint, Truth
from finite_robust.checking.solver.front.scopes import Builder, Scope
from finite_robust.checking.solver.front.statements import Statements
from finite_robust.checking.solver.front.trace import Unreachable, Unsupported, current
from finite_robust.checking.solver.front.values import (
    Indexed,
    Segment,
    is_concrete,
    is_symbolic_object,
    merged,
)
from finite_robust.checking.solver.front.whitelist import Function
from finite_robust.checking.solver.logic.terms import FALSE, TRUE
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
        if _yields(node):
            sees_variables = isinstance(getattr(self._outer, "__self__", None), Scope)
            if (
                isinstance(node, ast.Lambda)
                or sees_variables
                or any(map(_holds_a_function, given.arguments.values()))
            ):
                raise Unsupported(f"{self._name} yields, and sees its caller's variables")
            return Once(_generated(code, node))
        place = trace.place
        value = code.value(node.body) if isinstance(node, ast.Lambda) else _returned(code, node)
        trace.place = place
        if isinstance(node, ast.Lambda) or not place:
            return value
        return called(value, "function", node.name, given.arguments.values())


@lru_cache(maxsize=1024)
def _locals_of(node: Definition) -> dict[str, None]:
    if any(isinstance(part, ast.Nonlocal | ast.Global) for part in ast.walk(node)):
        raise Unsupported(f"{getattr(node, 'name', 'a lambda')} keeps state, by nonlocal or global")
    return assigned_names(node.body if isinstance(node.body, list) else [node.body])


def _holds_a_function(value: Any) -> bool:
    if type(value) in (list, tuple, dict):
        return any(map(_holds_a_function, value.values() if type(value) is dict else value))
    return not (
        is_concrete(value)
        or is_symbolic_object(value)
        or type(value) in (Number, Truth, SymbolicPoint, Indexed)
    )


@lru_cache(maxsize=4096)
def _yields(node: ast.AST) -> bool:
    own = (child for child in ast.iter_child_nodes(node) if not isinstance(child, Definition))
    return isinstance(node, ast.Yield | ast.YieldFrom) or any(map(_yields, own))


def _generated(code: Statements, node: ast.FunctionDef) -> Iterator[Segment]:
    """A generator's body runs to its end at once. Nothing that it can see may change meanwhile."""
    trace = current()
    code.yielded = Builder(list, [])
    seen = trace.containers()
    with trace.under(TRUE, (), "each"):
        code.yielded.frame = code.scope.frame = trace.frame
        code.block(node.body)
        items = code.yielded.value()
    changes = len(trace.changed)
    for segment in [*segments(items), None]:
        if not seen.isdisjoint(trace.changed[changes:]):
            raise Unsupported(f"it changes a list while {node.name} is yielding")
        if segment is not None:
            yield segment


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
        return Disassembled(function)
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))

    def outer(name: str) -> Any:
        return cells[name].cell_contents if name in cells else global_value(function, name)

    signature = _signature(node, function.__defaults__ or (), function.__kwdefaults__ or {})
    return Read(node, signature, outer, function.__code__.co_name)
