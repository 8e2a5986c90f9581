"""`risk in {0, 1/3}`, in an event or a claim. A fraction and its float hash differently."""

from collections.abc import Callable
from functools import update_wrapper
from types import CodeType, FunctionType
from typing import Any


class _Compared(frozenset[Any]):
    def __contains__(self, value: object) -> bool:
        return any(value == member for member in self)


def with_float_sets(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, with each written-out set of floats searched by `==`, as a list would be.

    >>> third = fr.uniform(fr.line(3))(0)
    >>> with_float_sets(lambda risk: risk in {0, 1 / 3})(third)
    True
    """
    if type(function) is not FunctionType:
        return function
    if (code := _mended(function.__code__)) is function.__code__:
        return function
    twin = FunctionType(code, function.__globals__, None, None, function.__closure__)
    twin.__defaults__, twin.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return update_wrapper(twin, function)


def _mended(constant: Any) -> Any:
    if type(constant) is frozenset and float in map(type, constant):
        return _Compared(constant)
    if type(constant) is CodeType:
        inner = tuple(map(_mended, constant.co_consts))
        if any(new is not old for new, old in zip(inner, constant.co_consts, strict=True)):
            return constant.replace(co_consts=inner)
    return constant
