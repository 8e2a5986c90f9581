"""Refusing a parameter that does not fit, with the nearest one that does."""

from bisect import bisect_right
from collections.abc import Callable

from finite_robust.exact import whole
from finite_robust.formatting.text import magnitude
from finite_robust.size_limits import ceiling, within


def fitting(value: object, name: str, limit: str, size: Callable[[int], int], what: str) -> int:
    """`value` as a positive whole number, if the growing `size` of it is within the limit.

    The size of a huge value is never computed: that alone could fill the memory.
    """
    number, most, high = whole(value, name, least=1), ceiling(limit), 1
    while high < number and size(high) <= most:
        high = min(2 * high, number)
    if size(high) > most:
        largest = bisect_right(range(1, high), most, key=size)
        within(
            limit,
            size(largest + 1),
            f"{name}={magnitude(number)} does not fit: at {name}={largest + 1}, {what}",
            f"The largest that fits is {name}={largest}." if largest else "",
        )
    return number
