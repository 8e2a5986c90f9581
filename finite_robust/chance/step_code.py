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
_COLLAPSING = ("collapse", "reusable", "iterate")
"""Only a replay runs such inner steps in full."""
_FEW = 1000
"""Comparing more values than this takes longer than a replay."""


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


def inputs_of(step: object, start: object) -> list[Any] | None:
    """All that a loop depends on, if that is a few numbers, texts, collections and user functions.

    Then `Captured` sees all that it can change: there is no file, library or clock to hide it in.
    What a result could share with its run, such as a list or a function, is listed as itself.
    """
    pending: list[Any] = [step, start]
    found: list[Any] = []
    seen = {*map(id, _PURE)}
    for value in pending:
        kind = type(value)
        if kind is Fraction:
            found += kind, *value.as_integer_ratio()
        elif kind in ATOMS or id(value) in seen:
            found.append(value)
        elif kind in (tuple, list, set, frozenset, dict) and len(pending) + len(value) <= _FEW:
            found += kind if kind in (tuple, frozenset) else value, len(value)
            pending += value.items() if kind is dict else value
        elif kind is FunctionType and is_users(value.__globals__.get("__name__")):
            found += None if value is step else value, value.__code__
            pending += _variables(value)
        else:
            return None
        seen.add(id(value))
    return found


def _variables(function: FunctionType) -> list[Any]:
    scope, cells = ChainMap(function.__globals__, vars(builtins)), function.__closure__ or ()
    named = (*(function.__kwdefaults__ or {}).items(),), (*function.__dict__.items(),)
    return [
        *(scope.get(name) for name in _globals_read(function.__code__)),
        *(tuple(in_cell(cell)) or cell for cell in cells),
        function.__defaults__,
        *named,
    ]


@lru_cache(maxsize=256)
def _globals_read(code: CodeType) -> frozenset[str]:
    """The globals that it reads. Imports, stores, internals and inner steps count as `exec`."""
    inner = (_globals_read(each) for each in code.co_consts if type(each) is CodeType)
    names = set[str]().union(*inner)
    for each in dis.get_instructions(code):
        if each.opname == "LOAD_GLOBAL":
            names.add(each.argval)
        elif each.opcode in dis.hasname:
            reads = each.opname in ("LOAD_ATTR", "LOAD_METHOD")
            if not reads or each.argval.startswith(_INTERNALS) or each.argval in _COLLAPSING:
                names.add("exec")
    return frozenset(names)
