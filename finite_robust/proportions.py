"""Many numbers at once, as whole numbers in the same proportions."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from finite_robust.errors import InvalidInputError
from finite_robust.exact import LARGEST, LONG, fraction, has_few_bits, printable
from finite_robust.formatting.text import brief
from finite_robust.size_limits import within

_FEW = 48
"""Up to here a Python loop beats numpy."""
_Known: TypeAlias = dict[tuple[type, Any], tuple[int, int]]
"""The numerator and denominator of each value that has been read, by its type and itself."""


def over_common_denominator(values: Iterable[Fraction]) -> tuple[list[int], int]:
    """The numerators, and the least denominator that they can share."""
    pairs = [value.as_integer_ratio() for value in values]
    return _scaled(pairs, len(pairs))


def _scaled(ratios: Iterable[tuple[int, int]], count: int) -> tuple[list[int], int]:
    """It gives up as soon as the numbers read so far show that all of them will not fit."""
    common, pairs, bottoms = 1, [], set()
    for pair in ratios:
        pairs.append(pair)
        if pair[1] in bottoms:
            continue
        bottoms.add(pair[1])
        common = math.lcm(common, pair[1])
        if common >= LONG:  # 1/k for each k up to a million would fill 180 GB
            what = f"over one denominator, {count:,} numbers × their binary digits are at least"
            advice = "Round them to whole numbers first, as in np.rint(w * 10**9).astype(int)."
            within("entries", common.bit_length() * count, what, advice)
    factors = {bottom: common // bottom for bottom in bottoms}
    return [top * factors[bottom] for top, bottom in pairs], common


def read_numbers(keys: Iterable[Any], values: Iterable[Any], normalized: bool) -> list[int]:
    """Whole numbers in the proportions of `values`. If `normalized`, these must sum to 1."""
    listed = list(values)
    kinds = set(map(type, listed))
    if kinds == {int} and min(listed) >= 0:
        numerators, common = listed, 1
    else:
        known = _decimals(listed) if len(listed) > _FEW and len(kinds) == 1 else {}
        noun = "mass" if normalized else "weight"
        ratios = _ratios(zip(keys, listed, strict=False), known, noun)
        numerators, common = _scaled(ratios, len(listed))
    total = sum(numerators)
    if normalized and total != common:
        raise InvalidInputError(
            f"the masses sum to {printable(Fraction(total, common))}, not 1. Give exact ones such "
            'as "1/3", or use from_weights to scale them'
        )
    if not total:
        raise InvalidInputError("the weights are all 0: at least one must be positive")
    return numerators


def _ratios(
    items: Iterable[tuple[Any, Any]], known: _Known, noun: str
) -> Iterator[tuple[int, int]]:
    for key, value in items:
        slow = isinstance(value, float | str | np.floating)  # to read, and often repeated
        pair = known.get((type(value), value)) if slow else None
        if pair is None:
            try:
                number = fraction(value, f"the {noun}")
            except InvalidInputError as error:
                raise InvalidInputError(f"at {brief(key)}, {error}") from None
            pair = number.as_integer_ratio()
            if pair[0] < 0:
                raise InvalidInputError(
                    f"the {noun} of {brief(key)} must be at least 0, not {number}"
                )
            if slow:
                known[type(value), value] = pair
        yield pair


def _decimals(values: list[Any]) -> _Known:
    """Of values of one type, the positive floats that surely mean the decimal they print as."""
    kind = type(values[0])
    if kind not in LARGEST:
        return {}
    floats = np.array(values, kind)
    floats = np.unique(floats[(floats > 0) & (floats < 2**15)])
    floats = floats[~has_few_bits(np.frexp(floats.astype(np.float64))[0])]
    plain = floats[_are_far_from_fractions(floats, LARGEST[kind])]
    typed = plain if kind in (np.float16, np.float32) else plain.tolist()
    return {(kind, value): Decimal(str(value)).as_integer_ratio() for value in typed}


def _are_far_from_fractions(floats: NDArray[Any], largest: int) -> NDArray[np.bool_]:
    """True only where no p/q with q ≤ `largest` rounds to the float x.

    If one does, |qx − p| is below `largest` times the spacing at x. The least |qx − p| is the
    remainder of Euclid's algorithm at the last such convergent, and x is cut to 62 binary places.
    """
    rest = np.ldexp(floats.astype(np.float64) % 1, 62).astype(np.int64)
    before, q, q_before = np.full_like(rest, 2**62), np.ones_like(rest), np.zeros_like(rest)
    going = np.flatnonzero(rest)
    while len(going):
        quotient, remainder = np.divmod(before[going], rest[going])
        following = np.minimum(quotient, largest + 1) * q[going] + q_before[going]
        fits = following <= largest
        going = going[fits]
        before[going], rest[going] = rest[going], remainder[fits]
        q_before[going], q[going] = q[going], following[fits]
        going = going[rest[going] > 0]
    reach = largest * (np.ldexp(np.spacing(floats).astype(np.float64), 62) + 2)
    return np.asarray(rest > reach)
