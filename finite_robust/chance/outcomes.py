"""When two results of a random function count as one."""

import dataclasses
import math
from collections.abc import Hashable
from copy import deepcopy
from fractions import Fraction
from typing import Any

import numpy as np

from finite_robust.chance.refusals import refuse
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Mass, fraction
from finite_robust.formatting.text import brief

PLAIN = frozenset({int, str, type(None)})


class Raised:
    """A collapsed step's exception. It is a result, since the caller may catch it."""

    def __init__(self, error: Exception) -> None:
        self.error, self.traceback, self._key = error, error.__traceback__, identity(error)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Raised) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"{type(self.error).__qualname__}: {self.error}"


def raise_again(result: Any) -> Any:
    """The result of a step, unless it is an exception."""
    if type(result) is Raised:
        raise result.error.with_traceback(result.traceback)
    return result


def identity(value: Any) -> Any:
    """A key under which results can stand in for each other: 1, 1.0 and True have three.

    The key of a tuple starts with those of its items.
    """
    kind: Any = type(value)
    if kind is tuple and len(value) == 2:  # as every step of a loop returns
        a, b = value
        return a if type(a) in PLAIN else identity(a), b if type(b) in PLAIN else identity(b)
    if kind in PLAIN:
        return value
    if kind is bool:
        return kind, value
    if isinstance(value, (tuple, list)):
        return *map(identity, value), kind
    if kind is Mass or kind is Fraction:
        return kind, value.as_integer_ratio()  # much faster to hash and compare
    if isinstance(value, float | complex | np.inexact):
        return kind, repr(value)  # NaN is one result, and −0.0 is not 0.0
    if isinstance(value, set | frozenset):
        return kind, frozenset(map(identity, value))
    if isinstance(value, dict):
        return kind, tuple(map(identity, value.items()))
    if isinstance(value, np.ndarray):
        return kind, value.dtype, value.shape, identity(value.tolist())
    if isinstance(value, Exception):
        return kind, identity((value.args, vars(value)))
    if hasattr(kind, "__dataclass_fields__"):
        return kind, identity(attributes(value))
    if not is_hashable(value):
        error = InvalidInputError(
            f"results are compared by value, and the {kind.__name__} {brief(value)} cannot be "
            "hashed: return a hashable value, or a list, set, dict, array or dataclass of such"
        )
        refuse(error)
    return kind, value


def equality(value: Any) -> Hashable:
    """A key that results share if they are equal, as 1, 1.0 and True are, and 0.1 and 1/10."""
    if isinstance(value, float | np.floating):
        return fraction(value, "a result") if math.isfinite(value) else (float, repr(float(value)))
    if isinstance(value, tuple):
        return tuple(map(equality, value))
    if isinstance(value, set | frozenset):
        return frozenset(map(equality, value))
    if is_hashable(value):
        return value  # type: ignore[no-any-return]
    if isinstance(value, dict):
        return dict, frozenset(map(equality, value.items()))
    if isinstance(value, np.ndarray):
        return equality(value.tolist())
    if isinstance(value, list):
        return list, tuple(map(equality, value))
    if hasattr(type(value), "__dataclass_fields__"):
        return value.__class__, equality(_field_values(value))
    return identity(value)  # type: ignore[no-any-return]


def with_masses(value: Any) -> Any:
    """The value with each `Fraction` in it as a `Mass`, which reads floats as they are typed."""
    kind = type(value)
    if kind in (tuple, list, set, frozenset):
        return kind(map(with_masses, value))
    if kind is dict:
        return dict(map(with_masses, value.items()))
    return Mass(value) if kind is Fraction else value


def _field_values(value: Any) -> list[Any]:
    return [getattr(value, field.name) for field in dataclasses.fields(value)]


def attributes(value: Any) -> list[Any]:
    """The fields of a dataclass, and unless it is frozen, whatever else was set on it."""
    own = {} if value.__dataclass_params__.frozen else getattr(value, "__dict__", {})
    extras = (item for item in own.items() if item[0] not in value.__dataclass_fields__)
    return [*_field_values(value), *extras]


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def unshared(value: Any) -> Any:
    """A result of a law, or a copy unless it can be hashed."""
    return value if is_hashable(value) else deepcopy(value)
