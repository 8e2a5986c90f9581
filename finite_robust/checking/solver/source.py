"""The syntax tree of a function, accepted only if it compiles to the code that is running.

A file may have changed since it was imported, and `inspect.getsource` would not notice.
"""

from __future__ import annotations
import __future__

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
_RECENT_LINES = 1000


def syntax_of(function: FunctionType) -> Definition | None:
    """The `def` or `lambda` of a function, or None where Python has kept no true source."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if not text and hasattr(linecache, "_getlines_from_code"):  # the prompt of Python 3.13 and up
        text = "".join(linecache._getlines_from_code(code))
    texts = _typed() if not text and code.co_filename == "<stdin>" else [text]
    return next(filter(None, (_find(code, each) for each in texts)), None)


def _typed() -> Iterator[str]:
    """The latest statements of an older prompt, which keeps them only for its arrow keys."""
    history: Any = sys.modules.get("readline")
    count = history.get_current_history_length() if history else 0
    lines = [history.get_history_item(i + 1) for i in range(max(0, count - _RECENT_LINES), count)]
    starts = [
        i
        for i, line in enumerate(lines)
        if line[:1] not in " \t)]}" and not (i and lines[i - 1].startswith("@"))
    ]
    for start, end in reversed(list(pairwise([*starts, len(lines)]))):
        yield "\n".join(lines[start:end]) + "\n"


@lru_cache(maxsize=1024)
def _find(code: CodeType, text: str) -> Definition | None:
    flags = code.co_flags & __future__.annotations.compiler_flag
    # A notebook compiles each statement alone, which gives other instructions for `fr.name(...)`.
    for apart in False, True:
        definitions, codes = _compiled(text, flags, apart)
        for candidate in codes.get(code.co_firstlineno, ()):
            if _shape(candidate) == _shape(code):
                return _definition(candidate, definitions[code.co_firstlineno])
    return None


@lru_cache(maxsize=32)
def _compiled(
    text: str, flags: int, apart: bool
) -> tuple[dict[int, list[Definition]], dict[int, list[CodeType]]]:
    """The definitions in the text, and their code, by first line."""
    definitions: dict[int, list[Definition]] = {}
    codes: dict[int, list[CodeType]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # they were given at the first compilation
            tree = ast.parse(text)
            parts = [ast.Module([statement], []) for statement in tree.body] if apart else [tree]
            modules = [compile(part, "", "exec", flags, dont_inherit=True) for part in parts]
    except (SyntaxError, ValueError):
        return {}, {}
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            definitions.setdefault(first, []).append(node)
    for module in modules:
        for inner in _inside(module):
            if inner.co_firstlineno in definitions:
                codes.setdefault(inner.co_firstlineno, []).append(inner)
    return definitions, codes


def _inside(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _inside(constant)


def _shape(value: object) -> object:
    """All that decides what code does. A constant's type counts, since 1 == 1.0 == True."""
    if isinstance(value, tuple):
        return tuple(map(_shape, value))
    if isinstance(value, frozenset):
        return frozenset(map(_shape, value))
    if not isinstance(value, CodeType):
        return type(value), repr(value)
    names = value.co_name, value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
    counts = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount, value.co_flags
    return value.co_code, value.co_exceptiontable, names, counts, _shape(value.co_consts)


def _definition(code: CodeType, on_its_line: list[Definition]) -> Definition | None:
    """The one that this code came from. Lambdas on one line are told apart by their columns."""
    named = [node for node in on_its_line if getattr(node, "name", "<lambda>") == code.co_name]
    if len(named) == 1:
        return named[0]
    spans = {
        (line, column, last, end) for line, last, column, end in code.co_positions() if end
    }  # fmt: skip

    def span(node: ast.expr) -> tuple[int | None, ...]:
        return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset

    def covers(node: ast.Lambda) -> bool:
        own = {span(part) for part in ast.walk(node.body) if isinstance(part, ast.expr)}
        return bool(spans & own) and all(_within(each, span(node.body)) for each in spans)

    # `ast.walk` goes from the outside in, and the innermost lambda that fits is the one.
    return next((n for n in reversed(named) if isinstance(n, ast.Lambda) and covers(n)), None)


def _within(inner: tuple[int | None, ...], outer: tuple[int | None, ...]) -> bool:
    return outer[:2] <= inner[:2] and inner[2:] <= outer[2:]
