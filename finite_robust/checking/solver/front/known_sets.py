"""Sets of known values. Their order depends on how Python built them, and is never guessed."""

from __future__ import annotations

from numbers import Real
from typing import Any

from finite_robust.checking.solver.front.containers import flattened
from finite_robust.checking.solver.front.trace import current
from finite_robust.checking.solver.front.values import Indexed, Segment
from finite_robust.checking.solver.logic.terms import TRUE

_FEW, _SLOTS = 4, 8
"""CPython keeps up to four elements in a table of eight slots."""


def known_set(values: list[Any], *, one_by_one: bool) -> Any:
    """Python's own set, if it surely has the same table. It does if both add `one_by_one`."""
    built = set(values)
    are_numbers = all(isinstance(each, Real) for each in flattened((*built,)))
    are_apart = len({hash(each) % _SLOTS for each in built}) == len(built) <= _FEW
    if one_by_one or len(built) < 2 or (are_numbers and are_apart):
        return current().own(built)
    return Indexed("set", [Segment((), TRUE, each, order="") for each in built])


def in_any_order(value: Any) -> Any:
    """The value with its known collections as Python's own, for a caller that ignores order."""
    if type(value) is Indexed and value.kind == "set" and is_known(value):
        return {part.element for part in value.parts}
    if type(value) in (list, tuple):
        return type(value)(map(in_any_order, value))
    if type(value) is dict:
        return {key: in_any_order(item) for key, item in value.items()}
    return value


def is_known(items: Indexed) -> bool:
    """Whether it surely holds just some numbers and texts, or tuples of them."""
    leaves = flattened(tuple(part.element for part in items.parts))
    is_sure = all(part.guard is TRUE and not part.variables for part in items.parts)
    return is_sure and all(isinstance(each, Real | str) for each in leaves)
