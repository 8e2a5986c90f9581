"""The shapes that parsed JSON must have, and numbers in it that are exact at any length."""

import math
import re
from collections.abc import Collection, Hashable, Iterable
from fractions import Fraction
from typing import Any, TypeVar

from finite_robust.errors import InvalidInputError
from finite_robust.exact import printable
from finite_robust.formatting.text import brief, magnitude

T = TypeVar("T", bound=Hashable)
SAFE = 2**53
"""Many programs round a JSON number from here on."""
_DECIMAL = 10**600
"""Python may be set to refuse a decimal of more than 640 digits. It reads any hexadecimal."""
_INTEGER = re.compile("-?(0|[1-9][0-9]{0,599}|0x[0-9a-f]+)")


def keyed(node: object, *keys: str) -> list[Any]:
    """The values of an object with exactly these keys."""
    if not isinstance(node, dict):
        raise InvalidInputError(f"expected an object with {_quoted(keys)}, not {brief(node)}")
    for key in node:
        if key not in keys:
            raise InvalidInputError(f"the key {brief(key)} is unknown: expected {_quoted(keys)}")
    for key in keys:
        if key not in node:
            raise InvalidInputError(f"the key {key!r} is missing")
    return [node[key] for key in keys]


def tagged(node: object, tags: Collection[str]) -> tuple[str, Any]:
    """The key and the value of an object with one key, which says what it is."""
    if not isinstance(node, dict) or len(node) != 1:
        found = f"the keys {brief(list(node))}" if isinstance(node, dict) else brief(node)
        raise InvalidInputError(f"expected an object with one key of {_quoted(tags)}, not {found}")
    [(tag, body)] = node.items()
    if tag not in tags:
        raise InvalidInputError(f"the key {brief(tag)} is unknown: expected one of {_quoted(tags)}")
    return tag, body


def listed(node: object, what: str, length: int | None = None) -> list[Any]:
    """A list, of this length if one is given."""
    if not isinstance(node, list) or length not in (None, len(node)):
        size = "" if length is None else f" of length {magnitude(length)}"
        raise InvalidInputError(f"{what} must be a list{size}, not {brief(node)}")
    return node


def once_each(items: Iterable[T], what: str) -> list[T]:
    """The items, which must all differ."""
    seen: dict[T, None] = {}
    for item in items:
        if item in seen:
            raise InvalidInputError(f"{what} {brief(item)} occurs twice")
        seen[item] = None
    return list(seen)


def _quoted(keys: Iterable[str]) -> str:
    return ", ".join(map(repr, keys))


def _digits(number: int) -> str:
    return str(number) if abs(number) < _DECIMAL else hex(number)


def write_number(number: int | float | Fraction) -> object:
    if isinstance(number, Fraction):
        return {"fraction": "/".join(map(_digits, map(int, number.as_integer_ratio())))}
    if isinstance(number, int):
        return number if abs(number) < SAFE else {"int": _digits(number)}
    return number if math.isfinite(number) else {"float": repr(number)}


def read_int(text: object) -> int:
    if not isinstance(text, str) or not _INTEGER.fullmatch(text):
        raise InvalidInputError(f"{brief(text)} is not the text of a whole number")
    return int(text, 0)


def read_fraction(text: object) -> Fraction:
    terms = [*map(read_int, text.split("/"))] if isinstance(text, str) else []
    if len(terms) != 2 or terms[1] <= 0:
        raise InvalidInputError(f'{brief(text)} is not a fraction such as "1/3"')
    return printable(Fraction(*terms))


def read_float(text: object) -> float:
    if not isinstance(text, str) or text not in ("inf", "-inf", "nan"):
        raise InvalidInputError(f'{brief(text)} is not "inf", "-inf" or "nan"')
    return float(text)


def read_count(node: object, what: str, least: int = 0) -> int:
    """A whole number as `write_number` wrote it."""
    number = read_int(node["int"]) if isinstance(node, dict) and [*node] == ["int"] else node
    if type(number) is not int or number < least:
        raise InvalidInputError(
            f"{what} must be a whole number of at least {least}, not {brief(node)}"
        )
    return number
