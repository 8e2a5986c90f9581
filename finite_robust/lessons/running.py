"""Running a step's code as a notebook would. No user's text is ever part of that code."""

from __future__ import annotations

import ast
import io
from collections.abc import Mapping
from contextlib import redirect_stdout
from fractions import Fraction
from importlib import import_module
from typing import Any, NamedTuple

from finite_robust.errors import FiniteRobustError

IMPORTS = "from fractions import Fraction\n\nimport finite_robust as fr"
"""What the code of every step takes for granted."""


class Outcome(NamedTuple):
    objects: dict[str, Any]
    printed: str
    result: Any
    """The value of the last line, if that is an expression."""


def imported() -> dict[str, Any]:
    """The names that `IMPORTS` binds."""
    return {"fr": import_module("finite_robust"), "Fraction": Fraction}


def evaluate(code: str, objects: Mapping[str, Any]) -> Outcome:
    """Run the code among a copy of the objects. A library error gets a note with the line."""
    names = {"__name__": "__main__", **imported(), **objects}
    result = None
    with redirect_stdout(io.StringIO()) as printed:
        for statement in ast.parse(code).body:
            try:
                result = _execute(statement, names)
            except FiniteRobustError as error:
                error.add_note(f"in the lesson's line: {code.splitlines()[statement.lineno - 1]}")
                raise
    ours = {"__name__", "__builtins__", *imported()}
    return Outcome({k: v for k, v in names.items() if k not in ours}, printed.getvalue(), result)


def _execute(statement: ast.stmt, names: dict[str, Any]) -> Any:
    # Without dont_inherit, this file's postponed annotations would apply to a lesson's claims.
    if isinstance(statement, ast.Expr):
        expression = ast.Expression(statement.value)
        return eval(compile(expression, "<lesson>", "eval", dont_inherit=True), names)
    exec(compile(ast.Module([statement], []), "<lesson>", "exec", dont_inherit=True), names)
    return None
