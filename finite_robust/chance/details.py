"""What a seeded run keeps and `law` drops; and the errors that a law must not outlive."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, NoReturn, ParamSpec, TypeVar

from finite_robust.errors import FiniteRobustError, InvalidInputError
from finite_robust.formatting.text import brief

T = TypeVar("T")
P = ParamSpec("P")

walking: ContextVar[Any] = ContextVar("walking", default=None)
"""The `rng` of the `law` that is being computed, if any."""


def steps_deep() -> int:
    """How many functions `law` is in the middle of: its own, and each collapsed step around us."""
    walker = walking.get()
    return 0 if walker is None else walker.depth


def refuse(error: FiniteRobustError) -> NoReturn:
    """Raise an error that also ends the law being computed, even if the function catches it."""
    if (walker := walking.get()) is not None:
        walker.fault = walker.fault or error
    raise error


def once_per_branch(function: Callable[P, T]) -> Callable[P, T]:
    """Mark one of our own pure functions of immutable values.

    `law` runs each branch twice to check the user's code. Ours then repeats its last answer, if it
    gets the very same objects.
    """

    @wraps(function)
    def remembering(*args: P.args, **named: P.kwargs) -> T:
        if (walker := walking.get()) is None or named:
            return function(*args, **named)
        key = [*map(id, args)]
        if (last := walker.last_calls.get(function)) is None or last[0] != key:
            # Keeping the arguments keeps their ids from being used again.
            last = walker.last_calls[function] = key, function(*args, **named), args
        return last[1]  # type: ignore[no-any-return]

    return remembering


@dataclass(frozen=True, repr=False)
class Detail(Generic[T]):
    """A value that a seeded run keeps and `law` drops. `rng.detail` makes one."""

    _name: str
    _kept: tuple[T, ...]

    @property
    def collapsed(self) -> bool:
        """Whether `law` dropped the value."""
        return not self._kept

    @property
    def value(self) -> T:
        if not self._kept:
            refuse(
                InvalidInputError(
                    f"{self._name} was collapsed away: fr.law merges the runs that differ only in "
                    "it. A seeded run keeps it"
                )
            )
        return self._kept[0]

    def __repr__(self) -> str:
        return brief(self._kept[0]) if self._kept else "<collapsed>"
