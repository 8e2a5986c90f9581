"""What `law` spares itself: the details of a seeded run, and second calls of our own functions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Generic, ParamSpec, TypeVar

from finite_robust.chance.refusals import refuse, walking
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief

T = TypeVar("T")
P = ParamSpec("P")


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
