"""Putting a mutant into a running process. No file is written, and nothing is imported again."""

import ast
import gc
from collections import defaultdict
from collections.abc import Container
from pathlib import Path
from types import CodeType, FunctionType

REACHED = "_reached_lines"
"""The global of each module in which the probes write."""


class Grafts:
    """Knows every live function, also those behind a property, a cache or a closure."""

    def __init__(self) -> None:
        self._live: dict[str, list[FunctionType]] = defaultdict(list)
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                self._live[thing.__code__.co_filename].append(thing)

    def apply(self, file: Path, tree: ast.Module, lines: Container[int]) -> None:
        """Give the functions that are defined on these lines the code that they have in `tree`."""
        path = str(file.resolve())
        codes = _nested(compile(tree, path, "exec", dont_inherit=True))
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and node.lineno in lines:
                place = node.name, min([node.lineno, *(d.lineno for d in node.decorator_list)])
                new = next(code for code in codes if (code.co_name, code.co_firstlineno) == place)
                self._replace(path, new, node.args)

    def _replace(self, path: str, new: CodeType, arguments: ast.arguments) -> None:
        inner, found = {code.co_qualname: code for code in _nested(new)}, False
        for function in self._live[path]:
            old = function.__code__
            if (old.co_qualname, old.co_firstlineno) == (new.co_qualname, new.co_firstlineno):
                function.__code__, found = _fitted(new, old), True
                _set_defaults(function, arguments)
            elif old.co_qualname in inner:
                function.__code__ = inner[old.co_qualname]
        if not found:
            raise LookupError(f"{new.co_qualname} was not imported from {path}")


def with_probes(tree: ast.Module) -> ast.Module:
    """Each statement first notes its line. A tracer would not do: the solver sets its own."""
    for node in list(ast.walk(tree)):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list) and not isinstance(node, ast.Module):
                block[:] = [each for old in block for each in (_probe(old.lineno), old)]
    return tree


def _probe(line: int) -> ast.stmt:
    return ast.increment_lineno(ast.parse(f"{REACHED}[{line}] = True"), line - 1).body[0]


def _nested(code: CodeType) -> list[CodeType]:
    children = (child for child in code.co_consts if isinstance(child, CodeType))
    return [each for child in children for each in [child, *_nested(child)]]


def _fitted(new: CodeType, old: CodeType) -> CodeType:
    """A method that has lost its `super()` must still take the cell for its class."""
    return new if new.co_freevars else new.replace(co_freevars=old.co_freevars)


def _set_defaults(function: FunctionType, arguments: ast.arguments) -> None:
    def value(node: ast.expr, old: object) -> object:
        return node.value if isinstance(node, ast.Constant) else old

    function.__defaults__ = tuple(map(value, arguments.defaults, function.__defaults__ or ()))
    named = function.__kwdefaults__ or {}
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        if default is not None:
            named[argument.arg] = value(default, named[argument.arg])
