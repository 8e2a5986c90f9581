"""Which functions are the user's own, and copies of them that are compiled from edited syntax."""

from __future__ import annotations
import __future__

import ast
import sysconfig
from collections.abc import Mapping
from types import CellType, CodeType, FunctionType
from typing import Any

_INSTALLED = sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<frozen"
_COPY = "__copy__"


def is_user_code(file: str, module: str | None) -> bool:
    """Whether it belongs neither to Python, nor to an installed package, nor to this library."""
    is_ours = (module or "").partition(".")[0] == "finite_robust"
    return not (is_ours or file.startswith(_INSTALLED) or "site-packages" in file)


def is_user_function(value: object) -> bool:
    if not isinstance(value, FunctionType):
        return False
    return is_user_code(value.__code__.co_filename, value.__module__)


def cells_of(function: FunctionType) -> dict[str, CellType]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def recompiled(
    function: FunctionType, syntax: ast.FunctionDef | ast.Lambda, names: Mapping[str, Any]
) -> FunctionType:
    """The function with this definition. It sees `names`, and then its own closure and globals."""
    old, cells = function.__code__, cells_of(function) | {n: CellType(v) for n, v in names.items()}
    module: Any = ast.parse(f"def outer({', '.join(cells)}):\n def {_COPY}(): pass")
    [inner] = module.body[0].body
    inner.args, inner.body = syntax.args, syntax.body
    if isinstance(syntax, ast.Lambda):
        inner.body = [ast.copy_location(ast.Return(syntax.body), syntax)]
    flags = __future__.annotations.compiler_flag
    code = compile(ast.fix_missing_locations(module), old.co_filename, "exec", flags)
    for name in "outer", _COPY:
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
    code, closure = code.replace(co_name=old.co_name), tuple(cells[n] for n in code.co_freevars)
    copy = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
