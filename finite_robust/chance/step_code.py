"""What the code of a loop's step surely does not do. In doubt, the answer is that it might."""

from __future__ import annotations

import builtins
import dis
import math
from collections import ChainMap
from fractions import Fraction
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType
from typing import Any

from finite_robust.chance.captured import ATOMS, in_cell, is_users

_INTROSPECTION = frozenset({"locals", "vars", "eval", "exec", "f_locals"})
_PURE = (
    *(abs, all, any, bool, dict, divmod, enumerate, filter, float, frozenset, int, len, list, map),
    *(max, min, pow, range, reversed, round, set, sorted, str, sum, tuple, zip, Fraction, math),
)
_INTERNALS = ("_", "f_", "gi_", "cr_", "ag_", "tb_")


def is_timeless(step: object, place: int = 2) -> bool:
    """Whether `step(rng, state, t)` never looks at t."""
    if type(step) is partial:
        return is_timeless(step.func, place + len(step.args))
    if type(step) is MethodType:
        return is_timeless(step.__func__, place + 1)
    return type(step) is FunctionType and _ignores(step.__code__, place)


@lru_cache(maxsize=256)
def _ignores(code: CodeType, place: int) -> bool:
    if place >= code.co_argcount or _INTROSPECTION.intersection(code.co_names):
        return False
    name, mentioned = code.co_varnames[place], (each.argval for each in dis.get_instructions(code))
    return not any(each == name or (type(each) is tuple and name in each) for each in mentioned)


def is_transparent(*roots: object) -> bool:
    """Whether these reach only numbers, text, plain collections and the user's own functions.

    Then `Captured` sees all that they can change: there is no file, library or clock to hide it in.
    """
    pending: list[Any] = [*roots]
    seen = {*map(id, _PURE)}
    for value in pending:
        kind = type(value)
        if kind in ATOMS or kind is Fraction or id(value) in seen:
            continue
        seen.add(id(value))
        if kind in (tuple, list, set, frozenset, dict):
            pending += value.items() if kind is dict else value
        elif kind is FunctionType and is_users(value.__globals__.get("__name__")):
            scope, cells = ChainMap(value.__globals__, vars(builtins)), value.__closure__ or ()
            pending += [scope.get(name) for name in _globals_read(value.__code__)]
            pending += [value.__defaults__, value.__kwdefaults__, value.__dict__]
            pending += [in_cell(cell) or cell for cell in cells]
        else:
            return False
    return True


@lru_cache(maxsize=256)
def _globals_read(code: CodeType) -> frozenset[str]:
    """The globals that it reads. An import, a store or a private attribute counts as `exec`."""
    inner = (_globals_read(each) for each in code.co_consts if type(each) is CodeType)
    names = set[str]().union(*inner)
    for each in dis.get_instructions(code):
        if each.opname == "LOAD_GLOBAL":
            names.add(each.argval)
        elif each.opcode in dis.hasname:
            reads = each.opname in ("LOAD_ATTR", "LOAD_METHOD")
            if not reads or each.argval.startswith(_INTERNALS):
                names.add("exec")
    return frozenset(names)
