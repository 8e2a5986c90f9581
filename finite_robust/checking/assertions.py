"""What the body of a claim says: its premises, and an inequality."""

from __future__ import annotations

import linecache
import re
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from types import FrameType
from typing import NamedTuple

import numpy as np

from finite_robust.bounds.reals import Exact, exact
from finite_robust.errors import InvalidInputError, UnmetPremiseError
from finite_robust.exact import Mass, Number
from finite_robust.formatting.text import brief


class Premises(NamedTuple):
    """While this is set, `assume` notes each name, and lets the dropped premise pass."""

    seen: dict[str, str]
    """Each name, with the words that tell a reader which premise it is."""
    dropped: str | None


PREMISES: ContextVar[Premises | None] = ContextVar("premises", default=None)


def assume(condition: object, name: str | None = None) -> None:
    """Inside a claim: skip the instances where the condition is false.

    `name` labels the premise, which is otherwise known by its line. A claim that is called by hand
    on such an instance raises `UnmetPremiseError`.

    >>> fr.assume(1 < 2, "order")
    """
    premises = PREMISES.get()
    if name is not None and not isinstance(name, str):
        raise _not_a_name("assume", name)
    if condition is True and premises is None:
        return
    if type(condition) is not bool and _is_no_condition(condition):
        raise InvalidInputError(
            f"assume needs a condition and then its name, not {brief(condition)}: "
            "is a call (), or an all(...) missing?"
        )
    frame = sys._getframe(1) if name is None else None
    name = f"line {frame.f_lineno}" if frame else str(name)
    if premises is not None:
        if name not in premises.seen:
            premises.seen[name] = _quoted(frame) if frame else name
        if name == premises.dropped:
            return
    if not condition:
        raise UnmetPremiseError(name)


def _quoted(frame: FrameType) -> str:
    """A premise with no name: its condition if that stands on a line of its own, else its place."""
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno, frame.f_globals)
    alone = re.fullmatch(r"(?:\w+\.)?assume\(([^;#]+)\)", line.strip())
    return alone[1] if alone else f"line {frame.f_lineno} of {frame.f_code.co_name}"


def invariant(condition: object, name: str | None = None) -> None:
    """First in a loop over a list: what holds before each turn, and after the last.

    The solver uses it to prove the claim for lists of every length, by induction. It is a hint and
    no part of the claim, so a wrong one refutes nothing, and on concrete objects it does nothing.

    >>> fr.invariant(1 > 2, "order")
    """
    if name is not None and not isinstance(name, str):
        raise _not_a_name("invariant", name)


def _not_a_name(function: str, name: object) -> InvalidInputError:
    return InvalidInputError(
        f"{function} takes one condition and then its name, not {brief(name)}: "
        "join two conditions with `and`"
    )


def _is_no_condition(value: object) -> bool:
    """Whether its truth value says nothing about the instance."""
    if isinstance(value, list | tuple):
        return any(isinstance(item, bool | AtMost) for item in value)
    if value is None or callable(value) or isinstance(value, str | Iterator):
        return True
    # A mass may be symbolic, and must not be asked for its attributes.
    return not isinstance(value, Fraction) and bool(getattr(value, "ndim", 0) > 0)


@dataclass(frozen=True, slots=True, eq=False)
class AtMost:
    """The inequality lhs ≤ rhs. It is true or false, and keeps both sides.

    As with `<=`, two are equal if both are true or both false.
    """

    lhs: Exact | int
    rhs: Exact | int

    def __bool__(self) -> bool:
        return self.lhs <= self.rhs

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AtMost | int | np.bool_):
            return NotImplemented
        return bool(bool(self) == (bool(other) if isinstance(other, AtMost) else other))

    def __hash__(self) -> int:
        return hash(bool(self))

    def __str__(self) -> str:
        return f"{_spelled(self.lhs)} {'≤' if self else '≰'} {_spelled(self.rhs)}"

    def __repr__(self) -> str:
        return f"<{self}>"


def _spelled(side: Exact | int) -> str:
    """A side that came from a float reads best as that float."""
    if isinstance(side, Fraction) and side.denominator > 10**9 and abs(side) < 10**9:
        decimal = repr(float(side))
        if Fraction(decimal) == side:
            return decimal
    return str(Mass(side) if isinstance(side, int | Fraction) else side)


def at_most(lhs: Number, rhs: Number) -> AtMost:
    """lhs ≤ rhs, for a claim to return. A check then reports the instance where it is tightest.

    A side may be a value of `fr.bounds`, with ln or exp in it.

    >>> fr.at_most("1/3", 0.25), bool(fr.at_most(1, 1)), fr.at_most("1/3", fr.bounds.exp(-1))
    (<1/3 ≰ 1/4>, True, <1/3 ≤ exp(-1) ≈ 0.367879>)
    """
    return AtMost(_side(lhs, "the left side of at_most"), _side(rhs, "the right side of at_most"))


def _side(value: Number, name: str) -> Exact | int:
    # A symbolic mass is a Fraction too, and must not be read.
    return value if type(value) is int or isinstance(value, Fraction) else exact(value, name)
