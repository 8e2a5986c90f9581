"""One call of a function under `law`: the choices that it follows, and how it may end."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from finite_robust.chance.details import refuse
from finite_robust.chance.outcomes import identity
from finite_robust.chance.paths import Steer
from finite_robust.errors import BrokenPromiseError, TooLargeError
from finite_robust.formatting.text import magnitude
from finite_robust.size_limits import ceiling


@dataclass
class Call:
    """It follows `path`, and extends it unless it is the repeat of a `first` call."""

    path: list[Any]
    steer: Steer | None = None
    first: Call | None = None
    in_full: bool = False
    """Whether collapsed steps really run, so that any side effect of theirs shows."""
    position: int = 0
    choosing: bool = False


class Taken(NamedTuple):
    shape: Hashable
    value: Any


class Outcome(NamedTuple):
    """A result, its `identity`, and for a collapsed step the choices of one way to reach it."""

    result: Any
    key: Hashable
    way: tuple[Taken, ...]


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


def raise_again(result: object) -> None:
    if isinstance(result, Raised):
        raise result.error.with_traceback(result.traceback)


def impure(what: str) -> NoReturn:
    refuse(
        BrokenPromiseError(
            f"the function was run twice with the same choices, and {what}. Under fr.law a "
            "function and its learners must keep no state, not even a list of their calls, take "
            "all randomness from rng, and return results that are equal by value"
        )
    )


def endless(what: str) -> TooLargeError:
    return TooLargeError(
        f"one run {what}, so this law has too many branches for the limit of "
        f"{magnitude(int(min(ceiling('branches'), 1e300)))}, or no last one. Bound the loop, use "
        "rng.trials to wait for a success, or P.sample for many draws. "
        "`with fr.limits(branches=...)` raises the limit."
    )
