"""The errors that end a law, even if its function catches them."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any, NoReturn

from finite_robust.errors import BrokenPromiseError, FiniteRobustError, TooLargeError
from finite_robust.formatting.text import magnitude
from finite_robust.size_limits import ceiling

ADVICE = (
    "To shrink it, wrap a step such as drawing and learning in rng.collapse, pass distinct=True "
    "where only the distinct examples matter, or lower m."
)
walking: ContextVar[Any] = ContextVar("walking", default=None)
"""The `Runner` of the `law` that is being computed, if any."""


def steps_deep() -> int:
    """How many functions `law` is in the middle of: its own, and each collapsed step around us."""
    walker = walking.get()
    return 0 if walker is None else walker.depth


def refuse(error: FiniteRobustError) -> NoReturn:
    """Raise an error that also ends the law being computed, even if the function catches it."""
    if (walker := walking.get()) is not None:
        walker.fault = walker.fault or error
    raise error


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


def endless(choices: int | None = None) -> TooLargeError:
    what = f"made over {magnitude(choices)} choices" if choices else "recursed without end"
    return TooLargeError(
        f"one run {what}, so this law has too many branches for the limit of "
        f"{magnitude(int(min(ceiling('branches'), 1e300)))}, or no last one. Bound the loop, use "
        "rng.trials to wait for a success, or P.sample for many draws. "
        "`with fr.limits(branches=...)` raises the limit."
    )
