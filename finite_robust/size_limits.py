"""Limits on the size of the work, and the way to raise them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from types import MappingProxyType

from finite_robust.errors import InvalidInputError, TooLargeError
from finite_robust.formatting.text import brief, magnitude

DEFAULTS: Mapping[str, float] = MappingProxyType(
    {
        "points": 2**25,
        "edges": 5 * 10**7,
        "entries": 2**32,
        "instances": 10**7,
        "rounds": 10**6,
        "hypotheses": 2**22,
        "branches": 10**6,
        "rows": 1000,
    }
)
_current = ContextVar("limits", default=DEFAULTS)


@contextmanager
def limits(**values: float) -> Iterator[None]:
    """Change limits inside a `with` block. `math.inf` removes one.

    The limits are `points` (of a space that carries regions), `edges` (of a perturbation that is
    listed), `entries` (points × labels or members), `instances` (of an exhaustive check with
    no `seconds`), `rounds` (of a boosting run), `hypotheses` (of a class that is built),
    `branches` (of an exact law) and `rows` (of a table that is written out in full).

    Other work counts against the nearest of these. `points` takes a list of draws, 8 times over
    with a sampling oracle. `edges` takes the pairs put to a metric function, the optimum's network,
    and 16 for each node or edge of a networkx export. `entries` takes a class 4 times over in a
    dimension search, masses × the bits of their denominator, the shifts of a ball, the draws of a
    seeded run, and 64 for each feature of a scikit-learn learner.

    >>> with fr.limits(points=2**26):
    ...     len(fr.cube(26).everything())
    67108864
    """
    for name, value in values.items():
        if name not in DEFAULTS:
            raise InvalidInputError(f"there is no limit {name!r}; use {', '.join(DEFAULTS)}")
        if not isinstance(value, Real) or not value >= 1:
            raise InvalidInputError(f"the limit {name} must be at least 1, not {brief(value)}")
    token = _current.set({**_current.get(), **values})
    try:
        yield
    finally:
        _current.reset(token)


def ceiling(name: str) -> float:
    """The limit now in force."""
    return _current.get()[name]


def within(name: str, amount: int, what: str, advice: str = "") -> int:
    """`amount`, if it is within the limit. `what` starts the message, as in 'this space has'."""
    limit = ceiling(name)
    if amount > limit:
        raise TooLargeError(
            f"{what} {magnitude(amount)} {name}, and the limit is {magnitude(int(limit))}. "
            f"{advice}{' ' if advice else ''}`with fr.limits({name}=...)` raises the limit."
        )
    return amount
