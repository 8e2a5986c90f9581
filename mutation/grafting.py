"""Putting a mutant into a running process. No file is written, and nothing is imported again."""

import ast
import gc
import sys
from collections import defaultdict
from types import CodeType, FunctionType

from mutation.mutants import Mutant


class Grafts:
    """Knows every live function, also those behind a property, a cache or a closure."""

    def __init__(self) -> None:
        self._live: dict[str, list[FunctionType]] = defaultdict(list)
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                self._live[thing.__code__.co_filename].append(thing)

    def apply(self, mutant: Mutant, source: str) -> None:
        """Give the mutant's function the code that it has in `source`."""
        path, lines = str(mutant.file.resolve()), mutant.function
        tree = ast.parse(source, path)
        definition = next(
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.FunctionDef) and node.lineno == lines.lineno
        )
        first = min(node.lineno for node in [definition, *definition.decorator_list])
        codes = _nested(compile(tree, path, "exec", dont_inherit=True))
        outer = next(c for c in codes if (c.co_name, c.co_firstlineno) == (lines.name, first))
        inner = {code.co_qualname: code for code in _nested(outer)}
        found = False
        for function in self._live[path]:
            code = function.__code__
            if (code.co_qualname, code.co_firstlineno) == (outer.co_qualname, first):
                function.__code__, found = _fitted(outer, code), True
                _set_defaults(function, definition.args)
            elif code.co_qualname in inner:
                function.__code__ = inner[code.co_qualname]
        if not found:
            sys.exit(f"{mutant.name}: no such function was imported from {path}")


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
