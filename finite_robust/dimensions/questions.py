"""Lets a class see which dimensions are asked of it, as the search over all classes must."""

from abc import abstractmethod
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec

from finite_robust.core.hypothesis_class import HypothesisClass

P = ParamSpec("P")


class Questioned(HypothesisClass):
    __slots__ = ()

    @abstractmethod
    def answer(self, dimension: Callable[..., int], **arguments: Any) -> int:
        """The dimension of this class, with its other arguments."""


def question(dimension: Callable[P, int]) -> Callable[P, int]:
    """Marks a function of H that does not depend on its order, and has a formula in `formulas`."""
    _, *names = signature(dimension).parameters

    @wraps(dimension)
    def asked(*args: P.args, **kwargs: P.kwargs) -> int:
        if args and isinstance(args[0], Questioned) and len(args) <= len(names):
            return args[0].answer(dimension, **dict(zip(names, args[1:], strict=False)), **kwargs)
        return dimension(*args, **kwargs)

    return asked
