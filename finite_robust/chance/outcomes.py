"""When two results of a random function count as one."""

import dataclasses
from collections.abc import Hashable
from copy import deepcopy
from fractions import Fraction
from typing import Any

import numpy as np

from finite_robust.chance.details import refuse
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Mass
from finite_robust.formatting.text import brief

_PLAIN = frozenset({bool, int, str, type(None)})


def identity(value: Any) -> Hashable:
    """A key under which results can stand in for each other: 1, 1.0 and True have three."""
    kind: Any = type(value)
    if kind in _PLAIN:
        return kind, value
    if kind is Mass or kind is Fraction:
        return kind, value.as_integer_ratio()  # much faster to hash and compare
    if isinstance(value, float | complex | np.inexact):
        return kind, repr(value)  # NaN is one result, and −0.0 is not 0.0
    if isinstance(value, tuple | list):
        return kind, tuple(map(identity, value))
    if isinstance(value, set | frozenset):
        return kind, frozenset(map(identity, value))
    if isinstance(value, dict):
        return kind, tuple(map(identity, value.items()))
    if isinstance(value, np.ndarray):
        return kind, value.dtype, value.shape, identity(value.tolist())
    if isinstance(value, Exception):
        return kind, identity((value.args, vars(value)))
    if hasattr(kind, "__dataclass_fields__"):
        return kind, identity(_fields(value))
    if not is_hashable(value):
        error = InvalidInputError(
            f"results are compared by value, and the {kind.__name__} {brief(value)} cannot be "
            "hashed: return a hashable value, or a list, set, dict, array or dataclass of such"
        )
        refuse(error)
    # Sets of points are equal whatever space they lie in, and their complements are not.
    return kind, value, getattr(value, "_space", None)


def equality(value: Any) -> Hashable:
    """A key that results share if they are equal, as 1, 1.0 and True are."""
    if is_hashable(value):
        return value  # type: ignore[no-any-return]
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        return dict, frozenset((key, equality(item)) for key, item in value.items())
    if isinstance(value, np.ndarray):
        return equality(value.tolist())
    if isinstance(value, tuple):
        return tuple(map(equality, value))
    if isinstance(value, list):
        return list, tuple(map(equality, value))
    if hasattr(type(value), "__dataclass_fields__"):
        return value.__class__, equality(_fields(value))
    return identity(value)


def _fields(value: Any) -> list[Any]:
    return [getattr(value, field.name) for field in dataclasses.fields(value)]


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def unshared(value: Any) -> Any:
    """The value, or a copy if it could be changed in place."""
    return value if is_hashable(value) else deepcopy(value)
