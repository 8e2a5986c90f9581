"""The options and weights of a choice, as users give them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, plural, sort_key
from finite_robust.proportions import read_numbers

_FEW = 32
"""So few weights are remembered, since a law makes the same choice again and again."""


def read_options(options: Any, name: str = "the options") -> tuple[int, Callable[[int], Any]]:
    """How many there are, and the one at each place. A range or a space is never listed."""
    if type(options) in (list, tuple, str):
        return len(options), options.__getitem__
    if isinstance(options, range):
        try:
            return len(options), options.__getitem__
        except OverflowError:
            return options.index(options[-1]) + 1, options.__getitem__
    if hasattr(options, "point_at"):
        return options.size, options.point_at
    if isinstance(options, set | frozenset):
        options = sorted(options, key=sort_key)  # a seed must not depend on PYTHONHASHSEED
    elif isinstance(options, np.ndarray) and options.ndim == 1 and options.dtype.kind != "f":
        options = options.tolist()
    elif not isinstance(options, list | tuple | str):
        try:
            items = iter(options)
        except TypeError:
            raise InvalidInputError(
                f"{name} must be a collection, such as [0, 1] or range(6), not {brief(options)}"
            ) from None
        options = list(items)
    return len(options), options.__getitem__


def read_weights(weights: Any, size: int, option: Callable[[int], Any]) -> tuple[int, ...]:
    """Whole numbers in the proportions of `weights`, which has one for each option."""
    if type(weights) in (list, tuple) and len(weights) == size <= _FEW:
        try:
            return _few_weights(*weights)
        except (InvalidInputError, TypeError):
            pass  # the message below names the option
    if isinstance(weights, str | set | frozenset) or hasattr(weights, "items"):
        raise InvalidInputError(
            f"weights= must list a number for each option, unlike {brief(weights)}. "
            "A mapping from options to weights goes in place of the options"
        )
    count, weight = read_options(weights, "the weights")
    if count != size:
        raise InvalidInputError(f"there are {plural(size, 'option')} and {plural(count, 'weight')}")
    places = range(size)
    return tuple(read_numbers(map(option, places), map(weight, places), normalized=False))


@lru_cache(maxsize=256, typed=True)
def _few_weights(*weights: Any) -> tuple[int, ...]:
    return tuple(read_numbers(weights, weights, normalized=False))
