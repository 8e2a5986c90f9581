"""Short, reproducible text for users' values."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from itertools import islice
from numbers import Rational, Real
from typing import Any

SHOWN = 32
"""A listing of more items than this is cut to its first few."""
_HEAD = 6
_READABLE = 10**24
_most: ContextVar[float | None] = ContextVar("most", default=None)
_MISREAD = re.compile(r"""[ '"({]|.*(,| $)|([-+]?[\d.][\d./e+-]*|None|True|False|∅)?$""")


@contextmanager
def in_full(most: float) -> Iterator[None]:
    """Inside, `brief` and `readable` shorten nothing, and a listing has up to `most` items."""
    token = _most.set(max(most, SHOWN))
    try:
        yield
    finally:
        _most.reset(token)


def room(usual: int = SHOWN) -> float:
    """How many items to show before cutting a list short."""
    return _most.get() or usual


def show(value: object) -> str:
    """`repr`, but the same under every hash seed, and approximate for thousands of digits."""
    if type(value) is frozenset and value:
        return f"frozenset({{{', '.join(map(show, sorted(value, key=sort_key)))}}})"
    if type(value) is tuple:
        return f"({', '.join(map(show, value))}{',' if len(value) == 1 else ''})"
    try:
        return repr(value)
    except ValueError:  # Python refuses to print more than 4,300 digits
        if isinstance(value, Rational):
            return f"≈{leading_digits(int(value.numerator), int(value.denominator)):.12g}"
        return f"<{type(value).__name__}>"


def name_of(point: object) -> str:
    """A point in a table. A string loses its quotes, unless it could then be misread."""
    bare = type(point) is str and point.isprintable() and not _MISREAD.match(point)
    return str(point) if bare else show(point)


def readable(number: Fraction) -> str:
    """A fraction, or its marked approximation if it has too many digits to take in."""
    top, bottom = number.as_integer_ratio()
    if max(abs(top), bottom) < (_READABLE**40 if _most.get() else _READABLE):
        return f"{top}/{bottom}" if bottom > 1 else str(top)
    return f"≈{leading_digits(top, bottom):.12g}"


def leading_digits(top: int, bottom: int) -> Decimal:
    """A quotient to about 30 digits, however long its terms and however far it is from 1."""
    # Decimal(int) is quadratic in the digits, so keep only the leading bits.
    shift = bottom.bit_length() - top.bit_length() + 128
    leading = (top << max(shift, 0)) // (bottom << max(-shift, 0))
    context = Context(prec=30, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.multiply(leading, context.power(2, -shift))


def sort_key(value: object) -> tuple[int, Any]:
    """An order on any values: numbers, then strings, then the rest by their text."""
    if isinstance(value, Real):
        return 0, value
    return (1, value) if isinstance(value, str) else (2, show(value))


def brief(value: object) -> str:
    """A value on one short line, for an error message."""
    return clipped(" ".join(show(value).split()), 80)


def clipped(text: str, width: int) -> str:
    """Text of at most this width, with dots where it was cut."""
    return text if len(text) <= width or _most.get() else f"{text[: width - 3]}..."


def listing(items: Iterable[str], count: int) -> str:
    """`count` items joined by commas. Of a long list, only the first few are read."""
    if count <= room():
        return ", ".join(items)
    return f"{', '.join(islice(items, _HEAD))}, ... {magnitude(count - _HEAD)} more"


def magnitude(count: int) -> str:
    """A count with thousands separators, or as a power of 2 where that is easier to read."""
    if count < 10**15:
        return f"{count:,}"
    exactly = count & (count - 1) == 0
    return f"{'' if exactly else 'over '}2^{count.bit_length() - 1}"


def plural(count: int, noun: str) -> str:
    """'1 point', '2 points'."""
    return f"{magnitude(count)} {noun}{'' if count == 1 else 's'}"
