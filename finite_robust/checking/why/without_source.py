"""Where a claim has no source, as at a bare prompt: watch its calls of the library.

Each call is written as an expression in the claim's arguments and the results of earlier calls.
"""

from __future__ import annotations

import ast
import sys
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import FrameType
from typing import Any

from finite_robust.chance.details import once_per_branch
from finite_robust.checking.user_code import is_user_code
from finite_robust.checking.why.traced_parts import TracedPart, value_text

_SIGNS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "==", "ne": "!="}
_SIGNS |= {"and": "&", "or": "|", "xor": "^", "sub": "-", "matmul": "@"}
_FORMS = {f"__{name}__": f"a {sign} b" for name, sign in _SIGNS.items()}
_FORMS |= {"__invert__": "~a", "__contains__": "b in a", "__call__": "a(b)", "__len__": "len(a)"}
_PLUMBING = "space", "point_at", "items", "counts"
_REMEMBERED, _SHOWN = 200, 3
_WRAPPER = once_per_branch(id).__code__


def last_steps(run: Callable[[], object], instance: Mapping[str, Any]) -> list[TracedPart]:
    """The last few calls whose results no later call took."""
    watcher, before = _Watcher(instance), sys.getprofile()
    sys.setprofile(watcher.notice)
    try:
        with suppress(Exception):
            run()
    finally:
        sys.setprofile(before)
    taken = {argument for step in watcher.steps for argument in step.arguments}
    return [step for step in watcher.steps if step not in taken][-_SHOWN:]


class _Watcher:
    def __init__(self, instance: Mapping[str, Any]) -> None:
        self.steps = deque[TracedPart](maxlen=_REMEMBERED)
        self._given = [TracedPart(ast.Name(name), value) for name, value in instance.items()]
        self._open: dict[FrameType, list[TracedPart]] = {}

    def notice(self, frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if event == "call" and _is_step(frame):
            values = (frame.f_locals[name] for name in code.co_varnames[: code.co_argcount])
            self._open[frame] = [self._part(value) for value in values if value is not None]
        elif event == "return":
            arguments = self._open.pop(frame, None)
            if arguments and result is not None and result is not NotImplemented:
                node = _written(code.co_qualname, [part.node for part in arguments])
                arguments = arguments[::-1] if code.co_name == "__contains__" else arguments
                step = TracedPart(node, result, function=code.co_qualname, arguments=arguments)
                self.steps.append(step)

    def _part(self, value: object) -> TracedPart:
        """Small whole numbers are shared, so that which call made one cannot be told."""
        known = (p for p in (*self._given, *reversed(self.steps)) if p.value is value)
        found = None if isinstance(value, int | str) else next(known, None)
        return found or TracedPart(ast.Name(value_text(value)), value)


def _is_step(frame: FrameType) -> bool:
    """Whether the user's own code has called something of ours."""
    caller, name, module = frame.f_back, frame.f_code.co_name, frame.f_globals.get("__name__", "")
    if caller is not None and caller.f_code is _WRAPPER:
        caller = caller.f_back
    silent = name.startswith(("_", "<")) or "<" in frame.f_code.co_qualname or name in _PLUMBING
    if caller is None or (silent and name not in _FORMS) or not module.startswith("finite_robust."):
        return False
    return is_user_code(caller.f_code.co_filename, caller.f_globals.get("__name__"))


def _written(function: str, arguments: list[ast.expr]) -> ast.expr:
    owner, _, name = function.rpartition(".")
    if name == "__call__":
        return ast.Call(arguments[0], arguments[1:], [])
    if name in _FORMS:
        form = ast.parse(_FORMS[name], mode="eval").body
        filled: ast.expr = _Filler(dict(zip("ab", arguments, strict=False))).visit(form)
        return filled
    if owner:
        return ast.Call(ast.Attribute(arguments[0], name), arguments[1:], [])
    return ast.Call(ast.Name(f"fr.{name}"), arguments, [])


class _Filler(ast.NodeTransformer):
    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._values.get(node.id, node)
