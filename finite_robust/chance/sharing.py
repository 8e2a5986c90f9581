"""Equal lists differ if one is shared: a later change to it shows elsewhere too."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator
from copy import deepcopy
from typing import Any, TypeAlias

import numpy as np

from finite_robust.chance.outcomes import field_values, is_hashable

Outside: TypeAlias = Container[int]
"""The `owner_id` of each mutable object that a step reaches and did not make."""


def owner_id(part: object) -> int:
    """Its id, or for a view that of its array."""
    return id(part.base if isinstance(part, np.ndarray) and part.base is not None else part)


def sharing(value: Any, outside: Outside) -> tuple[Hashable, ...]:
    """For each mutable part, its address if it lies outside, or else its number in the value."""
    if is_hashable(value):
        return ()
    numbers: dict[int, int] = {}
    return tuple(
        _address(part) if owner_id(part) in outside else numbers.setdefault(id(part), len(numbers))
        for part in _mutable_parts(value)
    )


def reaches(value: Any, outside: Outside) -> bool:
    """Whether a part of it lies outside, so that no copy can stand in for it."""
    return any(owner_id(part) in outside for part in _mutable_parts(value))


def unshared(value: Any, outside: Outside = ()) -> Any:
    """The value, with a copy of each part of its own that could be changed in place."""
    if is_hashable(value):
        return value
    return deepcopy(value, {id(p): p for p in _mutable_parts(value) if owner_id(p) in outside})


def _address(part: object) -> Hashable:
    return (part.ctypes.data, part.strides) if isinstance(part, np.ndarray) else (id(part),)


def _mutable_parts(value: Any) -> Iterator[object]:
    if is_hashable(value):
        return
    if not isinstance(value, tuple):
        yield value
    if hasattr(type(value), "__dataclass_fields__"):
        value = field_values(value)
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _mutable_parts(part)
