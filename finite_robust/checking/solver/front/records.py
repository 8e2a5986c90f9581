"""The user's own classes that the solver follows: frozen dataclasses and named tuples."""

from __future__ import annotations

import dataclasses
import inspect
from typing import Any

_HARMLESS = ("__dict__", "__weakref__", "__annotate", "__orig_bases__")


def is_record_class(kind: Any) -> bool:
    """Whether Python can make, compare and index one without running any code of the user's."""
    if type(kind) is not type:
        return False
    own = vars(kind)
    special = (v for name, v in own.items() if name[:2] == "__" and not name.startswith(_HARMLESS))
    if not all(
        _is_generated(each) for each in special if callable(each) or hasattr(each, "__get__")
    ):
        return False
    if issubclass(kind, tuple):
        return kind.__bases__ == (tuple,) and "_fields" in own
    if "__dataclass_params__" not in own or kind.__bases__ != (object,):
        return False
    has_factory = any(
        f.default_factory is not dataclasses.MISSING for f in own["__dataclass_fields__"].values()
    )
    is_intercepted = any(
        hasattr(type(own.get(f.name)), "__set__") for f in own["__dataclass_fields__"].values()
    )
    return (
        own["__dataclass_params__"].frozen
        and not has_factory
        and (not is_intercepted or "__slots__" in own)
    )


def _is_generated(method: Any) -> bool:
    """`dataclass` and `namedtuple` compile their methods from text, or have them ready."""
    function = getattr(method, "__func__", method)
    if not inspect.isfunction(function):
        return False
    # `functools.wraps` copies `__module__`, but not the globals.
    home, code = function.__globals__.get("__name__", ""), function.__code__
    if hasattr(function, "__wrapped__"):
        return home in ("dataclasses", "reprlib") and _is_generated(function.__wrapped__)
    name = code.co_qualname
    if code.co_filename == "<string>":
        is_new = name == "<lambda>" and home.startswith("namedtuple_")
        return is_new or name.startswith("__create_fn__.")
    is_ready = name.startswith(("namedtuple.", "_replace", "_dataclass_"))
    return is_ready and home in ("collections", "dataclasses")


def is_record(value: Any) -> bool:
    return is_record_class(type(value))
