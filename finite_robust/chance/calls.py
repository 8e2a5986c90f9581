"""One call of a function under `law`: the choices that it follows, and how it may end."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from finite_robust.chance.details import refuse
from finite_robust.chance.outcomes import identity
from finite_robust.chance.tree import Steer, TreeTurn
from finite_robust.errors import BrokenPromiseError, TooLargeError
from finite_robust.formatting.text import magnitude
from finite_robust.size_limits import ceiling


@dataclass(slots=True)
class Call:
    """It follows `path`, and extends it unless it is the `repeat` of an earlier call."""

    path: list[TreeTurn]
    repeat: bool = False
    in_full: bool = False
    """Whether collapsed steps really run, so that any side effect of theirs shows."""
    steer: Steer | None = None
    position: int = 0
    choosing: bool = False


class Taken(NamedTuple):
    """What a replay needs of a `TreeTurn`."""

    shape: Hashable
    value: Any


class CallResult(NamedTuple):
    """A result, its `identity`, and for a collapsed step the choices of one way to reach it."""

    result: Any
    key: Any
    way: list[Any]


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
    if isinstance(result, Raised):
        raise result.error.with_traceback(result.traceback)
    return result


def impure(what: str) -> NoReturn:
    refuse(
        BrokenPromiseError(
            f"the function was run twice with the same choices, and {what}. Under fr.law a "
            "function and its learners must keep no state, not even a list of their calls, take "
            "all randomness from rng, and return results that are equal by value"
        )
    )


def side_effect(name: str) -> NoReturn:
    refuse(
        BrokenPromiseError(
            f"{name} changed between the calls of a step. fr.law explores the step of collapse, "
            "reusable or iterate once for many runs, so a step and its learners must keep no "
            "state: pass in what changes as an argument, and return its new value"
        )
    )


def endless(what: str) -> TooLargeError:
    return TooLargeError(
        f"one run {what}, so this law has too many branches for the limit of "
        f"{magnitude(int(min(ceiling('branches'), 1e300)))}, or no last one. Bound the loop, use "
        "rng.trials to wait for a success, or P.sample for many draws. "
        "`with fr.limits(branches=...)` raises the limit."
    )
