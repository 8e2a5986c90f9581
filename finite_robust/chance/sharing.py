"""Equal lists differ if one is shared: a later change to it shows elsewhere too."""

from __future__ import annotations

from collections.abc import Container, Hashable
from copy import deepcopy
from itertools import chain, combinations, starmap
from typing import Any, TypeAlias

import numpy as np

from finite_robust.chance.outcomes import PLAIN, Raised, attributes, is_hashable
from finite_robust.chance.refusals import refuse
from finite_robust.errors import InvalidInputError

Outside: TypeAlias = Container[int]
"""The `owner_id` of each mutable object that a step reaches and did not make."""


def owner_id(part: object) -> int:
    """Its id, or for a view that of its array."""
    return id(part.base if isinstance(part, np.ndarray) and part.base is not None else part)


def mutable_parts(value: Any) -> list[Any]:
    """What can be changed in place, listed each time that it occurs."""
    if type(value) in PLAIN:
        return []
    found: list[Any] = []
    seen: set[int] = set()
    pending = [value]
    for part in pending:
        kind = type(part)
        if kind is tuple:
            pending += part
        elif kind not in PLAIN:
            options = getattr(kind, "__dataclass_params__", None)
            if not (options.frozen if options else isinstance(part, tuple) or is_hashable(part)):
                found.append(part)
            if id(part) not in seen:
                seen.add(id(part))
                pending += _inside(part)
    return found


def _inside(value: Any) -> Any:
    if isinstance(value, dict):
        return chain.from_iterable(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return value
    if type(value) is Raised:
        return *value.error.args, *vars(value.error).values()
    return attributes(value) if hasattr(type(value), "__dataclass_fields__") else ()


def shared_identity(key: Hashable, value: Any, outside: Outside) -> Hashable:
    """Its `identity`, with each mutable part's address if that lies outside, or else its number."""
    parts = mutable_parts(value)
    own = {id(part): part for part in parts if owner_id(part) not in outside}
    _require_apart([part for part in own.values() if isinstance(part, np.ndarray)])
    numbers = {address: number for number, address in enumerate(own)}
    places = tuple(numbers[id(part)] if id(part) in own else _address(part) for part in parts)
    return shared_identity, key, places


def _address(part: object) -> Hashable:
    return (part.ctypes.data, part.strides) if isinstance(part, np.ndarray) else (id(part),)


def _require_apart(arrays: list[Any]) -> None:
    """Copies of an array and its view would no longer change together."""
    has_views = len(set(map(owner_id, arrays))) < len(arrays)
    if has_views and any(starmap(np.shares_memory, combinations(arrays, 2))):
        advice = "return .copy() of one"
        refuse(InvalidInputError(f"a step returned two arrays that share memory: {advice}"))


def is_shared(value: Any, outside: Outside) -> bool:
    """Whether no copy can stand in for it: a part of it lies outside, or is in an exception."""
    return any(type(value) is Raised or owner_id(p) in outside for p in mutable_parts(value))


def overlap(value: Any, other: Any) -> bool:
    """Whether the two have a mutable part in common."""
    return is_shared(value, set(map(owner_id, mutable_parts(other))))


def copied(value: Any, outside: Outside) -> Any:
    """The value, with a copy of each mutable part that does not lie outside."""
    if type(value) is Raised or not (parts := mutable_parts(value)):
        return value
    return deepcopy(value, {id(part): part for part in parts if owner_id(part) in outside})
