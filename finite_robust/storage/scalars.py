"""Numbers in JSON, exact at any length."""

import math
import re
from fractions import Fraction

from finite_robust.errors import InvalidInputError
from finite_robust.exact import printable
from finite_robust.formatting.text import brief

SAFE = 2**53
"""Many programs round a JSON number from here on."""
_DECIMAL = 10**600
"""Python may be set to refuse a decimal of more than 640 digits. It reads any hexadecimal."""
_INTEGER = re.compile("-?(0|[1-9][0-9]{0,599}|0x[0-9a-f]+)")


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
