"""Running a step's code as a notebook would. No user's text is ever part of that code."""

from __future__ import annotations

import ast
import io
import linecache
from collections.abc import Mapping
from contextlib import redirect_stdout
from fractions import Fraction
from typing import Any, NamedTuple

import finite_robust as fr

IMPORTS = "from fractions import Fraction\n\nimport finite_robust as fr"
"""What the code of every step takes for granted."""
_FILES: dict[str, str] = {}


class Outcome(NamedTuple):
    objects: dict[str, Any]
    printed: str
    result: Any
    """The value of the last line, if that is an expression."""


def namespace(objects: Mapping[str, Any]) -> dict[str, Any]:
    """The variables of a prompt that has run `IMPORTS` and made these objects."""
    return {"__name__": "__main__", "fr": fr, "Fraction": Fraction, **objects}


def keep_source(source: str, file: str | None = None) -> str:
    """A file name to compile this text under, at which the solver and tracebacks will find it."""
    file = file or _FILES.setdefault(source, f"<input {len(_FILES) + 1}>")
    linecache.cache[file] = len(source), None, io.StringIO(source).readlines(), file
    return file


def evaluate(code: str, objects: Mapping[str, Any]) -> Outcome:
    """Run the code among a copy of the objects. A library error gets a note with the line."""
    names, file, result = namespace(objects), keep_source(code), None
    with redirect_stdout(io.StringIO()) as printed:
        for statement in ast.parse(code).body:
            try:
                result = _execute(statement, file, names)
            except fr.FiniteRobustError as error:
                error.add_note(f"in the lesson's line: {code.splitlines()[statement.lineno - 1]}")
                raise
    ours = {"__builtins__", *namespace({})}
    return Outcome({k: v for k, v in names.items() if k not in ours}, printed.getvalue(), result)


def _execute(statement: ast.stmt, file: str, names: dict[str, Any]) -> Any:
    # Without dont_inherit, this file's postponed annotations would apply to a lesson's claims.
    if isinstance(statement, ast.Expr):
        expression = ast.Expression(statement.value)
        return eval(compile(expression, file, "eval", dont_inherit=True), names)
    exec(compile(ast.Module([statement], []), file, "exec", dont_inherit=True), names)
    return None
