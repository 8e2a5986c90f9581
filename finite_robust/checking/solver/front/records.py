"""The user's own classes that the solver follows: frozen dataclasses and named tuples."""

from __future__ import annotations

import dataclasses
from typing import Any


def is_record_class(kind: Any) -> bool:
    """A frozen dataclass or a named tuple that runs no code of its own when it is made."""
    if not isinstance(kind, type) or type(kind) is not type:
        return False
    if issubclass(kind, tuple):
        return (
            kind.__bases__ == (tuple,) and hasattr(kind, "_fields") and _is_generated(kind.__new__)
        )
    if not dataclasses.is_dataclass(kind) or not vars(kind).get("__dataclass_params__"):
        return False
    hooks = ("__post_init__", "__getattr__", "__getattribute__", "__new__")
    is_plain = kind.__bases__ == (object,) and not any(hook in vars(kind) for hook in hooks)
    made = any(f.default_factory is not dataclasses.MISSING for f in dataclasses.fields(kind))
    return (
        is_plain
        and not made
        and vars(kind)["__dataclass_params__"].frozen
        and _is_generated(kind.__init__)
    )


def _is_generated(function: Any) -> bool:
    return function.__code__.co_qualname.startswith(("__create_fn__.", "<lambda>"))  # type: ignore[no-any-return]


def is_record(value: Any) -> bool:
    return is_record_class(type(value))
